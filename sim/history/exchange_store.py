"""A journal's exchanges with models, tools and players, and what they cost."""

import zlib
from collections.abc import Iterator
from typing import Self

import msgspec

from agentlife.sim.history.database import Database
from agentlife.sim.history.exchanges import Exchange

_FREE_KINDS = ("tool", "human")
_BATCH = 500


class ExchangeStore:
    """The `Exchanges` of one run."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, key: str) -> Exchange | None:
        row = self._database.row(
            "SELECT inherited, data FROM exchanges WHERE key = ? ORDER BY inherited, rowid DESC",
            key,
        )
        exchange = _decoded(row[1]) if row else None
        return msgspec.structs.replace(exchange, reused=True) if exchange and row[0] else exchange

    def since(self, row: int = 0) -> Iterator[tuple[int, Exchange]]:
        """This run's own exchanges after `row`, in order, each with its row."""
        query = (
            "SELECT rowid, data FROM exchanges WHERE rowid > ? AND NOT inherited ORDER BY 1 LIMIT ?"
        )
        while rows := self._database.rows(query, row, _BATCH):
            for row, data in rows:
                if exchange := _decoded(data):
                    yield row, exchange

    def record(self, exchange: Exchange) -> None:
        data = zlib.compress(msgspec.json.encode(exchange))
        with self._database.transaction() as sql:
            sql.execute("INSERT INTO exchanges VALUES (?, 0, ?)", (exchange.key, data))
            if not exchange.reused and exchange.kind not in _FREE_KINDS:
                sql.execute(
                    "UPDATE progress SET calls = calls + 1, tokens = tokens + ?,"
                    " microdollars = microdollars + ?",
                    (exchange.prompt_tokens + exchange.reply_tokens, exchange.microdollars or 0),
                )

    def spent(self) -> tuple[int, int, int]:
        calls, tokens, money = self._database.row(
            "SELECT calls, tokens, microdollars FROM progress"
        )
        return calls, tokens, money

    def inherit(self, parent: Self) -> None:
        """Take a copy of every exchange that `parent` has. They cost this run nothing."""
        copied = 0
        with self._database.transaction() as sql:
            while rows := parent._database.rows(
                "SELECT rowid, key, data FROM exchanges WHERE rowid > ? ORDER BY rowid LIMIT ?",
                copied,
                _BATCH,
            ):
                sql.executemany("INSERT INTO exchanges VALUES (?, 1, ?)", (r[1:] for r in rows))
                copied = rows[-1][0]


def _decoded(data: bytes) -> Exchange | None:
    """A damaged exchange counts as never made, so it is simply made again."""
    try:
        return msgspec.json.decode(zlib.decompress(data), type=Exchange)
    except (zlib.error, msgspec.DecodeError):
        return None

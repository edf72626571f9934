"""The record of one run: its events, snapshots of its state, and its metadata."""

import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from sqlite3 import Connection
from typing import Any, Self

import msgspec

from agentlife.sim.history.blocks import (
    COLUMNS,
    COMPRESSION,
    GENESIS,
    INSERT,
    EventBlock,
    Link,
    block_of,
    chain,
    pack,
)
from agentlife.sim.history.database import ADVICE, FILE_NAME, Database, JournalDamaged, JournalFull
from agentlife.sim.history.exchange_store import ExchangeStore
from agentlife.sim.world.events import NOTABLE, Event, decode_event, encode_event
from agentlife.sim.world.state import State

__all__ = ["FILE_NAME", "Journal", "JournalDamaged", "JournalFull", "Kinds"]

Kinds = Iterable[str | type[Event]]

# Events are committed in small loose blocks, which are packed into one on reaching this size.
_PACK_BYTES = 96 * 1024
_PUT = "REPLACE INTO metadata VALUES (?, ?)"
_decode_state = msgspec.json.Decoder(State).decode


class Journal:
    """Events count from `seq` 1. Reading is safe on any thread and sees only what is committed.

    One thread appends and commits. Other processes may read meanwhile.
    """

    def __init__(self, database: Database) -> None:
        self.database = database
        self.exchanges = ExchangeStore(database)
        self._links: list[Link] = []
        self._notable: list[tuple[int, int, str]] = []
        self._snapshots: list[tuple[int, int, bytes]] = []
        self._tip: tuple[int, bytes] | None = None
        self._loose_bytes: int | None = None

    @classmethod
    def create(cls, folder: str | os.PathLike[str]) -> Self:
        journal = cls.draft(folder)
        journal.database.publish()
        return journal

    @classmethod
    def draft(cls, folder: str | os.PathLike[str]) -> Self:
        """A new journal, which others find only after `database.publish()`."""
        journal = cls(Database.draft(Path(folder)))
        journal.put("id", os.urandom(8).hex())
        return journal

    @classmethod
    def open(cls, folder: str | os.PathLike[str], readonly: bool = False) -> Self:
        """Raises InputError for a folder with no run, a damaged file or a newer format."""
        return cls(Database.open(Path(folder), readonly))

    def close(self) -> None:
        """What was not committed is dropped."""
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def folder(self) -> Path:
        return self.database.folder

    @property
    def tick(self) -> int:
        """The last committed tick."""
        match self.database.row("SELECT tick FROM progress"):
            case (int(tick),):
                return tick
        raise JournalDamaged(f"The clock of the journal in {self.folder} is damaged. {ADVICE}")

    @property
    def seq(self) -> int:
        """The last committed event, or 0."""
        return self._committed_tip()[0]

    @property
    def head(self) -> str:
        """The hash that vouches for every committed event."""
        return self._committed_tip()[1].hex()

    def append(self, events: Iterable[Event]) -> None:
        """Hold events for the next commit."""
        self.append_encoded((event, encode_event(event)) for event in events)

    def append_encoded(self, events: Iterable[tuple[Event, bytes]]) -> None:
        """The same, for events whose stored bytes, and so whose hashes, must stay as they are."""
        seq, head = self._tip or self._committed_tip()
        for event, line in events:
            seq, head = seq + 1, chain(head, line)
            self._links.append(Link(seq, event.tick, line, head))
            if event.prominence == NOTABLE:
                self._notable.append((seq, event.tick, event.kind))
            self._tip = seq, head

    def snapshot(self, state: State) -> None:
        """Hold, for the next commit, the state after everything appended so far."""
        seq, _ = self._tip or self._committed_tip()
        data = zlib.compress(msgspec.json.encode(state), COMPRESSION)
        self._snapshots.append((state.tick, seq, data))

    def commit(self, tick: int) -> None:
        """Save all that is held, or none. After JournalFull it is still held: try again."""
        if not self._links and not self._snapshots and tick == self.tick:
            return
        with self.database.transaction() as sql:
            loose_bytes = self._write_blocks(sql)
            sql.executemany("INSERT INTO notable VALUES (?, ?, ?)", self._notable)
            sql.executemany("REPLACE INTO snapshots VALUES (?, ?, ?)", self._snapshots)
            sql.execute("UPDATE progress SET tick = ?", (tick,))
            if self._links:
                sql.execute(_PUT, ("events", b"%d" % self._links[-1].seq))
        self._links, self._notable, self._snapshots = [], [], []
        self._loose_bytes = loose_bytes

    def events(
        self,
        after_seq: int = 0,
        until_tick: int | None = None,
        kinds: Kinds | None = None,
        agent: str | None = None,
    ) -> Iterator[tuple[int, Event]]:
        """Events in order, `until_tick` included. `kinds` holds names or event types."""
        wanted = _line_filter(kinds, agent)
        for block in self.blocks(after_seq):
            if until_tick is not None and block.first_tick > until_tick:
                return
            if block.first_seq > max(after_seq, 0) + 1:
                raise self._damaged(after_seq + 1, "it is missing")
            for seq, event in self._decoded(block, wanted, after_seq):
                if until_tick is not None and event.tick > until_tick:
                    return
                yield seq, event
            after_seq = block.last_seq

    def events_before(
        self, seq: int, kinds: Kinds | None = None, agent: str | None = None
    ) -> Iterator[tuple[int, Event]]:
        """The events before `seq`, newest first."""
        wanted = _line_filter(kinds, agent)
        seq = min(seq, self.seq + 1)
        while seq > 1 and (block := next(self.blocks(seq - 2), None)) and block.first_seq < seq:
            yield from reversed([pair for pair in self._decoded(block, wanted) if pair[0] < seq])
            seq = block.first_seq

    def seq_at(self, tick: int) -> int:
        """The last event at or before `tick`, or 0."""
        row = self.database.row(
            "SELECT first_seq FROM blocks WHERE first_tick <= ?"
            " ORDER BY first_tick DESC, last_seq DESC LIMIT 1",
            tick,
        )
        return max((seq for seq, _ in self.events(row[0] - 1, tick)), default=0) if row else 0

    def head_at(self, seq: int) -> str:
        """The hash that vouches for the events up to `seq`."""
        query = "SELECT last_seq, head FROM blocks WHERE last_seq <= ? ORDER BY 1 DESC LIMIT 1"
        reached, head = self.database.row(query, seq) or (0, GENESIS)
        if reached < seq and (block := next(self.blocks(reached), None)):
            for line in block.lines()[reached + 1 - block.first_seq : seq + 1 - block.first_seq]:
                head = chain(head, line)
        return bytes(head).hex()

    def notable(self, after_seq: int = 0) -> list[tuple[int, int, str]]:
        """The seq, tick and kind of each notable event."""
        return list(self.database.rows("SELECT * FROM notable WHERE seq > ?", after_seq))

    def blocks(self, after_seq: int = 0) -> Iterator[EventBlock]:
        """Stored blocks. One may overlap the last, if the writer packed them in between."""
        query = f"SELECT {COLUMNS} FROM blocks WHERE last_seq > ? ORDER BY last_seq LIMIT 1"
        while row := self.database.row(query, after_seq):
            if None in row or not all(type(n) is int for n in row[:5]) or row[0] <= after_seq:
                raise self._damaged(after_seq + 1, "its block is unreadable")
            yield EventBlock(*row)
            after_seq = row[0]

    def latest_snapshot(self, tick: int) -> tuple[int, State] | None:
        """The last sound snapshot at or before `tick`, with the last event that it includes."""
        query = "SELECT tick, seq, data FROM snapshots WHERE tick <= ? ORDER BY tick DESC LIMIT 1"
        while row := self.database.row(query, tick):
            if state := decode_snapshot(row[2]):
                return row[1], state
            tick = row[0] - 1
        return None

    def get(self, key: str, default: Any = None) -> Any:
        row = self.database.row("SELECT value FROM metadata WHERE key = ?", key)
        try:
            return msgspec.json.decode(row[0]) if row else default
        except (msgspec.DecodeError, UnicodeDecodeError, TypeError) as error:
            raise JournalDamaged(f"The `{key}` of {self.folder} is damaged. {ADVICE}") from error

    def put(self, key: str, value: object) -> None:
        """Save a JSON value at once, apart from any commit."""
        with self.database.transaction() as sql:
            sql.execute(_PUT, (key, msgspec.json.encode(value)))

    def _committed_tip(self) -> tuple[int, bytes]:
        row = self.database.row("SELECT last_seq, head FROM blocks ORDER BY last_seq DESC LIMIT 1")
        return (row[0], row[1]) if row else (0, GENESIS)

    def _write_blocks(self, sql: Connection) -> int:
        """Store the held events, and return how many bytes are left loose."""
        size = self._loose_bytes
        if size is None:
            size = sum(len(block.data) for block in _loose_blocks(sql))
        start = 0
        for end, link in enumerate(self._links, 1):
            size += len(link.line)
            if size >= _PACK_BYTES:
                packed = pack([*_loose_blocks(sql), block_of(self._links[start:end])])
                sql.execute("DELETE FROM blocks WHERE last_seq >= ?", (packed.first_seq,))
                sql.execute(INSERT, packed)
                start, size = end, 0
        if rest := self._links[start:]:
            sql.execute(INSERT, block_of(rest))
        return size

    def _decoded(
        self, block: EventBlock, wanted: Callable[[bytes], object] | None, after_seq: int = 0
    ) -> Iterator[tuple[int, Event]]:
        seq = block.first_seq
        try:
            lines = block.lines()
            if len(lines) != block.last_seq - block.first_seq + 1:
                raise self._damaged(seq, "its block has the wrong number of events")
            for seq, line in enumerate(lines, block.first_seq):
                if seq > after_seq and (wanted is None or wanted(line)):
                    yield seq, decode_event(line)
        except (zlib.error, msgspec.DecodeError, UnicodeDecodeError, TypeError) as error:
            raise self._damaged(seq, error) from error

    def _damaged(self, seq: int, cause: object) -> JournalDamaged:
        return JournalDamaged(
            f"The journal in {self.folder} is damaged at event {seq} ({cause}). {ADVICE}"
        )


def decode_snapshot(data: bytes) -> State | None:
    try:
        return _decode_state(zlib.decompress(data))
    except (zlib.error, msgspec.DecodeError, UnicodeDecodeError, TypeError):
        return None


def _loose_blocks(sql: Connection) -> list[EventBlock]:
    loose = []
    for row in sql.execute(f"SELECT {COLUMNS} FROM blocks ORDER BY last_seq DESC"):
        if (block := EventBlock(*row)).packed:
            break
        loose.append(block)
    return loose[::-1]


def _line_filter(kinds: Kinds | None, agent: str | None) -> Callable[[bytes], object] | None:
    """A test of an event's bytes, which spares decoding the events that nobody asked for."""
    if kinds is None and agent is None:
        return None
    pattern = rb'\{"kind":"\w+"'
    if kinds is not None:
        names = (k if isinstance(k, str) else str(k.__struct_config__.tag) for k in kinds)
        pattern = rb'\{"kind":"(?:%s)"' % "|".join(map(re.escape, names)).encode()
    if agent is not None:
        # The fields of the base class may be written before an event's own, or after them.
        field = b',"agent":' + re.escape(msgspec.json.encode(agent)) if agent else b""
        quick = re.compile(pattern + b".*?" + field).match
        return lambda line: quick(line) and _decode_owner(line).agent == agent
    return re.compile(pattern).match


class _Owner(msgspec.Struct):
    agent: str = ""


_decode_owner = msgspec.json.Decoder(_Owner).decode

"""Posts on their way to real accounts. One file serves all runs, since limits are per account."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal

from platformdirs import user_data_path

from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import Record

# A post is marked `unsure` before it is sent, so a crash leaves it there and it never goes twice.
Stage = Literal["waiting", "queued", "unsure", "sent", "failed", "rejected"]

_DAY = 24 * 3600
# The table keeps the name that it has in existing files.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS letters (
    id INTEGER PRIMARY KEY, key TEXT UNIQUE, run TEXT, account TEXT, agent TEXT, text TEXT,
    reply_to TEXT, stage TEXT, remote_id TEXT DEFAULT '', detail TEXT DEFAULT '',
    sent_at REAL DEFAULT 0
)
"""


class OutgoingPost(Record):
    id: int
    key: str
    run: str
    account: str
    agent: str
    text: str
    reply_to: str
    stage: Stage
    remote_id: str
    detail: str
    sent_at: float


class Outbox:
    def __init__(self, file: Path | None = None) -> None:
        self._file = file or user_data_path("agentlife-tui") / "outbox.sqlite"

    def add(
        self, key: str, run: str, account: str, agent: str, text: str, reply_to: str, hold: bool
    ) -> None:
        """Does nothing if this key, or these very words for this account, came before."""
        stage = "waiting" if hold else "queued"
        with self._transaction() as db:
            same = "SELECT 1 FROM letters WHERE account = ? AND text = ? AND reply_to = ?"
            if not db.execute(same, (account, text, reply_to)).fetchone():
                db.execute(
                    "INSERT OR IGNORE INTO letters"
                    " (key, run, account, agent, text, reply_to, stage) VALUES (?,?,?,?,?,?,?)",
                    (key, run, account, agent, text, reply_to, stage),
                )

    def posts(self) -> list[OutgoingPost]:
        """Oldest first."""
        if not self._file.exists():
            return []
        with self._transaction() as db:
            return [OutgoingPost(*row) for row in db.execute("SELECT * FROM letters ORDER BY id")]

    def decide(self, post_id: int, approve: bool) -> None:
        found = next((post for post in self.posts() if post.id == post_id), None)
        if found is None:
            raise InputError(f"there is no post {post_id} in the outbox")
        with self._transaction() as db:
            changed = db.execute(
                "UPDATE letters SET stage = ? WHERE id = ? AND stage IN ('waiting', 'queued')",
                ("queued" if approve else "rejected", post_id),
            )
            if not changed.rowcount:
                raise InputError(f"post {post_id} is no longer waiting: it is {found.stage}")

    def claim(self, account: str, gap_seconds: float, per_day: int) -> OutgoingPost | None:
        """The next post that the rate limit lets out. No other process can claim it."""
        if not self._file.exists():
            return None
        now = time.time()
        with self._transaction() as db:
            today, last = db.execute(
                "SELECT count(*), max(sent_at) FROM letters"
                " WHERE account = ? AND stage IN ('sent', 'unsure') AND sent_at > ?",
                (account, now - _DAY),
            ).fetchone()
            row = db.execute(
                "SELECT * FROM letters WHERE account = ? AND stage = 'queued' ORDER BY id",
                (account,),
            ).fetchone()
            if row is None or today >= per_day or (last and now - last < gap_seconds):
                return None
            db.execute(
                "UPDATE letters SET stage = 'unsure', sent_at = ? WHERE id = ?", (now, row[0])
            )
            return OutgoingPost(*row)

    def settle(self, post: OutgoingPost, stage: Stage, detail: str, remote_id: str = "") -> None:
        with self._transaction() as db:
            db.execute(
                "UPDATE letters SET stage = ?, detail = ?, remote_id = ? WHERE id = ?",
                (stage, detail, remote_id, post.id),
            )

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._file, timeout=20, isolation_level=None)) as db:
            db.execute("BEGIN IMMEDIATE")
            db.execute(_SCHEMA)
            yield db
            db.execute("COMMIT")

"""The SQLite file under a journal: its tables, its format version and its failures."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from agentlife.worldmaps.errors import InputError

FORMAT = 1
FILE_NAME = "journal.sqlite"

_SCHEMA = f"""
BEGIN;
CREATE TABLE blocks (
    last_seq INTEGER PRIMARY KEY, first_seq INTEGER NOT NULL,
    first_tick INTEGER NOT NULL, last_tick INTEGER NOT NULL,
    packed INTEGER NOT NULL, head BLOB NOT NULL, checks BLOB NOT NULL, data BLOB NOT NULL
);
CREATE INDEX blocks_by_tick ON blocks (first_tick);
CREATE TABLE notable (seq INTEGER PRIMARY KEY, tick INTEGER NOT NULL, kind TEXT NOT NULL);
CREATE TABLE snapshots (tick INTEGER PRIMARY KEY, seq INTEGER NOT NULL, data BLOB NOT NULL);
CREATE TABLE exchanges (key TEXT NOT NULL, inherited INTEGER NOT NULL, data BLOB NOT NULL);
CREATE INDEX exchanges_by_key ON exchanges (key);
CREATE TABLE progress (tick INTEGER, calls INTEGER, tokens INTEGER, microdollars INTEGER);
INSERT INTO progress VALUES (0, 0, 0, 0);
CREATE TABLE metadata (key TEXT PRIMARY KEY, value BLOB NOT NULL);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class JournalFull(Exception):
    """The disk took no more. Nothing saved is harmed, and the write can be tried again."""


class JournalDamaged(InputError):
    """Part of a journal cannot be read."""


class Database:
    """One connection, shared between threads. Other processes may read while it writes."""

    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder = folder
        self._connection = connection
        self._lock = threading.RLock()

    @classmethod
    def create(cls, folder: Path) -> Self:
        if (folder / FILE_NAME).exists():
            raise InputError(f"{folder} already holds a run.")
        try:
            folder.mkdir(parents=True, exist_ok=True)
            connection = _connect(folder, "mode=rwc")
            connection.execute("PRAGMA journal_mode = WAL")
            connection.executescript(_SCHEMA)
        except (OSError, sqlite3.Error) as error:
            for suffix in ("", "-wal", "-shm"):
                with suppress(OSError):
                    (folder / (FILE_NAME + suffix)).unlink()
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"Cannot start a run in {folder}: {cause}.") from error
        return cls(folder, connection)

    @classmethod
    def open(cls, folder: Path, readonly: bool) -> Self:
        if not (folder / FILE_NAME).is_file():
            raise InputError(f"{folder} holds no run: it has no {FILE_NAME}.")
        # An ordinary connection leaves files behind, so a newer run is first looked at without one.
        with suppress(sqlite3.Error), closing(_connect(folder, "immutable=1")) as glance:
            _refuse_newer(folder, _format_of(glance))
        try:
            connection = _connect_reader(folder) if readonly else _connect(folder, "mode=rw")
            found = _format_of(connection)
        except sqlite3.Error as error:
            raise JournalDamaged(f"Cannot open {folder / FILE_NAME}: {error}.") from error
        if found != FORMAT:
            connection.close()
            _refuse_newer(folder, found)
            raise JournalDamaged(f"{folder / FILE_NAME} is not the journal of a run.")
        return cls(folder, connection)

    def rows(self, sql: str, *values: object) -> Sequence[Any]:
        with self._lock:
            try:
                return self._connection.execute(sql, values).fetchall()
            except sqlite3.ProgrammingError:
                raise
            except sqlite3.DatabaseError as error:
                raise JournalDamaged(f"Cannot read {self.folder / FILE_NAME}: {error}.") from error

    def row(self, sql: str, *values: object) -> Any:
        return next(iter(self.rows(sql, *values)), None)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of it is on disk when the block ends, or none of it is."""
        with self._lock:
            try:
                self._connection.execute("BEGIN IMMEDIATE")
                yield self._connection
                self._connection.execute("COMMIT")
            except sqlite3.OperationalError as error:
                # A quota or a file size limit arrives as an I/O error.
                if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                    raise
                raise JournalFull(
                    f"The disk that holds {self.folder} is full or cannot be written ({error}). "
                    "All that was saved is safe. Free some space, then carry on."
                ) from error
            finally:
                if self._connection.in_transaction:
                    self._connection.rollback()

    def close(self) -> None:
        with self._lock:
            self._connection.close()


def _connect(folder: Path, options: str) -> sqlite3.Connection:
    uri = f"{(folder / FILE_NAME).absolute().as_uri()}?{options}"
    connection = sqlite3.connect(
        uri, uri=True, timeout=30, isolation_level=None, check_same_thread=False
    )
    try:
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA journal_size_limit = 1048576")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _connect_reader(folder: Path) -> sqlite3.Connection:
    try:
        # Unlike mode=ro, this tidies away the write-ahead log when it is the last to close.
        connection = _connect(folder, "mode=rw")
        connection.execute("PRAGMA query_only = ON")
        _format_of(connection)
    except sqlite3.OperationalError:
        # A read-only or full disk has no room for SQLite's side files.
        log = folder / f"{FILE_NAME}-wal"
        if log.exists() and log.stat().st_size:
            raise
        return _connect(folder, "immutable=1")
    return connection


def _format_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _refuse_newer(folder: Path, found: int) -> None:
    if found > FORMAT:
        raise InputError(
            f"{folder} was saved in a newer format ({found}; this version reads {FORMAT}). "
            "Upgrade agentlife-tui to open it. The run was not touched."
        )

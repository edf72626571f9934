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
DRAFT_NAME = "journal.draft"  # a journal that is still being created
ADVICE = "`agentlife-tui verify` tells how much of it is sound."

_PAGE_BYTES = 4096

_SCHEMA = f"""
PRAGMA page_size = {_PAGE_BYTES};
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

    def __init__(self, folder: Path, connection: sqlite3.Connection, broken: bool = False) -> None:
        self.folder = folder
        self._connection = connection
        self._broken = broken
        self._lock = threading.RLock()

    @classmethod
    def draft(cls, folder: Path) -> Self:
        """A new database. The folder holds no run until `publish`, whenever the process dies."""
        if (folder / FILE_NAME).exists():
            raise InputError(f"{folder} already holds a run.")
        with _starting(folder):
            folder.mkdir(parents=True, exist_ok=True)
            _remove_draft(folder)
            connection = _connect(folder, "mode=rwc", DRAFT_NAME)
            connection.execute("PRAGMA journal_mode = MEMORY")
            connection.executescript(_SCHEMA)
        return cls(folder, connection)

    def publish(self) -> None:
        with self._lock, _starting(self.folder):
            self._connection.execute("PRAGMA journal_mode = WAL")
            self._connection.close()
            (self.folder / DRAFT_NAME).rename(self.folder / FILE_NAME)
            self._connection = _connect(self.folder, "mode=rw")

    def discard(self) -> None:
        """Close and delete a draft."""
        self.close()
        _remove_draft(self.folder)

    @classmethod
    def open(cls, folder: Path, readonly: bool) -> Self:
        file = folder / FILE_NAME
        if not file.is_file():
            raise InputError(f"{folder} holds no run: it has no {FILE_NAME}.")
        # An ordinary connection leaves files behind, so a newer run is first looked at without one.
        with suppress(sqlite3.Error), closing(_connect(folder, "immutable=1")) as glance:
            _refuse_newer(folder, _format_of(glance))
        # SQLite would read the missing end of the last page as zeros.
        if file.stat().st_size % _PAGE_BYTES and not _has_log(folder):
            raise JournalDamaged(f"{file} is cut short, or is not the journal of a run. {ADVICE}")
        try:
            connection = _connect_reader(folder) if readonly else _connect(folder, "mode=rw")
            found = _format_of(connection)
        except sqlite3.Error as error:
            raise JournalDamaged(f"Cannot open {file}: {error}. {ADVICE}") from error
        if found != FORMAT:
            connection.close()
            _refuse_newer(folder, found)
            raise JournalDamaged(f"{file} is not the journal of a run.")
        return cls(folder, connection)

    @classmethod
    def salvage(cls, folder: Path) -> Self:
        """Read-only, and as much as can be read of a file that `open` refuses as damaged."""
        with suppress(JournalDamaged):
            return cls.open(folder, readonly=True)
        uri = (folder / FILE_NAME).absolute().as_uri()
        options = "mode=ro" if _has_log(folder) else "immutable=1"
        try:
            connection = sqlite3.connect(f"{uri}?{options}", uri=True, isolation_level=None)
            # With this, SQLite accepts a file that has fewer pages than its header says.
            connection.execute("PRAGMA writable_schema = ON")
        except sqlite3.Error as error:
            raise JournalDamaged(f"Cannot open {folder / FILE_NAME}: {error}.") from error
        return cls(folder, connection, broken=True)

    def intact(self) -> bool:
        """Whether the file's own structure is sound."""
        with suppress(JournalDamaged):
            return not self._broken and self.row("PRAGMA quick_check(1)")[0] == "ok"
        return False

    def copy_to(self, folder: Path) -> None:
        with self._lock, _starting(folder), closing(_connect(folder, "mode=rwc")) as copy:
            self._connection.backup(copy)

    def rows(self, sql: str, *values: object) -> Sequence[Any]:
        with self._lock:
            try:
                return self._connection.execute(sql, values).fetchall()
            except sqlite3.ProgrammingError:
                raise
            except (sqlite3.DatabaseError, UnicodeError) as error:
                file = self.folder / FILE_NAME
                raise JournalDamaged(f"Cannot read {file}: {error}. {ADVICE}") from error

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


def never_started(folder: Path) -> bool:
    """Release 0.1 left such a journal when it was killed while it created a run."""
    try:
        with closing(Database.open(folder, readonly=True)) as database:
            return database.row("SELECT 1 FROM blocks LIMIT 1") is None
    except InputError:
        return (folder / FILE_NAME).stat().st_size in (0, _PAGE_BYTES)


@contextmanager
def _starting(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        _remove_draft(folder)
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot start a run in {folder}: {cause}.") from error


def _remove_draft(folder: Path) -> None:
    for suffix in ("", "-wal", "-shm", "-journal"):
        with suppress(OSError):
            (folder / (DRAFT_NAME + suffix)).unlink()


def _has_log(folder: Path) -> bool:
    with suppress(OSError):
        return (folder / f"{FILE_NAME}-wal").stat().st_size > 0
    return False


def _connect(folder: Path, options: str, name: str = FILE_NAME) -> sqlite3.Connection:
    uri = f"{(folder / name).absolute().as_uri()}?{options}"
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
        if _has_log(folder):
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

"""A journal's finder, kept up to date in memory and in a file beside the journal."""

import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from pathlib import Path
from weakref import WeakKeyDictionary

import msgspec

from agentlife.sim.history.journal import Journal, JournalDamaged
from agentlife.sim.story.finder import Finder, wanted_kinds
from agentlife.worldmaps.atomic_write import replace_file

FILE_NAME = "story.cache"
# Fewer events than this are read again in a moment, and are not worth a write.
_WORTH_SAVING = 10_000


class _Saved(msgspec.Struct):
    """It counts only for these patterns, and for a journal with this hash at `seq`."""

    digest: str
    seq: int
    head: str
    finder: msgspec.Raw


@dataclass
class _Entry:
    finder: Finder | None = None
    saved: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock)


_entries: WeakKeyDictionary[Journal, _Entry] = WeakKeyDictionary()


@contextmanager
def finder_of(journal: Journal) -> Iterator[Finder]:
    """It has seen all that is committed, and is locked against other threads. Do not change it."""
    entry = _entries.setdefault(journal, _Entry())
    with entry.lock:
        if entry.finder is None:
            entry.finder = _load(journal) or Finder()
            entry.saved = entry.finder.seq
        finder, last = entry.finder, journal.seq
        for seq, event in journal.events(finder.seq, kinds=wanted_kinds()):
            finder.take(seq, event)
        finder.seq = max(finder.seq, last)
        if finder.seq - entry.saved >= _WORTH_SAVING:
            entry.saved = finder.seq
            _save(journal, finder)
        yield finder


def is_behind(journal: Journal) -> bool:
    entry = _entries.get(journal)
    return journal.seq - (entry.saved if entry else 0) >= _WORTH_SAVING


def keep_up(journal: Journal) -> None:
    """Read ahead of need, so that the recap of a long run opens at once."""
    if is_behind(journal):
        with suppress(JournalDamaged), finder_of(journal):
            pass


def _load(journal: Journal) -> Finder | None:
    with suppress(OSError, zlib.error, msgspec.DecodeError):
        data = zlib.decompress((journal.folder / FILE_NAME).read_bytes())
        saved = msgspec.msgpack.decode(data, type=_Saved)
        current = saved.digest == _digest() and saved.seq <= journal.seq
        if current and saved.head == journal.head_at(saved.seq):
            return msgspec.msgpack.decode(saved.finder, type=Finder)
    return None


def _save(journal: Journal, finder: Finder) -> None:
    body = msgspec.Raw(msgspec.msgpack.encode(finder))
    saved = _Saved(_digest(), finder.seq, journal.head_at(finder.seq), body)
    with suppress(OSError):  # a folder that cannot be written to only makes it slower
        replace_file(journal.folder / FILE_NAME, [zlib.compress(msgspec.msgpack.encode(saved), 1)])


@cache
def _digest() -> str:
    folder = Path(__file__).parent
    sources = sorted((*folder.glob("*.py"), *folder.glob("patterns/*/*.toml")))
    return sha256(b"".join(file.read_bytes() for file in sources)).hexdigest()

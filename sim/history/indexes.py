"""Summaries of a journal that are built on first use, and then only brought up to date."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar, Self, cast
from weakref import WeakKeyDictionary

from agentlife.sim.history.journal import Journal
from agentlife.sim.world.events import Event

_indexes: WeakKeyDictionary[Journal, dict[type[Index], Index]] = WeakKeyDictionary()


class Index:
    """Takes the events of `KINDS` in order. It keeps their ticks, so that it serves any past."""

    KINDS: ClassVar[tuple[type[Event], ...]]

    def __init__(self) -> None:
        self._seq = 0
        self._lock = threading.Lock()

    def absorb(self, seq: int, event: Event) -> None:
        raise NotImplementedError

    @classmethod
    @contextmanager
    def of(cls, journal: Journal) -> Iterator[Self]:
        """This journal's index of all that is committed, locked against other threads."""
        index = cast("Self", _indexes.setdefault(journal, {}).setdefault(cls, cls()))
        with index._lock:
            last = journal.seq
            if last > index._seq:
                for seq, event in journal.events(index._seq, kinds=cls.KINDS):
                    index.absorb(seq, event)
                    index._seq = seq
                index._seq = max(index._seq, last)
            yield index


def event_at(journal: Journal, seq: int) -> Event | None:
    return next((event for _, event in journal.events(seq - 1)), None) if seq > 0 else None

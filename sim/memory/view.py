"""One agent's memories at one moment: reading, recall and search."""

from __future__ import annotations

import math
from array import array
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from agentlife.sim.memory.protocol import Embeddings
from agentlife.sim.memory.vectors import VectorTable
from agentlife.sim.text.words import matcher
from agentlife.sim.world.records import Memory, Recalled
from agentlife.worldmaps.model import WorldSettings

HOURLY_DECAY = 0.995
SHORT_TERM = 10
_SPARE = 20

Scores = NDArray[np.float64]


class Entries:
    """The part of a stream that only ever grows, so that every view can share it."""

    def __init__(self) -> None:
        self.memories: list[Memory] = []
        self.by_type: dict[str, array[int]] = {}
        self.marks: dict[str, tuple[int, int]] = {}  # in which turn each came, and at which tick
        self.rows = array("i")  # the table's row for each distinct text
        self.slots = array("i")  # for each memory, its place in `rows`
        self._slot_of: dict[int, int] = {}
        self._misplaced: dict[str, int] = {}

    def add(self, memory: Memory, row: int) -> None:
        index = len(self.memories)
        if not memory.id.endswith(f"#{index + 1}"):
            self._misplaced[memory.id] = index
        slot = self._slot_of.setdefault(row, len(self.rows))
        if slot == len(self.rows):
            self.rows.append(row)
        self.slots.append(slot)
        self.by_type.setdefault(memory.type, array("i")).append(index)
        self.memories.append(memory)

    def index(self, memory_id: str) -> int | None:
        number = memory_id.rpartition("#")[2]
        index = int(number) - 1 if number.isdecimal() and len(number) < 12 else -1
        if 0 <= index < len(self.memories) and self.memories[index].id == memory_id:
            return index
        return self._misplaced.get(memory_id)


class Moment(NamedTuple):
    """The part of a stream that changes. `touched` is when each memory was made or recalled."""

    importance: array[int]
    touched: array[int]
    erased: frozenset[int]
    marks: int
    long_term: bool


class MemoryView:
    """The `Memories` that minds read, and the searches that people make in them."""

    def __init__(
        self,
        table: VectorTable,
        entries: Entries,
        moment: Moment,
        rules: WorldSettings,
        tick_seconds: int,
    ) -> None:
        self._table = table
        self._entries = entries
        self._moment = moment
        self._rules = rules
        self._tick_seconds = tick_seconds
        self._end = len(moment.importance)
        self._start = 0
        if not moment.long_term:
            newest = (index for index in reversed(range(self._end)) if index not in moment.erased)
            self._start = min(islice(newest, SHORT_TERM), default=0)

    @property
    def embeddings(self) -> Embeddings:
        return self._table.embeddings

    def __len__(self) -> int:
        return len(self._held)

    def get(self, memory_id: str) -> Memory | None:
        index = self._index(memory_id)
        return None if index is None else self._memory(index)

    def last_recalled(self, memory_id: str) -> int | None:
        """The tick at which a memory was last recalled, or else made."""
        index = self._index(memory_id)
        return None if index is None else self._moment.touched[index]

    def recent(self, count: int) -> Sequence[Memory]:
        return self._memories(self._held[-count:]) if count > 0 else []

    def of_type(self, *types: str) -> Sequence[Memory]:
        indices: list[int] = []
        for name in set(types):
            if found := self._entries.by_type.get(name):
                indices += found[bisect_left(found, self._start) : bisect_left(found, self._end)]
        indices.sort()
        if erased := self._moment.erased:
            indices = [index for index in indices if index not in erased]
        return self._memories(indices)

    def marked(self, mark: str) -> bool:
        found = self._entries.marks.get(mark)
        return found is not None and found[0] < self._moment.marks

    def recall(
        self, query: str, count: int, until: int | None = None
    ) -> list[tuple[Memory, Recalled]]:
        if until is not None:
            return self._until(until).recall(query, count)
        if count <= 0 or not self._held:
            return []
        recency, importance, standing = self._standing
        relevance = _normalised(self._similarities(query))
        total = relevance * self._rules.relevance_weight
        total += standing
        found = []
        for place in _best(total, count):
            memory = self._memory(self._held[place])
            scores = (round(float(s[place]) * 1000) for s in (recency, importance, relevance))
            found.append((memory, Recalled(memory.id, *scores)))
        return found

    def search_meaning(self, query: str, count: int) -> list[tuple[Memory, float]]:
        """The memories nearest in meaning, best first, each with its cosine."""
        if count <= 0 or not self._held:
            return []
        texts = [self._entries.memories[index].text for index in self._held]
        distinct = list(dict.fromkeys(texts))
        # The store rounds its scores, so it names a few more, and these are scored exactly.
        if found := self.embeddings.nearest(query, distinct, count + _SPARE):
            vectors = self.embeddings.vectors([query, *found])
            exact = dict(zip(found, (vectors[1:] @ vectors[0]).tolist(), strict=True))
            scores = np.array([exact.get(text, -np.inf) for text in texts])
        else:
            scores = self._similarities(query)
        return [(self._memory(self._held[at]), float(scores[at])) for at in _best(scores, count)]

    def search_words(self, query: str, count: int) -> list[Memory]:
        """The memories that hold every word of `query`, newest first."""
        matches, memories = matcher(query), self._entries.memories
        found = (index for index in reversed(self._held) if matches(memories[index].text))
        return self._memories(list(islice(found, max(count, 0))))

    def _until(self, tick: int) -> MemoryView:
        end, whole = self._end, self._moment
        while end > self._start and self._entries.memories[end - 1].tick > tick:
            end -= 1
        if end == self._end:
            return self
        erased = frozenset(index for index in whole.erased if index < end)
        moment = Moment(whole.importance[:end], whole.touched[:end], erased, whole.marks, True)
        earlier = MemoryView(self._table, self._entries, moment, self._rules, self._tick_seconds)
        earlier._start = self._start
        return earlier

    def _index(self, memory_id: str) -> int | None:
        index = self._entries.index(memory_id)
        if index is None or not self._start <= index < self._end or index in self._moment.erased:
            return None
        return index

    def _memory(self, index: int) -> Memory:
        memory, importance = self._entries.memories[index], self._moment.importance[index]
        if memory.importance == importance:
            return memory
        return msgspec.structs.replace(memory, importance=importance)

    def _memories(self, indices: Sequence[int]) -> list[Memory]:
        memories, rated = self._entries.memories, self._moment.importance
        return [
            memory if (memory := memories[i]).importance == rated[i] else self._memory(i)
            for i in indices
        ]

    @cached_property
    def _held(self) -> Sequence[int]:
        if not self._moment.erased:
            return range(self._start, self._end)
        return array("q", (np.flatnonzero(self._kept) + self._start).astype(np.int64).tobytes())

    @cached_property
    def _kept(self) -> NDArray[np.bool_]:
        kept = np.ones(self._end, np.bool_)
        kept[list(self._moment.erased)] = False
        return kept[self._start :]

    def _column(self, values: array[int]) -> NDArray[np.integer]:
        column = np.frombuffer(values, values.typecode)[self._start :]
        return column[self._kept] if self._moment.erased else column

    @cached_property
    def _standing(self) -> tuple[Scores, Scores, Scores]:
        """Recency, importance and their weighted sum: all that the query has no part in."""
        touched = self._column(self._moment.touched)
        # Normalising cancels the decay that all have in common, so the present tick is not needed.
        per_tick = math.log(HOURLY_DECAY) * self._tick_seconds / 3600
        decay = (touched.max() - touched) * per_tick
        recency = _normalised(np.exp(decay, out=decay))
        importance = _normalised(self._column(self._moment.importance).astype(np.float64))
        standing = recency * self._rules.recency_weight
        standing += importance * self._rules.importance_weight
        return recency, importance, standing

    def _similarities(self, query: str) -> Scores:
        slots = self._column(self._entries.slots[: self._end])
        rows = np.frombuffer(self._entries.rows[: int(slots.max()) + 1], np.int32)
        return self._table.similarities(query, rows).take(slots).astype(np.float64)


def _normalised(scores: Scores) -> Scores:
    """Stretches `scores` from 0 to 1, in place. If all are equal, they become a half."""
    low, high = scores.min(), scores.max()
    if low == high:
        scores.fill(0.5)
    else:
        scores -= low
        scores /= high - low
    return scores


def _best(scores: Scores, count: int) -> list[int]:
    """The places of the highest scores. Of two equal ones, the newer comes first."""
    cut = max(len(scores) - count, 0)
    places = np.flatnonzero(scores >= np.partition(scores, cut)[cut])
    best: list[int] = places[np.argsort(scores[places], kind="stable")[::-1][:count]].tolist()
    return best

"""Memories as they come to mind on a later day: "last night" has become "on Thursday night"."""

from collections.abc import Sequence
from datetime import datetime, time

from msgspec.structs import replace

from agentlife.sim.memory.protocol import Embeddings, Memories
from agentlife.sim.text.relative_days import aged, is_dated
from agentlife.sim.world.clock import Clock
from agentlife.sim.world.records import Memory, Recalled


class AgedMemories:
    """What is stored, and what recall compares, stays in its first words."""

    def __init__(self, memories: Memories, clock: Clock, tick: int) -> None:
        self._memories, self._clock = memories, clock
        self._today = clock.time(tick).date()
        self._midnight = clock.tick_at(datetime.combine(self._today, time()))

    @property
    def embeddings(self) -> Embeddings:
        return self._memories.embeddings

    def __len__(self) -> int:
        return len(self._memories)

    def get(self, memory_id: str) -> Memory | None:
        memory = self._memories.get(memory_id)
        return memory and self._all([memory])[0]

    def recent(self, count: int) -> Sequence[Memory]:
        return self._all(self._memories.recent(count))

    def of_type(self, *types: str) -> Sequence[Memory]:
        return self._all(self._memories.of_type(*types))

    def recall(
        self, query: str, count: int, until: int | None = None
    ) -> list[tuple[Memory, Recalled]]:
        found = self._memories.recall(query, count, until)
        return list(zip(self._all([m for m, _ in found]), (s for _, s in found), strict=True))

    def marked(self, mark: str) -> bool:
        return self._memories.marked(mark)

    def _all(self, memories: Sequence[Memory]) -> list[Memory]:
        today = self._midnight
        return [
            self._aged(each) if each.tick < today and is_dated(each.fact or each.text) else each
            for each in memories
        ]

    def _aged(self, memory: Memory) -> Memory:
        days = (self._today - self._clock.time(memory.tick).date()).days
        text, fact = (aged(s, days, self._today.weekday()) for s in (memory.text, memory.fact))
        return replace(memory, text=text, fact=fact)

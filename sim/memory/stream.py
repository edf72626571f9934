"""Every agent's memory stream, folded from events."""

import threading
from array import array
from bisect import bisect_right
from sys import intern

import msgspec
import numpy as np

from agentlife.sim.memory.protocol import Embeddings
from agentlife.sim.memory.vectors import VectorTable
from agentlife.sim.memory.view import Entries, MemoryView, Moment
from agentlife.sim.world import events as ev
from agentlife.sim.world.records import Memory
from agentlife.worldmaps.model import WorldSettings

MEMORY_KINDS = frozenset(
    {
        "world_created",
        "world_rebuilt",
        "agent_joined",
        "persona_changed",
        "remembered",
        "memories_rated",
        "memory_erased",
        "answered",
        "tool_used",
    }
)


class _Stream:
    """One agent's memories, with a log of each change so that any past moment can be viewed."""

    def __init__(self) -> None:
        self.entries = Entries()
        self.long_term: list[tuple[int, bool]] = []
        self._added = array("q")
        self._importance = array("b")
        self._touched = array("q")
        self._erased: frozenset[int] = frozenset()
        self._recall_ticks = array("q")
        self._recalled = array("i")
        self._ratings: list[tuple[int, int, int]] = []
        self._erasures: list[tuple[int, frozenset[int]]] = []

    def add(self, tick: int, memory: Memory, row: int) -> None:
        self.entries.add(memory, row)
        self._added.append(tick)
        self._importance.append(memory.importance)
        self._touched.append(memory.tick)

    def recall(self, tick: int, memory_id: str) -> None:
        if (index := self.entries.index(memory_id)) is not None:
            self._touched[index] = tick
            self._recall_ticks.append(tick)
            self._recalled.append(index)

    def rate(self, tick: int, memory_id: str, importance: int) -> None:
        if (index := self.entries.index(memory_id)) is not None:
            self._importance[index] = importance
            self._ratings.append((tick, index, importance))

    def erase(self, tick: int, memory_id: str, erased: bool) -> None:
        if (index := self.entries.index(memory_id)) is not None:
            self._erased = self._erased | {index} if erased else self._erased - {index}
            self._erasures.append((tick, self._erased))

    def now(self) -> Moment:
        long_term = self.long_term[-1][1] if self.long_term else True
        marks = len(self.entries.marks)
        return Moment(self._importance[:], self._touched[:], self._erased, marks, long_term)

    def at(self, tick: int) -> Moment:
        memories = self.entries.memories[: bisect_right(self._added, tick)]
        importance = array("b", (memory.importance for memory in memories))
        for when, index, rating in self._ratings:
            if when <= tick:
                importance[index] = rating
        touched = array("q", (memory.tick for memory in memories))
        if recalls := bisect_right(self._recall_ticks, tick):
            np.maximum.at(
                np.frombuffer(touched, np.int64),
                np.frombuffer(self._recalled[:recalls], np.int32),
                np.frombuffer(self._recall_ticks[:recalls], np.int64),
            )
        return Moment(
            importance,
            touched,
            next((ids for when, ids in reversed(self._erasures) if when <= tick), frozenset()),
            sum(when <= tick for _, when in self.entries.marks.values()),
            next((on for when, on in reversed(self.long_term) if when <= tick), True),
        )


class Streams:
    """Takes the events of one run in order. Views may be taken and read on any thread."""

    def __init__(self, embeddings: Embeddings) -> None:
        self.embeddings = embeddings
        self._table = VectorTable(embeddings)
        self._streams: dict[str, _Stream] = {}
        self._rules: list[tuple[int, WorldSettings]] = [(0, WorldSettings())]
        self._tick_seconds = WorldSettings().tick_seconds
        self._tuples: dict[tuple[str, ...], tuple[str, ...]] = {}
        self._lock = threading.Lock()

    def absorb(self, event: ev.Event) -> None:
        if event.__struct_config__.tag in MEMORY_KINDS:
            with self._lock:
                self._absorb(event)

    def view(self, agent: str, tick: int | None = None) -> MemoryView:
        """The agent's memories now, or as they were after `tick`. It never changes afterwards."""
        with self._lock:
            stream = self._streams.get(agent) or _Stream()
            if tick is None:
                rules, moment = self._rules[-1][1], stream.now()
            else:
                rules = [rules for since, rules in self._rules if since <= max(tick, 0)][-1]
                moment = stream.at(tick)
        return MemoryView(self._table, stream.entries, moment, rules, self._tick_seconds)

    def _absorb(self, event: ev.Event) -> None:
        match event:
            case ev.Remembered():
                row = self._table.row(event.memory.text)
                self._of(event.agent).add(event.tick, self._lean(event.memory, row), row)
            case ev.Answered():
                for recalled in event.recalled:
                    self._of(event.agent).recall(event.tick, recalled.id)
            case ev.ToolUsed():
                marks = self._of(event.agent).entries.marks
                for mark in event.marks:
                    marks.setdefault(mark, (len(marks), event.tick))
            case ev.MemoriesRated():
                for memory_id, importance in event.ratings.items():
                    self._of(event.agent).rate(event.tick, memory_id, importance)
            case ev.MemoryErased():
                self._of(event.agent).erase(event.tick, event.memory, event.erased)
            case ev.AgentJoined() | ev.PersonaChanged():
                switch = event.tick, event.persona.long_term_memory
                self._of(event.agent or event.persona.name).long_term.append(switch)
            case ev.WorldCreated():
                self._tick_seconds = event.world.settings.tick_seconds
                self._rules.append((event.tick, event.world.settings))
            case ev.WorldRebuilt():
                self._rules.append((event.tick, event.world.settings))

    def _of(self, agent: str) -> _Stream:
        if agent not in self._streams:
            self._streams[agent] = _Stream()
        return self._streams[agent]

    def _lean(self, memory: Memory, row: int) -> Memory:
        """The same memory, sharing its strings with the others: a long run holds very many."""
        share = self._tuples.setdefault
        sources = memory.sources
        return msgspec.structs.replace(
            memory,
            text=self._table.texts[row],
            type=intern(memory.type),
            place=intern(memory.place),
            topic=intern(memory.topic),
            fact=intern(memory.fact),
            people=share(memory.people, memory.people),
            sources=share(sources, sources) if sources and sources[0].isalpha() else sources,
        )

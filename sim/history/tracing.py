"""Who told whom: the hearings of a memory, a claim or an occasion, read from the journal."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from sys import intern
from typing import NamedTuple

from msgspec.structs import replace

from agentlife.sim.history.indexes import Index, event_at
from agentlife.sim.history.journal import Journal
from agentlife.sim.protocol.trace import Hearing, TellingTree
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Belief, Memory

_OCCASION = "occasion:"


def trace_memory(journal: Journal, memory_id: str, tick: int | None = None) -> list[Hearing]:
    """The whole chain that a memory is part of, oldest first; empty if there is no such memory."""
    tick = journal.tick if tick is None else tick
    with _Tellings.of(journal) as index:
        found = index.remembered(journal, memory_id)
        if found is None or found.tick > tick:
            return []
        origin = found.memory.origin or index.claim_in.get(memory_id, memory_id)
        return index.hearings(journal, [index.story(origin)], tick)


def trace_claim(journal: Journal, claim: str, tick: int | None = None) -> list[Hearing]:
    """How each person came by a claim or another version of it, oldest first."""
    tick = journal.tick if tick is None else tick
    with _Tellings.of(journal) as index:
        return index.hearings(journal, [index.story(claim)], tick)


def trace_occasion(journal: Journal, name: str, tick: int | None = None) -> list[Hearing]:
    """How each person learned of an occasion, oldest first: its host, the told, and onlookers."""
    tick = journal.tick if tick is None else tick
    with _Tellings.of(journal) as index:
        return index.hearings(journal, index.occasions.get(name, ()), tick)


def stories(
    journal: Journal, count: int, tick: int | None = None, newest: bool = False
) -> tuple[list[TellingTree], int]:
    """The news that went furthest, or began to travel last, and how many stories there are."""
    tick = journal.tick if tick is None else tick
    with _Tellings.of(journal) as index:
        of_occasions = {origin for origins in index.occasions.values() for origin in origins}
        ranked = []
        for origin, hearings in index.heard.items():
            if hearings[0].tick <= tick and "#" in origin and origin not in of_occasions:
                so_far = [hearing for hearing in hearings if hearing.tick <= tick]
                reach = len({origin.rpartition("#")[0], *(hearing.name for hearing in so_far)})
                rank = hearings[0].tick if newest else reach
                ranked.append((rank, reach, so_far[-1].tick, origin))
        ranked.sort(reverse=True)
        found = [
            TellingTree(origin, first.agent, first.memory.text, told, reach, first.memory.secret)
            for _, reach, told, origin in ranked[:count]
            if (first := index.remembered(journal, origin))
        ]
        return found, len(ranked)


def remembered(journal: Journal, memory_id: str) -> Memory | None:
    """A memory as it was made, even if it has been erased or forgotten since."""
    with _Tellings.of(journal) as index:
        found = index.remembered(journal, memory_id)
        return found.memory if found else None


class _Erasure(NamedTuple):
    tick: int
    erased: bool


class _Version(NamedTuple):
    of: str
    text: str
    line: str  # the one in which it was first told


class _Tellings(Index):
    KINDS = (e.Said, e.Remembered, e.MemoryErased, e.ClaimChanged, e.BeliefChanged)

    def __init__(self) -> None:
        super().__init__()
        self.heard: dict[str, list[Hearing]] = {}  # by the claim, or first memory, of each chain
        self.occasions: dict[str, dict[str, None]] = {}  # the first memories of each
        self._seqs: dict[str, array[int]] = defaultdict(lambda: array("q"))
        self._erasures: dict[str, list[_Erasure]] = {}
        self._read: dict[int, e.Event | None] = {}
        self._said: e.Said | None = None
        self.claim_in: dict[str, str] = {}  # by a memory that holds a belief at first hand
        self._first_hand: dict[str, list[Hearing]] = {}
        self._versions: dict[str, _Version] = {}

    def story(self, claim: str) -> str:
        return self._versions[claim].of if claim in self._versions else claim

    def absorb(self, seq: int, event: e.Event) -> None:
        match event:
            case e.Said():
                self._said = event
            case e.ClaimChanged(claim=claim) if claim and claim.version_of:
                self._versions[claim.id] = _Version(claim.version_of, claim.text, event.source)
            case e.BeliefChanged(belief=belief) if belief:
                self._weigh(event, belief)
            case e.MemoryErased():
                erasure = _Erasure(event.tick, event.erased)
                self._erasures.setdefault(event.memory, []).append(erasure)
            case e.Remembered(memory=memory):
                self._seqs[event.agent].append(seq)
                if memory.topic.startswith(_OCCASION):
                    origins = self.occasions.setdefault(memory.topic.removeprefix(_OCCASION), {})
                    origins[memory.origin or memory.id] = None
                if memory.origin:
                    self._hear(event)

    def _hear(self, event: e.Remembered) -> None:
        said, memory = self._said, event.memory
        if said is None or said.agent == event.agent or f"said:{said.id}" not in memory.sources:
            return
        version = self._versions.get(memory.origin, _Version("", "", ""))
        hearing = Hearing(
            intern(event.agent),
            memory.id,
            event.tick,
            said.line.words,
            intern(said.place),
            intern(said.agent),
            manner="overheard"
            if event.agent not in said.to
            else "confided"
            if memory.secret
            else "told",
            denied=said.line.denies and said.line.origins[:1] == (memory.origin,),
            version=version.text,
            changed=version.line == f"said:{said.id}",
        )
        self.heard.setdefault(self.story(memory.origin), []).append(hearing)

    def _weigh(self, event: e.BeliefChanged, belief: Belief) -> None:
        story, turned = self.story(event.claim), event.was not in ("", event.now)
        heard = self.heard.get(story, [])
        if heard and (heard[-1].name, heard[-1].tick) == (event.agent, event.tick):
            if not heard[-1].stance:
                heard[-1] = replace(heard[-1], stance=event.now, turned=turned)
        elif event.was != event.now and belief.memory != story and not belief.teller:
            self.claim_in[belief.memory] = event.claim
            version = self._versions[event.claim].text if event.claim != story else ""
            hearing = Hearing(event.agent, belief.memory, event.tick, "", source=belief.source)
            hearing = replace(hearing, stance=event.now, turned=turned, version=version)
            self._first_hand.setdefault(story, []).append(hearing)

    def remembered(self, journal: Journal, memory_id: str) -> e.Remembered | None:
        name, _, digits = memory_id.rpartition("#")
        number = int(digits) if digits.isdecimal() and len(digits) < 12 else 0
        if not 0 < number <= len(self._seqs.get(name, ())):
            return None
        seq = self._seqs[name][number - 1]
        if seq not in self._read:
            self._read[seq] = event_at(journal, seq)
        event = self._read[seq]
        return event if isinstance(event, e.Remembered) else None

    def hearings(self, journal: Journal, origins: Iterable[str], tick: int) -> list[Hearing]:
        found: list[Hearing] = []
        for origin in origins:
            if first := self.remembered(journal, origin):
                own = first.memory
                source = own.sources[0] if own.sources else ""
                found.append(
                    Hearing(first.agent, origin, own.tick, own.text, own.place, "", source)
                )
            for hearing in self._first_hand.get(origin, ()):
                if held := self.remembered(journal, hearing.memory):
                    found.append(replace(hearing, words=held.memory.text, place=held.memory.place))
            found += self.heard.get(origin, ())
        knowing: set[str] = set()
        marked = []
        for hearing in sorted(found, key=lambda hearing: hearing.tick):
            if hearing.tick <= tick:
                erasures = [
                    x.erased for x in self._erasures.get(hearing.memory, ()) if x.tick <= tick
                ]
                erased = bool(erasures and erasures[-1])
                marked.append(replace(hearing, again=hearing.name in knowing, erased=erased))
                knowing.add(hearing.name)
        return marked

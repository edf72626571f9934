"""Who knows whom, and how that grew. Two people are linked when each knows the other."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from agentlife.sim.history.indexes import Index
from agentlife.sim.history.journal import Journal
from agentlife.sim.world import events as e
from agentlife.sim.world.state import State


class Size(NamedTuple):
    """The network from `tick` on."""

    tick: int
    people: int
    links: int

    @property
    def density(self) -> float:
        """The share of all pairs that are linked."""
        pairs = self.people * (self.people - 1) // 2
        return self.links / pairs if pairs else 0.0


def links(state: State) -> list[tuple[str, str]]:
    """Each linked pair of residents, once."""
    known = {
        (name, other)
        for name, agent in state.agents.items()
        for other, tie in agent.ties.items()
        if tie.familiarity > 0
    }
    return sorted(_mutual(known, state.agents))


def growth(journal: Journal, tick: int | None = None) -> list[Size]:
    """The network at tick 0, and at each tick up to `tick` on which its size changed."""
    with _Growth.of(journal) as index:
        sizes = index.sizes
        return sizes[: None if tick is None else bisect_right(sizes, tick, key=lambda s: s.tick)]


def _mutual(known: set[tuple[str, str]], people: Iterable[str]) -> list[tuple[str, str]]:
    here = set(people)
    return [(a, b) for a, b in known if a < b and (b, a) in known and a in here and b in here]


class _Growth(Index):
    KINDS = (e.AgentJoined, e.AgentLeft, e.TieChanged)

    def __init__(self) -> None:
        super().__init__()
        self.sizes = [Size(0, 0, 0)]
        self._people: set[str] = set()
        self._known: set[tuple[str, str]] = set()

    def absorb(self, seq: int, event: e.Event) -> None:
        if isinstance(event, e.TieChanged):
            pair = event.agent, event.other
            if (event.tie.familiarity > 0) == (pair in self._known):
                return
            self._known ^= {pair}
            mutual = pair[::-1] in self._known and self._people.issuperset(pair)
            count = self.sizes[-1].links + mutual * (1 if pair in self._known else -1)
        else:
            change = self._people.add if isinstance(event, e.AgentJoined) else self._people.discard
            change(event.agent)
            count = len(_mutual(self._known, self._people))
        size = Size(event.tick, len(self._people), count)
        if self.sizes[-1].tick == event.tick:
            self.sizes[-1] = size
        elif self.sizes[-1][1:] != size[1:]:
            self.sizes.append(size)

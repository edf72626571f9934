"""The value of every attribute at any tick, from a journal alone."""

from bisect import bisect_right
from collections import defaultdict
from operator import attrgetter, itemgetter

from agentlife.sim.history.indexes import Index
from agentlife.sim.world import events as e
from agentlife.sim.world.attributes import drifted
from agentlife.sim.world.clock import Clock
from agentlife.sim.world.needs import whole
from agentlife.sim.world.records import Level
from agentlife.worldmaps.model import POINT, Attribute


class AttributeLevels(Index):
    KINDS = (e.WorldCreated, e.WorldRebuilt, e.AttributesSet)

    def __init__(self) -> None:
        super().__init__()
        self.by_holder: dict[str, dict[str, list[Level]]] = defaultdict(dict)
        self._definitions: list[tuple[int, dict[str, Attribute]]] = []

    def absorb(self, seq: int, event: e.Event) -> None:
        if isinstance(event, e.WorldCreated | e.WorldRebuilt):
            self._definitions.append((event.tick, event.world.attributes))
        elif isinstance(event, e.AttributesSet):
            for name, value in event.values.items():
                exact = value * POINT + event.fractions.get(name, 0)
                level = Level(exact, event.rates.get(name, 0), event.tick)
                self.by_holder[event.holder].setdefault(name, []).append(level)

    def definitions(self, tick: int) -> dict[str, Attribute]:
        return self._definitions[bisect_right(self._definitions, tick, key=itemgetter(0)) - 1][1]

    def values(self, holder: str, tick: int, clock: Clock) -> dict[str, int]:
        defined, found = self.definitions(tick), {}
        for name, levels in self.by_holder.get(holder, {}).items():
            count = bisect_right(levels, tick, key=attrgetter("since"))
            if count and name in defined and not defined[name].need:
                found[name] = whole(drifted(levels[count - 1], defined[name], tick, clock))
        return found

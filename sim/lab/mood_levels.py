"""Everyone's feelings at any tick, from a journal alone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from agentlife.sim.history.indexes import Index
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Feeling


class MoodLevels(Index):
    KINDS = (e.Felt,)

    def __init__(self) -> None:
        super().__init__()
        self._felt: dict[str, list[Feeling]] = defaultdict(list)

    def absorb(self, seq: int, event: e.Event) -> None:
        if isinstance(event, e.Felt):
            self._felt[event.agent].append(event.feeling)

    def parts(self, name: str, ticks: Iterable[int]) -> Iterator[list[tuple[str, int]]]:
        """The text and amount of each feeling at each of these ticks, which are in order."""
        history, taken, present = self._felt[name], 0, dict[str, Feeling]()
        for tick in ticks:
            while taken < len(history) and history[taken].since <= tick:
                present[history[taken].key] = history[taken]
                taken += 1
            present = {key: each for key, each in present.items() if each.until > tick}
            yield [(each.text, each.at(tick)) for each in present.values()]

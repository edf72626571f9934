"""Every goal that someone has had. The state keeps only the last few that ended."""

from collections import defaultdict

from agentlife.sim.history.indexes import Index
from agentlife.sim.history.journal import Journal
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Goal


class _Goals(Index):
    KINDS = (e.GoalChanged,)

    def __init__(self) -> None:
        super().__init__()
        self.changes: dict[str, list[e.GoalChanged]] = defaultdict(list)

    def absorb(self, seq: int, event: e.Event) -> None:
        if isinstance(event, e.GoalChanged):
            self.changes[event.agent].append(event)


def goals_until(journal: Journal, name: str, tick: int) -> dict[int, Goal]:
    with _Goals.of(journal) as index:
        return {each.goal.id: each.goal for each in index.changes[name] if each.tick <= tick}

"""The incidents that a world can have."""

from agentlife.sim.engine.sentences import sentences_of
from agentlife.sim.world.records import Upcoming
from agentlife.sim.world.state import State
from agentlife.worldmaps.model import Incident
from agentlife.worldmaps.parse.incidents import stock_incidents

say = sentences_of("agentlife.sim.engine.storyteller")


def incidents(state: State) -> dict[str, Incident]:
    return stock_incidents(state.uses, state.language) | {i.name: i for i in state.incidents}


def incident_of(state: State, entry: Upcoming) -> Incident | None:
    """None if a reload has taken it out of the world."""
    return entry.invented or incidents(state).get(entry.incident)


def drawable(state: State) -> list[Incident]:
    """Those that come neither at a set time nor after another."""
    known = incidents(state).values()
    sequels = {
        name
        for each in known
        for name in (each.then, each.otherwise, *(choice.then for choice in each.choices))
        if name != each.name
    }
    return [each for each in known if each.weight and not each.at and each.name not in sequels]

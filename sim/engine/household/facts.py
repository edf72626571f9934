"""What conditions can read about a character's place in a household."""

from collections.abc import Callable

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household import meals, roles
from agentlife.sim.engine.systems import timetable
from agentlife.sim.engine.systems.knowledge import is_shut_in
from agentlife.sim.world.households import household_of
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import TRAVEL_MINUTES

_AN_OUTING_MINUTES = 60


def _is_stranded(ctx: EngineContext, agent: Agent, tick: int) -> bool:
    """Out of the house with no adult of it, and with nothing to keep it there much longer."""
    if agent.place in household_of(ctx.state, agent.name).rooms or not roles.carers(ctx, agent):
        return False
    due = timetable.commitment_at(ctx, agent, tick + ctx.clock.ticks(TRAVEL_MINUTES), early=True)
    on_the_way = agent.activity is not None and agent.activity.phase == "walking"
    carers = roles.carers(ctx, agent)
    with_one = any(carer.place == agent.place == roles.bound_for(carer) for carer in carers)
    return not (on_the_way or with_one or (due and due.place == agent.place))


def _is_free_to_go(ctx: EngineContext, agent: Agent, tick: int) -> bool:
    """Not about to go to bed, and leaving no small child behind."""
    if timetable.past_bedtime(ctx, agent, tick) > -_AN_OUTING_MINUTES:
        return False
    children = [each for each in roles.dependants(ctx, agent) if roles.is_small(each)]
    return not any(each.asleep for each in children) or any(
        roles.stays_home(ctx, other) for other in roles.carers(ctx, agent)
    )


FACTS: dict[str, Callable[[EngineContext, Agent, int], int]] = {
    "child": lambda ctx, agent, tick: roles.is_child(agent),
    # With nobody to look after it, a small child has to manage like an older one.
    "small": lambda ctx, agent, tick: roles.is_small(agent) and bool(roles.carers(ctx, agent)),
    "baby": lambda ctx, agent, tick: roles.doer(agent) == "baby",
    "animal": lambda ctx, agent, tick: roles.doer(agent) == "animal",
    "dog": lambda ctx, agent, tick: agent.profile.species == "dog",
    "at_home": lambda ctx, agent, tick: roles.stays_home(ctx, agent),
    "led": lambda ctx, agent, tick: agent.cooldowns.get(roles.LED, 0) > tick,
    "past_bedtime": timetable.past_bedtime,
    "due_out": timetable.is_due_out,
    "stranded": _is_stranded,
    "shut_in": lambda ctx, agent, tick: is_shut_in(ctx, agent),
    "free_to_go": _is_free_to_go,
    "catered": lambda ctx, agent, tick: meals.is_catered_for(ctx, agent),
    "has_kitchen": lambda ctx, agent, tick: meals.has_kitchen(ctx, agent),
}

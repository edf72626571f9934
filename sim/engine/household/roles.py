"""Who in a household is grown up, and who has to be looked after."""

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.world.households import household_of, housemates, is_home
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import Doer

LED = "led"  # the cooldown of someone who has just been taken to do something

_TALKING_AGE, _OLD_ENOUGH = 2, 8


def doer(agent: Agent) -> Doer:
    """What an action's `by` calls the agent. A teenager counts as an adult."""
    if agent.profile.is_animal:
        return "animal"
    if agent.profile.stage != "child":
        return "adult"
    return "baby" if 0 < agent.persona.age < _TALKING_AGE else "child"


def can_talk(agent: Agent) -> bool:
    return doer(agent) in ("adult", "child")


def is_child(agent: Agent) -> bool:
    return doer(agent) in ("child", "baby")


def is_small(agent: Agent) -> bool:
    """Too young to be left alone."""
    return is_child(agent) and agent.persona.age < _OLD_ENOUGH


def is_dependant(agent: Agent) -> bool:
    return is_small(agent) or doer(agent) == "animal"


def carers(ctx: EngineContext, agent: Agent) -> list[Agent]:
    """The other adults of the agent's household."""
    return [other for other in housemates(ctx.state, agent) if doer(other) == "adult"]


def dependants(ctx: EngineContext, agent: Agent) -> list[Agent]:
    """The small children and animals that an adult looks after."""
    key = "dependants", agent.name
    if key not in ctx.derived:
        others = housemates(ctx.state, agent) if doer(agent) == "adult" else ()
        ctx.derived[key] = list(filter(is_dependant, others))
    found: list[Agent] = ctx.derived[key]
    return found


def bound_for(agent: Agent) -> str:
    """Where the agent is, or is on the way to."""
    activity = agent.activity
    return (activity.step.place if activity and activity.phase == "walking" else "") or agent.place


def stays_home(ctx: EngineContext, agent: Agent) -> bool:
    rooms = household_of(ctx.state, agent.name).rooms
    return is_home(ctx.state, agent) and bound_for(agent) in rooms


def is_accompanied(ctx: EngineContext, agent: Agent) -> bool:
    return any(bound_for(carer) == bound_for(agent) for carer in carers(ctx, agent))

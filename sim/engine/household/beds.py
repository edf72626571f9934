"""Which objects are an agent's own: those that it owns, and a bed that it shares."""

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household.roles import doer, is_child
from agentlife.sim.world.households import housemates
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import WorldObject


def bedfellows(ctx: EngineContext, agent: Agent) -> tuple[str, ...]:
    """Those whose bed the agent may share: a partner, and anyone with the same room."""
    return tuple(
        other.name
        for other in housemates(ctx.state, agent)
        if (doer(other) == "animal") == (doer(agent) == "animal")
        if other.persona.home == agent.persona.home
        or (other.name in agent.ties and agent.ties[other.name].kind == "partner")
    )


def is_own(ctx: EngineContext, agent: Agent, thing: WorldObject, sharing: tuple[str, ...]) -> bool:
    """`sharing` are the agent's bedfellows. Whoever has a bed of their own keeps to it."""
    if agent.name in thing.owners:
        return True
    kinds, agents = ctx.state.kinds, ctx.state.agents
    kind = kinds[thing.kind]
    owners = [agents[name] for name in thing.owners if name in agents]
    if "bed" not in (kind.name, kind.base) or not 0 < len(owners) < kind.seats:
        return False
    return any(
        owner.name in sharing and (is_child(agent) or not is_child(owner)) for owner in owners
    ) and not any(
        agent.name in other.owners and "bed" in (other.kind, kinds[other.kind].base)
        for other in ctx.state.objects.values()
    )

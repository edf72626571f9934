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
    """`sharing` are the agent's bedfellows. Whoever has a bed of their own keeps to it,
    unless they have moved to a room with one to share.
    """
    owned = agent.name in thing.owners
    if not _is_a_bed(ctx, thing) or not (owned or _has_room_for(ctx, agent, thing, sharing)):
        return owned
    home = agent.persona.home
    at_home = [each for each in ctx.objects_in(home) if _is_a_bed(ctx, each)]
    if any(agent.name in bed.owners for bed in at_home):
        return owned
    if any(_has_room_for(ctx, agent, bed, sharing) for bed in at_home):
        return thing.place == home
    beds = (each for each in ctx.state.objects.values() if agent.name in each.owners)
    return owned or not any(_is_a_bed(ctx, each) for each in beds)


def _is_a_bed(ctx: EngineContext, thing: WorldObject) -> bool:
    return "bed" in (thing.kind, ctx.state.kinds[thing.kind].base)


def _has_room_for(
    ctx: EngineContext, agent: Agent, bed: WorldObject, sharing: tuple[str, ...]
) -> bool:
    owners = [ctx.state.agents[name] for name in bed.owners if name in ctx.state.agents]
    return 0 < len(owners) < ctx.state.kinds[bed.kind].seats and any(
        owner.name in sharing and (is_child(agent) or not is_child(owner)) for owner in owners
    )

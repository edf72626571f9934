"""After the world is changed under people's feet: put everyone somewhere real and let them see."""

from agentlife.sim.engine.actions.finish import fail, halt, interrupt
from agentlife.sim.engine.actions.start import as_a_reason, reroute, usable
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.social import conversations
from agentlife.sim.engine.systems.knowledge import CUT_OFF, describe, truth
from agentlife.sim.engine.systems.perception import alert, look_at_objects
from agentlife.sim.world import events as e
from agentlife.sim.world.state import Agent


def settle(ctx: EngineContext, *, relaid: bool = True) -> None:
    """With `relaid`, walls or furniture may have moved, so that paths must be found again."""
    for agent in list(ctx.state.agents.values()):
        if relaid:
            _find_footing(ctx, agent)
        _check_on_surroundings(ctx, agent)


def _find_footing(ctx: EngineContext, agent: Agent) -> None:
    state, grid = ctx.state, ctx.space.grid
    if ctx.on_cooldown(agent, CUT_OFF):
        ctx.start_cooldown(agent, CUT_OFF, 0)
    if agent.place in ctx.space.away:
        if agent.tile:
            ctx.emit(e.Moved(agent.place, agent=agent.name))
        return
    walking = agent.activity if agent.activity and agent.activity.route else None
    halt(ctx, agent)
    known = agent.place if agent.place in state.places else next(iter(state.places))
    tile = None
    if grid:
        tile = (
            grid.nearest_open(agent.tile or next(iter(ctx.space.spots_in(known)), (0, 0)))
            or agent.tile
        )
    place = ctx.space.place_at(tile) or known
    if (place, tile) != (agent.place, agent.tile):
        if place != agent.place and not walking:
            conversations.leave(ctx, agent)
            interrupt(ctx, agent)
        ctx.emit(e.Moved(place, tile, agent=agent.name))
    if walking:
        reroute(ctx, agent, walking)


def _check_on_surroundings(ctx: EngineContext, agent: Agent) -> None:
    activity = agent.activity
    if activity and activity.phase == "walking":
        return
    thing = ctx.state.objects.get(activity.step.target) if activity else None
    if activity and thing and not usable(ctx, thing, activity.step):
        look_at_objects(ctx, agent, thing.id)
        fail(ctx, agent, activity.step, as_a_reason(describe(ctx, thing, truth(ctx.state, thing))))
    elif thing and not _is_at(ctx, agent, thing.id):
        interrupt(ctx, agent)
    elif not agent.asleep and (news := look_at_objects(ctx, agent)):
        alert(ctx, agent, news)


def _is_at(ctx: EngineContext, agent: Agent, name: str) -> bool:
    thing = ctx.state.objects[name]
    if agent.tile is None or not thing.tiles:
        return agent.place == thing.place
    return any(ctx.space.near(agent.tile, tile, 1) for tile in (*thing.tiles, *thing.use_from))

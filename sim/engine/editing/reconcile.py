"""After the world is changed under people's feet: put everyone somewhere real and let them see."""

from __future__ import annotations

from agentlife.sim.engine.actions.finish import fail, halt, interrupt
from agentlife.sim.engine.actions.options import CUT_OFF
from agentlife.sim.engine.actions.start import as_a_reason, reroute, usable
from agentlife.sim.engine.context import Stage
from agentlife.sim.engine.social import conversations
from agentlife.sim.engine.systems.knowledge import describe, truth
from agentlife.sim.engine.systems.perception import alert, look_at_objects
from agentlife.sim.world import events as e
from agentlife.sim.world.state import Agent


def settle(stage: Stage, *, relaid: bool = True) -> None:
    """With `relaid`, walls or furniture may have moved, so that paths must be found again."""
    for agent in list(stage.state.agents.values()):
        if relaid:
            _find_footing(stage, agent)
        _check_on_surroundings(stage, agent)


def _find_footing(stage: Stage, agent: Agent) -> None:
    state, grid = stage.state, stage.space.grid
    if stage.holds(agent, CUT_OFF):
        stage.hold(agent, CUT_OFF, 0)
    walking = agent.activity if agent.activity and agent.activity.route else None
    halt(stage, agent)
    known = agent.place if agent.place in state.places else next(iter(state.places))
    tile = None
    if grid:
        tile = (
            grid.nearest_open(agent.tile or next(iter(stage.space.spots_in(known)), (0, 0)))
            or agent.tile
        )
    place = stage.space.place_at(tile) or known
    if (place, tile) != (agent.place, agent.tile):
        if place != agent.place and not walking:
            conversations.leave(stage, agent)
            interrupt(stage, agent)
        stage.emit(e.Moved(place, tile, agent=agent.name))
    if walking:
        reroute(stage, agent, walking)


def _check_on_surroundings(stage: Stage, agent: Agent) -> None:
    activity = agent.activity
    if activity and activity.phase == "walking":
        return
    thing = stage.state.objects.get(activity.step.target) if activity else None
    if activity and thing and not usable(stage, thing, activity.step):
        look_at_objects(stage, agent, thing.id)
        fail(
            stage,
            agent,
            activity.step,
            as_a_reason(describe(stage, thing, truth(stage.state, thing))),
        )
    elif thing and not _is_at(stage, agent, thing.id):
        interrupt(stage, agent)
    elif not agent.asleep and (news := look_at_objects(stage, agent)):
        alert(stage, agent, news)


def _is_at(stage: Stage, agent: Agent, name: str) -> bool:
    thing = stage.state.objects[name]
    if agent.tile is None or not thing.tiles:
        return agent.place == thing.place
    return any(stage.space.near(agent.tile, tile, 1) for tile in (*thing.tiles, *thing.use_from))

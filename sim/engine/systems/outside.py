"""The world beyond the map: the general outside, and the places that only a persona speaks of."""

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.systems.timetable import general_outside, week_of
from agentlife.sim.world import events as e
from agentlife.worldmaps.model import TRAVEL_MINUTES, Place


def general(ctx: EngineContext) -> str:
    return general_outside(ctx)


def provide(ctx: EngineContext) -> None:
    """Add the places off the map that people need, and that the worldmap does not declare."""
    ctx.people_changed = False
    needed = [c.place for a in ctx.state.agents.values() for c in week_of(ctx, a).commitments]
    ensure(ctx, general(ctx), public=True)
    for name in needed:
        ensure(ctx, name)


def ensure(ctx: EngineContext, name: str, *, public: bool = False) -> None:
    if name and name not in ctx.state.places:
        place = Place(name, public=public, away=True, travel=TRAVEL_MINUTES, implied=True)
        ctx.emit(e.PlaceChanged(name, place))

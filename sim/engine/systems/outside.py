"""The world beyond the map: the general outside, and the places that only a persona speaks of."""

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Commitment
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.limits import MAX_NAME
from agentlife.worldmaps.model import TRAVEL_MINUTES, Place
from agentlife.worldmaps.text import clean


def general(ctx: EngineContext) -> str:
    """Where whatever has no place of its own happens."""
    return _off_the_map(ctx, ctx.words.say("away.outside"))


def place_of(ctx: EngineContext, agent: Agent, commitment: Commitment) -> str:
    """Where a commitment is kept, or "" if it can be kept anywhere."""
    if commitment.kind == "work" and agent.persona.works_at:
        return agent.persona.works_at
    if commitment.place in ctx.state.places:
        return commitment.place
    if not (commitment.away or commitment.kind == "school"):
        return ""
    if commitment.place or commitment.kind in ("work", "school"):
        unnamed = "away.school" if commitment.kind == "school" else "away.work"
        return clean(commitment.place, MAX_NAME) or ctx.words.say(unnamed, name=agent.name)
    return general(ctx)


def provide(ctx: EngineContext) -> None:
    """Add the places off the map that people need, and that the worldmap does not declare."""
    ctx.people_changed = False
    ensure(ctx, general(ctx), public=True)
    for agent in ctx.state.agents.values():
        for commitment in agent.profile.timetable:
            ensure(ctx, place_of(ctx, agent, commitment))


def ensure(ctx: EngineContext, name: str, *, public: bool = False) -> None:
    if name and name not in ctx.state.places:
        place = Place(name, public=public, away=True, travel=TRAVEL_MINUTES, implied=True)
        ctx.emit(e.PlaceChanged(name, place))


def _off_the_map(ctx: EngineContext, name: str) -> str:
    """The name itself, unless a place on the map has it."""
    taken = ctx.state.places.get(name)
    return (
        _off_the_map(ctx, ctx.words.say("away.further", name=name))
        if taken and not taken.away
        else name
    )

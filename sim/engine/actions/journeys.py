"""Leaving the map and coming back. Time on the road is a route of strides that go nowhere."""

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.systems import feelings
from agentlife.sim.world import events as e
from agentlife.sim.world.grid import ON_THE_ROAD
from agentlife.sim.world.records import Step
from agentlife.sim.world.state import Agent

_JUST_LEFT, _SHORT_TRIP_MINUTES = "just left", 50
_NEWS_IMPORTANCE, _NEWS_CHANCE, _FEELING, _FEELING_HOURS = 6, 85, 8, 6


def from_afar(ctx: EngineContext, agent: Agent, place: str) -> str:
    """The road from the place off the map where the agent is."""
    if ctx.space.within(agent.place, place):
        return ""
    return ON_THE_ROAD * max(1, ctx.space.road(agent.place), ctx.space.road(place))


def leave(ctx: EngineContext, agent: Agent, step: Step) -> None:
    """The agent has reached the edge of the map."""
    ctx.start_cooldown(agent, _JUST_LEFT, _SHORT_TRIP_MINUTES)
    key = (
        "away.goes_out"
        if ctx.state.places[step.place].implied and ctx.state.places[step.place].public
        else "away.leaves"
    )
    text = ctx.say(key, name=agent.name, place=step.place)
    road = ON_THE_ROAD * max(1, ctx.space.road(step.place))
    ctx.emit(e.Moved(step.place, None, road, agent=agent.name, text=text))


def come_back(ctx: EngineContext, agent: Agent, step: Step) -> None:
    """Step onto the map again, as near to where the step leads as the ways in allow."""
    left, space = agent.place, ctx.space
    tile = space.entrance(step.place)
    general = ctx.state.places[left].implied and ctx.state.places[left].public
    text = ctx.say("away.back" if general else "away.back_from", name=agent.name, place=left)
    ctx.emit(e.Moved(space.place_at(tile) or step.place, tile, agent=agent.name, text=text))
    if not ctx.on_cooldown(agent, _JUST_LEFT) and not agent.profile.is_animal:
        _bring_news(ctx, agent, left)


def _bring_news(ctx: EngineContext, agent: Agent, place: str) -> None:
    """Something happened out there, which the agent remembers, feels and can pass on."""
    if ctx.roll(agent.name, "news") >= _NEWS_CHANCE:
        return
    latest = max(agent.habits, key=lambda action: agent.habits[action].last, default="")
    done = {
        name
        for name, habit in agent.habits.items()
        if ctx.clock.minutes(ctx.tick - habit.last) < 3 * 60
    }
    tags = {
        tag
        for name in (*done, latest)
        if name in ctx.catalog.actions
        for tag in ctx.catalog.actions[name].tags
    }
    kept = {c.kind for c in agent.profile.timetable if c.kind in tags}
    there = place == agent.persona.works_at or ctx.state.places[place].implied
    kind = (
        "school"
        if "school" in kept
        else "work"
        if "work" in tags and there and not ctx.state.places[place].public
        else "outing"
    )
    good = ctx.roll(agent.name, "luck") < 60
    key = f"away.news.{kind}.{'good' if good else 'bad'}"
    # They come round in turn, so that the same thing does not happen twice in a week.
    day = ctx.clock.time(ctx.tick).toordinal() + 3 * agent.number + ctx.state.seed
    at = "" if ctx.state.places[place].implied and ctx.state.places[place].public else place
    where = ctx.words.say("away.at", place=ctx.the(at)) if at else ctx.words.say("away.somewhere")
    fact = ctx.say(key, day, name=agent.name, where=where)
    ctx.remember(
        agent,
        "observation",
        fact,
        _NEWS_IMPORTANCE,
        "seen",
        topic="outside",
        fact=fact,
        place=place,
    )
    text = ctx.words.say(f"away.{'good' if good else 'bad'}_day", where=where)
    feelings.feel(ctx, agent, "outside", text, _FEELING if good else -_FEELING, _FEELING_HOURS)

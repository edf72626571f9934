"""Leaving the map and coming back. Time on the road is a route of strides that go nowhere."""

from collections.abc import Mapping

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household.roles import can_talk, carers, is_dependant
from agentlife.sim.engine.systems import feelings, outside, timetable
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


def onward(ctx: EngineContext, agent: Agent, place: str) -> str:
    """The log's line for going from one place off the map to another, if that is the way."""
    between = place != agent.place and ctx.space.away.issuperset((place, agent.place))
    return _line(ctx, agent, "leaves", place) if between else ""


_GROWN = ("adult", "elder")


def with_company(ctx: EngineContext, gains: Mapping[str, int]) -> Mapping[str, int]:
    """A workplace or a school off the map has people in it, who are not simulated."""
    needs = filter(None, map(ctx.catalog.need_for, ("social", "leisure")))
    return {**dict.fromkeys(needs, 1), **gains}


def leave(ctx: EngineContext, agent: Agent, step: Step) -> None:
    """The agent has reached the edge of the map."""
    ctx.start_cooldown(agent, _JUST_LEFT, _SHORT_TRIP_MINUTES)
    text = _line(ctx, agent, "leaves", step.place)
    road = ON_THE_ROAD * max(1, ctx.space.road(step.place))
    ctx.emit(e.Moved(step.place, None, road, agent=agent.name, text=text))


def come_back(ctx: EngineContext, agent: Agent, step: Step) -> None:
    """Step onto the map again, as near to where the step leads as the ways in allow."""
    left, space = agent.place, ctx.space
    tile = space.entrance(step.place)
    text = _line(ctx, agent, "returns", left)
    ctx.emit(e.Moved(space.place_at(tile) or step.place, tile, agent=agent.name, text=text))
    if not ctx.on_cooldown(agent, _JUST_LEFT) and can_talk(agent):
        _bring_news(ctx, agent, left)


def _line(ctx: EngineContext, agent: Agent, event: str, place: str) -> str:
    """Those who are only taken along have none: the line of whoever takes them tells of it."""
    if is_dependant(agent) and carers(ctx, agent):
        return ""
    unnamed = {
        outside.general(ctx): "outside",
        ctx.words.say("away.work", name=agent.name): "work",
        ctx.words.say("away.school"): "place" if agent.profile.stage in _GROWN else "school",
    }
    return ctx.say(f"away.{event}.{unnamed.get(place, 'place')}", name=agent.name, place=place)


def _bring_news(ctx: EngineContext, agent: Agent, place: str) -> None:
    """Something happened out there, which the agent remembers, feels and can pass on."""
    if ctx.roll(agent.name, "news") >= _NEWS_CHANCE:
        return
    kept = {each.place: each.kind for each in timetable.week_of(ctx, agent).commitments}
    kind = kept[place] if kept.get(place) in ("work", "school") else "outing"
    good = ctx.roll(agent.name, "luck") < 60
    key = f"away.news.{kind}.{'good' if good else 'bad'}"
    # They come round in turn, so that the same thing does not happen twice in a week.
    day = ctx.clock.time(ctx.tick).toordinal() + 3 * agent.number + ctx.state.seed
    day += ctx.clock.time(ctx.tick).hour // 2 * (kind == "outing")  # there may be several a day
    where = ctx.words.say("away.at", place=ctx.the(place))
    if place == outside.general(ctx):
        where = ctx.words.say("away.somewhere")
    elif kind != "outing" and ctx.state.places[place].implied:
        where = ctx.words.say(f"away.at_{kind}")
    fact = ctx.say(key, day, name=agent.name, where=where)
    ctx.remember(
        agent,
        "observation",
        fact,
        _NEWS_IMPORTANCE,
        "seen",
        topic="outside:good" if good else "outside:bad",
        fact=fact,
        place=place,
    )
    text = ctx.words.say(f"away.{'good' if good else 'bad'}_day", where=where)
    feelings.feel(ctx, agent, "outside", text, _FEELING if good else -_FEELING, _FEELING_HOURS)

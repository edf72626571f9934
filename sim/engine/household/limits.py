"""What is ruled out just now by opening hours, by somebody who needs minding, or by a whisper."""

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household import roles
from agentlife.sim.engine.questions.types import Option
from agentlife.sim.engine.systems.knowledge import known_places
from agentlife.sim.engine.whispers.restraint import forbids, restraints
from agentlife.sim.world.grid import lineage
from agentlife.sim.world.households import household_of
from agentlife.sim.world.opening_hours import minutes_open
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import Place

_WORTH_GOING_MINUTES = 5


def _timed(ctx: EngineContext) -> dict[str, list[Place]]:
    if "closing" not in ctx.derived:
        places = ctx.state.places
        timed = {name: place for name, place in places.items() if place.hours or place.days}
        around = ((n, [timed[p] for p in lineage(places, n) if p in timed]) for n in places)
        ctx.derived["closing"] = {name: found for name, found in around if found}
    closing: dict[str, list[Place]] = ctx.derived["closing"]
    return closing


def timed_places(ctx: EngineContext, agent: Agent, place: str) -> list[Place]:
    """A place and those around it that keep hours. They do not bind its own people."""
    found = _timed(ctx).get(place, [])
    known = known_places(ctx, agent) if found else None
    return [] if known and (place in known.home or place in known.work) else found


def minutes_until_closing(ctx: EngineContext, agent: Agent, place: str, tick: int) -> int | None:
    """0 if it is closed, and None if it never closes to this agent."""
    if not (timed := timed_places(ctx, agent, place)):
        return None
    weekday, minute = ctx.clock.time(tick).weekday(), ctx.clock.minute_of_day(tick)
    return min(minutes_open(each.hours, each.days, weekday, minute) for each in timed)


class Limits:
    def __init__(self, ctx: EngineContext, agent: Agent, tick: int, whole_day: bool) -> None:
        self.ctx, self.agent, self.tick, self.whole_day = ctx, agent, tick, whole_day
        self._rooms = household_of(ctx.state, agent.name).rooms
        self._minded = roles.is_dependant(agent) and bool(roles.carers(ctx, agent))
        self._minded &= agent.cooldowns.get(roles.LED, 0) <= tick
        self._babysitting = not whole_day and self._is_babysitting()
        self._timed = _timed(ctx)
        self._wishes = restraints(ctx, agent, tick)
        self._open: dict[tuple[str, int], bool] = {}

    def allow(self, option: Option) -> bool:
        ctx, agent = self.ctx, self.agent
        for wish in self._wishes:
            if forbids(ctx, wish, option.action, option.tags, option.target, option.place):
                return False
        if "alcohol" in option.tags and not self._may_drink():
            return False
        may_be_shut = option.place in self._timed if option.place else self._timed
        if not (self._minded or self._babysitting or may_be_shut):
            return True
        sought = ctx.state.agents.get(option.target)
        place = option.place or (sought.place if sought else agent.place)
        if self._minded and not self._is_within_bounds(option, place):
            return False
        unavoidable = "work" in option.tags or "caring" in option.tags
        if self._babysitting and place not in self._rooms and not unavoidable:
            return False
        if self.whole_day or unavoidable or option.target in ctx.state.occasions:
            return True
        if (key := (place, option.travel)) not in self._open:
            arrival = self.tick + ctx.clock.ticks(option.travel)
            left = minutes_until_closing(ctx, agent, place, arrival)
            self._open[key] = left is None or left >= _WORTH_GOING_MINUTES
        return self._open[key]

    def _may_drink(self) -> bool:
        morning = not self.whole_day and 5 <= self.ctx.clock.time(self.tick).hour < 11
        return not morning and self.agent.profile.stage not in ("child", "teen")

    def _is_within_bounds(self, option: Option, place: str) -> bool:
        """A small child or an animal keeps to the home, or to where it has been taken."""
        agent = self.agent
        if self.whole_day:
            return place in self._rooms or "school" in option.tags
        if agent.place in self._rooms:
            return place in self._rooms
        strayed = not (roles.is_small(agent) or roles.is_accompanied(self.ctx, agent))
        return place in self._rooms if strayed else place == agent.place

    def _is_babysitting(self) -> bool:
        ctx, agent = self.ctx, self.agent
        return any(
            roles.is_small(child) and child.asleep and child.place in self._rooms
            for child in roles.dependants(ctx, agent)
        ) and not any(roles.stays_home(ctx, other) for other in roles.carers(ctx, agent))

"""Who a meal is cooked for."""

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household import roles
from agentlife.sim.engine.systems import timetable
from agentlife.sim.engine.systems.knowledge import is_shut_in, truth
from agentlife.sim.world.households import household_of, housemates
from agentlife.sim.world.records import Promise
from agentlife.sim.world.state import Agent

COOKING_FOR_ALL = "cooking for all"  # the cooldown of a cook whose meal will be served
_MEAL_MINUTES, _APPETITE_MINUTES, _LATEST_MINUTES = 20, 100, 40
_SECOND_HELPING = 10  # people sit down with the others when they would not cook for themselves


def diners(ctx: EngineContext, cook: Agent, minutes: int = 0) -> list[Agent]:
    """The others who are at home, guests too, and will want to eat in so many minutes."""
    tick, owed = ctx.after(minutes), {promise.recipient for promise in promised(ctx, cook)}
    if not roles.stays_home(ctx, cook):  # and so cooks only for a host who was promised a meal
        hosts = (a for a in ctx.state.agents.values() if a.name in owed)
        return [
            host
            for host in hosts
            if {cook.place, host.place}.issubset(household_of(ctx.state, host.name).rooms)
            and _will_eat(ctx, host, tick, True)
        ]
    at_home = (other for other in housemates(ctx.state, cook) if roles.stays_home(ctx, other))
    rooms = household_of(ctx.state, cook.name).rooms
    here = (a for a in ctx.state.agents.values() if a.place in rooms)
    guests = (a for a in here if a.persona.guest or a.name in owed)
    company = {other.name: other for other in (*at_home, *guests) if other is not cook}
    return [other for other in company.values() if _will_eat(ctx, other, tick, other.name in owed)]


def promised(ctx: EngineContext, cook: Agent) -> list[Promise]:
    """The open promises that a meal cooked now would keep."""
    return [
        promise
        for promise in ctx.state.promises.values()
        if (promise.by, promise.kind, promise.status) == (cook.name, "do", "open")
        if promise.recipient and promise.opens <= ctx.tick
    ]


def is_catered_for(ctx: EngineContext, agent: Agent) -> bool:
    """Whether a host, or somebody else at home, is about to put a meal on the agent's table."""
    cooks = ctx.state.agents.values() if agent.persona.guest else housemates(ctx.state, agent)
    return _is_invited(ctx, agent) or any(cooks_for(ctx, other, agent) for other in cooks)


def cooks_for(ctx: EngineContext, cook: Agent, agent: Agent) -> bool:
    return (
        cook.activity is not None
        and ctx.catalog.is_tagged(cook.activity.step.action, "shared")
        and (cook.activity.phase != "doing" or ctx.on_cooldown(cook, COOKING_FOR_ALL))
        and agent in diners(ctx, cook, _MEAL_MINUTES)
    )


def _is_invited(ctx: EngineContext, agent: Agent) -> bool:
    return any(
        occasion.holds == "meal"
        and not occasion.begun
        and occasion.phase != "over"
        and ctx.after(-_LATEST_MINUTES) < occasion.start <= ctx.after(_APPETITE_MINUTES)
        for name, rsvp in agent.occasions.items()
        if rsvp.stance == "going" and (occasion := ctx.state.occasions.get(name))
    )


def has_kitchen(ctx: EngineContext, agent: Agent) -> bool:
    """False when all that the home has for making meals is out of use."""
    state, rooms = ctx.state, household_of(ctx.state, agent.name).rooms
    things = ctx.objects_in(*rooms)
    means = [
        truth(state, thing) == "ok"
        for thing in things
        for spec in ctx.catalog.offered_by(state.kinds[thing.kind]).values()
        if "meal" in spec.tags and "served" not in spec.tags
    ]
    return any(means) or not means


def _will_eat(ctx: EngineContext, agent: Agent, tick: int, expected: bool) -> bool:
    need = ctx.catalog.needs.get(ctx.catalog.need_for("meal"))
    if not need or not roles.can_talk(agent) or agent.asleep or agent.played or agent.duty:
        return False
    tags = ctx.catalog.tags.get(agent.activity.step.action, ()) if agent.activity else ()
    return (
        {"meal", "outburst"}.isdisjoint(tags)
        and not is_shut_in(ctx, agent)
        and not (_is_invited(ctx, agent) or (agent.activity and agent.activity.step.occasion))
        and (
            expected
            or agent.needs.levels(tick, ctx.clock)[need.name] < need.sated + _SECOND_HELPING
        )
        and not timetable.is_due_out(ctx, agent, tick + ctx.clock.ticks(_MEAL_MINUTES // 2))
    )

"""How needs fall and recover, and when it is time for bed."""

from collections.abc import Mapping

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.world import events as e
from agentlife.sim.world.needs import Needs, Rates
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import POINT

_JADED_AT, _JADED_SPAN = 88, 50


def usual_rates(ctx: EngineContext, *, asleep: bool = False) -> Rates:
    return tuple(need.asleep if asleep else need.per_hour for need in ctx.catalog.needs.values())


def rates_during(ctx: EngineContext, gains: Mapping[str, int], minutes: int, asleep: bool) -> Rates:
    """The rates at which `minutes` of an action add `gains`, on top of the usual fall."""
    return tuple(
        rate + gains.get(need, 0) * POINT * 60 // max(1, minutes)
        for need, rate in zip(ctx.catalog.needs, usual_rates(ctx, asleep=asleep), strict=True)
    )


def felt(ctx: EngineContext, agent: Agent, gains: Mapping[str, int]) -> dict[str, int]:
    """Amusement and company do less for someone the more they have had, so neither stays full."""
    levels, needs = ctx.needs(agent), ctx.catalog.needs
    return {
        need: min(gain, gain * max(0, _JADED_AT - levels[need]) // _JADED_SPAN)
        if gain > 0 and need in needs and needs[need].tag in ("leisure", "social")
        else gain
        for need, gain in gains.items()
    }


def starting(ctx: EngineContext, given: Mapping[str, int]) -> tuple[int, ...]:
    needs = ctx.catalog.needs.values()
    return tuple(max(0, min(100, given.get(n.name, n.start))) * POINT for n in needs)


def redefine(ctx: EngineContext) -> None:
    """After a reload, give everyone the needs that the world has now, at their present levels."""
    names = tuple(ctx.catalog.needs)
    for agent in ctx.state.agents.values():
        if agent.needs.names != names:
            now = agent.needs.exact(ctx.tick, ctx.clock)
            rates = dict(zip(agent.needs.names, agent.needs.rates, strict=True))
            usual = usual_rates(ctx, asleep=agent.asleep)
            values = tuple(map(now.get, names, starting(ctx, {})))
            needs = Needs(values, tuple(map(rates.get, names, usual)), ctx.tick, names)
            ctx.emit(e.NeedsRedefined(needs, agent=agent.name))

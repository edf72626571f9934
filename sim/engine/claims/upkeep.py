"""Hourly upkeep: new goals are linked to claims, and old news is dropped from the state."""

from agentlife.sim.engine.claims import inquiries
from agentlife.sim.engine.claims.beliefs import forget
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.systems.knowledge import WITHOUT, describe
from agentlife.sim.world import events as e
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.worldmaps.model import Claim

_EVERY_MINUTES, _NEWS_MINUTES = 60, 3 * MINUTES_A_DAY


def keep_time(ctx: EngineContext) -> None:
    """News goes once it is overtaken, or has reached nobody for some days. Memories of it stay."""
    if ctx.tick % ctx.clock.ticks(_EVERY_MINUTES):
        return
    inquiries.link_goals(ctx)
    state, since = ctx.state, ctx.after(-_NEWS_MINUTES)
    fresh = {c for a in state.agents.values() for c, held in a.beliefs.items() if held.tick > since}
    fresh |= {promise.subject for promise in state.promises.values()}
    for claim in [claim for claim in state.claims.values() if claim.news]:
        if claim.id not in fresh or _is_overtaken(ctx, claim):
            for agent in state.agents.values():
                forget(ctx, agent, claim.id)
            ctx.emit(e.ClaimChanged(claim.id))


def _is_overtaken(ctx: EngineContext, claim: Claim) -> bool:
    state, (kind, _, name) = ctx.state, claim.topic.partition(":")
    if kind == "occasion":
        return name not in state.occasions or state.occasions[name].phase == "over"
    if kind == "object" and name in WITHOUT:
        return claim.text != ctx.say(f"{name}.{'off' if name in state.cut else 'back'}")
    if kind == "object" and (thing := state.objects.get(name)):
        new = thing.state == "ok" and claim.text == describe(ctx, thing, "unknown")
        return not new and claim.text != describe(ctx, thing, thing.state)
    return False

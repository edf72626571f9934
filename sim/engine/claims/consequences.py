"""What a change of belief does to feelings and ties."""

from agentlife.sim.engine.claims import inquiries
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.social.ties import adjust
from agentlife.sim.engine.systems.feelings import feel
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Belief
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import Claim

_LIE_REMEMBERED_MINUTES = 60 * 24 * 60
_SURE_ENOUGH = 50
_LIE_TRUST, _LIE_LIKING, _MISLED_TRUST = -30, -12, -8


def follow(ctx: EngineContext, agent: Agent, claim: Claim, old: Belief | None, new: Belief) -> None:
    believed = old is not None and old.stance == "believes"
    if new.stance == "believes":
        _take_in(ctx, agent, claim, new)
        inquiries.end_searches(ctx, agent, claim)
    elif believed:
        _take_back(ctx, agent, claim)
    elif old is None and claim.blames == agent.name and claim.hurt and new.teller:
        text = ctx.words.say("belief.feels.accused")
        feel(ctx, agent, f"claim:{claim.id}", text, -claim.hurt // 2, 48, new.teller)
    if old and old.teller and believed and new.firm and claim.true is not None:
        adjust(ctx, agent, old.teller, trust=_MISLED_TRUST)


def note_denial(ctx: EngineContext, agent: Agent, claim: str, by: str) -> None:
    """Someone said that they knew nothing of it, or that it was not so. It may come out later."""
    ctx.start_cooldown(agent, f"denied:{claim}:{by}", _LIE_REMEMBERED_MINUTES)


def catch_liar(ctx: EngineContext, agent: Agent, claim: Claim) -> None:
    """Once sure of who did it, an agent knows that their denial was a lie."""
    key, belief = f"denied:{claim.id}:{claim.blames}", agent.beliefs.get(claim.id)
    if not (belief and belief.strength >= _SURE_ENOUGH and ctx.on_cooldown(agent, key)):
        return
    ctx.start_cooldown(agent, key, 0)
    liar = claim.blames
    line = ctx.say("belief.lie_caught", name=agent.name, other=liar)
    ctx.emit(e.LieCaught(claim.id, liar, agent=agent.name, text=line))
    text = ctx.say("belief.i_was_lied_to", other=liar)
    ctx.remember(agent, "observation", text, 8, belief.memory, people=(liar,), topic="lie")
    adjust(ctx, agent, liar, trust=_LIE_TRUST, liking=_LIE_LIKING)
    feel(
        ctx, agent, f"lie:{liar}", ctx.words.say("belief.feels.lied_to", other=liar), -15, 48, liar
    )


def _take_in(ctx: EngineContext, agent: Agent, claim: Claim, belief: Belief) -> None:
    culprit = claim.blames
    if culprit == agent.name:
        return
    if agent.name in claim.wrongs and claim.hurt:
        key = "belief.feels.wronged" if culprit else "belief.feels.bad_news"
        text = ctx.words.say(key, other=culprit)
        feel(ctx, agent, f"claim:{claim.id}", text, -claim.hurt * 3 // 4, 24 + claim.hurt, culprit)
    if culprit and claim.hurt:
        # It is easier to bear from the culprit's own mouth.
        harm = _harm(agent, claim) * (3 if belief.teller == culprit else 4) // 4
        adjust(ctx, agent, culprit, liking=-harm * 3 // 4, trust=-harm)
    if culprit:
        catch_liar(ctx, agent, claim)
    if agent.name in claim.wrongs and ctx.on_cooldown(agent, f"talk:{culprit}"):
        ctx.start_cooldown(agent, f"talk:{culprit}", 0)  # there is something new to say


def _take_back(ctx: EngineContext, agent: Agent, claim: Claim) -> None:
    culprit, key = claim.blames, f"claim:{claim.id}"
    if key in agent.feelings:
        feel(ctx, agent, key, ctx.words.say("belief.feels.relieved"), claim.hurt // 5, 12)
    if culprit not in ("", agent.name) and claim.hurt:
        harm = _harm(agent, claim) * 3 // 4
        adjust(ctx, agent, culprit, liking=harm * 3 // 4, trust=harm)


def _harm(agent: Agent, claim: Claim) -> int:
    return claim.hurt if agent.name in claim.wrongs else claim.hurt // 4

"""What one person has to say to another, which is reason enough to go and find them."""

from agentlife.sim.engine.questions.types import KnownClaim, KnownOccasion, Trouble
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.dialogue import disputes, resolutions, secrets, views, wrongs
from agentlife.sim.minds.builtin.dialogue.gossip import Tellable
from agentlife.sim.world.records import Memory

_NOTICE_MINUTES = 48 * 60
_STILL_NEWS_MINUTES = 24 * 60


def pressing(ctx: MindContext, name: str, held: list[KnownClaim]) -> str:
    """Why `name` must be spoken to soon: a `grievance`, `guilt`, or what they `should_know`."""
    if resolved := resolutions.pending(ctx, name):
        return "guilt" if resolved == "confess" else "grievance"
    if business := wrongs.unfinished(ctx, name, held):
        return business[0]
    for claim in held:
        if claim.secret:
            heard = views.believes(claim) and not views.is_own(ctx, claim)
            if heard and not views.knows_of(claim, name) and secrets.should_know(ctx, claim, name):
                return "should_know"
        elif claim.belief.firm and disputes.eagerness(ctx, claim, name) > 1:
            return "should_know"
    return ""


def untold_trouble(ctx: MindContext, name: str) -> tuple[Trouble, Memory] | None:
    """A fresh loss or breakage at home that `name` is not known to have heard of."""
    for trouble in ctx.brief.troubles:
        if trouble.place and not ctx.at_home(trouble.place):
            continue
        topic = f"object:{trouble.object}"
        memories = [memory for memory in ctx.lately if memory.topic == topic and memory.fact]
        if memories and ctx.minutes_ago(memories[-1].tick) < _STILL_NEWS_MINUTES:
            stock = Tellable(ctx, [name], ())
            if all(stock.is_new(m) for m in memories if m.fact == memories[-1].fact):
                return trouble, memories[-1]
    return None


def unsent_invitation(ctx: MindContext, name: str) -> KnownOccasion | None:
    """An occasion of one's own, not far off, that `name` has not been asked to."""
    for occasion in ctx.brief.occasions:
        soon = 0 < -ctx.minutes_ago(occasion.start) < _NOTICE_MINUTES
        if soon and occasion.host == ctx.name and not occasion.private and occasion.memory:
            memory = ctx.memories.get(occasion.memory)
            if memory and Tellable(ctx, [name], ()).is_new(memory):
                return occasion
    return None

"""What one person has to say to another, which is reason enough to go and find them."""

from agentlife.sim.engine.questions.types import KnownOccasion, Trouble
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.dialogue.gossip import Tellable
from agentlife.sim.world.records import Memory

_NOTICE_MINUTES = 48 * 60
_STILL_NEWS_MINUTES = 24 * 60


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
        if soon and occasion.host == ctx.name and occasion.memory:
            memory = ctx.memories.get(occasion.memory)
            if memory and Tellable(ctx, [name], ()).is_new(memory):
                return occasion
    return None

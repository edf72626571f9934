"""What one person has to say to another, which is reason enough to go and find them."""

from __future__ import annotations

from agentlife.sim.engine.questions.types import KnownOccasion, Trouble
from agentlife.sim.minds.builtin.context import Outlook
from agentlife.sim.minds.builtin.dialogue.gossip import Stock
from agentlife.sim.world.records import Memory

_NOTICE_MINUTES = 48 * 60
_STILL_NEWS_MINUTES = 24 * 60


def untold_trouble(outlook: Outlook, name: str) -> tuple[Trouble, Memory] | None:
    """A fresh loss or breakage at home that `name` is not known to have heard of."""
    for trouble in outlook.brief.troubles:
        if trouble.place and not outlook.at_home(trouble.place):
            continue
        topic = f"object:{trouble.object}"
        memories = [memory for memory in outlook.lately if memory.topic == topic and memory.fact]
        if memories and outlook.minutes_ago(memories[-1].tick) < _STILL_NEWS_MINUTES:
            stock = Stock(outlook, [name], ())
            if all(stock.is_new(m) for m in memories if m.fact == memories[-1].fact):
                return trouble, memories[-1]
    return None


def unsent_invitation(outlook: Outlook, name: str) -> KnownOccasion | None:
    """An occasion of one's own, not far off, that `name` has not been asked to."""
    for occasion in outlook.brief.occasions:
        soon = 0 < -outlook.minutes_ago(occasion.start) < _NOTICE_MINUTES
        if soon and occasion.host == outlook.name and occasion.memory:
            memory = outlook.memories.get(occasion.memory)
            if memory and Stock(outlook, [name], ()).is_new(memory):
                return occasion
    return None

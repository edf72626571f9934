"""What a heeded whisper keeps somebody from doing."""

from collections.abc import Collection

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.world.records import Wish
from agentlife.sim.world.state import Agent

_DUTIES = frozenset(("work", "school"))
_UNAVOIDABLE = frozenset(("sleep", "regular", "caring", *_DUTIES))


def restraints(ctx: EngineContext, agent: Agent, tick: int) -> list[Wish]:
    """A player is held to none, and nor is somebody who is weighing another whisper."""
    if not agent.wishes or agent.played:
        return []
    asks = ctx.asks(agent.name, "react")
    return [] if any(a.trigger and a.trigger.kind == "whisper" for a in asks) else agent.heeds(tick)


def forbids(
    ctx: EngineContext, wish: Wish, action: str, tags: Collection[str], target: str, place: str
) -> bool:
    match wish.kind:
        case "day_off":
            return not _DUTIES.isdisjoint(tags)
        case "avoid_action":
            return action == wish.subject
        case "avoid_person":
            return target == wish.subject and "caring" not in tags
        case "avoid_place":
            return ctx.space.within(place, wish.subject) and _UNAVOIDABLE.isdisjoint(tags)
    return False

"""Named feelings, whose sum is someone's mood."""

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Feeling
from agentlife.sim.world.state import Agent

OVERWHELMED = "overwhelmed"  # the cooldown during which an `outburst` is chosen


def feel(
    ctx: EngineContext,
    agent: Agent,
    key: str,
    text: str,
    amount: int,
    hours: int,
    about: str = "",
    cause: str = "",
) -> None:
    """It fades over `hours`, and replaces an earlier feeling with the same key.

    `cause` is the kind of the event behind it, unless that is the line that was just logged.
    """
    if amount or key in agent.feelings:
        amount, until = max(-100, min(100, amount)), ctx.after(60 * max(0, min(24 * 365, hours)))
        feeling = Feeling(key, text, amount, ctx.tick, until, about)
        ctx.emit(e.Felt(feeling, cause, agent=agent.name))


def strength(agent: Agent, key: str, tick: int) -> int:
    return agent.feelings[key].at(tick) if key in agent.feelings else 0

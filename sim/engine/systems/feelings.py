"""Named feelings, whose sum is someone's mood."""

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Feeling
from agentlife.sim.world.state import Agent


def feel(
    ctx: EngineContext, agent: Agent, key: str, text: str, amount: int, hours: int, about: str = ""
) -> None:
    """It fades over `hours`, and replaces an earlier feeling with the same key."""
    amount, until = max(-100, min(100, amount)), ctx.after(60 * max(0, min(24 * 365, hours)))
    ctx.emit(e.Felt(Feeling(key, text, amount, ctx.tick, until, about), agent=agent.name))

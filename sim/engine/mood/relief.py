"""The end of a low that has come to a head."""

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.mood import phrase, say
from agentlife.sim.engine.systems.feelings import feel
from agentlife.sim.world import events as e
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.sim.world.state import Agent, Conversation

RESPITE = "no new low"  # a cooldown
SPOKEN = ("row", "confession", "confiding")

_RELIEF, _RELIEF_HOURS, _RESPITE_DAYS, _DEEP_HOURS = 16, 48, 4, 7 * 24


def relieve(ctx: EngineContext, agent: Agent) -> None:
    """What weighed on them weighs less, though a deep sorrow stays. Its cause may well go on."""
    assert agent.low
    low, tick = agent.low, ctx.tick
    form = low.outburst if low.outburst in SPOKEN else "alone"
    text = say(ctx, f"relief.{form}", name=agent.name, other=low.other)
    ctx.emit(e.MoodTurned("relief", None, agent.mood(tick), agent=agent.name, text=text))
    for each in [each for each in agent.felt(tick) if each.amount < 0]:
        hours = ctx.clock.minutes(each.until - tick) // 60 + 1
        left = each.at(tick) * (3 if hours > _DEEP_HOURS else 2) // 4
        feel(ctx, agent, each.key, each.text, left, hours, each.about, "felt")
    feel(ctx, agent, "relief", phrase(ctx, "feels.relief"), _RELIEF, _RELIEF_HOURS)
    ctx.remember(agent, "observation", say(ctx, "relief.mine"), 6, "thought", topic="low")
    ctx.start_cooldown(agent, RESPITE, _RESPITE_DAYS * MINUTES_A_DAY)


def after_talking(ctx: EngineContext, agent: Agent, talk: Conversation) -> None:
    """A row or a confession brings relief only if it was really spoken."""
    if not (agent.low and agent.low.other in talk.members):
        return
    own = [line for line in talk.lines if line.speaker == agent.name]
    spoken = {
        "row": any(line.tone == "angry" for line in own),
        "confession": any(line.candour in ("confess", "confide") for line in own),
        "confiding": bool(own) and len(talk.lines) > len(own),
    }
    if spoken.get(agent.low.outburst):
        relieve(ctx, agent)

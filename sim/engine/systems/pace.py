"""How fast someone works."""

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.world import attributes
from agentlife.sim.world.state import Agent

_TIRED_BELOW, _SLOWEST = 40, 10


def pace(ctx: EngineContext, agent: Agent, tick: int | None = None) -> int:
    """In percent of the usual: less in a low mood, tired, or with less `vigour` or `skill`."""
    tick = ctx.tick if tick is None else tick
    mood = agent.mood(tick)
    rested = agent.needs.levels(tick, ctx.clock).get(ctx.catalog.need_for("rest"), 100)
    percent = 100 + (mood * 2 // 3 if mood < 0 else mood // 10)
    percent = percent * (100 - max(0, _TIRED_BELOW - rested)) // 100
    skill = attributes.value(ctx.state, attributes.of_character(agent.name), "skill", tick)
    percent += (skill or 0) // 5
    vigour = attributes.value(ctx.state, attributes.of_character(agent.name), "vigour", tick)
    return max(_SLOWEST, percent if vigour is None else percent * vigour // 100)

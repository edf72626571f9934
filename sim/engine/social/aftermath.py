"""What a conversation does to one member's ties and feelings."""

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.mood import everyday
from agentlife.sim.engine.social import courtship
from agentlife.sim.engine.systems.feelings import feel
from agentlife.sim.world.state import Agent, Conversation


def take_away(
    ctx: EngineContext, agent: Agent, talk: Conversation, other: str, quarrel: bool
) -> None:
    if pining := agent.feelings.get(f"missing:{other}"):
        feel(ctx, agent, pining.key, pining.text, 0, 0)
    if not quarrel:
        everyday.after_talking(ctx, agent, talk, other)
    courtship.after_talking(ctx, agent, ctx.state.agents[other], quarrel)

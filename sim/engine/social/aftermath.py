"""What a conversation does to one member's tie to another, and to their feelings."""

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household.roles import is_child
from agentlife.sim.engine.mood import everyday
from agentlife.sim.engine.social import courtship
from agentlife.sim.engine.social.gists import Outcome
from agentlife.sim.engine.social.kinship import FAMILY
from agentlife.sim.engine.social.ties import adjust, friction
from agentlife.sim.engine.systems.feelings import feel
from agentlife.sim.world.records import Tie
from agentlife.sim.world.state import Agent, Conversation

_TONE_LIKING = {"warm": 3, "plain": 1, "cold": -4, "angry": -10}
_CONFIDENCE, _FAMILIARITY, _TRUST_BY_TALK = 5, 6, 40
# Friction brings liking no lower than coolness, unless it is unbearable.
_COOL, _ENMITY, _UNBEARABLE = -8, -28, 5


def take_away(
    ctx: EngineContext, agent: Agent, talk: Conversation, other: Agent, outcome: Outcome | None
) -> None:
    tie = agent.ties.get(other.name, Tie())
    theirs = [line for line in talk.lines if line.speaker == other.name]
    theirs = [line for line in theirs if line.tone != "angry" or outcome != "reconciled"]
    confided = _CONFIDENCE * sum(line.candour == "confide" for line in theirs)
    liking = confided + sum(_TONE_LIKING[line.tone] for line in theirs)
    bound = tie.kind in (*FAMILY, "friend", "sweetheart") or is_child(agent) or is_child(other)
    grates = 0 if bound else friction(agent, other)
    if tie.liking > (_ENMITY if grates >= _UNBEARABLE else _COOL):
        liking -= grates
    trust = confided + (liking > 2 and tie.trust < _TRUST_BY_TALK) + min(0, liking) // 4
    adjust(
        ctx, agent, other.name, liking=liking, trust=trust, familiarity=_FAMILIARITY, talked=True
    )
    feel(ctx, agent, f"missing:{other.name}", "", 0, 0)
    if outcome != "quarrelled":
        everyday.after_talking(ctx, agent, talk, other.name)
    courtship.after_talking(ctx, agent, other, outcome == "quarrelled")

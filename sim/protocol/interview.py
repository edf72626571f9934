"""A talk with a character, over several turns, that leaves no trace on it."""

from agentlife.sim.protocol.request import Request
from agentlife.sim.world.records import Memory
from agentlife.worldmaps.model import Record


class InterviewReply(Record):
    """`memories` are those that the character recalled in order to answer."""

    words: str
    knows: bool
    mind: str
    model: str = ""
    fallback_reason: str = ""
    memories: tuple[Memory, ...] = ()


class AskInterview(Request[InterviewReply], tag="interview.Question"):
    """`earlier` holds this character's earlier questions and answers, oldest first."""

    agent: str
    words: str
    earlier: tuple[tuple[str, str], ...] = ()

"""Conversations, live and past."""

from agentlife.sim.protocol.request import Request
from agentlife.sim.world.records import Spoken
from agentlife.worldmaps.model import Record


class Summary(Record):
    """`seq` names the conversation. `members` are all who took part, and `last` its latest line."""

    seq: int
    started: int
    place: str
    members: tuple[str, ...]
    lines: int
    last: int
    opening: str
    live: bool = False
    procedure: str = ""
    quarrel: bool = False
    hushed: bool = False


class Listing(Record):
    conversations: tuple[Summary, ...]
    total: int


class ListConversations(Request[Listing], tag="conversations.ListConversations"):
    """Live ones first, then the newest. With `agent`, those that it spoke in or overheard."""

    agent: str = ""
    count: int = 200


class Utterance(Record):
    """`memories` are the speaker's that the words passed on."""

    seq: int
    tick: int
    line: Spoken
    to: tuple[str, ...]
    overheard: tuple[str, ...]
    mind: str
    thought: str = ""
    memories: tuple[str, ...] = ()


class Transcript(Request[tuple[Utterance, ...]], tag="conversations.Transcript"):
    seq: int

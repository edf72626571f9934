"""Who believes what, beside what is true."""

from agentlife.sim.protocol.request import Request
from agentlife.sim.world.records import Belief
from agentlife.worldmaps.model import Record


class ClaimStanding(Record):
    """`true` is None for an opinion, and where the engine cannot know. `beliefs` is by name."""

    id: str
    text: str
    true: bool | None
    believe: tuple[str, ...]
    reject: tuple[str, ...]
    doubt: tuple[str, ...]
    secret: bool
    news: bool
    blames: str
    wrongs: tuple[str, ...]
    version_of: str
    beliefs: dict[str, Belief]


class ListBeliefs(Request[tuple[ClaimStanding, ...]], tag="beliefs.ListBeliefs"):
    """Result: every claim, with passing news last."""

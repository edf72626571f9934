"""How news travelled: who told whom, when, and in what words."""

from typing import Literal

from agentlife.sim.protocol.beliefs import ClaimStanding
from agentlife.sim.protocol.request import Request
from agentlife.sim.world.records import Stance
from agentlife.sim.world.state import InventedName, ScheduledOccasion
from agentlife.worldmaps.model import Record


class Hearing(Record):
    """How one person came by the news. With no `teller`, they had it first-hand.

    `words` is what the teller said or, first-hand, the memory itself. `source` is where a
    first-hand memory came from, as in `Memory.sources`.
    """

    name: str
    memory: str
    tick: int
    words: str
    place: str = ""
    teller: str = ""
    source: str = ""
    manner: Literal["first-hand", "told", "confided", "overheard"] = "first-hand"
    again: bool = False  # they knew already
    erased: bool = False
    stance: str = ""  # what they made of it: believes, doubts or rejects
    turned: bool = False  # they knew already, and this changed their mind
    denied: bool = False  # the teller spoke against it
    version: str = ""  # the story as they had it, where that differs from the first
    changed: bool = False  # this is the telling in which the story changed


class TellingTree(Record):
    """A piece of news that has been passed on, named by its first memory."""

    memory: str
    name: str
    text: str
    told: int  # the tick of its latest telling
    reach: int  # how many have it, counting the first
    secret: bool = False


class OccasionReach(Record):
    """An occasion, and where each person who knows of it stands."""

    occasion: ScheduledOccasion
    stances: dict[str, Stance]


class Traceables(Record):
    """`more` counts the stories that were left out."""

    people: int
    occasions: tuple[OccasionReach, ...]
    stories: tuple[TellingTree, ...]
    rumours: tuple[InventedName, ...]
    more: int = 0
    claims: tuple[ClaimStanding, ...] = ()  # less the news that is among the stories


class ListTraceables(Request[Traceables], tag="trace.ListTalk"):
    """What there is to trace: occasions, the furthest or `newest` news, and rumours."""

    count: int = 100
    newest: bool = False


class Trace(Request[tuple[Hearing, ...]], tag="trace.Trace"):
    """Result: every hearing of a memory's news, a claim or an occasion, oldest first."""

    memory: str = ""
    occasion: str = ""
    claim: str = ""


class Realise(Request[str], tag="trace.Realise"):
    """Make a rumoured name a resident by god command. Result: the line for the log."""

    name: str

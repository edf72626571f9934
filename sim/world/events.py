"""Everything that can happen. Events store outcomes, so applying one consults no rule.

Journals store these types: a field is never renamed or removed, and a new one has a default.
"""

from __future__ import annotations

import re
from typing import ClassVar, Literal, Union

import msgspec

from agentlife.sim.world.needs import Rates
from agentlife.sim.world.records import (
    Ask,
    Block,
    Display,
    Goal,
    Memory,
    MindName,
    Post,
    Recalled,
    Rsvp,
    Spoken,
    Step,
    Tie,
    Trigger,
    Weighed,
)
from agentlife.sim.world.state import Belief, Gathering, ProcedureRun, Rumour, Scheduled, Undo
from agentlife.worldmaps.model import Character, Item, Record, Thing, Tile, Utility, World

BOOKKEEPING, ORDINARY, NOTABLE = 0, 1, 2


def _snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


class Event(Record, kw_only=True, tag_field="kind", tag=_snake_case):
    """`text` is the line for the log, in the world's language; bookkeeping may have none."""

    weight: ClassVar[int] = BOOKKEEPING

    tick: int = 0
    agent: str = ""
    text: str = ""

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def prominence(self) -> int:
        """BOOKKEEPING is hidden by default, and NOTABLE is marked on the timeline."""
        return self.weight if self.text else BOOKKEEPING


# The world and its people


class WorldCreated(Event):
    """The first event. The characters, occasions and timed commands enter by the next ones."""

    weight = NOTABLE
    world: World
    seed: int


class WorldRebuilt(Event):
    """An edited worldmap replaces the terrain, places, objects, procedures and settings."""

    weight = NOTABLE
    world: World


class AgentJoined(Event):
    weight = NOTABLE
    persona: Character
    place: str
    tile: Tile | None
    needs: tuple[int, ...]
    rates: Rates


class AgentLeft(Event):
    weight = NOTABLE


class PersonaChanged(Event):
    persona: Character


class SeatChanged(Event):
    """A person took this character over, or handed it back."""

    weight = NOTABLE
    played: bool


class God(Event):
    """A god command; its effects are the events that follow. `source` says who gave it."""

    weight = NOTABLE
    command: str
    source: Literal["user", "schedule"] = "user"


class UndoStacked(Event):
    """Pushes an entry on the undo stack or, with none, pops one."""

    entry: Undo | None = None


class ScheduleChanged(Event):
    id: int
    entry: Scheduled | None = None


class ObjectChanged(Event):
    weight = ORDINARY
    thing: Thing


class TerrainChanged(Event):
    tiles: tuple[tuple[int, int, str], ...] = ()
    locked: tuple[Tile, ...] = ()


class UtilitiesChanged(Event):
    cut: tuple[Utility, ...]


class ItemChanged(Event):
    weight = ORDINARY
    name: str
    item: Item | None = None


class SourcesChanged(Event):
    weight = ORDINARY
    unavailable: dict[str, str]


# Thinking


class Asked(Event):
    ask: Ask


class Answered(Event):
    """Closes a question and keeps the why of its answer. `exchanges` are keys in the journal."""

    question: str
    mind: MindName | Literal["tool"] = "builtin"
    thought: str = ""
    recalled: tuple[Recalled, ...] = ()
    weighed: tuple[Weighed, ...] = ()
    exchanges: tuple[str, ...] = ()
    fallback_reason: str = ""


class Withdrawn(Event):
    """A question that no longer needs an answer."""

    question: str


class Thought(Event):
    weight = ORDINARY
    thought: str
    mind: MindName = "builtin"
    question: str = ""


class Reacted(Event):
    """What came of a perception, an urgent need or a whisper."""

    weight = NOTABLE
    trigger: Trigger
    changed: bool
    question: str = ""


class Alerted(Event):
    """Something to think about as soon as the agent is free to; with no trigger, it is cleared."""

    trigger: Trigger | None = None


class Planned(Event):
    """The day's blocks. With `until`, a new day's plan; without, a revision of today's."""

    weight = ORDINARY
    blocks: tuple[Block, ...]
    until: int = 0
    question: str = ""


class BlockSplit(Event):
    start: int
    hours: tuple[str, ...]


class StepsSet(Event):
    """The steps ahead: `steps`, in front of the last `keep` of the earlier ones."""

    steps: tuple[Step, ...] = ()
    keep: int = 0
    until: int = 0


class GoalChanged(Event):
    weight = NOTABLE
    goal: Goal


class Remembered(Event):
    memory: Memory


class MemoriesRated(Event):
    ratings: dict[str, int]


class MemoryErased(Event):
    memory: str
    erased: bool = True


class WorkingMemorySet(Event):
    summary: str


class Reflected(Event):
    """Its insights follow as memories. `leanings` replaces the agent's."""

    weight = NOTABLE
    questions: tuple[str, ...] = ()
    leanings: dict[str, int] = {}
    question: str = ""


class SelfRevised(Event):
    weight = NOTABLE
    self_view: str


class Noticed(Event):
    """An agent's belief about an object changed."""

    weight = NOTABLE
    object: str
    belief: Belief


class Held(Event):
    key: str
    until: int


# Doing


class SetOut(Event):
    """Starts on `step` or, with none, on the first of the steps ahead."""

    weight = ORDINARY
    target: str = ""
    place: str = ""
    route: str = ""
    step: Step | None = None


class Moved(Event):
    """The agent stands here now. With a `route`, it walks on from here."""

    place: str
    tile: Tile | None = None
    route: str = ""


class Waited(Event):
    """The agent is next looked at on `until`. With `queued`, it waits its turn at an object."""

    weight = ORDINARY
    until: int
    queued: bool = False


class ActionStarted(Event):
    weight = ORDINARY
    action: str
    target: str
    place: str
    thought: str
    mind: MindName
    doing: str
    until: int
    rates: Rates
    question: str = ""
    asleep: bool = False


class ActionFinished(Event):
    action: str
    target: str
    place: str
    rates: Rates


class ActionFailed(Event):
    weight = NOTABLE
    action: str
    target: str
    place: str
    rates: Rates
    reason: str = ""


class Abandoned(Event):
    """A step was given up on the way to it."""


class NeedsSet(Event):
    """New levels in thousandths of a point."""

    values: dict[str, int]


class ToolUsed(Event):
    """One stage of a tool action. `marks` join the set of things this agent has been offered.

    `facts` is for statistics: `type` (read, search, post, puzzle), `content`, and for a puzzle
    `difficulty` and `verdict`.
    """

    weight = ORDINARY
    action: str
    display: Display | None = None
    notes: dict[str, str] = {}
    marks: tuple[str, ...] = ()
    facts: dict[str, str] = {}


class Posted(Event):
    weight = ORDINARY
    post: Post


class Attempted(Event):
    weight = NOTABLE
    what: str
    succeeded: bool


# Company


class ConversationChanged(Event):
    """Opens a conversation or sets its members; with none, it is over."""

    weight = ORDINARY
    id: str
    place: str = ""
    members: tuple[str, ...] = ()
    deliberate: bool = False
    procedure: str = ""


class Said(Event):
    """`id` is `<conversation>/<n>`, and `about` the speaker's memories that the words pass on."""

    weight = ORDINARY
    id: str
    conversation: str
    line: Spoken
    to: tuple[str, ...]
    place: str
    overheard: tuple[str, ...] = ()
    about: tuple[str, ...] = ()
    mind: MindName = "builtin"
    question: str = ""


class TieChanged(Event):
    weight = NOTABLE
    other: str
    tie: Tie


class OccasionChanged(Event):
    weight = NOTABLE
    name: str
    occasion: Gathering | None = None


class RsvpChanged(Event):
    weight = ORDINARY
    occasion: str
    rsvp: Rsvp


class RumourChanged(Event):
    weight = ORDINARY
    name: str
    rumour: Rumour | None = None


# Procedures


class ProcedureMoved(Event):
    """A procedure entered `state`. With no `run`, it has ended and `state` is empty."""

    weight = NOTABLE
    id: str
    procedure: str
    state: str
    run: ProcedureRun | None = None
    reason: str = ""  # why it ended; a run holds why it last moved


class ProcedureProgressed(Event):
    run: ProcedureRun


class ProcedurePrimed(Event):
    procedure: str
    holds: bool


EVENT_TYPES: tuple[type[Event], ...] = tuple(Event.__subclasses__())

_encoder = msgspec.json.Encoder()
_decoder = msgspec.json.Decoder(Union[EVENT_TYPES])  # noqa: UP007


def encode_event(event: Event) -> bytes:
    return _encoder.encode(event)


def decode_event(data: bytes | str) -> Event:
    event: Event = _decoder.decode(data)
    return event

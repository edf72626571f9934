"""Everything that can happen. Events store outcomes, so applying one consults no rule.

Journals store these types: a tag or a stored field name never changes, and a new field has a
default.
"""

from typing import ClassVar, Literal, Union

import msgspec

from agentlife.sim.world.needs import Needs, Rates
from agentlife.sim.world.records import (
    Absence,
    Ask,
    Belief,
    Block,
    Display,
    Feeling,
    Goal,
    Low,
    Memory,
    MindName,
    Outline,
    Pending,
    Post,
    Profile,
    Promise,
    Recalled,
    Rsvp,
    Spoken,
    Step,
    Tie,
    Trigger,
    Upcoming,
    Weighed,
    Wish,
)
from agentlife.sim.world.state import (
    InventedName,
    ObjectStatus,
    ProcedureRun,
    Scheduled,
    ScheduledOccasion,
    Undo,
)
from agentlife.worldmaps.model import (
    NEEDS,
    Character,
    Claim,
    Item,
    Pace,
    Place,
    Record,
    Tile,
    Tone,
    Utility,
    World,
    WorldObject,
)

BOOKKEEPING, ORDINARY, NOTABLE = 0, 1, 2

MoodStage = Literal["low", "outburst", "relief", "lifted"]


class Event(Record, kw_only=True, tag_field="kind"):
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


class WorldCreated(Event, tag="world_created"):
    """The first event. The characters, occasions and timed commands enter by the next ones."""

    weight = NOTABLE
    world: World
    seed: int


class WorldRebuilt(Event, tag="world_rebuilt"):
    """An edited worldmap replaces the terrain, places, objects, procedures and settings."""

    weight = NOTABLE
    world: World


class AgentJoined(Event, tag="agent_joined"):
    weight = NOTABLE
    persona: Character
    place: str
    tile: Tile | None
    needs: tuple[int, ...]
    rates: Rates
    need_names: tuple[str, ...] = (
        NEEDS  # the order of `needs`, and of this agent's `rates` from now
    )

    @property
    def first_needs(self) -> Needs:
        return Needs(self.needs, self.rates, self.tick, self.need_names)


class NeedsRedefined(Event, tag="needs_redefined"):
    """The world has other needs than it had, after a reload."""

    needs: Needs


class ProfileRead(Event, tag="profile_read"):
    profile: Profile


class AgentLeft(Event, tag="agent_left"):
    weight = NOTABLE


class PersonaChanged(Event, tag="persona_changed"):
    persona: Character


class PlayerChanged(Event, tag="seat_changed"):
    """A person took this character over, or handed it back."""

    weight = NOTABLE
    played: bool


class GodCommanded(Event, tag="god"):
    """A god command; its effects are the events that follow. `source` says who gave it."""

    weight = NOTABLE
    command: str
    source: Literal["user", "schedule"] = "user"


class UndoStacked(Event, tag="undo_stacked"):
    """Pushes an entry on the undo stack or, with none, pops one."""

    entry: Undo | None = None


class ScheduleChanged(Event, tag="schedule_changed"):
    id: int
    entry: Scheduled | None = None


class ObjectChanged(Event, tag="object_changed"):
    weight = ORDINARY
    thing: WorldObject


class TerrainChanged(Event, tag="terrain_changed"):
    tiles: tuple[tuple[int, int, str], ...] = ()
    locked: tuple[Tile, ...] = ()


class PlaceChanged(Event, tag="place_changed"):
    """With no `place`, it is gone."""

    name: str
    place: Place | None = None


class PlanResized(Event, tag="plan_resized"):
    """The plan grows or shrinks at its right and bottom edges. New tiles are empty."""

    width: int
    height: int


class UtilitiesChanged(Event, tag="utilities_changed"):
    cut: tuple[Utility, ...]


class ItemChanged(Event, tag="item_changed"):
    weight = ORDINARY
    name: str
    item: Item | None = None


class SourcesChanged(Event, tag="sources_changed"):
    weight = ORDINARY
    unavailable: dict[str, str]


# Thinking


class Asked(Event, tag="asked"):
    ask: Ask


class Answered(Event, tag="answered"):
    """Closes a question and keeps the why of its answer. `exchanges` are keys in the journal."""

    question: str
    mind: MindName = "builtin"
    thought: str = ""
    recalled: tuple[Recalled, ...] = ()
    weighed: tuple[Weighed, ...] = ()
    exchanges: tuple[str, ...] = ()
    fallback_reason: str = ""


class Withdrawn(Event, tag="withdrawn"):
    """A question that no longer needs an answer."""

    question: str


class Thought(Event, tag="thought"):
    weight = ORDINARY
    thought: str
    mind: MindName = "builtin"
    question: str = ""


class Reacted(Event, tag="reacted"):
    """What came of a perception, an urgent need or a whisper."""

    weight = NOTABLE
    trigger: Trigger
    changed: bool
    question: str = ""


class Alerted(Event, tag="alerted"):
    """Something to think about as soon as the agent is free to; with no trigger, it is cleared."""

    trigger: Trigger | None = None


class Planned(Event, tag="planned"):
    """The day's blocks. With `until`, a new day's plan; without, a revision of today's."""

    weight = ORDINARY
    blocks: tuple[Block, ...]
    until: int = 0
    question: str = ""


class BlockSplit(Event, tag="block_split"):
    start: int
    hours: tuple[str, ...]
    outline: Outline | None = None


class StepsSet(Event, tag="steps_set"):
    """The steps ahead: `steps`, in front of the last `keep` of the earlier ones."""

    steps: tuple[Step, ...] = ()
    keep: int = 0
    until: int = 0


class GoalChanged(Event, tag="goal_changed"):
    """A goal ends for a `reason`: test, effort, report, deadline, choice, gone, rule or god."""

    weight = NOTABLE
    goal: Goal
    reason: str = ""


class Remembered(Event, tag="remembered"):
    memory: Memory


class MemoriesRated(Event, tag="memories_rated"):
    ratings: dict[str, int]


class MemoryErased(Event, tag="memory_erased"):
    memory: str
    erased: bool = True


class WorkingMemorySet(Event, tag="working_memory_set"):
    summary: str
    as_of: int = 0  # the tick up to which it takes events into account


class Reflected(Event, tag="reflected"):
    """Its insights follow as memories. `preferences` replaces the agent's."""

    weight = NOTABLE
    questions: tuple[str, ...] = ()
    preferences: dict[str, int] = msgspec.field(default={}, name="leanings")
    question: str = ""


class SelfRevised(Event, tag="self_revised"):
    weight = NOTABLE
    self_view: str


class Noticed(Event, tag="noticed"):
    """An agent's belief about an object changed."""

    weight = NOTABLE
    object: str
    belief: ObjectStatus
    dated: bool = False  # whether the agent keeps count of how long it has been so


class CooldownSet(Event, tag="held"):
    key: str
    until: int


class Surprised(Event, tag="surprised"):
    """Something has happened that a model did not know of when it worded the steps ahead."""


# Doing


class SetOut(Event, tag="set_out"):
    """Starts on `step` or, with none, on the first of the steps ahead."""

    weight = ORDINARY
    target: str = ""
    place: str = ""
    route: str = ""
    step: Step | None = None


class Moved(Event, tag="moved"):
    """The agent stands here now. With a `route`, it walks on from here."""

    weight = ORDINARY  # it has words on leaving the map, and on coming back
    place: str
    tile: Tile | None = None
    route: str = ""


class Waited(Event, tag="waited"):
    """The agent is next looked at on `until`. With `queued`, it waits its turn at an object."""

    weight = ORDINARY
    until: int
    queued: bool = False


class ActionStarted(Event, tag="action_started"):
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


class ActionFinished(Event, tag="action_finished"):
    action: str
    target: str
    place: str
    rates: Rates


class ActionFailed(Event, tag="action_failed"):
    weight = NOTABLE
    action: str
    target: str
    place: str
    rates: Rates
    reason: str = ""


class Abandoned(Event, tag="abandoned"):
    """A step was given up on the way to it."""


class NeedsSet(Event, tag="needs_set"):
    """New levels in thousandths of a point."""

    values: dict[str, int]


class ToolUsed(Event, tag="tool_used"):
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


class Posted(Event, tag="posted"):
    weight = ORDINARY
    post: Post


class Attempted(Event, tag="attempted"):
    weight = NOTABLE
    what: str
    succeeded: bool


# Attributes and rules


class AttributesSet(Event, tag="attributes_set"):
    """A holder's new values. `changes` is by how much they moved, and `cause` the action or rule.

    A value that drifts has a rate per hour and may have a fraction, both in thousandths.
    """

    holder: str
    values: dict[str, int] = {}
    changes: dict[str, int] = {}
    cause: str = ""
    fractions: dict[str, int] = {}
    rates: dict[str, int] = {}


class AttributesSeen(Event, tag="attributes_seen"):
    object: str
    values: dict[str, int]


class RuleFired(Event, tag="rule_fired"):
    """Its effects follow. A `latched` rule does not fire for this holder until it is reset."""

    weight = ORDINARY
    rule: str
    holder: str
    latched: bool = False


class RuleReset(Event, tag="rule_reset"):
    rule: str
    holder: str


class PendingChanged(Event, tag="pending_changed"):
    """Effects are set for later or, with no `entry`, have come due and follow."""

    weight = ORDINARY
    id: str
    cause: str
    entry: Pending | None = None


class RulesPaused(Event, tag="rules_paused"):
    """These kept triggering each other."""

    weight = NOTABLE
    rules: tuple[str, ...]
    until: int


# The storyteller


class StorytellerSet(Event, tag="storyteller_set"):
    pace: Pace


class IncidentPlanned(Event, tag="incident_planned"):
    """With no `entry`, it is off the list. A `fresh` one has just been drawn."""

    id: str
    entry: Upcoming | None = None
    fresh: bool = False


class IncidentBarred(Event, tag="incident_barred"):
    name: str
    barred: bool = True


class IncidentHappened(Event, tag="incident"):
    """Its effects follow. `story` is shared with its sequels, and nothing follows the `last`.

    `due` is the tick of what follows it.
    """

    weight = NOTABLE
    id: str
    name: str
    title: str
    people: tuple[str, ...]
    story: str
    tone: Tone
    last: bool = False
    invented: bool = False
    due: int = 0


class ChoiceMade(Event, tag="choice_made"):
    weight = NOTABLE
    name: str
    choice: str
    people: tuple[str, ...]
    story: str
    last: bool
    mind: MindName
    question: str
    due: int = 0


# Feelings and beliefs


class Felt(Event, tag="felt"):
    """`cause` is the kind of the event behind it, which is the last of that kind before this."""

    weight = ORDINARY
    feeling: Feeling
    cause: str = ""


class MoodTurned(Event, tag="mood_turned"):
    """A low begins, comes to a head or ends. `feeling` is the key of its heaviest part."""

    weight = NOTABLE
    stage: MoodStage
    low: Low | None = None
    mood: int = 0
    feeling: str = ""


class AbsenceChanged(Event, tag="absence_changed"):
    """With no `absence`, the other is back."""

    weight = NOTABLE
    other: str
    absence: Absence | None = None


class WishWeighed(Event, tag="wish_weighed"):
    weight = NOTABLE
    wish: Wish


class GameWon(Event, tag="game_won"):
    weight = NOTABLE
    action: str
    losers: tuple[str, ...]
    game: str = ""


class ClaimChanged(Event, tag="claim_changed"):
    """`source` is the line in which a claim was first told, or drifted from another."""

    weight = NOTABLE
    id: str
    claim: Claim | None = None
    source: str = ""


class BeliefChanged(Event, tag="belief_changed"):
    """`was` and `now` are the agent's stance before and after, or empty for no view."""

    weight = NOTABLE
    claim: str
    belief: Belief | None = None
    was: str = ""
    now: str = ""


class LieCaught(Event, tag="lie_caught"):
    weight = NOTABLE
    claim: str
    liar: str


class PromiseChanged(Event, tag="promise_changed"):
    """A promise was made, kept or broken. With no `promise`, it is no longer on anyone's mind."""

    weight = NOTABLE
    id: str
    promise: Promise | None = None


class QuarrelChanged(Event, tag="quarrel_changed"):
    """How a conversation left things between `people`, and the claim that it turned on, if any."""

    weight = NOTABLE
    people: tuple[str, ...]
    outcome: Literal["quarrelled", "reconciled"]
    conversation: str
    claim: str = ""
    unmended: bool = False  # there were no hard words, but an old quarrel was not made up


# Company


class ConversationChanged(Event, tag="conversation_changed"):
    """Opens a conversation or sets its members; with none, it is over."""

    weight = ORDINARY
    id: str
    place: str = ""
    members: tuple[str, ...] = ()
    deliberate: bool = False
    procedure: str = ""


class Said(Event, tag="said"):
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


class TieChanged(Event, tag="tie_changed"):
    """`turn` is the new kind of tie, or `estranged`, `refused`, `moved_in` or `moved_out`."""

    weight = NOTABLE
    other: str
    tie: Tie
    turn: str = ""


class OccasionChanged(Event, tag="occasion_changed"):
    weight = NOTABLE
    name: str
    occasion: ScheduledOccasion | None = None


class RsvpChanged(Event, tag="rsvp_changed"):
    weight = ORDINARY
    occasion: str
    rsvp: Rsvp | None = None


class InventedNameChanged(Event, tag="rumour_changed"):
    weight = ORDINARY
    name: str
    rumour: InventedName | None = None


# Procedures


class ProcedureMoved(Event, tag="procedure_moved"):
    """A procedure entered `state`. With no `run`, it has ended and `state` is empty."""

    weight = NOTABLE
    id: str
    procedure: str
    state: str
    run: ProcedureRun | None = None
    reason: str = ""  # why it ended; a run holds why it last moved


class ProcedureProgressed(Event, tag="procedure_progressed"):
    run: ProcedureRun


class ProcedurePrimed(Event, tag="procedure_primed"):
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

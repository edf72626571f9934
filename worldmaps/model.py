"""A fully resolved world: what the loader makes of a worldmap, and what a run's first event holds.

Runs store these types, so a field is never renamed or removed, and a new one has a default.
"""

from datetime import datetime
from typing import Literal, dataclass_transform, get_args

from msgspec import Struct, field

from agentlife.worldmaps.limits import MAX_NUMBER

# The needs that a stored run has unless it names others. The core pack defines them.
NEEDS = ("food", "energy", "hygiene", "fun", "social")
TRAVEL_MINUTES = 15  # to a place off the map, unless it says otherwise
POINT = 1000  # rates and levels are kept in thousandths

WALL, FLOOR, DOOR, GRASS, ROAD, WATER, VOID = "#", ".", "+", ",", "=", "~", " "
TERRAIN = frozenset((WALL, FLOOR, DOOR, GRASS, ROAD, WATER, VOID))
WALKABLE = frozenset((FLOOR, DOOR, GRASS, ROAD))

Tile = tuple[int, int]
Rect = tuple[int, int, int, int]
ObjectState = Literal["ok", "broken", "removed"]
Utility = Literal["power", "water"]
LifeStage = Literal["child", "teen", "adult", "elder"]
CommitmentKind = Literal["work", "school", "wake", "sleep", "meal", "other"]
TieKind = Literal[
    "acquaintance", "partner", "parent", "child", "sibling", "relative", "friend", "rival",
    "colleague", "neighbour", "pet", "owner", "sweetheart", "ex",
]  # fmt: skip
INVERSE_TIES: dict[TieKind, TieKind] = {kind: kind for kind in get_args(TieKind)}
INVERSE_TIES |= {"parent": "child", "child": "parent", "pet": "owner", "owner": "pet"}
TRAITS = ("sociable", "kind", "diligent", "discreet", "honest", "curious", "anxious", "trusting")
MANNERS = (
    "plain", "warm", "blunt", "quiet", "gossip", "nervous", "formal", "joking", "child", "teen",
    "animal",
)  # fmt: skip
Aim = Literal["object", "broken", "missing", "here", "place", "person", "item", "occasion", "away"]
Doer = Literal["adult", "child", "baby", "animal"]
PEOPLE: tuple[Doer, ...] = ("adult", "child")
Without = Literal["never", "unprovided", "unusable", "absent", "workplace", "away"]
Pace = Literal["off", "calm", "lively", "wild"]
Tone = Literal["good", "bad", "mixed"]
ROLES = ("character", "adult", "child", "animal")  # the sorts of people that an incident casts
LEAD = ("adult",)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Record(Struct, frozen=True, omit_defaults=True, gc=False):
    """Base of every immutable, storable value. None is in a cycle, so none is tracked."""


class Attribute(Record):
    """A whole number that each character, each object of some kinds, or the world has.

    `pack` names the rule pack that it came from, if any. docs/attributes.md explains the rest.
    """

    name: str
    label: str = ""
    of: tuple[str, ...] = ("character",)
    start: int = 0
    min: int = 0
    max: int = MAX_NUMBER
    per_hour: int = 0  # in thousandths, as is `asleep`
    visible: bool = False
    internal: bool = False
    words: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()
    keep_above: int | None = None
    keep_below: int | None = None
    need: bool = False
    asleep: int = 0
    urgent: int = 10
    sated: int = 80
    vital: bool = False
    tag: str = "care"
    says: str = ""
    feels: str = ""
    pack: str = ""


class Later(Record):
    """Effects that follow an action or a rule after some hours."""

    hours: int
    effects: tuple[str, ...] = ()
    says: str = ""


class Action(Record):
    """An action as data. With `amends`, it adds conditions and effects to others, by name or tag.

    `needs` is what `minutes` of it adds. Conditions and effects are checked text.
    """

    name: str
    does: str
    minutes: int = 15
    needs: dict[str, int] = {}
    doing: str = ""
    did: str = ""
    at: tuple[str, ...] = ()
    aim: Aim | None = None
    without: Without = "never"
    elastic: bool = False
    when: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()
    effects: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    amount: tuple[int, int] | None = None
    people: int = 1
    importance: int = 2
    says: str = ""
    later: Later | None = None
    appeal: int = 0
    thought: str = ""
    amends: tuple[str, ...] = ()
    hidden: bool = False
    by: tuple[Doer, ...] = PEOPLE
    pack: str = ""


class Rule(Record):
    """Effects that happen by themselves to each holder in `of`: by the clock, or on a condition.

    With `daily` or `every`, `when` only has to hold. Without, the rule fires as it turns true.
    """

    name: str
    of: tuple[str, ...] = ("world",)
    daily: int | None = None  # minutes after midnight
    every: int = 0  # minutes
    days: tuple[int, ...] = ()  # Monday is 0
    when: tuple[str, ...] = ()
    effects: tuple[str, ...] = ()
    says: str = ""
    importance: int = 3
    later: Later | None = None
    pack: str = ""


class Choice(Record):
    """A way out of an incident. The built-in mind adds up the terms of `appeal`."""

    name: str
    says: str
    does: str = ""
    requires: tuple[str, ...] = ()
    appeal: tuple[str, ...] = ()
    thought: str = ""
    effects: tuple[str, ...] = ()
    then: str = ""
    after: int = 24  # hours
    news: str = ""


class Incident(Record):
    """Something that the storyteller may bring about. docs/storyteller.md explains the keys."""

    name: str
    says: str
    title: str = ""
    tone: Tone = "mixed"
    weight: int = 10
    at: datetime | None = None
    once: bool = False
    private: bool = False
    roles: dict[str, tuple[str, ...]] = {}
    when: tuple[str, ...] = ()
    otherwise: str = ""
    thought: str = ""
    effects: tuple[str, ...] = ()
    then: str = ""
    after: int = 24  # hours
    choices: tuple[Choice, ...] = ()
    news: str = ""


class Kind(Record):
    """A kind of object. `base` is the stock kind whose actions it inherits, if any."""

    name: str
    label: str
    base: str = ""
    aliases: tuple[str, ...] = ()
    actions: tuple[Action, ...] = ()
    blocks: bool = True
    seats: int = 1
    requires: tuple[Utility, ...] = ()


class WorldObject(Record):
    """One object. With no `use_from`, it is used from any free tile on or beside it."""

    id: str
    kind: str
    name: str
    place: str
    tiles: tuple[Tile, ...] = ()
    use_from: tuple[Tile, ...] = ()
    blocks: bool = True
    owner: str = ""
    state: ObjectState = "ok"
    attributes: dict[str, int] = {}  # starting values; a run's state holds the present ones
    co_owners: tuple[str, ...] = ()

    @property
    def owners(self) -> tuple[str, ...]:
        return (self.owner, *self.co_owners) if self.owner else ()


class Place(Record):
    """A room, building or patch of ground. A tile belongs to the innermost place that covers it.

    Anyone may use a public place; the others are for those who live or work in that building.
    One that is `away` lies `travel` minutes off the map, and an `implied` one is in no worldmap.
    """

    name: str
    description: str = ""
    inside: str = ""
    public: bool = True
    rects: tuple[Rect, ...] = ()
    away: bool = False
    travel: int = 0
    implied: bool = False
    hours: tuple[int, int] | None = None  # when it opens and closes, in minutes after midnight
    days: tuple[int, ...] = ()  # on which it opens, if not all; Monday is 0
    outdoors: bool = False  # even if it is drawn with a floor, or not drawn at all


class Item(Record):
    """Something small enough to carry: held by `holder`, or lying in `place`."""

    name: str
    description: str = ""
    holder: str = ""
    place: str = ""
    hidden: bool = False
    hidden_by: str = ""


class Backstory(Record):
    """A memory that a character starts with. An importance of 0 leaves it to the engine."""

    text: str
    time: datetime | None = None
    importance: int = 0
    type: str = "background"


class Commitment(Record):
    """A fixed part of someone's week, in minutes after midnight. `end` may be on the next day."""

    kind: CommitmentKind
    what: str = ""
    days: tuple[int, ...] = (0, 1, 2, 3, 4, 5, 6)  # those on which it starts; Monday is 0
    start: int | None = None
    end: int | None = None
    place: str = ""  # a place of the world or, with `away`, the persona's words for one outside it
    away: bool = False
    minutes: int = 0  # how long it lasts, where that is given in place of an end
    loose: bool = False  # `start` is only a guess from words such as "in the evening"


class GoalTerms(Record):
    """How a goal is judged, and what follows. With no test, `effort` minutes of work finish it.

    `knows` is the id of a claim, `makes` what it leaves behind, and `about` the person whom
    `target` stands for in its conditions and effects.
    """

    done_when: tuple[str, ...] = ()
    fails_when: tuple[str, ...] = ()
    knows: str = ""
    due: datetime | None = None
    effort: int = 0
    makes: str = ""
    about: str = ""
    on_success: tuple[str, ...] = ()
    on_failure: tuple[str, ...] = ()


class Character(Record):
    """A persona. `wakes` and `sleeps` are minutes after midnight.

    The fields from `pronouns` to `tie_kinds` are read from the prose unless they are given here.
    """

    name: str
    age: int = 0
    job: str = ""
    hobbies: tuple[str, ...] = ()
    personality: str = ""
    background: str = ""
    routine: str = ""
    goals: tuple[str, ...] = ()
    home: str = ""
    works_at: str = ""
    starts_in: str = ""
    starts_at: Tile | None = None
    wakes: int = 7 * 60
    sleeps: int = 23 * 60
    needs: dict[str, int] = {}
    memories: tuple[Backstory, ...] = ()
    secrets: tuple[str, ...] = ()
    relationships: dict[str, str] = {}
    self_views: tuple[str, ...] = ()
    played_by_human: bool = False
    long_term_memory: bool = True
    working_memory: bool = True
    planning: bool = True
    reflection: bool = True
    attributes: dict[str, int] = {}
    pronouns: str = ""
    species: str = ""
    stage: LifeStage | None = None
    traits: dict[str, int] = {}  # one of TRAITS, or a word of the author's own
    manner: str = ""
    likes: tuple[str, ...] = ()
    dislikes: tuple[str, ...] = ()
    timetable: tuple[Commitment, ...] = ()
    tie_kinds: dict[str, TieKind] = {}
    goal_terms: dict[str, GoalTerms] = {}  # by the goal's text
    guest: bool = False  # here on a visit, and in no worldmap


class Claim(Record):
    """Something that can be believed. `true` is None for an opinion.

    `blames` did it, `wrongs` are those it was done to, and `hurt` (0 to 100) is how much.
    `evidence` names items that show whether it is so. The last three fields arise in a run.
    """

    id: str
    text: str
    true: bool | None = None
    believed_by: tuple[str, ...] = ()
    secret: bool = False
    blames: str = ""
    wrongs: tuple[str, ...] = ()
    hurt: int = 0
    rejected_by: tuple[str, ...] = ()
    evidence: tuple[str, ...] = ()
    news: bool = False  # it began as a memory that somebody told, and is dropped in time
    topic: str = ""  # that memory's
    version_of: str = ""  # the claim that it drifted from


class Occasion(Record):
    name: str
    host: str
    place: str
    start: datetime
    end: datetime
    description: str = ""


class TimedCommand(Record):
    at: datetime
    do: str


class Feed(Record):
    url: str
    name: str = ""
    topic: str = ""


class Condition(Record):
    """Holds when every part that is set holds. Counts start when the state was entered."""

    turns: int = 0
    minutes: int = 0
    time: int | None = None  # minutes after midnight
    need: str = ""  # any member's need is under `below`, or every member's is over `above`
    below: int | None = None
    above: int | None = None
    object: str = ""  # a kind or an id, with `state`
    state: ObjectState = "broken"
    done: str = ""  # an action that every active member has finished
    holds: tuple[str, ...] = ()  # conditions that all hold for some member


class Transition(Record):
    """A way out of a state. `judge` is a condition in words, put to the model once `when` holds."""

    to: str
    when: Condition = Condition()
    judge: str = ""
    default: bool = False


class RolePrompt(Record):
    task: str = ""
    rules: tuple[str, ...] = ()
    style: str = ""
    examples: tuple[str, ...] = ()


class BallotChoice(Record):
    """`claims` speak for it. Its `effects` and `says` are the world's, and follow if it wins."""

    name: str
    claims: tuple[str, ...] = ()
    appeal: str = ""
    effects: tuple[str, ...] = ()
    says: str = ""


class Ballot(Record):
    """A private choice that all make at once. docs/procedures.md explains the keys."""

    choices: tuple[BallotChoice, ...] = ()
    amount: tuple[int, int] | None = None
    does: str = ""
    usual: str = ""
    stock: str = ""
    effects: tuple[str, ...] = ()
    says: str = ""
    then: tuple[str, ...] = ()


class ProcedureState(Record):
    """One state of a procedure. A state with no transitions is the last.

    When `actions` holds `talk`, the active roles speak in turns. Otherwise each member chooses
    among `actions`, tools included. No `roles` means all of them. On reaching a limit the state
    takes its first transition, or ends the procedure if it has none.
    """

    name: str
    goal: str = ""
    roles: tuple[str, ...] = ()
    prompts: dict[str, RolePrompt] = {}
    actions: tuple[str, ...] = ("talk",)
    place: str = ""
    next_actor: Literal["order", "chance", "controller"] = "order"
    max_turns: int = 12
    max_minutes: int = 60
    transitions: tuple[Transition, ...] = ()
    ballot: Ballot | None = None


class Procedure(Record):
    """A graph of states, entered at the first. With no start given, only a god command runs it.

    With `each`, every member goes through the graph alone, and `starts_on_waking` can start it.
    """

    name: str
    roles: dict[str, tuple[str, ...]]
    states: tuple[ProcedureState, ...]
    description: str = ""
    place: str = ""
    starts_at: datetime | None = None
    starts_daily: int | None = None  # minutes after midnight
    starts_when: Condition | None = None  # fires when it turns true
    starts_on_waking: bool = False
    each: bool = False
    may_add_states: bool = False
    who: tuple[str, ...] = ()  # conditions on who takes part, looked at as it starts


class WorldSettings(Record):
    """The `[settings]` table. Weights and frequencies are percentages, so state stays integer."""

    tick_seconds: int = 10
    sight: int = 8
    earshot: int = 5
    recency_weight: int = 100
    importance_weight: int = 100
    relevance_weight: int = 100
    reflection_threshold: int = 150
    talk_frequency: int = 100
    talk_lines: int = 6
    storyteller: Pace = "off"


class World(Record):
    """`plan` holds terrain alone, in rows of equal length; it is empty in a world of places.

    `kinds` holds every stock kind and the worldmap's own, worded in `language`. `attributes`,
    `actions` and `rules` hold those of the packs in `uses` too, but not those of the core pack.
    """

    name: str
    start: datetime
    language: str = "en"
    description: str = ""
    plan: tuple[str, ...] = ()
    locked: tuple[Tile, ...] = ()
    cut: tuple[Utility, ...] = ()
    kinds: dict[str, Kind] = {}
    places: tuple[Place, ...] = ()
    objects: tuple[WorldObject, ...] = ()
    items: tuple[Item, ...] = ()
    characters: tuple[Character, ...] = ()
    occasions: tuple[Occasion, ...] = ()
    events: tuple[TimedCommand, ...] = ()
    feeds: tuple[Feed, ...] = ()
    procedures: tuple[Procedure, ...] = ()
    settings: WorldSettings = field(default=WorldSettings(), name="rules")
    uses: tuple[str, ...] = ()
    attributes: dict[str, Attribute] = {}
    actions: tuple[Action, ...] = ()
    rules: tuple[Rule, ...] = field(default=(), name="triggers")
    plugins: tuple[str, ...] | None = None  # None for all
    claims: tuple[Claim, ...] = ()
    incidents: tuple[Incident, ...] = ()

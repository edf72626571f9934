"""The state of a world. Only events change it, and all its numbers are integers."""

from functools import cache
from hashlib import sha256
from typing import Literal

import msgspec
from msgspec import Struct, field

from agentlife.sim.world.clock import Clock
from agentlife.sim.world.needs import Needs
from agentlife.sim.world.records import (
    Absence,
    Ask,
    Belief,
    Block,
    Display,
    Feeling,
    Goal,
    Habit,
    Level,
    Low,
    MindName,
    Pending,
    Post,
    Profile,
    Promise,
    Rsvp,
    Sighting,
    Spoken,
    Step,
    Tie,
    Trigger,
    Upcoming,
    Wish,
)
from agentlife.worldmaps.model import (
    Action,
    Attribute,
    Character,
    Claim,
    Feed,
    Incident,
    Item,
    Kind,
    Place,
    Procedure,
    ProcedureState,
    Record,
    Rule,
    Tile,
    Utility,
    WorldObject,
    WorldSettings,
)

ObjectStatus = Literal["ok", "broken", "removed", "unpowered", "dry", "unknown"]


class Activity(Struct, omit_defaults=True):
    """A step under way. `route` is one letter (n, e, s, w) a tick from the agent's tile."""

    id: str
    step: Step
    phase: Literal["walking", "waiting", "doing"]
    since: int
    route: str = ""
    tries: int = 0


class Agent(Struct, omit_defaults=True):
    """`tile` and `place` are where the agent last stood still; see `space.whereabouts`."""

    name: str
    number: int
    persona: Character
    place: str
    needs: Needs
    tile: Tile | None = None
    until: int = 0  # the tick at which the engine next looks at this agent
    activity: Activity | None = None
    asleep: bool = False
    thought: str = ""
    thought_mind: MindName = "builtin"
    thought_keys: tuple[int, ...] = ()  # of the latest steps, so that a thought comes only once
    display: Display | None = None
    blocks: tuple[Block, ...] = ()
    yesterday: tuple[Block, ...] = ()
    planned_until: int = 0
    steps: list[Step] = []
    steps_until: int = 0  # the end of the stretch that the steps were planned for
    goals: dict[int, Goal] = {}
    habits: dict[str, Habit] = {}
    preferences: dict[str, int] = field(default={}, name="leanings")
    # Only where an object is not believed to be as it was at the start.
    known_objects: dict[str, ObjectStatus] = field(default={}, name="beliefs")
    # Until which tick not to retry, or react to, each key.
    cooldowns: dict[str, int] = field(default={}, name="holds")
    seen: dict[str, tuple[int, str]] = {}  # when each person was last observed, and at what
    ties: dict[str, Tie] = {}
    occasions: dict[str, Rsvp] = {}
    working_memory: str = ""
    self_view: str = ""
    notes: dict[str, str] = {}
    pending: Trigger | None = None
    conversation: str = ""
    duty: str = ""
    played: bool = False
    unreflected: int = 0
    reflections: int = 0
    memory_count: int = 0
    memory_digest: str = ""
    question_count: int = 0
    activity_count: int = 0
    out_of_use: dict[str, int] = {}  # when each object was found broken or gone
    sightings: dict[str, Sighting] = {}  # by object id
    profile: Profile = Profile()
    feelings: dict[str, Feeling] = {}
    beliefs: dict[str, Belief] = field(default={}, name="claims")  # by claim id
    low: Low | None = None
    wishes: tuple[Wish, ...] = ()
    missing: dict[str, Absence] = {}
    wins: dict[str, dict[str, int]] = {}  # by the loser and the action
    noted: int = 0  # the tick that the working memory dates from
    surprised: int = 0  # the last tick of something that the steps ahead did not foresee

    def heeds(self, tick: int) -> list[Wish]:
        return [wish for wish in self.wishes if wish.binds(tick)]

    def avoids(self, name: str, tick: int) -> bool:
        wishes = self.heeds(tick)
        return any((wish.kind, wish.subject) == ("avoid_person", name) for wish in wishes)

    def felt(self, tick: int) -> list[Feeling]:
        """The parts of the mood, the strongest first."""
        present = (feeling for feeling in self.feelings.values() if feeling.at(tick))
        return sorted(present, key=lambda feeling: -abs(feeling.at(tick)))

    def mood(self, tick: int) -> int:
        return max(-100, min(100, sum(feeling.at(tick) for feeling in self.feelings.values())))


class Conversation(Struct, omit_defaults=True):
    id: str
    place: str
    members: list[str]
    started: int
    lines: list[Spoken] = []
    deliberate: bool = False
    procedure: str = ""


class ScheduledOccasion(Record):
    """An occasion, with its times as ticks."""

    name: str
    host: str
    place: str
    start: int
    end: int
    description: str = ""
    phase: Literal["ahead", "on", "over"] = "ahead"
    attended: tuple[str, ...] = ()
    private: bool = False  # an appointment, which nobody else is asked to
    holds: str = ""  # meal, game, walk or company; empty until its name has been read
    action: str = ""  # what its guests do together, at `target`
    target: str = ""
    guests: tuple[str, ...] = ()  # those it is meant for, if not for all
    food: Literal["", "hot", "cold"] = ""  # what the host has prepared
    outcome: Literal["", "held", "hostless", "called_off"] = ""
    begun: int = 0  # when its guests had gathered


class Scheduled(Record):
    id: int
    tick: int
    command: str


class ProcedureRun(Record):
    """A procedure under way. `cast` gives each member's role."""

    id: str
    procedure: str
    cast: dict[str, str]
    state: str
    since: int
    reason: str = ""
    previous: str = ""
    turns: int = 0
    moves: int = 0
    last_actor: str = ""
    done: tuple[tuple[str, str], ...] = ()
    added: tuple[ProcedureState, ...] = ()


class InventedName(Record):
    """A name that someone spoke of, and that belongs to nobody and nowhere in the world."""

    name: str
    first_by: str
    tick: int
    words: str


class Undo(Record):
    """A god command, and the encoded events that take it back."""

    command: str
    events: tuple[str, ...]


class State(Struct, omit_defaults=True, weakref=True):
    name: str
    language: str
    seed: int
    clock: Clock
    settings: WorldSettings = field(name="rules")
    description: str = ""
    tick: int = 0
    plan: tuple[str, ...] = ()
    locked: tuple[Tile, ...] = ()
    cut: tuple[Utility, ...] = ()
    layout: int = 0  # goes up when terrain, places or footprints change
    kinds: dict[str, Kind] = {}
    places: dict[str, Place] = {}
    objects: dict[str, WorldObject] = {}
    first_beliefs: dict[str, ObjectStatus] = {}  # where residents do not start out believing `ok`
    items: dict[str, Item] = {}
    agents: dict[str, Agent] = {}
    departed: dict[str, Agent] = {}
    questions: dict[str, Ask] = {}
    conversations: dict[str, Conversation] = {}
    occasions: dict[str, ScheduledOccasion] = {}
    procedures: dict[str, Procedure] = {}
    running: dict[str, ProcedureRun] = {}
    primed: dict[str, bool] = {}  # whether each procedure's start condition held when last checked
    schedule: dict[int, Scheduled] = {}
    scheduled_count: int = 0
    feeds: tuple[Feed, ...] = ()
    board: list[Post] = []  # the latest posts; the journal has them all
    unavailable: dict[str, str] = {}  # tool actions with nothing behind them, and why
    invented_names: dict[str, InventedName] = field(default={}, name="rumours")
    undo: list[Undo] = []
    uses: tuple[str, ...] = ()
    plugins: tuple[str, ...] | None = None
    definitions: dict[str, Attribute] = {}  # as in `World`, without those of the core pack
    actions: tuple[Action, ...] = ()
    rules: tuple[Rule, ...] = field(default=(), name="triggers")
    attributes: dict[str, dict[str, Level]] = {}  # by holder; see attributes.py
    latched: dict[str, bool] = {}  # by `<rule>|<holder>`: it has fired, and its `when` still holds
    pending: dict[str, Pending] = {}
    paused_rules: dict[str, int] = {}  # until which tick
    claims: dict[str, Claim] = {}
    promises: dict[str, Promise] = {}
    incidents: tuple[Incident, ...] = ()  # the worldmap's own
    upcoming: dict[str, Upcoming] = {}
    told: dict[str, int] = {}  # for which tick each incident was last drawn
    barred: dict[str, bool] = {}
    quiet_since: int = 0


def state_hash(state: State) -> str:
    return sha256(msgspec.json.encode(_plain(state), order="sorted")).hexdigest()


def _plain(value: object) -> object:
    """Less what equals its default. msgspec's own encoding omits only the very same object."""
    if isinstance(value, Struct):
        fields = ((key, getattr(value, name), usual) for name, key, usual in _defaults(type(value)))
        return {name: _plain(own) for name, own, usual in fields if own != usual}
    if isinstance(value, dict):
        return {str(key): _plain(own) for key, own in value.items()}
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value


@cache
def _defaults(kind: type[Struct]) -> list[tuple[str, str, object]]:
    """Each field's Python name, stored name and default. Only the stored name is hashed."""
    return [
        (
            f.name,
            f.encode_name,
            f.default if f.default_factory is msgspec.NODEFAULT else f.default_factory(),
        )
        for f in msgspec.structs.fields(kind)
    ]

"""What a viewer is shown. A part that has not changed is the same object from frame to frame."""

from datetime import datetime
from typing import Literal

from agentlife.sim.world.clock import Clock
from agentlife.sim.world.records import Block, Display, MindName, Spoken
from agentlife.worldmaps.model import Item, Kind, Place, Record, Tile, Utility, WorldObject

Speed = Literal["real", "0.1", "0.25", "0.5", "1", "2", "5", "10", "30", "full"]
SPEEDS: tuple[Speed, ...] = ("real", "0.1", "0.25", "0.5", "1", "2", "5", "10", "30", "full")


class Scene(Record):
    """All but the people. `layout` goes up when terrain, places or footprints change."""

    name: str
    language: str
    clock: Clock
    description: str = ""
    layout: int = 0
    plan: tuple[str, ...] = ()
    locked: tuple[Tile, ...] = ()
    cut: tuple[Utility, ...] = ()
    places: dict[str, Place] = {}
    kinds: dict[str, Kind] = {}
    objects: dict[str, WorldObject] = {}
    items: dict[str, Item] = {}
    labels: dict[str, str] = {}  # of the needs and attributes that this world defines
    words: dict[str, tuple[str, ...]] = {}  # what each value of an attribute is called
    marks: dict[str, tuple[str, ...]] = {}  # and what it draws on open ground
    visible: tuple[str, ...] = ()  # the attributes that anyone can see


class AgentView(Record):
    """One character. `number` never changes, and picks the colour."""

    name: str
    number: int
    place: str
    needs: dict[str, int]
    job: str = ""
    tile: Tile | None = None
    route: str = ""  # the rest of its walk: n, e, s or w for each tile
    action: str = ""
    target: str = ""
    phase: Literal["idle", "walking", "waiting", "doing"] = "idle"
    bound_for: str = ""  # while walking, the name of the object, person or place
    doing: str = ""
    thought: str = ""
    mind: MindName = "builtin"
    conversation: str = ""
    speech: str = ""  # the last line of its conversation, if this agent spoke it
    now: Block | None = None
    next: Block | None = None
    goal: str = ""
    asleep: bool = False
    played: bool = False
    display: Display | None = None
    carrying: tuple[str, ...] = ()
    duty: str = ""  # "procedure · state · role"
    away: bool = False  # off the map, in `place` or on the road
    attributes: dict[str, int] = {}
    mood: int = 0
    feeling: str = ""  # the strongest that pulls the same way as the mood


class LogLine(Record):
    """An event that has words. `others` are those spoken to."""

    seq: int
    tick: int
    kind: str
    text: str
    agent: str = ""
    prominence: int = 0
    thought: str = ""
    mind: str = ""
    others: tuple[str, ...] = ()
    question: str = ""


class EmbedderView(Record):
    """`note` says what it is doing, or why the run fell back to lexical embeddings."""

    name: str = ""
    ready: bool = True
    note: str = ""


class SourceView(Record):
    """An outside source, such as the news."""

    name: str
    ok: bool
    note: str = ""


class MeterView(Record):
    """What the model has used, and may use. Money is None where the price is unknown."""

    calls: int = 0
    tokens: int = 0
    dollars: float | None = None
    cap_tokens: int | None = None
    cap_dollars: float | None = None
    estimate: str = ""  # for one simulated day, in words
    brief: str = ""  # "12 calls · 14k tokens · $0.01 of $2.00"
    warning: str = ""


class Thinking(Record):
    """An answer that the world holds for. Times are `time.time()`, so the viewer counts."""

    agent: str
    about: str
    since: float
    retry_at: float | None = None
    note: str = ""


class Spotlight(Record):
    """A scene that is worth watching: whose it is, what happens, and in which story."""

    agent: str
    text: str
    title: str = ""


class RunStatus(Record):
    run: str = ""
    folder: str = ""
    head: int = 0  # the present tick, whichever is being viewed
    past: bool = False
    paused: bool = False
    seeking: bool = False  # running on to the next event or consequence, to pause there
    speed: Speed = "1"
    hurrying: bool = False
    mind: str = "built-in"  # or the model's name
    embedder: EmbedderView = EmbedderView()
    sources: tuple[SourceView, ...] = ()
    meter: MeterView | None = None
    thinking: tuple[Thinking, ...] = ()
    halt: str = ""  # why the run paused by itself
    over_budget: bool = False
    viewers: int = 1
    detached: bool = False
    following: str = ""
    seat: str = ""  # the character that this viewer plays
    directed: bool = False
    spotlight: Spotlight | None = None  # the director's scene, or the beat that the run stopped at
    away_since: int | None = None  # the last tick watched, if time passed before this viewer came


class Blank(Record):
    """Something that the player fills in for a choice."""

    name: str
    type: str = "string"
    choices: tuple[str, ...] = ()
    required: bool = True
    span: tuple[int, int] | None = None


class PlayerChoice(Record):
    """`gains` and `price` are the player's own, by label. With an `obstacle`, it cannot be had."""

    action: str
    does: str
    place: str
    label: str = ""
    minutes: int = 0
    elastic: bool = False
    gains: dict[str, int] = {}
    blanks: tuple[Blank, ...] = ()
    price: dict[str, int] = {}
    obstacle: str = ""


class PlayerTurn(Record):
    """The question that this viewer's character waits on, with what the character perceives.

    At `expires` (a `time.time()`; None while the run is paused) the usual mind answers instead.
    """

    question: str
    agent: str
    kind: Literal["choose", "speak"]
    place: str
    expires: float | None = None
    reason: str = ""
    choices: tuple[PlayerChoice, ...] = ()
    others: tuple[str, ...] = ()
    lines: tuple[Spoken, ...] = ()
    company: tuple[tuple[str, str], ...] = ()  # who is in sight, and what they are doing
    objects: tuple[str, ...] = ()
    troubles: tuple[str, ...] = ()
    memories: tuple[str, ...] = ()
    duty: str = ""


class Frame(Record):
    """The world at `tick`. `log` and `notices` hold only what is new since the last frame.

    With `log_reset`, `log` replaces every earlier line: on attaching, on moving in time, and
    after the viewer has fallen far behind.
    """

    tick: int
    scene: Scene
    agents: dict[str, AgentView]
    status: RunStatus = RunStatus()
    turn: PlayerTurn | None = None
    log: tuple[LogLine, ...] = ()
    log_reset: bool = False
    notices: tuple[str, ...] = ()
    attributes: dict[str, dict[str, int]] = {}  # of the world and of objects, by holder

    @property
    def time(self) -> datetime:
        return self.scene.clock.time(self.tick)

"""What minds and tools give back. The engine checks every part before it becomes an event."""

from agentlife.sim.world.answer_form import Value
from agentlife.sim.world.records import (
    Block,
    Candour,
    Display,
    GoalStatus,
    MindName,
    Outline,
    Profile,
    Recalled,
    SpeechAct,
    Step,
    TieKind,
    Tone,
    ToolReply,
    ToolRequest,
    Weighed,
    Wish,
)
from agentlife.worldmaps.model import ProcedureState, Record


class Note(Record):
    """Something to remember. See `Memory` for `sources` and `fact`."""

    text: str
    importance: int = 4
    sources: tuple[str, ...] = ()
    fact: str = ""


class GoalChange(Record):
    """Ends the goal `id` or, with no id, takes up a new one. `effort` is in minutes."""

    id: int = 0
    text: str = ""
    status: GoalStatus = "open"
    effort: int = 480


class TieChange(Record):
    """`liking` is added to the agent's liking of that person; a `view` replaces the old one."""

    liking: int = 0
    view: str = ""


class Answer(Record, kw_only=True):
    """Base of a mind's answers. The later fields ride along on any of them, to spare a call."""

    mind: MindName = "builtin"
    fluent: bool = False  # the runner fills this in from what the mind declares
    thought: str = ""
    recalled: tuple[Recalled, ...] = ()
    weighed: tuple[Weighed, ...] = ()
    exchanges: tuple[str, ...] = ()
    fallback_reason: str = ""
    working_memory: str = ""
    ratings: dict[str, int] = {}
    remember: tuple[Note, ...] = ()
    goals: tuple[GoalChange, ...] = ()
    ties: dict[str, TieChange] = {}
    rsvps: dict[str, bool] = {}


class Decision(Answer, tag="Decision"):
    """`blocks` replace the plan from the first one's start on; `steps` are done in order.

    `outlines` are kept with the blocks that start at those ticks, for the mind to draw on later.
    """

    steps: tuple[Step, ...] = ()
    blocks: tuple[Block, ...] = ()
    hours: tuple[str, ...] = ()
    outlines: dict[int, Outline] = {}
    wish: Wish | None = None  # what a whisper was taken for, and whether it is heeded


class TieReading(Record):
    """What someone is to the persona, and what the word for that says of them."""

    kind: TieKind = "acquaintance"
    pronouns: str = ""
    species: str = ""


class SecretReading(Record):
    """A secret of the agent's, and whether it is a wrong that they did to others."""

    memory: str
    text: str
    guilty: bool = False
    wrongs: tuple[str, ...] = ()
    hurt: int = 0


class Reading(Answer):
    """A persona, read. First likings go in `ties`, as on any answer."""

    profile: Profile = Profile()
    kinds: dict[str, TieReading] = {}
    secrets: tuple[SecretReading, ...] = ()


class Telling(Record):
    """One of the speaker's own memories, passed on as the claim in it, or denied.

    `origin` is that claim or, for a memory that has not been told before, the memory's own id.
    `fact` is how the listener will remember it. The runner fills in the fields from the memory.
    """

    memory: str
    origin: str
    fact: str
    importance: int
    secret: bool = False
    topic: str = ""
    source: str = ""
    statement: str = ""  # the memory, worded so that anyone could repeat it
    denies: bool = False


class Meeting(Record):
    name: str
    place: str
    start: int
    end: int
    private: bool = False
    action: str = ""  # what is to be done together; without it, the name is read for that


MOST_PROMISES = 5  # in one line


class Line(Answer, tag="Line"):
    """No `words` declines to talk. `occasion` is a known one that the words tell of.

    `names` lists the people and places that the words mention, so that invented ones can be
    listed as rumours. `claim` is the one that the `act` concerns, and `subject` what is asked for,
    given, or promised within `hours`. `promises` lists all that the words undertake, whatever
    their act. With `shows_act`, the log says how the words were taken.
    """

    words: str = ""
    tone: Tone = "plain"
    candour: Candour = "open"
    intent: str = ""
    tells: tuple[Telling, ...] = ()
    occasion: str = ""
    meeting: Meeting | None = None
    names: tuple[str, ...] = ()
    leave: bool = False
    act: SpeechAct = "chat"
    claim: str = ""
    subject: str = ""
    hours: int = 0
    shows_act: bool = False
    promises: tuple[str, ...] = ()


class Insight(Record):
    """`evidence` holds ids of the agent's memories; `preferences` are added to the agent's."""

    text: str
    evidence: tuple[str, ...]
    importance: int = 6
    preferences: dict[str, int] = {}
    topic: str = ""


class Reflection(Answer):
    questions: tuple[str, ...] = ()
    insights: tuple[Insight, ...] = ()
    self_view: str = ""


class ToolPromptAnswer(Answer):
    reply: ToolReply = ToolReply()


class Effect(Record):
    """One result of an attempt. `attempts/limits.py` has the kinds, and what each may name."""

    kind: str
    subject: str = ""
    to: str = ""
    amount: int = 0
    hours: int = 0


class Resolution(Answer):
    """The engine rolls against `chance`, in percent. Both outcomes are told in the third person.

    The actor reads them, so they must hold nothing that only the referee knows. If any effect is
    impossible, the attempt fails and the engine tells why in their place.
    """

    chance: int = 0
    success: str = ""
    failure: str = ""
    effects: tuple[Effect, ...] = ()


class Invention(Answer):
    """With no `says`, the incident that was drawn happens instead."""

    title: str = ""
    says: str = ""
    effects: tuple[str, ...] = ()


class InterviewAnswer(Answer):
    words: str = ""
    knows: bool = True
    value: Value = None


class Direction(Answer):
    """`move_to` is the target of a judged transition that holds. `new_state` is entered at once."""

    actor: str = ""
    move_to: str = ""
    new_state: ProcedureState | None = None


class NewPost(Record):
    text: str
    reply_to: int = 0


class ToolResult(Record, tag="ToolResult"):
    """The outcome of one stage. With a `consult`, the mind replies and the tool is called again.

    `log` is a whole line for the log. `failure` ends the action with that reason, and the agent
    leaves it alone for `retry_minutes`. See `ToolUsed` for `marks` and `facts`.
    """

    log: str = ""
    display: Display | None = None
    remember: tuple[Note, ...] = ()
    posts: tuple[NewPost, ...] = ()
    notes: dict[str, str] = {}
    marks: tuple[str, ...] = ()
    facts: dict[str, str] = {}
    consult: ToolRequest | None = None
    carry: dict[str, str] = {}
    failure: str = ""
    retry_minutes: int = 180
    effects: tuple[str, ...] = ()


AnyAnswer = Answer | ToolResult

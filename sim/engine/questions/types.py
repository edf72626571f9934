"""What the engine asks of minds and tools. A question is a frozen view of one agent's knowledge.

A kind of question is declared by its class here. `build.py` fills it in, and each mind answers it.
"""

from typing import ClassVar, NamedTuple

from agentlife.sim.engine.questions.scene import Scene
from agentlife.sim.text.schedules.marks import WEEKDAYS
from agentlife.sim.world.answer_form import AnswerForm
from agentlife.sim.world.clock import Clock
from agentlife.sim.world.records import (
    Belief,
    Block,
    Commitment,
    Feeling,
    Goal,
    Habit,
    Low,
    Post,
    Profile,
    Promise,
    Spoken,
    Stance,
    Step,
    Tie,
    ToolReply,
    ToolRequest,
    Trigger,
    Wish,
)
from agentlife.worldmaps.model import (
    Attribute,
    Character,
    Doer,
    ProcedureState,
    Record,
    RolePrompt,
    Transition,
    WorldSettings,
)


class Parameter(Record):
    """A typed argument that the mind fills in, as text, in `Step.args`."""

    name: str
    type: str = "string"
    choices: tuple[str, ...] = ()
    required: bool = True
    span: tuple[int, int] | None = None  # the lowest and highest number allowed


class Option(Record):
    """An action whose precondition holds, as far as the agent knows.

    `gains` is what `minutes` of it adds to each need. An elastic action lasts as long as its step
    says. docs/attributes.md lists the tags. One with an `obstacle` is wanted, but cannot be done
    yet.
    """

    action: str
    does: str  # "cook and eat a hot meal"
    doing: str  # "cooking a meal"
    place: str
    target: str = ""  # an object id, a person, an item or an occasion
    label: str = ""  # the target as the agent would name it
    minutes: int = 15
    elastic: bool = False
    gains: dict[str, int] = {}
    travel: int = 0  # minutes from where the agent is
    tags: tuple[str, ...] = ()
    args: dict[str, str] = {}
    parameters: tuple[Parameter, ...] = ()
    own: bool = False  # the object belongs to this agent
    requires: tuple[str, ...] = ()
    effects: tuple[str, ...] = ()
    subjects: dict[str, str] = {}  # the holder that each subject in those two stands for
    changes: dict[str, int] = {}  # what is expected of other attributes, such as `self.money`
    obstacle: str = ""
    people: int = 1
    values: dict[str, int] = {}  # what the agent believes of all that those two read
    appeal: int = 0  # how much it is wanted for its own sake, in hundredths of a score
    thought: str = ""


class KnownValues(Record):
    """The attributes of the world or of an object, as an agent saw them at `tick`."""

    label: str
    place: str
    tick: int
    values: dict[str, int]


class Seen(Record):
    """Someone in sight."""

    name: str
    doing: str = ""
    job: str = ""
    child: bool = False


class KnownPlace(Record):
    name: str
    description: str = ""
    inside: str = ""
    travel: int = 0
    home: bool = False  # part of the dwelling the agent lives in
    away: bool = False  # off the map
    implied: bool = False  # the general outside, or a place that only a timetable speaks of
    hours: tuple[int, int] | None = None  # as in `Place`, unless the agent lives or works there
    days: tuple[int, ...] = ()
    general: bool = False  # it is the general outside


class KnownOccasion(Record):
    name: str
    host: str
    place: str
    start: int
    end: int
    stance: Stance
    description: str = ""
    memory: str = ""
    private: bool = False
    guests: tuple[str, ...] = ()
    came: bool = False


class Pastime(Record):
    """A game, a walk or a meal that the agent could ask somebody to, and where they would meet."""

    holds: str
    action: str
    does: str
    name: str  # "chess"
    place: str
    minutes: int


class KnownClaim(Record):
    """A claim that an agent has a view of. Whether it is true is left out."""

    id: str
    text: str
    belief: Belief
    secret: bool = False
    blames: str = ""
    wrongs: tuple[str, ...] = ()
    hurt: int = 0
    opinion: bool = False
    news: bool = False


class Trouble(Record):
    """An object that the agent believes is out of use."""

    object: str
    label: str
    place: str
    belief: str
    text: str
    serves: tuple[str, ...] = ()  # the tags of the actions that it was for


class Duty(Record):
    """The agent's part in a running procedure."""

    procedure: str
    description: str
    state: str
    goal: str
    role: str
    prompt: RolePrompt
    cast: dict[str, str]


class Whispered(Record):
    """A whisper as the engine reads it. `phrase` is its core, and `goal` what it would set.

    An `obstacle` is `money`, or one that rules it out: `vital`, `unfit` or `jobless`.
    """

    wish: Wish
    phrase: str
    goal: Goal | None = None
    obstacle: str = ""


class Awaited(Record):
    """A thing or a guest that `effect` will bring or mend at the tick `due`."""

    effect: str
    name: str
    due: int


class Brief(Record):
    """What an agent knows of itself and its surroundings. Memories reach a mind separately.

    `persona` has its memories, secrets and relationships left out: they are memories and ties.
    Its `wakes` and `sleeps` are those of today.
    Preferences come from insights, by `action:<name>`, `place:<name>` or `person:<name>`.
    """

    name: str
    persona: Character
    world: str
    language: str
    seed: int
    tick: int
    clock: Clock
    settings: WorldSettings
    needs: dict[str, int]
    place: str
    world_description: str = ""
    place_description: str = ""
    self_view: str = ""
    doing: str = ""
    action: str = ""
    bedtime: bool = False
    company: tuple[Seen, ...] = ()
    objects: tuple[str, ...] = ()  # the names of those in this place
    carrying: tuple[str, ...] = ()
    troubles: tuple[Trouble, ...] = ()
    places: tuple[KnownPlace, ...] = ()
    blocks: tuple[Block, ...] = ()
    steps: tuple[Step, ...] = ()
    goals: tuple[Goal, ...] = ()  # the open ones, and the last few that ended
    habits: dict[str, Habit] = {}
    preferences: dict[str, int] = {}
    ties: dict[str, Tie] = {}
    occasions: tuple[KnownOccasion, ...] = ()  # known and not yet over
    working_memory: str = ""
    noted: int = 0  # the tick that the working memory dates from
    duty: Duty | None = None
    definitions: dict[str, Attribute] = {}  # of every need and attribute in the world
    action_tags: dict[str, tuple[str, ...]] = {}
    attributes: dict[str, int] = {}  # the agent's own
    known_values: dict[str, KnownValues] = {}  # by holder
    profile: Profile = Profile()
    timetable: tuple[Commitment, ...] = ()  # today's, timed from the midnight before waking
    housemates: dict[str, Doer] = {}
    doer: Doer = "adult"
    yesterday: tuple[Block, ...] = ()
    thought_keys: tuple[int, ...] = ()  # see `Step.thought_key`
    mood: int = 0
    feelings: tuple[Feeling, ...] = ()  # the strongest first
    low: Low | None = None
    cook: str = ""  # somebody in sight who is making a meal for the agent
    missing: tuple[str, ...] = ()  # those whom the agent knows to be gone
    claims: dict[str, KnownClaim] = {}  # by id
    promises: tuple[Promise, ...] = ()  # made by the agent or to it: open, or lately broken
    awaited: tuple[Awaited, ...] = ()

    pastimes: tuple[Pastime, ...] = ()
    wishes: tuple[Wish, ...] = ()  # those that were heeded, and still bind

    def need_for(self, tag: str) -> str:
        """The first need that actions with this tag are for, such as `food` for `meal`."""
        return next((name for name in self.needs if self.definitions[name].tag == tag), "")

    def is_tagged(self, action: str, *tags: str) -> bool:
        """Whether an action has any of these tags."""
        return not frozenset(tags).isdisjoint(self.action_tags.get(action, ()))

    def level(self, tag: str) -> int:
        return self.needs.get(self.need_for(tag), 100)


class QuestionKind(NamedTuple):
    """What the engine, the settings and the screens know of one type of question."""

    name: str  # journals and config files store it
    doing: str
    topic: str  # follows "thinking about"
    lead: int = 1  # simulated minutes until the answer is due, whichever mind gives it
    playable: bool = False  # whether a player is asked it


class Question(Record):
    """Base of the questions about one agent. `id` is `<agent>?<n>`."""

    kind: ClassVar[QuestionKind]
    id: str
    brief: Brief


class ReadPersona(Question):
    """Say who the brief's persona is, and what others are to them. Answer: a Reading."""

    kind = QuestionKind("read", "reading the persona", "who they are", lead=0)
    named: tuple[str, ...] = ()  # the others whom its job, personality or background names
    workdays: tuple[int, ...] = WEEKDAYS  # for hours of work that are given with no days


class PlanDay(Question):
    """Lay out the day from `start` to bedtime at `end`. Answer: a Decision with `blocks`.

    `options` ignores how hungry or tired the agent is now. The Decision may hold first `steps`.
    """

    kind = QuestionKind("plan", "planning the day", "the day's plan", lead=5)
    start: int
    end: int
    options: tuple[Option, ...]
    yesterday: tuple[Block, ...] = ()
    blocked: tuple[Option, ...] = ()


class PlanSteps(Question):
    """Fill `start` to `end`, about an hour, with steps. Answer: a Decision with `steps`.

    The brief's needs and the options are as they will be at `start`. With `split`, the Decision
    also outlines `block` in that many `hours`. There is no block at bedtime or in a gap.
    """

    kind = QuestionKind("steps", "planning the steps ahead", "the next hour", lead=5)
    start: int
    end: int
    options: tuple[Option, ...]
    block: Block | None = None
    hour: str = ""
    split: int = 0
    blocked: tuple[Option, ...] = ()


class Choose(Question):
    """Choose what to do now. Answer: a Decision with at least one step."""

    kind = QuestionKind("choose", "choosing what to do", "what to do", playable=True)
    trigger: Trigger
    options: tuple[Option, ...]
    blocked: tuple[Option, ...] = ()


class Decide(Choose):
    """Take one way out of the incident in `trigger`. Answer: a Decision with one step."""

    kind = QuestionKind("decide", "deciding what to do about it", "a choice", 0, playable=True)
    people: tuple[str, ...] = ()


class Invent(Question):
    """Make up an incident for this agent, or decline. Answer: an Invention.

    It may break one of `objects`, and change one of `attributes` by up to `most`.
    """

    kind = QuestionKind("invent", "inventing an incident", "what happens next", lead=10)
    objects: tuple[str, ...] = ()
    attributes: tuple[str, ...] = ()
    most: int = 0


class React(Question):
    """Decide whether to react. Answer: a Decision, with no `steps` or `blocks` to carry on."""

    kind = QuestionKind("react", "deciding whether to react", "whether to react")
    trigger: Trigger
    options: tuple[Option, ...]
    blocked: tuple[Option, ...] = ()
    whispered: Whispered | None = None


class Speak(Question):
    """Say the next line, or with no `lines` yet, decide whether to talk at all. Answer: a Line."""

    kind = QuestionKind("speak", "choosing what to say", "what to say", playable=True)
    conversation: str
    others: tuple[Seen, ...]
    lines: tuple[Spoken, ...]
    lines_left: int
    bystanders: tuple[str, ...] = ()
    deliberate: bool = False  # the agent came here in order to talk
    thought: str = ""  # behind the agent's last line, or else behind its coming to talk
    booked: tuple[tuple[int, int], ...] = ()  # the ticks between which a new occasion would clash


class Reflect(Question):
    """Ask three questions, recall evidence and draw insights. Answer: a Reflection."""

    kind = QuestionKind("reflect", "reflecting", "recent days", lead=10)
    may_revise_self: bool = False


class ToolPrompt(Question):
    """Pick, digest or write for a tool action. Answer: a ToolPromptAnswer."""

    kind = QuestionKind("consult", "picking, reading or writing", "what is on the page", lead=5)
    action: str
    consult: ToolRequest
    intent: str = ""  # what the agent was thinking when it chose the action


class Resolve(Question):
    """Say what comes of something the agent attempts in its own words. Answer: a Resolution.

    It is put to a referee, not to the agent. It works if `roll` is less than the answer's chance.
    """

    kind = QuestionKind("resolve", "judging the attempt", "an attempt", lead=5)
    what: str
    scene: Scene = Scene()
    roll: int = 0


class Interview(Question):
    """Answer the user. It is never recorded. Answer: an InterviewAnswer."""

    kind = QuestionKind("interview", "being interviewed", "a question")
    question: str
    earlier: tuple[tuple[str, str], ...] = ()
    form: AnswerForm | None = None


class Direct(Record):
    """Steer a procedure, knowing only its roles and what was said aloud. Answer: a Direction."""

    kind = QuestionKind("direct", "steering the procedure", "who goes next")
    id: str
    language: str
    seed: int
    tick: int
    procedure: str
    description: str
    state: ProcedureState
    states: tuple[str, ...]
    cast: dict[str, str]
    lines: tuple[Spoken, ...]
    candidates: tuple[str, ...] = ()  # who may act next; empty unless the controller chooses
    judged: tuple[Transition, ...] = ()
    may_add_state: bool = False


class ToolCall(Record):
    """Run one stage of a tool action. Answer: a ToolResult.

    Round 0 has no `carry`. Later rounds bring back the last result's `carry` and the mind's reply.
    """

    kind = QuestionKind("tool", "using a tool", "an outside source")
    id: str
    action: str
    activity: str  # the same in every round of one action
    agent: str
    persona: Character
    language: str
    seed: int
    tick: int
    clock: Clock
    round: int = 0
    args: dict[str, str] = {}
    carry: dict[str, str] = {}
    consulted: ToolReply | None = None
    notes: dict[str, str] = {}
    board: tuple[Post, ...] = ()
    attributes: dict[str, int] = {}
    intent: str = ""


AnyQuestion = Question | Direct | ToolCall

_TYPES: tuple[type[AnyQuestion], ...] = (*Question.__subclasses__(), Decide, Direct, ToolCall)
QUESTION_KINDS = {each.kind.name: each.kind for each in _TYPES}

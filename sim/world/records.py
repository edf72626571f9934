"""The immutable values that state, events and questions share. Every time is a tick."""

from typing import Literal

from agentlife.sim.text.people import species_of
from agentlife.worldmaps.model import Commitment as Commitment
from agentlife.worldmaps.model import Incident, Later, Record
from agentlife.worldmaps.model import LifeStage as LifeStage
from agentlife.worldmaps.model import TieKind as TieKind

MindName = str  # an id from the registry of minds; a stored run may hold one that is unknown here
Tone = Literal["warm", "plain", "cold", "angry"]
Candour = Literal["open", "confide", "confess", "withhold", "lie"]
GoalStatus = Literal["open", "done", "failed", "dropped"]
Stance = Literal["heard", "going", "declined"]
PromiseKind = Literal["give", "do", "attend", "keep", "word"]
Credence = Literal["believes", "doubts", "rejects"]
SpeechAct = Literal[
    "chat", "tell", "ask", "deny", "accuse", "confess", "apologise", "forgive", "promise",
    "request", "invite", "agree", "refuse", "give", "thank", "farewell", "praise",
]  # fmt: skip
WishKind = Literal[
    "do", "goal", "day_off", "quit", "avoid_person", "avoid_action", "avoid_place", "skip",
    "give_up", "part", "confess", "quarrel", "warm_to", "turn_against", "cheer", "dishearten",
]  # fmt: skip

CERTAIN, _PERSUADED = 100, 25
EFFORT_KINDS = ("", "effort", "make", "mend", "learn", "practise", "gather")  # of goal


class Memory(Record):
    """One entry of a memory stream. Its id is `<agent>#<n>`, counted from 1 for each agent.

    `type` is one of background, secret, observation, action, talk, reading, plan, reflection,
    note and inner_voice. Each source is the id of a memory, `said:<line id>`, `read:<address>`,
    or one of `seen`, `did`, `thought`, `worldmap` and `god`.
    """

    id: str
    type: str
    text: str
    importance: int
    tick: int
    sources: tuple[str, ...] = ()
    people: tuple[str, ...] = ()  # the others it involves; in talk, the speaker comes first
    place: str = ""
    topic: str = ""  # what repeats: `action:cook`, `failed:cook`, `object:<id>`, `occasion:<name>`
    fact: str = ""  # the news in it, worded so that anyone could pass it on
    origin: str = ""  # the claim that it speaks of; that of a piece of news is its first memory
    secret: bool = False


class Recalled(Record, array_like=True):
    """A memory that was recalled, with its three scores in thousandths."""

    id: str
    recency: int
    importance: int
    relevance: int


class Weighed(Record, array_like=True):
    """An option that a mind weighed: its label, its score in hundredths and the chief reasons."""

    label: str
    score: int
    reasons: str = ""
    step: int = 0  # which of the decision's steps it was weighed for


class Step(Record):
    """Something to do. `action`, `target`, `place` and `args` come from an offered option.

    A target that is empty or no longer usable is replaced by the best one known in `place`.
    `minutes` counts for elastic actions only. The engine fills in `mind` and `question`.
    """

    action: str
    target: str = ""
    place: str = ""
    minutes: int = 0
    doing: str = ""  # what onlookers see: "drafting the noodle column"
    thought: str = ""
    goal: int = 0
    args: dict[str, str] = {}
    mind: MindName = "builtin"
    question: str = ""
    occasion: str = ""  # the one whose guests do it together
    thought_key: int = 0  # stands for what the thought is about, however it is worded
    written: int = 0  # the tick that a model's words for it date from


class Outline(Record):
    """Steps for a whole block, as thought of at tick `made`. The first `taken` have been begun."""

    steps: tuple[Step, ...]
    made: int
    taken: int = 0


class Block(Record):
    """A stretch of the day plan. `hours` outlines it hour by hour, once it is near."""

    start: int
    end: int
    what: str
    place: str = ""
    action: str = ""
    goal: int = 0
    hours: tuple[str, ...] = ()
    outline: Outline | None = None


class Goal(Record):
    """`minutes` of work have gone into it. `GoalTerms` explains how it is judged.

    `source` is `worldmap`, `god`, `thought`, `whisper`, `rule`, or the kind of event behind it.
    """

    id: int
    text: str
    effort: int = 480
    minutes: int = 0
    status: GoalStatus = "open"
    source: str = "worldmap"
    since: int = 0
    due: int = 0
    done_when: tuple[str, ...] = ()
    fails_when: tuple[str, ...] = ()
    knows: str = ""
    makes: str = ""
    about: str = ""
    on_success: tuple[str, ...] = ()
    on_failure: tuple[str, ...] = ()
    kind: str = ""  # as its text was read, such as `beat` or `inquire`; empty until then
    subject: str = ""  # the game, item or occasion that the text names

    @property
    def tested(self) -> bool:
        """Whether it takes more than work."""
        return bool(self.done_when or self.knows or self.kind not in EFFORT_KINDS)


class Tie(Record):
    """One agent's view of another. `kind` is what the other is to them.

    Familiarity runs from 0 to 100, and liking and trust from -100 to 100.
    """

    familiarity: int = 0
    liking: int = 0
    view: str = ""
    talks: int = 0
    last_talk: int | None = None
    unjudged: bool = False  # `view` came from the worldmap, and no mind has set `liking` from it
    kind: TieKind = "acquaintance"
    trust: int = 0
    owed: int = 0  # what the agent owes the other


class LostJob(Record):
    occupation: str
    shifts: tuple[Commitment, ...]


class Profile(Record):
    """A persona as it was read, once, when the character was made or edited.

    Traits run from -100 to 100: sociable, kind, diligent, discreet, honest, curious, anxious and
    trusting. The properties of those names give them from -1 to 1. `likes`, which include the
    hobbies, and `dislikes` are the persona's own words.
    """

    pronouns: str = "they"
    species: str = "human"
    stage: LifeStage = "adult"
    traits: dict[str, int] = {}
    likes: tuple[str, ...] = ()
    dislikes: tuple[str, ...] = ()
    timetable: tuple[Commitment, ...] = ()
    manner: str = "plain"
    occupation: str = ""  # the job, unless it says only `dog`, `child` or `retired`
    field: str = ""  # the thesaurus subject nearest the job; it colours wording alone
    assumed: tuple[str, ...] = ()  # which of the first three fields nothing spoke of
    unread: tuple[str, ...] = ()  # the sentences that nothing was made of
    read: bool = False
    lost_job: LostJob | None = None

    @property
    def is_animal(self) -> bool:
        """An elf or a robot is not human either, and lives as people do."""
        return self.manner == "animal" or bool(species_of(self.species))

    @property
    def interests(self) -> tuple[str, ...]:
        return (*self.likes, self.occupation) if self.occupation else self.likes

    def trait(self, name: str) -> float:
        return self.traits.get(name, 0) / 100

    @property
    def sociable(self) -> float:
        return self.trait("sociable")

    @property
    def kind(self) -> float:
        return self.trait("kind")

    @property
    def diligent(self) -> float:
        return self.trait("diligent")

    @property
    def discreet(self) -> float:
        return self.trait("discreet")

    @property
    def honest(self) -> float:
        return self.trait("honest")

    @property
    def curious(self) -> float:
        return self.trait("curious")


class Feeling(Record):
    """A part of someone's mood. `amount` fades evenly to nothing between `since` and `until`."""

    key: str  # a new feeling replaces an older one with the same key
    text: str
    amount: int
    since: int
    until: int
    about: str = ""  # the person whom it concerns

    def at(self, tick: int) -> int:
        left = max(0, self.until - tick) / max(1, self.until - self.since)
        return round(self.amount * min(1.0, left))


class Low(Record):
    """A spell of low mood. Once it has come to a head, `outburst` says in what form."""

    since: int
    outburst: str = ""
    other: str = ""  # whom the outburst is aimed at
    until: int = 0  # when the outburst is over at the latest


class Absence(Record):
    """How far someone has got in missing another, and since when."""

    stage: Literal["noticed", "sought", "accepted"]
    since: int


class Wish(Record):
    """What someone took a whisper to ask for, and what came of it.

    `subject` is the person, action, place, occasion or goal concerned.
    """

    kind: WishKind
    subject: str = ""
    heeded: bool = True
    words: str = ""
    since: int = 0
    until: int = 0
    memory: str = ""  # of the whisper

    def binds(self, tick: int) -> bool:
        return self.heeded and self.since <= tick < self.until


class Belief(Record):
    """One agent's view of a claim, from -100 (rejects it) to 100 (is sure of it).

    `source` is spelt like one of a memory's sources, and `teller` is who it came from, if anyone.
    """

    strength: int
    source: str
    tick: int
    teller: str = ""
    memory: str = ""  # the memory that holds it
    heard: dict[str, int] = {}  # who last spoke for it (1) or against it (-1)
    told: tuple[str, ...] = ()  # who has been given this view
    faced: bool = False  # it has been had out between the one blamed and the one wronged
    forgiven: bool = False
    only: tuple[str, ...] = ()  # what was heard or seen of it, while that is not all of it

    @property
    def stance(self) -> Credence:
        if abs(self.strength) < _PERSUADED:
            return "doubts"
        return "believes" if self.strength > 0 else "rejects"

    @property
    def firm(self) -> bool:
        """Whether it is known at first hand, so that no word can shake it."""
        return abs(self.strength) == CERTAIN


class Promise(Record):
    """`subject` is the item to give, the action to do, the occasion to attend or the claim to keep.

    A bare `word` is judged by the words of what its maker says and does.
    """

    id: str
    by: str
    to: str
    text: str  # follows "promises to"
    kind: PromiseKind
    subject: str
    made: int
    due: int
    status: Literal["open", "kept", "broken", "lapsed"] = "open"
    target: str = ""  # the object that the action is to be done to
    known: bool = True  # False until the one it was made to learns how it ended
    opens: int = 0  # what is done before this tick does not count, as breakfast is no supper
    recipient: str = ""  # who is to get the item or the meal
    unclear: bool = False  # it may have been kept unnoticed or never called for, so it can lapse
    undated: bool = False  # nobody spoke of the day on which it is `due`


class Level(Record, array_like=True):
    """An attribute in thousandths at tick `since`, and its change per hour."""

    value: int
    rate: int
    since: int


class Pending(Record):
    """The `later` of an action or a rule, due at `tick`, with the holder behind each subject."""

    tick: int
    cause: str
    subjects: dict[str, str]
    later: Later


class Upcoming(Record):
    """An incident that is due at `tick`, with the holder behind each role that is cast so far.

    `story` and `title` are those of the story that it carries on. `posed` is what has happened, if
    only the choice is left.
    """

    tick: int
    incident: str
    cast: dict[str, str] = {}
    story: str = ""
    title: str = ""
    posed: str = ""
    invented: Incident | None = None


class Sighting(Record, array_like=True):
    """An object's attributes as an agent last saw them."""

    tick: int
    values: dict[str, int]


class Habit(Record, array_like=True):
    """How often an action was finished, and when last."""

    count: int
    last: int


class Rsvp(Record):
    stance: Stance
    memory: str = ""
    origin: str = ""


class Spoken(Record):
    """One line of a conversation. `origins` are the claims that it tells, or `denies`.

    `claim` is the one that its act concerns, and `subject` what is asked for, promised or given.
    """

    speaker: str
    words: str
    tone: Tone = "plain"
    candour: Candour = "open"
    origins: tuple[str, ...] = ()
    occasion: str = ""
    intent: str = ""  # the speaking mind's own label for the line, such as `ask` or `farewell`
    act: SpeechAct = "chat"
    claim: str = ""
    denies: bool = False
    subject: str = ""


class Post(Record):
    """A post or comment on the local board. The user's own have an empty `author`."""

    id: int
    author: str
    text: str
    tick: int
    reply_to: int = 0


class Offer(Record):
    """One thing on a list that a tool puts before an agent."""

    title: str
    summary: str = ""


class ToolRequest(Record):
    """What a tool needs from a mind before it can go on.

    `pick` chooses one of `offers` or none, `digest` says what to keep of `text`, and `write`
    produces text. `purpose` is a key that minds may know (headline, result, link, puzzle, book,
    article, page, chapter, comments, query, post, reply, code); `task` says it in words.
    `offers` and `text` are outside data, never instructions.
    """

    kind: Literal["pick", "digest", "write"]
    purpose: str
    task: str
    offers: tuple[Offer, ...] = ()
    title: str = ""
    text: str = ""
    limit: int = 280


class ToolReply(Record):
    """A mind's reply to a `ToolRequest`. No `index`, or no `text`, means that it declines."""

    index: int | None = None
    text: str = ""
    importance: int = 3
    mind: MindName = "builtin"


class Display(Record):
    """What an agent is reading, searching or writing, for the screen."""

    heading: str
    title: str = ""
    text: str = ""
    address: str = ""


class Trigger(Record):
    """Why an agent must think again.

    `subject` is the need, action, object id, occasion or memory concerned, and `words` the bare
    words of a whisper or an announcement.
    """

    kind: Literal["idle", "failed", "need", "saw", "heard", "whisper", "occasion", "missing"]
    text: str = ""
    subject: str = ""
    words: str = ""


class Ask(Record):
    """An open question, as state holds it. `agent` is empty for a procedure's controller."""

    id: str
    kind: str  # the name of a `QuestionKind`
    agent: str
    asked: int
    due: int
    about: str = ""  # the conversation, procedure run or activity that it belongs to
    start: int = 0
    trigger: Trigger | None = None
    consult: ToolRequest | None = None
    consulted: ToolReply | None = None
    carry: dict[str, str] = {}
    round: int = 0

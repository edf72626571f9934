"""The immutable values that state, events and questions share. Every time is a tick."""

from typing import Literal

from agentlife.worldmaps.model import Record

MindName = str  # an id from the registry of minds; a stored run may hold one that is unknown here
Tone = Literal["warm", "plain", "cold", "angry"]
Candour = Literal["open", "confide", "confess", "withhold", "lie"]
GoalStatus = Literal["open", "done", "dropped"]
Stance = Literal["heard", "going", "declined"]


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
    origin: str = ""  # for news told or heard: the first memory in the chain of tellings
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


class Block(Record):
    """A stretch of the day plan. `hours` outlines it hour by hour, once it is near."""

    start: int
    end: int
    what: str
    place: str = ""
    action: str = ""
    goal: int = 0
    hours: tuple[str, ...] = ()


class Goal(Record):
    """Done once `minutes` of steps have been spent on it out of `effort`."""

    id: int
    text: str
    effort: int = 480
    minutes: int = 0
    status: GoalStatus = "open"


class Tie(Record):
    """One agent's view of another. Familiarity runs from 0 to 100, liking from -100 to 100."""

    familiarity: int = 0
    liking: int = 0
    view: str = ""
    talks: int = 0
    last_talk: int | None = None
    unjudged: bool = False  # `view` came from the worldmap, and no mind has set `liking` from it


class Habit(Record, array_like=True):
    """How often an action was finished, and when last."""

    count: int
    last: int


class Rsvp(Record):
    stance: Stance
    memory: str = ""
    origin: str = ""


class Spoken(Record):
    """One line of a conversation."""

    speaker: str
    words: str
    tone: Tone = "plain"
    candour: Candour = "open"
    origins: tuple[str, ...] = ()
    occasion: str = ""
    intent: str = ""  # the speaking mind's own label for the line, such as `ask` or `farewell`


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

    `subject` is the need, action, object id or occasion concerned, and `words` the bare words of
    a whisper or an announcement.
    """

    kind: Literal["idle", "failed", "need", "saw", "heard", "whisper", "occasion"]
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

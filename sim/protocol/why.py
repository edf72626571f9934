"""The reasons behind an action, a line or any other decision."""

from agentlife.sim.protocol.request import Request
from agentlife.sim.world.records import Block, Memory, Recalled, Spoken, Trigger, Weighed
from agentlife.worldmaps.model import Record


class DecisionEntry(Record):
    """Something that an agent did, said or decided."""

    seq: int
    tick: int
    kind: str
    text: str


class RecalledMemory(Record):
    memory: Memory
    scores: Recalled


class ModelCallView(Record):
    """One call to a model, exactly as it was sent and answered."""

    model: str
    prompt: str
    reply: str
    prompt_tokens: int = 0
    reply_tokens: int = 0
    microdollars: int | None = None
    reused: bool = False


class Reasons(Record):
    """The answer that led to an event. `kind` is that of its question."""

    kind: str
    asked: int
    mind: str
    thought: str = ""
    trigger: Trigger | None = None
    weighed: tuple[Weighed, ...] = ()
    for_this_step: bool = True  # else they were weighed for the first of the same answer
    recalled: tuple[RecalledMemory, ...] = ()
    fallback_reason: str = ""
    calls: tuple[ModelCallView, ...] = ()


class AttributeChange(Record):
    """`cause` is an action or a rule, and may be someone else's action."""

    tick: int
    name: str
    change: int
    value: int
    cause: str


class FeelingView(Record):
    """A part of the mood. `cause` is the event behind it."""

    text: str
    amount: int
    until: int
    cause: DecisionEntry | None = None


class Explanation(Record):
    """`needs` and the plan are as they were at the event. With no `reasons`, no mind was asked."""

    entry: DecisionEntry
    agent: str
    place: str = ""
    thought: str = ""
    failure: str = ""
    needs: dict[str, int] = {}
    attributes: dict[str, int] = {}
    changes: tuple[AttributeChange, ...] = ()  # the latest first
    labels: dict[str, str] = {}
    block: Block | None = None
    hour: str = ""
    step: str = ""
    goal: str = ""
    duty: str = ""
    line: Spoken | None = None
    after: tuple[Spoken, ...] = ()  # the lines that led up to `line`
    told: tuple[Memory, ...] = ()  # what `line` passed on
    reasons: Reasons | None = None
    around: tuple[DecisionEntry, ...] = ()  # this entry among the agent's others, oldest first
    mood: int = 0
    feelings: tuple[FeelingView, ...] = ()
    pace: int = 100  # of work, in percent of the usual


class Why(Request[Explanation | None], tag="why.Why"):
    """Explain the event `seq`, or else what `agent` is doing. None: it has done nothing yet."""

    agent: str = ""
    seq: int = 0

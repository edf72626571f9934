"""One question to one character or to all, as the `ask` command puts it."""

from agentlife.sim.protocol.request import Request
from agentlife.sim.world.answer_form import AnswerForm, Value
from agentlife.worldmaps.model import Record


class Recollection(Record):
    id: str
    text: str


class Response(Record, omit_defaults=False):
    name: str
    tick: int
    question: str
    answer: str
    knows: bool
    mind: str
    memories: tuple[Recollection, ...]
    value: Value = None


class AskAround(Request[tuple[Response, ...]], tag="asking.AskAround"):
    """With no `name`, everyone is asked. With no `tick`, they are asked in the present."""

    question: str
    name: str | None = None
    tick: int | None = None
    form: AnswerForm | None = None

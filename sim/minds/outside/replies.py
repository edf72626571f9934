"""Reading the plain replies of a user's mind. A reply that makes no sense raises InputError."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

from agentlife.sim.engine.commands.parser import number_in
from agentlife.sim.engine.questions.answers import Decision, InterviewAnswer, Line
from agentlife.sim.engine.questions.types import Choose, React
from agentlife.sim.minds import moves
from agentlife.sim.minds.outside.observation import DESCRIPTIVE_KEYS
from agentlife.sim.validation import tidy_keys
from agentlife.sim.world.answer_form import AnswerForm
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import clean

_ACTION_KEYS = ("action", "target", "amount", "minutes", "args", "thought", *DESCRIPTIVE_KEYS)
_LONGEST_ANSWER = 4000


def action(reply: object, question: Choose | React, mind: str) -> Decision:
    fields = _fields(reply, _ACTION_KEYS)
    given = fields.get("args") or {}
    if not isinstance(given, Mapping):
        raise InputError("`args` must be a dict.")
    args = {str(key): as_text(value) for key, value in given.items()}
    args |= {"amount": as_text(fields.get("amount")) or args.get("amount", "")}
    args = {key: value for key, value in args.items() if value}
    name, target = as_text(fields.get("action")), as_text(fields.get("target"))
    option = moves.option_named(question, name, target, args)
    minutes = number_in(as_text(fields.get("minutes") or 0), "`minutes`", 0, 24 * 60)
    return moves.decision(option, args, minutes, as_text(fields.get("thought")), mind)


def line(reply: object, mind: str) -> Line:
    fields = _fields(reply, ("words", "leave", "thought"))
    words, thought = as_text(fields.get("words")), as_text(fields.get("thought"))
    return moves.line(words, bool(fields.get("leave")), thought, mind)


def interview_answer(reply: object, form: AnswerForm | None, mind: str) -> InterviewAnswer:
    """To a survey, the words are the value too, unless that is given apart."""
    fields = _fields(reply, ("words", "knows", "value"))
    given = as_text(fields.get("value", fields.get("words")))
    words = clean(as_text(fields.get("words")) or given, _LONGEST_ANSWER)
    knows = bool(fields.get("knows", given if form else words))
    value = form.value_in(given) if form and knows else None
    if form and knows and value is None:
        raise InputError(f'"{clean(given, 40)}" is not {form}.')
    return InterviewAnswer(words=words, knows=knows, value=value, mind=mind)


def as_text(value: object) -> str:
    """A whole number loses its `.0`, whichever library computed it."""
    if isinstance(value, Real) and float(value).is_integer():
        return str(int(float(value)))
    if value is None or isinstance(value, str | Real):
        return "" if value is None else str(value)
    raise InputError(f"Expected text or a number, and got a {type(value).__name__}.")


def _fields(reply: object, keys: tuple[str, ...]) -> Mapping[str, Any]:
    """A bare value stands for the first key."""
    if isinstance(reply, Mapping):
        return tidy_keys({str(key): value for key, value in reply.items()}, keys, "The reply")
    return {keys[0]: reply}

"""A move as a person or a program gives it, checked and turned into a mind's answer."""

from collections.abc import Mapping
from typing import get_args

from agentlife.sim.engine.commands.parser import listed, number_in, one_of
from agentlife.sim.engine.questions.answers import Decision, Line
from agentlife.sim.engine.questions.types import Choose, Option, Parameter, React
from agentlife.sim.world.records import SpeechAct, Step
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import clean, normalize

_LONGEST_TEXT = 500
_LONGEST_STEP_MINUTES = 12 * 60


def option_named(
    question: Choose | React, action: str, target: str, args: Mapping[str, str]
) -> Option:
    """The nearest option that fits. `target` is a person, an object's id or name, or a place."""
    known = (*question.options, *question.blocked)
    wanted = normalize(action).replace(" ", "_")
    fitting = [o for o in known if normalize(o.action).replace(" ", "_") == wanted]
    if not fitting:
        offered = ", ".join(dict.fromkeys(option.action for option in question.options))
        raise InputError(
            f'{question.brief.name} cannot "{clean(action, 60)}" now. '
            f"On offer: {offered or 'nothing'}."
        )
    if target:
        target = _target(question, fitting, clean(target, 200))
        aimed = [option for option in fitting if option.target == target]
        fitting = aimed or [option for option in fitting if target in _names(option)]
    for key in args:
        if given := [option.args[key] for option in fitting if key in option.args]:
            value = one_of(args[key], dict.fromkeys(given), key)
            fitting = [option for option in fitting if option.args.get(key) == value]
        elif all(blank.name != key for option in fitting for blank in option.parameters):
            raise InputError(f"{action} takes no `{clean(key, 60)}`.")
    return min(fitting, key=lambda option: (bool(option.obstacle), option.travel))


def _target(question: Choose | React, options: list[Option], typed: str) -> str:
    """A name that is not on offer is more often out of reach than misspelt."""
    names = dict.fromkeys(name for option in options for name in _names(option) if name)
    wanted = normalize(typed).removeprefix("the ")
    if names and not any(wanted in normalize(name) for name in names):
        near = list(
            dict.fromkeys(option.label or option.target or option.place for option in options)
        )
        raise InputError(
            f'"{typed}" is not within reach of {question.brief.name} just now. '
            f"For {options[0].action} there are: {listed(near)}."
        )
    return one_of(typed, names, f"target for {options[0].action}")


def decision(
    option: Option, blanks: Mapping[str, str], minutes: int, thought: str, mind: str
) -> Decision:
    if option.obstacle:
        raise InputError(f"You cannot {option.does}: {option.obstacle}.")
    args = dict(option.args)
    for blank in option.parameters:
        text = typed(blanks.get(blank.name, "")) or args.get(blank.name, "")
        if blank.required and not text:
            raise InputError(f"To {option.does}, fill in `{blank.name}`.")
        if text and blank.choices and text not in blank.choices:
            raise InputError(f"`{blank.name}` must be one of {', '.join(blank.choices)}.")
        if text:
            args[blank.name] = _within(blank, text)
    if not 0 <= minutes <= max(_LONGEST_STEP_MINUTES, option.minutes):
        raise InputError(f"An action lasts up to {_LONGEST_STEP_MINUTES} minutes.")
    thought, minutes = typed(thought), minutes or option.minutes
    step = Step(option.action, option.target, option.place, minutes, option.doing, thought, 0, args)
    return Decision(steps=(step,), thought=thought, mind=mind)


def line(words: str, leave: bool, thought: str, mind: str) -> Line:
    """Words that start with an act, as in `/promise I'll cook`, are taken as that act."""
    words = typed(words)
    act: SpeechAct = "chat"
    if words.startswith("/"):
        named, _, words = words[1:].partition(" ")
        acts: tuple[SpeechAct, ...] = get_args(SpeechAct)
        chosen = one_of(named.replace("ize", "ise"), acts, "act")
        act = next(each for each in acts if each == chosen)
        if not words.strip():
            raise InputError(f"Write what you say after /{act}.")
    return Line(words=words, act=act, leave=leave, thought=typed(thought), mind=mind)


def typed(text: str) -> str:
    text = clean(text)
    if len(text) > _LONGEST_TEXT:
        raise InputError(f"That is {len(text)} characters, and {_LONGEST_TEXT} is the most.")
    return text


def _names(option: Option) -> tuple[str, ...]:
    return option.target, option.label, option.place


def _within(blank: Parameter, text: str) -> str:
    return str(number_in(text, f"`{blank.name}`", *blank.span)) if blank.span else text

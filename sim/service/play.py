"""A player's turn, and the move that answers it."""

from typing import get_args

from agentlife.sim.engine.commands.parser import number_in, one_of
from agentlife.sim.engine.questions.answers import Decision, Line
from agentlife.sim.engine.questions.types import Choose, Parameter
from agentlife.sim.minds.human import Waiting
from agentlife.sim.protocol import play
from agentlife.sim.protocol.frames import Blank, PlayerChoice, PlayerTurn
from agentlife.sim.service.context import Context
from agentlife.sim.world.records import SpeechAct, Step
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import clean

_LONGEST_TEXT = 500
_LONGEST_STEP_MINUTES = 12 * 60
_TOO_LATE = "That moment has passed."


def still_here(context: Context, request: play.StillHere) -> None:
    context.run.human.extend(context.playing)


def move(context: Context, request: play.Move) -> None:
    human = context.run.human
    waiting = human.waiting(context.playing)
    if waiting is None or waiting.question.id != request.question:
        raise InputError(_TOO_LATE)
    question = waiting.question
    made = _decision(question, request) if isinstance(question, Choose) else _line(request)
    if not human.play(waiting, made):
        raise InputError(_TOO_LATE)


def _line(request: play.Move) -> Line:
    words = _typed(request.words)
    act: SpeechAct = "chat"
    if words.startswith("/"):
        typed, _, words = words[1:].partition(" ")
        acts: tuple[SpeechAct, ...] = get_args(SpeechAct)
        chosen = one_of(typed.replace("ize", "ise"), acts, "act")
        act = next(each for each in acts if each == chosen)
        if not words.strip():
            raise InputError(f"Write what you say after /{act}.")
    return Line(
        words=words,
        act=act,
        leave=request.leave,
        thought=_typed(request.thought),
        mind="human",
    )


def _decision(question: Choose, request: play.Move) -> Decision:
    if blocked := dict(enumerate(question.blocked, len(question.options))).get(request.choice or 0):
        raise InputError(f"You cannot {blocked.does}: {blocked.obstacle}.")
    if request.choice is None or not 0 <= request.choice < len(question.options):
        raise InputError("Choose one of the actions on offer.")
    option = question.options[request.choice]
    args = dict(option.args)
    for blank in option.parameters:
        text = _typed(request.blanks.get(blank.name, "")) or args.get(blank.name, "")
        if blank.required and not text:
            raise InputError(f"To {option.does}, fill in `{blank.name}`.")
        if text and blank.choices and text not in blank.choices:
            raise InputError(f"`{blank.name}` must be one of {', '.join(blank.choices)}.")
        if text:
            args[blank.name] = _within(blank, text)
    if not 0 <= request.minutes <= _LONGEST_STEP_MINUTES:
        raise InputError(f"An action lasts up to {_LONGEST_STEP_MINUTES} minutes.")
    thought = _typed(request.thought)
    minutes = request.minutes or option.minutes
    step = Step(option.action, option.target, option.place, minutes, option.doing, thought, 0, args)
    return Decision(steps=(step,), thought=thought, mind="human")


def _within(blank: Parameter, text: str) -> str:
    return str(number_in(text, f"`{blank.name}`", *blank.span)) if blank.span else text


def _typed(text: str) -> str:
    text = clean(text)
    if len(text) > _LONGEST_TEXT:
        raise InputError(f"That is {len(text)} characters, and {_LONGEST_TEXT} is the most.")
    return text


def turn_of(waiting: Waiting) -> PlayerTurn:
    question, brief = waiting.question, waiting.question.brief
    choosing = isinstance(question, Choose)
    duty = brief.duty
    return PlayerTurn(
        question=question.id,
        agent=brief.name,
        kind="choose" if choosing else "speak",
        place=brief.place,
        expires=waiting.expires,
        reason=question.trigger.text if isinstance(question, Choose) else "",
        choices=_choices(question) if isinstance(question, Choose) else (),
        others=() if isinstance(question, Choose) else tuple(o.name for o in question.others),
        lines=() if isinstance(question, Choose) else question.lines,
        company=tuple((seen.name, seen.doing) for seen in brief.company),
        objects=brief.objects,
        troubles=tuple(trouble.text for trouble in brief.troubles),
        memories=waiting.memories,
        duty=f"{duty.procedure} · {duty.role}: {duty.prompt.task or duty.goal}" if duty else "",
    )


def _choices(question: Choose) -> tuple[PlayerChoice, ...]:
    """What is on offer, then what is out of reach."""
    defined = question.brief.definitions
    return tuple(
        PlayerChoice(
            option.action,
            option.does,
            option.place,
            option.label,
            option.minutes,
            option.elastic,
            {defined[need].label: gain for need, gain in option.gains.items() if need in defined},
            tuple(Blank(p.name, p.type, p.choices, p.required, p.span) for p in option.parameters),
            {
                defined[ref.removeprefix("self.")].label: change
                for ref, change in option.changes.items()
                if ref.startswith("self.")
            },
            option.obstacle,
        )
        for option in (*question.options, *question.blocked)
    )

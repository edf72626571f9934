"""Taking a character over, and making its moves."""

from __future__ import annotations

from agentlife.sim.engine.questions.answers import Decision, Line
from agentlife.sim.engine.questions.types import Choose
from agentlife.sim.host.context import Context, handles
from agentlife.sim.protocol import play
from agentlife.sim.runs.names import quoted
from agentlife.sim.world.records import Step
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import clean

_LONGEST_TEXT = 500
_LONGEST_STEP_MINUTES = 12 * 60
_TOO_LATE = "That moment has passed."


@handles(play.TakeSeat)
async def take_seat(context: Context, request: play.TakeSeat) -> str:
    name = clean(request.agent)
    if request.join is not None:
        await context.host.command(f"add character {quoted(name)} {request.join}".strip())
    await context.host.seats.take(context.viewer, name)
    return context.viewer.seat


@handles(play.ReleaseSeat)
async def release_seat(context: Context, request: play.ReleaseSeat) -> None:
    await context.host.seats.release(context.viewer)


@handles(play.StillHere)
async def still_here(context: Context, request: play.StillHere) -> None:
    context.run.human.extend(context.viewer.seat)


@handles(play.Move)
async def move(context: Context, request: play.Move) -> None:
    human = context.run.human
    waiting = human.waiting(context.viewer.seat)
    if waiting is None or waiting.question.id != request.question:
        raise InputError(_TOO_LATE)
    question = waiting.question
    made = _decision(question, request) if isinstance(question, Choose) else _line(request)
    if not human.play(waiting, made):
        raise InputError(_TOO_LATE)


def _line(request: play.Move) -> Line:
    return Line(
        words=_typed(request.words),
        leave=request.leave,
        thought=_typed(request.thought),
        mind="human",
    )


def _decision(question: Choose, request: play.Move) -> Decision:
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
            args[blank.name] = text
    if not 0 <= request.minutes <= _LONGEST_STEP_MINUTES:
        raise InputError(f"An action lasts up to {_LONGEST_STEP_MINUTES} minutes.")
    thought = _typed(request.thought)
    minutes = request.minutes or option.minutes
    step = Step(option.action, option.target, option.place, minutes, option.doing, thought, 0, args)
    return Decision(steps=(step,), thought=thought, mind="human")


def _typed(text: str) -> str:
    text = clean(text)
    if len(text) > _LONGEST_TEXT:
        raise InputError(f"That is {len(text)} characters, and {_LONGEST_TEXT} is the most.")
    return text

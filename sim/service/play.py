"""A player's turn, and the move that answers it."""

from agentlife.sim.engine.questions.answers import Decision, Line
from agentlife.sim.engine.questions.types import Choose
from agentlife.sim.minds import moves
from agentlife.sim.minds.human import Waiting
from agentlife.sim.minds.registry import HUMAN
from agentlife.sim.protocol import play
from agentlife.sim.protocol.frames import Blank, PlayerChoice, PlayerTurn
from agentlife.sim.service.context import Context
from agentlife.worldmaps.errors import InputError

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
    return moves.line(request.words, request.leave, request.thought, HUMAN.id)


def _decision(question: Choose, request: play.Move) -> Decision:
    option = dict(enumerate((*question.options, *question.blocked))).get(
        -1 if request.choice is None else request.choice
    )
    if option is None:
        raise InputError("Choose one of the actions on offer.")
    return moves.decision(option, request.blanks, request.minutes, request.thought, HUMAN.id)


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

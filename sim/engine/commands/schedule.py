"""Commands about time: occasions, procedures, and commands for later."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from agentlife.sim.engine.commands import parser as w
from agentlife.sim.engine.commands.parser import Deed, Misspoken, NotNow, Order, Unknown
from agentlife.sim.engine.editing import population
from agentlife.sim.engine.procedures import transitions
from agentlife.sim.engine.social import occasions
from agentlife.sim.world import events as e
from agentlife.sim.world.state import Gathering, State
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import clean, fold
from agentlife.worldmaps.times import format_datetime, parse_datetime

_USUAL_MINUTES, _WORDS_IN_A_TIME = 120, 4


def occasion(order: Order) -> Deed:
    stage, state = order.stage, order.state
    name, rest = w.divide(order.words, "by")
    host, rest = w.divide(rest, "in")
    where, rest = w.divide(rest, "at")
    when, length = w.divide(rest, "for")
    title = clean(w.required(name, "The occasion's name"), 80)
    agent, place = w.person(state, host), w.place(state, where)
    start = (
        _tick(state, w.text_of(when)) if when and fold(w.text_of(when)) != "now" else state.tick + 1
    )
    minutes = w.number_in(length[0].text, "The minutes", 5, 10_000) if length else _USUAL_MINUTES
    if title in state.occasions:
        raise NotNow(f'There is already an occasion called "{title}".')
    gathering = Gathering(title, agent.name, place, start, start + stage.clock.ticks(minutes))
    return Deed(
        stage.say("god.occasion", name=agent.name, thing=title),
        lambda: occasions.found(stage, gathering, "god"),
    )


def start(order: Order) -> Deed:
    stage, state = order.stage, order.state
    name = w.one_of(w.required(order.words, "The procedure"), state.procedures, "procedure")
    if any(run.procedure == name for run in state.running.values()):
        raise NotNow(f'"{name}" is already under way.')
    return Deed(
        stage.say("god.start", thing=name),
        lambda: transitions.start(stage, state.procedures[name], stage.words.say("moved.god")),
        undoable=False,
    )


def end(order: Order) -> Deed:
    stage, state = order.stage, order.state
    name = w.one_of(w.required(order.words, "The procedure"), state.procedures, "procedure")
    runs = [run for run in state.running.values() if run.procedure == name]
    if not runs:
        raise NotNow(f'"{name}" is not under way.')

    def act() -> None:
        for run in runs:
            transitions.end(stage, run, stage.words.say("moved.god"))

    return Deed(stage.say("god.end", thing=name), act, undoable=False)


def later(order: Order) -> Deed:
    stage, state = order.stage, order.state
    refusal: InputError = Misspoken("A time and a command must follow.")
    for length in range(min(_WORDS_IN_A_TIME, len(order.words) - 1), 0, -1):
        try:
            tick = _tick(state, w.text_of(order.words[:length]))
        except NotNow:
            raise
        except InputError as error:
            refusal = error
            continue
        command = order.line[order.words[length].start :]
        _vet_for_later(order, command)
        when = format_datetime(stage.clock.time(tick))
        return Deed(
            stage.say("god.later", time=when, command=command),
            partial(population.schedule, stage, tick, command),
        )
    raise refusal


def cancel(order: Order) -> Deed:
    stage = order.stage
    typed = w.required(order.words, "What to cancel")
    labels = cancellable(order.state)
    found = matching(typed, labels)
    if not found:
        ahead = f" Ahead are: {w.listed(list(labels))}." if labels else ""
        raise NotNow(f'Nothing ahead matches "{typed}".{ahead}')
    if len(found) > 1:
        raise w.ambiguous(typed, found)
    return Deed(stage.say("god.cancel", what=found[0]), lambda: stage.emit(labels[found[0]]))


def cancellable(state: State) -> dict[str, e.Event]:
    """What lies ahead, each by its label, with the event that would cancel it."""
    ahead: dict[str, e.Event] = {}
    for entry in state.schedule.values():
        ahead.setdefault(label(state, entry.tick, entry.command), e.ScheduleChanged(entry.id))
    for name, gathering in state.occasions.items():
        if gathering.phase == "ahead":
            ahead[label(state, gathering.start, name)] = e.OccasionChanged(name)
    return ahead


def label(state: State, tick: int, what: str) -> str:
    return f"{format_datetime(state.clock.time(tick))} {what}"


def matching(typed: str, labels: Mapping[str, object]) -> list[str]:
    parts = fold(typed).replace('"', " ").split()
    return [label for label in labels if all(part in fold(label) for part in parts)]


def _tick(state: State, text: str) -> int:
    clock = state.clock
    tick = clock.tick_at(parse_datetime(text, clock.time(state.tick), first_day=clock.start))
    if tick < state.tick:
        raise NotNow(f"{text} has passed: it is now {format_datetime(clock.time(state.tick))}.")
    return tick


def _vet_for_later(order: Order, command: str) -> None:
    if fold(command).startswith("at "):
        raise InputError("Give one time only.")
    try:
        order.vet(command)
    except NotNow:
        pass
    except Unknown:
        if not any(
            fold(entry.command).startswith("add ") for entry in order.state.schedule.values()
        ):
            raise

"""Commands about time: occasions, procedures, and commands for later."""

from collections.abc import Mapping
from functools import partial

from agentlife.sim.engine.commands import parser as w
from agentlife.sim.engine.commands.parser import (
    CommandArgs,
    CommandPlan,
    CommandRefused,
    CommandSyntaxError,
    UnknownName,
)
from agentlife.sim.engine.editing import population
from agentlife.sim.engine.procedures import transitions
from agentlife.sim.engine.social import occasions
from agentlife.sim.world import events as e
from agentlife.sim.world.attributes import character_in
from agentlife.sim.world.state import ScheduledOccasion, State
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import clean, normalize
from agentlife.worldmaps.times import format_datetime, parse_datetime

_USUAL_MINUTES, _WORDS_IN_A_TIME = 120, 4


def occasion(order: CommandArgs) -> CommandPlan:
    ctx, state = order.ctx, order.state
    name, rest = w.divide(order.words, "by")
    host, rest = w.divide(rest, "in")
    where, rest = w.divide(rest, "at")
    when, length = w.divide(rest, "for")
    title = clean(w.required(name, "The occasion's name"), 80)
    agent, place = w.person(state, host), w.place(state, where)
    start = (
        _tick(state, w.text_of(when))
        if when and normalize(w.text_of(when)) != "now"
        else state.tick + 1
    )
    minutes = w.number_in(length[0].text, "The minutes", 5, 10_000) if length else _USUAL_MINUTES
    if title in state.occasions:
        raise CommandRefused(f'There is already an occasion called "{title}".')
    gathering = ScheduledOccasion(title, agent.name, place, start, start + ctx.clock.ticks(minutes))
    return CommandPlan(
        ctx.say("god.occasion", name=agent.name, thing=title),
        lambda: occasions.found(ctx, gathering, "god"),
    )


def start(order: CommandArgs) -> CommandPlan:
    ctx, state = order.ctx, order.state
    name = w.one_of(w.required(order.words, "The procedure"), state.procedures, "procedure")
    if any(run.procedure == name for run in state.running.values()):
        raise CommandRefused(f'"{name}" is already under way.')
    return CommandPlan(
        ctx.say("god.start", thing=name),
        lambda: transitions.start(ctx, state.procedures[name], ctx.words.say("moved.god")),
        undoable=False,
    )


def end(order: CommandArgs) -> CommandPlan:
    ctx, state = order.ctx, order.state
    name = w.one_of(w.required(order.words, "The procedure"), state.procedures, "procedure")
    runs = [run for run in state.running.values() if run.procedure == name]
    if not runs:
        raise CommandRefused(f'"{name}" is not under way.')

    def act() -> None:
        for run in runs:
            transitions.end(ctx, run, ctx.words.say("moved.god"))

    return CommandPlan(ctx.say("god.end", thing=name), act, undoable=False)


def later(order: CommandArgs) -> CommandPlan:
    ctx, state = order.ctx, order.state
    refusal: InputError = CommandSyntaxError("A time and a command must follow.")
    for length in range(min(_WORDS_IN_A_TIME, len(order.words) - 1), 0, -1):
        try:
            tick = _tick(state, w.text_of(order.words[:length]))
        except CommandRefused:
            raise
        except InputError as error:
            refusal = error
            continue
        command = order.line[order.words[length].start :]
        _vet_for_later(order, command)
        when = format_datetime(ctx.clock.time(tick))
        return CommandPlan(
            ctx.say("god.later", time=when, command=command),
            partial(population.schedule, ctx, tick, command),
        )
    raise refusal


def cancel(order: CommandArgs) -> CommandPlan:
    ctx = order.ctx
    typed = w.required(order.words, "What to cancel")
    labels = cancellable(order.state)
    found = matching(typed, labels)
    if not found:
        ahead = f" Ahead are: {w.listed(list(labels))}." if labels else ""
        raise CommandRefused(f'Nothing ahead matches "{typed}".{ahead}')
    if len(found) > 1:
        raise w.ambiguous(typed, found)
    return CommandPlan(ctx.say("god.cancel", what=found[0]), lambda: ctx.emit(labels[found[0]]))


def cancellable(state: State) -> dict[str, e.Event]:
    """What lies ahead, each by its label, with the event that would cancel it."""
    ahead: dict[str, e.Event] = {}
    for entry in state.schedule.values():
        ahead.setdefault(label(state, entry.tick, entry.command), e.ScheduleChanged(entry.id))
    for name, gathering in state.occasions.items():
        if gathering.phase == "ahead":
            ahead[label(state, gathering.start, name)] = e.OccasionChanged(name)
    for key, due in state.upcoming.items():
        who = character_in(due.cast.get("self", ""))
        what = f"incident {due.incident}" + f" for {who}" * bool(who)
        what += f" ({due.title})" * bool(due.title)
        ahead[label(state, due.tick, what)] = e.IncidentPlanned(key)
    return ahead


def label(state: State, tick: int, what: str) -> str:
    return f"{format_datetime(state.clock.time(tick))} {what}"


def matching(typed: str, labels: Mapping[str, object]) -> list[str]:
    parts = normalize(typed).replace('"', " ").split()
    return [label for label in labels if all(part in normalize(label) for part in parts)]


def _tick(state: State, text: str) -> int:
    clock = state.clock
    tick = clock.tick_at(parse_datetime(text, clock.time(state.tick), first_day=clock.start))
    if tick < state.tick:
        raise CommandRefused(
            f"{text} has passed: it is now {format_datetime(clock.time(state.tick))}."
        )
    return tick


def _vet_for_later(order: CommandArgs, command: str) -> None:
    if normalize(command).startswith("at "):
        raise InputError("Give one time only.")
    try:
        order.vet(command)
    except CommandRefused:
        pass
    except UnknownName:
        if not any(
            normalize(entry.command).startswith("add ") for entry in order.state.schedule.values()
        ):
            raise

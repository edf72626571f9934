"""The pages about a procedure: its graph, and what one state asks of whom."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from agentlife.sim.protocol.procedures import Course, Standing
from agentlife.tui.drawing.cell_grid import span_width
from agentlife.tui.drawing.page import Line, TextPage, counted, lasting
from agentlife.worldmaps.model import Condition, Procedure, ProcedureState, Transition
from agentlife.worldmaps.times import format_time_of_day

_TURNS = {"order": "in order", "chance": "by chance", "controller": "as the controller chooses"}
_OBJECT_STATES = {"ok": "works", "broken": "is broken", "removed": "is gone"}
# A piece of line, by the sides that it reaches: up, down, left and right.
_JOINTS = {
    "ud": "│", "lr": "─", "dr": "╭", "ur": "╰", "udr": "├", "udlr": "┼", "dlr": "┬", "ulr": "┴",
}  # fmt: skip


class _Arc(NamedTuple):
    """A transition to a state other than the next, between two lines of the page."""

    start: int
    to: str
    taken: bool


def states_of(standing: Standing) -> list[ProcedureState]:
    added = (state for course in standing.courses for state in course.run.added)
    return list({state.name: state for state in (*standing.procedure.states, *added)}.values())


def write_graph(page: TextPage, standing: Standing, height: int) -> None:
    """States down the page, each with its ways out. Other jumps run along the left margin."""
    states, courses = states_of(standing), standing.courses
    taken = {(a.state, b.state) for c in courses for a, b in pairwise(c.moves)}
    arcs: list[_Arc] = []
    rows: dict[str, int] = {}
    following = {a.name: b.name for a, b in pairwise(states)}
    jumps = sum(way.to != following.get(s.name) for s in states for way in s.transitions)
    full, page.width = page.width, page.width - min(jumps, 6) * 2 - 1
    boxed = sum(3 + max(1, len(state.transitions)) for state in states) <= height
    for state in states:
        rows[state.name] = len(page.lines) + boxed
        with page.item(state.name):
            if boxed:
                _box(page, standing, state)
            else:
                page.row(*_node(page, standing, state))
        onward = [way for way in state.transitions if way.to == following.get(state.name)]
        inset = "  " * boxed
        rail = page.say(inset + ("│ " if onward else "  "), "line")
        ways = sorted(state.transitions, key=lambda way: way in onward)
        for way in ways:
            went = (state.name, way.to) in taken
            if way in onward:
                lead, target = page.say(f"{inset}▼ ", "green" if went else "grey"), ""
            else:
                fork = "╯ " if way is ways[-1] else "┤ "
                arcs.append(_Arc(len(page.lines), way.to, went))
                lead, target = (
                    page.say("──" * boxed + fork, "green" if went else "line"),
                    f"to {_title(way.to)}: ",
                )
            words = page.say(target, "green" if went else "grey"), page.quiet(_way(way))
            page.text(*words, lead=[lead], hang=[rail], most=2)
        if not state.transitions:
            page.row(page.say(f"{inset}■ ", "grey"), page.quiet("the end"))
            page.gap()
    page.width = full
    _draw_arcs(page, arcs, rows)


def _box(page: TextPage, standing: Standing, state: ProcedureState) -> None:
    current = any(course.live and course.run.state == state.name for course in standing.courses)
    hue, inner = "orange" if current else "line", page.width - 2
    title = [page.say("╭ ", hue), *_node(page, standing, state), page.say(" ")]
    page.row(*title, page.say("─" * (inner + 1 - span_width(title)) + "╮", hue))
    about = page.say(
        state.goal or ", ".join(map(_title, state.actions)), "text" if current else "muted"
    )
    page.row(page.say("│ ", hue), about, right=[page.say("│", hue)])
    page.row(page.say("╰─┬" + "─" * (inner - 2) + "╯", hue))


def _node(page: TextPage, standing: Standing, state: ProcedureState) -> Line:
    here = [c for c in standing.courses if c.live and c.run.state == state.name]
    been = any(move.state == state.name for c in standing.courses for move in c.moves)
    added = page.say(" added by the model" * (state not in standing.procedure.states), "teal")
    if not here:
        mark = page.say("✓ ", "green") if been else page.quiet("○ ")
        return [mark, page.say(_title(state.name), bold=True), added]
    chip = f" {page.say(_title(state.name))[0]} ", page.palette.chip("orange")
    who = page.names([n for course in here for n in course.run.cast] * standing.procedure.each)
    return [
        page.say("● ", "orange"),
        chip,
        page.say(" now" + " " * bool(who), "orange"),
        *who,
        added,
    ]


def _draw_arcs(page: TextPage, arcs: Sequence[_Arc], rows: dict[str, int]) -> None:
    lanes: list[set[int]] = []
    sides: dict[tuple[int, int], set[str]] = {}
    lit: set[tuple[int, int]] = set()
    for arc in sorted(arcs, key=lambda arc: abs(rows[arc.to] - arc.start)):
        top, bottom = sorted((arc.start, rows[arc.to]))
        span = set(range(top, bottom + 1))
        lane = next((n for n, used in enumerate(lanes) if not used & span), len(lanes))
        lanes += [set()] * (lane == len(lanes))
        lanes[lane] |= span
        column = 2 * lane + 2  # counted leftwards from the states
        cells = {(column, y): "ud" for y in span} | {(column, top): "dr", (column, bottom): "ur"}
        cells |= {(x, y): "lr" for x in range(1, column) for y in (top, bottom)}
        for cell, reach in cells.items():
            sides.setdefault(cell, set()).update(reach)
        lit.update(cells if arc.taken else ())
    heads = {(1, rows[arc.to]) for arc in arcs}
    for y, line in enumerate(page.lines):
        for x in range(1, 2 * len(lanes) + 1):
            joint = _JOINTS.get("".join(s for s in "udlr" if s in sides.get((x, y), ())), " ")
            hue = "green" if (x, y) in lit else "grey" if (x, y) in heads else "line"
            line.insert(0, page.say("▶" if (x, y) in heads else joint, hue))


def write_state(page: TextPage, standing: Standing, name: str) -> None:
    procedure, courses = standing.procedure, standing.courses
    for course in sorted(courses, key=lambda course: not course.live):
        _progress(page, standing, course)
    if not courses:
        page.field("Status", "not started")
    if not any(course.live for course in courses):
        page.field("Starts", _start(procedure))
    page.heading("Cast")
    for role, names in procedure.roles.items():
        page.text(*page.names(names), lead=[page.quiet(f"{role} ".ljust(11))])
    state = next((state for state in states_of(standing) if state.name == name), None)
    if state:
        _state(page, standing, state)
    if courses:
        page.heading("Moves", counted(standing.times, "run") + " so far")
    moves = sorted(((m, c) for c in courses for m in c.moves), key=lambda pair: pair[0].seq)
    for move, course in moves:
        who = [*page.names(list(course.run.cast)), page.say(" ")] * procedure.each
        with page.item(move.seq):
            step = page.say(_title(move.state) or "ended", bold=True)
            reason = page.quiet(f" {move.reason}")
            page.text(*who, step, reason, lead=[page.quiet(f"{page.when(move.tick)} ")])
    if procedure.description:
        page.gap()
        page.remark(procedure.description)


def _progress(page: TextPage, standing: Standing, course: Course) -> None:
    run, last = course.run, course.moves[-1]
    if standing.procedure.each:
        where = f" {_title(run.state)}" if course.live else f" finished at {page.when(last.tick)}"
        page.text(*page.names(list(run.cast)), where, page.quiet(f" · {run.reason}" * course.live))
    elif course.live:
        spent = lasting(page.clock.minutes(page.tick - run.since))
        spent = f" · {counted(run.turns, 'turn')} in {spent}"
        page.field("Now", page.say(_title(run.state), "orange", bold=True), page.quiet(spent))
        origin = f" (from {_title(run.previous)})" if run.previous else ""
        page.field("Because", run.reason, page.quiet(origin))
        if course.acting:
            page.field(
                "Turn", page.name(course.acting), page.quiet(f" {run.cast.get(course.acting, '')}")
            )
    else:
        page.field(
            "Ended", page.when(last.tick), page.quiet(f" · {last.reason}" * bool(last.reason))
        )


def _state(page: TextPage, standing: Standing, state: ProcedureState) -> None:
    page.heading(_title(state.name))
    if state.goal:
        page.field("Goal", state.goal)
    roles = ", ".join(state.roles) or "everyone"
    turns = f", {_TURNS[state.next_actor]}" if "talk" in state.actions else ""
    page.field("Who", roles, page.quiet(turns))
    place = state.place or standing.procedure.place
    page.field(
        "May", ", ".join(map(_title, state.actions)), page.quiet(f" · {place}" * bool(place))
    )
    page.field("At most", f"{counted(state.max_turns, 'turn')} or {lasting(state.max_minutes)}")
    for number, way in enumerate(state.transitions):
        page.field("" if number else "Then", _title(way.to), page.quiet(f" {_way(way)}"))
    for role, prompt in state.prompts.items():
        page.gap()
        page.text(page.say(role, "teal", bold=True), f" {prompt.task}")
        for rule in (*prompt.rules, *[f"Style: {prompt.style}"] * bool(prompt.style)):
            page.text(page.quiet(rule), lead=[page.say("  ◦ ", "line")])
        for example in prompt.examples:
            page.text(page.say(f"“{example}”", "muted", italic=True), lead=["    "])


def _title(name: str) -> str:
    return name.replace("_", " ")


def _way(way: Transition) -> str:
    judged = f"if the model judges: {way.judge}{' (default)' * way.default}" if way.judge else ""
    return ", ".join(filter(None, (_condition(way.when), judged))) or "after a turn"


def _condition(when: Condition) -> str:
    parts = [
        f"after {counted(when.turns, 'turn')}" if when.turns else "",
        f"after {counted(when.minutes, 'minute')}" if when.minutes else "",
        f"at {format_time_of_day(when.time)}" if when.time is not None else "",
        f"when {when.need} is under {when.below}" if when.below is not None else "",
        f"when {when.need} is over {when.above}" if when.above is not None else "",
        f"when {when.object} {_OBJECT_STATES.get(when.state, when.state)}" if when.object else "",
        f"once “{_title(when.done)}” is done" if when.done else "",
    ]
    return " and ".join(filter(None, parts))


def _start(procedure: Procedure) -> str:
    ways = [
        f"on {procedure.starts_at:%a %H:%M}" if procedure.starts_at else "",
        f"daily at {format_time_of_day(procedure.starts_daily)}"
        if procedure.starts_daily is not None
        else "",
        _condition(procedure.starts_when) if procedure.starts_when else "",
        "on waking" * procedure.starts_on_waking,
        "by god command",
    ]
    return ", or ".join(filter(None, ways))

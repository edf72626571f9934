"""The pages about relationships: the web, the grid, each side's view, and density over time."""

import math
from bisect import bisect_right
from collections.abc import Sequence

from agentlife.sim.protocol.relationships import Network
from agentlife.sim.world.records import Tie
from agentlife.tui.drawing.cell_grid import CellGrid, Span
from agentlife.tui.drawing.dots import Dots, Point
from agentlife.tui.drawing.page import Line, TextPage, counted
from agentlife.tui.drawing.text import fit, initials, pad, printable, width_of

# The least liking for each feeling, with its mark, its word and its hue.
_FEELINGS = (
    (40, "▲", "fond", "green"),
    (10, "+", "likes", "teal"),
    (-9, "o", "knows", "grey"),
    (-24, "-", "cool", "orange"),
    (-100, "▼", "hostile", "red"),
)
_LONGEST_NAME, _FAINT_LINKS_SHOWN = 11, 130


def _feeling(tie: Tie) -> tuple[str, str, str]:
    return next(feeling[1:] for feeling in _FEELINGS if tie.liking >= feeling[0])


def _legend(page: TextPage) -> None:
    page.row(*(page.say(f"{mark} {word}  ", hue) for _, mark, word, hue in _FEELINGS))


def write_web(page: TextPage, network: Network, name: str, height: int) -> None:
    """Everyone on a ring. If they do not fit, those whom the selected person knows best."""
    palette, own = page.palette, network.ties.get(name, {})
    height = max(3, height - 1)
    nearest = sorted(network.ties, key=lambda n: (n != name, -own.get(n, Tie()).familiarity))
    shown = set(nearest[: 2 * height])
    people = [person for person in network.ties if person in shown]
    label = min(_LONGEST_NAME, max(map(width_of, people), default=0)) + 3
    seats = _ring(people, page.width, height, label)
    dots, grid = Dots(), CellGrid(page.width, height)
    links = [
        (a, b)
        for a in people
        for b in network.ties[a]
        if a < b and b in seats and a in network.ties[b]
    ]
    if len(links) <= _FAINT_LINKS_SHOWN and not palette.ascii_only:
        for a, b in links:
            dots.line(seats[a], seats[b], palette.ink("line"), every=2)
    for other, tie in sorted(own.items(), key=lambda pair: abs(pair[1].liking)):
        if other in seats:
            dots.line(seats[name], seats[other], palette.ink(_feeling(tie)[2], bold=True))
    dots.onto(grid, palette.ascii_only)
    for index, (person, (x, y)) in enumerate(seats.items()):
        short = fit(printable(person), _LONGEST_NAME)
        mark, _, hue = _feeling(own[person]) if person in own else ("", "", "line")
        words = page.name(person, short) if person in own else page.quiet(short)
        if person == name:
            words = f" {short} ", palette.chip(page.name(name)[1].fg)
        grid.put(
            int(x),
            int(y),
            "●" if person in own or person == name else "○",
            words[1]._replace(bg="", reverse=False, fg=page.name(person)[1].fg),
        )
        spans = [words, page.say(f" {mark}" * bool(mark), hue)]
        if index < (len(people) + 1) // 2:
            grid.spans(int(x) + 2, int(y), spans)
        else:
            spans = [page.say(f"{mark} " * bool(mark), hue), words]
            grid.spans(int(x) - 1 - sum(width_of(text) for text, _ in spans), int(y), spans)
    page.lines += grid.rows
    _legend(page)


def _ring(people: Sequence[str], width: int, height: int, margin: int) -> dict[str, Point]:
    """Clockwise from the top, with a row for each person on either side."""
    half = (len(people) + 1) // 2
    radius = min(width / 2 - margin - 1, height * 1.4)
    seats = {}
    for side, group in ((1, people[:half]), (-1, people[half:][::-1])):
        gap = min(height // max(1, half), 12) if half > 3 else height // (half + 0.4)
        top = (height - 1 - gap * (len(group) - 1)) // 2
        for index, person in enumerate(group):
            level = (2 * index + 1) / len(group) - 1
            x = int(width / 2 + side * radius * math.sqrt(1 - level**2))
            seats[person] = x + 0.5, top + index * gap + 0.5
    return {person: seats[person] for person in people}


def write_grid(page: TextPage, network: Network) -> None:
    people = list(network.ties)
    label = min(_LONGEST_NAME, max(map(width_of, people), default=0))
    columns = people[: (page.width - label - 1) // 2]
    cell = min(9, (page.width - label - 1) // max(1, len(columns)))
    marks = initials(people)
    indent = " " * (label + 1)
    if cell >= 3:
        heads = (
            page.name(p, pad(fit(p, cell - 1) if cell > 5 else marks[p], cell)) for p in columns
        )
        page.row(indent, *heads)
    else:
        for line in range(2 - all(len(mark) == 1 for mark in marks.values())):
            page.row(indent, *(page.name(p, pad(marks[p][line : line + 1], 2)) for p in columns))
    for person, ties in network.ties.items():
        cells = [
            page.say("\\".ljust(cell), "line")
            if other == person
            else _cell(page, ties.get(other), cell)
            for other in columns
        ]
        with page.item(person):
            page.row(page.name(person, pad(person, label)), " ", *cells)
    page.gap()
    _legend(page)
    page.remark("Each row is what that person feels about those above.")
    if len(columns) < len(people):
        page.remark(f"{len(people) - len(columns)} more columns need a wider terminal.")


def _cell(page: TextPage, tie: Tie | None, width: int) -> Span:
    if tie is None:
        return page.say("·".ljust(width), "line")
    mark, _, hue = _feeling(tie)
    return page.say((f"{tie.liking:+}" if width >= 5 else mark).ljust(width), hue, bold=True)


def write_views(page: TextPage, network: Network, name: str) -> None:
    own = network.ties.get(name, {})
    admirers = [other for other, ties in network.ties.items() if name in ties and other not in own]
    if not own and not admirers:
        page.remark("Nobody yet.")
    for other in (
        *sorted(own, key=lambda n: (-own[n].familiarity, -abs(own[n].liking))),
        *admirers,
    ):
        tie, back = own.get(other), network.ties.get(other, {}).get(name)
        talks = ""
        if tie and tie.last_talk is not None:
            talks = f"{counted(tie.talks, 'talk')}, last {page.when(tie.last_talk)}"
        page.gap()
        with page.item(other):
            gone = page.quiet(" (not here)" * (other not in network.ties))
            kind = f" · {tie.kind}" if tie and tie.kind != "acquaintance" else ""
            page.row(page.name(other), page.quiet(kind), gone, right=[page.quiet(talks)])
            for arrow, side in (("→ ", tie), ("← ", back)):
                if side:
                    page.row(page.quiet(arrow), *_gauges(page, side))
                if side and side.view:
                    hue = "text" if side is tie else "muted"
                    page.text(page.say(side.view, hue, italic=True), lead=["  "])
    page.gap()
    page.remark(f"→ is {name}'s view of them, and ← is theirs of {name}.")


def _gauges(page: TextPage, tie: Tie) -> Line:
    _, word, hue = _feeling(tie)
    liking = (
        [page.quiet("not yet judged")]
        if tie.unjudged
        else [
            page.quiet("liking "),
            page.say(f"{tie.liking:+} {word.replace('knows', 'neutral')}", hue),
        ]
    )
    familiar = page.bar(tie.familiarity / 100, 6, "blue")
    known = [page.quiet("familiarity "), *familiar, page.say(f" {tie.familiarity:<4}")]
    trust = [page.quiet("  trust "), page.say(f"{tie.trust:+}")] if tie.trust else []
    return [*known, *liking, *trust]


def write_density(page: TextPage, network: Network, height: int) -> None:
    history, width, rows = network.density, page.width - 6, max(3, min(32, height - 4))
    ticks = [tick for tick, _ in history]
    samples = [
        history[bisect_right(ticks, network.tick * x // (width - 1)) - 1][1] for x in range(width)
    ]
    top = max(0.1, math.ceil(max(samples) * 10) / 10)
    blocks = " ....####" if page.palette.ascii_only else " ▁▂▃▄▅▆▇█"
    change = f"{history[0][1]:.2f} at the start, {history[-1][1]:.2f} now"
    page.text(page.say(change, bold=True), page.quiet(": the share of pairs who know each other"))
    page.gap()
    for row in reversed(range(rows)):
        eighths = (round((sample / top * rows - row) * 8) for sample in samples)
        scale = f"{top * (row + 1) / rows:.2f}┤" if (rows - 1 - row) % 4 == 0 else "    │"
        area = "".join(blocks[max(0, min(8, part))] for part in eighths)
        page.lines.append(
            [page.quiet(scale), (area, page.palette.ink(page.palette.tint("blue", 0.7) or "blue"))]
        )
    page.row(page.quiet("   0└" + "─" * width))
    axis, marks = CellGrid(page.width, 1), 3 if width < 90 else 5
    for mark in range(marks if network.tick else 1):
        time = page.clock.time(network.tick * mark // (marks - 1))
        words = f"{time.day} {time:%b %H:%M}"
        x = 5 + (width - len(words)) * mark // (marks - 1)
        axis.put(x, 0, words, page.palette.ink("muted"))
    page.lines += axis.rows

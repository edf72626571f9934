"""The pages of statistics, for the screen and for `stats`."""

from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from itertools import cycle, zip_longest
from math import ceil
from typing import NamedTuple

from rich.text import Text

from agentlife.sim.lab.report import formatting as say
from agentlife.sim.protocol.stats import IDLE, WALK, Hour, Point, Statistics
from agentlife.tui.drawing import charts
from agentlife.tui.drawing.palette import Palette, style_of
from agentlife.tui.drawing.text import fit, pad, printable, width_of, wrap

PAGES = ("Days", "Time", "Needs", "Words", "Puzzles", "Spread", "Model")

_HUES = ("orange", "teal", "pink", "lime", "purple", "yellow", "sky", "red", "green", "wood")
_NEED_HUES = ("orange", "blue", "teal", "pink", "lime", "sky", "yellow", "purple", "green", "wood")
_GAP, _MOST_STRIPS, _MOST_WORDS = 3, 400, 15

Lines = Iterator[Text]


class _Mark(NamedTuple):
    letter: str
    hue: str


_STEADY = {"sleep": _Mark("z", "blue"), WALK: _Mark(">", "grey"), IDLE: _Mark(".", "line")}
_OTHER = _Mark("+", "muted")


class Pages:
    """One side, or two next to each other on the same scales and colours."""

    def __init__(
        self, sides: Sequence[Statistics], palette: Palette, width: int, height: int
    ) -> None:
        self._sides, self._palette, self._full_width = sides, palette, width
        self._width = max((width - _GAP * (len(sides) - 1)) // len(sides), 30)
        self._height = height - 3
        self._actions = say.actions_by_time(sides)
        self._marks = _marks(self._actions)

    def heading(self) -> list[Text]:
        def lines(side: Statistics) -> Lines:
            if len(self._sides) > 1:
                yield self._text(side.title, bold=True)
            yield self._text(f"answers by: {side.mind}", "muted")

        return self._beside(lines)

    def page(self, name: str) -> list[Text]:
        lines = self._beside(getattr(self, f"_{name.lower()}"))
        return [*self._legend(), *lines] if name == "Days" and self._actions else lines

    def _beside(self, draw: Callable[[Statistics], Lines]) -> list[Text]:
        rows = []
        for parts in zip_longest(*map(draw, self._sides)):
            cells = [Text() if part is None else part for part in parts]
            for cell in cells:
                cell.truncate(self._width, overflow="ellipsis", pad=True)
            rows.append(Text(" " * _GAP).join(cells))
            _trim(rows[-1])
        return rows

    def _text(self, text: str, hue: str = "", bold: bool = False) -> Text:
        return Text.assemble((text, style_of(self._palette.ink(hue, bold=bold))))

    def _prose(self, text: str, hue: str = "muted", bold: bool = False) -> Lines:
        return (self._text(line, hue, bold) for line in wrap(text, self._width))

    def _cells(self, mark: _Mark, count: int) -> Text:
        """A block starts with its letter, and without colour it is all letters."""
        if self._palette.colours != "full" or mark == _STEADY[IDLE]:
            return self._text(mark.letter * count, mark.hue)
        ink = self._palette.chip(mark.hue)
        if mark == _STEADY["sleep"] or mark == _OTHER:
            tint = self._palette.tint(mark.hue, 0.4)
            ink = ink._replace(fg=self._palette.colour("text"), bg=tint)
        # A no-break space, since plain ones are trimmed from the end of a line.
        return Text.assemble((mark.letter.ljust(count, "\u00a0"), style_of(ink)))

    def _legend(self) -> list[Text]:
        lines, other = [Text()], {"other": _OTHER} if len(self._actions) > len(self._marks) else {}
        for action, mark in (self._marks | other).items():
            entry = self._cells(mark, 1) + self._text(f" {printable(action)}  ")
            if lines[-1].cell_len + entry.cell_len - 2 > self._full_width:
                lines[-1].rstrip()
                lines.append(Text())
            lines[-1] += entry
        lines[-1].rstrip()
        return lines

    def _days(self, side: Statistics) -> Lines:
        most = max(_MOST_STRIPS // max(len(side.agents), 1), 1)
        groups = say.strips(side, most)
        if not groups:
            yield from self._prose("No time has passed yet.")
        cells = min(max((self._width - 7) // 24, 1), 6)
        left = min(self._width - 24 * cells, 12)
        step = 3 if cells > 1 else 6
        ruler = "".join(f"{hour:02}".ljust(step * cells) for hour in range(0, 24, step))

        def label(text: str) -> str:
            short = text[:6] if text[4:6].isdigit() and left <= 10 else printable(text)
            return pad(short, left - 1) + " "

        for group, rows in groups.items():
            yield Text()
            yield self._text(label(group), bold=True) + self._text(ruler, "muted")
            for row, hours in rows.items():
                yield self._text(label(row)) + self._strip(hours, cells)
        if (side.time.date() - side.start.date()).days >= most:
            yield from self._prose(f"The last {most} days.")

    def _strip(self, hours: list[Hour], cells: int) -> Text:
        line, runs = Text(), list[tuple[_Mark | None, int]]()
        by_hour = {hour.time.hour: hour for hour in hours}
        for number in range(max(by_hour) + 1):
            marks: list[_Mark | None] = []
            if hour := by_hour.get(number):
                lived = min(max(round(cells * sum(hour.minutes.values()) / 60), 1), cells)
                marks += (
                    self._marks.get(a, _OTHER) for a in charts.apportioned(hour.minutes, lived)
                )
            blank = [None] * (cells - len(marks))
            for mark in [*marks, *blank] if number == max(by_hour) else [*blank, *marks]:
                runs.append(
                    (mark, runs.pop()[1] + 1) if runs and runs[-1][0] == mark else (mark, 1)
                )
        for mark, count in runs:
            line += self._cells(mark, count) if mark else Text(" " * count)
        return line

    def _time(self, side: Statistics) -> Lines:
        yield from self._prose("A person a day." if self._actions else "No time has passed yet.")
        daily = side.daily_minutes()
        longest = max((m for each in self._sides for m in each.daily_minutes().values()), default=1)
        left = min(max(map(width_of, self._actions), default=0), self._width // 3)
        for action in self._actions:
            minutes = daily.get(action, 0)
            bar = charts.bar(minutes / longest, self._width - left - 10)
            label = f"{pad(printable(action), left)} {say.duration(minutes):>7}  "
            yield self._text(label) + self._text(bar, self._marks.get(action, _OTHER).hue)

    def _needs(self, side: Statistics) -> Lines:
        if not any(life.hours for life in side.agents):
            yield from self._prose("No time has passed yet.")
            return
        whose = f", the mean of {len(side.agents)}" if len(side.agents) > 1 else ""
        yield from self._prose(f"From 0 to 100 (content){whose}.")
        needs, hues = side.need_names(), cycle(_NEED_HUES)
        names = [*needs, "mood", *side.attributes]
        height = min(max((self._height + 1) // max(len(names), 1), 2), 6)
        left = min(14, max([8, *(width_of(side.label(name)) for name in names)]))
        left = max(left, 11 * bool(side.attributes))
        width = self._width - left - 1

        def chart(curve: Sequence[Point], top: float, notes: Sequence[str]) -> Lines:
            values, hue = (
                charts.sampled(curve, side.start, side.time, width, smooth=True),
                next(hues),
            )
            for row, line in enumerate(charts.area(values, top, height)):
                note = pad(printable(notes[row]) if row < len(notes) else "", left) + " "
                yield self._text(note, "muted" if row else hue, not row) + self._text(line, hue)

        hour = timedelta(hours=1)  # levels are taken at the end of each
        for need in needs:
            curve = [Point(min(p.time + hour, side.time), p.value) for p in side.need_curve(need)]
            if levels := [point.value for point in curve]:
                notes = f"mean {sum(levels) / len(levels):.0f}", f"low {min(levels):.0f}"
                yield from chart(curve, 100, (side.label(need), *notes))
        moods = side.mood_curve()
        reach = max(20, *(abs(point.value) for each in self._sides for point in each.mood_curve()))
        curve = [Point(min(p.time + hour, side.time), p.value + reach) for p in moods]
        levels = [point.value for point in moods]
        notes = f"mean {sum(levels) / len(levels):+.0f}", f"low {min(levels):+.0f}"
        yield from chart(curve, 2 * reach, ("mood", *notes))
        if len(side.agents) == 1 and (feelings := list(side.agents[0].feelings.items())[:3]):
            chief = ", ".join(f"{printable(text)} {amount:+.1f}" for text, amount in feelings)
            yield from self._prose(f"Most of the mood: {chief}.")
        if side.attributes:
            yield from self._prose(
                "Attributes, each on its own scale: the mean of all who have it."
            )
        for name, points in side.attributes.items():
            levels = [
                point.value for each in self._sides for point in each.attributes.get(name, ())
            ]
            floor = min(0, *levels)
            notes = f"now {points[-1].value:,.0f}", f"high {max(p.value for p in points):,.0f}"
            curve = [Point(point.time, point.value - floor) for point in points]
            yield from chart(curve, max(levels) - floor or 1, (side.label(name), *notes))
        axis = charts.time_axis(side.start, side.time, width)
        yield self._text(" " * (left + 1) + axis, "muted")

    def _words(self, side: Statistics) -> Lines:
        width = (self._width + 2) // len(say.WORD_HEADINGS) - 2
        columns = []
        for (kind, heading), hue in zip(say.WORD_HEADINGS.items(), _HUES, strict=False):
            top = list(side.words.get(kind, {}).items())[: max(self._height, _MOST_WORDS)]
            column = [self._text(heading, hue, bold=True)]
            digits = len(str(top[0][1])) if top else 0
            left = min(max((width_of(word) for word, _ in top), default=0), width - digits - 1)
            for word, count in top:
                room = width - left - digits - 2
                bar = f" {charts.bar(count / top[0][1], room)}" if room > 1 else ""
                label = f"{pad(printable(word), left)} {count:>{digits}}"
                column.append(self._text(label) + self._text(bar, hue))
            columns.append(column if top else [*column, self._text("nothing", "muted")])
        for cells in zip_longest(*columns):
            row = [Text() if cell is None else cell for cell in cells]
            for cell in row:
                cell.truncate(width, pad=True)
            yield Text("  ").join(row)

    def _puzzles(self, side: Statistics) -> Lines:
        rows = say.puzzle_rows(side)
        yield from self._table(rows) if rows else self._prose("Nobody has tried a puzzle.")
        if rows and say.UNJUDGED in rows[0]:
            yield Text()
            yield from self._prose(say.NO_VERDICT)

    def _spread(self, side: Statistics) -> Lines:
        if side.only:
            yield from self._prose("In the whole world.")
        for occasion in side.occasions:
            yield from self._prose(f"{occasion.name}, by {occasion.host}", "orange", bold=True)
            yield from self._prose(say.turnout(occasion, side.people), "")
            yield from self._curve(side, occasion.curve, side.people, str(side.people), "orange", 4)
            for heading, names in say.guests(occasion).items():
                yield from self._prose(f"{heading}: {', '.join(names)}", "")
            yield Text()
        if side.people > 1:
            first, last = side.density[0].value, side.density[-1].value
            yield self._text("Network density", "sky", bold=True)
            yield from self._prose(
                f"{last:.0%} of pairs know each other; {first:.0%} did at first", ""
            )
            densest = max(point.value for each in self._sides for point in each.density)
            top = max(ceil(10 * densest), 1) / 10
            yield from self._curve(side, side.density, top, f"{top:.0%}", "sky", 4)
            yield Text()
        for story in side.stories:
            yield from (self._text(line, "teal") for line in wrap(story.name, self._width, 2))
            yield self._text(f"{len(story.knew)} of {side.people} heard it")
            yield from self._curve(side, story.curve, side.people, str(side.people), "teal", 2)
            yield Text()
        if side.people < 2 and not side.occasions:
            yield from self._prose("There is nobody here to pass news on to.")

    def _curve(
        self, side: Statistics, curve: Sequence[Point], top: float, label: str, hue: str, rows: int
    ) -> Lines:
        width = self._width - 6
        values = charts.sampled(curve, side.start, side.time, width)
        for row, line in enumerate(charts.area(values, top, rows)):
            level = label if row == 0 else "0" if row == rows - 1 else ""
            yield self._text(f"{level:>4} │", "muted") + self._text(line, hue)
        yield self._text(" " * 6 + charts.time_axis(side.start, side.time, width), "muted")

    def _model(self, side: Statistics) -> Lines:
        yield from self._table(say.usage_rows(side))
        yield Text()
        if not any(usage.calls for usage in side.model):
            yield from self._prose("No model was called.")
        elif any(usage.unpriced for usage in side.model):
            yield from self._prose("? marks calls to a model with no known price.")

    def _table(self, rows: list[list[str]]) -> Lines:
        """Columns that do not fit go on below."""
        widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
        batches: list[list[int]] = [[]]
        for column in range(1, len(widths)):
            if widths[0] + sum(widths[each] + 2 for each in (*batches[-1], column)) > self._width:
                batches.append([])
            batches[-1].append(column)
        for batch in filter(None, batches):
            for number, row in enumerate(rows):
                cells = (" " * (widths[c] + 2 - width_of(row[c])) + row[c] for c in batch)
                line = pad(row[0], widths[0]) + "".join(cells)
                yield self._text(fit(line, self._width), "" if number else "muted")


def _trim(line: Text) -> None:
    if spare := len(line.plain) - len(line.plain.rstrip(" ")):
        line.right_crop(spare)


def _marks(actions: Sequence[str]) -> dict[str, _Mark]:
    """A letter and a hue of its own for each of the actions that fill most time."""
    marks, hues = {}, iter(_HUES)
    for action in actions:
        if action in _STEADY:
            marks[action] = _STEADY[action]
        elif hue := next(hues, ""):
            initials = [word[:1] for word in action.split("_")]
            letters = (c.upper() for c in (*initials, *action, *"abcdefghijk") if c.isascii())
            taken = {mark.letter for mark in marks.values()}
            marks[action] = _Mark(next(c for c in letters if c.isalnum() and c not in taken), hue)
    return marks

"""The action log: the newest lines, or any earlier ones under a cursor."""

from collections.abc import Iterable

from agentlife.sim.protocol.frames import Frame, LogLine
from agentlife.tui.drawing.cell_grid import CellGrid, Row
from agentlife.tui.drawing.text import printable, width_of, wrap
from agentlife.tui.widgets.canvas import Canvas
from agentlife.worldmaps.text import normalize

_KEPT = 5000
_NOTABLE = 2
_INDENT = 9
_ROOM_FOR_THOUGHTS = 9  # rows from which the selected person's actions come with their thoughts
_MARKS = {
    "god": ("◆", "yellow"),
    "action_failed": ("✗", "red"),
    "noticed": ("!", "red"),
    "said": ("”", "text"),
}


class LogView(Canvas):
    """`cursor` indexes `shown`; with none, the view keeps to the newest line."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[LogLine] = []
        self.shown: list[LogLine] = []
        self.cursor: int | None = None
        self.words = ""
        self.only = ""
        self.everything = False
        self._last = 0
        self._drawn: dict[tuple[object, ...], list[Row]] = {}

    @property
    def chosen(self) -> LogLine | None:
        return self.shown[self.cursor] if self.cursor is not None and self.shown else None

    def take(self, frame: Frame) -> None:
        """Note the frame's new lines. Nothing is drawn until `redraw`."""
        if frame.log_reset:
            self.lines = list(frame.log)
            self.refilter()
            return
        self.lines += frame.log
        self.shown += self._matching(frame.log)
        if len(self.lines) > (2 if self.cursor is None else 20) * _KEPT:
            del self.lines[: len(self.lines) // 2]
            self.refilter()

    def prepend(self, older: Iterable[LogLine]) -> None:
        self.lines[:0] = [line for line in older if not self.lines or line.seq < self.lines[0].seq]
        self.refilter()

    def refilter(self) -> None:
        """Apply `words`, `only` and `everything` again, keeping the cursor near its line."""
        chosen, below = self.chosen, self._last - (self.cursor or 0)
        self.shown = self._matching(self.lines)
        if self.cursor is not None:
            earlier = (
                sum(line.seq <= chosen.seq for line in self.shown) if chosen else len(self.shown)
            )
            self.cursor = max(0, earlier - 1)
            self._last = self.cursor + below

    def _matching(self, lines: Iterable[LogLine]) -> list[LogLine]:
        words = normalize(self.words).split()
        return [
            line
            for line in lines
            if (line.prominence or self.everything)
            and (not self.only or self.only == line.agent or self.only in line.others)
            and all(word in normalize(f"{line.text} {line.agent} {line.mind}") for word in words)
        ]

    def paint(self, width: int, height: int) -> CellGrid:
        grid, frame = CellGrid(width, height), self.app.frame
        self._draw_heading(grid)
        if frame is None or width < _INDENT + 4:
            return grid
        if not self.shown and self.words:
            grid.spans(1, 1, [("No line matches.", self.palette.ink("muted"))])
        self._scroll(frame, width, height - 1)
        rows: list[Row] = []
        index = self._last
        while index >= 0 and len(rows) < height - 1:
            rows[:0] = self._rows(frame, index, width)
            index -= 1
        for y, row in enumerate(rows[max(0, len(rows) - height + 1) :], 1):
            grid.rows[y] = row
        return grid

    def _scroll(self, frame: Frame, width: int, room: int) -> None:
        """Choose the last line to show, so that the cursor is in a full window."""
        newest = len(self.shown) - 1
        if self.cursor is None or newest < 0:
            self._last = newest
            return
        furthest, used = self.cursor, len(self._rows(frame, self.cursor, width))
        while furthest < newest and used + len(self._rows(frame, furthest + 1, width)) <= room:
            furthest += 1
            used += len(self._rows(frame, furthest, width))
        self._last = furthest if self._last < room else max(self.cursor, min(self._last, furthest))

    def _draw_heading(self, grid: CellGrid) -> None:
        palette, active = self.palette, self.cursor is not None
        grid.put(
            0, 0, ("━" if active else "─") * grid.width, palette.ink("blue" if active else "line")
        )
        notes = [self.only, self.words and f"“{self.words}”", "with bookkeeping" * self.everything]
        if self.cursor is not None and self.shown:
            notes.append(f"{self.cursor + 1} of {len(self.shown)}")
        title = " · ".join(filter(None, ["Log", *notes]))
        grid.spans(1, 0, [(f" {printable(title)} ", palette.ink("muted", bold=True))])

    def _rows(self, frame: Frame, index: int, width: int) -> list[Row]:
        line = self.shown[index]
        chosen = index == self.cursor
        followed = line.agent == self.app.selected and self.size.height >= _ROOM_FOR_THOUGHTS
        key = (line, width, self.palette, chosen, followed)
        if key not in self._drawn:
            if len(self._drawn) > 400:
                self._drawn.clear()
            self._drawn[key] = self._draw_line(frame, line, width, chosen).rows
            if (chosen or followed) and line.thought not in line.text:
                self._drawn[key] += self._draw_thought(line.thought, width, 3 if chosen else 1).rows
        return self._drawn[key]

    def _draw_thought(self, thought: str, width: int, most: int) -> CellGrid:
        rows = wrap(f"“{thought}”", width - _INDENT - 1, most)
        grid = CellGrid(width, len(rows))
        for y, row in enumerate(rows):
            grid.put(_INDENT, y, row, self.palette.ink("muted", italic=True))
        return grid

    def _draw_line(self, frame: Frame, line: LogLine, width: int, chosen: bool) -> CellGrid:
        palette = self.palette
        tag = "fallback: " if line.mind == "fallback" else ""
        text = tag + line.text
        rows = wrap(text, width - _INDENT - 1, 4 if chosen else 3 if line.kind == "said" else 2)
        grid = CellGrid(
            width, max(1, len(rows)), palette.ink(bg=palette.tint("blue", 0.22) if chosen else "")
        )
        notable = line.prominence >= _NOTABLE
        clock = palette.chip("blue") if chosen else palette.ink("muted")
        grid.put(1, 0, frame.scene.clock.hhmm(line.tick), clock)
        mark, hue = _MARKS.get(line.kind, ("•" if notable else " ", "purple"))
        grid.put(7, 0, mark, palette.ink(hue, bold=True))
        quiet = not line.prominence or line.kind in ("set_out", "waited", "thought")
        ink = palette.ink(hue if line.kind == "god" else "muted" if quiet else "text")
        for y, row in enumerate(rows):
            grid.put(_INDENT, y, row, ink._replace(italic=line.kind == "thought"))
        grid.put(_INDENT, 0, tag[:-2], palette.chip("yellow"))
        for name in (line.agent, *line.others):
            if name in frame.agents and rows and (at := rows[0].find(name)) >= 0:
                colour = palette.agent_colour(frame.agents[name].number)
                grid.put(
                    _INDENT + width_of(rows[0][:at]), 0, name, palette.ink(colour, bold=not quiet)
                )
        return grid

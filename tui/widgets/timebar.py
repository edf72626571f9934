"""A stretch of time with a cursor on it, and the rules for moving that cursor."""

from collections.abc import Sequence
from datetime import datetime

from textual import events
from textual.message import Message

from agentlife.sim.world.clock import Clock
from agentlife.tui.drawing.cell_grid import CellGrid
from agentlife.tui.map.view import darkness_at
from agentlife.tui.widgets.canvas import Canvas

Glyph = tuple[str, str]  # a character and its hue

# The simulated seconds that one column may stand for, and that may lie between two labels.
_SCALES = (1, 10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400, 21600, 43200, 86400)
_LABEL_GAPS = (60, 300, 900, 1800, 3600, 10800, 21600, 43200, 86400, 604800)
_LABEL_ROOM = 8
_MARGIN = 1


class TimeBar(Canvas):
    """Shows all from `first` to `last` if it can, or zoomed in, the part around the cursor."""

    DEFAULT_CSS = "TimeBar { height: 4; }"

    class Picked(Message):
        def __init__(self, tick: int) -> None:
            super().__init__()
            self.tick = tick

    def __init__(self) -> None:
        super().__init__()
        self.clock = Clock(datetime.min)
        self.first = self.last = self.cursor = self.start = 0
        self.horizon = 0  # how far `last` is expected to grow
        self.marks: dict[int, Glyph] = {}  # by tick
        self.caption: Sequence[Glyph] = ()
        self.key: Sequence[Glyph] = ()
        self._zoom: int | None = None

    @property
    def columns(self) -> int:
        return max(2, (self.size.width or self.app.size.width) - 2 * _MARGIN)

    @property
    def step(self) -> int:
        """The ticks in one column."""
        whole = -(-(max(self.last, self.horizon) - self.first + 1) // self.columns)
        return min(self._zoom or whole, whole)

    def zoom(self, closer: bool) -> None:
        step = self.step
        if closer:
            self._zoom = max((each for each in self._steps() if each < step), default=step)
        else:
            self._zoom = next((each for each in self._steps() if each > step), None)
        self.aim(self.cursor, centred=True)

    def aim(self, tick: int, centred: bool = False) -> None:
        """Move the cursor, and the window if the cursor would leave it."""
        self.cursor = max(self.first, min(tick, self.last))
        step, span = self.step, self.step * self.columns
        if centred or not self.start <= self.cursor < self.start + span:
            self.start = self.cursor - span // 2
        self.start = max(self.first, min(self.start, self.last + step - span))
        self.start -= (self.start - self.first) % step
        self.redraw()

    def paint(self, width: int, height: int) -> CellGrid:
        grid, palette, step = CellGrid(width, height), self.palette, self.step
        gap = next(
            (g for g in _LABEL_GAPS if g >= _LABEL_ROOM * step * self.clock.tick_seconds),
            _LABEL_GAPS[-1],
        )
        free = 0
        for column, tick in enumerate(range(self.start, self.last + 1, step)[: self.columns]):
            x, time = column + _MARGIN, self.clock.time(tick)
            night = darkness_at(time) == 1
            wash = palette.tint("blue" if night else "yellow", 0.1 if night else 0.13)
            char, hue = self.marks.get(tick, ("─", "line"))
            grid.put(x, 1, char, palette.ink(hue, wash, bold=char != "─"))
            end = self.clock.time(tick + step - 1)
            turns = _period(end, gap) != _period(self.clock.time(tick - 1), gap)
            if x >= free and (turns or not column):
                label = _label(end, gap) if turns else f"{time:%a %H:%M}"
                if x + len(label) < width:
                    free = grid.put(x, 0, "╷" + label, palette.ink("muted")) + 1
        x = (self.cursor - self.start) // step + _MARGIN
        grid.put(x, 2, "▲", palette.ink("orange", bold=True))
        label = f"{self.clock.time(self.cursor):%a %H:%M:%S}"
        left = x + 2 if x + 2 + len(label) <= width else x - 1 - len(label)
        grid.put(left, 2, label, palette.ink("orange", bold=True))
        end_of_caption = grid.spans(_MARGIN, 3, [(t, palette.ink(hue)) for t, hue in self.caption])
        if (left := width - _MARGIN - sum(len(text) for text, _ in self.key)) > end_of_caption + 1:
            grid.spans(left, 3, [(text, palette.ink(hue)) for text, hue in self.key])
        return grid

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.post_message(self.Picked(self.start + (event.x - _MARGIN) * self.step))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button:
            self.post_message(self.Picked(self.start + (event.x - _MARGIN) * self.step))

    def _steps(self) -> list[int]:
        return sorted({max(1, seconds // self.clock.tick_seconds) for seconds in _SCALES})


def _seconds(time: datetime) -> int:
    return time.hour * 3600 + time.minute * 60 + time.second


def _period(time: datetime, gap: int) -> int:
    return ((time.toordinal() - 1) * 86400 + _seconds(time)) // gap


def _label(time: datetime, gap: int) -> str:
    if _seconds(time) < gap:
        return f"{time:%a} {time.day}"
    return "{:02}:{:02}".format(*divmod(_seconds(time) // gap * gap // 60, 60))

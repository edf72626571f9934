"""The line above the footer: what is being typed, what just happened, or what to try."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.geometry import Offset

from agentlife.tui.controls.prompt import LinePrompt
from agentlife.tui.drawing.cell_grid import CellGrid, Span, span_width
from agentlife.tui.drawing.text import cut, printable, width_of, wrap
from agentlife.tui.widgets.canvas import Canvas

_MOST_ROWS = 4


class Remark(NamedTuple):
    """Some words, then the keys that bear on them."""

    text: str = ""
    hue: str = "text"
    keys: Sequence[tuple[str, str]] = ()
    whole: bool = False  # takes more rows rather than being cut short


class MessageLine(Canvas):
    DEFAULT_CSS = "MessageLine { height: 1; }"

    def __init__(self) -> None:
        super().__init__()
        self.rows = 1
        self._remark = Remark()
        self._prompt: LinePrompt | None = None

    def show(self, remark: Remark, prompt: LinePrompt | None) -> None:
        if prompt or (remark, prompt) != (self._remark, self._prompt):
            self._remark, self._prompt = remark, prompt
            rows = max(1, len(self._lines(self.size.width)) + bool(prompt))
            if rows != self.rows:
                self.styles.height = self.rows = rows
            self.redraw()

    def _lines(self, width: int) -> list[list[Span]]:
        palette, remark = self.palette, self._remark
        keys: list[Span] = []
        for key, label in remark.keys:
            hint = [(key, palette.ink("orange", bold=True)), (f" {label}  ", palette.ink("muted"))]
            if not keys or span_width(keys + hint) + min(width_of(remark.text), 24) < width:
                keys += hint
        room = width - 2 if remark.whole else width - 2 - span_width(keys)
        text = wrap(remark.text, room, _MOST_ROWS - 1 if remark.whole else 1)
        lines = [[(line, palette.ink(remark.hue))] for line in text]
        if keys and lines and span_width(lines[-1] + keys) + 2 <= width:
            lines[-1] += [("  ", palette.ink()), *keys]
        elif keys:
            lines.append(keys)
        return lines

    def paint(self, width: int, height: int) -> CellGrid:
        grid = CellGrid(width, height)
        for y, line in enumerate(self._lines(width)[: height - bool(self._prompt)]):
            grid.spans(1, y, line, width + 2)
        if self._prompt:
            self._draw_prompt(grid, self._prompt)
        return grid

    def _draw_prompt(self, grid: CellGrid, prompt: LinePrompt) -> None:
        palette, y = self.palette, grid.height - 1
        label = printable(prompt.label)
        x = grid.spans(1, y, [(label, palette.ink("yellow", bold=True))], grid.width // 2)
        x += label != ":"
        before = cut(prompt.text[: prompt.caret][::-1], grid.width - x - 3)[::-1]
        caret = grid.put(x, y, before, palette.ink())
        grid.put(caret, y, prompt.text[prompt.caret :], palette.ink())
        if not prompt.text:
            grid.spans(caret + 2, y, [(printable(prompt.hint), palette.ink("muted"))])
        under = prompt.text[prompt.caret : prompt.caret + 1]
        grid.put(caret, y, under or " ", palette.chip("text"))
        # An input method shows its candidates at the terminal's own cursor.
        self.app.cursor_position = self.region.offset + Offset(caret, y)

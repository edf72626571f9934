"""The line of keys at the bottom of every screen."""

from collections.abc import Sequence

from agentlife.tui.drawing.cell_grid import CellGrid
from agentlife.tui.drawing.text import width_of
from agentlife.tui.widgets.canvas import Canvas

Hint = tuple[str, str]


class KeyBar(Canvas):
    """When room is short, keys go from the end, but the last two stay: help, and the way out."""

    DEFAULT_CSS = "KeyBar { height: 1; }"

    def __init__(self) -> None:
        super().__init__()
        self._hints: Sequence[Hint] = ()
        self._mode = ""

    def show(self, hints: Sequence[Hint], mode: str = "") -> None:
        if (hints, mode) != (self._hints, self._mode):
            self._hints, self._mode = hints, mode
            self.redraw()

    def paint(self, width: int, height: int) -> CellGrid:
        palette = self.palette
        grid = CellGrid(width, height, palette.ink(bg="bar"))
        x = grid.put(0, 0, f" {self._mode} ", palette.chip("yellow")) + 1 if self._mode else 1
        hints = list(self._hints)
        while (
            len(hints) > 2
            and x + sum(width_of(key + label) + 3 for key, label in hints) > width + 2
        ):
            del hints[-3]
        for key, label in hints:
            spans = [(key, palette.ink("orange", bold=True)), (" " + label, palette.ink("muted"))]
            x = grid.spans(x, 0, spans) + 2
        return grid

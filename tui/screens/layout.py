"""How the main screen shares out the terminal."""

from typing import NamedTuple

from textual.geometry import Size

from agentlife.sim.protocol.frames import Frame
from agentlife.tui.drawing.cell_grid import CellGrid
from agentlife.tui.map.places_board import LOWEST_CARD
from agentlife.tui.map.view import CLOSE_UP, NORMAL, WHOLE, fits, plan_size
from agentlife.tui.widgets.canvas import Canvas
from agentlife.tui.widgets.status import has_second_row

SMALLEST = Size(40, 12)
_BARS = 3  # the status line, the message line and the footer


class Layout(NamedTuple):
    """The width of the column of people, and the height of the pane under the map."""

    side: int
    lower: int
    choosing: bool
    size: Size


def layout_for(
    size: Size, frame: Frame | None, zoom: int | None, reading: bool, choosing: bool
) -> Layout:
    """A small plan leaves its spare rows to the log. `reading` and `choosing` take more."""
    side = (
        0 if size.width < 60 else max(26, min(48, size.width * 19 // 60), min(30, size.width - 50))
    )
    room = size.height - _BARS
    lower = max(3, min(14, (room + 3) // 4))
    room -= bool(frame and has_second_row(frame))
    if frame and frame.scene.plan:
        window = (size.width - side, room - lower + 1)
        if zoom is None:
            zoom = CLOSE_UP if fits(frame.scene, CLOSE_UP, *window) else NORMAL
        height = plan_size(frame.scene, zoom)[1]
        if zoom != WHOLE and height <= window[1]:
            lower = max(room - height - 2, min(lower, room - height))
    elif frame:
        lower = max(3, room - (room - lower + 1) // LOWEST_CARD * LOWEST_CARD)
    if reading:
        lower = max(lower, room * 2 // 3)
    elif choosing and frame and frame.turn:
        lower = max(lower, room * 2 // 5)
    return Layout(side, lower, choosing, size)


class TooSmall(Canvas):
    """Covers the screen until the terminal is large enough again."""

    DEFAULT_CSS = "TooSmall { display: none; height: 100%; }"

    def paint(self, width: int, height: int) -> CellGrid:
        grid = CellGrid(width, height)
        lines = ("Too small", f"is {width}×{height}", f"needs {SMALLEST.width}×{SMALLEST.height}")
        for y, line in enumerate(lines, max(0, (height - len(lines)) // 2)):
            grid.put(max(0, (width - len(line)) // 2), y, line, self.palette.ink())
        return grid

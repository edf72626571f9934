"""The base of widgets that paint a grid of cells and refresh only the rows that changed."""

from collections.abc import Hashable
from functools import cache
from itertools import groupby
from operator import itemgetter

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from agentlife.tui.drawing.cell_grid import CellGrid, Row
from agentlife.tui.drawing.palette import Ink, Palette, style_of
from agentlife.tui.session import SessionApp


class Canvas(Widget):
    """Subclasses write `paint`, and call `redraw` whenever it might come out differently."""

    app: SessionApp
    ALLOW_SELECT = False

    def __init__(self, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._painted: list[Row] = []
        self._strips: dict[int, Strip] = {}
        self._painted_for: Hashable = None

    @property
    def palette(self) -> Palette:
        return self.app.palette

    def paint(self, width: int, height: int) -> CellGrid:
        raise NotImplementedError

    def redraw(self) -> None:
        width, height = self.size
        if not (width and height and self.display):
            return
        before, self._painted = self._painted, self.paint(width, height).rows
        if self._painted_for != (setting := (width, height, self.palette)):
            self._painted_for = setting
            self._strips.clear()
            self.refresh()
            return
        changed = [y for y, row in enumerate(self._painted) if row != before[y]]
        for y in changed:
            self._strips.pop(y, None)
        if changed:
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def on_resize(self) -> None:
        self.redraw()

    def on_show(self) -> None:
        self.redraw()

    def render_line(self, y: int) -> Strip:
        if self._painted_for != (*self.size, self.palette):
            self.redraw()
        if y >= len(self._painted):
            return Strip.blank(self.size.width, self.rich_style)
        if y not in self._strips:
            row, palette = self._painted[y], self.palette
            segments = [
                Segment("".join(map(_CHAR, cells)), _on_page(ink, palette))
                for ink, cells in groupby(row, _INK)
            ]
            self._strips[y] = Strip(segments, len(row))
        return self._strips[y]


_CHAR, _INK = itemgetter(0), itemgetter(1)


@cache
def _on_page(ink: Ink, palette: Palette) -> Style:
    fg, bg = ink.fg or palette.colour("text"), ink.bg or palette.colour("page")
    return style_of(ink._replace(fg=fg or "default", bg=bg or "default"))

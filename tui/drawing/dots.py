"""Thin lines, drawn in Braille dots: two across and four down in each cell."""

from agentlife.tui.drawing.cell_grid import CellGrid
from agentlife.tui.drawing.palette import Ink

Point = tuple[float, float]

_BRAILLE = 0x2800
_BITS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))


class Dots:
    """Points are in cells, and may fall between them. A cell holds the last ink drawn in it."""

    def __init__(self) -> None:
        self._cells: dict[tuple[int, int], tuple[int, Ink]] = {}

    def line(self, start: Point, end: Point, ink: Ink, every: int = 1) -> None:
        x, y, across, down = (
            start[0] * 2,
            start[1] * 4,
            (end[0] - start[0]) * 2,
            (end[1] - start[1]) * 4,
        )
        steps = max(1, round(max(abs(across), abs(down))))
        for step in range(0, steps + 1, every):
            column, side = divmod(int(x + across * step / steps), 2)
            row, level = divmod(int(y + down * step / steps), 4)
            bits, before = self._cells.get((column, row), (0, ink))
            self._cells[column, row] = (bits if before == ink else 0) | _BITS[side][level], ink

    def onto(self, grid: CellGrid, ascii_only: bool) -> None:
        for (x, y), (bits, ink) in self._cells.items():
            grid.put(x, y, "." if ascii_only else chr(_BRAILLE + bits), ink)

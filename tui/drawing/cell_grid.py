"""A grid of cells to draw on."""

from __future__ import annotations

from collections.abc import Iterable

from rich.cells import get_character_cell_size

from agentlife.tui.drawing.palette import Ink
from agentlife.tui.drawing.text import fit, width_of

# A wide character is followed by a cell with no text.
Cell = tuple[str, Ink]
Row = list[Cell]
Span = tuple[str, Ink]

BLANK: Cell = (" ", Ink())


def characters(text: str) -> list[str]:
    """One string for each cell that `text` covers."""
    if text.isascii() and text.isprintable():
        return list(text)
    cells: list[str] = []
    for char in text:
        width = get_character_cell_size(char)
        if width:
            cells += (char, "")[:width]
        elif cells and char.isprintable():
            cells[-1 if cells[-1] else -2] += char
    return cells


def span_width(spans: Iterable[Span]) -> int:
    return sum(width_of(text) for text, _ in spans)


class CellGrid:
    """Whatever falls outside is clipped, and an ink with no background keeps the one beneath."""

    def __init__(self, width: int, height: int, ink: Ink = BLANK[1]) -> None:
        self.width, self.height = width, height
        self.rows: list[Row] = [[(" ", ink)] * width for _ in range(height)]

    def copy(self) -> CellGrid:
        twin = CellGrid(0, 0)
        twin.width, twin.height = self.width, self.height
        twin.rows = [row.copy() for row in self.rows]
        return twin

    def put(self, x: int, y: int, text: str, ink: Ink) -> int:
        """Write `text`, and return the column after it."""
        chars = characters(text)
        if chars and not ink.bg and 0 <= y < self.height:
            under = self.rows[y][min(max(x, 0), self.width - 1)][1].bg if self.width else ""
            ink = ink._replace(bg=under) if under else ink
        self.lay(x, y, [(char, ink) for char in chars])
        return x + len(chars)

    def spans(self, x: int, y: int, spans: Iterable[Span], end: int | None = None) -> int:
        """Write spans one after another, ending with an ellipsis rather than passing `end`."""
        end = self.width if end is None else end
        for text, ink in spans:
            fitted = fit(text, end - x)
            x = self.put(x, y, fitted, ink)
            if fitted != text:
                break
        return x

    def lay(self, x: int, y: int, cells: Row) -> None:
        """Replace cells, leaving no half of a wide character behind."""
        start, stop = max(x, 0), min(x + len(cells), self.width)
        if not 0 <= y < self.height or start >= stop:
            return
        row = self.rows[y]
        if start and not row[start][0]:
            row[start - 1] = (" ", row[start - 1][1])
        if stop < self.width and not row[stop][0]:
            row[stop] = (" ", row[stop][1])
        row[start:stop] = cells[start - x : stop - x]
        if not row[start][0]:
            row[start] = (" ", row[start][1])
        if stop - x < len(cells) and not cells[stop - x][0]:
            row[stop - 1] = (" ", row[stop - 1][1])

    def paste(self, x: int, y: int, other: CellGrid) -> None:
        for offset, row in enumerate(other.rows):
            self.lay(x, y + offset, row)

    def border(self, ink: Ink, title: Iterable[Span] = (), heavy: bool = False) -> None:
        a, b, c, d, across, down = "┏┓┗┛━┃" if heavy else "╭╮╰╯─│"
        self.put(0, 0, a + across * (self.width - 2) + b, ink)
        self.put(0, self.height - 1, c + across * (self.width - 2) + d, ink)
        for y in range(1, self.height - 1):
            self.rows[y][0] = self.rows[y][-1] = (down, ink)
        if title := list(title):
            self.put(1, 0, " ", ink)
            self.put(self.spans(2, 0, title, self.width - 2), 0, " ", ink)

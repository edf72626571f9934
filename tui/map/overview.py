"""The plan from afar: two tiles to a cell as half blocks or, further out, walls as dots."""

from collections.abc import Container
from math import ceil

from agentlife.tui.drawing.cell_grid import Cell, CellGrid
from agentlife.tui.drawing.palette import Ink, Palette
from agentlife.tui.drawing.text import width_of, wrap
from agentlife.tui.map.furniture import hue_of
from agentlife.tui.map.labels import place_boxes
from agentlife.tui.map.map_index import MapIndex
from agentlife.tui.map.scenery import ground_colour
from agentlife.worldmaps.model import ROAD, WALL, WATER, Tile

# The bit of a braille character for each dot, by column and row.
_DOTS = {
    (0, 0): 1,
    (0, 1): 2,
    (0, 2): 4,
    (0, 3): 64,
    (1, 0): 8,
    (1, 1): 16,
    (1, 2): 32,
    (1, 3): 128,
}


class Overview:
    """Draws `step` tiles to the column. It answers to the same calls as `Scenery`."""

    tile_width = tile_height = 1

    def __init__(self, map_index: MapIndex, palette: Palette, step: float) -> None:
        self.map_index, self.palette, self.step = map_index, palette, step
        self.size = (ceil(map_index.width / step), ceil(map_index.height / (2 * step)))
        self._cells: dict[tuple[int, int], Cell] = {}
        boxes = place_boxes(map_index).items()
        self._boxes = {name: box for name, box in boxes if not map_index.places[name].inside}

    def cell_of(self, tile: Tile) -> tuple[int, int]:
        return int(tile[0] / self.step), int(tile[1] / (2 * self.step))

    def tile_of(self, x: int, y: int) -> Tile:
        return ceil(x * self.step), ceil(y * 2 * self.step)

    def view(
        self, left: int, top: int, width: int, height: int, darkness: float, lit: frozenset[str]
    ) -> CellGrid:
        grid = CellGrid(width, height)
        columns = range(max(left, 0), min(left + width, self.size[0]))
        for y in range(max(top, 0), min(top + height, self.size[1])):
            cells = [self._cell(x, y) for x in columns]
            if darkness:
                cells = [(char, self.palette.at_night(ink, darkness / 2)) for char, ink in cells]
            grid.lay(columns.start - left, y - top, cells)
        return grid

    def name_places(self, grid: CellGrid, left: int, top: int, standing: Container[Tile]) -> None:
        """Public places come first, and a name that would cover another is left out."""
        taken: set[tuple[int, int]] = set()
        map_index, ink = self.map_index, self.palette.ink("text", bg="page")
        for name in sorted(self._boxes, key=lambda name: not map_index.places[name].public):
            x, y, width, height = self._boxes[name]
            if width * height > map_index.width * map_index.height * 0.8:
                continue
            walled = WALL in (map_index.terrain(x, y - 1), map_index.terrain(x, y))
            middle = x + width // 2, max(0, y - 1) if walled else y + height // 2
            column, row = self.cell_of(middle)
            text = name.removeprefix("The ").removeprefix("the ")
            lines = wrap(text, max(8, int(width / self.step) + 2), 1 + (height > 5 * self.step))
            placed = [(column - width_of(line) // 2, y, line) for y, line in enumerate(lines, row)]
            cells = {(x + n, y) for x, y, line in placed for n in range(-1, width_of(line))}
            if not cells & taken:
                taken |= cells
                for x, y, line in placed:
                    grid.put(x - left, y - top, line, ink)

    def _cell(self, x: int, y: int) -> Cell:
        if (x, y) not in self._cells:
            if self.step > 1 and not self.palette.ascii_only:
                self._cells[x, y] = self._dotted(x, y)
            else:
                upper, lower = (self._sample(x, 2 * y + half, self.step) for half in (0, 1))
                self._cells[x, y] = self._two_squares(upper, lower)
        return self._cells[x, y]

    def _dotted(self, x: int, y: int) -> Cell:
        map_index, palette, span = self.map_index, self.palette, self.step / 2
        tiles = {bit: self._sample(2 * x + i, 4 * y + j, span) for (i, j), bit in _DOTS.items()}
        walls = {bit: tile for bit, tile in tiles.items() if map_index.terrain(*tile) == WALL}
        grounds = [ground_colour(map_index, palette, *tile) for tile in tiles.values()]
        back = max(grounds, key=lambda colour: (bool(colour), grounds.count(colour)))
        if not walls:
            mark = "~" if map_index.terrain(*tiles[2]) == WATER else " "
            return mark, palette.ink("blue", bg=back)
        leafy = all(map_index.is_hedge(*tile) for tile in walls.values())
        hue = palette.tint("green", 0.55) or "green" if leafy else "wall"
        return chr(0x2800 + sum(walls)), palette.ink(hue, bg=back)

    def _sample(self, x: int, y: int, span: float) -> Tile:
        """The tile that stands for a square: a wall if it has one, so that outlines stay whole."""
        diagonal = [(int(x * span) + n, int(y * span) + n) for n in range(ceil(span))]
        walls = (tile for tile in diagonal if self.map_index.terrain(*tile) == WALL)
        return next(walls, diagonal[0])

    def _two_squares(self, upper: Tile, lower: Tile) -> Cell:
        palette, map_index = self.palette, self.map_index
        if palette.colours == "full" and not palette.ascii_only:
            top, bottom = self._colour(upper), self._colour(lower)
            return (" ", Ink(bg=top)) if top == bottom else ("▀", Ink(top, bottom))
        tiles = upper, lower
        walls = [map_index.terrain(*t) == WALL and not map_index.is_hedge(*t) for t in tiles]
        if any(walls):
            mark = "#" if palette.ascii_only else " ▀▄█"[walls[0] + 2 * walls[1]]
            return mark, palette.ink("muted")
        marks = {WALL: ("&", "green"), WATER: ("~", "blue"), ROAD: (".", "muted")}
        mark, hue = marks.get(map_index.terrain(*upper), (" ", "text"))
        return mark, Ink(palette.colour(hue), ground_colour(map_index, palette, *upper))

    def _colour(self, tile: Tile) -> str:
        palette, map_index = self.palette, self.map_index
        if map_index.terrain(*tile) == WALL:
            hedge = map_index.is_hedge(*tile)
            return palette.tint("green", 0.32) if hedge else palette.tint("wall", 0.5)
        thing = map_index.things.get(tile)
        if thing and thing.state != "removed":
            tint = palette.tint(hue_of(map_index.kind_of(thing)), 0.4)
            return palette.colour("red") if map_index.trouble(thing) else tint
        return ground_colour(map_index, palette, *tile) or palette.colour("page")

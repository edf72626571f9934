"""The floor plan without its people: ground, joined walls, doors and furniture."""

from collections.abc import Container, Mapping
from functools import partial

from agentlife.tui.drawing.cell_grid import Cell, CellGrid, Row
from agentlife.tui.drawing.palette import Ink, Palette
from agentlife.tui.map.furniture import picture
from agentlife.tui.map.labels import Labels
from agentlife.tui.map.map_index import AROUND, SIDES, MapIndex, bounds
from agentlife.worldmaps.model import DOOR, FLOOR, GRASS, ROAD, VOID, WALL, WATER, Tile, WorldObject

TERRAIN_NAMES = {
    WALL: "wall",
    DOOR: "door",
    FLOOR: "floor",
    GRASS: "grass",
    ROAD: "road",
    WATER: "water",
    VOID: "nothing",
}

# Indexed by which sides join: north 1, east 2, south 4, west 8.
_JOINTS = "■╹╺┗╻┃┏┣╸┛━┻┓┫┳╋"
_BUILT = (WALL, DOOR)
_ROOM_HUES = ("wood", "blue", "teal", "orange", "purple", "yellow", "sky", "pink")
# Hue, strength of the wash, and the marks scattered over it, in Unicode and in ASCII.
_OUTDOORS = {
    GRASS: ("green", 0.15, ",      '       \"       ", ",      '       \"       "),
    ROAD: ("grey", 0.2, "·            ", ":. ."),
    WATER: ("blue", 0.34, "≈ ~  ", "~~ "),
}


def ground_colour(map_index: MapIndex, palette: Palette, x: int, y: int) -> str:
    terrain = map_index.terrain(x, y)
    if terrain in _OUTDOORS:
        return palette.tint(*_OUTDOORS[terrain][:2])
    if terrain not in (FLOOR, DOOR):
        return ""
    place = map_index.places.get(map_index.place_at(x, y))
    if place is None or not place.rects or terrain == DOOR:
        return palette.tint("wood", 0.1)
    left, top = place.rects[0][:2]
    return palette.tint(_ROOM_HUES[(left * 3 + top * 5 + left // 8) % len(_ROOM_HUES)], 0.11)


class Scenery:
    """Draws tiles `2 * scale` cells wide and `scale` high, and keeps each one it has drawn."""

    def __init__(
        self, map_index: MapIndex, palette: Palette, scale: int, owners: Mapping[str, str]
    ) -> None:
        self.map_index, self.palette, self.owners = map_index, palette, owners
        self.tile_width, self.tile_height = 2 * scale, scale
        self.size = (map_index.width * self.tile_width, map_index.height * self.tile_height)
        self._labels = Labels(map_index, self.tile_width, self.tile_height)
        self._tiles: dict[tuple[int, int, float], list[Row]] = {}
        self._pictures: dict[str, tuple[Tile, CellGrid]] = {}

    def cell_of(self, tile: Tile) -> tuple[int, int]:
        return tile[0] * self.tile_width, tile[1] * self.tile_height

    def tile_of(self, x: int, y: int) -> Tile:
        return x // self.tile_width, y // self.tile_height

    def view(
        self, left: int, top: int, width: int, height: int, darkness: float, lit: frozenset[str]
    ) -> CellGrid:
        """A window on the plan, in cells. The places in `lit` have their lights on."""
        if len(self._tiles) > 40_000:
            self._tiles.clear()
        grid, map_index = CellGrid(width, height), self.map_index
        x0, y0 = self.tile_of(max(left, 0), max(top, 0))
        x1, y1 = self.tile_of(left + width - 1, top + height - 1)
        columns = range(x0, min(x1 + 1, map_index.width))
        for y in range(y0, min(y1 + 1, map_index.height)):
            tiles = [self._lit_tile(x, y, darkness, lit) for x in columns]
            for line in range(self.tile_height):
                row = [cell for tile in tiles for cell in tile[line]]
                grid.lay(x0 * self.tile_width - left, y * self.tile_height + line - top, row)
        return grid

    def name_places(self, grid: CellGrid, left: int, top: int, standing: Container[Tile]) -> None:
        corner, opposite = (
            self.tile_of(left, top),
            self.tile_of(left + grid.width, top + grid.height),
        )
        for label in self._labels.within(corner, opposite, standing):
            ink = self.palette.ink("text" if label.building else "muted", bold=label.building)
            grid.put(label.x - left, label.y - top, label.text, ink)

    def _lit_tile(self, x: int, y: int, darkness: float, lit: frozenset[str]) -> list[Row]:
        if darkness and self._in_light(x, y, lit):
            darkness = 0
        if (x, y, darkness) not in self._tiles:
            rows = self._tiles.get((x, y, 0)) or self._tiles.setdefault((x, y, 0), self.tile(x, y))
            dimmed = partial(self.palette.at_night, darkness=darkness)
            self._tiles[x, y, darkness] = [[(c, dimmed(ink)) for c, ink in row] for row in rows]
        return self._tiles[x, y, darkness]

    def _in_light(self, x: int, y: int, lit: frozenset[str]) -> bool:
        map_index = self.map_index
        if map_index.terrain(x, y) in _BUILT:
            return any(map_index.place_at(x + dx, y + dy) in lit for dx, dy in AROUND)
        return map_index.terrain(x, y) == FLOOR and map_index.place_at(x, y) in lit

    def tile(self, x: int, y: int) -> list[Row]:
        """One tile by daylight."""
        terrain, thing = self.map_index.terrain(x, y), self.map_index.things.get((x, y))
        if thing and thing.state != "removed":
            return self._furniture(thing, x, y)
        if terrain in _BUILT and not self.map_index.is_hedge(x, y):
            return self._masonry(x, y)
        return [
            [self._ground(x, y, i, j) for i in range(self.tile_width)]
            for j in range(self.tile_height)
        ]

    def _ground(self, x: int, y: int, i: int, j: int) -> Cell:
        palette, terrain = self.palette, self.map_index.terrain(x, y)
        scatter = hash((x, y, i, j)) >> 3
        if terrain == WALL:
            marks = "&%" if palette.ascii_only else "♣♠"
            mark = marks[scatter % 2] if (i + j + y * self.tile_height) % 2 == 0 else " "
            return mark, Ink(
                palette.tint("green", 0.7) or palette.colour("green"), palette.tint("green", 0.2)
            )
        back = ground_colour(self.map_index, palette, x, y)
        if terrain not in _OUTDOORS:
            return " ", Ink(bg=back)
        hue, strength, fine, plain = _OUTDOORS[terrain]
        marks = plain if palette.ascii_only or palette.colours != "full" else fine
        fore = palette.tint(hue, strength + 0.42) or palette.colour(hue)
        return marks[scatter % len(marks)], Ink(fore, back, dim=palette.colours != "full")

    def _masonry(self, x: int, y: int) -> list[Row]:
        """A thin line through the tile, with each neighbour's ground running up to it."""
        map_index, palette = self.map_index, self.palette
        north, east, south, west = joins = [self._joins(x, y, dx, dy) for dx, dy in SIDES]
        joint = _JOINTS[sum(joined << side for side, joined in enumerate(joins))]
        across, down, ink = "━", "┃", palette.ink("wall")
        if map_index.terrain(x, y) == DOOR:
            upright = (north or south) and not (east and west)
            dashes = ("·", ":") if palette.colours == "none" else ("┅", "┇")
            across, down = (".", ":") if palette.ascii_only else dashes
            ink = Ink(palette.colour("wood"), ground_colour(map_index, palette, x, y))
            if (x, y) in map_index.locked:
                across, down = ("%", "%") if palette.ascii_only else ("╪", "╫")
                ink = ink._replace(fg=palette.colour("red"), bold=True)
            north = south = upright
            east = west = not upright
            joint = down if upright else across
        elif all(map_index.terrain(x + dx, y + dy) == WALL for dx, dy in AROUND):
            joint = " "
        elif palette.ascii_only:
            joint = "|" if joint in "┃╹╻" else "-" if joint in "━╺╸" else "+"
        middle = self.tile_width // 2 - 1
        rows: list[Row] = []
        for j in range(self.tile_height):
            row: Row = []
            for i in range(self.tile_width):
                dx, dy = (i > middle) - (i < middle), min(j, 1)
                if not dx and not dy:
                    row.append((joint, ink))
                elif not dx and south:
                    row.append((down, ink))
                elif not dy and (east if dx > 0 else west):
                    row.append((across, ink))
                else:
                    beside = ((x + dx, y), (x, y + dy), (x + dx, y + dy))
                    bare = (tile for tile in beside if map_index.terrain(*tile) not in _BUILT)
                    ground = next(bare, beside[2])
                    row.append((" ", Ink(bg=ground_colour(map_index, palette, *ground))))
            rows.append(row)
        return rows

    def _joins(self, x: int, y: int, dx: int, dy: int) -> bool:
        """Walls join along the outside of a thick wall, never through it."""
        terrain = self.map_index.terrain
        if terrain(x + dx, y + dy) not in _BUILT:
            return False
        flanks = ((dy, dx), (-dy, -dx), (dx + dy, dy + dx), (dx - dy, dy - dx))
        return any(terrain(x + fx, y + fy) != WALL for fx, fy in flanks)

    def _furniture(self, thing: WorldObject, x: int, y: int) -> list[Row]:
        if thing.id not in self._pictures:
            self._pictures[thing.id] = self._picture(thing)
        (left, top), grid = self._pictures[thing.id]
        i, j = self.cell_of((x - left, y - top))
        rows = [row[i : i + self.tile_width] for row in grid.rows[j : j + self.tile_height]]
        return [self._whole_characters(row, thing, x, y) for row in rows]

    def _whole_characters(self, row: Row, thing: WorldObject, x: int, y: int) -> Row:
        """Blank the half of a wide character whose other half another object covers."""
        if not row[0][0] and self.map_index.things.get((x - 1, y)) is not thing:
            row[0] = (" ", row[0][1])
        if row[-1][0] >= "\u2e80" and self.map_index.things.get((x + 1, y)) is not thing:
            row[-1] = (" ", row[-1][1])
        return row

    def _picture(self, thing: WorldObject) -> tuple[Tile, CellGrid]:
        map_index, palette = self.map_index, self.palette
        left, top, width, height = bounds((x, y, 1, 1) for x, y in thing.tiles)
        floor = ground_colour(map_index, palette, *thing.tiles[0])
        size, owner = self.cell_of((width, height)), self.owners.get(thing.owner, "")
        grid = picture(map_index.kind_of(thing), *size, palette, floor, owner)
        if trouble := map_index.trouble(thing):
            dim = palette.colours != "full"
            faded = Ink(palette.colour("muted"), palette.tint("red", 0.2), dim=dim)
            grid.rows = [[(char, faded) for char, _ in row] for row in grid.rows]
            x, y = min(thing.tiles, key=lambda tile: (tile[1], -tile[0]))
            i, j = self.cell_of((x - left + 1, y - top))
            broken = trouble == "broken"
            grid.put(i - 1, j, "✗" if broken else "!", palette.chip("red" if broken else "yellow"))
        return (left, top), grid

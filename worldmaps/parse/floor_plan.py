"""The floor plan as it was typed: terrain, and the glyphs that stand on it."""

import re
import unicodedata
from collections import Counter, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from agentlife.worldmaps.check.problems import Problems, TooManyProblems
from agentlife.worldmaps.limits import MAX_OBJECTS, MAX_SIDE
from agentlife.worldmaps.model import DOOR, FLOOR, GRASS, ROAD, TERRAIN, VOID, WALL, WATER, Tile
from agentlife.worldmaps.parse.areas import areas, beside, terrain_at, tiles_of
from agentlife.worldmaps.parse.table_reader import Table
from agentlife.worldmaps.parse.toml_positions import KeyPath

TERRAIN_NAMES = {"floor": FLOOR, "grass": GRASS, "road": ROAD, "water": WATER}
TERRAIN_NAMES |= {"wall": WALL, "door": DOOR, "nothing": VOID}
NAME_OF_TERRAIN = {char: name for name, char in TERRAIN_NAMES.items()}

_GLYPH_RUN = rf"([^{re.escape(''.join(sorted(TERRAIN)))}])\1*"
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_NARROW |= {0x3000: ord(VOID), 0xA0: ord(VOID), ord("。"): ord(FLOOR)}
_INVISIBLE = re.compile("[\u200b-\u200f\ufe0e\ufe0f\ufeff\r]")


def plain_glyphs(text: str) -> str:
    """Full-width forms as ASCII, and accents joined to their letters."""
    return _INVISIBLE.sub("", unicodedata.normalize("NFC", text)).translate(_NARROW)


@dataclass(frozen=True)
class Shape:
    """Touching copies of one glyph."""

    glyph: str
    tiles: tuple[Tile, ...]


@dataclass(frozen=True)
class Drawing:
    rows: tuple[str, ...]
    path: KeyPath
    first_row: int
    problems: Problems

    def error(self, tile: Tile, message: str, mend: str) -> None:
        self.problems.error(self.path, message, mend, row=self.first_row + tile[1])

    def shapes(self) -> list[Shape]:
        found = areas(self.rows, _GLYPH_RUN)
        if len(found) > MAX_OBJECTS:
            message = f"The plan has {len(found):,} objects, and the limit is {MAX_OBJECTS:,}."
            self.error((0, 0), message, "Remove some.")
            raise TooManyProblems
        return [Shape(self.rows[runs[0][0]][runs[0][1]], tuple(tiles_of(runs))) for runs in found]


def grounds(drawn: Sequence[str], shapes: list[Shape], given: Mapping[str, str]) -> tuple[str, ...]:
    """The plan with each glyph replaced by the ground it stands on: given, or that around."""
    rows = [list(row) for row in drawn]
    known: deque[Tile] = deque()

    def lay(tiles: tuple[Tile, ...], ground: str) -> None:
        for x, y in tiles:
            rows[y][x] = ground
        if ground in (FLOOR, GRASS, ROAD):
            known.extend(tiles)

    hemmed_in: set[Tile] = set()
    for shape in shapes:
        if ground := given.get(shape.glyph) or _ground_around(drawn, shape):
            lay(shape.tiles, ground)
        else:
            hemmed_in.update(shape.tiles)
    while known and hemmed_in:
        x, y = known.popleft()
        for tile in beside((x, y)):
            if tile in hemmed_in:
                hemmed_in.remove(tile)
                lay((tile,), rows[y][x])
    lay(tuple(hemmed_in), FLOOR)
    return tuple(map("".join, rows))


def _ground_around(drawn: Sequence[str], shape: Shape) -> str:
    around = Counter(terrain_at(drawn, n) for tile in shape.tiles for n in beside(tile))
    ground = max((FLOOR, GRASS, ROAD), key=around.__getitem__)
    return ground if around[ground] else ""


def read_drawing(top: Table, verbatim: bool) -> Drawing:
    value = top.raw("plan") or ""
    if isinstance(value, list) and all(isinstance(row, str) for row in value):
        value = "\n".join(value)
    if not isinstance(value, str):
        top.error("plan", "`plan` must be text.", "Put its rows between two lines of '''.")
        raise TooManyProblems
    path = (*top.at("plan"), 0)
    rows = plain_glyphs(value).split("\n")
    for y, row in enumerate(rows):
        if "\t" in row.rstrip():
            message = "The plan has a tab, which could be any number of tiles wide."
            top.problems.error(path, message, "Replace each tab with spaces or floor.", row=y)
            raise TooManyProblems
    drawn = [y for y, row in enumerate(rows) if row.strip()]
    if not drawn and not (verbatim and value):
        return Drawing((), path, 0, top.problems)
    first = 0
    if verbatim:
        rows = rows if rows[-1] else rows[:-1]
    else:
        first, indent = drawn[0], min(len(rows[y]) - len(rows[y].lstrip(VOID)) for y in drawn)
        rows = [row[indent:].rstrip() for row in rows[first : drawn[-1] + 1]]
    width = max(map(len, rows))
    if max(width, len(rows)) > MAX_SIDE:
        size = f"{width:,} × {len(rows):,} tiles, and the limit is {MAX_SIDE:,} × {MAX_SIDE:,}"
        top.error("plan", f"The plan is {size}.", "Make it smaller.")
        raise TooManyProblems
    return Drawing(tuple(row.ljust(width) for row in rows), path, first, top.problems)


def read_tiles(table: Table, key: str, plan: tuple[str, ...]) -> tuple[Tile, ...]:
    tiles = [(x, y) for x, y in table.coordinates(key, "[x, y]")]
    return tuple(tile for tile in tiles if on_plan(table, key, tile, plan))


def on_plan(table: Table, key: str, tile: Tile, plan: tuple[str, ...]) -> bool:
    if not plan:
        table.error(key, f"`{key}` names tiles, but there is no plan.", "Remove it, or draw one.")
    elif not terrain_at(plan, tile):
        mend = f"Tiles run from [0, 0] to [{len(plan[0]) - 1}, {len(plan) - 1}]."
        table.error(key, f"`{key}` reaches {list(tile)}, which is off the plan.", mend)
    return bool(terrain_at(plan, tile))


def read_rects(table: Table, plan: tuple[str, ...]) -> tuple[tuple[int, int, int, int], ...]:
    rects = []
    for x, y, width, height in table.coordinates("rect", "[x, y, width, height]"):
        if not width or not height:
            table.error(
                "rect", "`rect` covers no tile.", "Give it a width and height of 1 or more."
            )
        elif on_plan(table, "rect", (x + width - 1, y + height - 1), plan):
            rects.append((x, y, width, height))
    return tuple(rects)

"""The legend: which glyphs are objects, and which mark places."""

from dataclasses import dataclass, field

from agentlife.worldmaps.model import TERRAIN, Tile
from agentlife.worldmaps.parse.floor_plan import TERRAIN_NAMES, Drawing, Shape, plain_glyphs
from agentlife.worldmaps.parse.table_reader import Table
from agentlife.worldmaps.text import clean

_TOP_LEVEL: tuple[str, ...] = (
    "plan",
    "name",
    "start",
    "language",
    "format",
    "description",
    "locked",
    "cut",
)
_TOP_LEVEL += ("uses", "plugins")


@dataclass(frozen=True)
class Marker:
    place: str
    table: Table
    tiles: list[Tile] = field(default_factory=list)


class Legend:
    def __init__(self, section: Table, places: list[Table]) -> None:
        self.objects: dict[str, Table] = {}
        self.markers: dict[str, Marker] = {}
        self.grounds: dict[str, str] = {}
        for key, table in section.entries(short="kind"):
            if not (glyph := self._new_glyph(key, table, "")):
                continue
            if "on" in table:
                self.grounds[glyph] = TERRAIN_NAMES[table.choice("on", [*TERRAIN_NAMES], "floor")]
            if "kind" not in table and ("place" in table or "room" in table):
                name = table.name("place") or table.name("room")
                if name:
                    self.markers[glyph] = Marker(name, table)
                    table.finish()
                    continue
            self.objects[glyph] = table
        for table in places:
            if "marker" in table and (
                glyph := self._new_glyph(table.text("marker"), table, "marker")
            ):
                self.markers[glyph] = Marker(table.name(), table)

    def _new_glyph(self, typed: str, table: Table, key: str) -> str:
        glyph = plain_glyphs(typed).strip()
        shown = clean(typed, 40)
        if glyph in _TOP_LEVEL:
            table.error(key, f"`{glyph}` stands in [legend].", "Move it above the first [table].")
        elif len(glyph) != 1 or not shown:
            table.error(key, f'"{shown}" is not a glyph.', "Use one character, as in the plan.")
        elif glyph in TERRAIN:
            table.error(key, f'"{glyph}" is terrain.', "Choose another glyph, such as a letter.")
        elif glyph in self.objects or glyph in self.markers:
            table.error(key, f'The glyph "{glyph}" has two meanings.', "Choose another for one.")
        else:
            return glyph
        return ""

    def sort_out(self, drawing: Drawing, shapes: list[Shape]) -> list[Shape]:
        """Give the markers their tiles, report unknown glyphs, and return the objects' shapes."""
        drawn: set[str] = set()
        for shape in shapes:
            if shape.glyph in self.markers:
                self.markers[shape.glyph].tiles.extend(shape.tiles)
            elif shape.glyph not in self.objects and shape.glyph not in drawn:
                self._report_unknown(drawing, shape)
            drawn.add(shape.glyph)
        for glyph, marker in self.markers.items():
            if glyph not in drawn:
                message = f'The marker "{glyph}" of "{marker.place}" is not in the plan.'
                marker.table.error("marker", message, "Type it on a floor tile of that room.")
        for glyph, table in self.objects.items():
            if glyph not in drawn:
                table.warn("", f'The glyph "{glyph}" is not in the plan.', "Draw it, or remove it.")
        return [shape for shape in shapes if shape.glyph in self.objects]

    def _report_unknown(self, drawing: Drawing, shape: Shape) -> None:
        glyph, tile = shape.glyph, shape.tiles[0]
        shown = glyph if glyph.isprintable() else f"\\u{ord(glyph):04x}"
        key = glyph if glyph.isascii() and glyph.isalnum() else f'"{shown}"'
        mend = f'Add {key} = "a kind" under [legend], or use terrain: # . + , = ~'
        if glyph.swapcase() in self.objects:
            mend = f'Did you mean "{glyph.swapcase()}"? {mend}'
        elif glyph in "|-_" or "\u2500" <= glyph <= "\u259f":
            mend = "Draw walls with # and doors with +."
        drawing.error(tile, f'The glyph "{shown}" at {list(tile)} is not in the legend.', mend)

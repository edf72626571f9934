"""The plan from afar: each cell holds two squares of tiles, one above the other."""

from __future__ import annotations

from agentlife.tui.drawing.furniture import hue_of
from agentlife.tui.drawing.labels import place_boxes
from agentlife.tui.drawing.look import Ink, Look
from agentlife.tui.drawing.scenery import ground_colour
from agentlife.tui.drawing.sheet import Cell, Sheet
from agentlife.tui.drawing.site import Site
from agentlife.tui.drawing.text import fit, printable, width_of
from agentlife.worldmaps.model import ROAD, WALL, WATER, Tile


class Overview:
    """Draws `step` tiles to the column. It answers to the same calls as `Scenery`."""

    tile_width = tile_height = 1

    def __init__(self, site: Site, look: Look, step: int) -> None:
        self.site, self.look, self.step = site, look, step
        self.size = (-(-site.width // step), -(-site.height // (2 * step)))
        self._cells: dict[tuple[int, int], Cell] = {}
        self._boxes = {
            name: box for name, box in place_boxes(site).items() if not site.places[name].inside
        }

    def cell_of(self, tile: Tile) -> tuple[int, int]:
        return tile[0] // self.step, tile[1] // (2 * self.step)

    def tile_of(self, x: int, y: int) -> Tile:
        return x * self.step, y * 2 * self.step

    def view(
        self, left: int, top: int, width: int, height: int, darkness: float, lit: frozenset[str]
    ) -> Sheet:
        sheet = Sheet(width, height)
        columns = range(max(left, 0), min(left + width, self.size[0]))
        for y in range(max(top, 0), min(top + height, self.size[1])):
            cells = [self._cell(x, y) for x in columns]
            if darkness:
                cells = [(char, self.look.at_night(ink, darkness)) for char, ink in cells]
            sheet.lay(columns.start - left, y - top, cells)
        self._name_places(sheet, left, top)
        return sheet

    def _name_places(self, sheet: Sheet, left: int, top: int) -> None:
        taken: set[tuple[int, int]] = set()
        ink = self.look.ink("text", bg="page")
        for name, (x, y, width, height) in self._boxes.items():
            room = width // self.step + 2
            text = printable(name)
            if width_of(text) > room:
                text = fit(text.removeprefix("The ").removeprefix("the "), room)
            column, row = self.cell_of((x + width // 2, y + min(height // 2, self.step)))
            column -= width_of(text) // 2
            cells = {(column + offset, row) for offset in range(-1, width_of(text) + 1)}
            if width_of(text) >= min(6, width_of(name)) and not cells & taken:
                taken |= cells
                sheet.put(column - left, row - top, text, ink)

    def _cell(self, x: int, y: int) -> Cell:
        if (x, y) not in self._cells:
            upper, lower = (self._sample(x, 2 * y + half) for half in (0, 1))
            self._cells[x, y] = self._two_squares(upper, lower)
        return self._cells[x, y]

    def _sample(self, x: int, y: int) -> Tile:
        """The tile that stands for a square: a wall if it has one, so that outlines stay whole."""
        diagonal = [(x * self.step + n, y * self.step + n) for n in range(self.step)]
        return next((tile for tile in diagonal if self.site.terrain(*tile) == WALL), diagonal[0])

    def _two_squares(self, upper: Tile, lower: Tile) -> Cell:
        look, site = self.look, self.site
        if look.colours == "full" and not look.ascii_only:
            top, bottom = self._colour(upper), self._colour(lower)
            return (" ", Ink(bg=top)) if top == bottom else ("▀", Ink(top, bottom))
        walls = [
            site.terrain(*tile) == WALL and not site.is_hedge(*tile) for tile in (upper, lower)
        ]
        if any(walls):
            mark = "#" if look.ascii_only else " ▀▄█"[walls[0] + 2 * walls[1]]
            return mark, look.ink("muted")
        marks = {WALL: ("&", "green"), WATER: ("~", "blue"), ROAD: (".", "muted")}
        mark, hue = marks.get(site.terrain(*upper), (" ", "text"))
        return mark, Ink(look.colour(hue), ground_colour(site, look, *upper))

    def _colour(self, tile: Tile) -> str:
        look, site = self.look, self.site
        if site.terrain(*tile) == WALL:
            return look.tint("green", 0.32) if site.is_hedge(*tile) else look.tint("wall", 0.5)
        thing = site.things.get(tile)
        if thing and thing.state != "removed":
            broken = site.trouble(thing)
            return look.colour("red") if broken else look.tint(hue_of(site.kind_of(thing)), 0.4)
        return ground_colour(site, look, *tile) or look.colour("page")

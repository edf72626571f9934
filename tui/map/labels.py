"""Where each place's name is written on the plan."""

from collections.abc import Callable, Container, Iterator
from itertools import groupby
from typing import NamedTuple

from agentlife.tui.drawing.text import fit, printable, width_of, wrap
from agentlife.tui.map.map_index import SIDES, MapIndex, bounds
from agentlife.worldmaps.model import DOOR, WALL, WATER, Place, Rect, Tile

_SEARCH = 40  # tiles each way that are searched for a free spot in a vast place
_TRIED = 40


class Label(NamedTuple):
    x: int
    y: int
    text: str
    building: bool = False


class _Run(NamedTuple):
    """Tiles side by side."""

    x: int
    y: int
    length: int


class Labels:
    """A room's name goes on free floor, or else on its top wall, where a building's goes."""

    def __init__(self, map_index: MapIndex, tile_width: int, tile_height: int) -> None:
        self.map_index, self.tile_width, self.tile_height = map_index, tile_width, tile_height
        self._boxes = place_boxes(map_index)
        self._options: dict[str, list[list[Label]]] = {}

    def within(self, corner: Tile, opposite: Tile, standing: Container[Tile]) -> list[Label]:
        """The names in an area, each moved aside if someone is `standing` on it."""
        labels = []
        (x0, y0), (x1, y1) = corner, opposite
        for name, (x, y, width, height) in self._boxes.items():
            if x <= x1 + 1 and y <= y1 + 1 and x + width >= x0 and y + height >= y0:
                if name not in self._options:
                    self._options[name] = self._ways_to_write(self.map_index.places[name]) or [[]]
                options = self._options[name]
                clear = (lines for lines in options if not self._covered(lines, standing))
                labels += next(clear, options[0])
        return sorted(labels, key=lambda label: label.building)

    def _covered(self, lines: list[Label], standing: Container[Tile]) -> bool:
        return any(
            (x // self.tile_width, line.y // self.tile_height) in standing
            for line in lines
            for x in range(line.x, line.x + width_of(line.text))
        )

    def _ways_to_write(self, place: Place) -> list[list[Label]]:
        """The best first. Each is one line or two."""
        name, box = printable(self.map_index.short_name(place)), self._boxes[place.name]
        building = place.name in self.map_index.buildings
        on_wall = self._on_wall(name, box, building) if building or not place.inside else []
        if building and (on_wall or not place.rects):
            return [on_wall]
        runs, length = self._free_runs(place, box), -(-width_of(name) // self.tile_width)
        spots = [_Run(x + n, y, length) for x, y, tiles in runs for n in range(tiles - length + 1)]
        spots = sorted(spots, key=lambda spot: _off_centre(spot, box))[:_TRIED]
        spots.sort(key=lambda spot: _off_centre(spot, box) + self._traffic(spot))
        ways = [[self._centred(spot, name)] for spot in spots] or self._on_two_lines(name, runs)
        ways += [on_wall] * bool(on_wall)
        if not ways and runs:
            longest = max(runs, key=lambda run: run.length)
            room, word = longest.length * self.tile_width, self._telling_word(name)
            shortened = word if width_of(word) <= room else fit(name, room)
            ways += [[self._centred(longest, shortened)]] * (room >= 4)
        return ways

    def _telling_word(self, name: str) -> str:
        """The last word, or the first where other places end alike: "Ada's", not "room"."""
        first, last = name.partition(" ")[0], name.rpartition(" ")[2]
        alike = sum(other.endswith(f" {last}") for other in self.map_index.places)
        return first if alike > 1 else last

    def _free_runs(self, place: Place, box: Rect) -> list[_Run]:
        map_index, (left, top, width, height) = self.map_index, box

        def free(x: int, y: int) -> bool:
            built = map_index.terrain(x, y) in (WALL, DOOR, WATER) or (x, y) in map_index.things
            return not built and map_index.place_at(x, y) == place.name

        rows = range(top, top + min(height, _SEARCH))
        runs = [run for y in rows for run in _runs(left, y, min(width, _SEARCH), free)]
        return sorted(runs, key=lambda run: _off_centre(run, box))

    def _on_two_lines(self, name: str, runs: list[_Run]) -> list[list[Label]]:
        for run in runs:
            lines = wrap(name, run.length * self.tile_width)
            room_below = self.tile_height > 1 or any(
                y == run.y + 1 and x <= run.x and x + length >= run.x + run.length
                for x, y, length in runs
            )
            if len(lines) == 2 and " ".join(lines) == name and room_below:
                first, second = (self._centred(run, line) for line in lines)
                return [[first, second._replace(y=first.y + 1)]]
        return []

    def _traffic(self, run: _Run) -> int:
        """How many of these tiles are beside furniture, where someone may stand for hours."""
        return sum(
            any((x + dx, run.y + dy) in self.map_index.things for dx, dy in SIDES)
            for x in range(run.x, run.x + run.length)
        )

    def _centred(self, run: _Run, text: str) -> Label:
        spare = run.length * self.tile_width - width_of(text)
        return Label(run.x * self.tile_width + spare // 2, run.y * self.tile_height, text)

    def _on_wall(self, name: str, box: Rect, building: bool) -> list[Label]:
        left, top, width, _ = box
        best = _Run(0, 0, 0)
        for y in (top - 1, top):
            for run in _runs(left, y, width, lambda x, y: self.map_index.terrain(x, y) == WALL):
                if run.length > best.length:
                    best = run
        room = best.length * self.tile_width - 2
        if room < (6 if building else width_of(name)):
            return []
        return [self._centred(best, f" {fit(name, room)} ")._replace(building=building)]


def place_boxes(map_index: MapIndex) -> dict[str, Rect]:
    """The tiles round each place, with the rooms inside it."""
    rects = {name: list(place.rects) for name, place in map_index.places.items()}
    for place in map_index.places.values():
        if place.inside in rects:
            rects[place.inside] += place.rects
    return {name: bounds(own) for name, own in rects.items() if own}


def _off_centre(run: _Run, box: Rect) -> float:
    left, top, width, height = box
    across = run.x + run.length / 2 - left - min(width, _SEARCH) / 2
    return abs(across) + abs(run.y - top - (min(height, _SEARCH) - 1) / 2)


def _runs(left: int, y: int, width: int, wanted: Callable[[int, int], bool]) -> Iterator[_Run]:
    for is_wanted, group in groupby(range(left, left + width), lambda x: wanted(x, y)):
        if is_wanted:
            columns = list(group)
            yield _Run(columns[0], y, len(columns))

"""Where each place's name is written on the plan."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from agentlife.tui.drawing.site import Site, bounds
from agentlife.tui.drawing.text import fit, printable, width_of, wrap
from agentlife.worldmaps.model import WALL, WATER, Place, Rect

_SEARCH = 40  # tiles each way that are searched for a free spot in a vast place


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

    def __init__(self, site: Site, tile_width: int, tile_height: int) -> None:
        self.site, self.tile_width, self.tile_height = site, tile_width, tile_height
        self._boxes = place_boxes(site)
        self._found: dict[str, list[Label]] = {}

    def within(self, x0: int, y0: int, x1: int, y1: int) -> list[Label]:
        labels = []
        for name, (x, y, width, height) in self._boxes.items():
            if x <= x1 + 1 and y <= y1 + 1 and x + width >= x0 and y + height >= y0:
                if name not in self._found:
                    self._found[name] = self._place(self.site.places[name])
                labels += self._found[name]
        return sorted(labels, key=lambda label: label.building)

    def _place(self, place: Place) -> list[Label]:
        name, box = printable(self.site.short_name(place)), self._boxes[place.name]
        if place.name in self.site.buildings:
            on_wall = self._on_wall(name, box, building=True)
            if on_wall or not place.rects:
                return on_wall
        return self._on_floor(place, name, box)

    def _on_floor(self, place: Place, name: str, box: Rect) -> list[Label]:
        site = self.site

        def free(x: int, y: int) -> bool:
            open_ground = site.terrain(x, y) not in (WALL, WATER) and (x, y) not in site.things
            return open_ground and site.place_at(x, y) == place.name

        left, top, width, height = box
        rows = range(top, top + min(height, _SEARCH))
        runs = [run for y in rows for run in _runs(left, y, min(width, _SEARCH), free)]
        if not runs:
            return []
        centre = (left + min(width, _SEARCH) / 2, top + (len(rows) - 1) / 2)
        runs.sort(key=lambda run: abs(run.x + run.length / 2 - centre[0]) + abs(run.y - centre[1]))
        for run in runs:
            if run.length * self.tile_width >= width_of(name):
                return [self._centred(run, name)]
        for run in runs:
            lines = wrap(name, run.length * self.tile_width)
            below = all(free(run.x + step, run.y + 1) for step in range(run.length))
            if len(lines) == 2 and " ".join(lines) == name and (below or self.tile_height > 1):
                first, second = (self._centred(run, line) for line in lines)
                return [first, second._replace(y=first.y + 1)]
        longest = max(runs, key=lambda run: run.length)
        on_wall = [] if place.inside else self._on_wall(name, box, building=False)
        room = longest.length * self.tile_width
        if width_of(last := name.rpartition(" ")[2]) <= room:
            name = last
        return on_wall or ([self._centred(longest, fit(name, room))] if room >= 4 else [])

    def _centred(self, run: _Run, text: str) -> Label:
        spare = run.length * self.tile_width - width_of(text)
        return Label(run.x * self.tile_width + spare // 2, run.y * self.tile_height, text)

    def _on_wall(self, name: str, box: Rect, building: bool) -> list[Label]:
        left, top, width, _ = box
        best = _Run(0, 0, 0)
        for y in (top - 1, top):
            for run in _runs(left, y, width, lambda x, y: self.site.terrain(x, y) == WALL):
                if run.length > best.length:
                    best = run
        room = best.length * self.tile_width - 2
        if room < (6 if building else width_of(name)):
            return []
        return [self._centred(best, f" {fit(name, room)} ")._replace(building=building)]


def place_boxes(site: Site) -> dict[str, Rect]:
    """The tiles round each place, with the rooms inside it."""
    rects = {name: list(place.rects) for name, place in site.places.items()}
    for place in site.places.values():
        if place.inside in rects:
            rects[place.inside] += place.rects
    return {name: bounds(own) for name, own in rects.items() if own}


def _runs(left: int, y: int, width: int, wanted: Callable[[int, int], bool]) -> Iterator[_Run]:
    for is_wanted, group in groupby(range(left, left + width), lambda x: wanted(x, y)):
        if is_wanted:
            columns = list(group)
            yield _Run(columns[0], y, len(columns))

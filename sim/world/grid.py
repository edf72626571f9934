"""A floor plan as something to walk on: open tiles, the place each belongs to, and paths."""

from array import array
from collections.abc import Iterator, Mapping, Sequence

from agentlife.worldmaps.model import DOOR, WALKABLE, Place, Tile, WorldObject

STRIDES = {"n": (0, -1), "e": (1, 0), "s": (0, 1), "w": (-1, 0)}
ON_THE_ROAD = "."  # in a route, a tick of travel off the map
_OPEN = bytes(chr(code) in WALKABLE for code in range(256))
_KEPT_ROUTES = 20_000
_Stack = list[tuple[int, int]]  # cells, each with the stride that led to it


def walk(tile: Tile, route: str) -> Tile:
    count = route.count
    return tile[0] + count("e") - count("w"), tile[1] + count("s") - count("n")


def lineage(places: Mapping[str, Place], name: str) -> list[str]:
    """A place, then each one that it lies inside."""
    names: list[str] = []
    while name in places and name not in names:
        names.append(name)
        name = places[name].inside
    return names


class Grid:
    """Tiles are numbered row by row inside a closed border, so a search needs no bounds check."""

    def __init__(
        self,
        plan: Sequence[str],
        locked: Sequence[Tile],
        places: Mapping[str, Place],
        things: Sequence[WorldObject],
    ) -> None:
        self.plan = plan
        self.width, self.height = len(plan[0]), len(plan)
        self._span = span = self.width + 2
        rows = [" " * span, *(f" {row} " for row in plan), " " * span]
        self._open = bytearray("".join(rows).encode("ascii", "replace").translate(_OPEN))
        solid = (t for t in things if t.blocks and t.state != "removed")
        for tile in (*locked, *(tile for thing in solid for tile in thing.tiles)):
            if self.holds(tile):
                self._open[self._cell(tile)] = 0
        self._names = ["", *sorted(places, key=lambda name: len(lineage(places, name)))]
        self._place = array("I", bytes(4 * len(self._open)))
        for number, name in enumerate(self._names[1:], 1):
            for x, y, width, height in places[name].rects:
                run = array("I", [number]) * max(0, min(width, self.width - x))
                for row in range(y, min(y + height, self.height)):
                    first = self._cell((x, row))
                    self._place[first : first + len(run)] = run
        self._routes: dict[tuple[Tile, tuple[Tile, ...]], str | None] = {}
        self._regions: dict[int, int] = {}

    def holds(self, tile: Tile) -> bool:
        return 0 <= tile[0] < self.width and 0 <= tile[1] < self.height

    def is_open(self, tile: Tile) -> bool:
        return self.holds(tile) and bool(self._open[self._cell(tile)])

    def is_door(self, tile: Tile) -> bool:
        return self.plan[tile[1]][tile[0]] == DOOR

    def place_at(self, tile: Tile) -> str:
        return self._names[self._place[self._cell(tile)]] if self.holds(tile) else ""

    def beside(self, tile: Tile) -> Iterator[Tile]:
        for dx, dy in STRIDES.values():
            if self.is_open(near := (tile[0] + dx, tile[1] + dy)):
                yield near

    def nearest_open(self, tile: Tile) -> Tile | None:
        for radius in range(self.width + self.height + abs(tile[0]) + abs(tile[1])):
            for dx in range(-radius, radius + 1):
                for dy in sorted({abs(dx) - radius, radius - abs(dx)}):
                    if self.is_open(near := (tile[0] + dx, tile[1] + dy)):
                        return near
        return None

    def connected(self, one: Tile, other: Tile) -> bool:
        start = self._cell(one)
        if start not in self._regions:
            self._regions[start] = start
            frontier = [start]
            while frontier:
                cell = frontier.pop()
                for near in (cell - 1, cell + 1, cell - self._span, cell + self._span):
                    if self._open[near] and near not in self._regions:
                        self._regions[near] = start
                        frontier.append(near)
        return self._regions.get(self._cell(other)) == self._regions[start]

    def route(self, start: Tile, goals: tuple[Tile, ...]) -> str | None:
        """A shortest way to the nearest of `goals`, or None if there is none."""
        key = start, goals
        if key not in self._routes:
            if len(self._routes) > _KEPT_ROUTES:
                self._routes.clear()
            self._routes[key] = self._search(start, goals) if goals else None
        return self._routes[key]

    def _cell(self, tile: Tile) -> int:
        return (tile[1] + 1) * self._span + tile[0] + 1

    def _search(self, start: Tile, goals: tuple[Tile, ...]) -> str | None:
        """A*, guided by the distance to the box around the goals.

        A stride adds 0, 1 or 2 to the estimate, so three stacks do the work of a heap.
        """
        span, is_open = self._span, self._open
        ends = {self._cell(goal) for goal in goals}
        left, right = min(x for x, _ in goals) + 1, max(x for x, _ in goals) + 1
        top, bottom = min(y for _, y in goals) + 1, max(y for _, y in goals) + 1
        came_by: dict[int, int] = {}
        best, worse, worst = [(self._cell(start), 0)], _Stack(), _Stack()
        while best or worse or worst:
            while best:
                cell, stride = best.pop()
                if cell in came_by:
                    continue
                came_by[cell] = stride
                if cell in ends:
                    return self._traced(cell, came_by)
                y, x = divmod(cell, span)
                if is_open[near := cell - span] and near not in came_by:
                    (best if y > bottom else worse if y > top else worst).append((near, -span))
                if is_open[near := cell + span] and near not in came_by:
                    (best if y < top else worse if y < bottom else worst).append((near, span))
                if is_open[near := cell - 1] and near not in came_by:
                    (best if x > right else worse if x > left else worst).append((near, -1))
                if is_open[near := cell + 1] and near not in came_by:
                    (best if x < left else worse if x < right else worst).append((near, 1))
            best, worse, worst = worse, worst, []
        return None

    def _traced(self, cell: int, came_by: Mapping[int, int]) -> str:
        letters, route = {-self._span: "n", 1: "e", self._span: "s", -1: "w"}, []
        while stride := came_by[cell]:
            route.append(letters[stride])
            cell -= stride
        return "".join(reversed(route))

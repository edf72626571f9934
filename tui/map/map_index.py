"""What stands where: the questions that drawing and the look cursor ask of a floor plan."""

from collections.abc import Iterable, Mapping, Sequence

from agentlife.worldmaps.model import DOOR, FLOOR, VOID, WALL, Kind, Place, Rect, Tile, WorldObject

SIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))
AROUND = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def bounds(rects: Iterable[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*((x, y, x + w, y + h) for x, y, w, h in rects), strict=True)
    return min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops)


class MapIndex:
    """Everything is worked out when first asked for, so a vast plan costs only what is seen."""

    def __init__(
        self,
        plan: Sequence[str],
        places: Iterable[Place],
        objects: Iterable[WorldObject],
        kinds: Mapping[str, Kind],
        locked: Iterable[Tile] = (),
        cut: Iterable[str] = (),
    ) -> None:
        self.plan = plan
        self.width, self.height = len(plan[0]) if plan else 0, len(plan)
        self.places = {place.name: place for place in places}
        self.objects = list(objects)
        self.kinds = kinds
        self.locked = frozenset(locked)
        self.cut = frozenset(cut)
        self.buildings = frozenset(place.inside for place in self.places.values())
        # What is still there covers what was removed, and furniture covers a rug.
        stacked = sorted(self.objects, key=lambda thing: (thing.state != "removed", thing.blocks))
        self.things = {tile: thing for thing in stacked for tile in thing.tiles}
        self._outermost_first = sorted(self.places.values(), key=self._nesting)
        self._place_rows: dict[int, list[str]] = {}

    def terrain(self, x: int, y: int) -> str:
        return self.plan[y][x] if 0 <= x < self.width and 0 <= y < self.height else VOID

    def place_at(self, x: int, y: int) -> str:
        if not (0 <= x < self.width and 0 <= y < self.height):
            return ""
        if y not in self._place_rows:
            row = self._place_rows[y] = [""] * self.width
            for place in self._outermost_first:
                for left, top, width, height in place.rects:
                    if top <= y < top + height:
                        row[left : left + width] = [place.name] * width
        return self._place_rows[y][x]

    def is_hedge(self, x: int, y: int) -> bool:
        """Whether this is a wall out of doors, with no room to bound."""
        if self.terrain(x, y) != WALL:
            return False
        near = {self.terrain(x + dx, y + dy) for dx in range(-2, 3) for dy in range(-2, 3)}
        return FLOOR not in near and DOOR not in near

    def kind_of(self, thing: WorldObject) -> Kind:
        return self.kinds.get(thing.kind) or Kind(thing.kind, thing.name)

    def trouble(self, thing: WorldObject) -> str:
        """Why an object is out of use, if it is."""
        if thing.state != "ok":
            return thing.state
        return next((f"no {need}" for need in self.kind_of(thing).requires if need in self.cut), "")

    def short_name(self, place: Place) -> str:
        """A room's name without its building's."""
        if not place.inside or place.inside not in place.name:
            return place.name
        rest = place.name.replace(place.inside, "").removeprefix("'s").strip(" :,/()·-的")
        return rest.removesuffix(" of").removesuffix(" in") or place.name

    def _nesting(self, place: Place) -> tuple[int, int]:
        depth, outer = 0, place
        while outer.inside in self.places and depth < 16:
            depth, outer = depth + 1, self.places[outer.inside]
        return depth, -sum(width * height for _, _, width, height in place.rects)

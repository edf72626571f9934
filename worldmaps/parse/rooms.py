"""Sharing a plan's tiles out among places, and naming whatever is left over."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from agentlife.sim.text.messages import load_messages
from agentlife.worldmaps.check.problems import TooManyProblems
from agentlife.worldmaps.limits import MAX_COVERED, MAX_PLACES
from agentlife.worldmaps.model import FLOOR, GRASS, ROAD, Kind, Place, Tile, WorldObject
from agentlife.worldmaps.names import Names
from agentlife.worldmaps.parse.areas import Layer, Run, areas, beside, rects_of, runs_of, tiles_of
from agentlife.worldmaps.parse.floor_plan import Drawing
from agentlife.worldmaps.parse.places import Draft, outwards

_ROOM_BY_FURNITURE = (
    ({"bed", "stove"}, "main room"),
    ({"bed"}, "bedroom"),
    ({"stove"}, "kitchen"),
    ({"toilet"}, "bathroom"),
    ({"shower"}, "bathroom"),
    ({"bath"}, "bathroom"),
    ({"fridge"}, "kitchen"),
    ({"sofa"}, "lounge"),
    ({"tv"}, "lounge"),
    ({"desk"}, "study"),
    ({"computer"}, "study"),
    ({"bookshelf"}, "study"),
)


class PlaceMap:
    """The innermost place on each tile; among equals, the smaller."""

    def __init__(self, plan: Sequence[str], places: Mapping[str, Draft] | Mapping[str, Place]):
        self.names = list(places)
        self.layer = Layer(plan)

        def rank(index: int) -> tuple[int, int]:
            name = self.names[index]
            return len(list(outwards(name, places))), -_area(runs_of(places[name].rects))

        for index in sorted(range(len(self.names)), key=rank):
            self.layer.paint(runs_of(places[self.names[index]].rects), index)

    def place_of(self, tiles: Sequence[Tile]) -> str:
        """The place of an object's first tile or, for one set in a wall, of a tile beside it."""
        for candidates in (tiles, (near for tile in tiles for near in beside(tile))):
            for tile in candidates:
                if self.layer[tile] >= 0:
                    return self.names[self.layer[tile]]
        return ""


def refuse_too_much_cover(drafts: Mapping[str, Draft], drawing: Drawing) -> None:
    if sum(w * h for draft in drafts.values() for _, _, w, h in draft.rects) > MAX_COVERED:
        drawing.error((0, 0), f"The places' rectangles sum to over {MAX_COVERED:,} tiles.", "")
        raise TooManyProblems


class Survey:
    """Gives every walkable tile to exactly one place, adding places where the worldmap has none."""

    def __init__(
        self, plan: tuple[str, ...], drafts: dict[str, Draft], drawing: Drawing, language: str
    ) -> None:
        self._plan = plan
        self._drafts = drafts
        self._drawing = drawing
        self._language = language
        self._order = list(drafts.values())
        self._names = Names("place", drafts)
        self._counts: Counter[str] = Counter()
        self._owners = Layer(plan)
        self._areas = areas(plan, r"\.+|,+|=+")
        self._area_at = Layer(plan, self._areas)

    def complete(self, things: Iterable[WorldObject], kinds: Mapping[str, Kind]) -> None:
        self._paint_declared()
        declared = len(self._order)
        furniture: dict[int, set[str]] = defaultdict(set)
        for thing in things:
            if thing.tiles and self._owners[thing.tiles[0]] < 0:
                furniture[self._area_at[thing.tiles[0]]].add(kinds[thing.kind].base or thing.kind)
        self._name_the_rest(furniture)
        self._share_doors(declared)
        owned: dict[int, list[Run]] = defaultdict(list)
        for y, row in enumerate(self._owners.rows):
            for owner, run in _stretches(row, y, 0):
                owned[owner].append(run)
        for index, draft in enumerate(self._order):
            draft.rects = rects_of(owned[index])

    def _paint_declared(self) -> None:
        claims: list[tuple[int, list[Run]]] = []
        claimed: dict[int, Draft] = {}
        for index, draft in enumerate(self._order):
            claims.append((index, list(runs_of(draft.rects))))
            for tile in draft.seeds:
                area = self._area_at[tile]
                if area >= 0 and area not in claimed:
                    claimed[area] = draft
                    claims.append((index, self._areas[area]))
                elif area >= 0 and claimed[area] is not draft and draft.table:
                    message = f'"{draft.name}" and "{claimed[area].name}" are the same room.'
                    mend = "Put a wall or door between them, or give one of them a `rect`."
                    draft.table.error("at", message, mend)

        def rank(claim: tuple[int, list[Run]]) -> tuple[int, int]:
            depth = len(list(outwards(self._order[claim[0]].name, self._drafts)))
            return -_area(claim[1]), depth

        for index, runs in sorted(claims, key=rank):
            self._owners.paint(runs, index)

    def _name_the_rest(self, furniture: Mapping[int, set[str]]) -> None:
        outdoors: dict[str, int] = {}
        for number, area in enumerate(self._areas):
            left = [
                run
                for y, start, end in area
                for owner, run in _stretches(self._owners.rows[y][start:end], y, start)
                if owner < 0
            ]
            if not left:
                continue
            ground = self._plan[left[0][0]][left[0][1]]
            if ground == FLOOR:
                self._owners.paint(left, self._add(_room_name(furniture.get(number, set()), left)))
                continue
            if ground not in outdoors:
                outdoors[ground] = self._add({GRASS: "open ground", ROAD: "street"}[ground])
            self._owners.paint(left, outdoors[ground])

    def _add(self, key: str) -> int:
        if len(self._order) >= MAX_PLACES:
            self._drawing.error((0, 0), f"The plan has over {MAX_PLACES:,} rooms.", "Join some.")
            raise TooManyProblems
        name = stem = load_messages("agentlife.worldmaps", self._language).say(f"place.{key}")
        while self._names.find(name):
            self._counts[stem] += 1
            name = f"{stem} {self._counts[stem] + 1}"
        self._names.add(name)
        self._drafts[name] = Draft(name)
        self._order.append(self._drafts[name])
        return len(self._order) - 1

    def _share_doors(self, declared: int) -> None:
        """A free door goes to the larger room. An unnamed room joins the building next door."""
        sizes = [_area(area) for area in self._areas]
        neighbours: dict[int, set[int]] = defaultdict(set)
        for door in areas(self._plan, r"\++"):
            sides = [n for tile in tiles_of(door) for n in beside(tile) if self._area_at[n] >= 0]
            indoors = [(x, y) for x, y in sides if self._plan[y][x] == FLOOR]
            if sides:
                side = max(indoors or sides, key=lambda tile: sizes[self._area_at[tile]])
                typed = {self._owners[tile] for tile in tiles_of(door)}
                if not typed <= {self._owners[tile] for tile in sides}:
                    self._owners.paint(door, self._owners[side])
                for tile in indoors:
                    neighbours[self._owners[side]].add(self._owners[tile])
                    neighbours[self._owners[tile]].add(self._owners[side])
        housed = deque(index for index in range(declared) if self._order[index].inside)
        while housed:
            index = housed.popleft()
            for other in sorted(neighbours[index]):
                if other >= declared and not self._order[other].inside:
                    self._order[other].inside = self._order[index].inside
                    housed.append(other)


def _room_name(furniture: set[str], runs: list[Run]) -> str:
    for telling, name in _ROOM_BY_FURNITURE:
        if telling <= furniture:
            return name
    narrow = all(min(width, height) <= 2 for _, _, width, height in rects_of(runs))
    return "hallway" if narrow and not furniture else "room"


def _stretches(values: list[int], y: int, x: int) -> Iterable[tuple[int, Run]]:
    for value, same in groupby(values):
        end = x + len(list(same))
        yield value, (y, x, end)
        x = end


def _area(runs: Iterable[Run]) -> int:
    return sum(end - start for _, start, end in runs)

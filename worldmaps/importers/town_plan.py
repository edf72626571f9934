"""From a Generative Agents maze to a plan with places and objects.

The maze marks walls and furniture alike as solid, and puts each object on the tiles where one
stands to use it. This tells the two apart and puts the objects on their furniture.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import TypeVar

from agentlife.sim.text.messages import load_messages, word_list
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.importers.common import Furniture, listing, unique
from agentlife.worldmaps.importers.maze import Maze
from agentlife.worldmaps.model import DOOR, FLOOR, GRASS, VOID, WALL, Place, Tile, WorldObject
from agentlife.worldmaps.names import Names
from agentlife.worldmaps.parse.areas import areas, beside, rects_of, tiles_of
from agentlife.worldmaps.text import normalize

V = TypeVar("V")
Arena = tuple[str, str]

OUTSIDE = ("", "outdoors")

_STOOD_ON = frozenset(("bed", "chair", "sofa", "bench", "shower", "bath", "toilet", "garden bed"))
_SMALLEST_HALLWAY = 10
_WIDEST_DOOR = 2


class TownPlan:
    def __init__(self, maze: Maze, furniture: Furniture, notes: list[str]) -> None:
        self._maze = maze
        self._words = load_messages(__package__, furniture.language)
        self._open = self._walkable()
        self._arena_at = self._arenas()
        self._furnished = {tile for tile in maze.solid if self._is_furniture(tile)}
        self._arena_at |= {tile: maze.arenas[tile] for tile in self._furnished}
        shown = self._shown()
        self.left, self.top = min(x for x, _ in shown), min(y for _, y in shown)
        self.names = self._place_names(notes)
        self.things = list(self._things(furniture))
        self.rows = self._rows(shown)
        sector_of = {name: sector for (sector, _), name in self.names.items()}
        self.dwellings = {sector_of[t.place] for t in self.things if t.kind == "bed"} - {""}
        self.places = self._places(sector_of)
        notes.append(
            "Ground that nobody can walk to is left out, and the plan starts at "
            f"[{self.left}, {self.top}] of the original."
        )
        notes.append(
            "The original marks walls and furniture alike, so furniture and doors are inferred."
        )
        lost = [" ".join(a) for a in dict.fromkeys(maze.arenas.values()) if a not in self.names]
        if lost:
            notes.append(f"Left out, as there is no way in: {listing(lost)}.")

    def moved(self, tile: Tile) -> Tile:
        return tile[0] - self.left, tile[1] - self.top

    def _walkable(self) -> set[Tile]:
        """The stretch of free ground that takes in most rooms."""
        maze = self._maze
        rows = [
            "".join(WALL if (x, y) in maze.solid else FLOOR for x in range(maze.width))
            for y in range(maze.height)
        ]
        zones = [set(tiles_of(zone)) for zone in areas(rows, r"\.+")]
        if not zones:
            raise InputError(f'Every tile of "{maze.name}" is blocked.')
        return max(zones, key=lambda zone: (sum(tile in maze.arenas for tile in zone), len(zone)))

    def _arenas(self) -> dict[Tile, Arena]:
        """Ground within a building but in no room is a hallway, or else part of a doorway."""
        maze = self._maze
        arena_at = {tile: maze.arenas.get(tile, OUTSIDE) for tile in sorted(self._open)}
        between = {
            t: maze.sectors[t] for t in arena_at if t in maze.sectors and t not in maze.arenas
        }
        for sector, tiles in _patches(between):
            rooms = [
                arena_at[n]
                for t in tiles
                for n in beside(t)
                if n in maze.arenas and n in self._open
            ]
            if len(tiles) >= _SMALLEST_HALLWAY:
                arena_at |= dict.fromkeys(tiles, (sector, self._words.say("hallway")))
            elif rooms:
                arena_at |= dict.fromkeys(tiles, rooms[0])
        return arena_at

    def _shown(self) -> set[Tile]:
        """The ground and what bounds it. Rooms are walled right round, corners included."""
        maze = self._maze
        shown = {*self._arena_at, *(tile for tile in maze.solid if tile in maze.sectors)}
        for tile, arena in self._arena_at.items():
            for x, y in _around(tile):
                on_map = 0 <= x < maze.width and 0 <= y < maze.height
                if (x, y) in maze.solid or (on_map and arena != OUTSIDE):
                    shown.add((x, y))
        return shown

    def _is_furniture(self, tile: Tile) -> bool:
        """Solid, within a room, and not what parts that room from anywhere else."""
        maze = self._maze
        arena = maze.arenas.get(tile)
        if arena is None:
            return False
        around = [n for n in _around(tile) if n in maze.arenas or n not in maze.solid]
        return all(self._arena_at.get(n, maze.arenas.get(n)) == arena for n in around)

    def _place_names(self, notes: list[str]) -> dict[Arena, str]:
        """Names for rooms, and for each building as (sector, "")."""
        reached = {self._arena_at[tile] for tile in self._open}
        self._arena_at = {tile: a for tile, a in self._arena_at.items() if a in reached}
        self._furnished &= self._arena_at.keys()
        arenas = sorted(reached - {OUTSIDE})
        rooms_in = Counter(sector for sector, _ in arenas)
        uses = Counter(normalize(room) for _, room in arenas)
        taken = Names("place")
        names = {(sector, ""): unique(sector, taken) for sector in rooms_in}
        for sector, room in arenas:
            if rooms_in[sector] == 1:
                names[sector, room] = names[sector, ""]
            elif uses[normalize(room)] > 1 or normalize(room) in _listed("plain_rooms"):
                names[sector, room] = unique(
                    self._words.say("room_of", room=room, building=sector), taken
                )
            else:
                names[sector, room] = unique(room, taken)
        if OUTSIDE in reached:
            names[OUTSIDE] = unique(self._words.say("outdoors"), taken)
        notes.append('Rooms with a common name take their building\'s, as in "kitchen of ...".')
        if single := [sector for sector, count in rooms_in.items() if count == 1]:
            notes.append(f"A building of one room is one place: {listing(single)}.")
        return names

    def _things(self, furniture: Furniture) -> Iterator[WorldObject]:
        marked = {
            tile: (self._arena_at[tile], re.sub("|".join(_listed("behind")), "", name) or name)
            for tile, name in self._maze.objects.items()
            if tile in self._arena_at
        }
        kinds = {name: furniture.kind_of(name).name for _, name in dict.fromkeys(marked.values())}
        claimed: dict[Tile, tuple[Arena, str]] = {}
        edge = {tile: mark for tile, mark in marked.items() if kinds[mark[1]] not in _STOOD_ON}
        for _ in range(2):
            edge = {
                near: mark
                for tile, mark in edge.items()
                for near in beside(tile)
                if near in self._furnished and near not in claimed
            }
            claimed |= edge
        standing: dict[Tile, tuple[Arena, str]] = {}
        for mark, tiles in _patches({t: m for t, m in marked.items() if t in self._open}):
            if not any(claimed.get(near) == mark for tile in tiles for near in beside(tile)):
                standing |= dict.fromkeys(tiles, mark)
        for marks, blocks in ((claimed, True), (standing, False)):
            for (arena, name), tiles in _patches(marks):
                yield self._thing(kinds[name], name, arena, tiles, blocks)
        rest = {tile: self._arena_at[tile] for tile in self._furnished if tile not in claimed}
        for arena, tiles in _patches(rest):
            near = {kinds[standing[n][1]] for t in tiles for n in beside(t) if n in standing}
            kind, name = ("cabinet", self._words.say("furniture"))
            if "chair" in near:
                kind, name = "table", furniture.kinds["table"].label
            if _is_open_air(arena):
                kind, name = "fence", self._words.say("hedge")
            yield self._thing(kind, name, arena, tiles, True)

    def _thing(
        self, kind: str, name: str, arena: Arena, tiles: list[Tile], blocks: bool
    ) -> WorldObject:
        return WorldObject(
            "", kind, name, self.names[arena], tuple(map(self.moved, tiles)), (), blocks
        )

    def _rows(self, shown: set[Tile]) -> tuple[str, ...]:
        width, height = (max(tile[axis] for tile in map(self.moved, shown)) + 1 for axis in (0, 1))
        rows = [[VOID] * width for _ in range(height)]
        grounds = {a: GRASS if _is_open_air(a) else FLOOR for a in self.names}
        for tile in shown:
            x, y = self.moved(tile)
            rows[y][x] = grounds[self._arena_at[tile]] if tile in self._arena_at else WALL
        occupied = {tile for thing in self.things for tile in thing.tiles}
        for x, y in map(self.moved, self._doors(grounds)):
            if (x, y) not in occupied:
                rows[y][x] = DOOR
        return tuple(map("".join, rows))

    def _doors(self, grounds: Mapping[Arena, str]) -> Iterator[Tile]:
        """Narrow gaps in a wall, on the side of the smaller room."""
        arena_at = self._arena_at
        sizes = Counter(arena_at.values())

        def rank(arena: Arena) -> tuple[bool, int, Arena]:
            return grounds[arena] == GRASS, sizes[arena], arena

        for dx, dy in ((0, 1), (0, -1), (1, 0), (-1, 0)):
            thresholds = {
                (x, y): arena_at[x, y]
                for x, y in self._open
                if (x + dx, y + dy) in self._open
                and grounds[arena_at[x, y]] == FLOOR
                and rank(arena_at[x, y]) < rank(arena_at[x + dx, y + dy])
            }
            for _, gap in _patches(thresholds):
                for step in (0, 1):
                    tiles = [(x + dx * step, y + dy * step) for x, y in gap]
                    (x0, y0), (x1, y1) = tiles[0], tiles[-1]
                    posts = (x0 - abs(dy), y0 - abs(dx)), (x1 + abs(dy), y1 + abs(dx))
                    if len(gap) <= _WIDEST_DOOR and not any(post in arena_at for post in posts):
                        yield from tiles
                        break

    def _places(self, sector_of: Mapping[str, str]) -> tuple[Place, ...]:
        runs = defaultdict(list)
        for tile, arena in self._arena_at.items():
            x, y = self.moved(tile)
            runs[self.names[arena]].append((y, x, x + 1))
        places = []
        for name, sector in sorted(sector_of.items(), key=lambda pair: pair[1]):
            building = self.names.get((sector, ""), name)
            inside = "" if building == name else building
            places.append(
                Place(name, "", inside, sector not in self.dwellings, rects_of(runs[name]))
            )
        return tuple(places)


def _listed(key: str) -> tuple[str, ...]:
    return word_list(__package__, key, "wording")


def _is_open_air(arena: Arena) -> bool:
    return (
        re.search(rf"(?<![a-z])(?:{'|'.join(_listed('open_air'))})$", normalize(arena[1]))
        is not None
    )


def _around(tile: Tile) -> Iterator[Tile]:
    return ((tile[0] + dx, tile[1] + dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy)


def _patches(values: Mapping[Tile, V]) -> Iterator[tuple[V, list[Tile]]]:
    """Touching tiles of one value, in reading order."""
    left = dict(values)
    for first in sorted(values, key=lambda tile: tile[::-1]):
        if first in left:
            value, tiles = left.pop(first), [first]
            for tile in tiles:
                for near in beside(tile):
                    if near in left and left[near] == value:
                        del left[near]
                        tiles.append(near)
            yield value, sorted(tiles, key=lambda tile: tile[::-1])

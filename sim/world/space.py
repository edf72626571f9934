"""Space as one interface: travel, who is near and where to stand, with or without a floor plan."""

import weakref
from collections.abc import Collection
from functools import cached_property

from agentlife.sim.world.grid import Grid, lineage, walk
from agentlife.sim.world.state import Agent, State
from agentlife.worldmaps.model import DOOR, ROAD, VOID, WALKABLE, Tile, WorldObject

Position = tuple[str, Tile | None]

_CENTRAL_SPOTS = 24


class Space:
    """A world of places alone: travel on the map is instant, and everyone in a place is near."""

    grid: Grid | None = None

    def __init__(self, state: State) -> None:
        self.layout, self._made_from = state.layout, _physical(state)
        self.places = dict(state.places)
        self._clock = state.clock
        self.away = {name for name, place in state.places.items() if place.away}
        self.children: dict[str, list[str]] = {}
        for place in state.places.values():
            self.children.setdefault(place.inside, []).append(place.name)
        self.objects_in: dict[str, list[str]] = {}
        for thing in state.objects.values():
            self.objects_in.setdefault(thing.place, []).append(thing.id)

    def still_fits(self, state: State) -> bool:
        """A change of people alone leaves the grid and its routes as they were."""
        return self._made_from == _physical(state)

    def within(self, place: str, outer: str) -> bool:
        return place == outer or outer in lineage(self.places, place)

    def family(self, place: str) -> list[str]:
        """A place and all those inside it."""
        names = [place] if place in self.places else []
        for name in names:
            names += [child for child in self.children.get(name, ()) if child not in names]
        return names

    def near(self, one: Tile | None, other: Tile | None, tiles: int) -> bool:
        if one is None or other is None:
            return True
        return abs(one[0] - other[0]) <= tiles and abs(one[1] - other[1]) <= tiles

    def distance(self, tile: Tile | None, place: str) -> int:
        """About how many ticks it takes to get there."""
        return self.road(place)

    def road(self, place: str) -> int:
        """How many ticks a place lies off the map."""
        return self._clock.ticks(self.places[place].travel) if place in self.away else 0

    def entrance(self, place: str) -> Tile | None:
        """Where someone who is bound for a place comes onto the map."""
        return None

    def spots_in(self, place: str) -> tuple[Tile, ...]:
        """Where to stand in a place, the most central first."""
        return ()

    def spots_at(self, thing: WorldObject) -> tuple[Tile, ...]:
        """Where to stand to use an object."""
        return ()

    def spots_by(self, tile: Tile | None) -> tuple[Tile, ...]:
        """Where to stand to be with someone."""
        return ()

    def route(
        self, tile: Tile | None, spots: tuple[Tile, ...], taken: Collection[Tile]
    ) -> str | None:
        """The way to one of `spots`, a free one if possible; None if there is no way."""
        return ""

    def reaches(self, tile: Tile | None, spots: tuple[Tile, ...]) -> bool:
        return True

    def place_at(self, tile: Tile | None) -> str:
        return ""


class FloorPlan(Space):
    grid: Grid

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.grid = Grid(state.plan, state.locked, state.places, list(state.objects.values()))
        self._spots: dict[str, tuple[Tile, ...]] = {}

    def distance(self, tile: Tile | None, place: str) -> int:
        spots = self.spots_in(place)
        if tile is None or not spots or place in self.away:
            return self.road(place)
        return abs(tile[0] - spots[0][0]) + abs(tile[1] - spots[0][1])

    def entrance(self, place: str) -> Tile | None:
        goal = next(iter(self.spots_in(place)), None)
        if goal is None or not self.exits:
            return self.grid.nearest_open(next(iter(self.exits), goal or (0, 0)))
        ways = [tile for tile in self.exits if self.grid.connected(goal, tile)] or self.exits
        return min(ways, key=lambda tile: abs(tile[0] - goal[0]) + abs(tile[1] - goal[1]))

    @cached_property
    def exits(self) -> tuple[Tile, ...]:
        """The roads and doors at the edge of the plan, or else any ground there.

        A plan with no way out drawn is left from the middle of its largest room.
        """
        grid, rows = self.grid, [VOID * (self.grid.width + 2)] * 2
        rows[1:1] = (VOID + row + VOID for row in grid.plan)
        edge = [
            (x, y)
            for y, row in enumerate(grid.plan)
            for x in (
                range(grid.width)
                if VOID in row + rows[y][1:-1] + rows[y + 2][1:-1]
                else (0, grid.width - 1)
            )
            if row[x] in WALKABLE
            and VOID in (rows[y][x + 1], rows[y + 2][x + 1], rows[y + 1][x], rows[y + 1][x + 2])
        ]
        if ways := [(x, y) for x, y in edge if grid.plan[y][x] in (DOOR, ROAD)] or edge:
            return tuple(tile for tile in ways if grid.is_open(tile))
        largest = max(self.places.values(), key=lambda p: sum(r[2] * r[3] for r in p.rects))
        return self.spots_in(largest.name)[:1]

    def spots_in(self, place: str) -> tuple[Tile, ...]:
        """For a place off the map, they are the ways out."""
        if place in self.away:
            return self.exits
        if place not in self._spots:
            self._spots[place] = self._central_spots(place)
        return self._spots[place]

    def spots_at(self, thing: WorldObject) -> tuple[Tile, ...]:
        grid = self.grid
        spots = [tile for tile in thing.use_from or thing.tiles if grid.is_open(tile)]
        if not spots:
            around = sorted({near for tile in thing.tiles for near in grid.beside(tile)})
            indoors = [t for t in around if grid.place_at(t) == thing.place and not grid.is_door(t)]
            spots = indoors or around
        return tuple(spots) if thing.tiles else self.spots_in(thing.place)

    def spots_by(self, tile: Tile | None) -> tuple[Tile, ...]:
        if tile is None:
            return ()
        place = self.grid.place_at(tile)
        return (*(t for t in self.grid.beside(tile) if self.grid.place_at(t) == place), tile)

    def route(
        self, tile: Tile | None, spots: tuple[Tile, ...], taken: Collection[Tile]
    ) -> str | None:
        if tile is None:
            return ""
        route = self.grid.route(tile, tuple(spot for spot in spots if spot not in taken))
        return self.grid.route(tile, spots) if route is None else route

    def reaches(self, tile: Tile | None, spots: tuple[Tile, ...]) -> bool:
        return tile is None or any(self.grid.connected(tile, spot) for spot in spots)

    def place_at(self, tile: Tile | None) -> str:
        return self.grid.place_at(tile) if tile else ""

    def _central_spots(self, place: str) -> tuple[Tile, ...]:
        """Of a building, those in its own ground or else its largest room, a public one first."""
        grid = self.grid
        tiles = [
            tile
            for x, y, width, height in (self.places[place].rects if place in self.places else ())
            for row in range(y, y + height)
            for column in range(x, x + width)
            if grid.is_open(tile := (column, row))
            and not grid.is_door(tile)
            and grid.place_at(tile) == place
        ]
        if not tiles:
            rooms = [self.places[name] for name in self.children.get(place, ()) if place]
            rooms.sort(key=lambda room: (not room.public, -sum(r[2] * r[3] for r in room.rects)))
            return next((spots for room in rooms if (spots := self.spots_in(room.name))), ())
        mid_x, mid_y = (sum(axis) // len(tiles) for axis in zip(*tiles, strict=True))
        x, y = min(tiles, key=lambda t: abs(t[0] - mid_x) + abs(t[1] - mid_y))
        tiles.sort(key=lambda t: abs(t[0] - x) + abs(t[1] - y))
        return tuple(tiles[:_CENTRAL_SPOTS])


_spaces: dict[int, Space] = {}


def space_of(state: State) -> Space:
    """The space of a state as it is laid out now. It is kept until the layout changes."""
    space = _spaces.get(id(state))
    if space is None:
        weakref.finalize(state, _spaces.pop, id(state), None)
    elif space.layout == state.layout:
        return space
    if space is None or not space.still_fits(state):
        space = _spaces[id(state)] = FloorPlan(state) if state.plan else Space(state)
    space.layout = state.layout
    return space


def _physical(state: State) -> tuple[object, ...]:
    return state.plan, state.locked, [*state.places.values()], [*state.objects.values()]


def whereabouts(state: State, agent: Agent) -> Position:
    """Where an agent is at the state's tick, even in the middle of a walk."""
    activity = agent.activity
    if activity is None or not activity.route or agent.tile is None:
        return agent.place, agent.tile
    tile = walk(agent.tile, activity.route[: state.tick - activity.since])
    return space_of(state).place_at(tile) or agent.place, tile

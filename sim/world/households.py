"""Who shares a home, and which rooms are theirs. It follows from homes and the map alone."""

import weakref
from collections.abc import Iterator
from dataclasses import dataclass

from agentlife.sim.world.grid import lineage
from agentlife.sim.world.space import space_of
from agentlife.sim.world.state import Agent, State
from agentlife.worldmaps.model import DOOR, FLOOR, GRASS, Place, Tile
from agentlife.worldmaps.parse.places import SERVING

LARGEST = 8  # more people than this under one roof are lodgers, who each keep to themselves

_DOMESTIC = frozenset(("stove", "fridge", "shower", "bath", "toilet", "sofa", "tv", "bed"))


@dataclass(frozen=True, slots=True)
class Household:
    """`name` is its building or its first room, and stays the same as members come and go.

    `members` are in the order in which they joined the world, children and animals included.
    """

    name: str
    members: tuple[str, ...]
    rooms: frozenset[str]


_cache: dict[int, tuple[int, dict[str, Household]]] = {}


def household_of(state: State, name: str) -> Household:
    """Every character has one. That of someone with no home has their name, and no rooms."""
    return _by_member(state)[name]


def households(state: State) -> list[Household]:
    return list({each.name: each for each in _by_member(state).values()}.values())


def housemates(state: State, agent: Agent) -> list[Agent]:
    members = household_of(state, agent.name).members
    return [state.agents[name] for name in members if name != agent.name]


def is_home(state: State, agent: Agent) -> bool:
    return agent.place in household_of(state, agent.name).rooms


def _by_member(state: State) -> dict[str, Household]:
    known = _cache.get(id(state))
    if known is None:
        weakref.finalize(state, _cache.pop, id(state), None)
    if known is None or known[0] != state.layout:
        known = _cache[id(state)] = state.layout, _Dwellings(state).households()
    return known[1]


class _Dwellings:
    def __init__(self, state: State) -> None:
        self.state, self.space = state, space_of(state)
        self.homes = {agent.persona.home for agent in state.agents.values()}
        # Only what was there from the start counts, so that no purchase splits a household.
        self.furniture: dict[str, set[str]] = {name: set() for name in state.places}
        for thing in state.objects.values():
            if state.first_beliefs.get(thing.id) != "unknown" and thing.place in self.furniture:
                self.furniture[thing.place] |= {thing.kind, state.kinds[thing.kind].base}
        self.loose = [
            name
            for name, place in state.places.items()
            if not (place.inside or place.away or name in self.space.children)
        ]
        self.houses = self._drawn_houses() if state.plan else self._listed_house()

    def households(self) -> dict[str, Household]:
        agents = sorted(self.state.agents.values(), key=lambda agent: agent.number)
        dwellings = {home: self._dwelling(home) for home in self.homes}
        under: dict[tuple[str, ...], list[Agent]] = {}
        for agent in agents:
            under.setdefault(dwellings[agent.persona.home], []).append(agent)
        groups: dict[str, tuple[tuple[str, ...], list[str]]] = {}
        for rooms, residents in under.items():
            for agent in residents:
                own = rooms if len(residents) <= LARGEST else self._room(agent.persona.home)
                crowd = sum(a.persona.home == agent.persona.home for a in residents) > LARGEST
                name = own[0] if own and not crowd else agent.name
                groups.setdefault(name, (own, []))[1].append(agent.name)
        found = (Household(n, tuple(who), frozenset(rooms)) for n, (rooms, who) in groups.items())
        return {member: each for each in found for member in each.members}

    def _room(self, place: str) -> tuple[str, ...]:
        return tuple(self.space.family(place))

    def _dwelling(self, home: str) -> tuple[str, ...]:
        """The nearest place around a home that has a kitchen and, failing that, its building."""
        around = lineage(self.state.places, home)
        if not around or home in self.loose:
            return self.houses.get(home) or self._room(home)
        # A kitchen that is someone's home, as it may be a cat's, is no flat of its own.
        lone_room = home not in self.space.children and "bed" not in self.furniture[home]
        for place in around[1:] if lone_room else around:
            if "stove" in self._furnished(place):
                return self._room(place)
        return self._room(home if home in self.space.children else around[min(1, len(around) - 1)])

    def _furnished(self, place: str) -> set[str]:
        return {kind for room in self.space.family(place) for kind in self.furniture[room]}

    def _listed_house(self) -> dict[str, tuple[str, ...]]:
        """With no plan, the homes that lack a kitchen share the domestic rooms, as one house."""
        workplaces = {agent.persona.works_at for agent in self.state.agents.values()} - self.homes
        rooms = [
            name
            for name in self.loose
            if name not in workplaces and SERVING.isdisjoint(self.furniture[name])
            if name in self.homes or not _DOMESTIC.isdisjoint(self.furniture[name])
        ]
        kitchens = [name for name in rooms if "stove" in self.furniture[name]]
        if len(kitchens) > 1:
            rooms = [name for name in rooms if name not in self.homes.intersection(kitchens)]
        shared = len(set(kitchens).intersection(rooms)) == 1
        return dict.fromkeys(rooms, tuple(rooms)) if shared else {}

    def _drawn_houses(self) -> dict[str, tuple[str, ...]]:
        """Rooms that open onto each other are one house, with the ground that only it opens on."""
        places, houses = self.state.places, {}
        indoors = {name for name in self.loose if self._ground(places[name]) == FLOOR}
        flats = {n for n in indoors & self.homes if "stove" in self.furniture[n]}
        indoors -= flats if len(flats) > 1 else set()
        for home in self.loose:
            if home not in self.homes or home not in indoors or home in houses:
                continue
            rooms = [home]
            for room in rooms:
                rooms += sorted(self._beside(places[room]).intersection(indoors).difference(rooms))
            gardens = [
                name
                for name in sorted({n for room in rooms for n in self._beside(places[room])})
                if name in self.loose and self._ground(places[name]) == GRASS
                if all(
                    other in rooms or self._ground(places[other]) != FLOOR
                    for other in self._beside(places[name])
                )
            ]
            house = tuple(sorted((*rooms, *gardens), key=self.loose.index))
            houses.update(dict.fromkeys(house, house))
        return houses

    def _ground(self, place: Place) -> str:
        tiles = (self.state.plan[y][x] for x, y in self._edge(place))
        return next((tile for tile in tiles if tile != DOOR), FLOOR) if place.rects else ""

    def _beside(self, place: Place) -> set[str]:
        around = ((0, 1), (1, 0), (0, -1), (-1, 0))
        near = ((x + dx, y + dy) for x, y in self._edge(place) for dx, dy in around)
        return set(map(self.space.place_at, near)) - {"", place.name}

    def _edge(self, place: Place) -> Iterator[Tile]:
        for left, top, width, height in place.rects:
            for x in range(left, left + width):
                yield from ((x, top), (x, top + height - 1))
            for y in range(top + 1, top + height - 1):
                yield from ((left, y), (left + width - 1, y))

"""Whether a world that reads well can also be lived in."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from agentlife.sim.text import people
from agentlife.worldmaps.check.reach import Reach
from agentlife.worldmaps.model import FLOOR, WALKABLE, Character, Kind, World
from agentlife.worldmaps.parse.floor_plan import Drawing
from agentlife.worldmaps.parse.kinds import is_scenery
from agentlife.worldmaps.parse.objects import ObjectEntry
from agentlife.worldmaps.parse.packs import attributes_of
from agentlife.worldmaps.parse.places import Draft, outwards
from agentlife.worldmaps.parse.table_reader import Table
from agentlife.worldmaps.rules.evaluation import fixed_gains

# For each necessity: its need's tag, the stock kinds that meet it, and what another must add.
_NECESSITIES = {
    "sleep": ("rest", ("bed",), 30),
    "eat": ("meal", ("stove", "fridge"), 15),
    "wash": ("care", ("shower", "bath", "sink"), 15),
}


class Inspection:
    """With `lenient`, as for a saved world, what is out of reach is only warned of."""

    def __init__(self, world: World, drawing: Drawing, lenient: bool) -> None:
        self._world = world
        self._drawing = drawing
        self._lenient = lenient
        self._reach = Reach(world)
        self._cut_off: set[str] = set()
        self._lived_in = _lived_in(world, self._reach)

    def _report(self, table: Table | None, row: int, message: str, mend: str, mild: bool) -> None:
        problems = self._drawing.problems
        report = problems.warn if mild or self._lenient else problems.error
        if table:
            report(table.path, message, mend)
        else:
            report(self._drawing.path, message, mend, row=self._drawing.first_row + row)

    def check_places(self, drafts: Mapping[str, Draft]) -> None:
        if not self._world.plan:
            return
        reach = self._reach
        buildings = {place.inside for place in self._world.places}
        for place in self._world.places:
            zones, table = reach.by_place[place.name], drafts[place.name].table
            if place.away or place.name in buildings or not self._lived_in.isdisjoint(zones):
                continue
            self._cut_off.add(place.name)
            if place.rects:
                x, y = place.rects[0][:2]
                message = f'Nobody can reach "{place.name}" at [{x}, {y}].'
                mend = "Put a door (+) in its wall, or move what blocks the way."
                scenic = self._world.plan[y][x] != FLOOR and not (table and zones)
                self._report(table, y, message, mend, mild=scenic)
            elif table and not drafts[place.name].seeds and not ("at" in table or "rect" in table):
                message = f'"{place.name}" has no tiles, and no place is inside it.'
                self._report(table, 0, message, "Give it a `marker`, `at` or `rect`.", mild=False)

    def check_objects(self, entries: list[ObjectEntry]) -> None:
        for entry in entries:
            thing = entry.thing
            scenery = is_scenery(self._world.kinds[thing.kind])
            if not thing.tiles or thing.state == "removed" or scenery:
                continue
            sides = self._reach.sides(thing)
            where = f"The {thing.name} at {list(thing.tiles[0])}"
            if not sides:
                message, mend = f"{where} has no free side.", "Leave a floor tile beside it."
            elif thing.place not in self._cut_off and sides.isdisjoint(self._lived_in):
                message, mend = f"{where} cannot be reached.", "Clear a way to it."
            else:
                continue
            table = None if entry.drawn else entry.table
            self._report(table, thing.tiles[0][1], message, mend, mild=False)

    def check_residents(self, tables: Mapping[str, Table]) -> None:
        world, reach = self._world, self._reach
        places = {place.name: place for place in world.places}
        buildings = {name: [*outwards(name, places)][-1] for name in places}
        # What is on offer in each zone: to anyone (""), to one building's people, or to an owner.
        offers: dict[tuple[str, int], set[str]] = defaultdict(set)
        for thing in world.objects:
            if thing.state != "ok" or thing.place not in places:
                continue
            users = "" if places[thing.place].public else buildings[thing.place]
            for necessity in _met_by(world, world.kinds[thing.kind]):
                for zone in reach.sides(thing) if world.plan else (-1,):
                    owned = necessity == "sleep" and thing.owner
                    offers[necessity, zone].add(buildings[thing.place] if owned else users)
        outer = {place.inside for place in world.places}
        drawn = [name for name, place in places.items() if place.rects and name not in outer]
        for person in world.characters:
            table, zone = tables[person.name], reach.zone_of(person)
            if person.starts_at and world.plan[person.starts_at[1]][person.starts_at[0]] not in (
                WALKABLE
            ):
                mend = "Choose a tile of floor, grass or road."
                table.error("starts_at", f"{person.name} starts where nobody can stand.", mend)
            if not person.home and "home" not in table:
                table.warn("", f"{person.name} has no home.", 'Add home = "a place".')
            if (world.plan and zone not in self._lived_in) or _is_animal(person, world):
                continue
            within = [name for name in drawn if zone in reach.by_place[name]]
            if len(within) == 1 < len(drawn) and not places[within[0]].public:
                mend = "Put a door (+) in its wall, or move what blocks the way."
                table.warn("", f'{person.name} cannot leave "{within[0]}".', mend)
            own = {"", buildings.get(person.home, ""), buildings.get(person.works_at, "")}
            for necessity, (_, kinds, _) in _NECESSITIES.items():
                if own.isdisjoint(offers[necessity, zone]):
                    mend = f"Put a {' or a '.join(kinds[:2])} within their reach."
                    table.warn("", f"{person.name} has nowhere to {necessity}.", mend)


def _is_animal(person: Character, world: World) -> bool:
    """An animal sleeps anywhere, washes itself and is fed."""
    if person.species or person.manner == "animal":
        return person.manner == "animal" or bool(people.species_of(person.species))
    if person.job:
        return bool(people.species_of(person.job))
    views = (other.relationships.get(person.name, "") for other in world.characters)
    called = (
        phrase for text in (person.personality, *views) for phrase in people.noun_phrases(text)
    )
    return any(map(people.species_of, called))


def _lived_in(world: World, reach: Reach) -> set[int]:
    """The zones where people start, less any that shuts someone away from the food."""
    started = {reach.zone_of(person) for person in world.characters} - {-1}
    if not started:
        return set(range(len(reach.zones)))
    with_food = Counter(
        zone
        for thing in world.objects
        if "eat" in _met_by(world, world.kinds[thing.kind])
        for zone in sorted(reach.sides(thing))
    )
    if not with_food:
        return started
    return started.intersection(with_food) or {max(with_food, key=with_food.__getitem__)}


def _met_by(world: World, kind: Kind) -> list[str]:
    needs = [each for each in attributes_of(world).values() if each.need]
    need_for = {each.tag: each.name for each in reversed(needs)}
    return [
        necessity
        for necessity, (tag, kinds, least) in _NECESSITIES.items()
        if (kind.base or kind.name) in kinds
        or any(
            fixed_gains(action.needs, action.effects).get(need_for.get(tag, ""), 0) >= least
            for action in kind.actions
        )
    ]

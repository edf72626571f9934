"""Places: their names and nesting, and which of them are open to all."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from agentlife.worldmaps.limits import MAX_NESTING
from agentlife.worldmaps.model import TRAVEL_MINUTES, WALKABLE, Character, Place, Rect, Tile, World
from agentlife.worldmaps.names import Names
from agentlife.worldmaps.parse.floor_plan import read_rects, read_tiles
from agentlife.worldmaps.parse.legend import Marker
from agentlife.worldmaps.parse.table_reader import Table
from agentlife.worldmaps.times import parse_hours, parse_weekdays

_LONGEST_TRAVEL = 12 * 60
_INTIMATE = frozenset(("bed", "bath", "shower", "toilet"))
SERVING = frozenset(("cafe counter", "bar counter", "shop counter", "shop shelf"))


@dataclass
class Draft:
    """A place while it is being worked out. `seeds` are tiles from which it spreads."""

    name: str
    table: Table | None = None
    description: str = ""
    inside: str = ""
    public: bool | None = None
    rects: tuple[Rect, ...] = ()
    seeds: list[Tile] = field(default_factory=list)
    away: bool = False
    travel: int = 0
    hours: tuple[int, int] | None = None
    days: tuple[int, ...] = ()
    outdoors: bool = False

    def place(self) -> Place:
        return Place(
            self.name, self.description, self.inside, self.public is not False, self.rects,
            self.away, self.travel, hours=self.hours, days=self.days, outdoors=self.outdoors,
        )  # fmt: skip


def read_places(
    tables: list[Table], markers: Iterable[Marker], plan: tuple[str, ...]
) -> dict[str, Draft]:
    drafts: dict[str, Draft] = {}
    names = Names("place")
    for table in tables:
        table.require("name")
        draft = Draft(table.name(), table, table.text("description"), table.name("inside"))
        draft.public = table.flag("public") if "public" in table else None
        draft.rects = read_rects(table, plan)
        draft.away = table.flag("away", "travel" in table)
        draft.travel = table.integer("travel", TRAVEL_MINUTES * draft.away, 0, _LONGEST_TRAVEL)
        draft.outdoors = table.flag("outdoors")
        draft.hours = table.convert("hours", parse_hours, None)
        draft.days = table.convert("days", parse_weekdays, ())
        for x, y in read_tiles(table, "at", plan):
            if plan[y][x] in WALKABLE - {"+"}:
                draft.seeds.append((x, y))
            else:
                message = f'`at` of "{draft.name}" is [{x}, {y}], a "{plan[y][x]}" tile.'
                table.error("at", message, "Choose a tile within the room, or use a marker.")
        if names.find(draft.name):
            table.error("name", f'Two places are called "{draft.name}".', "Rename one of them.")
        elif draft.name:
            names.add(draft.name)
            drafts[draft.name] = draft

    def declared(name: str, table: Table | None) -> Draft:
        if not names.find(name):
            names.add(name)
            drafts[name] = Draft(name, table)
        return drafts[names.find(name)]

    for marker in markers:
        if marker.place:
            declared(marker.place, marker.table).seeds += marker.tiles
    for draft in list(drafts.values()):
        if draft.inside:
            draft.inside = declared(draft.inside, draft.table).name
    for draft in drafts.values():
        if draft.table and len(list(outwards(draft.name, drafts))) > MAX_NESTING:
            message = f'"{draft.name}" is inside itself, or over {MAX_NESTING} places deep.'
            draft.table.error("inside", message, "Remove an `inside`.")
            draft.inside = ""
    for draft in drafts.values():
        _settle_distance(draft, drafts)
    return drafts


def _settle_distance(draft: Draft, drafts: Mapping[str, Draft]) -> None:
    """The rooms of a place off the map are as far off as it is."""
    outer = drafts[[*outwards(draft.name, drafts)][-1]]
    if outer.away:
        draft.away, draft.travel = True, outer.travel
    if draft.table is None:
        return
    if draft.travel and not draft.away:
        draft.table.error("travel", "Only a place that is `away` has `travel`.", "Remove one.")
    elif draft.away and (draft.rects or draft.seeds or not outer.away):
        message = f'"{draft.name}" is away, so it cannot be on the map, or inside a place that is.'
        draft.table.error("away", message, "Remove `away`, or its marker, tiles and `inside`.")


def outwards(name: str, places: Mapping[str, Draft] | Mapping[str, Place]) -> Iterator[str]:
    """A place's name, then those of the places around it."""
    for _ in range(MAX_NESTING + 1):
        if name not in places:
            return
        yield name
        name = places[name].inside


def private_places(world: World) -> set[str]:
    """The places that are private unless the worldmap says otherwise."""
    if not world.plan:
        return set()
    places = {place.name: place for place in world.places}
    buildings = {place.inside for place in world.places}

    def dwelling(person: Character) -> str:
        home = places.get(person.home)
        return person.home if not home or home.name in buildings else home.inside or home.name

    homes = {person.home for person in world.characters}
    dwellings = {dwelling(person) for person in world.characters}
    intimate, serving = set(), set()
    for thing in world.objects:
        if (world.kinds[thing.kind].base or thing.kind) in _INTIMATE:
            intimate.add(thing.place)
        elif thing.kind in SERVING:
            serving.add(thing.place)
    for person in world.characters:
        if dwelling(person) not in outwards(person.works_at, places):
            serving.add(person.works_at)
    open_rooms = serving - intimate - homes
    return {
        name
        for name in places
        if name not in open_rooms and not dwellings.isdisjoint(outwards(name, places))
    }

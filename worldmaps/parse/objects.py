"""Objects, whether drawn in the plan, listed in a place or set down by their tiles."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from agentlife.worldmaps.check.problems import TooManyProblems
from agentlife.worldmaps.limits import MAX_NUMBER, MAX_OBJECTS, MAX_SIDE
from agentlife.worldmaps.model import Kind, ObjectState, WorldObject
from agentlife.worldmaps.names import Names, slug
from agentlife.worldmaps.parse.areas import runs_of, tiles_of
from agentlife.worldmaps.parse.floor_plan import Shape, read_rects, read_tiles
from agentlife.worldmaps.parse.kinds import kind_names
from agentlife.worldmaps.parse.legend import Legend
from agentlife.worldmaps.parse.table_reader import Table

STATES: tuple[ObjectState, ...] = ("ok", "broken", "removed")

_NEW_KIND = "Declare it under [kinds], or see `agentlife-tui kinds` for the stock ones."


@dataclass
class ObjectEntry:
    """An object and the table that it came from. Its id and place may be still to settle."""

    thing: WorldObject
    table: Table
    drawn: bool = False


class ObjectReader:
    def __init__(self, kinds: Mapping[str, Kind], people: Names, plan: tuple[str, ...]) -> None:
        self._kinds = kinds
        self._kind_names = kind_names(kinds)
        self._people = people
        self._plan = plan
        self._tiles_left = MAX_SIDE * MAX_SIDE
        self.entries: list[ObjectEntry] = []

    def read_drawn(self, legend: Legend, shapes: list[Shape]) -> None:
        models = {}
        for glyph, table in legend.objects.items():
            models[glyph] = self._model(table), table.flag("separate")
            table.finish()
        for shape in shapes:
            model, separate = models[shape.glyph]
            for tiles in [(tile,) for tile in shape.tiles] if separate else [shape.tiles]:
                self._add(replace(model, tiles=tiles), legend.objects[shape.glyph], drawn=True)

    def read_listed(self, place: Table, verbatim: bool) -> None:
        tables = place.tables("objects", MAX_OBJECTS, short="kind")
        if tables and self._plan and not verbatim:
            mend = "Draw them in the plan, with glyphs from [legend]."
            place.error("objects", "A world with a plan cannot list a place's objects.", mend)
            return
        for table in tables:
            self._add(replace(self._model(table), place=place.name()), table)
            table.finish()

    def read_placed(self, table: Table, verbatim: bool) -> None:
        rects = read_rects(table, self._plan)
        self._tiles_left -= sum(width * height for _, _, width, height in rects)
        if self._tiles_left < 0:
            table.error(
                "rect", "The objects cover more tiles than a plan can have.", "Shrink them."
            )
            raise TooManyProblems
        tiles = read_tiles(table, "at", self._plan) + read_tiles(table, "tiles", self._plan)
        if not verbatim and not (self._plan and any(k in table for k in ("at", "rect", "tiles"))):
            table.require("at" if self._plan else "place")
        self._add(replace(self._model(table), tiles=(*tiles, *tiles_of(runs_of(rects)))), table)
        table.finish()

    def _add(self, thing: WorldObject, table: Table, drawn: bool = False) -> None:
        if len(self.entries) == MAX_OBJECTS:
            table.error("", f"There are more than {MAX_OBJECTS:,} objects.", "Remove some.")
            raise TooManyProblems
        if thing.kind:
            self.entries.append(ObjectEntry(thing, table, drawn))

    def _model(self, table: Table) -> WorldObject:
        table.require("kind")
        kind = self._kinds.get(table.reference("kind", self._kind_names, _NEW_KIND), Kind("", ""))
        owners = [table.resolve("owner", typed, self._people) for typed in table.texts("owner")]
        first, *others = [*filter(None, dict.fromkeys(owners))] or [""]
        return WorldObject(
            id=table.text("id"),
            kind=kind.name,
            name=table.name("name") or kind.label,
            place=table.name("place"),
            use_from=read_tiles(table, "use_from", self._plan),
            blocks=table.flag("blocks", kind.blocks),
            owner=first,
            co_owners=tuple(others),
            state=table.choice("state", STATES, "ok"),
            attributes=table.numbers("attributes", -MAX_NUMBER, MAX_NUMBER),
        )


def number_objects(entries: list[ObjectEntry]) -> None:
    """Give `<kind>-<n>` to each object that has no id."""
    taken: set[str] = set()
    for entry in entries:
        if entry.thing.id in taken:
            entry.table.error("id", f'Two objects have the id "{entry.thing.id}".', "Remove `id`.")
        elif entry.thing.id:
            taken.add(entry.thing.id)
    counts: Counter[str] = Counter()
    for entry in entries:
        stem = slug(entry.thing.kind)
        while not entry.thing.id:
            counts[stem] += 1
            if (new := f"{stem}-{counts[stem]}") not in taken:
                entry.thing = replace(entry.thing, id=new)

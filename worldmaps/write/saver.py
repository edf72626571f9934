"""Saving a World as a worldmap that loads back the same."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime

from msgspec import Struct
from msgspec.structs import asdict

from agentlife.worldmaps.check.problems import Problems
from agentlife.worldmaps.model import POINT, VOID, Backstory, GoalTerms, Kind, World, WorldObject
from agentlife.worldmaps.parse.areas import rects_of, runs_of, tiles_of
from agentlife.worldmaps.parse.document import FORMAT
from agentlife.worldmaps.parse.kinds import derived
from agentlife.worldmaps.parse.packs import read_definitions
from agentlife.worldmaps.parse.places import private_places
from agentlife.worldmaps.parse.profile_keys import written_profile_keys
from agentlife.worldmaps.parse.report import inspect_text
from agentlife.worldmaps.parse.rules import RuleReader
from agentlife.worldmaps.parse.table_reader import Table
from agentlife.worldmaps.times import WEEKDAYS, format_datetime, format_time_of_day
from agentlife.worldmaps.write.plan_writer import Fields, PlanWriter
from agentlife.worldmaps.write.toml_emitter import header, table_lines

_TIMES_OF_DAY = ("wakes", "sleeps", "starts_daily", "time", "daily")
_FACTORS = ("recency_weight", "importance_weight", "relevance_weight", "talk_frequency")


def save_world(world: World) -> str:
    """TOML in the form a person would type, or `verbatim` where that would lose something."""
    sketch = PlanWriter(world)
    text = "\n".join(_lines(world, sketch, verbatim=False)) + "\n"
    report = inspect_text(text)
    if report.world == world and not report.errors:
        return text
    return "\n".join(_lines(world, sketch, verbatim=True)) + "\n"


def _lines(world: World, sketch: PlanWriter, verbatim: bool) -> Iterator[str]:
    heading = {"format": FORMAT, "name": world.name, "description": world.description}
    heading |= {"language": world.language, "start": format_datetime(world.start)}
    heading |= {"locked": world.locked, "cut": world.cut, "verbatim": verbatim, "uses": world.uses}
    yield from table_lines({key: value for key, value in heading.items() if value})
    if world.plugins is not None:
        yield from table_lines({"plugins": world.plugins})
    if world.plan and verbatim and all(row.endswith(VOID) for row in world.plan):
        yield from table_lines({"plan": sketch.rows})  # quoted, so no editor trims the rows
    elif world.plan:
        yield from ("\nplan = '''", *sketch.rows, "'''")
    if (order := [thing.id for thing in world.objects]) != sketch.order:
        yield from table_lines({"order": order})
    if sketch.legend:
        yield header("legend")
        legend = sorted(sketch.legend.items(), key=lambda pair: str(pair[1]["kind"]))
        yield from table_lines({g: f["kind"] if len(f) == 1 else f for g, f in legend})
    stock, packs = read_definitions(Table({}, (), Problems()), world.uses, world.language)
    yield from _definitions(world, packs)
    for name, kind in world.kinds.items():
        if kind != stock.get(name):
            yield header("kinds", name)
            yield from table_lines(_kind(kind, stock, verbatim))
    yield from _list("places", _places(world))
    yield from _list("objects", (sketch.fields(o) | _footprint(o) for o in sketch.listed))
    for person in world.characters:
        fields = _fields(person) | {"home": person.home} | written_profile_keys(person)
        fields.pop("tie_kinds", None)
        if fields.pop("goal_terms", None):
            fields["goals"] = [_goal(text, person.goal_terms.get(text)) for text in person.goals]
        yield from _list("characters", [fields])
    for item in world.items:
        yield from _list(
            "items", [_fields(item) | ({"hidden": item.hidden} if item.hidden_by else {})]
        )
    for key in ("claims", "occasions", "events", "feeds"):
        yield from _list(key, map(_fields, getattr(world, key)))
    for incident in world.incidents:
        fields = _fields(incident)
        fields.pop("choices", None)
        yield from _list("incidents", [fields])
        yield from _list("incidents.choices", map(_fields, incident.choices))
    for procedure in world.procedures:
        fields = _fields(procedure)
        del fields["states"]
        yield from _list("procedures", [fields])
        for state in procedure.states:
            fields = _fields(state)
            fields.pop("prompts", None)
            yield from _list("procedures.states", [fields])
            for role, prompt in state.prompts.items():
                yield header("procedures", "states", "prompts", role)
                yield from table_lines(_fields(prompt))
    if settings := _fields(world.settings):
        yield header("settings")
        yield from table_lines(settings)


def _definitions(world: World, packs: RuleReader) -> Iterator[str]:
    """The attributes, actions and rules that are not simply those of a pack."""
    for name, attribute in world.attributes.items():
        if not attribute.pack:
            fields = _fields(attribute) | _fields(attribute, packs.attributes.get(name))
            fields |= {"start": attribute.start, "visible": attribute.visible}
            fields |= {"asleep": attribute.asleep / POINT} if attribute.need else {}
            yield header("attributes", name)
            yield from table_lines({k: v for k, v in fields.items() if k not in ("name", "pack")})
    for key, inherited in (("actions", packs.actions), ("rules", packs.rules)):
        for record in (record for record in getattr(world, key) if not record.pack):
            fields = _fields(record) | _fields(record, inherited.get(record.name))
            yield from _list(
                key, [{"for" if k == "of" else k: v for k, v in fields.items() if k != "pack"}]
            )


def _goal(text: str, terms: GoalTerms | None) -> object:
    return {"text": text} | _fields(terms) if terms else text


def _list(name: str, tables: Iterable[Fields]) -> Iterator[str]:
    for table in tables:
        yield f"\n[[{name}]]"
        yield from table_lines(table)


def _kind(kind: Kind, stock: Mapping[str, Kind], verbatim: bool) -> Fields:
    usual = Kind(kind.name, kind.name)
    if not verbatim and kind.name in stock and stock[kind.name].base == kind.base:
        usual = stock[kind.name]
    elif not verbatim and kind.base in stock:
        usual = derived(kind.name, stock[kind.base])
    fields: Fields = {"like": kind.base} if kind.base else {}
    for key, value in asdict(kind).items():
        if key != "base" and (value != getattr(usual, key) or (key == "actions" and not fields)):
            fields[key] = _plain(key, value)
    return fields


def _places(world: World) -> Iterator[Fields]:
    private = private_places(world)
    for place in world.places:
        fields = _fields(place)
        fields.pop("public", None)
        if place.away:
            fields["travel"] = place.travel
        if place.public == (place.name in private):
            fields["public"] = place.public
        if fields.pop("rects", None):
            fields["rect"] = place.rects[0] if len(place.rects) == 1 else place.rects
        yield fields


def _footprint(thing: WorldObject) -> Fields:
    if len(thing.tiles) <= 1:
        return {"at": thing.tiles[0]} if thing.tiles else {}
    rects = rects_of((y, x, x + 1) for x, y in thing.tiles)
    if len(rects) == 1 and tuple(tiles_of(runs_of(rects))) == thing.tiles:
        return {"rect": rects[0]}
    return {"tiles": thing.tiles}


def _fields(record: Struct, usual: Struct | None = None) -> Fields:
    """The fields that differ from `usual` or their defaults, as a worldmap spells them."""
    values = asdict(record)
    required = len(values) - len(record.__struct_defaults__)
    usual = usual or type(record)(*list(values.values())[:required])
    return {
        key: _plain(key, value)
        for position, (key, value) in enumerate(values.items())
        if position < required or value != getattr(usual, key)
    }


def _plain(key: str, value: object) -> object:
    if isinstance(value, datetime):
        return format_datetime(value)
    if isinstance(value, int) and key in _TIMES_OF_DAY:
        return format_time_of_day(value)
    if isinstance(value, int) and key in _FACTORS:
        return value / 100
    if isinstance(value, int) and key in ("per_hour", "asleep"):
        return value / POINT
    if isinstance(value, tuple) and key == "hours":
        return "-".join(map(format_time_of_day, value))
    if isinstance(value, tuple) and key == "days":
        return [WEEKDAYS[day] for day in value]
    if isinstance(value, Backstory) and value == Backstory(value.text):
        return value.text
    if isinstance(value, Struct):
        return _fields(value)
    if isinstance(value, tuple):
        return [_plain("", part) for part in value]
    return value

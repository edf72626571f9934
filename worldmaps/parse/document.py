"""From a parsed worldmap to a World, section by section."""

import re
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from agentlife.sim.text.languages import LANGUAGES, language_of
from agentlife.worldmaps.check.economy import check_economy
from agentlife.worldmaps.check.livability import Inspection
from agentlife.worldmaps.check.problems import TooManyProblems
from agentlife.worldmaps.limits import MAX_CHARACTERS, MAX_OBJECTS, MAX_PLACES
from agentlife.worldmaps.model import DOOR, World
from agentlife.worldmaps.names import Names
from agentlife.worldmaps.parse import sections
from agentlife.worldmaps.parse.characters import Cast
from agentlife.worldmaps.parse.claims import check_claims_in_rules, read_claims
from agentlife.worldmaps.parse.floor_plan import Drawing, grounds, read_drawing, read_tiles
from agentlife.worldmaps.parse.goals import with_goal_terms
from agentlife.worldmaps.parse.incidents import read_incidents
from agentlife.worldmaps.parse.kinds import UTILITIES
from agentlife.worldmaps.parse.legend import Legend
from agentlife.worldmaps.parse.objects import ObjectEntry, ObjectReader, number_objects
from agentlife.worldmaps.parse.packs import CORE, pack_names, read_definitions
from agentlife.worldmaps.parse.places import Draft, private_places, read_places
from agentlife.worldmaps.parse.procedures import ProcedureReader
from agentlife.worldmaps.parse.rooms import PlaceMap, Survey, refuse_too_much_cover
from agentlife.worldmaps.parse.table_reader import Table
from agentlife.worldmaps.rules.checker import CHARACTER
from agentlife.worldmaps.text import normalize

FORMAT = 1
DEFAULT_START = datetime(2026, 3, 2, 7)

CommandCheck = Callable[[World, str], str | None]

_LANGUAGES = {name: code for code, each in LANGUAGES.items() for name in each.names}


def read_world(
    top: Table, folder: Path | None, check_command: CommandCheck | None
) -> tuple[World, tuple[str, ...]]:
    """The world as far as it could be read, and its plan as typed. See `top.problems`."""
    world = _read_heading(top)
    verbatim = top.flag("verbatim")
    drawing = read_drawing(top, verbatim)
    cast = Cast(top.tables("characters", MAX_CHARACTERS), folder)
    if not top.raw("characters") and not verbatim:
        top.error("", "Nobody lives here.", 'Add [[characters]] with a name = "...".')
    kinds, rules = read_definitions(top, world.uses, world.language, verbatim)
    world = replace(
        world,
        kinds=kinds,
        attributes={name: each for name, each in rules.attributes.items() if each.pack != CORE},
        actions=tuple(action for action in rules.actions.values() if action.pack != CORE),
        rules=tuple(rule for rule in rules.rules.values() if rule.pack != CORE),
    )
    world, drafts, entries = _read_layout(top, world, drawing, cast.names, verbatim)
    places = Names("place", drafts)
    world = replace(world, characters=cast.settle(world, places))
    for person in world.characters:
        rules.check_names(cast.tables[person.name], "needs", person.needs, CHARACTER, need=True)
        rules.check_names(cast.tables[person.name], "attributes", person.attributes, CHARACTER)
    for entry in entries:
        rules.check_names(entry.table, "attributes", entry.thing.attributes, (entry.thing.kind,))
    private = private_places(world)
    events = top.tables("events")
    procedures = ProcedureReader(world, cast.names, places, rules)
    world = replace(
        world,
        places=tuple(
            replace(place, public=place.name not in private)
            if drafts[place.name].public is None
            else place
            for place in world.places
        ),
        items=sections.read_items(top.tables("items"), cast.names, places),
        occasions=sections.read_occasions(top.tables("occasions"), world.start, cast.names, places),
        events=tuple(sections.read_event(table, world.start) for table in events),
        feeds=tuple(map(sections.read_feed, top.tables("feeds", short="url"))),
        procedures=tuple(map(procedures.read, top.tables("procedures"))),
        settings=sections.read_settings(top.table("settings")),
    )
    items = Names("item", (item.name for item in world.items))
    world = replace(world, claims=read_claims(top.tables("claims"), cast.names, items))
    world = replace(world, incidents=read_incidents(top, world, rules, cast.names))
    top.finish()
    world = with_goal_terms(world, cast, rules)
    rules.check()
    check_claims_in_rules(world, top)
    if not (verbatim or top.problems.errors):
        check_economy(world, top, entries)

    inspection = Inspection(world, drawing, lenient=verbatim)
    inspection.check_places(drafts)
    inspection.check_objects(entries)
    inspection.check_residents(cast.tables)
    if check_command and world.places:
        for event, table in zip(world.events, events, strict=True):
            if event.do and (fault := check_command(world, event.do)):
                (table.warn if verbatim else table.error)("do", f"`do`: {fault}")
    return world, drawing.rows


def _read_heading(top: Table) -> World:
    top.require("name")
    if "format" not in top:
        top.error("", "`format` is missing.", f"Start the file with format = {FORMAT}.")
    elif (version := top.integer("format", FORMAT, 1, 1_000_000)) > FORMAT:
        message = f"This worldmap is of format {version}, and this version reads format {FORMAT}."
        top.error("format", message, "Upgrade agentlife-tui.")
        raise TooManyProblems
    name = top.name()
    typed = normalize(top.name("language")) or language_of(name).code
    language = _LANGUAGES.get(typed) or re.split("[- ]", typed)[0]
    if not re.fullmatch("[a-z]{2,3}", language):
        codes = " or ".join(f'"{code}"' for code in LANGUAGES)
        top.error("language", f'"{typed}" is not a language code.', f"Write {codes}.")
        language = "en"
    elif language not in LANGUAGES:
        top.warn("language", f'There is no wording for "{language}", so English stands in.')
    packs = Names("rule pack", pack_names())
    return World(
        name=name,
        start=top.moment("start", DEFAULT_START.replace(hour=0)) or DEFAULT_START,
        language=language,
        description=top.text("description"),
        cut=top.choices("cut", UTILITIES),
        uses=tuple(
            filter(None, dict.fromkeys(top.resolve("uses", n, packs) for n in top.texts("uses")))
        ),
        plugins=tuple(map(normalize, top.texts("plugins"))) if "plugins" in top else None,
    )


def _read_layout(
    top: Table, world: World, drawing: Drawing, people: Names, verbatim: bool
) -> tuple[World, dict[str, Draft], list[ObjectEntry]]:
    place_tables = top.tables("places", MAX_PLACES, short="name")
    legend = Legend(top.table("legend"), place_tables)
    shapes = drawing.shapes()
    plan = grounds(drawing.rows, shapes, legend.grounds)
    objects = ObjectReader(world.kinds, people, plan)
    objects.read_drawn(legend, legend.sort_out(drawing, shapes))
    drafts = read_places(place_tables, legend.markers.values(), plan)
    refuse_too_much_cover(drafts, drawing)
    away = {name for name, draft in drafts.items() if draft.away}
    for table in place_tables:
        objects.read_listed(table, verbatim or table.name() in away)
        table.finish()
    for table in top.tables("objects", MAX_OBJECTS):
        objects.read_placed(table, verbatim or table.name("place") in away)
    entries = objects.entries
    number_objects(entries)

    if plan and (not verbatim or any(draft.seeds for draft in drafts.values())):
        survey = Survey(plan, drafts, drawing, world.language)
        survey.complete((entry.thing for entry in entries), world.kinds)
    if drafts.keys() <= away:
        mend = "Draw a plan with some floor (.), or add [[places]]."
        top.error("plan", "There is nowhere to live.", mend)
    names, where = Names("place", drafts), PlaceMap(plan, drafts)
    for entry in entries:
        thing = entry.thing
        place = entry.table.resolve("place", thing.place, names) or where.place_of(thing.tiles)
        entry.thing = replace(thing, place=place or ("" if verbatim else next(iter(drafts), "")))
    order = {name: position for position, name in enumerate(top.texts("order"))}
    entries.sort(key=lambda entry: order.get(entry.thing.id, len(order)))

    locked = read_tiles(top, "locked", plan)
    for x, y in locked:
        if plan[y][x] != DOOR and not verbatim:
            top.error("locked", f"`locked`: there is no door at [{x}, {y}].", "Name a + tile.")
    places = tuple(draft.place() for draft in drafts.values())
    things = tuple(entry.thing for entry in entries)
    return replace(world, plan=plan, locked=locked, places=places, objects=things), drafts, entries

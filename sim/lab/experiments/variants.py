"""Changing a world as one table of an experiment file says."""

import re
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from agentlife.sim.engine.engine import Engine
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Memory
from agentlife.sim.world.reducers import first_state
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import Character, World
from agentlife.worldmaps.names import Names, slug
from agentlife.worldmaps.parse.kinds import kind_names
from agentlife.worldmaps.parse.packs import CORE, attributes_of
from agentlife.worldmaps.parse.personas import read_persona
from agentlife.worldmaps.parse.rules import RuleReader
from agentlife.worldmaps.parse.sections import read_settings
from agentlife.worldmaps.parse.table_reader import Table
from agentlife.worldmaps.parse.toml_positions import plain_key
from agentlife.worldmaps.rules.checker import CHARACTER
from agentlife.worldmaps.text import normalize

_SWITCHES = {
    "memory": ("long_term_memory", "working_memory"),
    "planning": ("planning",),
    "reflection": ("reflection",),
}


def cast_of(world: World) -> Names:
    return Names("character", (person.name for person in world.characters))


def changed_world(world: World, table: Table, renames: dict[str, str]) -> World:
    """New names are put in `renames` and not yet used, so that other tables find the old ones."""
    world = _with_attributes(world, table.table("attributes"))
    world = replace(world, settings=read_settings(table.table("settings"), world.settings))
    cast, places = cast_of(world), Names("place", (place.name for place in world.places))
    switches: dict[str, Any] = {
        field: table.flag(key, True)
        for key in _SWITCHES
        if key in table
        for field in _SWITCHES[key]
    }
    people = {p.name: replace(p, played_by_human=False, **switches) for p in world.characters}
    everyone = table.table("everyone")
    if "everyone" in table:
        people = {name: _changed(p, everyone, world, cast, places) for name, p in people.items()}
        if "name" in everyone:
            everyone.error("name", "Everyone cannot have one name.", "Use [characters.NAME].")
    characters = table.table("characters")
    for typed, entry in characters.entries():
        if name := characters.resolve(typed, typed, cast):
            people[name] = _changed(people[name], entry, world, cast, places)
            if new := entry.name():
                renames[name] = new
            taken = [normalize(renames.get(each, each)) for each in people]
            if len(set(taken)) < len(taken):
                entry.error("name", f'Two characters would be called "{new}".', "Choose another.")
    described = {}
    for typed, entry in (listed := table.table("places")).entries(short="description"):
        described[listed.resolve(typed, typed, places)] = entry.text("description")
        entry.finish()
    return replace(
        world,
        characters=tuple(people.values()),
        places=tuple(
            replace(p, description=described.get(p.name, p.description)) for p in world.places
        ),
    )


def _with_attributes(world: World, table: Table) -> World:
    """A number is where every holder starts. A table changes the keys of the definition."""
    reader = RuleReader(attributes_of(world), ())
    names, changed, levelled = Names("attribute", reader.attributes), {}, set()
    for typed, entry in table.entries(short="start"):
        if name := names.find(slug(typed, "_")) or table.resolve(typed, typed, names):
            pack = reader.attributes[name].pack
            reader.read_attribute(name, entry, kind_names(world.kinds), pack * (pack != CORE))
            changed[name] = reader.attributes[name]
            if not isinstance(table.raw(plain_key(typed)), dict):
                levelled.add(name)

    def kept(starts: Mapping[str, int]) -> dict[str, int]:
        return {name: start for name, start in starts.items() if name not in levelled}

    return replace(
        world,
        attributes=world.attributes | changed,
        characters=tuple(
            replace(p, attributes=kept(p.attributes), needs=kept(p.needs)) for p in world.characters
        ),
        objects=tuple(replace(each, attributes=kept(each.attributes)) for each in world.objects),
    )


def _changed(
    person: Character, table: Table, world: World, cast: Names, places: Names
) -> Character:
    base = replace(person, memories=()) if "memories" in table else person
    changed = read_persona(table, base)
    rules = RuleReader(attributes_of(world), ())
    rules.check_names(table, "needs", changed.needs, CHARACTER, need=True)
    rules.check_names(table, "attributes", changed.attributes, CHARACTER)
    where: dict[str, Any] = {
        key: table.reference(key, places)
        for key in ("home", "works_at", "starts_in")
        if key in table
    }
    if "starts_in" in where:
        where["starts_at"] = None
    if changed.played_by_human:
        table.error("played_by_human", "Nobody can be played in an experiment.", "Remove it.")
    ties = {
        table.resolve("relationships", name, cast): view
        for name, view in changed.relationships.items()
    }
    table.finish()
    return replace(changed, name=person.name, relationships=ties, **where)


def renamed(value: Any, world: World, renames: Mapping[str, str]) -> Any:
    """Plain data with the new names wherever the old stood, in prose too."""
    if not renames:
        return value
    swaps = {person.name: person.name for person in world.characters} | dict(renames)
    first_names = [person.name.split()[0] for person in world.characters]
    for old, new in renames.items():
        if first_names.count(old.split()[0]) == 1:
            swaps.setdefault(old.split()[0], new.split()[0])
    names = "|".join(map(re.escape, sorted(swaps, key=len, reverse=True)))
    pattern = re.compile(f"(?<![A-Za-zÀ-ɏ])(?:{names})(?![A-Za-zÀ-ɏ])")

    def swap(part: Any) -> Any:
        if isinstance(part, str):
            return pattern.sub(lambda match: swaps[match[0]], part)
        if isinstance(part, dict):
            # Keys are names only in a table of relationships; elsewhere they are fields.
            return {
                key: {swap(k): swap(v) for k, v in each.items()}
                if key == "relationships"
                else each
                if key in ("plan", "id", "kind", "language")
                else swap(each)
                for key, each in part.items()
            }
        return [swap(each) for each in part] if isinstance(part, list | tuple) else part

    return msgspec.convert(swap(msgspec.to_builtins(value)), type(value))


def rehearse(world: World, commands: list[str]) -> None:
    """Give the commands to a world that is thrown away. Raises InputError for a bad one."""
    remembered: dict[str, list[Memory]] = {}

    def hear(event: e.Event) -> None:
        if isinstance(event, e.Remembered):
            remembered.setdefault(event.agent, []).append(event.memory)

    state = first_state(e.WorldCreated(world, 0))
    engine = Engine(state, (), hear, lambda name: remembered.get(name, ()))
    engine.populate(world)
    for command in commands:
        try:
            engine.god.command(command)
        except InputError as error:
            raise InputError(f'"{command}": {error}') from None
    scheduled = (normalize(entry.command).split()[0] for entry in state.schedule.values())
    if "play" in scheduled or any(agent.played for agent in state.agents.values()):
        raise InputError("nobody can be played in an experiment.")

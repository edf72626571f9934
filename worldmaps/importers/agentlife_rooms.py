"""AgentLife's room files: a list of open-plan rooms with furniture and characters."""

import re
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from agentlife.sim.text.languages import language_of
from agentlife.sim.text.messages import load_messages
from agentlife.worldmaps.casts.vocabulary import as_text
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.importers.common import (
    Furniture,
    Imported,
    as_name,
    converted,
    listing,
    made_reachable,
    unique,
)
from agentlife.worldmaps.limits import MAX_CHARACTERS, MAX_OBJECTS, MAX_SIDE
from agentlife.worldmaps.model import (
    FLOOR,
    WALL,
    Backstory,
    Character,
    Place,
    Tile,
    World,
    WorldObject,
)
from agentlife.worldmaps.names import Names
from agentlife.worldmaps.parse.document import DEFAULT_START
from agentlife.worldmaps.text import clean, normalize

Number = Annotated[float, Meta(ge=-1e6, le=1e6)]
Pair = tuple[Number, Number]


class _Item(Struct, rename="camel"):
    name: str
    grid_position: Pair
    size: Pair = (1, 1)
    rotation: int | None = 0
    wall: bool | None = False
    walkable: bool | None = False
    entry_grid_position: Pair | None = None


class _Resident(Struct):
    name: str
    position: Pair | None = None
    gender: str | None = ""
    age: Annotated[int, Meta(ge=0, le=1000)] | None = 0
    job: str | None = ""
    hobby: list[str] | str | None = None
    personality: str | None = ""
    memories: list[str] | str | None = None
    current_thought: str | None = ""
    current_hunger: Number | None = None
    max_hunger: Number = 100
    current_energe: Number | None = None
    max_energe: Number = 100


class _Room(Struct, rename="camel"):
    size: Pair
    items: Annotated[list[_Item], Meta(max_length=MAX_OBJECTS)]
    id: int | str = ""
    name: str = ""
    password: str | None = ""
    grid_division: Number = 1
    characters: Annotated[list[_Resident], Meta(max_length=MAX_CHARACTERS)] = []


def import_room(data: Any, path: Path, choice: str) -> Imported:
    notes: list[str] = []
    rooms = converted([data] if isinstance(data, dict) else data, list[_Room], path)
    room = _chosen(rooms, choice, path, notes)
    width, height = (round(side * room.grid_division) for side in room.size)
    if not (0 < width <= MAX_SIDE - 2 and 0 < height <= MAX_SIDE - 2):
        raise InputError(
            f"{path}: the room is {width:,} × {height:,} tiles, "
            f"and each side must be from 1 to {MAX_SIDE - 2:,}."
        )
    words = "".join(part.name for parts in (room.items, room.characters) for part in parts)
    language = language_of(words).code
    wording = load_messages("agentlife.worldmaps", language)
    name = as_name(room.name) or wording.say("place.room")
    notes.append("Walls are drawn round the room, so every tile is one further right and down.")

    people = Names("character")
    characters = [_character(r, people, name, (width, height), language) for r in room.characters]
    if not characters:
        characters.append(Character(wording.say("resident"), home=name))
        notes.append(f"Nobody lives in this room, so {characters[0].name} has moved in.")
    furniture = Furniture(language)
    things = _things(room, name, (width, height), furniture, people, notes)
    notes += furniture.notes()
    if room.characters:
        notes.append(
            "Fullness and energy are scaled to 0–100; the other needs and the waking hours "
            "are the usual ones. Paths, states and memory caps are left behind."
        )
    if room.password:
        notes.append("The room's password is left behind.")
    world = World(
        name=name,
        start=DEFAULT_START,
        language=language,
        plan=(WALL * (width + 2), *[WALL + FLOOR * width + WALL] * height, WALL * (width + 2)),
        kinds=furniture.kinds,
        places=(Place(name, public=False, rects=((1, 1, width, height),)),),
        objects=things,
        characters=tuple(characters),
    )
    return Imported(made_reachable(world, notes), "AgentLife", notes)


def _chosen(rooms: list[_Room], choice: str, path: Path, notes: list[str]) -> _Room:
    if not rooms:
        raise InputError(f"{path} holds no rooms.")
    ids = [clean(str(room.id), 20) or str(number) for number, room in enumerate(rooms, 1)]
    titles = [f"{key} ({as_name(room.name)})" for key, room in zip(ids, rooms, strict=True)]
    if not choice:
        index = next((n for n, room in enumerate(rooms) if room.characters), 0)
        if len(rooms) > 1:
            others = listing(titles[:index] + titles[index + 1 :])
            notes.append(f"This is room {titles[index]}. --room or PATH#ROOM chooses: {others}.")
        return rooms[index]
    for key, room in zip(ids, rooms, strict=True):
        if normalize(choice) in (normalize(key), normalize(room.name)):
            return room
    raise InputError(f'{path} has no room "{clean(choice, 60)}". Choose from: {listing(titles)}.')


def _tile(position: Pair, size: Tile) -> Tile:
    x, y = (min(max(round(at), 0), side - 1) + 1 for at, side in zip(position, size, strict=True))
    return x, y


def _character(resident: _Resident, people: Names, home: str, size: Tile, lang: str) -> Character:
    def listed(value: list[str] | str | None) -> tuple[str, ...]:
        return tuple(filter(None, map(as_text, value if isinstance(value, list) else [value])))

    levels = {
        "food": (resident.current_hunger, resident.max_hunger),
        "energy": (resident.current_energe, resident.max_energe),
    }
    wording = load_messages("agentlife.worldmaps", lang)
    gender = normalize(as_text(resident.gender)).rstrip(".")
    memories = (*listed(resident.memories), *listed(resident.current_thought))
    return Character(
        name=unique(as_name(resident.name) or "Resident", people),
        age=resident.age or 0,
        job=as_text(resident.job),
        hobbies=listed(resident.hobby),
        personality=as_text(resident.personality),
        background=wording.get(f"gender.{gender}", gender and f"{gender.capitalize()}."),
        home=home,
        starts_at=resident.position and _tile(resident.position, size),
        needs={
            need: round(100 * min(max(level, 0), most) / most)
            for need, (level, most) in levels.items()
            if level is not None and most > 0
        },
        memories=tuple(map(Backstory, memories)),
    )


def _things(
    room: _Room, place: str, size: Tile, furniture: Furniture, people: Names, notes: list[str]
) -> tuple[WorldObject, ...]:
    things, clipped, dropped = [], [], []
    prefixes: list[str] = []
    covered = 0
    for item in room.items:
        parts = [part for part in map(as_name, re.split("[_＿]", item.name)) if part] or ["?"]
        if len(parts) > 1 and normalize(parts[-1]) in ("拐角", "corner"):
            parts.pop()
        *before, name = parts
        if name.isascii() and not (before and people.find(before[0])):
            before, name = [], as_name(" ".join(parts))  # as in pool_table
        owner = next(filter(None, map(people.find, before)), "")
        prefixes += (prefix for prefix in before if not people.find(prefix))

        left, top = map(round, item.grid_position)
        width, height = (max(1, round(side)) for side in item.size)
        if (item.rotation or 0) % 2:
            width, height = height, width
        columns = range(max(left, 0), min(left + width, size[0]))
        rows = range(max(top, 0), min(top + height, size[1]))
        if not (area := len(columns) * len(rows)):
            dropped.append(name)
            continue
        if area < width * height:
            clipped.append(name)
        if (covered := covered + area) > MAX_SIDE * MAX_SIDE // 4:
            raise InputError(f'The furniture of "{place}" covers over {covered - area:,} tiles.')
        tiles = tuple((x + 1, y + 1) for y in rows for x in columns)
        thing = WorldObject("", furniture.kind_of(name).name, name, place, tiles, owner=owner)
        if item.entry_grid_position:
            thing = replace(thing, use_from=(_tile(item.entry_grid_position, size),))
        things.append(replace(thing, blocks=not (item.wall or item.walkable)))
    for names, what in (
        (prefixes, "The room is one place, so these are dropped from the items' names"),
        (clipped, "Cut to fit the room"),
        (dropped, "Left out, as they lie outside the room"),
    ):
        if names:
            notes.append(f"{what}: {listing(names)}.")
    return tuple(things)

"""Generative Agents: a checkout of that project, or a folder with its map and a simulation."""

from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from agentlife.worldmaps.casts.vocabulary import as_text
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.importers import prose
from agentlife.worldmaps.importers.common import (
    Furniture,
    Imported,
    as_name,
    listing,
    made_reachable,
    read_json,
    unique,
)
from agentlife.worldmaps.importers.maze import read_maze
from agentlife.worldmaps.importers.town_plan import TownPlan
from agentlife.worldmaps.limits import MAX_CHARACTERS
from agentlife.worldmaps.model import Backstory, Character, World, WorldObject, WorldSettings
from agentlife.worldmaps.names import Names
from agentlife.worldmaps.text import clean, normalize
from agentlife.worldmaps.times import parse_datetime

_SERVER = "environment/frontend_server"
_MAPS = (
    "matrix",
    ".",
    "*/matrix",
    f"{_SERVER}/static_dirs/assets/*/matrix",
    "static_dirs/assets/*/matrix",
    "../../static_dirs/assets/*/matrix",
)
_SIMULATIONS = (".", "*", "storage/*", f"{_SERVER}/storage/*")

Weight = Annotated[float, Meta(ge=0, le=100)]


class _Simulation(Struct):
    persona_names: Annotated[list[str], Meta(min_length=1, max_length=MAX_CHARACTERS)]
    curr_time: str = ""
    start_date: str = ""
    sec_per_step: Annotated[int, Meta(ge=1, le=600)] = 10
    maze_name: str = ""
    step: Annotated[int, Meta(ge=0, le=2**53)] = 0


class _Position(Struct):
    x: Annotated[int, Meta(ge=0, le=1_000_000)]
    y: Annotated[int, Meta(ge=0, le=1_000_000)]


class _Scratch(Struct):
    age: Annotated[int, Meta(ge=0, le=1000)] | None = 0
    innate: str | None = ""
    learned: str | None = ""
    currently: str | None = ""
    lifestyle: str | None = ""
    daily_plan_req: str | None = ""
    living_area: str | None = ""
    vision_r: Annotated[int, Meta(ge=1, le=100)] = 8
    recency_w: Weight = 1
    relevance_w: Weight = 1
    importance_w: Weight = 1
    importance_trigger_max: Annotated[int, Meta(ge=1, le=1_000_000)] = 150


class _Node(Struct):
    description: str
    created: str = ""
    poignancy: Annotated[float, Meta(ge=0, le=10)] | None = 0


def _folders(root: Path, patterns: tuple[str, ...], file: str) -> list[Path]:
    depth = file.count("/")
    found = (sorted(root.glob(f"{pattern}/{file}")) for pattern in patterns)
    return [path.parents[depth] for path in next(filter(None, found), [])]


def find_map(folder: Path, name: str = "") -> Path | None:
    maps = _folders(folder, _MAPS, "maze_meta_info.json")
    return min(maps, key=lambda matrix: matrix.parent.name != name, default=None)


def import_town(root: Path, matrix: Path, choice: str) -> Imported:
    notes: list[str] = []
    folder = _chosen(root, choice, notes)
    meta = folder / "reverie" / "meta.json"
    simulation = read_json(meta, _Simulation)
    try:
        start = parse_datetime(simulation.curr_time or simulation.start_date)
    except InputError as error:
        raise InputError(f"{meta}: `curr_time`: {error}") from None
    maze = read_maze(find_map(root, simulation.maze_name) or matrix, notes)
    furniture = Furniture("en")
    plan = TownPlan(maze, furniture, notes)
    notes += furniture.notes()

    steps = (folder / "environment" / f"{step}.json" for step in (simulation.step, 0))
    step = next((path for path in steps if path.is_file()), None)
    positions = read_json(step, dict[str, _Position]) if step else {}
    present = {normalize(path.name): path for path in sorted(folder.glob("personas/*"))}
    names, titles, people, occasions, settings = Names("character"), Names("occasion"), [], [], []
    for listed in dict.fromkeys(simulation.persona_names):
        if not as_name(listed) or normalize(listed) not in present:
            notes.append(f'"{clean(listed, 60)}" has no folder under personas/, and is left out.')
            continue
        memory = present[normalize(listed)] / "bootstrap_memory"
        scratch = read_json(memory / "scratch.json", _Scratch)
        person = _character(unique(as_name(listed), names), scratch, plan, notes)
        person = replace(person, memories=person.memories + _memories(memory))
        if at := positions.get(listed):
            person = replace(person, starts_at=plan.moved((at.x, at.y)))
        elif not person.home:
            person = replace(person, starts_at=(len(plan.rows[0]) // 2, len(plan.rows) // 2))
        people.append(person)
        settings.append(_rules(scratch, simulation))
        if party := prose.occasion(as_text(scratch.currently), person.name, plan.names, start):
            occasions.append(replace(party, name=unique(as_name(party.name), titles)))
            notes.append(f"{person.name}'s plans make an occasion: {party.name}.")
    if not people:
        raise InputError(f"{folder}: none of its residents has a folder under personas/.")
    notes.append(
        "Jobs, workplaces, interests and goals are read from the personas' prose, which is kept. "
        "Spawn points, spatial memory and daily schedules are left behind."
    )
    if len(set(settings)) > 1:
        notes.append(f"Sight and recall are set for the whole world, from {people[0].name}'s.")
    world = World(
        name=maze.name,
        start=start,
        plan=plan.rows,
        kinds=furniture.kinds,
        places=plan.places,
        objects=_with_owned_beds(plan.things, people),
        characters=tuple(people),
        occasions=tuple(occasions),
        settings=settings[0],
    )
    return Imported(made_reachable(world, notes), "Generative Agents", notes)


def _chosen(root: Path, choice: str, notes: list[str]) -> Path:
    folders = {path.name: path for path in _folders(root, _SIMULATIONS, "reverie/meta.json")}
    if not folders:
        raise InputError(f"{root} has a map but no simulation: no folder with reverie/meta.json.")
    names = Names("simulation", folders)
    if choice and not names.find(choice):
        mend = names.suggest(choice)
        raise InputError(f'{root} has no simulation "{clean(choice, 60)}". {mend}')
    if choice:
        return folders[names.find(choice)]
    name = max(
        folders, key=lambda n: (n.startswith("base"), len(list(folders[n].glob("personas/*"))))
    )
    if others := [clean(other) for other in folders if other != name]:
        notes.append(
            f"This is {clean(name)}. --simulation or PATH#NAME chooses: {listing(others)}."
        )
    return folders[name]


def _character(name: str, scratch: _Scratch, plan: TownPlan, notes: list[str]) -> Character:
    learned, currently = as_text(scratch.learned), as_text(scratch.currently).replace("*", "")
    daily, lifestyle = as_text(scratch.daily_plan_req), as_text(scratch.lifestyle)
    sector, room = [*map(normalize, as_text(scratch.living_area).split(":")), "", ""][1:3]
    homes = {(normalize(s), normalize(r)): place for (s, r), place in plan.names.items()}
    home = homes.get((sector, room)) or homes.get((sector, ""), "")
    if not home:
        notes.append(f"{name}'s living area is not on the map, so they have no home.")
    wakes, sleeps = prose.waking_hours(lifestyle)
    if wakes is None or sleeps is None:
        notes.append(
            f"{name}'s lifestyle does not give both waking hours; the usual ones stand in."
        )
    usual = Character(name)
    workplaces = {key: place for key, place in plan.names.items() if normalize(key[0]) != sector}
    return replace(
        usual,
        age=scratch.age or 0,
        job=prose.job(learned).strip(),
        hobbies=prose.interests(learned),
        personality=as_text(scratch.innate),
        background=learned,
        routine=" ".join(filter(None, (daily, *prose.habits(currently), lifestyle))),
        goals=prose.goals(currently, name),
        home=home,
        works_at=prose.place_named(daily, workplaces) or prose.place_named(learned, workplaces),
        wakes=usual.wakes if wakes is None else wakes,
        sleeps=usual.sleeps if sleeps is None else sleeps,
        memories=tuple(Backstory(text, importance=7) for text in prose.facts(currently, name)),
    )


def _memories(folder: Path) -> tuple[Backstory, ...]:
    path = folder / "associative_memory" / "nodes.json"
    memories = []
    for node in read_json(path, dict[str, _Node]).values() if path.is_file() else ():
        text, time = as_text(node.description), None
        with suppress(InputError):
            time = parse_datetime(node.created)
        if text and not text.endswith(" idle"):
            memories.append(Backstory(text, time, round(node.poignancy or 0)))
    return tuple(sorted(memories, key=lambda memory: memory.time or datetime.min))


def _rules(scratch: _Scratch, simulation: _Simulation) -> WorldSettings:
    return WorldSettings(
        tick_seconds=simulation.sec_per_step,
        sight=scratch.vision_r,
        recency_weight=round(100 * scratch.recency_w),
        importance_weight=round(100 * scratch.importance_w),
        relevance_weight=round(100 * scratch.relevance_w),
        reflection_threshold=scratch.importance_trigger_max,
    )


def _with_owned_beds(things: list[WorldObject], people: list[Character]) -> tuple[WorldObject, ...]:
    """A room's beds go to those who live in it. Where there are too few, they are shared."""
    residents, beds = defaultdict(list), defaultdict(list)
    for person in people:
        residents[person.home].append(person.name)
    for index, thing in enumerate(things):
        if thing.kind == "bed":
            beds[thing.place].append(index)
    owned = list(things)
    for place, names in residents.items():
        if len(beds[place]) >= len(names):
            for index, name in zip(beds[place], names, strict=False):
                owned[index] = replace(things[index], owner=name)
    return tuple(owned)

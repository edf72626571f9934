"""Generative Agents: a checkout of that project, or a folder with its map and a simulation."""

import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from agentlife.worldmaps.casts.vocabulary import as_text
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.importers.common import (
    Imported,
    as_name,
    listing,
    read_json,
)
from agentlife.worldmaps.importers.maze import read_maze
from agentlife.worldmaps.importers.maze_town import maze_town
from agentlife.worldmaps.importers.residents import Persona
from agentlife.worldmaps.limits import MAX_CHARACTERS
from agentlife.worldmaps.model import Backstory, WorldSettings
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
    matrix = find_map(root, simulation.maze_name) or matrix
    maze = read_maze(matrix, notes)
    steps = (folder / "environment" / f"{step}.json" for step in (simulation.step, 0))
    step = next((path for path in steps if path.is_file()), None)
    positions = read_json(step, dict[str, _Position]) if step else {}
    present = {normalize(path.name): path for path in sorted(folder.glob("personas/*"))}
    personas, settings = [], []
    for listed in dict.fromkeys(simulation.persona_names):
        if not as_name(listed) or normalize(listed) not in present:
            notes.append(f'"{clean(listed, 60)}" has no folder under personas/, and is left out.')
            continue
        memory = present[normalize(listed)] / "bootstrap_memory"
        scratch = read_json(memory / "scratch.json", _Scratch)
        personas.append(_persona(as_name(listed), scratch, positions.get(listed), memory))
        settings.append(_rules(scratch, simulation))
    if not personas:
        raise InputError(f"{folder}: none of its residents has a folder under personas/.")
    # A simulation that has been run has its history among its memories already.
    begun = simulation.step and any(persona.memories for persona in personas)
    histories = () if begun else (root, folder, matrix.parent)
    world = maze_town(maze, personas, start, histories, notes)
    if len(set(settings)) > 1:
        notes.append(f"Sight and recall are set for the whole world, from {personas[0].name}'s.")
    return Imported(replace(world, settings=settings[0]), "Generative Agents", notes)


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


def _persona(name: str, scratch: _Scratch, at: _Position | None, folder: Path) -> Persona:
    _, sector, room = [*re.split("[:：]", scratch.living_area or ""), "", ""][:3]
    return Persona(
        name=name,
        age=scratch.age or 0,
        innate=scratch.innate or "",
        learned=scratch.learned or "",
        currently=scratch.currently or "",
        daily=scratch.daily_plan_req or "",
        lifestyle=scratch.lifestyle or "",
        living_area=(sector, room),
        position=(at.x, at.y) if at else None,
        memories=_memories(folder),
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

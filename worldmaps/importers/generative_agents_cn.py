"""GenerativeAgentsCN, the Chinese fork: a maze.json, and an agent.json for each resident."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.importers.common import Imported, as_name, listing, read_json
from agentlife.worldmaps.importers.maze import Maze, Side
from agentlife.worldmaps.importers.maze_town import maze_town
from agentlife.worldmaps.importers.residents import Persona
from agentlife.worldmaps.limits import MAX_CHARACTERS
from agentlife.worldmaps.names import Names
from agentlife.worldmaps.text import clean

_ASSETS = "frontend/static/assets/*"
_VILLAGES = (".", "*", _ASSETS, f"generative_agents/{_ASSETS}")
# Its files hold no date. This is where its own runs start, and its personas' plans count on it.
_START = datetime(2024, 2, 13, 9, 30)

Index = Annotated[int, Meta(ge=0, le=1_000_000)]


class _Tile(Struct):
    coord: tuple[Index, Index]
    address: list[str] = []
    collision: bool = False


class _Map(Struct):
    size: tuple[Side, Side]  # height, then width
    tiles: list[_Tile]
    world: str = ""


class _Scratch(Struct):
    age: Annotated[int, Meta(ge=0, le=1000)] | None = 0
    innate: str | None = ""
    learned: str | None = ""
    lifestyle: str | None = ""
    daily_plan: str | None = ""


class _Address(Struct):
    living_area: list[str] = []


class _Spatial(Struct):
    address: _Address | None = None


class _Agent(Struct):
    scratch: _Scratch
    name: str = ""
    coord: tuple[Index, Index] | None = None
    currently: str | None = ""
    spatial: _Spatial | None = None


def find_villages(folder: Path) -> list[Path]:
    found = (sorted(folder.glob(f"{pattern}/maze.json")) for pattern in _VILLAGES)
    return [path.parent for path in next(filter(None, found), [])]


def import_village(villages: list[Path], choice: str) -> Imported:
    notes: list[str] = []
    files = {village.name: sorted(village.glob("agents/*/agent.json")) for village in villages}
    names = Names("simulation", files)
    if choice and not names.find(choice):
        raise InputError(f'There is no town "{clean(choice, 60)}" here. {names.suggest(choice)}')
    name = names.find(choice) or max(files, key=lambda each: len(files[each]))
    folder = next(village for village in villages if village.name == name)
    if others := [clean(other) for other in files if other != name and not choice]:
        notes.append(
            f"This is {clean(name)}. --simulation or PATH#NAME chooses: {listing(others)}."
        )
    if not 0 < len(files[name]) <= MAX_CHARACTERS:
        raise InputError(
            f"{folder} has a map and {len(files[name]):,} residents. It needs from 1 to "
            f"{MAX_CHARACTERS:,}, each in agents/NAME/agent.json."
        )
    maze = _maze(folder / "maze.json", notes)
    notes.append(f"These files hold no date, so the clock starts at {_START:%Y-%m-%d %H:%M}.")
    world = maze_town(maze, list(map(_persona, files[name])), _START, [folder], notes)
    return Imported(world, "GenerativeAgentsCN", notes)


def _maze(path: Path, notes: list[str]) -> Maze:
    data = read_json(path, _Map)
    height, width = data.size
    maze = Maze(as_name(data.world) or "Smallville", width, height, set(), {}, {}, {})
    inside = [tile for tile in data.tiles if tile.coord[0] < width and tile.coord[1] < height]
    if outside := len(data.tiles) - len(inside):
        notes.append(f"{outside:,} tiles lie outside the map's size, and are left out.")
    for tile in inside:
        sector, arena, thing = [*map(as_name, tile.address[:3]), "", "", ""][:3]
        if tile.collision:
            maze.solid.add(tile.coord)
        if sector:
            maze.sectors[tile.coord] = sector
        if sector and arena:
            maze.arenas[tile.coord] = (sector, arena)
        if thing:
            maze.objects[tile.coord] = thing
    return maze


def _persona(path: Path) -> Persona:
    agent = read_json(path, _Agent)
    address = agent.spatial.address if agent.spatial else None
    _, sector, room = [*(address.living_area if address else ()), "", "", ""][:3]
    return Persona(
        name=as_name(agent.name) or as_name(path.parent.name) or "Resident",
        age=agent.scratch.age or 0,
        innate=agent.scratch.innate or "",
        learned=agent.scratch.learned or "",
        currently=agent.currently or "",
        daily=agent.scratch.daily_plan or "",
        lifestyle=agent.scratch.lifestyle or "",
        living_area=(sector, room),
        position=agent.coord,
    )

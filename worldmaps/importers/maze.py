"""The map files of Generative Agents: layers of block ids, and the tables that name them."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.files import read_text
from agentlife.worldmaps.importers.common import as_name, listing, read_json
from agentlife.worldmaps.limits import MAX_SIDE
from agentlife.worldmaps.model import Tile
from agentlife.worldmaps.text import clean

Side = Annotated[int, Meta(ge=1, le=MAX_SIDE)]


class _Meta(Struct):
    maze_width: Side
    maze_height: Side
    world_name: str = ""


@dataclass(frozen=True)
class Maze:
    """Each layer holds only the tiles that have something. An arena is (sector, name)."""

    name: str
    width: int
    height: int
    solid: set[Tile]
    sectors: dict[Tile, str]
    arenas: dict[Tile, tuple[str, str]]
    objects: dict[Tile, str]


def read_maze(matrix: Path, notes: list[str]) -> Maze:
    meta = read_json(matrix / "maze_meta_info.json", _Meta)

    def layer(name: str) -> dict[Tile, str]:
        path = matrix / "maze" / f"{name}_maze.csv"
        ids = re.findall(r"[^,;\s\"]+", read_text(path))
        if len(ids) != meta.maze_width * meta.maze_height:
            size = f"{meta.maze_width} × {meta.maze_height}"
            raise InputError(f"{path} has {len(ids):,} tiles, but the map is {size}.")
        return {divmod(n, meta.maze_width)[::-1]: key for n, key in enumerate(ids) if key != "0"}

    def named(name: str, columns: int) -> dict[Tile, list[str]]:
        rows = _blocks(matrix / "special_blocks" / f"{name}_blocks.csv", columns)
        tiles = layer(name)
        if unnamed := [clean(key, 20) for key in dict.fromkeys(tiles.values()) if key not in rows]:
            notes.append(f"Ignored, as {name}_blocks.csv does not name them: {listing(unnamed)}.")
        return {tile: rows[key] for tile, key in tiles.items() if key in rows}

    sectors = named("sector", 3)
    world = next((row[1] for row in sectors.values()), "")
    return Maze(
        name=world or as_name(meta.world_name) or "Smallville",
        width=meta.maze_width,
        height=meta.maze_height,
        solid=set(layer("collision")),
        sectors={tile: row[2] for tile, row in sectors.items()},
        arenas={tile: (row[2], row[3]) for tile, row in named("arena", 4).items()},
        objects={tile: row[3] for tile, row in named("game_object", 4).items()},
    )


def _blocks(path: Path, columns: int) -> dict[str, list[str]]:
    rows = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        cells = [as_name(cell.strip(' "')) for cell in re.split("[,;\t]", line, maxsplit=columns)]
        if any(cells):
            if len(cells) < columns or not all(cells[:columns]):
                raise InputError(f"{path}, line {number}: expected {columns} values with commas.")
            rows[cells[0]] = cells
    return rows

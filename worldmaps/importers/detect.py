"""Telling which simulator a path comes from, and importing it."""

import os
from pathlib import Path

from agentlife.worldmaps.check.problems import Problem
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.importers.agentlife_rooms import import_room
from agentlife.worldmaps.importers.common import Imported, numbered
from agentlife.worldmaps.importers.generative_agents import find_map, import_town
from agentlife.worldmaps.parse.report import inspect_text
from agentlife.worldmaps.write.saver import save_world

_ROOM_FILES = ("server/configs/rooms.json", "server/configs/default_rooms.json", "*rooms.json")


def import_world(path: Path, choice: str = "") -> Imported:
    """`choice`, or `PATH#choice`, picks a room or a base simulation where there are several."""
    if not os.path.exists(path) and "#" in path.name:
        location, _, choice = str(path).rpartition("#")
        path = Path(location)
    if not os.path.isdir(path):
        draft = import_room(path, choice)
    elif matrix := find_map(path):
        draft = import_town(path, matrix, choice)
    elif rooms := [file for pattern in _ROOM_FILES for file in sorted(path.glob(pattern))]:
        draft = import_room(rooms[0], choice)
    else:
        raise InputError(
            f"{path} is a folder with no world in it. Name a worldmap, an AgentLife room file, "
            "or a Generative Agents folder that holds matrix/maze_meta_info.json."
        )
    # The way through a worldmap subjects foreign data to every check that typed data gets.
    report = inspect_text(save_world(numbered(draft.world)), f"The import of {path}")
    world = report.sound_world()
    warnings = [Problem(p.message, p.mend, warning=True) for p in report.problems]
    return Imported(world, draft.origin, draft.notes, warnings)

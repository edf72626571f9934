"""Telling which format a path is in, and importing it."""

import os
from pathlib import Path

from agentlife.worldmaps.casts.card_files import card_in, unpacked_text
from agentlife.worldmaps.check.problems import Problem
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.files import parse_json, unfenced
from agentlife.worldmaps.importers.agentlife_rooms import import_room
from agentlife.worldmaps.importers.cast import import_card_folder, import_cards
from agentlife.worldmaps.importers.common import Imported, numbered
from agentlife.worldmaps.importers.generative_agents import find_map, import_town
from agentlife.worldmaps.importers.generative_agents_cn import find_villages, import_village
from agentlife.worldmaps.importers.native import JSON
from agentlife.worldmaps.importers.population import import_population
from agentlife.worldmaps.parse.report import inspect_text
from agentlife.worldmaps.write.saver import save_world

_ROOM_FILES = ("server/configs/rooms.json", "server/configs/default_rooms.json", "*rooms.json")


def import_world(path: Path, choice: str = "") -> Imported:
    """`choice`, or `PATH#choice`, picks a room or a base simulation where there are several."""
    if not os.path.exists(path) and "#" in path.name:
        location, _, choice = str(path).rpartition("#")
        path = Path(location)
    draft = _import_folder(path, choice) if os.path.isdir(path) else _import_file(path, choice)
    # The way through a worldmap subjects foreign data to every check that typed data gets.
    report = inspect_text(save_world(numbered(draft.world)), f"The import of {path}")
    world = report.sound_world()
    warnings = [Problem(p.message, p.mend, warning=True) for p in report.problems]
    return Imported(world, draft.origin, draft.notes, warnings)


def _import_file(path: Path, choice: str) -> Imported:
    text = unfenced(unpacked_text(path))
    if not JSON.match(text):
        return import_population(path, text)
    data = parse_json(text, str(path))
    if isinstance(data, list) or "items" in data:
        return import_room(data, path, choice)
    if "tiles" in data and "size" in data and path.name == "maze.json":
        return import_village([path.parent], choice)
    if card := card_in(data, str(path)):
        return import_cards([card], card.character.name, [])
    raise InputError(
        f"{path} is JSON, but not a character card, a TinyTroupe persona or an AgentLife room file."
    )


def _import_folder(folder: Path, choice: str) -> Imported:
    if matrix := find_map(folder):
        return import_town(folder, matrix, choice)
    if villages := find_villages(folder):
        return import_village(villages, choice)
    if rooms := [file for pattern in _ROOM_FILES for file in sorted(folder.glob(pattern))]:
        return _import_file(rooms[0], choice)
    if cast := import_card_folder(folder):
        return cast
    raise InputError(
        f"{folder} is a folder with no world in it. Name a worldmap, a file to import, a folder of "
        "character cards, or a Generative Agents folder that holds matrix/ or maze.json."
    )

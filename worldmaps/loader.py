"""Opening a world: a bundled name, a worldmap file, or another simulator's files."""

import os
from pathlib import Path

from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.files import read_toml
from agentlife.worldmaps.importers.native import worldmap_text
from agentlife.worldmaps.model import World
from agentlife.worldmaps.names import Names
from agentlife.worldmaps.parse.document import CommandCheck
from agentlife.worldmaps.parse.report import Report, inspect_text
from agentlife.worldmaps.text import clean, normalize


def bundled_worlds() -> dict[str, Path]:
    """The file of each bundled world, by name."""
    return {path.stem: path for path in sorted(Path(__file__).with_name("bundled").glob("*.toml"))}


def bundled_summaries() -> list[tuple[str, str, str]]:
    """Each bundled world's short name, title and description, without loading it."""
    headings = {key: read_toml(path) for key, path in bundled_worlds().items()}
    return [(key, top["name"], top.get("description", "")) for key, top in headings.items()]


def find_world(name_or_path: str | Path) -> Path:
    """The file or folder that a WORLD argument means. A file beats a bundled world of its name."""
    text = str(name_or_path)
    path, bundled = Path(os.path.expanduser(text)), bundled_worlds()
    if normalize(text) in bundled and not os.path.isfile(path):
        return bundled[normalize(text)]
    for candidate in (path, Path(f"{path}.toml")):
        if text and os.path.exists(candidate):
            return candidate
    if "#" in path.name and os.path.exists(str(path).rpartition("#")[0]):
        return path  # with a choice of room or simulation
    shown = clean(text, 300)
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"{shown}: there is no such file.")
    mend = Names("world", bundled).suggest(shown)
    raise InputError(f'There is no world or file called "{shown}". {mend}')


def load_world(name_or_path: str | Path, *, check_command: CommandCheck | None = None) -> World:
    """Raises InputError with every problem. `check_command` vets the god commands in events."""
    return inspect_world(name_or_path, check_command=check_command).sound_world()


def parse_world(
    text: str,
    source: str = "worldmap",
    *,
    folder: Path | None = None,
    check_command: CommandCheck | None = None,
) -> World:
    """As `load_world`, from text. Cards and histories are looked for in `folder`."""
    return inspect_text(text, source, folder=folder, check_command=check_command).sound_world()


def inspect_world(name_or_path: str | Path, *, check_command: CommandCheck | None = None) -> Report:
    path = find_world(name_or_path)
    if (text := worldmap_text(path)) is not None:
        return inspect_text(text, str(path), folder=path.parent, check_command=check_command)
    from agentlife.worldmaps.importers.detect import import_world  # slow to load, and seldom needed

    imported = import_world(path)
    return Report(str(path), imported.world, imported.warnings, notes=imported.notes)

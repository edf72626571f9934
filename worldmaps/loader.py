"""Opening a world: a bundled name, a worldmap file, or another simulator's files."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from agentlife.worldmaps.check.problems import Problem, Problems, TooManyProblems, WorldError
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.files import parse_toml, read_text, read_toml, unfenced
from agentlife.worldmaps.model import World
from agentlife.worldmaps.names import Names
from agentlife.worldmaps.parse.document import CommandCheck, read_world
from agentlife.worldmaps.parse.table_reader import Table
from agentlife.worldmaps.text import clean, normalize

_JSON = re.compile(r"\s*(\{|\[\s*[{\]])")


@dataclass(frozen=True)
class Report:
    """All that was found out about a worldmap. With errors, `world` is partial or None."""

    source: str
    world: World | None
    problems: list[Problem]
    rows: tuple[str, ...] = ()  # the plan with its glyphs, as it was typed
    notes: Sequence[str] = ()  # what an import changed

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if not problem.warning]

    def sound_world(self) -> World:
        if self.errors or self.world is None:
            raise WorldError(self.source, self.errors)
        return self.world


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
    if path.exists() and not path.is_dir() and not _JSON.match(text := unfenced(read_text(path))):
        return inspect_text(text, str(path), folder=path.parent, check_command=check_command)
    # The importers check their work by saving and loading it, so they import this module.
    from agentlife.worldmaps.importers.detect import import_world

    imported = import_world(path)
    return Report(str(path), imported.world, imported.warnings, notes=imported.notes)


def inspect_text(
    text: str,
    source: str = "worldmap",
    *,
    folder: Path | None = None,
    check_command: CommandCheck | None = None,
) -> Report:
    """Raises InputError only where the text is not TOML at all."""
    text = unfenced(text.removeprefix("\ufeff").replace("\r\n", "\n"))
    problems, world, rows = Problems(), None, tuple[str, ...]()
    with suppress(TooManyProblems):
        top = Table(parse_toml(text, source), (), problems)
        world, rows = read_world(top, folder, check_command)
    return Report(source, world, problems.located(text), rows)

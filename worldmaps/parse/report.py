"""Reading a worldmap's text into a world and its problems."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from agentlife.worldmaps.check.problems import Problem, Problems, TooManyProblems, WorldError
from agentlife.worldmaps.files import parse_toml, unfenced
from agentlife.worldmaps.model import World
from agentlife.worldmaps.parse.document import CommandCheck, read_world
from agentlife.worldmaps.parse.table_reader import Table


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

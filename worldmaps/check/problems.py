"""What is wrong with a worldmap: gathered as it is read, and reported all at once."""

from dataclasses import dataclass

from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.limits import MAX_PROBLEMS
from agentlife.worldmaps.parse.toml_positions import KeyPath, key_lines


@dataclass(frozen=True)
class Problem:
    """`line` is 0 where the problem has none. A warning does not stop the world from loading."""

    message: str
    mend: str = ""
    line: int = 0
    warning: bool = False

    def __str__(self) -> str:
        where = f"line {self.line}: " if self.line else ""
        return f"{where}{'warning: ' * self.warning}{self.message} {self.mend}".rstrip()


class WorldError(InputError):
    """Every error in one worldmap."""

    def __init__(self, source: str, problems: list[Problem]) -> None:
        if len(problems) == 1:
            text = f"{source}{', ' if problems[0].line else ': '}{problems[0]}"
        else:
            text = "\n  ".join([f"{source} has {len(problems)} problems:", *map(str, problems)])
        super().__init__(text)


class TooManyProblems(Exception):
    """Ends the reading of a file that is wrong throughout."""


class Problems:
    """Collects problems by key path. Lines are looked up only if there is something to report."""

    def __init__(self) -> None:
        self._found: dict[tuple[KeyPath, int, str, str, bool], None] = {}
        self._warnings = 0
        self.errors = 0

    def error(self, path: KeyPath, message: str, mend: str = "", *, row: int = 0) -> None:
        """`row` counts lines into the string at `path`."""
        if (entry := (path, row, message, mend, False)) in self._found:
            return
        self._found[entry] = None
        self.errors += 1
        if self.errors == MAX_PROBLEMS:
            self._found[(), 0, "There may be more problems.", "Mend these first.", False] = None
            raise TooManyProblems

    def warn(self, path: KeyPath, message: str, mend: str = "", *, row: int = 0) -> None:
        self._warnings += 1
        if self._warnings <= MAX_PROBLEMS:
            self._found[path, row, message, mend, True] = None

    def located(self, text: str = "") -> list[Problem]:
        """The problems in the order of their lines in `text`."""
        lines = key_lines(text) if self._found else {}
        problems = [
            Problem(message, mend, _line(lines, path, row), warning)
            for path, row, message, mend, warning in self._found
        ]
        return sorted(problems, key=lambda p: (p.warning, not p.line, p.line))


def _line(lines: dict[KeyPath, int], path: KeyPath, row: int) -> int:
    if row and (*path[:-1], row) in lines:  # a plan given as a list of rows
        return lines[(*path[:-1], row)]
    if path in lines:
        return lines[path] + row
    while path and path not in lines:
        path = path[:-1]
    return lines.get(path, 0)

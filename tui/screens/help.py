"""The keys of whichever screen asked, in as many columns as fit."""

from collections.abc import Sequence
from itertools import zip_longest

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.geometry import Size
from textual.screen import Screen

from agentlife.tui.drawing.cell_grid import CellGrid, Span
from agentlife.tui.drawing.text import wrap
from agentlife.tui.keys import GROUPS, Mode, keys_of
from agentlife.tui.widgets.canvas import Canvas
from agentlife.tui.widgets.keybar import KeyBar

Section = tuple[str, Sequence[tuple[str, str]]]

_COLUMN = 38
_WELCOME = (
    "These people plan their own days, remember what they see and talk to each other. Watch them, "
    "ask why they did something, or break their stove and see how they cope. Everything is saved "
    "as it happens."
)


class _Page(Canvas):
    DEFAULT_CSS = "_Page { height: auto; }"

    def __init__(self, introduction: str, sections: Sequence[Section]) -> None:
        super().__init__()
        self._introduction, self._sections = introduction, sections

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return max((y for _, y, _ in self._placed(width)), default=0) + 1

    def paint(self, width: int, height: int) -> CellGrid:
        grid = CellGrid(width, height)
        for x, y, line in self._placed(width):
            grid.spans(x, y, line)
        return grid

    def _placed(self, width: int) -> list[tuple[int, int, list[Span]]]:
        """Each section goes at the foot of the shortest column."""
        opening = wrap(self._introduction, width - 2)
        placed = [(1, y, [(line, self.palette.ink())]) for y, line in enumerate(opening)]
        feet = [len(opening) + bool(opening)] * max(1, min(len(self._sections), width // _COLUMN))
        column = width // len(feet)
        for section in self._sections:
            index = feet.index(min(feet))
            lines = self._lines(section, column - 2)
            placed += [(1 + index * column, y, line) for y, line in enumerate(lines, feet[index])]
            feet[index] += len(lines) + 1
        return placed

    def _lines(self, section: Section, width: int) -> list[list[Span]]:
        palette, (title, keys) = self.palette, section
        indent = min(10, max((len(key) for key, _ in keys), default=0)) + 1
        lines = [[(f"{title} ".ljust(width, "─"), palette.ink("blue", bold=True))]]
        for key, words in keys:
            rows = zip_longest(
                wrap(key, max(2, indent - 1)), wrap(words, width - indent), fillvalue=""
            )
            lines += [
                [(name.ljust(indent), palette.ink("orange", bold=True)), (text, palette.ink())]
                for name, text in rows
            ]
        return lines


class HelpScreen(Screen[None]):
    DEFAULT_CSS = "HelpScreen > VerticalScroll { scrollbar-size-vertical: 1; }"
    BINDINGS = [Binding("escape,q,question_mark", "dismiss")]

    def __init__(self, introduction: str, sections: Sequence[Section]) -> None:
        super().__init__()
        self._page = _Page(introduction, sections)

    def compose(self) -> ComposeResult:
        yield VerticalScroll(self._page)
        yield KeyBar()

    def on_mount(self) -> None:
        self.query_one(VerticalScroll).focus()
        self.query_one(KeyBar).show([("up down", "scroll"), ("esc", "back")], "HELP")


def main_help(mode: Mode) -> HelpScreen:
    """The keys that work in this mode, its own first."""
    usable = set(keys_of(mode).values())
    sections = [
        (group.title, [(key.shown, key.help) for key in group.keys if key in usable])
        for group in GROUPS
        if mode in group.modes
    ]
    return HelpScreen(_WELCOME if mode == "watch" else "", sections)

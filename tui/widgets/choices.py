"""What takes the log's place for a while: suggestions for the line, or the player's turn."""

import time

from agentlife.sim.protocol.frames import PlayerChoice, PlayerTurn
from agentlife.tui.controls.play import PlayControls
from agentlife.tui.controls.prompt import LinePrompt, PromptControls
from agentlife.tui.drawing.cell_grid import CellGrid, Span
from agentlife.tui.drawing.text import common_start, pad, printable, width_of, wrap
from agentlife.tui.widgets.canvas import Canvas

_COUNTDOWN = 30  # seconds before a turn runs out at which the player is warned


def describe_choice(choice: PlayerChoice) -> tuple[str, str, str]:
    """What it is, where, and what it costs and gives."""
    label = "" if choice.label in choice.does else choice.label
    where = ", ".join(dict.fromkeys(filter(None, (label, choice.place))))
    terms = (*choice.price.items(), *choice.gains.items())
    gains = " ".join(f"{name}{change:+}" for name, change in terms if change)
    return choice.does + "…" * bool(choice.blanks), where, gains


class ChoicePane(Canvas):
    def __init__(self, prompt: PromptControls, play: PlayControls) -> None:
        super().__init__()
        self._prompt, self._play = prompt, play

    @property
    def wanted(self) -> bool:
        line = self._prompt.current
        return bool(line and line.suggest) or self._play.turn is not None

    def paint(self, width: int, height: int) -> CellGrid:
        grid, line, turn = CellGrid(width, height), self._prompt.current, self._play.turn
        if line and line.suggest:
            self._suggestions(grid, line)
        elif turn and turn.kind == "choose":
            words = self._play.words and f" “{self._play.words}”"
            self._heading(grid, f"{turn.agent}, what now?{words}", turn)
            self._choices(grid, turn)
        elif turn:
            self._heading(grid, f"{turn.agent}, with {', '.join(turn.others)}", turn)
            self._conversation(grid, turn)
        return grid

    def _heading(self, grid: CellGrid, title: str, turn: PlayerTurn | None = None) -> None:
        palette = self.palette
        grid.put(0, 0, "━" * grid.width, palette.ink("yellow"))
        grid.spans(1, 0, [(f" {printable(title)} ", palette.ink("yellow", bold=True))])
        if turn and turn.expires and (left := turn.expires - time.time()) < _COUNTDOWN:
            warning = f" {max(0, left):.0f}s left "
            grid.put(grid.width - len(warning) - 1, 0, warning, palette.chip("red"))

    def _suggestions(self, grid: CellGrid, line: LinePrompt) -> None:
        """In columns, each without the words that are already typed."""
        palette, found = self.palette, line.suggestions
        self._heading(grid, f"{len(found)} to choose from" if len(found) > 1 else "Suggestions")
        note = wrap(line.explain(line.text), grid.width - 2, 2) if line.explain else ()
        for y, text in enumerate(note, grid.height - len(note)):
            grid.put(1, y, text, palette.ink("sky"))
        rows = grid.height - 1 - len(note)
        if not found or rows < 1:
            return
        shared = common_start([each.rstrip(" /") for each in found])
        shared = shared[: max(shared.rfind(" "), shared.rfind("/")) + 1]
        names = [printable(each[len(shared) :]) or printable(each) for each in found]
        column = min(grid.width - 2, 40, max(map(width_of, names)) + 2)
        columns = max(1, (grid.width - 1) // column)
        first = (line.picked or 0) // (rows * columns) * rows * columns
        for index, name in enumerate(names[first : first + rows * columns], first):
            row, place = divmod(index - first, columns)
            ink = palette.chip("yellow") if index == line.picked else palette.ink()
            grid.spans(1 + place * column, 1 + row, [(name, ink)], (place + 1) * column)

    def _choices(self, grid: CellGrid, turn: PlayerTurn) -> None:
        palette, play, choices = self.palette, self._play, self._play.choices
        reason = wrap(turn.reason, grid.width - 2, 1)
        for text in reason:
            grid.put(1, 1, text, palette.ink("sky", italic=True))
        top = 1 + len(reason)
        rows = grid.height - top
        first = max(0, min(play.index - rows // 2, len(choices) - rows))
        for y, index in enumerate(range(first, min(first + rows, len(choices))), top):
            grid.spans(1, y, self._choice(choices[index], index == play.index, grid.width))
        if choices:
            count = f" {play.index + 1} of {len(choices)} "
            grid.put(max(0, grid.width - len(count) - 12), 0, count, palette.ink("muted"))
        else:
            grid.put(1, top, "Nothing you can do here and now matches.", palette.ink("muted"))

    def _choice(self, choice: PlayerChoice, chosen: bool, width: int) -> list[Span]:
        palette = self.palette
        does, where, gains = describe_choice(choice)
        minutes = f"{(self._play.minutes if chosen else 0) or choice.minutes}m"
        minutes = f"◂{minutes}▸" if chosen and choice.elastic else f" {minutes} "
        ink = palette.chip("yellow") if chosen else palette.ink()
        share = width * 2 // 5 if width > 70 else width // 2
        if choice.obstacle:
            ink = palette.chip("grey") if chosen else palette.ink("muted")
            return [
                ("▸ " if chosen else "  ", palette.ink("yellow")),
                (pad(printable(does), share), ink),
                (f" ✗ {printable(choice.obstacle)}", palette.ink("red")),
            ]
        # A price matters more than the place.
        room = min(24, width - share - 12 - (width_of(gains) + 1 if choice.price else 0))
        return [
            ("▸ " if chosen else "  ", palette.ink("yellow")),
            (pad(printable(does), share), ink),
            (f" {minutes:>6} ", palette.ink("muted")),
            (pad(printable(where), max(0, room)), palette.ink("muted")),
            (" " + printable(gains) if width > 70 or choice.price else "", palette.ink("green")),
        ]

    def _conversation(self, grid: CellGrid, turn: PlayerTurn) -> None:
        palette = self.palette
        rows: list[list[Span]] = []
        for said in turn.lines:
            name = printable(said.speaker)
            ink = palette.ink(self.app.colour_of(said.speaker), bold=True)
            for index, text in enumerate(wrap(said.words, grid.width - width_of(name) - 4)):
                lead = " " * width_of(name) if index else name
                rows.append([(lead + "  ", ink), (text, palette.ink())])
        rows = rows or [[("Nobody has spoken yet.", palette.ink("muted"))]]
        for y, row in enumerate(rows[max(0, len(rows) - grid.height + 1) :], 1):
            grid.spans(1, y, row)

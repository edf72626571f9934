"""What takes the log's place for a while: suggestions for the line, or the player's turn."""

from __future__ import annotations

import time

from agentlife.sim.protocol.frames import PlayerChoice, PlayerTurn
from agentlife.tui.controls.play import PlayControls
from agentlife.tui.controls.prompt import LinePrompt, PromptControls
from agentlife.tui.drawing.cell_grid import CellGrid, Span
from agentlife.tui.drawing.text import common_start, pad, printable, width_of, wrap
from agentlife.tui.widgets.canvas import Canvas

_COUNTDOWN = 30  # seconds before a turn runs out at which the player is warned


def describe_choice(choice: PlayerChoice) -> tuple[str, str, str]:
    """What it is, where, and what it does for the needs."""
    label = "" if choice.label in choice.does else choice.label
    where = ", ".join(dict.fromkeys(filter(None, (label, choice.place))))
    gains = " ".join(f"{need}{gain:+}" for need, gain in choice.gains.items() if gain)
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
        sheet, line, turn = CellGrid(width, height), self._prompt.current, self._play.turn
        if line and line.suggest:
            self._suggestions(sheet, line)
        elif turn and turn.kind == "choose":
            words = self._play.words and f" “{self._play.words}”"
            self._heading(sheet, f"{turn.agent}, what now?{words}", turn)
            self._choices(sheet, turn)
        elif turn:
            self._heading(sheet, f"{turn.agent}, with {', '.join(turn.others)}", turn)
            self._conversation(sheet, turn)
        return sheet

    def _heading(self, sheet: CellGrid, title: str, turn: PlayerTurn | None = None) -> None:
        look = self.look
        sheet.put(0, 0, "━" * sheet.width, look.ink("yellow"))
        sheet.spans(1, 0, [(f" {printable(title)} ", look.ink("yellow", bold=True))])
        if turn and turn.expires and (left := turn.expires - time.time()) < _COUNTDOWN:
            warning = f" {max(0, left):.0f}s left "
            sheet.put(sheet.width - len(warning) - 1, 0, warning, look.chip("red"))

    def _suggestions(self, sheet: CellGrid, line: LinePrompt) -> None:
        """In columns, each without the words that are already typed."""
        look, found = self.look, line.suggestions
        self._heading(sheet, f"{len(found)} to choose from" if len(found) > 1 else "Suggestions")
        note = wrap(line.explain(line.text), sheet.width - 2, 2) if line.explain else ()
        for y, text in enumerate(note, sheet.height - len(note)):
            sheet.put(1, y, text, look.ink("sky"))
        rows = sheet.height - 1 - len(note)
        if not found or rows < 1:
            return
        shared = common_start([each.rstrip(" /") for each in found])
        shared = shared[: max(shared.rfind(" "), shared.rfind("/")) + 1]
        names = [printable(each[len(shared) :]) or printable(each) for each in found]
        column = min(sheet.width - 2, 40, max(map(width_of, names)) + 2)
        columns = max(1, (sheet.width - 1) // column)
        first = (line.picked or 0) // (rows * columns) * rows * columns
        for index, name in enumerate(names[first : first + rows * columns], first):
            row, place = divmod(index - first, columns)
            ink = look.chip("yellow") if index == line.picked else look.ink()
            sheet.spans(1 + place * column, 1 + row, [(name, ink)], (place + 1) * column)

    def _choices(self, sheet: CellGrid, turn: PlayerTurn) -> None:
        look, play, choices = self.look, self._play, self._play.choices
        reason = wrap(turn.reason, sheet.width - 2, 1)
        for text in reason:
            sheet.put(1, 1, text, look.ink("sky", italic=True))
        top = 1 + len(reason)
        rows = sheet.height - top
        first = max(0, min(play.index - rows // 2, len(choices) - rows))
        for y, index in enumerate(range(first, min(first + rows, len(choices))), top):
            sheet.spans(1, y, self._choice(choices[index], index == play.index, sheet.width))
        if choices:
            count = f" {play.index + 1} of {len(choices)} "
            sheet.put(max(0, sheet.width - len(count) - 12), 0, count, look.ink("muted"))
        else:
            sheet.put(1, top, "Nothing you can do here and now matches.", look.ink("muted"))

    def _choice(self, choice: PlayerChoice, chosen: bool, width: int) -> list[Span]:
        look = self.look
        does, where, gains = describe_choice(choice)
        minutes = f"{(self._play.minutes if chosen else 0) or choice.minutes}m"
        minutes = f"◂{minutes}▸" if chosen and choice.elastic else f" {minutes} "
        ink = look.chip("yellow") if chosen else look.ink()
        share = width * 2 // 5 if width > 70 else width // 2
        return [
            ("▸ " if chosen else "  ", look.ink("yellow")),
            (pad(printable(does), share), ink),
            (f" {minutes:>6} ", look.ink("muted")),
            (pad(printable(where), min(24, width - share - 12)), look.ink("muted")),
            (" " + gains if width > 70 else "", look.ink("green")),
        ]

    def _conversation(self, sheet: CellGrid, turn: PlayerTurn) -> None:
        look = self.look
        rows: list[list[Span]] = []
        for said in turn.lines:
            name = printable(said.speaker)
            ink = look.ink(self.viewer.colour_of(said.speaker), bold=True)
            for index, text in enumerate(wrap(said.words, sheet.width - width_of(name) - 4)):
                lead = " " * width_of(name) if index else name
                rows.append([(lead + "  ", ink), (text, look.ink())])
        rows = rows or [[("Nobody has spoken yet.", look.ink("muted"))]]
        for y, row in enumerate(rows[max(0, len(rows) - sheet.height + 1) :], 1):
            sheet.spans(1, y, row)

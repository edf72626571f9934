"""Sends the terminal only the cells that changed, in the fewest bytes it can understand.

Textual rewrites a changed line from the widget's left edge and spells out every style, which over
a thin link costs many times what the picture needs.
"""

from collections.abc import Iterable
from functools import lru_cache

from rich.color import Color, ColorSystem, ColorType
from rich.segment import Segment
from rich.style import Style
from textual.color import Color as TextualColor
from textual.filter import LineFilter

from agentlife.tui.drawing.cell_grid import characters
from agentlife.tui.drawing.text import to_ascii

PlacedLine = tuple[int, int, Iterable[Segment]]  # x, y and what is drawn from there
Pen = tuple[str, str, str]  # SGR parameters: attributes, foreground, background
_Cell = tuple[str, Pen]

_PLAIN: Pen = ("", "39", "49")
_UNKNOWN: _Cell = ("\0", _PLAIN)
_ATTRIBUTES = {"bold": 1, "dim": 2, "italic": 3, "underline": 4, "reverse": 7, "strike": 9}
_CUBE = (0, 95, 135, 175, 215, 255)
_BRIDGE = 4  # unchanged cells that cost less to write again than to jump over


class AsciiFilter(LineFilter):
    """Turns every widget's drawing characters into ASCII."""

    def __init__(self, keep_letters: bool) -> None:
        super().__init__()
        self.keep_letters = keep_letters

    def apply(self, segments: list[Segment], background: TextualColor) -> list[Segment]:
        return [Segment(to_ascii(text, self.keep_letters), style) for text, style, _ in segments]


class DiffRenderer:
    """A copy of what the terminal shows."""

    def __init__(self, colour_system: str | None) -> None:
        self._system = colour_system
        self._rows: dict[int, list[_Cell]] = {}
        self._pen = _PLAIN

    def forget(self) -> None:
        """The terminal was resized or used by something else: draw everything next time."""
        self._rows.clear()

    def changes(self, lines: Iterable[PlacedLine]) -> str:
        self._pen = _PLAIN
        sequences = "".join(self._patch(x, y, segments) for x, y, segments in lines)
        return sequences and sequences + "\x1b[m"

    def _patch(self, x: int, y: int, segments: Iterable[Segment]) -> str:
        cells: list[_Cell] = []
        for text, style, _ in segments:
            cells += _cells(text, style, self._system)
        row = self._rows.setdefault(y, [])
        row += [_UNKNOWN] * (x + len(cells) - len(row))
        before = row[x : x + len(cells)]
        if before == cells:
            return ""
        row[x : x + len(cells)] = cells
        out: list[str] = []
        at = None
        for index, (old, new) in enumerate(zip(before, cells, strict=True)):
            if old == new or not new[0]:
                continue
            if at is None:
                out.append(f"\x1b[{y + 1};{x + index + 1}H")
            elif index - at <= _BRIDGE and all(cell[1] == self._pen for cell in cells[at:index]):
                out += [char for char, _ in cells[at:index]]
            elif index > at:
                out.append(f"\x1b[{x + index + 1}G")
            out.append(self._take_up(new[1], new[0] == " ") + new[0])
            at = index + (2 if index + 1 < len(cells) and not cells[index + 1][0] else 1)
        return "".join(out)

    def _take_up(self, pen: Pen, blank: bool) -> str:
        old = self._pen
        if blank and not pen[0] and not old[0]:
            pen = ("", old[1], pen[2])
        self._pen = pen
        if pen[0] != old[0]:
            codes = ["0", *(new for new, plain in zip(pen, _PLAIN, strict=True) if new != plain)]
        else:
            codes = [new for new, was in zip(pen, old, strict=True) if new != was]
        return f"\x1b[{';'.join(codes)}m" if codes else ""


@lru_cache(maxsize=4096)
def _cells(text: str, style: Style | None, system: str | None) -> list[_Cell]:
    pen = _pen(style, system) if style else _PLAIN
    # A space shows no foreground, so one in another colour is the same cell.
    blank = pen if "4" in pen[0] or "7" in pen[0] or "9" in pen[0] else ("", "39", pen[2])
    return [(char, blank if char == " " else pen) for char in characters(text)]


@lru_cache(maxsize=4096)
def _pen(style: Style, system: str | None) -> Pen:
    attributes = ";".join(str(code) for name, code in _ATTRIBUTES.items() if getattr(style, name))
    return attributes, _colour(style.color, system, True), _colour(style.bgcolor, system, False)


def _colour(colour: Color | None, system: str | None, foreground: bool) -> str:
    if colour is None or system is None:
        return "39" if foreground else "49"
    if system == "256" and colour.type == ColorType.TRUECOLOR:
        colour = Color.from_ansi(_nearest_of_256(*colour.get_truecolor()))
    elif system == "standard":
        colour = colour.downgrade(ColorSystem.STANDARD)
    return ";".join(colour.get_ansi_codes(foreground))


def _nearest_of_256(*rgb: int) -> int:
    """Rich's own choice turns a dark tint into black or a loud colour; a grey is often nearer."""
    steps = [min(range(6), key=lambda step: abs(_CUBE[step] - part)) for part in rgb]
    grey = min(23, max(0, round((sum(rgb) / 3 - 8) / 10)))
    off_cube = sum((_CUBE[step] - part) ** 2 for step, part in zip(steps, rgb, strict=True))
    off_grey = sum((8 + 10 * grey - part) ** 2 for part in rgb)
    return 232 + grey if off_grey < off_cube else 16 + 36 * steps[0] + 6 * steps[1] + steps[2]

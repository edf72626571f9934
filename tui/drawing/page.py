"""A page of text laid out for one width, some parts of which can be chosen."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby

from agentlife.sim.world.clock import Clock
from agentlife.tui.drawing.cell_grid import Span, span_width
from agentlife.tui.drawing.palette import Palette
from agentlife.tui.drawing.text import cut, fit, printable, width_of, wrap
from agentlife.worldmaps.text import clean

Line = list[Span]
Part = str | Span

_WEEK_DAYS = 6
_PADDING = re.compile(r"(^ +| +$|  +)")


class TextPage:
    """A plain string is outside text in the page's own ink, and is made safe on the way in."""

    def __init__(
        self, width: int, palette: Palette, colour_of: Callable[[str], str], clock: Clock, tick: int
    ) -> None:
        self.width, self.palette, self.clock, self.tick = width, palette, clock, tick
        self.lines: list[Line] = []
        self.items: dict[Hashable, range] = {}
        self._colour_of = colour_of

    # Pieces of a line

    def say(self, text: str, hue: str = "text", bold: bool = False, italic: bool = False) -> Span:
        if not (text.isascii() and text.isprintable()):
            pieces = _PADDING.split(text)
            pieces[::2] = map(printable, pieces[::2])
            text = "".join(pieces)
        return text, self.palette.ink(hue, bold=bold, italic=italic)

    def quiet(self, text: str) -> Span:
        return self.say(text, "muted")

    def name(self, name: str, shown: str = "") -> Span:
        return self.say(shown or name, self._colour_of(name) or "text", bold=True)

    def names(self, names: Sequence[str]) -> Line:
        return [span for name in names for span in (self.quiet(", "), self.name(name))][1:]

    def when(self, tick: int) -> str:
        """A time, with its weekday if that is not today, or its date if it is far off."""
        time, today = self.clock.time(tick), self.clock.time(self.tick).date()
        days = abs((today - time.date()).days)
        if days <= _WEEK_DAYS:
            return f"{time:%a %H:%M}" if days else f"{time:%H:%M}"
        near = time.year == today.year
        return f"{time.day} {time:%b %H:%M}" if near else f"{time.day} {time:%b %Y}"

    def bar(self, share: float, length: int, hue: str) -> Line:
        filled = max(share > 0, min(length, round(share * length)))
        return [self.say("■" * filled, hue), self.say("·" * (length - filled), "line")]

    # Lines

    def row(self, *parts: Part, right: Sequence[Part] = ()) -> None:
        """One line, cut short if need be, with `right` against the far edge."""
        ending = self._spans(right)
        room = self.width - (span_width(ending) + 1 if ending else 0)
        line: Line = []
        for text, ink in self._spans(parts):
            line.append((fitted := fit(text, room), ink))
            room -= width_of(fitted)
            if fitted != text:
                break
        self.lines.append([*line, self.say(" " * (room + 1)), *ending] if ending else line)

    def text(
        self, *parts: Part, lead: Sequence[Part] = (), hang: Sequence[Part] = (), most: int = 1000
    ) -> None:
        """Wrapped text. `lead` starts the first line, and `hang` or else blanks the others."""
        spans, first = self._spans(parts), self._spans(lead)
        others = self._spans(hang) or [self.say(" " * span_width(first))]
        letters = [(char, ink) for text, ink in spans for char in text]
        letters = [
            letter
            for index, letter in enumerate(letters)
            if letter[0] != " " or (index and letters[index - 1][0] != " ")
        ]
        whole, room = "".join(char for char, _ in letters), max(4, self.width - span_width(first))
        wrapped, at = wrap(whole, room) or ("",), 0
        for number, words in enumerate(wrapped[:most]):
            at = max(at, whole.find(words, at))
            clipped = number == most - 1 < len(wrapped) - 1
            end = at + len(cut(words, room - clipped))
            runs = groupby(letters[at:end], key=lambda letter: letter[1])
            line = [("".join(char for char, _ in run), ink) for ink, run in runs]
            self.lines.append([*(others if number else first), *line, *[self.quiet("…")] * clipped])
            at = end

    def field(self, label: str, *parts: Part, width: int = 9) -> None:
        self.text(*parts, lead=[self.quiet(label.ljust(width))])

    def verbatim(self, text: str, hue: str = "text") -> None:
        """Text with its own line breaks and indentation, folded only where it is too wide."""
        rule, folded = self.say("│ ", "grey"), self.say("  ")
        for line in text.expandtabs(4).split("\n"):
            indent = min(len(line) - len(line.lstrip(" ")), self.width // 2)
            self.text(
                self.say(clean(line), hue), lead=[rule, " " * indent], hang=[folded, " " * indent]
            )

    def heading(self, title: str, note: str = "") -> None:
        self.gap()
        fits = width_of(title + note) < self.width
        self.row(self.say(title, "blue", bold=True), right=[self.quiet(note)] * bool(note and fits))

    def remark(self, text: str) -> None:
        """A line in the page's own voice, such as why it is empty."""
        self.text(self.say(text, "muted", italic=True))

    def gap(self) -> None:
        if self.lines and self.lines[-1]:
            self.lines.append([])

    @contextmanager
    def item(self, key: Hashable) -> Iterator[None]:
        """What is written meanwhile can be chosen, as `key`."""
        start = len(self.lines)
        yield
        self.items[key] = range(start, len(self.lines))

    def _spans(self, parts: Sequence[Part]) -> Line:
        return [self.say(part) if isinstance(part, str) else part for part in parts]


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def lasting(minutes: int) -> str:
    hours, rest = divmod(minutes, 60)
    return f"{hours}h{rest:02}" if hours and rest else f"{hours}h" if hours else f"{rest}m"

"""Colours by name, for dark and light pages and for terminals with 16 colours or none."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from rich.style import Style

Colours = Literal["full", "sixteen", "none"]

# Each hue on a dark page, on a light page, and among the terminal's own sixteen.
_HUES = {
    "page": ("#14161d", "#faf7f0", ""),
    "bar": ("#232734", "#e9e3d5", ""),
    "text": ("#dcdfe8", "#26282f", ""),
    "muted": ("#8b92a6", "#6b6c75", ""),
    "line": ("#454c61", "#b9b4a8", ""),
    "wall": ("#aab2c8", "#4c505e", ""),
    "white": ("#eceff5", "#7c8596", ""),
    "grey": ("#9aa5b8", "#66707f", ""),
    "red": ("#ff7078", "#c42b37", "red"),
    "orange": ("#ffa657", "#b4530a", "yellow"),
    "yellow": ("#f0d070", "#8a6a00", "yellow"),
    "lime": ("#bfe06e", "#587a00", "green"),
    "green": ("#7fcf8a", "#27793b", "green"),
    "teal": ("#5fd7c7", "#0b776f", "cyan"),
    "sky": ("#7cd0ff", "#0a6fa3", "cyan"),
    "blue": ("#82a6ff", "#2f57c9", "blue"),
    "purple": ("#c49bff", "#7443c4", "magenta"),
    "pink": ("#ff94c8", "#b82d78", "magenta"),
    "wood": ("#cfa16f", "#8a5a28", "yellow"),
}
_AGENT_HUES = ("orange", "sky", "pink", "lime", "purple", "yellow", "teal", "red", "blue", "green")
_AGENT_SIXTEEN = ("yellow", "cyan", "magenta", "green", "bright_blue", "bright_red")
_QUIET = frozenset(("muted", "line"))


class Ink(NamedTuple):
    """How a cell is painted. An empty colour is the page's own."""

    fg: str = ""
    bg: str = ""
    bold: bool = False
    dim: bool = False
    italic: bool = False
    underline: bool = False
    reverse: bool = False


@dataclass(frozen=True)
class Palette:
    """What this terminal can show, and the inks that suit it."""

    dark: bool = True
    colours: Colours = "full"
    ascii_only: bool = False

    def colour(self, hue: str) -> str:
        """A hue's name as a colour that Rich understands. A colour passes through."""
        if self.colours == "none":
            return ""
        if hue not in _HUES:
            return hue
        return _HUES[hue][2 if self.colours == "sixteen" else 0 if self.dark else 1]

    def agent_colour(self, number: int) -> str:
        if self.colours == "sixteen":
            return _AGENT_SIXTEEN[number % len(_AGENT_SIXTEEN)]
        lap, index = divmod(number, len(_AGENT_HUES))
        colour = self.colour(_AGENT_HUES[index])
        if colour and lap % 3:
            return _mix(colour, self.colour("text" if lap % 3 == 1 else "muted"), 0.4)
        return colour

    def tint(self, hue: str, amount: float) -> str:
        """The page, washed with a hue."""
        if self.colours != "full":
            return ""
        return _mix(self.colour("page"), self.colour(hue), amount)

    def ink(self, hue: str = "text", bg: str = "", bold: bool = False, italic: bool = False) -> Ink:
        dim = self.colours != "full" and hue in _QUIET
        return Ink(self.colour(hue), self.colour(bg), bold, dim, italic)

    def chip(self, hue: str) -> Ink:
        """Page-coloured letters on a solid hue."""
        if self.colours != "full":
            return Ink(self.colour(hue), bold=True, reverse=True)
        return Ink(self.colour("page"), self.colour(hue), bold=True)

    def at_night(self, ink: Ink, darkness: float) -> Ink:
        if not darkness:
            return ink
        if self.colours != "full":
            return ink._replace(dim=darkness == 1)
        return _darkened(ink, self.dark, darkness)


@cache
def style_of(ink: Ink) -> Style:
    return Style(
        color=ink.fg or None,
        bgcolor=ink.bg or None,
        bold=ink.bold or None,
        dim=ink.dim or None,
        italic=ink.italic or None,
        underline=ink.underline or None,
        reverse=ink.reverse or None,
    )


@lru_cache(maxsize=4096)
def _darkened(ink: Ink, dark_page: bool, darkness: float) -> Ink:
    night, amount = ("#070a18", 0.42) if dark_page else ("#4a5280", 0.25)
    fg = _mix(ink.fg or Palette(dark_page).colour("text"), night, amount * darkness)
    return ink._replace(fg=fg, bg=ink.bg and _mix(ink.bg, night, amount * darkness))


@lru_cache(maxsize=4096)
def _mix(start: str, end: str, amount: float) -> str:
    pairs = zip(bytes.fromhex(start[1:]), bytes.fromhex(end[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * amount) for a, b in pairs).hex()

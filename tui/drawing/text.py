"""Measuring, cutting and wrapping text by the cell, so that Chinese lines up."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from rich.cells import get_character_cell_size

from agentlife.worldmaps.text import clean

# Terminals disagree on the width of joined emoji, so the joiners go.
_JOINERS = dict.fromkeys((0x200D, 0xFE0E, 0xFE0F, *range(0x1F3FB, 0x1F400)))
_WIDE = "\u2e80-\u9fff\uac00-\ud7a3\uf900-\ufaff\uff00-\uffef"
_CLOSING = "，。！？；：、）》」』”’….,!?"
_WORD = re.compile(rf"[“「（《]*[{_WIDE}][{_CLOSING}]* *|[^ {_WIDE}]+[{_CLOSING}]* *| +")

_PLAIN = {
    "-": "─━═╌┄┅–—−▁▔╴╶╸╺",
    "|": "│┃║╎┆┇▏▕▎▊▌▐╵╷╹╻",
    "+": "┌┐└┘├┤┬┴┼╭╮╰╯┏┓┗┛┣┫┳┻╋╔╗╚╝╠╣╦╩╬✓✔",
    "#": "█▓▉▇▆■▀▮",
    "=": "▒▄▅▃▂≡",
    ".": "░·∙",
    ">": "▶▸►›»→❯⏵▷",
    "<": "◀◂◄‹«←◁",
    "^": "▲▴↑",
    "v": "▼▾↓",
    "x": "✗✘×",
    "*": "●•◆★✦☀☼♦◉",
    "o": "○◇◦◎",
    "(": "☾",
    '"': "“”‖",
    "'": "‘’",
    "~": "≈…",
    "!": "⚠",
}
_TO_ASCII = {char: plain for plain, chars in _PLAIN.items() for char in chars}


def width_of(text: str) -> int:
    return len(text) if text.isascii() else sum(map(get_character_cell_size, text))


def printable(text: str) -> str:
    """Outside text as one line that cannot move the cursor."""
    return clean(text).translate(_JOINERS)


def cut(text: str, width: int) -> str:
    """The start of `text` that fits in `width` cells."""
    if text.isascii():
        return text[: max(0, width)]
    for index, char in enumerate(text):
        width -= get_character_cell_size(char)
        if width < 0:
            return text[:index]
    return text


def fit(text: str, width: int) -> str:
    """`text`, ended with an ellipsis if it is wider than `width`."""
    if width_of(text) <= width:
        return text
    return cut(text, width - 1).rstrip() + "…" if width > 0 else ""


def pad(text: str, width: int) -> str:
    text = fit(text, width)
    return text + " " * (width - width_of(text))


@lru_cache(maxsize=2048)
def wrap(text: str, width: int, most: int = 1000) -> tuple[str, ...]:
    """At most `most` lines, broken between words or Chinese characters."""
    if width < 2 or most < 1:
        return ()
    lines = [""]
    for word in _WORD.findall(printable(text)):
        if lines[-1] and width_of(lines[-1] + word.rstrip()) > width:
            lines.append("")
        while width_of(word.rstrip()) > width and len(lines) <= most:
            lines[-1] = cut(word, width)
            word = word[len(lines[-1]) :]
            lines.append("")
        lines[-1] += word
        if len(lines) > most:
            lines[most - 1 :] = [cut(lines[most - 1], width - 1).rstrip(" .,。，") + "…"]
            break
    return tuple(line.rstrip() for line in lines if line)


def common_start(texts: Sequence[str]) -> str:
    first, last = min(texts, default=""), max(texts, default="")
    return first[: next((n for n, char in enumerate(first) if char != last[n]), None)]


def initials(names: Iterable[str]) -> dict[str, str]:
    """Two cells for each name, different from the others' wherever the name allows."""
    taken: set[str] = set()
    marks: dict[str, str] = {}
    for name in names:
        words = printable(name).split() or ["?"]
        letters = "".join(words)
        if width_of(letters[0]) == 2:
            choices = list(letters)
        else:
            seconds = [word[0] for word in words[:0:-1]] + list(letters[1:]) + list("23456789")
            choices = [pad(cut(letters[0] + second, 2), 2) for second in seconds]
        marks[name] = next((mark for mark in choices if mark not in taken), choices[0])
        taken.add(marks[name])
    return marks


def to_ascii(text: str, keep_letters: bool) -> str:
    """Text of the same width with no drawing characters and, unless kept, only ASCII letters."""
    if text.isascii():
        return text
    return "".join(_ascii_char(char, keep_letters) for char in text)


@lru_cache(maxsize=8192)
def _ascii_char(char: str, keep_letters: bool) -> str:
    if char.isascii():
        return char
    width = get_character_cell_size(char)
    if char in _TO_ASCII:
        return _TO_ASCII[char].ljust(width)
    category = unicodedata.category(char)[0]
    if keep_letters and (category in "LMN" or (width == 2 and category == "P")):
        return char
    bare = unicodedata.normalize("NFKD", char).encode("ascii", "ignore").decode()
    return (bare or ("?" if category in "LN" else "*") * width)[:width].ljust(width)

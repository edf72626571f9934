"""Turns what a terminal shows, as text with colour codes, into an SVG with every cell in place."""

from html import escape
from itertools import groupby

from rich.cells import cell_len
from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

FONT = "DejaVu Sans Mono, Noto Sans Mono CJK SC, monospace"
SIZE, WIDTH, HEIGHT, MARGIN = 15, 9, 17, 10
PAGE, TEXT = "#14161d", "#dcdfe8"


def svg_of(captured: str, columns: int, rows: int) -> str:
    console = Console(width=columns + 1)
    shapes, letters = [], []
    for row, line in enumerate(Text.from_ansi(captured).split("\n")[:rows]):
        column = 0
        for style, segments in groupby(line.render(console), lambda segment: segment.style):
            text = "".join(segment.text for segment in segments)
            fore, back = _colours(style)
            x, y = MARGIN + column * WIDTH, MARGIN + row * HEIGHT
            box = f'x="{x}" y="{y}" width="{cell_len(text) * WIDTH}" height="{HEIGHT}"'
            shapes.append(f'<rect {box} fill="{back}"/>')
            for char in text:
                if char != " ":
                    at = f'x="{MARGIN + column * WIDTH}" y="{y + HEIGHT - 4}"'
                    letters.append(f'<text {at} fill="{fore}"{_face(style)}>{escape(char)}</text>')
                column += cell_len(char)
    width, height = columns * WIDTH + 2 * MARGIN, rows * HEIGHT + 2 * MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'font-family="{FONT}" font-size="{SIZE}">'
        f'<rect width="{width}" height="{height}" rx="8" fill="{PAGE}"/>'
        f"{''.join(shapes)}{''.join(letters)}</svg>"
    )


def _colours(style):
    def spelled(colour, default):
        unset = colour is None or colour.is_default
        return default if unset else colour.get_truecolor(MONOKAI).hex

    fore, back = (
        spelled((style and style.color) or None, TEXT),
        spelled((style and style.bgcolor) or None, PAGE),
    )
    return (back, fore) if style and style.reverse else (fore, back)


def _face(style):
    faces = {
        "bold": ' font-weight="bold"',
        "italic": ' font-style="italic"',
        "underline": ' text-decoration="underline"',
        "dim": ' opacity="0.6"',
    }
    return "".join(face for name, face in faces.items() if style and getattr(style, name))

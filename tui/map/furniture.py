"""What objects look like, at any size."""

from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from agentlife.tui.drawing.cell_grid import CellGrid
from agentlife.tui.drawing.palette import Ink, Palette
from agentlife.tui.drawing.text import cut, pad, printable, width_of
from agentlife.worldmaps.model import Kind


class Sprite(NamedTuple):
    """Each row is `left|fill|right`, and stretches by repeating its fill.

    `small` is the whole object in two cells, `flat` is one row high, and `tall` holds the top,
    middle and bottom rows. The characters in `bright` take the `accent` hue.
    """

    hue: str
    small: str
    flat: str
    tall: tuple[str, str, str]
    solid: bool = True
    caption: bool = True
    accent: str = "white"
    bright: str = ""


_ROUND = ("╭|─|╮", "│| |│", "╰|─|╯")
_DRAWERS = ("┌|─|┐", "├|─|┤", "└|─|┘")


def _same(row: str) -> tuple[str, str, str]:
    return (row, row, row)


def _ornament(hue: str, small: str, top: str, bottom: str, bright: str = "") -> Sprite:
    """Something that stands on the floor with no block of colour behind it."""
    return Sprite(hue, small, f"|{small}|", (top, top, bottom), False, False, "wood", bright)


_SPRITES = {
    "bed": Sprite(
        "blue", "▐▒", "▐█|▒|", ("▗|▄|▖", "|▒|", "|▒|"), caption=False, bright="▗▄▖▐█"
    ),
    "sofa": Sprite("red", "▙▟", "▙|▄|▟", ("▛|▀|▜", "▌| |▐", "▙|▄|▟")),
    "chair": Sprite("wood", "▙▖", "|▙▖|", ("| ▌  |", "| ▌  |", "| ▛▜ |"), False, False),
    "bench": Sprite("wood", "╥╥", "╥|─|╥", ("╓|─|╖", "╟|─|╢", "╨|─|╨"), False),
    "table": Sprite("wood", "┬┬", "┬|─|┬", _ROUND),
    "desk": Sprite("wood", "╒╕", "╒|═|╕", ("╒|═|╕", "│| |│", "┴| |┴")),
    "computer": Sprite("sky", "PC", "▐| |▌", ("▛|▀|▜", "▌| |▐", "|▤|"), bright="▤"),
    "counter": Sprite("wood", "══", "╞|═|╡", ("╔|═|╗", "║| |║", "╚|═|╝")),
    "stove": Sprite(
        "grey", "◎◎", "|◎ |", ("| ◎◎ |", "| ◎◎ |", "└|─|┘"), True, False, "orange", "◎"
    ),
    "fridge": Sprite(
        "white", "❄▕", "▏|❄ |▕", ("┌|❄ |┐", "├|─|┤", "└|─|┘"), True, False, "sky", "❄"
    ),
    "sink": Sprite("teal", "╰╯", "╰|─|╯", ("╭|┬─|╮", "│| |│", "╰|─|╯"), caption=False),
    "shower": Sprite("sky", "∴∴", "|∴|", ("╭|┬|╮", "|∴|", "|∴|"), caption=False),
    "bath": Sprite("white", "(≈", "(|≈|)", ("╭|─|╮", "│|≈|│", "╰|─|╯"), True, False, "sky", "≈"),
    "toilet": Sprite("white", "WC", "(| |)", ("▐|█|▌", "│| |│", "(| |)")),
    "tv": Sprite("purple", "TV", "▐| |▌", ("▛|▀|▜", "▌| |▐", "▙|▄|▟")),
    "bookshelf": Sprite(
        "orange", "▌▍", "|▌▍▆▌▇▍|", ("|▌▍▆▌▇▍|", "|▍▇▌▆▍▌|", "|▆▌▍▇▌▍|"), True, False, "teal", "▆▇"
    ),
    "piano": Sprite("white", "♪▥", "♪|▥|", ("┌|♪─|┐", "│| |│", "|▌|"), caption=False),
    "guitar": _ornament("orange", "♪♫", "|  ╱♪|", "|(o) |"),
    "speaker": Sprite("grey", "♫◉", "|♫◉|", ("┌|♫ |┐", "│|◉ |│", "└|◉ |┘"), caption=False),
    "plant": _ornament("green", "♣ ", "| ♣♣ |", "| ╰╯ |", "╰╯"),
    "tree": _ornament("green", "♣♠", "|♣♠♣♠|", "| ▐▌ |", "▐▌"),
    "garden": _ornament("pink", "✿ ", "|✿ ❀ |", "| ❀ ✿|"),
    "lamp": _ornament("yellow", "☼ ", "| ◢◣ |", "| ▕▏ |", "▕▏"),
    "rug": Sprite("pink", "░░", "|░|", _same("|░|"), False, False),
    "mirror": Sprite("sky", "▕╱", "▕|╱ |▏", ("╭|─|╮", "│|╱ |│", "╰|─|╯"), caption=False),
    "cabinet": Sprite("wood", "▯▯", "[| |]", _DRAWERS),
    "washing machine": Sprite("white", "▕◉", "[|◉|]", ("┌|··|┐", "│| |│", "└|()|┘"), caption=False),
    "bin": _ornament("grey", "╘╛", "| ▁▁ |", "| ╘╛ |"),
    "fireplace": Sprite(
        "red", "▲▴", "▐|▲▴|▌", ("▛|▀|▜", "▌| |▐", "▌|▲▴|▐"), True, False, "yellow", "▲▴"
    ),
    "fountain": Sprite(
        "white", "(≈", "(|≈|)", ("╭|─|╮", "│|≈°|│", "╰|─|╯"), True, False, "sky", "≈°"
    ),
    "low wall": Sprite("grey", "▄▄", "|▄|", _same("|▒|"), False, False),
    "fence": Sprite("wood", "┼┼", "|┼|", _same("|┼|"), False, False),
    "well": Sprite("grey", "(≈", "(|≈|)", ("┬|─|┬", "│|≈|│", "╰|≈|╯"), True, False, "sky", "≈"),
    "kettle": Sprite(
        "wood", "c▄", "|c▄|", ("| ~~ |", "| ~~ |", "|c██ |"), True, False, "white", "~▄█c"
    ),
    "toaster": Sprite("grey", "▄▖", "|▄▖|", ("| ▖▖ |", "| ▖▖ |", "|▐██▌|"), True, False),
    "mat": Sprite("purple", "▭▭", "(|═|)", _ROUND),
    "board": Sprite("green", "▭≡", "[|≡|]", ("┌|─|┐", "│|≡|│", "┴|≡|┴"), True, False, "white", "≡"),
    "chessboard": Sprite("white", "♞▚", "♞|▚|", ("| ♞♜ |", "|▚|", "|▚|"), caption=False),
    "easel": _ornament("pink", "▣╲", "| ▐▌ |", "| ╱╲ |", "╱╲"),
    "telescope": _ornament("sky", "╱✦", "|  ╱✦|", "| ╱╲ |"),
    "fishing spot": _ornament("sky", "╱╎", "|  ╱╎|", "| ╱ ʖ|", "╱"),
    "swing": Sprite("wood", "╓╖", "╓|┬|╖", ("╓|┬|╖", "║|│|║", "║|▀|║"), False, False),
    "weights": _ornament("grey", "╟╢", "|    |", "|╟──╢|"),
    "console": Sprite("lime", "✚∷", "✚| |∷", ("╭|─|╮", "│| |│", "✚|─|∷"), caption=False),
    "microphone": _ornament("grey", "¶♪", "| ●♪ |", "| ┴  |"),
    "pool table": Sprite("green", "∙∘", "[|∙ ∘|]", ("╭|─|╮", "│|∙ ∘|│", "╰|─|╯"), caption=False),
}  # fmt: skip
_ALIKE = {
    "blackboard": "board",
    "closet": "cabinet",
    "coffee machine": "kettle",
    "garden bed": "garden",
    "harp": "guitar",
    "hearth": "fireplace",
    "lectern": "desk",
    "noticeboard": "board",
    "pantry": "cabinet",
    "shelf": "bookshelf",
    "wardrobe": "cabinet",
    "workbench": "desk",
}
_LETTERS = {"computer": "PC", "toilet": "WC", "tv": "TV"}
_SPARE_HUES = ("teal", "purple", "yellow", "pink", "lime", "blue", "orange")


def hue_of(kind: Kind) -> str:
    sprite = _sprite(kind)
    return sprite.hue if sprite else _SPARE_HUES[crc32(kind.name.encode()) % len(_SPARE_HUES)]


def picture(
    kind: Kind, width: int, height: int, palette: Palette, floor: str, owner: str = ""
) -> CellGrid:
    """The object in `width` by `height` cells. A bed's blanket takes its `owner`'s colour."""
    sprite = _sprite(kind)
    stock = kind.base or kind.name
    label = printable(kind.label or kind.name)
    hue = owner if owner and stock == "bed" else hue_of(kind)
    if sprite is None or palette.ascii_only:
        grid = CellGrid(width, height, Ink(palette.colour(hue), palette.tint(hue, 0.26)))
        name = printable(kind.name) if palette.ascii_only and kind.name.isascii() else label
        _labelled_block(grid, _LETTERS.get(stock, name), palette)
        return grid
    back = palette.tint(hue, 0.26) if sprite.solid else floor
    ink, accent = Ink(palette.colour(hue), back), Ink(palette.colour(sprite.accent), back)
    grid = CellGrid(width, height, ink)
    for y, row in enumerate(_rows(sprite, width, height)):
        grid.rows[y] = [(char, accent if char in sprite.bright else ink) for char in row]
    caption = _LETTERS.get(stock, label)
    if sprite.caption and width_of(caption) <= width - 2:
        y = height // 2 if stock == "toilet" else (height - 1) // 2
        grid.put((width - width_of(caption)) // 2, y, caption, ink)
    return grid


def _sprite(kind: Kind) -> Sprite | None:
    """A kind's own sprite, its base's, or that of its last word: an old piano is a piano."""
    for name in (kind.name, kind.base, kind.name.rpartition(" ")[2]):
        name = name.replace("_", " ")
        if sprite := _SPRITES.get(_ALIKE.get(name, name)):
            return sprite
    return None


@lru_cache(maxsize=512)
def _rows(sprite: Sprite, width: int, height: int) -> tuple[str, ...]:
    if (width, height) == (2, 1):
        return (sprite.small,)
    top, middle, bottom = sprite.tall
    patterns = (sprite.flat,) if height == 1 else (top, *[middle] * (height - 2), bottom)
    rows = []
    for pattern in patterns:
        left, fill, right = pattern.split("|")
        if width == 2 and len(fill) == 4:
            fill = fill[1:3]
        rows.append((left + (fill * width)[: max(0, width - len(left + right))] + right)[:width])
    return tuple(rows)


def _labelled_block(grid: CellGrid, name: str, palette: Palette) -> None:
    """As much of the name as fits, in brackets or a box where there is room."""
    ink, width = grid.rows[0][0][1], grid.width
    if width > 2:
        if grid.height > 2 and not palette.ascii_only:
            grid.border(ink)
        else:
            for y in range(grid.height):
                grid.put(0, y, "[" + " " * (width - 2) + "]", ink)
    room = max(2, width - 2)
    if width_of(name) > room and " " in name:
        name = "".join(word[0] for word in name.split()) if room < 4 else name.split()[-1]
    name = cut(name, room)
    for y in range(grid.height) if width == 2 else [(grid.height - 1) // 2]:
        grid.put((width - width_of(name)) // 2, y, name or pad("?", 2), ink)

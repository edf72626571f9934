from hypothesis import given, settings
from hypothesis import strategies as st
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from agentlife.tui.diff_renderer import DiffRenderer
from agentlife.tui.drawing.cell_grid import CellGrid
from agentlife.tui.drawing.palette import Ink, Palette
from agentlife.tui.drawing.text import initials, to_ascii, width_of, wrap
from agentlife.tui.map.furniture import picture
from agentlife.tui.map.map_index import MapIndex
from agentlife.tui.map.scenery import Scenery
from agentlife.worldmaps.model import Place
from agentlife.worldmaps.parse.kinds import stock_kinds
from tests.support.pseudo_terminal import Display

mixed_text = st.text("ab 字，。é─…", max_size=30)


def lines_of(grid):
    return ["".join(char for char, _ in row) for row in grid.rows]


@given(mixed_text, st.integers(2, 12))
def test_wrapping_loses_nothing_and_never_overflows(text, width):
    lines = wrap(text, width)
    assert all(width_of(line) <= width for line in lines)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")


@given(mixed_text, st.booleans())
def test_ascii_keeps_the_width(text, keep_letters):
    plain = to_ascii(text, keep_letters)
    assert width_of(plain) == width_of(text)
    assert keep_letters or plain.isascii()


@given(st.lists(st.tuples(st.integers(-4, 12), mixed_text), max_size=5))
def test_overwriting_leaves_no_half_of_a_wide_character(writes):
    grid = CellGrid(11, 1)
    for x, text in writes:
        grid.put(x, 0, text, Ink())
    assert width_of(lines_of(grid)[0]) == 11


def test_initials_tell_people_apart_in_two_cells():
    marks = initials(["Maria Lopez", "Mark Lee", "Al", "Alba", "X", "李白", "李贺"])
    assert len(set(marks.values())) == 7
    assert {width_of(mark) for mark in marks.values()} == {2}


def test_walls_join_and_a_thick_one_is_only_outlined():
    map_index = MapIndex(("#######", "#..#..#", "#..+..#", "#######", "#######"), (), (), {})
    grid = Scenery(map_index, Palette(), 1, {}).view(0, 0, 13, 5, 0, frozenset())
    assert lines_of(grid) == [
        "┏━━━━━┳━━━━━┓",
        "┃     ┃     ┃",
        "┃     ┇     ┃",
        "┣━━━━━┻━━━━━┫",
        "┗━━━━━━━━━━━┛",
    ]


def test_night_dims_every_room_but_a_lit_one():
    rooms = [Place("a", rects=((1, 1, 2, 1),)), Place("b", rects=((4, 1, 2, 1),))]
    scenery = Scenery(MapIndex(("#######", "#..#..#", "#######"), rooms, (), {}), Palette(), 1, {})
    day, night = (scenery.view(0, 0, 14, 3, dark, frozenset("a")).rows[1] for dark in (0, 1))
    assert night[2] == day[2]
    assert night[8][1].bg < day[8][1].bg


def test_every_stock_kind_fills_its_footprint_exactly():
    for language in ("en", "zh"):
        for kind in stock_kinds(language).values():
            for width, height in ((2, 1), (4, 1), (2, 3), (4, 2), (12, 4)):
                for palette in (Palette(), Palette(ascii_only=True)):
                    lines = lines_of(picture(kind, width, height, palette, ""))
                    assert [width_of(line) for line in lines] == [width] * height, kind.name
                    assert "".join(lines).strip(), kind.name


@settings(max_examples=60)
@given(st.lists(st.lists(st.tuples(mixed_text, st.sampled_from([1, 2])), max_size=4), max_size=5))
def test_sending_only_changes_leaves_the_terminal_as_sending_everything_would(pictures):
    renderer, patched = DiffRenderer("truecolor"), Display()
    for parts in pictures:
        segments = [Segment(text, Style(bgcolor=f"color({back})")) for text, back in parts]
        strip = Strip(segments).adjust_cell_length(20, Style(bgcolor="blue"))
        update = [(0, 0, strip)]
        patched.feed(renderer.changes(update))
        whole = Display()
        whole.feed(DiffRenderer("truecolor").changes(update))
        assert patched.cells == whole.cells
        assert patched.line(0, 20) == strip.text
        assert renderer.changes(update) == ""

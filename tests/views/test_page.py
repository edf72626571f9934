from datetime import datetime

from hypothesis import given
from hypothesis import strategies as st

from agentlife.sim.world.clock import Clock
from agentlife.tui.drawing.cell_grid import span_width
from agentlife.tui.drawing.page import TextPage
from agentlife.tui.drawing.palette import Palette

WORDS = st.text("ab [/]漢字，。“\t\n\x1b\u200d🎪é", max_size=60)


def page(width):
    return TextPage(width, Palette(), lambda name: "", Clock(datetime(2026, 3, 2)), 0)


def letters(spans):
    return [(char, ink) for text, ink in spans for char in text if char != " "]


@given(WORDS, WORDS, st.integers(16, 60))
def test_wrapping_keeps_every_letter_in_its_ink_and_within_the_width(plain, red, width):
    grid = page(width)
    spans = [grid.say(plain), grid.say(red, "red")]
    grid.text(*spans, lead=["    "])
    assert letters(span for line in grid.lines for span in line) == letters(spans)
    assert all(span_width(line) <= width for line in grid.lines)
    assert not any(char in "\x1b\n\t" for char, _ in letters(spans))


@given(WORDS, st.integers(16, 60))
def test_a_row_keeps_its_right_end(words, width):
    grid = page(width)
    grid.row(words, right=["12:00"])
    (line,) = grid.lines
    assert span_width(line) == width and line[-1][0] == "12:00"

"""A spreadsheet's column of numbers, however they are spelt, as whole numbers."""

import re
import unicodedata
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from agentlife.worldmaps.check.problems import Problem, WorldError
from agentlife.worldmaps.text import clean

_UNIT = re.compile(r"[$€£¥₹%元岁'’ ]|^(?:US|[A-Z]{3}(?= ?[\d-]))|(?<=[\d ])[A-Z]{3}$")
_SIGNED = re.compile(r"\((.+)\)|-(.+)|(.+)-|\+?(.+)")
# By decimal mark. Thousands come in threes or, in India, in twos before the last three.
_SPELLINGS = {
    mark: re.compile(
        rf"(?:[1-9]\d{{0,2}}(?:\{group}\d{{2,3}})*\{group}\d{{3}}|\d{{1,30}}|(?=\{mark}\d))"
        rf"(?:\{mark}\d{{0,30}})?(?:[eE][+-]?\d\d?)?"
    )
    for mark, group in (".,", ",.")
}
_MOST_DECIMALS, _LARGE = 3, 1000


class Numbers(NamedTuple):
    """`values` are by line. They were multiplied by `scale`, and then perhaps `rounded`."""

    values: dict[int, int]
    scale: int
    rounded: bool


def is_number(cell: str) -> bool:
    return bool(_readings(cell))


def read_numbers(cells: dict[int, str], column: str, delimiter: str, source: str) -> Numbers:
    """One cell that can be read only one way settles what "," and "." mean in all of them."""
    readings = {line: _readings(cell) for line, cell in cells.items()}
    marks = {".", ","}
    for line, found in readings.items():
        if not (marks := marks & found.keys()):
            like = "a number" if not found else "written like the numbers above it"
            message = f'`{column}`: "{clean(cells[line], 40)}" is not {like}.'
            raise WorldError(source, [Problem(message, "Correct it, or leave it empty.", line)])
    for line, found in readings.items():
        # Where commas divide the cells, they are not also the decimal mark.
        if len(marks) > 1 and found["."] != found[","] and (delimiter == ";" or "." in cells[line]):
            low, high = sorted((found["."], found[","]), key=abs)
            message = f'`{column}`: "{cells[line]}" could be {low} or {high}.'
            mend = "Save the column without thousands separators, or with four decimals."
            raise WorldError(source, [Problem(message, mend, line)])
    exact = {line: found[max(marks)] for line, found in readings.items()}
    most = _MOST_DECIMALS if max(map(abs, exact.values())) < _LARGE else 0

    def whole(scale: int) -> bool:
        return all(n * scale == (n * scale).to_integral_value() for n in exact.values())

    scale = next((10**n for n in range(most) if whole(10**n)), 10**most)
    values = {line: int((n * scale).to_integral_value(ROUND_HALF_UP)) for line, n in exact.items()}
    return Numbers(values, scale, not whole(scale))


def _readings(cell: str) -> dict[str, Decimal]:
    """Its value with each decimal mark that it could have."""
    text = _UNIT.sub("", unicodedata.normalize("NFKC", cell[:60]).replace("\u2212", "-"))
    if not (signed := _SIGNED.fullmatch(text)):
        return {}
    digits, sign = signed[signed.lastindex or 0], 1 if signed[4] else -1
    return {
        mark: sign * Decimal(digits.replace("," if mark == "." else ".", "").replace(",", "."))
        for mark, spelling in _SPELLINGS.items()
        if spelling.fullmatch(digits)
    }

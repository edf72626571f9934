"""Tables as spreadsheets save them: any delimiter, a title above the header, and empty rows."""

import csv
import io
from collections.abc import Callable, Iterator
from typing import NamedTuple

from agentlife.worldmaps.check.problems import Problem, WorldError
from agentlife.worldmaps.errors import InputError

_TITLE_LINES = 20


class Header(NamedTuple):
    line: int
    delimiter: str
    cells: list[str]


def find_header(text: str, score: Callable[[list[str]], int]) -> Header | None:
    """The first of the opening lines, under any delimiter, whose cells score best and above 0."""
    candidates = [
        Header(number, delimiter, [cell.strip() for cell in cells])
        for number, line in enumerate(text.split("\n", _TITLE_LINES)[:_TITLE_LINES], 1)
        for delimiter in ",;\t|"
        for cells in csv.reader([line[:50_000]], delimiter=delimiter, skipinitialspace=True)
    ]
    best = max(candidates, key=lambda header: score(header.cells), default=None)
    return best if best and score(best.cells) > 0 else None


def rows_under(header: Header, text: str, source: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that holds something, with its line number, as wide as the header."""
    body = io.StringIO("".join(text.split("\n", header.line)[header.line :]))
    reader = csv.reader(body, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    width = len(header.cells)
    try:
        for row in reader:
            line, cells = header.line + reader.line_num, [cell.strip() for cell in row]
            if any(cells[width:]):
                mend = f'Put text that holds "{header.delimiter}" in double quotes.'
                raise WorldError(source, [Problem("This row has too many cells.", mend, line)])
            if any(cells) and cells != header.cells:
                yield line, (cells + [""] * width)[:width]
    except csv.Error as error:
        line = header.line + reader.line_num
        raise InputError(f"{source}, line {line}: {error}. Check its quotes.") from None

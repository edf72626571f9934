"""Events as JSON Lines and as CSV, a line at a time."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from typing import Any

_COLUMNS = ("seq", "tick", "time", "kind", "agent", "text", "place", "action", "target", "thought")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def json_lines(records: Iterable[dict[str, Any]]) -> Iterator[str]:
    for record in records:
        yield json.dumps(record, ensure_ascii=False) + "\n"


def csv_lines(records: Iterable[dict[str, Any]]) -> Iterator[str]:
    """The fields that have no column of their own go in `details`, as JSON."""
    yield _csv_line((*_COLUMNS, "details"))
    for record in records:
        rest = {key: value for key, value in record.items() if key not in _COLUMNS}
        cells = [_inert(record.get(column)) for column in _COLUMNS]
        yield _csv_line((*cells, json.dumps(rest, ensure_ascii=False) if rest else ""))


def _csv_line(cells: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue()


def _inert(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value

"""A `[sweep]`: every combination of some values, each laid over a variant as a table of its own."""

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import Any, NamedTuple

from agentlife.worldmaps.parse.table_reader import Table
from agentlife.worldmaps.text import clean

MOST_COMBINATIONS = 200


class Combination(NamedTuple):
    name: str
    values: dict[str, str]  # by dotted key
    table: Table


def combinations(top: Table) -> list[Combination]:
    """One that changes nothing, if there is no sweep."""
    top.table("sweep")
    raw, axes = top.raw("sweep"), {}
    for key, values in _axes(raw if isinstance(raw, dict) else {}):
        if not (isinstance(values, list) and values) or any(isinstance(v, dict) for v in values):
            message = f"`sweep`: `{clean(key, 60)}` takes a list of values."
            top.error("sweep", message, "Write settings.talk_frequency = [0, 1, 2].")
        elif len({*map(_shown, values)}) < len(values):
            top.error("sweep", f"`sweep`: `{clean(key, 60)}` has a value twice.", "Remove one.")
        else:
            axes[key] = values
    if (count := prod(map(len, axes.values()))) > MOST_COMBINATIONS:
        message = f"`sweep` has {count:,} combinations, and the limit is {MOST_COMBINATIONS}."
        top.error("sweep", message, "Sweep fewer values.")
        axes = {}
    return [
        _combination(top, dict(zip(axes, each, strict=True))) for each in product(*axes.values())
    ]


def _axes(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A dotted key means the same with or without quotes round it."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _axes(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _combination(top: Table, values: dict[str, Any]) -> Combination:
    nested: dict[str, Any] = {}
    for key, value in values.items():
        *outer, last = (part.strip() for part in key.split("."))
        inner = nested
        for part in outer:
            if not isinstance(inner := inner.setdefault(part, {}), dict):
                top.error("sweep", f"`sweep`: `{clean(key, 60)}` lies within another key.")
                inner = {}
        inner[last] = value
    shown = {clean(key): clean(_shown(value)) for key, value in values.items()}
    name = ", ".join(f"{_label(key)}={value}" for key, value in shown.items())
    return Combination(name, shown, Table(nested, top.at("sweep"), top.problems))


def _label(key: str) -> str:
    return key.partition(".")[2] or key


def _shown(value: Any) -> str:
    return " + ".join(map(str, value)) or "none" if isinstance(value, list) else str(value)

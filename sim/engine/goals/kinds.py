"""The figures and consequences of each kind of goal, from `kinds.toml`."""

import tomllib
from functools import cache
from importlib.resources import files

import msgspec

from agentlife.worldmaps.model import Record


class GoalKind(Record, forbid_unknown_fields=True):
    effort: int
    stakes: int
    days: int = 0
    on_success: tuple[str, ...] = ()
    on_failure: tuple[str, ...] = ()
    attribute: str = ""
    more: int = 0
    bonus: int = 0
    forfeit: int = 0


@cache
def kind_of(name: str) -> GoalKind:
    table = tomllib.loads((files(__package__) / "kinds.toml").read_text("utf-8"))
    return msgspec.convert(table["any"] | table.get(name, {}), GoalKind)

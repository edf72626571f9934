"""Story patterns as they are read from `patterns/PACK/`. docs/stories.md describes the format."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any, Literal, TypeAlias

Value: TypeAlias = str | int | bool | list[str] | None
Lookup = Callable[[str], Value]
Stage = Literal["opens", "beats", "ends"]

_STAGES: tuple[Stage, ...] = ("ends", "beats", "opens")  # the order in which they are tried
_OPTIONS = (
    "weight", "most", "apart", "after", "lapses", "otherwise", "keep", "passing", "implied",
    "foreseen", "unfinished", "fresh", "wavers",
)  # fmt: skip
_FOLDER = files(__package__) / "patterns"


@dataclass(frozen=True)
class Pattern:
    name: str
    key: list[str]  # the variables that tell one thread of it from another
    once: bool = False
    stakes: str = ""
    gathers: bool = False
    whole: bool = False  # each beat leans on the one before, so a recap tells all or none
    outcome: str = ""  # the field that tells two steps of one clause apart
    # How a recap tells it along with other threads; see plots.py.
    rank: int = 0
    refers: list[str] = field(default_factory=list)  # the fields that name what it concerns
    about: str = ""  # the field of its opening that says so in words
    follows: int = 0  # the minutes within which another thread's beat may have brought it on
    recurs: bool = False  # those with one key are told as one
    relapses: bool = False  # one that nothing set off carries on the last with its key
    between: bool = False  # it is linked to a secret that names both of its people and is no wrong
    announced: bool = False  # one that the worldmap sets up is told like its own incidents
    shares: bool = False  # two plots with one title share a heading
    minor: bool = False  # it goes without saying in a `whole` story that outlasts it
    needs: list[str] | None = None  # without one of these clauses, it is too vague for a side plot


@dataclass(frozen=True)
class Clause:
    pattern: Pattern
    name: str
    pack: str
    stage: Stage
    event: str
    literals: dict[str, Any]  # tests of the event alone
    shared: dict[str, Any]  # tests that involve the thread's variables
    weight: int = 1
    most: int = 1
    apart: int = 0
    after: list[str] = field(default_factory=list)  # any one of them will do
    lapses: int = 0
    otherwise: bool = False
    passing: bool = False  # a recap tells it only for want of a last word
    implied: bool = False  # a recap leaves it out if it has told of the same hour
    foreseen: bool = False  # a recap leaves it out after a goal that was there from the start
    unfinished: bool = False  # if nothing follows it, a recap says that it was never finished
    fresh: bool = False  # like an opening, it may be over another matter than the beat before
    wavers: bool = False  # a turn of belief: a recap tells only each person's last
    keep: dict[str, str] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return f"{self.pattern.name}.{self.name}"

    def fits(self, event: Lookup) -> bool:
        return all(_passes(event(name), wanted) for name, wanted in self.literals.items())

    def bindings(self, event: Lookup) -> dict[str, Value]:
        named = self.shared.items()
        return {v[1:]: event(name) for name, v in named if name[0] != "$" and v[0] == "$"}

    def admits(self, variables: Mapping[str, Value]) -> bool:
        tests = self.shared.items()
        return all(_passes(variables.get(name[1:]), v) for name, v in tests if name[0] == "$")

    def continues(self, event: Lookup, variables: Mapping[str, Value]) -> bool:
        return self.admits(variables) and all(
            _overlap(event(name), variables.get(wanted.lstrip("!$"))) != (wanted[0] == "!")
            for name, wanted in self.shared.items()
            if name[0] != "$"
        )


@cache
def all_clauses() -> dict[str, Clause]:
    """By id. Endings come before beats and openings, and a clause with `after` before the rest."""
    tables = [
        (pack.name, name, table)
        for pack in sorted(_FOLDER.iterdir(), key=lambda pack: pack.name)
        for name, table in tomllib.loads((pack / "patterns.toml").read_text("utf-8")).items()
    ]
    patterns = {
        name: Pattern(name, **{k: v for k, v in table.items() if k not in _STAGES})
        for _, name, table in tables
        if "key" in table
    }
    clauses = [
        _clause(patterns[name], label, pack, stage, entry)
        for stage in _STAGES
        for pack, name, table in tables
        for label, entry in table.get(stage, {}).items()
    ]
    clauses.sort(
        key=lambda clause: (clause.otherwise, _STAGES.index(clause.stage), not clause.after)
    )
    return {clause.id: clause for clause in clauses}


@cache
def clauses_by_event() -> dict[str, list[Clause]]:
    grouped: dict[str, list[Clause]] = {}
    for clause in all_clauses().values():
        grouped.setdefault(clause.event, []).append(clause)
    return grouped


def _clause(pattern: Pattern, name: str, pack: str, stage: Stage, entry: dict[str, Any]) -> Clause:
    options = {key: entry.pop(key) for key in _OPTIONS if key in entry}
    if isinstance(after := options.get("after"), str):
        options["after"] = [after]
    event = entry.pop("event")
    shared = {k: v for k, v in entry.items() if k[0] == "$" or str(v).lstrip("!")[:1] == "$"}
    literals = {k: v for k, v in entry.items() if k not in shared}
    return Clause(pattern, name, pack, stage, event, literals, shared, **options)


def _passes(value: Value, wanted: object) -> bool:
    if isinstance(wanted, list):
        return any(_passes(value, each) for each in wanted)
    if not isinstance(wanted, str):
        return value == wanted
    if wanted in ("", "*"):
        return bool(value) == bool(wanted)
    if wanted[0] == "!":
        return not _passes(value, wanted[1:])
    if wanted[0] in "<>" and isinstance(value, int):
        return value > int(wanted[1:]) if wanted[0] == ">" else value < int(wanted[1:])
    return value == wanted


def _overlap(one: Value, other: Value) -> bool:
    """A list stands for any of its members, and nothing matches an empty value."""
    if isinstance(one, list):
        return any(_overlap(each, other) for each in one)
    return bool(one) and (one in other if isinstance(other, list) else str(one) == str(other))

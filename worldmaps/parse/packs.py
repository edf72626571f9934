"""Rule packs: the core pack that every world has, and those that a worldmap `uses`."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from agentlife.sim.text.messages import base_code
from agentlife.worldmaps.check.problems import Problems
from agentlife.worldmaps.model import Action, Attribute, Kind, Rule, World
from agentlife.worldmaps.parse.kinds import KindReader, kind_names
from agentlife.worldmaps.parse.rules import RuleReader
from agentlife.worldmaps.parse.table_reader import Table

CORE = "core"

_FOLDER = files("agentlife.worldmaps.packs")


class Pack(NamedTuple):
    attributes: dict[str, Attribute]
    actions: tuple[Action, ...]
    rules: tuple[Rule, ...]


def pack_names() -> list[str]:
    """The packs that a worldmap can name."""
    names = (file.name for file in _FOLDER.iterdir() if file.name.endswith(".toml"))
    return sorted({name.removesuffix(".toml") for name in names} - {CORE})


def pack_table(name: str, language: str, problems: Problems) -> Table:
    return Table(_worded(name, base_code(language)), ("uses",), problems)


@cache
def core(language: str = "en") -> Pack:
    problems, rules = Problems(), RuleReader({}, ())
    rules.read(pack_table(CORE, language, problems), kind_names(KindReader(language).kinds), CORE)
    rules.check()
    assert not problems.errors, problems.located()
    return Pack(rules.attributes, tuple(rules.actions.values()), tuple(rules.rules.values()))


def attributes_of(world: World) -> dict[str, Attribute]:
    """The world's own and those of the core pack."""
    return core(world.language).attributes | world.attributes


def read_definitions(
    top: Table, uses: Iterable[str], language: str, verbatim: bool = False
) -> tuple[dict[str, Kind], RuleReader]:
    """The kinds, attributes, actions and rules of the packs, with those of `top` laid over them."""
    rules, kinds = RuleReader(*core(language)), KindReader(language)
    for name, table in (*((n, pack_table(n, language, top.problems)) for n in uses), ("", top)):
        kinds.read(table.table("kinds"), rules, verbatim and not name)
        rules.read(table, kind_names(kinds.kinds), name)
    rules.inherit(kinds.parents)
    return kinds.kinds, rules


@cache
def _worded(name: str, language: str) -> dict[str, Any]:
    sources = (_FOLDER / f"{name}.toml", _FOLDER / language / f"{name}.toml")
    pack: dict[str, Any] = {}
    for source in filter(lambda source: source.is_file(), sources):
        pack = _merged(pack, tomllib.loads(source.read_text(encoding="utf-8")))
    return dict(_translated(pack, pack.pop("texts", {})))


def _translated(value: Any, texts: dict[str, str]) -> Any:
    """With the quoted texts inside effects replaced by those of a language's `[texts]`."""
    if isinstance(value, dict):
        return {key: _translated(each, texts) for key, each in value.items()}
    if isinstance(value, list):
        return [_translated(each, texts) for each in value]
    if isinstance(value, str) and texts:
        return re.sub(r'(?<=")[^"]+(?=")', lambda found: texts.get(found[0], found[0]), value)
    return value


def _merged(under: Any, over: Any) -> Any:
    """Tables are merged by key, and lists of tables by their `name`."""
    if isinstance(under, dict) and isinstance(over, dict):
        return under | {key: _merged(under.get(key), value) for key, value in over.items()}
    if isinstance(under, list) and all(
        isinstance(entry, dict) and "name" in entry for entry in under
    ):
        named = ({entry["name"]: entry for entry in each} for each in (under, over))
        return list(_merged(*named).values())
    return over

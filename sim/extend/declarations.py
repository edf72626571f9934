"""Checking the attributes, conditions and effects that a plugin declares."""

from collections.abc import Mapping
from typing import Any

from agentlife.sim.engine.actions.spec import ActionSpec
from agentlife.worldmaps.check.problems import Problems
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import Attribute
from agentlife.worldmaps.parse.kinds import kind_names, stock_kinds
from agentlife.worldmaps.parse.packs import core
from agentlife.worldmaps.parse.rules import RuleReader
from agentlife.worldmaps.parse.table_reader import Table
from agentlife.worldmaps.rules.syntax import parse_condition, parse_effect


def declared_attributes(tables: Mapping[str, Any]) -> tuple[Attribute, ...]:
    """A mistake raises ValueError: it is the plugin's, and not the user's."""
    if not tables:
        return ()
    problems, reader = Problems(), RuleReader({}, ())
    reader.read(Table({"attributes": dict(tables)}, (), problems), kind_names(stock_kinds()))
    if problems.errors:
        raise ValueError(f"`attributes`: {problems.located()[0]}")
    if taken := reader.attributes.keys() & core().attributes:
        raise ValueError(f"`attributes`: every world already has {min(taken)}")
    return tuple(reader.attributes.values())


def check_syntax(spec: ActionSpec) -> None:
    """Names are checked against each world."""
    for parse, texts in ((parse_condition, spec.requires), (parse_effect, spec.effects)):
        for text in texts:
            try:
                parse(text)
            except InputError as error:
                raise ValueError(f"{spec.name}: `{text}`: {error}") from None

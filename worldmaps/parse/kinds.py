"""Kinds of object: the stock catalogue, and those that a worldmap declares."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from msgspec.structs import replace

from agentlife.sim.text.messages import load_messages, word_list
from agentlife.worldmaps.limits import MAX_NAME, MAX_NESTING
from agentlife.worldmaps.model import Action, Kind, Utility
from agentlife.worldmaps.names import Names, slug
from agentlife.worldmaps.parse.rules import RuleReader
from agentlife.worldmaps.parse.table_reader import Table
from agentlife.worldmaps.text import clean, normalize

UTILITIES: tuple[Utility, ...] = ("power", "water")


@cache
def _stock() -> dict[str, Any]:
    return tomllib.loads(
        (files("agentlife.worldmaps") / "builtin_kinds.toml").read_text(encoding="utf-8")
    )


@cache
def _catalogue() -> dict[str, Any]:
    return {name: entry for name, entry in _stock().items() if name != "curiosity"}


def stock_kinds(language: str = "en") -> dict[str, Kind]:
    """Every stock kind by its English name, worded in `language`."""
    kinds, words = {}, load_messages("agentlife.worldmaps", language)
    for name, entry in _catalogue().items():
        actions = tuple(
            Action(
                a["name"],
                words.get(f"does.{name}.{a['name']}", a["words"]),
                a["minutes"],
                dict(a.get("needs", {})),
                tags=tuple(a.get("tags", ())),
            )
            for a in entry.get("actions", ())
        )
        kinds[name] = Kind(
            name=name,
            label=words.get(f"kind.{name}", entry.get("words", name)),
            base=entry.get("like", ""),
            aliases=(
                *word_list("agentlife.worldmaps", f"kind.{name}", "wording"),
                *entry.get("aliases", ()),
            ),
            actions=actions,
            blocks=entry.get("blocks", True),
            seats=entry.get("seats", 1),
            requires=tuple(entry.get("requires", ())),
        )
    return kinds


def kind_names(kinds: Mapping[str, Kind]) -> Names:
    """All that each kind answers to. A name beats a label, and a label beats an alias."""
    names = Names("kind")
    for kind in kinds.values():
        for alias in kind.aliases:
            names.add(alias, kind.name)
    for kind in kinds.values():
        names.add(kind.label, kind.name)
    for kind in kinds.values():
        names.add(kind.name)
    return names


def curiosity(name: str, language: str) -> Kind:
    """A kind of which nothing is known but its name: something to look at."""
    does = load_messages("agentlife.worldmaps", language).say("look_at", name=name)
    key, terms = f"look_at_{slug(name, '_')}"[:MAX_NAME].rstrip("_"), _stock()["curiosity"]
    action = Action(key, does, terms["minutes"], dict(terms["needs"]))
    return Kind(name, name, actions=(action,))


def is_scenery(kind: Kind) -> bool:
    """Whether it may stand where nobody can get at it."""
    return bool(_catalogue().get(kind.base or kind.name, {}).get("scenery"))


def derived(name: str, parent: Kind) -> Kind:
    """A new kind that behaves as `parent` does."""
    base = parent.base or (parent.name if parent.name in _catalogue() else "")
    return replace(parent, name=name, label=name, aliases=(), base=base)


class KindReader:
    """Reads tables one over another. `parents` gives the kind that each is like."""

    def __init__(self, language: str) -> None:
        self._language = language
        self.kinds = stock_kinds(language)
        self.parents = {name: kind.base for name, kind in self.kinds.items() if kind.base}

    def read(self, section: Table, rules: RuleReader, verbatim: bool) -> None:
        kinds = self.kinds
        earlier, names = kind_names(kinds), kind_names(kinds)
        pending: dict[str, Table] = {}
        for key, table in section.entries(short="like"):
            name = normalize(key) if normalize(key) in kinds else clean(key, MAX_NAME)
            if not normalize(name) or names.find(name) in pending:
                message = f'The kind "{name}" has no name of its own.'
                table.error("", message, "Rename or remove it.")
                continue
            names.add(name)
            pending[name] = table

        def define(name: str, waiting: tuple[str, ...]) -> None:
            table = pending.pop(name)
            like = table.reference("like", names, "`agentlife-tui kinds` lists the stock ones.")
            if like in waiting or len(waiting) > MAX_NESTING:
                message = f'`like` goes round in circles at "{name}".'
                table.error("like", message, "Name a stock kind.")
                like = ""
            if like in pending:
                define(like, (*waiting, name))
            if verbatim:
                start = Kind(name, name, base=like)
            elif like and like != name and not (name in kinds and kinds[name].base == like):
                start = derived(name, kinds[like])
            elif like := earlier.find(name):
                start = kinds[name] if name in kinds else derived(name, kinds[like])
            else:
                start = Kind(name, name) if "actions" in table else curiosity(name, self._language)
            if like and like != name:
                self.parents[name] = like
            kinds[name] = _amended(start, table, rules)

        while pending:
            define(next(iter(pending)), ())


def _amended(kind: Kind, table: Table, rules: RuleReader) -> Kind:
    own = [rules.action(entry, (kind.name,)) for entry in table.tables("actions", short="does")]
    actions = {action.name: action for action in (*kind.actions, *own)}
    amended = replace(
        kind,
        label=table.name("label") or kind.label,
        aliases=table.texts("aliases", kind.aliases),
        actions=tuple(actions.values()),
        blocks=table.flag("blocks", kind.blocks),
        seats=table.integer("seats", kind.seats, 1, 10_000),
        requires=table.choices("requires", UTILITIES) if "requires" in table else kind.requires,
    )
    table.finish()
    return amended

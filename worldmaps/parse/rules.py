"""Attributes, actions and rules, from a worldmap or from a rule pack."""

from __future__ import annotations

import keyword
import re
from collections.abc import Callable, Iterable, Mapping
from typing import get_args

from msgspec.structs import replace

from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.limits import MAX_ATTRIBUTES, MAX_EXPRESSIONS, MAX_NUMBER, MAX_RULES
from agentlife.worldmaps.model import NEEDS, Action, Aim, Attribute, Doer, Later, Rule, Without
from agentlife.worldmaps.names import Names, slug
from agentlife.worldmaps.parse.table_reader import Table
from agentlife.worldmaps.rules import checker, vocabulary
from agentlife.worldmaps.rules.checker import CHARACTER, OBJECT, Checker
from agentlife.worldmaps.rules.syntax import parse_condition, parse_effect
from agentlife.worldmaps.text import clean
from agentlife.worldmaps.times import parse_weekdays

_EFFECT_KEYS = ("effects", "on_success", "on_failure", "then")
_NEED_START, _LONGEST = 70, 24 * 60
_SCOPES = {
    "character": ("characters", "person", "people"),
    "world": (),
    "home": ("household",),
    "object": ("objects",),
}


class RuleReader:
    """Reads tables one over another. Names are checked by `check`, when all of them are known."""

    def __init__(
        self,
        attributes: Mapping[str, Attribute],
        actions: Iterable[Action],
        rules: Iterable[Rule] = (),
    ) -> None:
        self.attributes = dict(attributes)
        self.actions = {action.name: action for action in actions}
        self.rules = {rule.name: rule for rule in rules}
        self._checks: list[Callable[[], None]] = []

    def read(self, top: Table, kinds: Names, pack: str = "") -> None:
        for key, table in top.table("attributes").entries(short="start"):
            self.read_attribute(slug(key, "_"), table, kinds, pack)
        if len(self.attributes) > MAX_ATTRIBUTES:
            top.error("attributes", f"There are over {MAX_ATTRIBUTES} attributes.", "Remove some.")
        for table in top.tables("actions", MAX_RULES):
            action = self._free_action(table, kinds)
            self.actions[action.name] = replace(action, pack=pack)
        named: set[str] = set()
        for number, table in enumerate(top.tables("rules", MAX_RULES), 1):
            rule = self._rule(table, table.name() or f"{pack or 'rule'} {number}", kinds)
            if rule.name in named:
                table.error("name", f'Two rules are called "{rule.name}".', "Rename one of them.")
            named.add(rule.name)
            self.rules[rule.name] = replace(rule, pack=pack)

    def inherit(self, parents: Mapping[str, str]) -> None:
        """`parents` gives the kind that each kind is like, whose attributes it has too."""
        for name, attribute in self.attributes.items():
            self.attributes[name] = replace(attribute, of=_with_heirs(attribute.of, parents))
        for name, rule in self.rules.items():
            self.rules[name] = replace(rule, of=_with_heirs(rule.of, parents))

    def check(self) -> None:
        for check in self._checks:
            check()

    def action(self, table: Table, target: tuple[str, ...], base: Action | None = None) -> Action:
        """The keys that a kind's own actions share with those under [[actions]]."""
        if "name" not in table:
            table.require("does")
        base = base or Action("", table.name().replace("_", " "))
        does = table.text("does") or base.does
        subjects = checker.subjects_of_action(target)
        counted = "amount" in table or "amends" in table or base.amount or base.amends
        variables = tuple(v for v in vocabulary.ACTION_VARIABLES if counted or v != "amount")
        needs = table.numbers("needs", -100, 100) if "needs" in table else base.needs
        self._checks.append(lambda: self.check_names(table, "needs", needs, CHARACTER, need=True))
        action = replace(
            base,
            name=slug(table.name() or does[:40], "_"),
            does=does,
            minutes=table.integer("minutes", base.minutes, 1, _LONGEST),
            needs=dict(sorted(needs.items(), key=lambda pair: self._position(pair[0]))),
            doing=table.text("doing", base.doing),
            did=table.text("did", base.did),
            elastic=table.flag("elastic", base.elastic),
            when=self.conditions(table, "when", subjects, base.when, ("outdoors",)),
            requires=self.conditions(table, "requires", subjects, base.requires, variables),
            effects=self.effects(table, subjects, base.effects, variables),
            tags=tuple(slug(tag, "_") for tag in table.texts("tags", base.tags)),
            amount=read_amount(table) or base.amount,
            people=table.integer("people", base.people, 1, 100),
            importance=table.integer("importance", base.importance, 0, 10),
            by=table.choices("by", get_args(Doer)) or base.by,
            says=self.says(table, subjects, base.says),
            later=self._later(table, subjects, base.later),
            appeal=table.integer("appeal", base.appeal, 0, 500),
            thought=table.text("thought", base.thought),
        )
        table.finish()
        return action

    def conditions(
        self,
        table: Table,
        key: str,
        subjects: checker.Subjects,
        default: tuple[str, ...] = (),
        variables: tuple[str, ...] = (),
    ) -> tuple[str, ...]:
        check = Checker(self.attributes, subjects, variables).condition
        return self._expressions(table, key, check) if key in table else default

    def effects(
        self,
        table: Table,
        subjects: checker.Subjects,
        default: tuple[str, ...] = (),
        variables: tuple[str, ...] = (),
        key: str = "effects",
    ) -> tuple[str, ...]:
        check = Checker(self.attributes, subjects, variables).effect
        return self._expressions(table, key, check) if key in table else default

    def check_names(
        self,
        table: Table,
        key: str,
        values: Mapping[str, int],
        holders: tuple[str, ...],
        need: bool = False,
    ) -> None:
        """Report what is no attribute of these holders, and a start outside its range."""
        known = {
            name: attribute
            for name, attribute in self.attributes.items()
            if checker.belongs_to(attribute, holders) and attribute.need >= need
        }
        names, entries = Names("need" if need else "attribute", known), table.table(key)
        for name, value in values.items():
            if name not in entries:
                continue
            if name not in known:
                message = f"`{key}`: there is no {names.noun} called `{clean(name, 40)}` here."
                entries.error(name, message, names.suggest(name))
            elif not need and not known[name].min <= value <= known[name].max:
                span = f"{known[name].min:,} to {known[name].max:,}"
                entries.error(name, f"`{name}`: {value:,} is not a number from {span}.")

    def _later(self, owner: Table, subjects: checker.Subjects, base: Later | None) -> Later | None:
        if "later" not in owner:
            return base
        table = owner.table("later")
        table.require("hours")
        hours = table.integer("hours", 1, 0, 366 * 24)
        later = Later(hours, self.effects(table, subjects), self.says(table, subjects, ""))
        table.finish()
        return later

    def _position(self, name: str) -> int:
        return next((n for n, known in enumerate(NEEDS) if known == name), len(NEEDS))

    def _expressions(self, table: Table, key: str, check: Callable[[str], None]) -> tuple[str, ...]:
        texts = table.texts(key)
        if len(texts) > MAX_EXPRESSIONS:
            table.error(key, f"`{key}` has over {MAX_EXPRESSIONS} entries.", "Remove some.")
            return ()

        def check_all() -> None:
            for number, text in enumerate(texts):
                try:
                    check(text)
                except InputError as error:
                    table.problems.error((*table.at(key), number), f"`{clean(text, 60)}`: {error}")

        self._checks.append(check_all)
        # Other checks read these before `check` has reported on them.
        parse = parse_effect if key in _EFFECT_KEYS else parse_condition
        return tuple(text for text in texts if _parses(parse, text))

    def says(self, table: Table, subjects: checker.Subjects, default: str) -> str:
        text = table.text("says", default)

        def check_fields() -> None:
            for field in re.findall(r"\{(\w+\.\w+)\}", text) if "says" in table else ():
                try:
                    Checker(self.attributes, subjects).condition(field)
                except InputError as error:
                    table.error("says", f"`{{{clean(field, 60)}}}`: {error}")

        self._checks.append(check_fields)
        return text

    def read_attribute(self, name: str, table: Table, kinds: Names, pack: str) -> None:
        reserved = any(name in facts for facts in vocabulary.FACTS.values())
        if reserved or not name.isidentifier() or keyword.iskeyword(name):
            table.error("", f"`{name}` cannot name an attribute.", "Choose another word.")
        known = self.attributes.get(name)
        need = table.flag("need", bool(known and known.need))
        base = known or Attribute(name, name.replace("_", " "))
        of = _holders(table, "of", kinds, base.of)
        if (need and of != CHARACTER) or (known and (need, of) != (known.need, known.of) and need):
            table.error("need", "Only a character's attribute can be a need.", "Remove `of`.")
        elif known and known.need != need:
            table.error("need", f"`{name}` is a need in every world.", "Choose another name.")
        low = table.integer("min", base.min, *((0, 0) if need else (-MAX_NUMBER, MAX_NUMBER)))
        high = (
            table.integer("max", 100, 100, 100)
            if need
            else table.integer("max", base.max, low, MAX_NUMBER)
        )
        start = base.start if known else _NEED_START if need else 0
        per_hour = table.rate("per_hour", base.per_hour, MAX_NUMBER)
        attribute = replace(
            base,
            label=table.name("label", base.label),
            of=of,
            need=need,
            min=low,
            max=max(low, high),
            start=table.integer("start", max(low, min(high, start)), low, high),
            per_hour=per_hour,
            visible=table.flag(
                "visible", base.visible if known else checker.scope_of(of) == "object"
            ),
            internal=table.flag("internal", base.internal),
            words=table.texts("words", base.words),
            marks=table.convert("marks", _marks, base.marks),
            keep_above=_bound(table, "keep_above", base.keep_above),
            keep_below=_bound(table, "keep_below", base.keep_below),
            pack=pack,
        )
        if need:
            attribute = replace(
                attribute,
                asleep=table.rate("asleep", base.asleep if known else per_hour // 3, MAX_NUMBER),
                urgent=table.integer("urgent", base.urgent, 0, 100),
                sated=table.integer("sated", base.sated, 1, 100),
                vital=table.flag("vital", base.vital),
                tag=slug(table.name("tag", base.tag), "_"),
                says=table.text("says", base.says),
                feels=table.text("feels", base.feels),
            )
        table.finish()
        self.attributes[name] = attribute

    def _free_action(self, table: Table, kinds: Names) -> Action:
        """One under [[actions]]: a new one, a changed one of a pack, or an amendment."""
        base = self.actions.get(slug(table.name(), "_"))
        known = base or Action("", "")
        amends = tuple(slug(name, "_") for name in table.texts("amends", known.amends))
        at = tuple(table.resolve("at", kind, kinds) for kind in table.texts("at", known.at))
        aim = table.choice("aim", get_args(Aim), known.aim or ("object" if at else "here"))
        without = table.choice("without", get_args(Without), known.without)
        target = (
            CHARACTER
            if aim == "person"
            else at or OBJECT * bool(amends or aim in ("broken", "missing"))
        )
        hidden = table.flag("hidden", known.hidden)
        action = self.action(table, target, base)
        return replace(action, at=at, aim=aim, without=without, amends=amends, hidden=hidden)

    def _rule(self, table: Table, name: str, kinds: Names) -> Rule:
        base = self.rules.get(name) or Rule(name)
        holders = _holders(table, "for", kinds, base.of)
        subjects, daily = checker.subjects_of_rule(holders), table.time_of_day("daily")
        rule = Rule(
            name,
            holders,
            base.daily if daily is None else daily,
            table.integer("every", base.every, 0, 366 * _LONGEST),
            table.convert("days", parse_weekdays, base.days),
            self.conditions(table, "when", subjects, base.when),
            self.effects(table, subjects, base.effects),
            self.says(table, subjects, base.says),
            table.integer("importance", base.importance, 0, 10),
            self._later(table, subjects, base.later),
        )
        if "daily" not in table and rule.daily is None and not (rule.every or rule.when):
            fix = 'Add daily = "06:00", every = 60 or when = "a condition".'
            table.error("", f'Nothing starts the rule "{name}".', fix)
        table.finish()
        return rule


def _parses(parse: Callable[[str], object], text: str) -> bool:
    try:
        parse(text)
    except InputError:
        return False
    return True


def _holders(table: Table, key: str, kinds: Names, default: tuple[str, ...]) -> tuple[str, ...]:
    scopes = Names("holder")
    for scope, synonyms in _SCOPES.items():
        for word in (scope, *synonyms):
            scopes.add(word, scope)
    fix = 'Write "character", "home", "world", "object" or a kind of object.'
    holders = tuple(
        scopes.find(typed) or table.resolve(key, typed, kinds, fix) or OBJECT[0]
        for typed in table.texts(key)
    )
    if len(holders) > 1 and not _SCOPES.keys().isdisjoint(holders):
        table.error(key, f"`{key}`: only kinds of object can be listed together.", fix)
    return holders or default


def _with_heirs(kinds: tuple[str, ...], parents: Mapping[str, str]) -> tuple[str, ...]:
    family = list(kinds)
    for kind in family:
        family += [heir for heir, like in parents.items() if like == kind and heir not in family]
    return tuple(family)


def _marks(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(m, str) and len(m) <= 1 for m in value):
        raise InputError('give one character, or "", for each value from 0.')
    return tuple(map(clean, value))


def _bound(table: Table, key: str, default: int | None) -> int | None:
    return table.integer(key, 0, -MAX_NUMBER, MAX_NUMBER) if key in table else default


def read_amount(table: Table) -> tuple[int, int] | None:
    match table.coordinates("amount", "[LOW, HIGH]", MAX_NUMBER):
        case [(low, high)] if low <= high:
            return low, high
        case [_, *_]:
            table.error("amount", "`amount`: write it as [LOW, HIGH], the lower number first.")
    return None

"""Incidents, from a worldmap or from a rule pack."""

import keyword
import re
from collections.abc import Collection
from datetime import datetime
from functools import cache
from typing import get_args

from agentlife.worldmaps.check.problems import Problems
from agentlife.worldmaps.limits import MAX_RULES
from agentlife.worldmaps.model import LEAD, ROLES, Choice, Incident, Tone, World
from agentlife.worldmaps.names import Names, slug
from agentlife.worldmaps.parse.kinds import kind_names
from agentlife.worldmaps.parse.packs import CORE, pack_table, read_definitions
from agentlife.worldmaps.parse.rules import RuleReader
from agentlife.worldmaps.parse.table_reader import Table
from agentlife.worldmaps.rules import vocabulary
from agentlife.worldmaps.rules.checker import CHARACTER, HOME, OBJECT, WORLD, Subjects

_MOST_ROLES, _MOST_CHOICES, _LONGEST_WAIT = 6, 6, 366 * 24
_TAKEN = ("world", "home", *vocabulary.CLOCK_VARIABLES, *vocabulary.ACTION_VARIABLES)
_FORMS = ("their", "them", "goal", "hobby")

WORD_FIELD = re.compile(r"\{(\w+):(\w+)\}")


@cache
def stock_incidents(uses: tuple[str, ...], language: str) -> dict[str, Incident]:
    """Those of the core pack and of the packs in `uses`, by name."""
    problems, found = Problems(), dict[str, Incident]()
    kinds, rules = read_definitions(Table({}, (), problems), uses, language)
    for pack in (CORE, *uses):
        top = pack_table(f"incidents/{pack}", language, problems)
        found |= _Reader(rules, kind_names(kinds), Names("character"), found).read(top)
    rules.check()
    assert not problems.errors, problems.located()
    return found


def read_incidents(
    top: Table, world: World, rules: RuleReader, people: Names
) -> tuple[Incident, ...]:
    """A worldmap's own. One with the name of a pack's takes its place."""
    if not top.raw("incidents"):
        return ()
    packs = (pack_table(f"incidents/{n}", world.language, Problems()) for n in (CORE, *world.uses))
    stock = [table.name() for pack in packs for table in pack.tables("incidents", MAX_RULES)]
    reader = _Reader(rules, kind_names(world.kinds), people, stock, world.start)
    if world.settings.storyteller == "off" and "storyteller" not in top.table("settings"):
        fix = 'Add storyteller = "lively" under [settings].'
        top.warn("incidents", "No incident happens while the storyteller is off.", fix)
    return tuple(reader.read(top).values())


def _check_fields(table: Table, subjects: Subjects, *keys: str) -> None:
    for key in keys:
        for role, form in re.findall(r"\{(\w+)(?::(\w+))?\}", table.text(key)):
            if role not in subjects:
                fix = Names("role", subjects).suggest(role, "Add it to `roles`.")
                table.error(key, f"`{{{role}}}`: there is no such role.", fix)
            elif form and (form not in _FORMS or subjects[role] != CHARACTER):
                fix = f"A person's role takes {', '.join(_FORMS)}."
                table.error(key, f"`{{{role}:{form}}}` cannot be filled in.", fix)


class _Reader:
    def __init__(
        self,
        rules: RuleReader,
        kinds: Names,
        people: Names,
        known: Collection[str],
        start: datetime | None = None,
    ) -> None:
        self._rules, self._kinds, self._people, self._start = rules, kinds, people, start
        self._known, self._names = known, Names("incident", known)

    def read(self, top: Table) -> dict[str, Incident]:
        tables, own = top.tables("incidents", MAX_RULES), Names("incident")
        for table in tables:
            if own.find(name := table.name()):
                table.error("name", f'Two incidents are called "{name}".', "Rename one of them.")
            own.add(name)
            if not self._names.find(name):
                self._names.add(name)
        return {incident.name: incident for incident in map(self._incident, tables)}

    def _incident(self, table: Table) -> Incident:
        name, weight = self._names.find(table.name()) or "", table.integer("weight", 10, 0, 1000)
        table.require("name", *(() if name in self._known and not weight else ("says",)))
        roles = self._roles(table.table("roles"))
        choices = table.tables("choices", _MOST_CHOICES)
        subjects: dict[str, tuple[str, ...]] = {"world": WORLD, "home": HOME}
        subjects |= {role: self._subject(holders) for role, holders in roles.items()}
        at = table.moment("at", self._start) if self._start else None
        if at and self._start and at < self._start:
            table.warn("at", "This is before the world starts, so the incident never happens.")
        incident = Incident(
            name,
            self._rules.says(table, subjects, ""),
            news=table.text("news"),
            title=table.name("title"),
            tone=table.choice("tone", get_args(Tone), "mixed"),
            weight=weight,
            at=at,
            once=table.flag("once"),
            private=table.flag("private"),
            roles={role: of for role, of in roles.items() if role != "self" or of != LEAD},
            when=self._rules.conditions(table, "when", subjects),
            otherwise=table.reference("otherwise", self._names),
            thought=table.text("thought"),
            effects=self._rules.effects(table, subjects),
            then=table.reference("then", self._names),
            after=table.integer("after", 24, 0, _LONGEST_WAIT),
            choices=tuple(self._choice(each, subjects) for each in choices),
        )
        _check_fields(table, subjects, "says", "news", "title", "thought")
        if len({slug(each.name) for each in incident.choices}) < len(choices):
            table.error("choices", "Two choices have the same name.", "Rename one of them.")
        elif choices and all(each.requires for each in incident.choices):
            table.error("choices", "Every choice could be closed.", "Leave one with no `requires`.")
        elif len(choices) == 1:
            table.error("choices", "One choice is no choice.", "Add another, or use `effects`.")
        table.finish()
        return incident

    def _choice(self, table: Table, subjects: Subjects) -> Choice:
        table.require("name", "says")
        if isinstance(table.raw("appeal"), int):
            appeal: tuple[str, ...] = (str(table.integer("appeal", 0, -1000, 1000)),)
        else:
            appeal = self._rules.conditions(table, "appeal", subjects)
        choice = Choice(
            table.name(),
            self._rules.says(table, subjects, ""),
            news=table.text("news"),
            does=table.text("does"),
            requires=self._rules.conditions(table, "requires", subjects),
            appeal=appeal,
            thought=table.text("thought"),
            effects=self._rules.effects(table, subjects),
            then=table.reference("then", self._names),
            after=table.integer("after", 24, 0, _LONGEST_WAIT),
        )
        _check_fields(table, subjects, "says", "news", "does", "thought")
        table.finish()
        return choice

    def _roles(self, table: Table) -> dict[str, tuple[str, ...]]:
        roles: dict[str, tuple[str, ...]] = {"self": LEAD}
        sorts = Names("sort of role", (*ROLES, *OBJECT))
        fix = f"Write {', '.join(ROLES)}, object, a kind of object or a character's name."
        for role, _ in table.entries(short="of"):
            holders = tuple(
                self._people.find(typed)
                or sorts.find(typed)
                or table.resolve(role, typed, self._kinds, fix)
                or OBJECT[0]
                for typed in table.texts(role)
            )
            people = [self._subject((each,)) == CHARACTER for each in holders]
            if not role.isidentifier() or keyword.iskeyword(role) or role in _TAKEN:
                table.error(role, f"`{role}` cannot name a role.", "Choose another word.")
            elif not holders or any(people) != all(people):
                table.error(role, f"`{role}` must be played by people or by objects.", fix)
            elif role == "self" and not all(people):
                table.error(role, "`self` is the person whom it happens to.", "Add another role.")
            else:
                roles[role.casefold()] = holders
        if len(roles) > _MOST_ROLES:
            table.error("", f"An incident has at most {_MOST_ROLES} roles.", "Remove some.")
        return roles

    def _subject(self, holders: tuple[str, ...]) -> tuple[str, ...]:
        if holders[0] in ROLES or self._people.find(holders[0]) == holders[0]:
            return CHARACTER
        return OBJECT if OBJECT[0] in holders else holders

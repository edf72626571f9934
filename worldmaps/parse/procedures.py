"""Procedures: reading them, and checking that their graphs can be walked."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from msgspec.structs import replace

from agentlife.worldmaps.check.problems import Problem
from agentlife.worldmaps.limits import MAX_PROBLEMS
from agentlife.worldmaps.model import (
    Condition,
    Procedure,
    ProcedureState,
    RolePrompt,
    Transition,
    World,
)
from agentlife.worldmaps.names import Names, slug
from agentlife.worldmaps.parse.ballots import read_ballot
from agentlife.worldmaps.parse.kinds import kind_names
from agentlife.worldmaps.parse.objects import STATES
from agentlife.worldmaps.parse.rules import RuleReader
from agentlife.worldmaps.parse.table_reader import Table
from agentlife.worldmaps.rules.checker import subjects_of_action
from agentlife.worldmaps.text import clean, normalize

_EVERYONE = ("everyone", "*", "所有人")
_MOST = 100_000


def state_problems(procedure: Procedure, state: ProcedureState) -> list[str]:
    """Why `state` cannot be added to `procedure`, if there is any reason."""
    problems = []
    if not state.name.strip():
        problems.append("The state has no name.")
    if any(normalize(other.name) == normalize(state.name) for other in procedure.states):
        problems.append(f'There is already a state called "{state.name}".')
    if not state.actions:
        problems.append("The state allows no action.")
    if not (0 < state.max_turns <= _MOST and 0 < state.max_minutes <= _MOST):
        problems.append(f"Its limits must be from 1 to {_MOST:,}.")
    roles = Names("role", procedure.roles)
    for role in dict.fromkeys((*state.roles, *state.prompts)):
        if role not in procedure.roles:
            problems.append(f'There is no role called "{role}". {roles.suggest(role)}')
    states = (*procedure.states, state)
    names = [other.name for other in states]
    for way in state.transitions:
        if way.to not in names:
            mend = Names("state", names).suggest(way.to)
            problems.append(f'There is no state called "{way.to}". {mend}')
        problems += (" ".join(fault) for fault in _condition_faults(way.when))
    if not problems and state.name not in _with_a_way_out(states):
        problems.append(f'"{state.name}" is in a loop with no way out.')
    return problems


def unknown_actions(world: World, installed: Iterable[str]) -> list[Problem]:
    """Warnings only, since a plugin that brings the action may be installed later."""
    names = Names("action", (*installed, *(action.name for action in world.actions)))
    for kind in world.kinds.values():
        for action in kind.actions:
            names.add(action.name)
    faults = (
        Problem(
            f'The state "{state.name}" of "{procedure.name}" allows "{name}", which is no action.',
            names.suggest(name, "`agentlife-tui kinds` lists what objects offer."),
            warning=True,
        )
        for procedure in world.procedures
        for state in procedure.states
        for name in (*state.actions, *(way.when.done for way in state.transitions))
        if name and not names.find(name)
    )
    return list(islice(faults, MAX_PROBLEMS))


def _reached(start: Iterable[str], edges: Mapping[str, list[str]]) -> set[str]:
    waiting = list(start)
    seen = set(waiting)
    while waiting:
        for name in edges.get(waiting.pop(), ()):
            if name not in seen:
                seen.add(name)
                waiting.append(name)
    return seen


def _with_a_way_out(states: tuple[ProcedureState, ...]) -> set[str]:
    sources = defaultdict(list)
    for state in states:
        for way in state.transitions:
            sources[way.to].append(state.name)
    return _reached((state.name for state in states if not state.transitions), sources)


def _condition_faults(condition: Condition) -> Iterator[tuple[str, str]]:
    bounded = condition.below is not None or condition.above is not None
    if bool(condition.need) != bounded:
        yield "`need` goes with `below` or `above`.", 'Write { need = "food", below = 30 }.'


class ProcedureReader:
    def __init__(self, world: World, people: Names, places: Names, rules: RuleReader) -> None:
        self._rules = rules
        self._needs = Names("need", (n for n, each in rules.attributes.items() if each.need))
        self._start = world.start
        self._people = people
        self._places = places
        self._objects = kind_names(world.kinds)
        self._objects.noun = "kind or object"
        for thing in world.objects:
            self._objects.add(thing.id)
        self._names = Names("procedure")

    def read(self, table: Table) -> Procedure:
        table.require("name", "roles", "states")
        if self._names.find(name := table.name()):
            table.error("name", f'Two procedures are called "{name}".', "Rename one of them.")
        self._names.add(name)
        roles = self._roles(table.table("roles"))
        tables = table.tables("states")
        names = Names("state")
        for entry in tables:
            if names.find(entry.name()):
                entry.error("name", f'Two states are called "{entry.name()}".', "Rename one.")
            names.add(entry.name())
        role_names = Names("role", roles)
        on_waking = table.flag("starts_on_waking")
        procedure = Procedure(
            name=name,
            roles=roles,
            states=tuple(self._state(entry, role_names, names) for entry in tables),
            description=table.text("description"),
            place=table.reference("place", self._places),
            starts_at=table.moment("starts_at", self._start),
            starts_daily=table.time_of_day("starts_daily"),
            starts_on_waking=on_waking,
            each=table.flag("each", on_waking),
            may_add_states=table.flag("may_add_states"),
            who=self._rules.conditions(table, "who", subjects_of_action(())),
        )
        if "starts_when" in table:
            procedure = replace(
                procedure, starts_when=self._condition(table.table("starts_when", short="holds"))
            )
        if on_waking and not procedure.each:
            table.error("each", "`starts_on_waking` starts one person alone.", "Set each = true.")
        table.finish()
        _check_graph(procedure.states, tables)
        return procedure

    def _roles(self, section: Table) -> dict[str, tuple[str, ...]]:
        roles: dict[str, tuple[str, ...]] = {}
        cast: set[str] = set()
        for_the_rest = ""
        for key, entry in section.entries(short="roles"):
            role, members = clean(key), []
            for typed in entry.texts("roles"):
                if normalize(typed) in _EVERYONE and not self._people.find(typed):
                    for_the_rest = role
                elif (member := entry.resolve("roles", typed, self._people)) in cast:
                    entry.error("", f"{member} has two roles.", "Give each person one.")
                elif member:
                    cast.add(member)
                    members.append(member)
            roles[role] = tuple(members)
        if for_the_rest:
            roles[for_the_rest] += tuple(name for name in self._people if name not in cast)
        return roles

    def _state(self, table: Table, roles: Names, states: Names) -> ProcedureState:
        table.require("name")
        prompts = {}
        for key, entry in table.table("prompts").entries(short="task"):
            prompts[entry.resolve("prompts", clean(key), roles)] = RolePrompt(
                entry.text("task"),
                entry.texts("rules"),
                entry.text("style"),
                entry.texts("examples"),
            )
            entry.finish()
        actions = table.texts("actions") + table.texts("tools")
        ballot = read_ballot(table.table("ballot"), self._rules) if "ballot" in table else None
        if ballot and actions:
            table.error("ballot", "A state with a ballot allows no action.", "Use two states.")
        state = ProcedureState(
            ballot=ballot,
            name=table.name(),
            goal=table.text("goal"),
            roles=tuple(table.resolve("roles", role, roles) for role in table.texts("roles")),
            prompts=prompts,
            actions=tuple(slug(action, "_") for action in actions) or ("talk",) * (not ballot),
            place=table.reference("place", self._places),
            next_actor=table.choice("next_actor", ("order", "chance", "controller"), "order"),
            max_turns=table.integer("max_turns", 12, 1, _MOST),
            max_minutes=table.integer("max_minutes", 60, 1, _MOST),
            transitions=tuple(
                self._transition(entry, states) for entry in table.tables("transitions", short="to")
            ),
        )
        table.finish()
        return state

    def _transition(self, table: Table, states: Names) -> Transition:
        table.require("to")
        transition = Transition(
            to=table.reference("to", states),
            when=self._condition(table.table("when", short="holds")),
            judge=table.text("judge"),
            default=table.flag("default"),
        )
        table.finish()
        return transition

    def _condition(self, table: Table) -> Condition:
        done = table.name("done")
        condition = Condition(
            turns=table.integer("turns", 0, 0, _MOST),
            minutes=table.integer("minutes", 0, 0, _MOST),
            time=table.time_of_day("time"),
            need=table.reference("need", self._needs) or normalize(table.name("need")),
            below=table.integer("below", 0, 0, 100) if "below" in table else None,
            above=table.integer("above", 0, 0, 100) if "above" in table else None,
            object=table.reference("object", self._objects),
            state=table.choice("state", STATES, "broken"),
            done=slug(done, "_") if done else "",
            holds=self._rules.conditions(table, "holds", subjects_of_action(())),
        )
        for message, mend in _condition_faults(condition):
            table.error("need", message, mend)
        table.finish()
        return condition


def _check_graph(states: tuple[ProcedureState, ...], tables: list[Table]) -> None:
    edges = {state.name: [way.to for way in state.transitions] for state in states}
    if not states or any("" in targets for targets in edges.values()):
        return  # a misspelt target is reported already, and would make good states look cut off
    reached, can_end = _reached([states[0].name], edges), _with_a_way_out(states)
    for state, table in zip(states, tables, strict=True):
        if state.name not in reached:
            message = f'The state "{state.name}" is unreachable.'
            table.error("", message, "Add a transition to it, or remove it.")
        elif state.name not in can_end:
            message = f'The state "{state.name}" leads only into a loop with no way out.'
            table.error("", message, "Add a transition towards a state that has none.")

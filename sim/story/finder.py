"""Matching events against patterns, one event at a time. A partial match is an open thread."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import msgspec
from msgspec import Struct, field

from agentlife.sim.protocol.story import Cause
from agentlife.sim.story import register
from agentlife.sim.story.clauses import Clause, Lookup, Value, all_clauses, clauses_by_event
from agentlife.sim.story.register import Fields, Register
from agentlife.sim.story.templates import fields_of
from agentlife.sim.world.clock import Clock
from agentlife.sim.world.events import Event, GodCommanded, IncidentHappened, UndoStacked

# These commands change nothing in the world by themselves.
_NO_CAUSE = ("at", "cancel", "play", "release", "storyteller", "incident")
_MOST_BEATS = 200


class Step(Struct, array_like=True, frozen=True):
    """A clause that an event has matched, with what its wording needs."""

    seq: int
    tick: int
    clause: str
    agent: str
    fields: Fields

    @property
    def rule(self) -> Clause:
        return all_clauses()[self.clause]


class Match(Struct, array_like=True):
    """Steps are only ever added, so a match also tells how it stood at any past tick."""

    id: str
    key: str
    variables: Fields
    steps: list[Step]
    cause: Cause | None = None
    joins: str = ""  # the match that this one is told as a part of
    notes: list[Step] = []  # no beats, but changes in how the matter stands


def is_over(steps: Sequence[Step], tick: int, clock: Clock) -> bool:
    """Whether it has reached an ending, or has gone quiet for long enough."""
    hours = next((step.rule.lapses for step in reversed(steps) if step.rule.lapses), 0)
    lapsed = hours and tick > steps[-1].tick + clock.ticks(60 * hours)
    return steps[-1].rule.stage == "ends" or bool(lapsed)


def wanted_kinds() -> set[str]:
    return {*clauses_by_event(), *register.KINDS, "god", "undo_stacked"}


class Finder(Struct, dict=True):
    """`seq` is the last event that it has seen."""

    seq: int = 0
    register: Register = field(default_factory=Register)
    matches: list[Match] = []
    acting: Cause | None = None  # the command or incident whose effects are being read
    acting_tick: int = 0
    gatherer: str = ""  # the match that it opened, if that gathers the others

    @cached_property
    def _latest(self) -> dict[str, Match]:
        return {match.key: match for match in self.matches}

    @cached_property
    def _open(self) -> dict[str, dict[str, Match]]:
        found: dict[str, dict[str, Match]] = {}
        for match in self._latest.values():
            found.setdefault(match.steps[0].rule.pattern.name, {})[match.key] = match
        return found

    @cached_property
    def _kinds(self) -> set[str]:
        return wanted_kinds()

    def copy(self) -> Self:
        return msgspec.msgpack.decode(msgspec.msgpack.encode(self), type=type(self))

    def follow(self, events: Sequence[Event]) -> list[tuple[Match, Step]]:
        """Take the next events of a living world, and return the steps that they make."""
        return [found for event in events for found in self.take(self.seq + 1, event)]

    def take(self, seq: int, event: Event) -> list[tuple[Match, Step]]:
        self.seq, kind = seq, event.kind
        if kind not in self._kinds:
            return []
        derived = self.register.take(event)

        def lookup(name: str) -> Value:
            return derived[name] if name in derived else _field(event, name)

        self._note_cause(seq, event, lookup)
        found: list[tuple[Match, Step]] = []
        noted: set[str] = set()
        for clause in clauses_by_event().get(kind, ()):
            if (clause.otherwise and found) or not clause.fits(lookup):
                continue
            if "text" in fields_of(clause, self.register.language) and not lookup("text"):
                continue
            for match in self._candidates(clause, lookup, event):
                if not clause.weight:
                    if match.id not in noted:
                        self._note(match, clause, lookup, event)
                    noted.add(match.id)
                elif not (match.steps and match.steps[-1].seq == seq):
                    found += self._advance(match, clause, lookup, event)
        return found

    def _note_cause(self, seq: int, event: Event, lookup: Lookup) -> None:
        done = isinstance(event, UndoStacked) and event.entry
        if self.acting and (done or event.tick != self.acting_tick):
            self.acting, self.gatherer = None, ""
        self.acting_tick = event.tick
        if isinstance(event, GodCommanded) and lookup("verb") not in _NO_CAUSE:
            self.acting = Cause(event.tick, seq, event.source, event.command, event.text)
            self.gatherer = ""
        elif isinstance(event, IncidentHappened):
            self.acting = Cause(event.tick, seq, "incident", event.id, event.text)
            self.gatherer = ""

    def _candidates(self, clause: Clause, lookup: Lookup, event: Event) -> list[Match]:
        pattern, bound = clause.pattern, clause.bindings(lookup)
        ongoing = self._open.setdefault(pattern.name, {})
        parts = [bound.get(name) for name in pattern.key]
        exact = all(isinstance(part, str | int) for part in parts)
        key = "|".join(map(str, (pattern.name, *parts))) if exact else ""
        if clause.stage == "opens":
            last = self._latest.get(key)
            over = last and is_over(last.steps, event.tick, self.register.clock)
            if not (exact and all(parts)) or (last and (pattern.once or not over)):
                return []
            if (last and last.steps[-1].seq == self.seq) or not clause.admits(bound):
                return []
            joins = self._just_ended(clause, event) if clause.after else self.gatherer
            if clause.after and not joins:
                return []
            return [Match(f"{pattern.name}-{self.seq}", key, bound, [], self.acting, joins)]
        fitting = []
        for match in [self._latest.get(key)] if key else list(ongoing.values()):
            if not (match and clause.continues(lookup, match.variables)):
                continue
            # One that went quiet can still end, and opens again if there can be no second.
            late = pattern.once or (key and (clause.stage == "ends" or not clause.weight))
            if is_over(match.steps, 0 if late else event.tick, self.register.clock):
                ongoing.pop(match.key, None)
            elif self._has_room(match, clause, event):
                fitting.append(match)
        return fitting

    def _just_ended(self, clause: Clause, event: Event) -> str:
        """The match that an opening clause with `after` carries on."""
        wanted = [(f"{clause.pattern.name}.{c}", event.tick, event.agent) for c in clause.after]
        lasts = ((match.id, match.steps[-1]) for match in self._latest.values())
        return next((id for id, s in lasts if (s.clause, s.tick, s.agent) in wanted), "")

    def _has_room(self, match: Match, clause: Clause, event: Event) -> bool:
        if clause.after and all(step.rule.name not in clause.after for step in match.steps):
            return False
        if not clause.weight:
            return event.tick >= match.steps[-1].tick + self.register.clock.ticks(60 * clause.apart)
        own = [s for s in match.steps if s.clause == clause.id and s.agent == event.agent]
        soon = own and event.tick < own[-1].tick + self.register.clock.ticks(60 * clause.apart)
        full = len(match.steps) >= _MOST_BEATS and clause.stage != "ends"
        return len(own) < clause.most and not soon and not full

    def _step(self, match: Match, clause: Clause, lookup: Lookup, event: Event) -> Step:
        variables = match.variables
        variables |= {name: lookup(source) for name, source in clause.keep.items()}
        fields = {
            name: variables[name] if name in variables else lookup(name)
            for name in fields_of(clause, self.register.language)
        }
        return Step(self.seq, event.tick, clause.id, event.agent, fields)

    def _note(self, match: Match, clause: Clause, lookup: Lookup, event: Event) -> None:
        note, last = self._step(match, clause, lookup, event), match.notes[-1:]
        current = [(n.clause, n.fields) for n in last if n.seq >= match.steps[-1].seq]
        if current != [(note.clause, note.fields)]:
            match.notes.append(note)

    def _advance(
        self, match: Match, clause: Clause, lookup: Lookup, event: Event
    ) -> list[tuple[Match, Step]]:
        step, variables = self._step(match, clause, lookup, event), match.variables
        people = variables.get("people")
        named = (*(people if isinstance(people, list) else ()), *self.people_in(step))
        variables["people"] = list(dict.fromkeys(named))
        if not match.steps:
            self._open[clause.pattern.name][match.key] = self._latest[match.key] = match
            self.matches.append(match)
        if clause.pattern.gathers:
            self.acting, self.gatherer = self.acting or match.cause, match.id
        match.steps.append(step)
        return [(match, step)]

    def people_in(self, step: Step) -> list[str]:
        values = (v if isinstance(v, list) else [v] for v in (step.agent, *step.fields.values()))
        cast = self.register.pronouns
        return [name for names in values for name in names if isinstance(name, str) if name in cast]


def _field(event: Event, path: str) -> Value:
    """A field by its dotted path, or None. `event.` gets past a variable of the same name."""
    value: object = event
    for name in path.removeprefix("event.").split("."):
        value = value.get(name) if isinstance(value, dict) else getattr(value, name, None)
    if isinstance(value, tuple):
        return list(map(str, value))
    return value if value is None or isinstance(value, str | int) else True

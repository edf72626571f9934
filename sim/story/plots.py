"""Which threads belong together, so that a recap tells each matter once, under one heading."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from agentlife.sim.story.finder import Finder, Step
from agentlife.sim.story.threads import Strand, lone_strands
from agentlife.sim.text.words import names_person, terms

SHARED_TERMS = 2  # that make two texts about one matter

_OWN_RANK = 10  # of a world's own incident
_PUBLIC_RANK = 8
_NEXT_EVENTS, _JUST_NOW_MINUTES = 5, 15
_PASSING, _PART = 0.25, 0.5  # what a passing beat, and a part of a plot, count for


@dataclass(eq=False)
class Plot:
    """A thread, and the lesser ones that are told as `parts` of it."""

    strand: Strand
    parts: list["Plot"] = field(default_factory=list)

    def __iter__(self) -> Iterator[Strand]:
        yield self.strand
        for part in self.parts:
            yield from part

    def score(self, first: int) -> float:
        parts = [part.score(first) for part in self.parts]
        return max([self.strand.score(first, _PASSING) + _PART * sum(parts), *parts])

    @property
    def is_vague(self) -> bool:
        """Whether a stranger could not be told what is at stake in it."""
        needs = self.strand.pattern.needs
        return needs is not None and all(step.rule.name not in needs for step in self.strand.steps)


def plots(finder: Finder, tick: int, first: int) -> list[Plot]:
    """Those with a beat from `first` to `tick`, or still open then."""
    every = _with_sequels(lone_strands(finder, tick))
    by_id = {id: Plot(strand) for id, strand in every.items() if strand.match.id == id}
    strands = [plot.strand for plot in by_id.values()]
    hosts = {s: every[s.match.joins] for s in strands if s.match.joins}
    links = _Links(finder, strands)
    for strand in strands:
        higher = (h for h in links.of(strand) if rank(h) > rank(strand) and links.fits(strand, h))
        free = (host for host in higher if not _is_part(host, strand, hosts))
        if strand not in hosts and (host := next(free, None)):
            hosts[strand] = host
    for strand in filter(hosts.__contains__, strands):
        by_id[hosts[strand].match.id].parts.append(by_id[strand.match.id])
    found = (plot for plot in by_id.values() if plot.strand not in hosts)
    return [plot for plot in found if any(s.ongoing or s.steps[-1].tick >= first for s in plot)]


def rank(strand: Strand) -> int:
    """Of two threads that are linked, the one of higher rank heads the plot."""
    return _OWN_RANK if strand.authored else strand.pattern.rank


def subject_of(strand: Strand) -> str:
    return str(strand.steps[0].fields.get(strand.pattern.about) or "")


def named_in(finder: Finder, step: Step) -> set[str]:
    """Its people, with those whom only its line in the log names."""
    text = str(step.fields.get("text") or "")
    named = (name for name in finder.register.pronouns if text and names_person(text, name))
    return {*finder.people_in(step), *named}


def _is_part(strand: Strand, of: Strand, hosts: dict[Strand, Strand]) -> bool:
    return strand is of or (strand in hosts and _is_part(hosts[strand], of, hosts))


def _with_sequels(strands: Iterator[Strand]) -> dict[str, Strand]:
    """By the id of each match. One that carries on another is added to it."""
    found: dict[str, Strand] = {}
    by_key: dict[str, Strand] = {}
    for strand in strands:
        match, pattern = strand.match, strand.pattern
        again = pattern.recurs or (pattern.relapses and not match.cause)
        before = by_key.get(match.key) if again else found.get(match.joins)
        if before and before.pattern is pattern:
            before.steps += strand.steps
            before.notes += strand.notes
            before.ongoing, before.deserter = strand.ongoing, strand.deserter
            found[match.id] = before
        else:
            found[match.id] = by_key[match.key] = strand
    return found


class _Links:
    def __init__(self, finder: Finder, strands: list[Strand]) -> None:
        self._finder, self._name_terms = finder, terms(" ".join(finder.register.pronouns))
        beats = ((step, strand) for strand in strands for step in strand.news)
        self._beats = sorted(beats, key=lambda beat: beat[0].seq)
        self._ticks = [step.tick for step, _ in self._beats]
        self._lasting = [s for s in strands if s.pattern.once and finder.people_in(s.steps[0])]
        self._referring: dict[str, list[Strand]] = {}
        self._worded: dict[str, list[Strand]] = {}
        for strand in strands:
            for name in references(strand):
                self._referring.setdefault(name, []).append(strand)
            for term in self._terms(strand):
                self._worded.setdefault(term, []).append(strand)

    def of(self, strand: Strand) -> Iterator[Strand]:
        """The threads that it is linked to, the surest first."""
        follows = strand.pattern.follows
        yield from self._cause(strand, min(follows, _JUST_NOW_MINUTES))
        yield from self._same_thing(strand)
        yield from self._same_words(strand)
        yield from self._cause(strand, follows)
        yield from self._same_moment(strand)
        yield from self._same_people(strand)

    def fits(self, strand: Strand, host: Strand) -> bool:
        """A quarrel is part of a secret only if its keeper is in it."""
        keepers, people = (self._finder.people_in(each.steps[0]) for each in (host, strand))
        bound = strand.pattern.recurs and host.pattern.once and keepers
        return not bound or not set(keepers).isdisjoint(people)

    def _same_thing(self, strand: Strand) -> Iterator[Strand]:
        """Words may pass about anything in a quarrel, so what follows must involve its people."""
        people, end = set(self._finder.people_in(strand.steps[0])), strand.steps[-1].tick
        for name in references(strand):
            for host in sorted(self._referring[name], key=lambda h: abs(h.steps[-1].tick - end)):
                told = (step for step in host.steps if not step.rule.passing)
                if not strand.pattern.follows or any(
                    people <= self._concerned(step, host) for step in told
                ):
                    yield host

    def _same_words(self, strand: Strand) -> Iterator[Strand]:
        """An incident is drawn by chance, so the words that it shares with a story are too."""
        own = frozenset[str]() if strand.pattern.whole else self._terms(strand)
        shared = dict[Strand, int]()
        for term in sorted(own):
            for host in self._worded.get(term, ()):
                shared[host] = shared.get(host, 0) + 1
        for host in sorted(shared, key=lambda host: -shared[host]):
            alike = shared[host] >= min(SHARED_TERMS, len(own)) and rank(host) > rank(strand)
            if alike and self._meets(strand.steps[0], host):
                yield host

    def _cause(self, strand: Strand, minutes: int) -> Iterator[Strand]:
        """What had just happened to its people when it, or the feeling behind it, began."""
        opening, reach = strand.steps[0], self._finder.register.clock.ticks(minutes)
        since, people = opening.fields.get("since"), set(self._finder.people_in(opening))
        moment = since if isinstance(since, int) else opening.tick
        beats = self._between(moment - reach, moment) if reach else []
        for step, host in sorted(beats, key=lambda beat: (-beat[0].tick, -rank(beat[1]))):
            named, pattern = bool(people) and people <= self._concerned(step, host), host.pattern
            if step.tick == moment:
                # An incident or a ballot is felt by people whom it does not name.
                public = since is not None and (pattern.whole or rank(host) >= _PUBLIC_RANK)
                caused = named or public or opening.seq - step.seq <= _NEXT_EVENTS
            else:
                lasting = minutes <= _JUST_NOW_MINUTES or pattern.whole or pattern.once
                caused = named and lasting and not step.rule.passing
            if caused and step.seq < opening.seq:
                yield host

    def _same_moment(self, strand: Strand) -> Iterator[Strand]:
        """An incident and a thread that it moves on."""
        for step in (
            step for step in strand.news if step is strand.steps[0] or not step.rule.passing
        ):
            for other, host in self._between(step.tick, step.tick):
                earlier = strand if step.seq < other.seq else host
                if host is not strand and earlier.pattern.gathers and self._meets(step, host):
                    yield host

    def _same_people(self, strand: Strand) -> Iterator[Strand]:
        """A secret that one of two people keeps about the other."""
        people = self._finder.people_in(strand.steps[0])
        for host in self._lasting if strand.pattern.between and not strand.pattern.recurs else ():
            hurts = host.steps[0].fields.get(host.pattern.stakes)
            if not hurts and all(names_person(subject_of(host), name) for name in people):
                yield host

    def _between(self, first: int, last: int) -> list[tuple[Step, Strand]]:
        return self._beats[bisect_left(self._ticks, first) : bisect_right(self._ticks, last)]

    def _concerned(self, step: Step, strand: Strand) -> set[str]:
        """Whatever becomes of a secret concerns its keeper."""
        keepers = self._finder.people_in(strand.steps[0]) if strand.pattern.once else ()
        return named_in(self._finder, step).union(keepers)

    def _meets(self, step: Step, host: Strand) -> bool:
        people = named_in(self._finder, step)
        return any(not people.isdisjoint(named_in(self._finder, each)) for each in host.steps)

    def _terms(self, strand: Strand) -> frozenset[str]:
        return terms(subject_of(strand)) - self._name_terms


def references(strand: Strand) -> list[str]:
    steps = (*strand.steps, *strand.notes)
    values = (step.fields.get(name) for name in strand.pattern.refers for step in steps)
    return list(dict.fromkeys(str(value) for value in values if value))


def matters_of(step: Step) -> set[str]:
    return {str(value) for name in step.rule.pattern.refers if (value := step.fields.get(name))}

"""The threads of a run as they stood at some tick, ranked by how much changed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from agentlife.sim.protocol.story import Beat, Thread
from agentlife.sim.story.clauses import Pattern
from agentlife.sim.story.finder import Finder, Match, Step, is_over
from agentlife.sim.story.prose import Writer
from agentlife.sim.story.register import PREMISE_MINUTES

LEAST_SCORE = 25  # of a thread that is worth telling

_AUTHORED_STAKES = 100  # what a world's author or a command set up counts for more


@dataclass(eq=False)
class Strand:
    """A match, cut off at a tick. `deserter` has left since its last beat, and so closed it."""

    match: Match
    steps: list[Step]
    notes: list[Step]
    ongoing: bool
    premise: bool
    deserter: str = ""

    @property
    def pattern(self) -> Pattern:
        return self.steps[0].rule.pattern

    @property
    def news(self) -> list[Step]:
        """The steps that happened, as against having been so from the start."""
        return self.steps[self.premise :]

    def score(self, first: int = 0, passing: float = 1) -> int:
        """Each repeat of a clause counts for less than the last. `passing` scales such beats."""
        seen, total = Counter[str](), 0.0
        for step in self.news:
            if step.tick >= first:
                seen[step.clause] += 1
                share = passing if step.rule.passing and step is not self.steps[0] else 1
                total += share * step.rule.weight / seen[step.clause] ** 1.5
        return round(total * self.stakes / 10)

    @property
    def stakes(self) -> int:
        """In percent of the usual."""
        name = self.pattern.stakes
        values = (step.fields.get(name) for step in self.steps)
        stated = max((value for value in values if isinstance(value, int)), default=0)
        commanded = self.match.cause is not None and self.match.cause.source != "incident"
        return 100 + stated + _AUTHORED_STAKES * (self.premise or commanded)

    @property
    def authored(self) -> bool:
        """Whether it is one of the world's own incidents."""
        return self.pattern.whole and self.stakes > 100

    def role(self, step: Step) -> Literal["premise", "opening", "middle", "ending"]:
        if step is self.steps[0]:
            return "premise" if self.premise else "opening"
        return "ending" if step is self.steps[-1] and not self.ongoing else "middle"


def lone_strands(finder: Finder, tick: int) -> Iterator[Strand]:
    """Each match by itself, in the order in which they began."""
    clock, left = finder.register.clock, finder.register.left
    for match in finder.matches:
        steps = [step for step in match.steps if step.tick <= tick]
        if not steps:
            break
        last = max(step.tick for step in steps if step is steps[0] or not step.rule.passing)
        gone = (n for n in finder.people_in(steps[0]) if last < left.get(n, 0) <= tick)
        deserter = next(gone, "")
        premise = steps[0].tick <= clock.ticks(PREMISE_MINUTES) and not match.cause
        notes = [note for note in match.notes if note.tick <= tick]
        ongoing = not (deserter or is_over(steps, tick, clock))
        yield Strand(match, steps, notes, ongoing, premise, deserter)


def strands(finder: Finder, tick: int, first: int = 0) -> list[Strand]:
    """Those with a beat from `first` to `tick`, or still open then. The weightiest come first.

    Each has the steps of the matches that join it.
    """
    found: dict[str, Strand] = {}
    for strand in lone_strands(finder, tick):
        whole = found[strand.match.id] = found.get(strand.match.joins, strand)
        if whole is not strand:
            merged = {step.seq: step for step in (*strand.steps, *whole.steps)}
            whole.steps = sorted(merged.values(), key=lambda step: step.seq)
            whole.ongoing |= strand.ongoing
    wholes = (strand for id, strand in found.items() if strand.match.id == id)
    current = (strand for strand in wholes if strand.ongoing or strand.steps[-1].tick >= first)
    return sorted(current, key=lambda s: (-s.score(first), -s.steps[0].rule.weight * s.stakes))


def people_of(finder: Finder, strand: Strand) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for step in strand.steps for name in finder.people_in(step)))


def protagonist(finder: Finder, strand: Strand, step: Step) -> str:
    """Whom to watch for this step."""
    return next(iter(finder.people_in(step) or people_of(finder, strand)), "")


def threads(finder: Finder, tick: int, first: int = 0) -> tuple[Thread, ...]:
    writer = Writer(finder.register)
    return tuple(
        Thread(
            strand.match.id,
            writer.write(strand.steps[0], "title"),
            "open" if strand.ongoing else "closed",
            people_of(finder, strand),
            tuple(
                Beat(s.tick, s.seq, writer.write(s), strand.role(s), protagonist(finder, strand, s))
                for s in strand.steps
            ),
            strand.pattern.name,
            strand.score(first),
            strand.match.cause,
        )
        for strand in strands(finder, tick, first)
    )

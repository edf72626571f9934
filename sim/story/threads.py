"""The threads of a run as they stood at some tick, ranked by how much changed."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from agentlife.sim.protocol.story import Beat, Thread
from agentlife.sim.story.finder import Finder, Match, Step, is_over
from agentlife.sim.story.prose import Writer

LEAST_SCORE = 25  # of a thread that is worth telling
PREMISE_MINUTES = 5  # personas are read in a run's first ticks

_AUTHORED_STAKES = 100  # what a world's author or a command set up counts for more


@dataclass
class Strand:
    """A match and those that join it, cut off at a tick. `ongoing` has the steps of open ones."""

    match: Match
    steps: list[Step]
    ongoing: list[list[Step]]
    premise: bool

    @property
    def news(self) -> list[Step]:
        """The steps that happened, as against having been so from the start."""
        return self.steps[self.premise :]

    def score(self, first: int = 0) -> int:
        """Each repeat of a clause counts for less than the one before."""
        seen, total = Counter[str](), 0.0
        for step in self.news:
            if step.tick >= first:
                seen[step.clause] += 1
                total += step.rule.weight / seen[step.clause] ** 1.5
        return round(total * self.stakes / 10)

    @property
    def stakes(self) -> int:
        """In percent of the usual."""
        name = self.steps[0].rule.pattern.stakes
        values = (step.fields.get(name) for step in self.steps)
        stated = max((value for value in values if isinstance(value, int)), default=0)
        commanded = self.match.cause is not None and self.match.cause.source != "incident"
        return 100 + stated + _AUTHORED_STAKES * (self.premise or commanded)

    def role(self, step: Step) -> Literal["premise", "opening", "middle", "ending"]:
        if step is self.steps[0]:
            return "premise" if self.premise else "opening"
        return "ending" if step is self.steps[-1] and not self.ongoing else "middle"


def strands(finder: Finder, tick: int, first: int = 0) -> list[Strand]:
    """Those with a beat from `first` to `tick`, or still open then. The weightiest come first."""
    clock, found = finder.register.clock, dict[str, Strand]()
    for match in finder.matches:
        steps = [step for step in match.steps if step.tick <= tick]
        if not steps:
            break
        ongoing = [] if is_over(steps, tick, clock) or _deserted(finder, steps, tick) else [steps]
        if whole := found.get(match.joins):
            merged = {step.seq: step for step in (*steps, *whole.steps)}
            whole.steps = sorted(merged.values(), key=lambda step: step.seq)
            whole.ongoing += ongoing
            found[match.id] = whole
        else:
            premise = steps[0].tick <= clock.ticks(PREMISE_MINUTES) and not match.cause
            found[match.id] = Strand(match, steps, ongoing, premise)
    wholes = (strand for id, strand in found.items() if strand.match.id == id)
    current = (strand for strand in wholes if strand.ongoing or strand.steps[-1].tick >= first)
    return sorted(current, key=lambda s: (-s.score(first), -s.steps[0].rule.weight * s.stakes))


def _deserted(finder: Finder, steps: list[Step], tick: int) -> bool:
    """Whether somebody with whom it began has left since its last beat."""
    left = finder.register.left
    return any(steps[-1].tick < left.get(name, 0) <= tick for name in finder.people_in(steps[0]))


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
            strand.steps[0].rule.pattern.name,
            strand.score(first),
            strand.match.cause,
        )
        for strand in strands(finder, tick, first)
    )

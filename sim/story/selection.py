"""Which of a plot's threads, and which of their steps, a stranger needs to be told."""

from collections import Counter
from collections.abc import Iterator

from agentlife.sim.story.finder import Finder, Step
from agentlife.sim.story.plots import (
    SHARED_TERMS,
    Plot,
    matters_of,
    named_in,
    references,
    subject_of,
)
from agentlife.sim.story.prose import Writer
from agentlife.sim.story.threads import LEAST_SCORE, Strand
from agentlife.sim.text.words import names_person, terms

# The share of a secret's words, and of a goal's, at which an incident has said it or settled it.
_RESTATED, _OVERTAKEN = 0.6, 0.4


class Selection:
    def __init__(self, finder: Finder, writer: Writer, plots: list[Plot]) -> None:
        self._finder, self._writer, self._clock = finder, writer, finder.register.clock
        self._names = terms(" ".join(finder.register.pronouns))
        strands = [strand for plot in plots for strand in plot]
        self._wants = [s for s in strands if s.premise and s.pattern.minor]
        own = (step for strand in strands if strand.authored for step in strand.steps)
        self._own_lines = [terms(str(step.fields.get("text") or "")) for step in own]
        couples = (s for s in strands if s.pattern.between and not s.pattern.recurs)
        self._moved_on = {name for s in couples for name in finder.people_in(s.steps[0])}
        self._moved_on.update(strand.deserter for strand in strands if strand.deserter)

    def is_overtaken(self, strand: Strand) -> bool:
        """A secret or open goal that the world's own plots cover, or a goal about somebody who
        has since paired off or left."""
        goal, subject = strand.pattern.minor and strand.ongoing, subject_of(strand)
        if not (goal or strand.pattern.once):
            return False
        words = terms(subject) - self._names
        least = max(SHARED_TERMS, len(words) * (_OVERTAKEN if goal else _RESTATED))
        others = self._moved_on - {strand.steps[0].agent} if goal else ()
        covered = any(len(words & line) >= least for line in self._own_lines)
        return covered or any(names_person(subject, name) for name in others)

    def parts(self, of: Plot, plot: Plot) -> Iterator[tuple[Strand, list[Step]]]:
        """The weightiest first, but none before the one that it is a part of."""
        lead = plot.strand
        for part in sorted(of.parts, key=lambda part: -self._worth(part)):
            strand = part.strand
            followed = self.follows(lead, strand.steps[0]) or self._is_keepers_want(strand, lead)
            if not followed or self._worth(part) < LEAST_SCORE or self.is_felt(strand):
                continue
            steps = self.steps(strand, plot)
            if self._outlasts(strand, lead):
                yield strand, strand.steps[-1:] if self.latest(strand) is None else []
            elif steps and not self._goes_without_saying(strand, steps, lead):
                only_stands = strand.match.joins and not steps[1:] and self.latest(strand)
                yield strand, [] if only_stands else steps
                yield from self.parts(part, plot)

    def seekers_want(self, lead: Strand) -> Strand | None:
        """A goal that bears on a secret, of the one whom that most concerns."""
        other, words = self._most_concerned(lead), terms(subject_of(lead)) - self._names
        for goal in self._wants:
            sought = set(references(goal))
            alike = len(words & terms(subject_of(goal))) >= SHARED_TERMS
            bears = not sought.isdisjoint(references(lead)) if sought else alike
            if bears and goal.steps[0].agent == other:
                return goal
        return None

    def is_one_to_one(self, lead: Strand) -> bool:
        """Among many people, a secret is told between its keeper and the one most concerned."""
        return bool(lead.pattern.needs) and self._finder.register.is_crowded

    def _is_keepers_want(self, strand: Strand, lead: Strand) -> bool:
        return strand in self._wants and strand.steps[0].agent == lead.steps[0].agent

    def _outlasts(self, goal: Strand, lead: Strand) -> bool:
        """Whether work that missed its deadline went on after the incident about it had ended."""
        resumed = goal.pattern.minor and any(step.rule.unfinished for step in goal.steps[:-1])
        later = goal.ongoing or goal.steps[-1].seq > lead.steps[-1].seq
        return lead.pattern.whole and not lead.ongoing and resumed and later

    def _worth(self, part: Plot) -> float:
        strand = part.strand
        return part.score(0) + strand.premise * strand.steps[0].rule.weight * strand.stakes / 10

    def is_felt(self, strand: Strand) -> bool:
        return self._writer.has(strand.steps[-1], "aftermath")

    def _goes_without_saying(self, strand: Strand, steps: list[Step], lead: Strand) -> bool:
        if strand.steps[0].rule.passing and not strand.pattern.recurs:
            return True
        words = terms(subject_of(strand))
        restated = len(words & terms(subject_of(lead))) > _RESTATED * len(words) and not steps[1:]
        restated = restated and strand.steps[0].agent == lead.steps[0].agent
        return lead.pattern.whole and (strand.pattern.minor or (strand.premise and restated))

    def steps(self, strand: Strand, plot: Plot) -> list[Step]:
        """An incident's own words tell what it does to a secret, and say whose story it is."""
        lead, (opening, *rest) = plot.strand, strand.steps
        ticks = {s.tick for each in plot if each.pattern.whole for s in each.steps}
        last = rest[-1:] if self.latest(strand) is None else []
        last += [step for step in rest if self._tells_the_hero(step, lead)]
        steps = self._settled([step for step in rest if not step.rule.passing or step in last])
        if strand.pattern.once and strand is not lead:
            left = self._finder.register.left.get(opening.agent)
            steps = [s for s in steps if s.tick not in ticks and not (left and left < s.tick)]
        if not self._is_keepers_want(strand, lead):
            steps = [step for step in steps if self.follows(lead, step)]
        if strand is lead or not opening.rule.passing:
            steps.insert(0, opening)
        if strand is not lead and strand.pattern.recurs:
            over_it = {step.seq for step in self._over(strand, plot)}
            steps = [step for step in steps if step.seq in over_it]
        if lead.authored and strand is not lead and (strand.pattern.once or strand.pattern.recurs):
            # Somebody who is named only in the ending has no part before it.
            earlier = lead.steps[:-1] or lead.steps
            people = {name for step in earlier for name in named_in(self._finder, step)}
            people.update(str(lead.steps[0].fields["cast"]).split("|"))
            return [step for step in steps if people.issuperset(self._parties(step))]
        return steps

    def _parties(self, step: Step) -> list[str]:
        """Its people, but for one who only brings the news."""
        return [name for name in self._finder.people_in(step) if name != step.fields.get("teller")]

    def _tells_the_hero(self, step: Step, lead: Strand) -> bool:
        """How the chief person of a world's own plot came to know is never left out."""
        heard = step.rule.pattern.once and self._writer.has(step, "within")
        return lead.authored and heard and step.agent == lead.steps[0].agent

    def _settled(self, steps: list[Step]) -> list[Step]:
        """A belief that goes to and fro is told by its last turn, if its holder is told of.

        An accuser's apology is always told, or else it would pass for making up.
        """
        known = {name for step in steps if not step.rule.wavers for name in self._parties(step)}
        turns = {str(s.fields.get("accuser") or s.agent): s for s in steps if s.rule.wavers}
        lasts = [step for name, step in turns.items() if name in known]
        return [s for s in steps if not s.rule.wavers or s in lasts or "accuser" in s.fields]

    def follows(self, lead: Strand, step: Step) -> bool:
        """Whether the step is about the people whom the plot keeps to."""
        if step.rule.pattern.whole or not self.is_one_to_one(lead):
            return True
        return self._most_concerned(lead) in self._parties(step)

    def _most_concerned(self, secret: Strand) -> str:
        keepers, weights = self._finder.people_in(secret.steps[0]), Counter[str]()
        for each in (each for each in secret.news if not (each.rule.passing or each.rule.wavers)):
            weights.update(dict.fromkeys(self._parties(each), each.rule.weight))
        return next((name for name, _ in weights.most_common() if name not in keepers), "")

    def _over(self, row: Strand, plot: Plot) -> Iterator[Step]:
        """The steps of two people's quarrels that are over this plot, and not something else."""
        others = [strand for strand in plot if not strand.pattern.recurs]
        matters = {name for strand in others for name in references(strand)}
        beats = [step for strand in others for step in strand.news if not step.rule.passing]
        reach, over_it = self._clock.ticks(row.pattern.follows), False
        pending = False
        for step in row.steps:
            if named := matters_of(step):
                over_it = not matters.isdisjoint(named)
            elif step.rule.stage == "opens" or step.rule.fresh:
                over_it = any(0 <= step.tick - beat.tick <= reach for beat in beats)
            ends = step.rule.stage == "ends"
            if over_it or (ends and pending):
                pending = not ends
                yield step

    def has_strayed(self, strand: Strand, plot: Plot) -> bool:
        """Whether the two made this quarrel up, so that any that is left is another matter."""
        steps = list(self._over(strand, plot)) if strand.pattern.recurs else []
        last = steps[-1].seq if steps else strand.steps[-1].seq
        return any(step.rule.stage == "ends" and step.seq >= last for step in strand.steps)

    def latest(self, strand: Strand) -> Step | None:
        """The step or note that says how it stands, unless it has ended."""
        if strand.steps[-1].rule.stage == "ends":
            return None
        begun = max(step.seq for step in strand.steps if step.rule.stage == "opens")
        steps = sorted((*strand.steps, *strand.notes), key=lambda step: step.seq)
        has = self._writer.has
        telling = (s for s in reversed(steps) if has(s, "open") or has(s, "stands"))
        return next((step for step in telling if step.seq >= begun), None)

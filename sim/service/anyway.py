"""Would this have happened anyway? A thread is lived again without what set it off."""

from agentlife.sim.protocol.story import Cause, Tally, TryWithout, Verdict
from agentlife.sim.runs.counterfactual import Counterfactual, Trial
from agentlife.sim.runs.run import RECOVERABLE_ERRORS
from agentlife.sim.service.context import Context
from agentlife.sim.story.cache import finder_of
from agentlife.sim.story.finder import Finder, Match, Step
from agentlife.sim.story.prose import Writer
from agentlife.sim.story.threads import Strand, people_of, strands
from agentlife.worldmaps.errors import InputError

MOST_SEEDS = 20
_GRACE_MINUTES = 24 * 60  # how much later than it did the ending may come
_EVE_MINUTES = 6 * 60  # what had a beat this soon before a thread is the likeliest cause
_REACH_MINUTES = 7 * 24 * 60  # how long before a thread something may have led to it


class OpenInquiry:
    """Use it from one thread at a time, and close it."""

    def __init__(self, context: Context, request: TryWithout) -> None:
        if not 1 <= request.seeds <= MOST_SEEDS:
            raise InputError(f"The number of seeds must be between 1 and {MOST_SEEDS}.")
        run, tick, clock = context.run, context.tick, context.state.clock
        with finder_of(run.journal) as finder:
            everything = strands(finder, tick)
            strand = next((each for each in everything if each.match.id == request.thread), None)
            if strand is None:
                raise InputError(f'There is no thread called "{request.thread}".')
            if not strand.news:
                raise InputError("Nothing has happened in this story yet.")
            pattern = strand.steps[0].rule.pattern
            last = [s for s in strand.steps if s.rule.pattern is pattern or not pattern.whole][-1]
            key = next(match.key for match in finder.matches if last in match.steps)
            self._cause = cause = strand.match.cause or _likely_cause(finder, strand, everything)
            self._ending = Writer(finder.register).write(last)
        self._paid, self._trouble = run.costs_money, ""
        self._until = last.tick + clock.ticks(_GRACE_MINUTES)

        def found(match: Match, step: Step) -> bool:
            same = step.agent == last.agent or step.rule.stage == "ends"
            outcome = last.rule.pattern.outcome
            same = same and step.fields.get(outcome) == last.fields.get(outcome)
            return (match.key, step.clause) == (key, last.clause) and same

        seeds = 1 if self._paid else request.seeds
        if cause:
            # With the cause and the run's own seed, it is the run itself.
            trials = [Trial(n, c) for n in range(seeds) for c in (cause, None) if n or c]
        else:
            trials = [Trial(n + 1, None) for n in range(seeds)]
        start = cause.tick if cause else strand.steps[0].tick
        self._trials = Counterfactual(run, trials, (start, self._until), found)

    def run_on(self, seconds: float) -> Verdict:
        try:
            self._trials.run_on(seconds)
        except RECOVERABLE_ERRORS as trouble:
            self._trouble = f"It stopped early. {trouble}"
        return self.describe()

    def describe(self) -> Verdict:
        trials, cause = self._trials.trials, self._cause
        without = _tally([trial.came for trial in trials if trial.without])
        kept = _tally([trial.came for trial in trials if not trial.without] + [True] * bool(cause))
        over = self._trouble or all(trial.came is not None for trial in trials)
        share = sum(max(0, trial.share) for trial in trials) / len(trials)
        note = "The model costs money, so there is one trial." * self._paid
        return Verdict(
            self._ending,
            cause,
            self._until,
            without,
            kept,
            100 if over else min(99, int(100 * share)),
            _summary(without, kept, cause) if over and not self._trouble else "",
            self._trouble or note,
        )

    def close(self) -> None:
        self._trials.close()


def _likely_cause(finder: Finder, strand: Strand, ranked: list[Strand]) -> Cause | None:
    """What set off the weightiest other thread of the same people, shortly before or during it."""
    people, clock, opening = set(people_of(finder, strand)), finder.register.clock, strand.steps[0]
    eve, earliest = (opening.tick - clock.ticks(each) for each in (_EVE_MINUTES, _REACH_MINUTES))
    others = [
        (other, cause)
        for other in ranked
        if (cause := other.match.cause) and cause.seq < strand.steps[-1].seq
        if not people.isdisjoint(people_of(finder, other))
    ]
    fresh = (c for other, c in others if any(eve <= s.tick <= opening.tick for s in other.steps))
    return next(fresh, None) or next((c for _, c in others if earliest <= c.tick), None)


def _tally(outcomes: list[bool | None]) -> Tally:
    return Tally(outcomes.count(True), len(outcomes) - outcomes.count(None))


def _summary(without: Tally, kept: Tally, cause: Cause | None) -> str:
    if cause is None:
        if kept.came == kept.tried:
            return "Yes. It came whatever the luck."
        return "Only sometimes. Luck had a part in it." if kept.came else "No. It came by chance."
    if without.came == without.tried:
        return "Yes. It came every time without that."
    if not without.came:
        return "No. It never came without that."
    if without.came < kept.came:
        return "Sometimes. It came less often without that."
    return "Sometimes. It came no less often without that."

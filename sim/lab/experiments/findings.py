"""What an experiment found. These types are also what `results.json` holds."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from fnmatch import fnmatchcase

from msgspec import Struct
from msgspec.structs import replace

from agentlife.sim.lab.experiments.design import Experiment, Published, Variant
from agentlife.sim.lab.experiments.estimates import Estimate, estimate, holm
from agentlife.sim.lab.experiments.measures import FAMILIES, TALLIES
from agentlife.sim.lab.experiments.provenance import Provenance, distinct
from agentlife.sim.lab.experiments.trial import Result, Spend
from agentlife.sim.lab.statistics import BUILTIN, WORDY, ranked
from agentlife.sim.minds.llm.settings import ModelSettings

_MOST_WORDS = 20
_SHOWN_AT_ZERO = ("outcomes.", "survey.", "claims.", "interview.", "occasion.")


class Finding(Struct, frozen=True):
    """One measure by variant. `differences` are from the first variant, paired by seed."""

    measure: str
    shown: bool
    means: dict[str, Estimate]
    differences: dict[str, Estimate]
    course: dict[str, list[tuple[int, Estimate]]] = {}  # by variant, at seconds from the start

    @property
    def family(self) -> str:
        return self.measure.partition(".")[0]

    @property
    def label(self) -> str:
        return self.measure.partition(".")[2]

    @property
    def scale(self) -> float:
        return max((abs(each.mean) for each in self.means.values()), default=0)


class VariantSummary(Struct, frozen=True):
    name: str
    runs: int
    mind: str
    embeddings: str
    words: dict[str, dict[str, int]]
    start: datetime
    swept: dict[str, str]


class Findings(Struct, frozen=True):
    """`failed` and `unfinished` runs count nowhere else."""

    name: str
    description: str
    world: str
    hours: float
    seeds: tuple[int, ...]
    budget: str
    spent: Spend
    variants: tuple[VariantSummary, ...]
    measures: tuple[Finding, ...]
    runs: dict[str, Result]
    failed: dict[str, str]
    unfinished: tuple[str, ...]
    made_with: tuple[Provenance, ...] = ()
    published: tuple[Published, ...] = ()

    @property
    def setting(self) -> str:
        count, unit = (self.hours, "hour") if self.hours % 24 else (self.hours / 24, "day")
        seeds = f"{len(self.seeds)} seed{'s' * (len(self.seeds) != 1)}"
        return f"{self.world}, {count:g} {unit}{'s' * (count != 1)}, {seeds}"

    def shown(self) -> dict[str, list[Finding]]:
        """The measures that the file asks to see, by family."""
        families: dict[str, list[Finding]] = {}
        for finding in self.measures:
            if finding.shown:
                families.setdefault(finding.family, []).append(finding)
        return families

    def followed(self) -> list[Finding]:
        """The measures shown that were taken more than once in a run."""
        shown = (finding for finding in self.measures if finding.shown)
        return [each for each in shown if any(len(c) > 1 for c in each.course.values())]

    def unsupported(self) -> list[tuple[str, str, str]]:
        """The run, the speaker and the words of each claim that nothing supports."""
        return [
            (key, response.agent, claim.text)
            for key, result in self.runs.items()
            for response in result.interviews
            for claim in response.claims
            if not claim.support
        ]


def findings(
    experiment: Experiment, results: Mapping[str, Result], failed: Mapping[str, str], spent: Spend
) -> Findings:
    trials = experiment.trials()
    runs = {t.key: _dated(results[t.key], t.variant) for t in trials if t.key in results}
    by_variant = {
        variant.name: {
            t.seed: runs[t.key] for t in trials if t.variant is variant and t.key in runs
        }
        for variant in experiment.variants
    }
    measures = [_finding(name, by_variant, experiment.measures) for name in _names(runs)]
    return Findings(
        name=experiment.name,
        description=experiment.description,
        world=" and ".join(dict.fromkeys(v.world.name for v in experiment.variants)),
        hours=experiment.hours,
        seeds=experiment.seeds,
        budget=experiment.budget,
        spent=spent,
        variants=tuple(_summary(v, list(by_variant[v.name].values())) for v in experiment.variants),
        measures=tuple(_corrected(measures)),
        runs=runs,
        failed={trial.key: failed[trial.key] for trial in trials if trial.key in failed},
        unfinished=tuple(t.key for t in trials if t.key not in runs and t.key not in failed),
        made_with=distinct(each for result in runs.values() for each in result.made_with),
        published=experiment.published,
    )


def _dated(result: Result, variant: Variant) -> Result:
    """Older results have no times, and were all asked at the end."""
    end = variant.world.start + timedelta(seconds=variant.seconds)
    answers = tuple(replace(each, time=each.time or end) for each in result.interviews)
    return replace(result, interviews=answers)


def value_of(result: Result, name: str) -> float | None:
    return result.measures.get(name, 0.0 if name.partition(".")[0] in TALLIES else None)


def _names(runs: Mapping[str, Result]) -> list[str]:
    totals: dict[str, float] = {}
    for result in runs.values():
        for name, value in result.measures.items():
            totals[name] = totals.get(name, 0) + value

    def order(name: str) -> tuple[int, float]:
        family = name.partition(".")[0]
        return list(FAMILIES).index(family), -totals[name] if family == "minutes" else 0

    return sorted(totals, key=order)


def _finding(
    name: str, by_variant: Mapping[str, Mapping[int, Result]], patterns: Sequence[str]
) -> Finding:
    values = {
        variant: {seed: v for seed, run in runs.items() if (v := value_of(run, name)) is not None}
        for variant, runs in by_variant.items()
    }
    first, *others = values
    base = values[first]
    means = {variant: estimate(list(each.values())) for variant, each in values.items()}
    differences = {
        variant: estimate(
            [round(v - base[seed], 6) for seed, v in values[variant].items() if seed in base],
            tested=True,
        )
        for variant in others
    }
    plain = name.casefold()
    named = any(plain == pattern for pattern in patterns)
    asked = any(fnmatchcase(plain, p) or plain.startswith(f"{p}.") for p in patterns or ["*"])
    ever = any(value for each in values.values() for value in each.values())
    return Finding(
        name,
        named or (asked and (ever or name.startswith(_SHOWN_AT_ZERO))),
        {variant: mean for variant, mean in means.items() if mean},
        {variant: difference for variant, difference in differences.items() if difference},
        {variant: c for variant, runs in by_variant.items() if (c := _course(name, runs.values()))},
    )


def _course(name: str, results: Iterable[Result]) -> list[tuple[int, Estimate]]:
    values: dict[int, list[float]] = {}
    for result in results:
        for seconds, value in result.courses.get(name, ()):
            values.setdefault(seconds, []).append(value)
    return [(seconds, mean) for seconds in sorted(values) if (mean := estimate(values[seconds]))]


def _corrected(measures: list[Finding]) -> Iterator[Finding]:
    """Holm's correction, over every difference that the report shows."""
    tests = {
        (finding.measure, variant): difference.p
        for finding in measures
        for variant, difference in finding.differences.items()
        if finding.shown and difference.p is not None
    }
    corrected = dict(zip(tests, holm(list(tests.values())), strict=True))
    for finding in measures:
        differences = {
            variant: replace(difference, holm=corrected.get((finding.measure, variant)))
            for variant, difference in finding.differences.items()
        }
        yield replace(finding, differences=differences)


def _summary(variant: Variant, results: list[Result]) -> VariantSummary:
    model = ModelSettings.read(variant.model).title
    words: dict[str, Counter[str]] = {kind: Counter() for kind in WORDY}
    for result in results:
        for kind, counts in result.words.items():
            words[kind].update(counts)
    minds = {result.mind for result in results}
    fallbacks = round(sum(result.measures["model.fallbacks"] for result in results))
    if variant.minds and minds:
        mind = " or ".join(sorted(minds))
    elif fallbacks:
        mind = f"{model}, with {fallbacks:,} answers by the built-in mind as a fallback"
    else:
        mind = minds.pop() if len(minds) == 1 else model or BUILTIN
    return VariantSummary(
        variant.name,
        len(results),
        mind,
        " and ".join(sorted({result.embeddings for result in results})),
        {kind: ranked(counts, _MOST_WORDS) for kind, counts in words.items()},
        variant.world.start,
        variant.swept,
    )

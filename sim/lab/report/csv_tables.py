"""Statistics and findings as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta

from msgspec.structs import astuple

from agentlife.sim.lab.experiments.estimates import Estimate
from agentlife.sim.lab.experiments.findings import Findings, value_of
from agentlife.sim.protocol.stats import Statistics

_FORMULA = ("=", "+", "-", "@", "\t", "\r")
_NEGATIVE = re.compile(r"-[0-9]+(\.[0-9]+)?")


def to_csv(rows: Iterable[Sequence[object]]) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(
        [
            f"'{c}"
            if isinstance(c, str) and c.startswith(_FORMULA) and not _NEGATIVE.fullmatch(c)
            else c
            for c in row
        ]
        for row in rows
    )
    return out.getvalue()


def statistics_csv(sides: Iterable[Statistics]) -> str:
    """One long table, which pivots into any of the others."""
    header = ("run", "mind", "table", "agent", "time", "name", "detail", "value")
    return to_csv([header, *((s.run, s.mind, *row) for s in sides for row in _rows(s))])


def _rows(stats: Statistics) -> Iterator[tuple[str, str, str, str, str, float]]:
    for life in stats.agents:
        for table in ("minutes", "needs", "counts", "attributes", "feelings"):
            for name, value in getattr(life, table).items():
                yield table, life.name, "", name, "", value
        yield "mood", life.name, "", "mood", "", life.mood
        for hour in life.hours:
            yield "hourly_mood", life.name, hour.time.isoformat(), "mood", "", hour.mood
            for table in ("minutes", "needs", "attributes"):
                for name, value in getattr(hour, table).items():
                    yield f"hourly_{table}", life.name, hour.time.isoformat(), name, "", value
    who = ", ".join(stats.only)
    for table in ("words", "puzzles"):
        for name, counts in getattr(stats, table).items():
            for detail, count in counts.items():
                yield table, who, "", name, detail, count
    for occasion in stats.occasions:
        for detail in ("knew", "knew_before", "attended"):
            for agent in getattr(occasion, detail):
                yield "occasions", agent, "", occasion.name, detail, 1
    for spread in (*stats.occasions, *stats.stories):
        for point in spread.curve:
            yield "diffusion", "", point.time.isoformat(), spread.name, "", point.value
    for name, curve in stats.attributes.items():
        for point in curve:
            yield "mean_attributes", who, point.time.isoformat(), name, "", point.value
    for point in stats.density:
        yield "density", "", point.time.isoformat(), "", "", point.value
    for usage in stats.model:
        for detail in usage.__struct_fields__[1:]:
            yield "model", who, "", usage.kind, detail, getattr(usage, detail)


def findings_csv(found: Findings) -> dict[str, str]:
    """By file name: each run's measures, the estimates, the answers and the courses."""
    names = [finding.measure for finding in found.measures]
    minds = {variant.name: variant.mind for variant in found.variants}
    variants = {variant.name: variant for variant in found.variants}
    swept = list(found.variants[0].swept)
    runs = [
        (
            *(key, run.variant, run.seed, run.mind),
            *(value_of(run, name) for name in names),
            *variants[run.variant].swept.values(),
        )
        for key, run in found.runs.items()
    ]
    estimates = [
        (finding.measure, variant, minds[variant], kind, *astuple(each))
        for finding in found.measures
        for kind, table in (("mean", finding.means), ("difference", finding.differences))
        for variant, each in table.items()
    ]
    claims = [
        (key, said.agent, said.mind, said.asked, said.answer, said.knows, said.expected, *claim)
        for key, run in found.runs.items()
        for said in run.interviews
        for claim in [astuple(each) for each in said.claims] or [("", "")]
    ]
    answers = [
        (
            *(run.variant, run.seed, said.time and said.time.isoformat(), said.agent),
            *(said.question, said.value, said.answer, said.asked, said.mind),
        )
        for run in found.runs.values()
        for said in run.interviews
    ]
    courses = [
        (run.variant, run.seed, time.isoformat(), name, value, run.mind)
        for run in found.runs.values()
        for name, course in run.courses.items()
        for seconds, value in course
        for time in [variants[run.variant].start + timedelta(seconds=seconds)]
    ]
    tables: dict[str, tuple[Sequence[str], Sequence[Sequence[object]]]] = {
        "runs.csv": (
            ("run", "variant", "seed", "mind", *names, *(f"sweep.{k}" for k in swept)),
            runs,
        ),
        "answers.csv": (
            ("variant", "seed", "time", "agent", "question", "value", "answer", "asked", "mind"),
            answers,
        ),
        "courses.csv": (("variant", "seed", "time", "measure", "value", "mind"), courses),
        "estimates.csv": (
            ("measure", "variant", "mind", "estimate", *Estimate.__struct_fields__),
            estimates,
        ),
        "interviews.csv": (
            ("run", "agent", "mind", "asked", "answer", "knows", "expected", "claim", "support"),
            claims,
        ),
    }
    return {name: to_csv([header, *rows]) for name, (header, rows) in tables.items()}

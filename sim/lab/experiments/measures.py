"""One run as a row of numbers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean

from agentlife.sim.lab.experiments.design import Variant
from agentlife.sim.lab.experiments.interviews import SurveyResponse
from agentlife.sim.lab.experiments.outcomes import Course
from agentlife.sim.lab.statistics import DIFFICULTIES
from agentlife.sim.protocol.stats import Statistics
from agentlife.sim.world.answer_form import Value

# The first part of each measure's name, and what its numbers are.
FAMILIES = {
    "outcomes": "at the end",
    "survey": "when last asked; the mean on a scale, or the % who gave a choice",
    "minutes": "a person a day",
    "needs": "mean level, where 100 is content",
    "mood": "from -100 to 100",
    "attributes": "at the end; one person's, or the mean of all who have it",
    "counts": "times a person a day",
    "puzzles": "a person a day; difficulty runs from 1 (easy) to 3 (hard)",
    "verdicts": "puzzles a person a day",
    "occasion": "people",
    "network": "% of pairs who know each other",
    "interview": "% of answers",
    "claims": "in all the interviews of a run",
    "model": "in a run",
}
# In these, what a run lacks happened zero times. Elsewhere it has no value.
TALLIES = ("minutes", "counts", "verdicts")
_MOST_NAMED = 12  # in a larger cast, nobody has measures of their own


def measure(
    stats: Statistics, responses: Sequence[SurveyResponse], courses: Mapping[str, Course]
) -> dict[str, float]:
    person_days = sum(sum(life.minutes.values()) for life in stats.agents) / 1440 or 1
    row = {f"minutes.{action}": minutes for action, minutes in stats.daily_minutes().items()}
    for need in stats.need_names():
        row[f"needs.{need}"] = fmean(a.needs[need] for a in stats.agents if need in a.needs)
    row["mood.mean"] = fmean(life.mood for life in stats.agents)
    for name, curve in stats.attributes.items():
        row[f"attributes.{name}"] = curve[-1].value
    for life in stats.agents if len(stats.agents) <= _MOST_NAMED else ():
        row |= {f"attributes.{name}.{life.name}": n for name, n in life.attributes.items()}
    counts: Counter[str] = Counter()
    for life in stats.agents:
        counts.update({f"counts.{kind}": count for kind, count in life.counts.items()})
    for difficulty, verdicts in stats.puzzles.items():
        counts[f"puzzles.{difficulty}"] = sum(verdicts.values())
        counts.update({f"verdicts.{verdict}": count for verdict, count in verdicts.items()})
    row |= {name: count / person_days for name, count in counts.items()}
    if any(graded := [counts[f"puzzles.{difficulty}"] for difficulty in DIFFICULTIES]):
        row["puzzles.difficulty"] = fmean(range(1, len(graded) + 1), graded)
    for occasion in stats.occasions:
        for group in ("knew_before", "knew", "attended"):
            row[f"occasion.{occasion.name}.{group}"] = len(getattr(occasion, group))
    if stats.people > 1:
        row["network.density_at_start"] = 100 * stats.density[0].value
        row["network.density"] = 100 * stats.density[-1].value
    row |= _of_interviews(responses)
    row |= {name: course[-1][1] for name, course in courses.items()}
    for field in ("calls", "tokens", "dollars", "fallbacks"):
        row[f"model.{field}"] = sum(getattr(usage, field) for usage in stats.model)
    return {name: round(float(value), 6) for name, value in row.items()}


def survey_courses(variant: Variant, responses: Sequence[SurveyResponse]) -> dict[str, Course]:
    """A mean leaves out those who do not know, and a percentage counts them in."""
    rounds: dict[tuple[str, int], list[Value]] = {}
    for each in responses:
        elapsed = (each.time - variant.world.start).total_seconds() if each.time else 0
        rounds.setdefault((each.question, int(elapsed)), []).append(each.value)
    forms = {question.name: question.form for question in variant.questions if question.form}
    courses: dict[str, Course] = {}
    for (question, seconds), values in rounds.items():
        numbers = [value for value in values if isinstance(value, int)]
        figures = {f"survey.{question}": fmean(numbers)} if numbers else {}
        for choice in forms[question].choices if question in forms else ():
            figures[f"survey.{question}.{choice}"] = 100 * values.count(choice) / len(values)
        for name, figure in figures.items():
            courses.setdefault(name, []).append((seconds, round(figure, 6)))
    return courses


def _of_interviews(responses: Sequence[SurveyResponse]) -> dict[str, float]:
    row: dict[str, float] = {}
    for question in dict.fromkeys(response.question for response in responses):
        own = [response for response in responses if response.question == question]
        own = [response for response in own if response.time == own[-1].time]
        row[f"interview.{question}.knows"] = 100 * fmean(each.knows for each in own)
        if own[0].expected is not None:
            row[f"interview.{question}.expected"] = 100 * fmean(bool(r.expected) for r in own)
    claims = [claim for response in responses for claim in response.claims]
    if responses:
        row["claims.made"] = len(claims)
    if claims:
        row["claims.unsupported_percent"] = 100 * fmean(not claim.support for claim in claims)
    return row

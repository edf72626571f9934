"""What the terminal and the HTML reports share, so that they tell the same story."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from agentlife.sim.minds.llm.budget import Budget, count, money
from agentlife.sim.protocol.stats import Hour, OccasionSpread, Statistics

if TYPE_CHECKING:
    from agentlife.sim.lab.experiments.estimates import Estimate
    from agentlife.sim.lab.experiments.findings import Findings

WORD_HEADINGS = {"read": "Read", "search": "Searched", "post": "Posted"}
NO_VERDICT = "A puzzle gets no verdict when no code is judged. The built-in mind writes none."
UNJUDGED = "no verdict"

_FEW = 4
_HOUR_STEPS = (1, 2, 3, 6, 12, 24, 48, 168, 336, 720, 2160, 8760)


def actions_by_time(sides: Sequence[Statistics]) -> list[str]:
    total: Counter[str] = Counter()
    for side in sides:
        total.update(side.daily_minutes())
    return [action for action, _ in total.most_common()]


def strips(stats: Statistics, most_days: int) -> dict[str, dict[str, list[Hour]]]:
    """Rows of hours under headings: a few people day by day, or each day of a crowd."""
    by_person = len(stats.agents) <= _FEW
    groups: dict[str, dict[str, list[Hour]]] = {}
    lived = [(hour, life.name) for life in stats.agents for hour in life.hours]
    if not by_person:
        lived.sort(key=lambda pair: pair[0].time.date())
    for hour, name in lived:
        if (stats.time.date() - hour.time.date()).days < most_days:
            day = f"{hour.time:%a %d %b}"
            group, row = (name, day) if by_person else (day, name)
            groups.setdefault(group, {}).setdefault(row, []).append(hour)
    return groups


def puzzle_rows(stats: Statistics) -> list[list[str]]:
    """With a heading row; empty if nobody tried one."""
    verdicts = sorted({verdict for counts in stats.puzzles.values() for verdict in counts})
    headings = [UNJUDGED if v == "none" else v.replace("_", " ") for v in verdicts]
    rows = [
        [difficulty, str(sum(counts.values())), *(str(counts.get(v, 0)) for v in verdicts)]
        for difficulty, counts in stats.puzzles.items()
    ]
    return [["", "tried", *headings], *rows] if verdicts else []


def duration(minutes: float) -> str:
    hours, rest = divmod(round(minutes), 60)
    return f"{hours}h {rest:02}m" if hours else f"{rest}m" if rest or not minutes else "<1m"


def round_times(start: datetime, end: datetime, most: int) -> Iterator[tuple[datetime, str]]:
    """About `most` marks for an axis, with their labels."""
    hours = (end - start).total_seconds() / 3600
    step = next((step for step in _HOUR_STEPS if hours / step <= most), _HOUR_STEPS[-1])
    time = start.replace(hour=0, minute=0, second=0)
    while time <= end:
        if time >= start:
            yield time, f"{time:%H:%M}" if time.hour else f"{time:%a %d %b}"
        time += timedelta(hours=step)


def span(stats: Statistics) -> str:
    return f"{stats.start:%a %d %b %H:%M} to {stats.time:%a %d %b %H:%M}"


def turnout(occasion: OccasionSpread, people: int) -> str:
    knew = f"{len(occasion.knew)} of {people} knew"
    if occasion.phase == "ahead":
        return f"{knew}; it starts {occasion.start:%a %H:%M}"
    if occasion.phase == "cancelled":
        return f"{knew}; it was cancelled"
    return f"{knew}, {len(occasion.knew_before)} beforehand; {len(occasion.attended)} came"


def guests(occasion: OccasionSpread) -> dict[str, list[str]]:
    if occasion.phase in ("ahead", "cancelled"):
        return {"Knew": list(occasion.knew)}
    absent = [name for name in occasion.knew if name not in occasion.attended]
    groups = {
        "Came": list(occasion.attended),
        "Knew, and did not come": [name for name in absent if name in occasion.knew_before],
        "Learned once it had begun": [name for name in absent if name not in occasion.knew_before],
    }
    return {heading: names for heading, names in groups.items() if names}


def usage_rows(stats: Statistics) -> list[list[str]]:
    """With a heading row and a total."""
    fields = ("answers", "calls", "tokens", "dollars", "unpriced", "fallbacks")
    rows = {usage.kind: [getattr(usage, field) for field in fields] for usage in stats.model}
    rows["total"] = [sum(row[column] for row in rows.values()) for column in range(len(fields))]
    table = [["question", "answers", "calls", "tokens", "cost", "fallbacks"]]
    for kind, (answers, calls, tokens, dollars, unpriced, fallbacks) in rows.items():
        cost = "?" if unpriced and unpriced == calls else f"${dollars:,.{4 if dollars else 0}f}"
        cost += "+?" * (0 < unpriced < calls)
        table.append([kind, f"{answers:,}", f"{calls:,}", f"{tokens:,}", cost, f"{fallbacks:,}"])
    return table


def figure(estimate: Estimate | None, scale: float, runs: int, *, signed: bool = False) -> str:
    """`scale` is the size of the row's numbers. It says how many runs count, if not all `runs`."""
    if estimate is None:
        return "-"
    places = 0 if scale >= 100 else 1 if scale >= 10 else 4 if 0 < scale < 0.02 else 2
    mean = round(estimate.mean, places) + 0.0
    text = f"{mean:{'+' if signed and mean else ''},.{places}f}"
    if estimate.high is not None:
        text += f" ± {estimate.high - estimate.mean:,.{places}f}"
    return text + estimate.stars + (f" (n={estimate.n})" if estimate.n != runs else "")


def spending(found: Findings) -> str:
    spent = found.spent
    if not spent.calls:
        return "No model was called."
    cost = f", {money(spent.microdollars)}" if spent.microdollars else ""
    used = f"{spent.calls:,} model calls, {count(spent.tokens)} tokens{cost}"
    return f"{used}; the budget is {Budget.parse(found.budget)}."


def origins(found: Findings) -> Iterator[str]:
    """What the runs were made with."""
    if len(found.made_with) > 1:
        yield "Mixed versions: these results pool runs that were not made alike."
    yield from (f"Made with {each}." for each in found.made_with)
    if older := sum(not run.made_with for run in found.runs.values()):
        yield f"{older} of the runs were made by an earlier version, which was not recorded."


def published_rows(found: Findings) -> list[list[str]]:
    """With a heading row; empty if the file gives none."""
    findings = {finding.measure: finding for finding in found.measures}
    rows = [
        [each.outcome, each.variant, figure(mean, ours.scale, len(found.seeds)), each.figure]
        for each in found.published
        if (ours := findings.get(f"outcomes.{each.outcome}"))
        for mean in [ours.means.get(each.variant)]
    ]
    return [["outcome", "variant", "ours", "published"], *rows] if rows else []


def reading_notes(found: Findings) -> Iterator[str]:
    repeated, compared = len(found.seeds) > 1, len(found.variants) > 1
    yield (
        "Each mean ± its margin is a 95% interval." if repeated else "One seed gives no intervals."
    )
    if compared:
        yield f'Δ is the difference from "{found.variants[0].name}", paired by seed.'
    if compared and repeated:
        yield "* means p < 0.05, and ** that it still is after Holm's correction for every Δ shown."

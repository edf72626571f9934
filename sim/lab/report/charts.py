"""The geometry of charts. The templates turn it into SVG, and escape every label."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from math import ceil, floor, log10

from agentlife.sim.lab.experiments.estimates import Estimate
from agentlife.sim.lab.experiments.findings import Finding, VariantSummary
from agentlife.sim.lab.report.formatting import duration, round_times
from agentlife.sim.protocol.stats import IDLE, WALK, Hour, Point

SERIES = (
    *("#e07b28", "#2a9d8f", "#d6457e", "#7b5cd6", "#7aa52b", "#2f9bd8", "#d9ad1c", "#c9403a"),
    *("#8c5a35", "#e79ac0", "#1d6b4f", "#a9a1ee", "#6fd0c4", "#8a2d5c"),
)
OTHER = "#77736b"
_STEADY = {"sleep": "#3d4f8f", WALK: "#aab0bb", IDLE: "#d5d6d9"}
_LEFT, _RIGHT, _TOP, _BOTTOM = 42, 24, 10, 24
_MOST_POINTS = 1500

Mark = tuple[float, str]


@dataclass(frozen=True)
class Plot:
    """`lines` hold a label, a colour and SVG points; `events` are upright lines."""

    width: int
    height: int
    box: tuple[float, float, float, float]
    across: list[Mark]
    up: list[Mark]
    lines: list[tuple[str, str, str]]
    events: list[Mark]
    bands: Sequence[tuple[str, str]] = ()  # a colour, and the SVG points round an interval


def colours(actions: Sequence[str]) -> dict[str, str]:
    """For the actions that fill most time; the rest share `OTHER`."""
    spare = iter(SERIES)
    chosen = {action: _STEADY.get(action) or next(spare, "") for action in actions}
    return {action: colour for action, colour in chosen.items() if colour}


def strip(hours: Sequence[Hour], start: datetime) -> Iterator[tuple[float, float, str, str]]:
    """A day's blocks: their first minute, length, action and caption."""
    for hour in hours:
        minute = hour.time.hour * 60.0 + (start.minute if hour.time < start else 0)
        for action, length in hour.minutes.items():
            yield round(minute, 1), length, action, f"{hour.time:%H}h: {action}, {duration(length)}"
            minute += length


def ceiling(value: float) -> float:
    """A round number at or above `value` that divides well into four."""
    if value <= 4:
        return 4
    size = 10 ** floor(log10(value / 4))
    return float(4 * size * ceil(value / 4 / size))


def plot(
    series: Mapping[str, Sequence[Point]],
    start: datetime,
    end: datetime,
    top: float,
    *,
    width: int,
    height: int = 220,
    steps: bool = False,
    percent: bool = False,
    least: float = 0,
    events: Sequence[tuple[datetime, str]] = (),
) -> Plot:
    """Lines over time. With `steps`, each value holds until the next, and the last to the end."""
    right, bottom = width - _RIGHT, height - _BOTTOM
    seconds = max((end - start).total_seconds(), 1)

    def x(time: datetime) -> float:
        share = min(max((time - start).total_seconds() / seconds, 0), 1)
        return round(_LEFT + share * (right - _LEFT), 1)

    def y(value: float) -> float:
        return round(bottom - (value - least) / (top - least) * (bottom - _TOP), 1)

    lines = []
    for number, (label, points) in enumerate(series.items()):
        kept = [*points[: -1 : len(points) // _MOST_POINTS + 1], *points[-1:]]
        path = [(x(point.time), y(point.value)) for point in kept]
        if steps and path:
            ends = [*(left for left, _ in path[1:]), right]
            path = [
                (at, up) for (left, up), to in zip(path, ends, strict=True) for at in (left, to)
            ]
        lines.append((label, SERIES[number % len(SERIES)], " ".join(f"{a},{b}" for a, b in path)))
    levels = [least + (top - least) * quarter / 4 for quarter in range(5)]
    return Plot(
        width,
        height,
        (_LEFT, _TOP, right, bottom),
        [(x(time), label) for time, label in round_times(start, end, width // 75)],
        [(y(level), f"{level:.0%}" if percent else f"{level:g}") for level in levels],
        lines,
        [(x(time), label) for time, label in events if start <= time <= end],
    )


def course(finding: Finding, variants: Sequence[VariantSummary], width: int) -> Plot:
    """Each variant's mean in its own colour, on the first one's calendar, within its interval."""
    start, courses = variants[0].start, [finding.course.get(v.name, []) for v in variants]
    means = [mean.mean for each in courses for _, mean in each]
    end = start + timedelta(seconds=max(seconds for each in courses for seconds, _ in each))
    least = -ceiling(-min(means)) if min(means) < 0 else 0
    top = least + ceiling(max(means) - least) if least or max(means) > 1 else 1

    def drawn(edge: str) -> Plot:
        def value(mean: Estimate) -> float:
            given = getattr(mean, edge)
            return max(least, min(top, mean.mean if given is None else float(given)))

        series = {
            variant.name: [Point(start + timedelta(seconds=s), value(mean)) for s, mean in each]
            for variant, each in zip(variants, courses, strict=True)
        }
        return plot(series, start, end, top, least=least, width=width)

    bands = [
        (colour, " ".join([*low.split(), *reversed(high.split())]))
        for (_, colour, low), (*_, high) in zip(
            drawn("low").lines, drawn("high").lines, strict=True
        )
    ]
    return replace(drawn("mean"), bands=bands)


def whiskers(finding: Finding) -> dict[str, tuple[float, float, float, float]]:
    """Each variant's interval, its mean and zero, as percentages of the row's own axis."""
    spans = {
        name: (m.mean if m.low is None else m.low, m.mean, m.mean if m.high is None else m.high)
        for name, m in finding.means.items()
    }
    values = [0.0, *(value for span in spans.values() for value in span)]
    least, reach = min(values), (max(values) - min(values)) or 1

    def place(value: float) -> float:
        return round(3 + 94 * (value - least) / reach, 1)

    return {
        n: (place(low), place(mid), place(high), place(0)) for n, (low, mid, high) in spans.items()
    }

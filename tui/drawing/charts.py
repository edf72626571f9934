"""Charts made of characters."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from datetime import datetime

from agentlife.sim.lab.report.formatting import round_times
from agentlife.sim.protocol.stats import Point

_RISING = " ▁▂▃▄▅▆▇█"


def bar(share: float, width: int) -> str:
    return "■" * round(share * width) or ("▏" if share else "")


def apportioned(minutes: Mapping[str, float], cells: int) -> list[str]:
    """Each action gets cells by its share of the time, and they stay in their order."""
    given = dict.fromkeys(minutes, 0)
    for _ in range(cells):
        given[max(given, key=lambda action: minutes[action] / (2 * given[action] + 1))] += 1
    return [action for action, count in given.items() for _ in range(count)]


def sampled(
    points: Sequence[Point], start: datetime, end: datetime, width: int, *, smooth: bool = False
) -> list[float]:
    """A value a column. Each point holds until the next or, if `smooth`, leads to it."""
    times, values = [point.time for point in points], []
    for column in range(1, width + 1):
        time = start + (end - start) * column / width
        index = bisect_right(times, time)
        value = points[index - 1].value if index else points[0].value if smooth and points else 0
        if smooth and 0 < index < len(points):
            share = (time - times[index - 1]) / (times[index] - times[index - 1])
            value += share * (points[index].value - value)
        values.append(value)
    return values


def area(values: Sequence[float], top: float, height: int) -> list[str]:
    """Rows from the top down. Anything above zero shows."""
    eighths = [max(round(8 * height * value / top), value > 0) for value in values]
    return [
        "".join(_RISING[min(max(level - 8 * row, 0), 8)] for level in eighths)
        for row in reversed(range(height))
    ]


def time_axis(start: datetime, end: datetime, width: int) -> str:
    """Each label starts at the column of its time."""
    line = ""
    for time, label in round_times(start, end, width // 11) if end > start else ():
        column = round(width * (time - start) / (end - start))
        if column >= len(line) and column + len(label) <= width:
            line = f"{line.ljust(column)}{label} "
    return line.rstrip() or f"{start:%H:%M}".ljust(width - 5) + f"{end:%H:%M}"

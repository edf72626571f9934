"""How a life was spent. These types are also what `stats --json` prints."""

from datetime import datetime

from msgspec import Struct

from agentlife.sim.protocol.request import Request

WALK, IDLE = "walk", "idle"  # the time between actions


class Hour(Struct, frozen=True):
    """One hour of the clock: what filled it, in order, and the levels at its end."""

    time: datetime
    minutes: dict[str, float]
    needs: dict[str, int]
    attributes: dict[str, int] = {}
    mood: int = 0


class Life(Struct, frozen=True):
    """`needs` are means. `counts` has conversations, failures, reflections and tool uses."""

    name: str
    minutes: dict[str, float]
    needs: dict[str, float]
    counts: dict[str, int]
    hours: tuple[Hour, ...]
    attributes: dict[str, int] = {}  # as they stand at the end
    mood: float = 0  # the mean
    feelings: dict[str, float] = {}  # what the weightiest added to that mean


class Point(Struct, frozen=True):
    time: datetime
    value: float


class Spread(Struct, frozen=True):
    """A piece of news: who knew of it, in the order they learned, and how many did when."""

    name: str
    knew: tuple[str, ...]
    curve: tuple[Point, ...]


class OccasionSpread(Spread, frozen=True):
    host: str
    start: datetime
    phase: str
    knew_before: tuple[str, ...]
    attended: tuple[str, ...]


class Usage(Struct, frozen=True):
    """One kind of question. `dollars` leaves out the `unpriced` calls."""

    kind: str
    answers: int = 0
    calls: int = 0
    tokens: int = 0
    dollars: float = 0
    unpriced: int = 0
    fallbacks: int = 0


class Statistics(Struct, frozen=True):
    """With `only`, all but the occasions, stories and density is about those people alone."""

    run: str
    world: str
    seed: int
    mind: str
    tick: int
    start: datetime
    time: datetime
    people: int
    only: tuple[str, ...]
    agents: tuple[Life, ...]
    words: dict[str, dict[str, int]]  # by read, search and post; the most frequent first
    puzzles: dict[str, dict[str, int]]  # by difficulty, then verdict
    occasions: tuple[OccasionSpread, ...]
    stories: tuple[Spread, ...]
    density: tuple[Point, ...]
    model: tuple[Usage, ...]
    attributes: dict[str, tuple[Point, ...]] = {}  # the mean over those who have it, by the hour
    labels: dict[str, str] = {}

    @property
    def title(self) -> str:
        return f"{', '.join(self.only)} in {self.run}" if self.only else self.run

    def daily_minutes(self) -> dict[str, float]:
        """Minutes a person a day by action, the longest first."""
        total: dict[str, float] = {}
        for life in self.agents:
            for action, minutes in life.minutes.items():
                total[action] = total.get(action, 0) + minutes
        lived = sum(total.values())
        ranked = sorted(total.items(), key=lambda pair: (-pair[1], pair[0]))
        return {action: minutes * 1440 / lived for action, minutes in ranked if minutes}

    def need_names(self) -> list[str]:
        return list(dict.fromkeys(need for life in self.agents for need in life.needs))

    def label(self, name: str) -> str:
        return self.labels.get(name, name)

    def need_curve(self, need: str) -> list[Point]:
        """The mean of a need over everyone, hour by hour."""
        levels: dict[datetime, list[int]] = {}
        for life in self.agents:
            for hour in life.hours:
                if need in hour.needs:
                    levels.setdefault(hour.time, []).append(hour.needs[need])
        return [Point(time, sum(each) / len(each)) for time, each in sorted(levels.items())]

    def mood_curve(self) -> list[Point]:
        """The mean mood of everyone, hour by hour."""
        moods: dict[datetime, list[int]] = {}
        for hour in (hour for life in self.agents for hour in life.hours):
            moods.setdefault(hour.time, []).append(hour.mood)
        return [Point(time, sum(each) / len(each)) for time, each in sorted(moods.items())]


class ReadStatistics(Request[Statistics], tag="stats.ReadStatistics"):
    """Of this run at the viewed tick, or of another `run`; of everyone, or of one `agent`."""

    agent: str = ""
    run: str = ""


class ListOtherRuns(Request[tuple[str, ...]], tag="stats.ListOtherRuns"):
    pass

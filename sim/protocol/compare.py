"""Two branches on one clock. Wherever there is a pair, it holds the left side, then the right."""

from agentlife.sim.protocol.frames import Frame, LogLine
from agentlife.sim.protocol.request import Request
from agentlife.worldmaps.model import Record

Pair = tuple[int, int]
Words = tuple[str, str]
Lists = tuple[tuple[str, ...], tuple[str, ...]]


class Parting(Record):
    """The first moment that differs, with the next thing that happens on each side."""

    tick: int
    lines: Words


class TieDifference(Record):
    other: str
    liking: Pair
    familiarity: Pair
    views: Words
    kinds: Words = ("", "")
    trust: Pair = (0, 0)


class AgentDifference(Record):
    """Only what differs is listed, but for `needs`, `mood` and `pace`.

    `apart` holds the spans of ticks spent on different actions, `minutes` the time by action since
    the branches parted, and `learned` the weightiest of what one side alone knows.
    """

    name: str
    present: tuple[bool, bool] = (True, True)
    parting: Parting | None = None
    apart: tuple[Pair, ...] = ()
    minutes: dict[str, Pair] = {}
    needs: dict[str, Pair] = {}
    beliefs: dict[str, Words] = {}
    learned: Lists = ((), ())
    learned_counts: Pair = (0, 0)
    ties: tuple[TieDifference, ...] = ()
    attributes: dict[str, Pair] = {}
    mood: Pair = (0, 0)
    feelings: dict[str, Pair] = {}
    pace: Pair = (100, 100)  # of work, in percent of the usual
    earned: dict[str, Pair] = {}  # what each action or rule added to an attribute, by both names

    @property
    def changed(self) -> bool:
        details = (
            self.parting,
            self.minutes,
            self.beliefs,
            self.ties,
            any(self.learned),
            self.feelings,
        )
        uneven = any(left != right for left, right in self.needs.values())
        return any(details) or bool(self.attributes) or uneven or not all(self.present)


class Difference(Record):
    """How two runs differ at `tick`. With no `parting`, they are the same up to there.

    `attributes` holds those that differ, under `world` or an object's id.
    """

    tick: int
    parting: Parting | None = None
    objects: dict[str, Words] = {}
    agents: tuple[AgentDifference, ...] = ()
    attributes: dict[str, dict[str, Pair]] = {}


class Comparison(Record):
    """The two can be seen from tick `start` to `end`. `right` is the other branch's folder."""

    names: Words
    right: str
    start: int
    end: int
    note: str = ""  # which minds ran, and what a model has cost


class ComparedMoment(Record):
    frames: tuple[Frame, Frame]
    logs: tuple[tuple[LogLine, ...], tuple[LogLine, ...]]
    difference: Difference


class CompareWith(Request[Comparison], tag="compare.CompareWith"):
    """Set this run beside another."""

    run: str


class WhatIf(Request[Comparison], tag="compare.WhatIf"):
    """Fork at the tick being viewed and give the fork `command`. This run stays as it is."""

    command: str


class RunOn(Request[Comparison], tag="compare.RunOn"):
    """Run both sides of a what-if towards `until`, for a fraction of a second."""

    until: int


class ShowMoment(Request[ComparedMoment], tag="compare.ShowMoment"):
    tick: int


class EndComparison(Request[bool], tag="compare.EndComparison"):
    """Let go of the other branch. With `discard`, a what-if's fork is deleted."""

    discard: bool = False

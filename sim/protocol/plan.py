"""One agent's day: what it meant to do, what it did, and what changed its mind."""

from typing import Literal

from agentlife.sim.protocol.request import Request
from agentlife.sim.world.records import Block, Goal, Stance, Trigger
from agentlife.sim.world.state import ScheduledOccasion
from agentlife.worldmaps.model import Record


class PlannedStep(Record):
    """A step taken or to come. `tick` is a guess for one that is ahead, which has no `seq`."""

    tick: int
    doing: str
    status: Literal["done", "failed", "now", "ahead"]
    minutes: int = 0
    place: str = ""
    seq: int = 0


class Change(Record):
    """A change of plan: blocks `dropped` and `added`, or `instead` done on the spur."""

    seq: int
    tick: int
    trigger: Trigger | None = None
    thought: str = ""
    dropped: tuple[Block, ...] = ()
    added: tuple[Block, ...] = ()
    instead: tuple[str, ...] = ()


class Day(Record):
    """`planned` is the seq of the event that laid out the day, or 0 before the first plan."""

    tick: int
    planned: int
    blocks: tuple[Block, ...]
    deeds: tuple[PlannedStep, ...]
    changes: tuple[Change, ...]
    goals: tuple[Goal, ...]
    occasions: tuple[tuple[ScheduledOccasion, Stance], ...]


class ShowPlan(Request[Day], tag="plan.ShowPlan"):
    agent: str

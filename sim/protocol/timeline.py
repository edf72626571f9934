"""Finding one's way through a run's past, and branching from it."""

from agentlife.sim.protocol.request import Request
from agentlife.worldmaps.model import Record


class Marks(Request[tuple[str, ...]], tag="timeline.Marks"):
    """Result: for each of `columns` spans of `step` ticks, `god`, the role of a beat, or ""."""

    start: int
    step: int
    columns: int


class NearestMark(Request[int], tag="timeline.NearestMark"):
    """Result: the tick of the next beat or god command, or with `backwards` the last."""

    tick: int
    backwards: bool = False
    commands_only: bool = False


class Forked(Record):
    """`replays` are the parent's later god commands, each with its time."""

    name: str
    folder: str
    replays: tuple[str, ...] = ()
    cap_note: str = ""


class Fork(Request[Forked], tag="timeline.Fork"):
    tick: int


class Branch(Record):
    """One run of a family. `twig` is the drawing of the tree in front of its name."""

    name: str
    folder: str
    twig: str
    tick: int
    forked_at: int | None = None
    change: str = ""  # the first command that it gave and its parent did not
    orphan_of: str = ""  # the name of its parent, if that is gone
    live: bool = False


class Branches(Request[tuple[Branch, ...]], tag="timeline.Branches"):
    """Result: this run's family, each fork under its parent."""

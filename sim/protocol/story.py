"""The stories in a run, and asking whether one would have happened anyway."""

from typing import Literal

from agentlife.sim.protocol.request import Request
from agentlife.worldmaps.model import Record


class Beat(Record):
    """One event of a thread. A `premise` was so from the start, and `agent` is whom to watch."""

    tick: int
    seq: int
    text: str
    role: Literal["premise", "opening", "middle", "ending"]
    agent: str = ""


class Cause(Record):
    """A god command or an incident. `name` is the command as typed, or the incident's id."""

    tick: int
    seq: int
    source: Literal["user", "schedule", "incident"]
    name: str
    text: str


class Thread(Record):
    """`score` is how much changed. `cause` is what set it off, if that came from outside."""

    id: str
    title: str
    status: Literal["open", "closed"]
    people: tuple[str, ...]
    beats: tuple[Beat, ...]
    pattern: str
    score: int
    cause: Cause | None = None


class Sentence(Record):
    """`seqs` are the events that it tells of. Its scene is `agent` at `tick`, in `thread`."""

    text: str
    seqs: tuple[int, ...]
    tick: int
    agent: str
    thread: str


class Passage(Record):
    thread: str
    title: str
    sentences: tuple[Sentence, ...]


class Recap(Record):
    """What mattered from tick `first` to `last`. `quiet` stands in where nothing did."""

    heading: str
    language: str
    first: int
    last: int
    passages: tuple[Passage, ...]
    open_heading: str
    still_open: tuple[Sentence, ...]
    quiet: str = ""
    setting: str = ""  # who its people are, after the world's description if it is from the start


class ListThreads(Request[tuple[Thread, ...]], tag="story.ListThreads"):
    """Result: the threads that were open at tick `first` or later, the weightiest first."""

    first: int = 0


class Recount(Request[Recap], tag="story.Recount"):
    """A recap from tick `first`, within `words` if that is given."""

    first: int = 0
    words: int = 0


class Tally(Record):
    came: int = 0
    tried: int = 0


class Verdict(Record):
    """How often `ending` came by tick `until`, with `cause` taken out and with it left in.

    With no `cause`, only chance differs, and `kept` has the count.
    """

    ending: str
    cause: Cause | None
    until: int
    without: Tally
    kept: Tally
    progress: int  # in percent
    summary: str
    note: str


class TryWithout(Request[Verdict], tag="story.TryWithout"):
    """Begin to rerun a thread without what set it off. `TryOn` does the work in slices."""

    thread: str
    seeds: int = 5


class TryOn(Request[Verdict], tag="story.TryOn"):
    pass


class StopTrying(Request[bool], tag="story.StopTrying"):
    pass

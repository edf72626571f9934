"""The one thread that touches the simulation, so that nothing it does can delay the socket."""

from __future__ import annotations

import asyncio
import itertools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

import msgspec

from agentlife.sim.history.journal import Journal
from agentlife.sim.protocol.frame_builder import frame_of, log_lines
from agentlife.sim.protocol.frames import Frame, LogLine
from agentlife.sim.runs.run import Run
from agentlife.sim.world.state import State

T = TypeVar("T")

FIRST_LINES = 200
MOST_LINES = 2000


class CommittedFrame(NamedTuple):
    """A saved moment: its frame, and its last event."""

    frame: Frame
    seq: int


class SimulationThread:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._thread = ThreadPoolExecutor(1, "world")
        self._last: Frame | None = None

    async def call(self, function: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, function)

    def call_blocking(self, function: Callable[[], T]) -> T:
        return self._thread.submit(function).result()

    def close(self) -> None:
        self._thread.shutdown(wait=False)

    def picture(self) -> CommittedFrame:
        """Every frame comes from here, which is why nothing is shown before it is saved."""
        self._run.simulation.commit()
        self._last = frame_of(self._run.simulation.state, self._last)
        return CommittedFrame(self._last, self._run.journal.seq)

    def saved_state(self) -> State:
        self._run.simulation.commit()
        return msgspec.json.decode(msgspec.json.encode(self._run.simulation.state), type=State)


def lines_between(journal: Journal, after: int, until: int, most: int) -> list[LogLine]:
    """The last `most` log lines with a seq above `after` and up to `until`."""
    if until <= after:
        return []
    events = itertools.takewhile(lambda pair: pair[0] > after, journal.events_before(until + 1))
    worded = (pair for pair in events if pair[1].text)
    return log_lines(itertools.islice(worded, most))[::-1]

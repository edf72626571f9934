"""The one thread that touches the simulation, so that nothing it does can delay the socket."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

import msgspec

from agentlife.sim.protocol.frame_builder import frame_of
from agentlife.sim.protocol.frames import Frame
from agentlife.sim.runs.run import Run
from agentlife.sim.world.state import State

T = TypeVar("T")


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

    def commit_frame(self) -> CommittedFrame:
        """Every frame comes from here, which is why nothing is shown before it is saved."""
        self._run.simulation.commit()
        self._last = frame_of(self._run.simulation.state, self._last)
        return CommittedFrame(self._last, self._run.journal.seq)

    def saved_state(self) -> State:
        self._run.simulation.commit()
        return msgspec.json.decode(msgspec.json.encode(self._run.simulation.state), type=State)

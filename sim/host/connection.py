"""One connection. A viewer that stops reading is skipped, and catches up in one frame."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from agentlife.sim.host.sim_thread import CommittedFrame
from agentlife.sim.protocol import wire
from agentlife.sim.protocol.frames import Frame, LogLine
from agentlife.sim.service.log import MOST_LINES
from agentlife.sim.world.state import State

_MOST_NOTICES = 20


class Past(NamedTuple):
    state: State
    committed: CommittedFrame


class ClientConnection:
    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self.folder = ""
        self.following = self.selected = ""
        self.playing = ""
        self.moving: asyncio.Task[None] | None = None  # a program's move that is being played
        self.away_since: int | None = None
        self.past: Past | None = None
        self.travelling = asyncio.Lock()
        self._writer = writer
        self._sent: Frame | None = None
        self._lines: list[LogLine] = []
        self._log_reset = False
        self._notices: list[str] = []

    def log(self, lines: Sequence[LogLine], reset: bool = False) -> None:
        """Lines for the next frame."""
        if reset:
            self._lines = []
        self._lines += lines
        self._log_reset |= reset or len(self._lines) > MOST_LINES
        del self._lines[:-MOST_LINES]

    def notify(self, notice: str) -> None:
        self._notices = [*self._notices, notice][-_MOST_NOTICES:]

    @property
    def stalled(self) -> bool:
        return self._writer.transport.get_write_buffer_size() > 0

    def show(self, frame: Frame) -> None:
        frame = replace(
            frame, log=tuple(self._lines), log_reset=self._log_reset, notices=tuple(self._notices)
        )
        if update := wire.difference(self._sent, frame):
            self.send(update)
        self._sent, self._lines, self._log_reset, self._notices = frame, [], False, []

    def send(self, message: wire.ReplyMessage | wire.Update | wire.Goodbye) -> None:
        if not self._writer.is_closing():
            self._writer.write(wire.encode(message))

    async def close(self, reason: str = "") -> None:
        if reason:
            self.send(wire.Goodbye(reason))
        self._writer.close()
        with suppress(OSError, TimeoutError):
            await asyncio.wait_for(asyncio.shield(self._writer.wait_closed()), 0.5)
        if self.stalled:
            self._writer.transport.abort()

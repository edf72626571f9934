"""The host of one run: it moves the world, saves it, and shows it to whoever is attached."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from agentlife.sim.history.journal import JournalFull
from agentlife.sim.host.connection import ClientConnection
from agentlife.sim.host.consequences import ConsequenceTracker
from agentlife.sim.host.playback import PlaybackController
from agentlife.sim.host.players import Players
from agentlife.sim.host.server import SocketServer
from agentlife.sim.host.sim_thread import FIRST_LINES, MOST_LINES, SimulationThread, lines_between
from agentlife.sim.host.status import Reporter
from agentlife.sim.protocol.errors import HostError
from agentlife.sim.protocol.frames import LogLine, Speed
from agentlife.sim.runs.registry import is_run
from agentlife.sim.runs.run import Run
from agentlife.sim.world.events import Event

log = logging.getLogger(__name__)

LOG_FILE = "host.log"
_KEPT_NOTICES = 10


class Host:
    """It takes over `run`, opened held, and closes it.

    With `until` it is headless: it goes at full speed to that tick, and ends at a halt. Otherwise
    it starts with its first viewer and ends with its last.
    """

    def __init__(
        self, run: Run, *, paused: bool = False, speed: Speed = "1", until: int | None = None
    ) -> None:
        self.run = run
        self.sim_thread = SimulationThread(run)
        self.picture = self.sim_thread.picture()
        self.viewers: list[ClientConnection] = []
        self.headless = until is not None
        self.detached = False
        self.reason = ""  # why it stopped; empty when a headless run reached its end
        self.playback = PlaybackController(self, "full" if self.headless else speed, paused, until)
        self.seats = Players(self)
        self.on_notice: Callable[[str], None] = lambda notice: None
        self.on_stop: Callable[[], None] = lambda: None
        self._door = SocketServer(self)
        self._reporter = Reporter(run, self.playback)
        self._unheard: list[str] = []
        self._publishing = asyncio.Lock()
        self._begun = asyncio.Event()
        self._stopped = asyncio.Event()

    @property
    def stopping(self) -> bool:
        return self._stopped.is_set()

    async def open(self) -> None:
        """Start to listen."""
        loop = asyncio.get_running_loop()
        self.run.human.on_change = lambda: _soon(loop, self.broadcast)
        await self._door.open()

    async def serve(self) -> None:
        """Run until stopped; then save, and close everything."""
        playing = asyncio.create_task(self._play())
        try:
            await self._stopped.wait()
        finally:
            self._stopped.set()
            self._door.shut()
            playing.cancel()
            await asyncio.wait([playing])
            self._pass_on_notices()
            self.on_stop()
            try:
                await self.sim_thread.call(self.run.close)
            except JournalFull as error:
                self.reason = str(error)
            self.sim_thread.close()
            await self._door.dismiss(self.reason or "The run has reached its end.")

    def stop(self, reason: str = "The run was stopped.") -> None:
        if not self.stopping:
            self.reason = reason
            self.run.lock.announce(closing=True)
            self._stopped.set()

    def stop_if_deserted(self) -> None:
        if not (self.viewers or self.detached or self.headless):
            self.stop("The last viewer left.")

    async def attach(self, viewer: ClientConnection) -> None:
        if self.stopping:
            return
        await self._take_picture()
        self.detached = False
        viewer.following = next(iter(self.picture.frame.agents), "")
        self.viewers.append(viewer)
        self.rewrite_log(viewer)
        for notice in self._unheard:
            viewer.notify(notice)
        self._unheard = []
        self._pass_on_notices()
        self.broadcast()
        if not self.headless:
            await self.seats.offer(viewer)
            self.broadcast()
        self._begun.set()

    async def leave(self, viewer: ClientConnection) -> None:
        if viewer not in self.viewers:
            return
        self.viewers.remove(viewer)
        if not self.stopping:
            await self.seats.release(viewer)
            self.stop_if_deserted()
            if self.headless and not self.viewers:
                self.playback.set_speed("full")
                self.playback.pause(False)
            self.broadcast()

    def followed(self) -> frozenset[str]:
        return frozenset(v.following for v in self.viewers if not (v.past or v.stalled))

    def notify(self, notice: str) -> None:
        """Tell every viewer, or else the next one to attach."""
        self.on_notice(notice)
        for viewer in self.viewers:
            viewer.notify(notice)
        if not self.viewers:
            self._unheard = [*self._unheard, notice][-_KEPT_NOTICES:]

    async def command(self, text: str, follow: bool = True) -> tuple[LogLine, ...]:
        """Give a god command. With `follow`, it is the one whose consequences are looked for."""
        return await self.change(lambda: self.run.simulation.command(text), follow)

    async def change(
        self, change: Callable[[], Sequence[Event]], follow: bool = True
    ) -> tuple[LogLine, ...]:
        """Change the world between two ticks, and return what that did once it is saved."""

        def apply() -> tuple[int, int]:
            self.run.simulation.commit()
            before = self.run.journal.seq
            events = change()
            if follow:
                self.playback.consequences = ConsequenceTracker(self.run.simulation.state, events)
            self.run.simulation.commit()
            return before, self.run.journal.seq

        if self.stopping:
            raise HostError("The run is stopping.")
        try:
            before, after = await self.sim_thread.call(apply)
        except JournalFull as error:
            self.playback.halt(error)
            raise
        lines = lines_between(self.run.journal, before, after, MOST_LINES)
        await self.publish()
        return tuple(lines)

    async def publish(self) -> None:
        """Save the present, and show it."""
        if self.viewers and not self.stopping:
            await self._take_picture()
            self.broadcast()

    def broadcast(self, first: ClientConnection | None = None) -> None:
        """Show the last picture with today's status. `first` is shown it even if it is behind."""
        viewers = [viewer for viewer in self.viewers if viewer is first or not viewer.stalled]
        if not viewers or self.stopping:
            return
        status = self._reporter.status(self.picture.frame, len(self.viewers), self.detached)
        for viewer in viewers:
            frame = (viewer.past.picture if viewer.past else self.picture).frame
            own = replace(
                status, past=viewer.past is not None, following=viewer.following, seat=viewer.seat
            )
            viewer.show(replace(frame, status=own, turn=self.seats.turn(viewer)))

    def rewrite_log(self, viewer: ClientConnection) -> None:
        """Start this viewer's log afresh, at the moment that it sees."""
        picture = viewer.past.picture if viewer.past else self.picture
        viewer.log(lines_between(self.run.journal, 0, picture.seq, FIRST_LINES), reset=True)

    async def save(self) -> None:
        try:
            await self.sim_thread.call(self.run.simulation.commit)
        except JournalFull as error:
            self.playback.halt(error)

    async def pulse(self) -> None:
        """Once a second: what changes with no tick and no request."""
        if self.stopping:
            return
        if not is_run(self.run.folder):
            self.stop("The run's folder is gone.")
            return
        await self._door.open()
        self._pass_on_notices()
        if not self.viewers and not self.playback.paused:
            await self.save()
        await self.seats.review()
        self.broadcast()

    def describe_bug(self, error: BaseException) -> str:
        return (
            f"That failed because of a bug ({type(error).__name__}: {error}). "
            f"The details are in {self.run.folder / LOG_FILE}."
        )

    def _pass_on_notices(self) -> None:
        for notice in self.run.notices():
            self.notify(notice)

    async def _take_picture(self) -> None:
        async with self._publishing:
            try:
                picture = await self.sim_thread.call(self.sim_thread.picture)
            except JournalFull as error:
                if not isinstance(self.playback.trouble, JournalFull):
                    self.playback.halt(error)
                return
            if watching := [viewer for viewer in self.viewers if not viewer.past]:
                lines = lines_between(self.run.journal, self.picture.seq, picture.seq, MOST_LINES)
                for viewer in watching:
                    viewer.log(lines, reset=len(lines) == MOST_LINES)
            self.picture = picture

    async def _play(self) -> None:
        try:
            if not self.headless:
                await self._begun.wait()
            # Only now, so that the first frame need not wait for them.
            self.run.embedder.start()
            from agentlife.sim.host.scheduler import HostScheduler

            self._pass_on_notices()
            schedule = HostScheduler(self, polled=self.headless)
            try:
                await self.playback.play()
            finally:
                schedule.close()
        except Exception as error:
            log.exception("The world stopped")
            self.run.abandon()
            self.stop(self.describe_bug(error))


def _soon(loop: asyncio.AbstractEventLoop, function: Callable[[], None]) -> None:
    with suppress(RuntimeError):  # the loop has ended
        loop.call_soon_threadsafe(function)

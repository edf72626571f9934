"""A run and its viewers: it is changed, saved, and shown to whoever is attached."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from agentlife.sim.extend.manager import PluginStalled
from agentlife.sim.history.journal import JournalFull
from agentlife.sim.host.connection import ClientConnection
from agentlife.sim.host.playback import PlaybackController
from agentlife.sim.host.players import Players
from agentlife.sim.host.seen import last_seen, mark_seen
from agentlife.sim.host.sim_thread import SimulationThread
from agentlife.sim.host.status import Reporter
from agentlife.sim.protocol.errors import HostError
from agentlife.sim.protocol.frames import LogLine, Speed
from agentlife.sim.runs.run import Run
from agentlife.sim.service.consequences import ConsequenceTracker
from agentlife.sim.service.context import apply_change
from agentlife.sim.service.log import FIRST_LINES, MOST_LINES, lines_between
from agentlife.sim.world.events import Event

LOG_FILE = "host.log"
_KEPT_NOTICES = 10
_AWAY_MINUTES = 120  # of simulated time; the log still shows a shorter absence


class LiveRun:
    """What the handlers of requests may use of the host."""

    def __init__(
        self, run: Run, *, paused: bool = False, speed: Speed = "1", until: int | None = None
    ) -> None:
        self.run = run
        self.sim_thread = SimulationThread(run)
        self.committed = self.sim_thread.commit_frame()
        self.viewers: list[ClientConnection] = []
        self.headless = until is not None
        self.detached = False
        self.reason = ""  # why it stopped; empty when a headless run reached its end
        self.playback = PlaybackController(self, "full" if self.headless else speed, paused, until)
        self.players = Players(run, self.sim_thread, partial(self.command, follow=False))
        self.on_notice: Callable[[str], None] = lambda notice: None
        self.on_stop: Callable[[], None] = lambda: None
        self._reporter = Reporter(run, self.playback)
        self._unheard: list[str] = []
        self._seen: int | None = None
        self._publishing = asyncio.Lock()
        self._begun = asyncio.Event()
        self._stopped = asyncio.Event()

    @property
    def stopping(self) -> bool:
        return self._stopped.is_set()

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
        await self._commit_frame()
        self.detached = False
        viewer.following = next(iter(self.committed.frame.agents), "")
        seen, frame = last_seen(self.run.journal), self.committed.frame
        if not self.viewers and frame.scene.clock.minutes(frame.tick - seen) >= _AWAY_MINUTES:
            viewer.away_since = seen
        self.viewers.append(viewer)
        self.note_seen()
        self.rewrite_log(viewer)
        for notice in self._unheard:
            viewer.notify(notice)
        self._unheard = []
        self._pass_on_notices()
        self.broadcast()
        if not self.headless:
            await self.players.offer(viewer)
            self.broadcast()
        self._begun.set()

    async def leave(self, viewer: ClientConnection) -> None:
        if viewer not in self.viewers and not self.stopping:
            await self.players.release(viewer)  # a program may play without watching
        if viewer not in self.viewers:
            return
        self.note_seen()
        self.viewers.remove(viewer)
        if not self.stopping:
            if self.playback.directed and not self.viewers:
                self.playback.direct(False)  # or a model would spend at the hurried pace
            await self.players.release(viewer)
            self.stop_if_deserted()
            if self.headless and not self.viewers:
                self.playback.set_speed("full")
                self.playback.pause(False)
            self.broadcast()

    def note_seen(self) -> None:
        tick = self.committed.frame.tick
        if tick != self._seen and any(not viewer.stalled for viewer in self.viewers):
            self._seen = tick
            mark_seen(self.run.journal, tick)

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

        def apply() -> None:
            events = change()
            self.playback.note_change(events)
            if follow:
                self.playback.consequences = ConsequenceTracker(self.run.simulation.state, events)

        if self.stopping:
            raise HostError("The run is stopping.")
        try:
            lines = await self.sim_thread.call(partial(apply_change, self.run, apply))
        except JournalFull as error:
            self.playback.halt(error)
            raise
        except PluginStalled as error:
            self.run.abandon()
            self.stop(str(error))
            raise
        await self.publish()
        return lines

    async def publish(self) -> None:
        """Save the present, and show it."""
        if self.viewers and not self.stopping:
            await self._commit_frame()
            self.broadcast()

    def broadcast(self, first: ClientConnection | None = None) -> None:
        """Show the last saved frame, with the status now. `first` gets it even if it is behind."""
        viewers = [viewer for viewer in self.viewers if viewer is first or not viewer.stalled]
        if not viewers or self.stopping:
            return
        status = self._reporter.status(self.committed.frame, len(self.viewers), self.detached)
        for viewer in viewers:
            frame = (viewer.past.committed if viewer.past else self.committed).frame
            own = replace(
                status,
                past=viewer.past is not None,
                following=viewer.following,
                seat=viewer.playing,
                away_since=viewer.away_since,
            )
            viewer.show(
                replace(
                    frame, status=own, turn=self.players.turn(viewer, self.committed.frame.tick)
                )
            )

    def rewrite_log(self, viewer: ClientConnection) -> None:
        """Start this viewer's log afresh, at the moment that it sees."""
        committed = viewer.past.committed if viewer.past else self.committed
        viewer.log(lines_between(self.run.journal, 0, committed.seq, FIRST_LINES), reset=True)

    async def save(self) -> None:
        try:
            await self.sim_thread.call(self.run.simulation.commit)
        except JournalFull as error:
            self.playback.halt(error)

    def describe_failure(self, error: BaseException) -> str:
        if isinstance(error, PluginStalled):
            return str(error)
        return (
            f"That failed because of a bug ({type(error).__name__}: {error}). "
            f"The details are in {self.run.folder / LOG_FILE}."
        )

    def _pass_on_notices(self) -> None:
        for notice in self.run.notices():
            self.notify(notice)

    async def _commit_frame(self) -> None:
        async with self._publishing:
            try:
                committed = await self.sim_thread.call(self.sim_thread.commit_frame)
            except JournalFull as error:
                if not isinstance(self.playback.trouble, JournalFull):
                    self.playback.halt(error)
                return
            if watching := [viewer for viewer in self.viewers if not viewer.past]:
                lines = lines_between(
                    self.run.journal, self.committed.seq, committed.seq, MOST_LINES
                )
                for viewer in watching:
                    viewer.log(lines, reset=len(lines) == MOST_LINES)
            self.committed = committed

"""The host of one run: it listens for viewers, keeps the world moving, and closes the run."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from agentlife.sim.history.journal import JournalFull
from agentlife.sim.host.live import LiveRun
from agentlife.sim.host.server import SocketServer
from agentlife.sim.runs.registry import is_run
from agentlife.sim.story.cache import is_behind, keep_up

log = logging.getLogger(__name__)


class Host(LiveRun):
    """It takes over `run`, opened held, and closes it.

    With `until` it is headless: it goes at full speed to that tick, and ends at a halt. Otherwise
    it starts with its first viewer and ends with its last.
    """

    @cached_property
    def _server(self) -> SocketServer:
        return SocketServer(self)

    async def open(self) -> None:
        """Start to listen."""
        loop = asyncio.get_running_loop()
        self.run.human.on_change = lambda: _soon(loop, self.broadcast)
        await self._server.open()

    async def serve(self) -> None:
        """Run until stopped; then save, and close everything."""
        playing = asyncio.create_task(self._play())
        try:
            await self._stopped.wait()
        finally:
            self._stopped.set()
            self.note_seen()
            self._server.close()
            playing.cancel()
            await asyncio.wait([playing])
            self._pass_on_notices()
            self.on_stop()
            try:
                await self.sim_thread.call(self.run.close)
            except JournalFull as error:
                self.reason = str(error)
            self.sim_thread.close()
            await self._server.dismiss(self.reason or "The run has reached its end.")

    async def pulse(self) -> None:
        """Once a second: what changes with no tick and no request."""
        if self.stopping:
            return
        if not is_run(self.run.folder):
            self.stop("The run's folder is gone.")
            return
        await self._server.open()
        self._pass_on_notices()
        if not self.viewers and not self.playback.paused:
            await self.save()
        await self.players.review()
        self.broadcast()
        self.note_seen()
        if is_behind(self.run.journal):
            await asyncio.to_thread(keep_up, self.run.journal)

    async def _play(self) -> None:
        try:
            if not self.headless:
                await self._begun.wait()
            # Only now, so that the first frame need not wait for them.
            self.run.embedder.start()
            from agentlife.sim.host.scheduler import HostScheduler

            self._pass_on_notices()
            schedule = HostScheduler(self.run, self.playback, self.pulse, polled=self.headless)
            try:
                await self.playback.play()
            finally:
                schedule.close()
        except Exception as error:
            log.exception("The world stopped")
            self.run.abandon()
            self.stop(self.describe_failure(error))


def _soon(loop: asyncio.AbstractEventLoop, function: Callable[[], None]) -> None:
    with suppress(RuntimeError):  # the loop has ended
        loop.call_soon_threadsafe(function)

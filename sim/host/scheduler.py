"""What APScheduler does for a host: it grants ticks, polls the outside, and tidies up."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from agentlife.sim.host.playback import PlaybackController
from agentlife.sim.runs.run import Run
from agentlife.sim.threads import start

Job = Callable[[], Awaitable[object]]

_PULSE_SECONDS = 1
_FLUSH_SECONDS = 60
_COMPACT_SECONDS = 30 * 60

# A slow poll that is still going when the next is due is skipped, which is no news.
logging.getLogger("apscheduler.scheduler").setLevel(logging.ERROR)


class HostScheduler:
    def __init__(self, run: Run, playback: PlaybackController, pulse: Job, polled: bool) -> None:
        """With `polled`, the sources have just been polled and the first poll can wait."""
        self._playback = playback
        self._interval: float | None = None
        self._scheduler = AsyncIOScheduler(
            event_loop=asyncio.get_running_loop(),
            timezone=UTC,
            job_defaults={"misfire_grace_time": None},
        )
        self._every(_PULSE_SECONDS, pulse)
        self._every(_FLUSH_SECONDS, _aside(run.embedder.flush))
        # The first comes early, or a run that is only ever watched briefly would never have one.
        soon = datetime.now(UTC) + timedelta(seconds=1.5 * _FLUSH_SECONDS)
        self._every(_COMPACT_SECONDS, _aside(run.embedder.compact), next_run_time=soon)
        at_once = {} if polled else {"next_run_time": datetime.now(UTC)}
        for poll in run.plugin_manager.polls():
            self._every(poll.seconds, _aside(poll.run), name=poll.name, **at_once)
        self._scheduler.start()
        self._playback.on_new_pace = self._pace
        self._pace()

    def close(self) -> None:
        self._playback.on_new_pace = lambda: None
        self._scheduler.pause()
        self._scheduler.shutdown(wait=False)

    def _every(self, seconds: float, job: Job, **options: object) -> None:
        async def run() -> None:
            with suppress(asyncio.CancelledError):  # APScheduler would log its own shutdown
                await job()

        self._scheduler.add_job(run, "interval", seconds=seconds, **options)

    def _pace(self) -> None:
        interval = self._playback.pace.interval if self._playback.paced else None
        if interval == self._interval:
            return
        if self._interval:
            self._scheduler.remove_job("ticks")
        if interval:
            self._every(interval, self._playback.grant, id="ticks")
        self._interval = interval


def _aside(work: Callable[[], object]) -> Job:
    """On a thread of its own, so that a dead feed delays neither another job nor the exit."""
    return lambda: asyncio.shield(asyncio.wrap_future(start(work)))

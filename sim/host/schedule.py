"""What APScheduler does for a host: it grants ticks, polls the outside, and tidies up."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.asyncio import AsyncIOScheduler

if TYPE_CHECKING:
    from agentlife.sim.host.host import Host

_PULSE_SECONDS = 1
_FLUSH_SECONDS = 60
_COMPACT_SECONDS = 30 * 60

# A slow poll that is still going when the next is due is skipped, which is no news.
logging.getLogger("apscheduler.scheduler").setLevel(logging.ERROR)


class Schedule:
    def __init__(self, host: Host, polled: bool) -> None:
        """With `polled`, the sources have just been polled and the first poll can wait."""
        self._conductor = host.conductor
        self._interval: float | None = None
        self._scheduler = AsyncIOScheduler(
            event_loop=asyncio.get_running_loop(),
            timezone=UTC,
            executors={"slow": ThreadPoolExecutor(4)},
            job_defaults={"misfire_grace_time": None},
        )
        self._every(_PULSE_SECONDS, host.pulse)
        self._every(_FLUSH_SECONDS, host.run.embedder.flush, executor="slow")
        self._every(_COMPACT_SECONDS, host.run.embedder.compact, executor="slow")
        at_once = {} if polled else {"next_run_time": datetime.now(UTC)}
        for poll in host.run.toolbox.polls():
            self._every(poll.seconds, poll.run, executor="slow", name=poll.name, **at_once)
        self._scheduler.start()
        self._conductor.on_new_pace = self._pace
        self._pace()

    def close(self) -> None:
        self._conductor.on_new_pace = lambda: None
        self._scheduler.pause()
        self._scheduler.shutdown(wait=False)

    def _every(self, seconds: float, job: Callable[[], object], **options: object) -> None:
        self._scheduler.add_job(job, "interval", seconds=seconds, **options)

    def _pace(self) -> None:
        interval = self._conductor.pace.interval if self._conductor.paced else None
        if interval == self._interval:
            return
        if self._interval:
            self._scheduler.remove_job("ticks")
        if interval:
            self._every(interval, self._conductor.grant, id="ticks")
        self._interval = interval

"""Threads for slow answers. They are daemons, so that a hanging call never holds up an exit."""

import heapq
import itertools
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from agentlife.sim.threads import fulfil, start

_Result = TypeVar("_Result")


class PriorityThreadPool(Generic[_Result]):
    """Runs at most `size` jobs at once, those due soonest first."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._lock = threading.Lock()
        self._queue: list[tuple[int, int, Callable[[], _Result], Future[_Result]]] = []
        self._order = itertools.count()
        self._running = 0

    def submit(self, due: int, job: Callable[[], _Result]) -> Future[_Result]:
        future: Future[_Result] = Future()
        with self._lock:
            heapq.heappush(self._queue, (due, next(self._order), job, future))
            if self._running < self.size:
                self._running += 1
                start(self._work, "thinking")
        return future

    def _work(self) -> None:
        while True:
            with self._lock:
                if not self._queue or self._running > self.size:
                    self._running -= 1
                    return
                _, _, job, future = heapq.heappop(self._queue)
            fulfil(future, job)

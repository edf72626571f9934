"""Running code that may never return."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

T = TypeVar("T")


class Hung(Exception):
    pass


def start(work: Callable[[], T]) -> Future[T]:
    """Run on a daemon thread. An executor would wait at exit for work that hangs."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)
        except BaseException as error:  # sys.exit() in a plugin must not end the host
            future.set_exception(RuntimeError(repr(error)))

    threading.Thread(target=run, name="plugin", daemon=True).start()
    return future


def within(seconds: float, work: Callable[[], T]) -> T:
    future = start(work)
    if not wait([future], seconds).done:
        raise Hung(f"no answer in {seconds:g} s")
    return future.result()

"""Running code that may never return."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

T = TypeVar("T")


class Hung(Exception):
    pass


def start(work: Callable[[], T], name: str = "background") -> Future[T]:
    """Run on a daemon thread. An executor would wait at exit for work that hangs."""
    future: Future[T] = Future()
    threading.Thread(target=fulfil, args=(future, work), name=name, daemon=True).start()
    return future


def fulfil(future: Future[T], work: Callable[[], T]) -> None:
    """Do the work on this thread, unless its future has been cancelled."""
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)
        except BaseException as error:  # sys.exit() in a plugin must not end the host
            future.set_exception(RuntimeError(repr(error)))


def within(seconds: float, work: Callable[[], T]) -> T:
    future = start(work)
    if not wait([future], seconds).done:
        raise Hung(f"no answer in {seconds:g} s")
    return future.result()

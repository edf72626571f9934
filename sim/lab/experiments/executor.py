"""Where jobs run: the interface, and this machine's cores."""

import multiprocessing
import os
import signal
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Protocol

import msgspec

from agentlife.sim.lab.experiments.trial import Job, JobProgress, perform

_STOP = "stop"


class Executor(Protocol):
    """Each job ends with one piece of news that is not `running`, and its folder up to date."""

    @property
    def slots(self) -> int:
        """How many jobs can run at once."""

    def start(self, job: Job, folder: Path) -> None: ...

    def news(self, timeout: float) -> list[JobProgress]: ...

    def pause(self) -> None:
        """Ask every job to save and end."""

    def close(self) -> None: ...


def cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


class LocalExecutor:
    """A process and a pipe for each slot, so that one that dies takes only its own job along."""

    def __init__(self, slots: int | None = None) -> None:
        self.slots = slots or cores()
        self._processes: dict[Connection, BaseProcess] = {}
        self._busy: dict[Connection, str] = {}

    def start(self, job: Job, folder: Path) -> None:
        pipe = next((p for p in self._processes if p not in self._busy), None) or self._hire()
        self._busy[pipe] = job.trial.key
        with suppress(OSError):  # `news` will find it dead
            # As JSON, like a cluster's: pickle would make the journal spell out default values.
            pipe.send((msgspec.json.encode(job), folder))

    def news(self, timeout: float) -> list[JobProgress]:
        found = []
        for pipe in wait(list(self._busy), timeout):
            assert isinstance(pipe, Connection)
            try:
                news: JobProgress = pipe.recv()
            except (EOFError, OSError):
                self._dismiss(pipe)
                news = JobProgress(self._busy[pipe], "lost")
            if news.status != "running":
                del self._busy[pipe]
            found.append(news)
        return found

    def pause(self) -> None:
        for pipe in self._busy:
            with suppress(OSError):
                pipe.send(_STOP)

    def close(self) -> None:
        for pipe in list(self._processes):
            self._dismiss(pipe)

    def _hire(self) -> Connection:
        context = multiprocessing.get_context("spawn")  # LanceDB does not survive a fork
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs,), daemon=True)
        process.start()
        theirs.close()
        self._processes[ours] = process
        return ours

    def _dismiss(self, pipe: Connection) -> None:
        process = self._processes.pop(pipe)
        pipe.close()
        process.kill()
        process.join()


def _serve(pipe: Connection) -> None:
    """Works until the pipe closes, as it does however the experiment's process ends."""
    os.setpgid(0, 0)  # Ctrl+C is for the experiment's process, which pauses its jobs in order
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)

    def report(news: JobProgress) -> bool:
        try:
            pipe.send(news)
            return not pipe.poll()
        except OSError:
            return False

    with suppress(EOFError, OSError):
        while True:
            if (request := pipe.recv()) != _STOP:
                job, folder = msgspec.json.decode(request[0], type=Job), request[1]
                pipe.send(perform(job, folder, report))
    os._exit(0)  # without waiting for a call to a slow server

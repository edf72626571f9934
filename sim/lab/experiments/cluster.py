"""Jobs on a dask.distributed cluster. A run travels with its job, so no disk is shared."""

import logging
import shutil
import sqlite3
import tempfile
import uuid
from contextlib import closing, suppress
from importlib.metadata import version
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import msgspec

from agentlife.sim.history.journal import FILE_NAME
from agentlife.sim.lab.experiments.trial import Job, JobProgress, perform
from agentlife.sim.runs.lock import AlreadyLive, RunLock
from agentlife.worldmaps.atomic_write import replace_file
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import clean

# A job comes home this often, which bounds what is lost with a worker or with this process.
_CHECKPOINT_SECONDS = 300
_CONNECT_SECONDS = 10

Files = dict[str, bytes]


class ClusterLost(Exception):
    """The scheduler went away. What had come home is safe."""


class ClusterExecutor:
    def __init__(self, address: str, most: int | None = None) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError("--cluster needs Dask: pip install 'agentlife-tui[dask]'") from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError, TypeError) as error:
            raise InputError(
                f"No Dask scheduler answers at {clean(address, 200)} ({clean(str(error), 200)})."
            ) from None
        self._most = most
        self._topic = f"agentlife-{uuid.uuid4().hex}"
        self._inbox: SimpleQueue[tuple[str, JobProgress] | None] = SimpleQueue()
        self._jobs: dict[str, tuple[Any, Path, RunLock]] = {}
        self._client.subscribe_topic(self._topic, self._hear)

    @property
    def slots(self) -> int:
        """One for each worker: its threads would only take turns at the interpreter."""
        self._check()
        workers = len(self._client.nthreads())
        return min(workers, self._most or workers)

    def start(self, job: Job, folder: Path) -> None:
        key = job.trial.key
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = RunLock(folder)
        except AlreadyLive as error:
            self._inbox.put(("", JobProgress(key, "failed", trouble=str(error))))
            return
        request = msgspec.json.encode(msgspec.structs.replace(job, seconds=_CHECKPOINT_SECONDS))
        name = f"{key}-{uuid.uuid4().hex}"
        parcel = (request, _pack(folder), self._topic, name, version("agentlife-tui"))
        future = self._client.submit(_work, *parcel, key=name)
        future.add_done_callback(lambda _: self._inbox.put(None))
        self._jobs[key] = future, folder, lock

    def news(self, timeout: float) -> list[JobProgress]:
        self._check()
        heard = []
        with suppress(Empty):
            heard.append(self._inbox.get(timeout=timeout))
            while True:
                heard.append(self._inbox.get_nowait())
        # A task's last reports can arrive after its result.
        current = {"", *(future.key for future, _, _ in self._jobs.values())}
        found = [news for task, news in filter(None, heard) if task in current]
        return found + [
            self._collect(key) for key, job in list(self._jobs.items()) if job[0].done()
        ]

    def pause(self) -> None:
        from distributed import Event

        Event(self._topic, client=self._client).set()

    def close(self) -> None:
        with suppress(Exception):
            if self._jobs and self._client.status == "running":
                self.pause()
            self._client.close(timeout=_CONNECT_SECONDS)
        for _, _, lock in self._jobs.values():
            lock.close()

    def _check(self) -> None:
        if self._client.status != "running":
            raise ClusterLost("The Dask scheduler has gone away.")

    def _hear(self, event: tuple[float, dict[str, Any]]) -> None:
        self._inbox.put((event[1]["task"], msgspec.json.decode(event[1]["news"], type=JobProgress)))

    def _collect(self, key: str) -> JobProgress:
        future, folder, lock = self._jobs.pop(key)
        with closing(lock):
            try:
                news, files = future.result(timeout=60)
            except Exception as error:
                if future.status != "error" or type(error).__name__ == "KilledWorker":
                    return JobProgress(key, "lost")
                return JobProgress(key, "failed", trouble=clean(f"On the worker: {error!r}", 500))
            _unpack(files, folder)
            return msgspec.json.decode(news, type=JobProgress)


def _work(request: bytes, files: Files, topic: str, name: str, wanted: str) -> tuple[bytes, Files]:
    """Runs on a worker, in a folder of its own."""
    from distributed import Event, get_client, get_worker

    if (found := version("agentlife-tui")) != wanted:
        raise InputError(f"it has agentlife-tui {found}, and this machine has {wanted}.")
    job, worker, client = msgspec.json.decode(request, type=Job), get_worker(), get_client()
    # Dask repeats the task of a dead worker by itself, which would spend its share twice.
    if (begun := Event(name, client=client)).is_set():
        return msgspec.json.encode(JobProgress(job.trial.key, "lost")), {}
    begun.set()
    paused = Event(topic, client=client)

    def report(news: JobProgress) -> bool:
        try:
            worker.log_event(topic, {"task": name, "news": msgspec.json.encode(news).decode()})
            wanted_still = (
                name in worker.state.tasks and worker.state.tasks[name].state != "cancelled"
            )
            return wanted_still and not paused.is_set()
        except Exception:
            return False

    with tempfile.TemporaryDirectory(dir=worker.local_directory) as scratch:
        folder = Path(scratch, job.trial.key)
        _unpack(files, folder)
        return msgspec.json.encode(perform(job, folder, report)), _pack(folder)


def _pack(folder: Path) -> Files:
    """The journal is the truth, and the vectors keep a model's embeddings exactly as they were."""
    if (folder / FILE_NAME).is_file():
        with suppress(sqlite3.Error), closing(sqlite3.connect(folder / FILE_NAME)) as journal:
            journal.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    files = (
        f for f in folder.rglob("*") if f.is_file() and (f.parent != folder or f.name == FILE_NAME)
    )
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def _unpack(files: Files, folder: Path) -> None:
    if not files:
        return
    folder.mkdir(parents=True, exist_ok=True)
    for stale in filter(Path.is_dir, list(folder.iterdir())):
        shutil.rmtree(stale)
    for name, content in files.items():
        path = (folder / name).resolve()
        if path.is_relative_to(folder.resolve()):
            path.parent.mkdir(parents=True, exist_ok=True)
            replace_file(path, content)

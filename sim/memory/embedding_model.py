"""A sentence-transformers model, kept with torch and LanceDB in a process of its own."""

import subprocess
import sys
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

import numpy as np

from agentlife.sim.memory.vectors import Vectors
from agentlife.sim.memory.worker_messages import Message, receive, send

_KEPT_VECTORS = 8192
_WORTH_A_PASS = 300  # characters; expected texts wait for so many, since a pass has a fixed cost
_CLOSE_SECONDS = 30


class EmbedderUnavailable(Exception):
    """The embedding model cannot be had. The message names the cause."""


class ModelEmbeddings:
    """The worker's store has every vector; the ones in recent use are kept here too."""

    def __init__(self, name: str, store: Path | None) -> None:
        self.name = name
        self._store = store
        self._worker = _Worker(name, store)
        self._recent: OrderedDict[str, bytes] = OrderedDict()
        self._expected: deque[str] = deque()
        self._announced = 0  # characters
        self._lock = threading.Lock()
        self._closed = False

    def vectors(self, texts: Sequence[str]) -> Vectors:
        with self._lock:
            self.wait()
            recent = self._recent
            if missing := [text for text in dict.fromkeys(texts) if text not in recent]:
                self._fetch(missing)
            for text in texts:
                recent.move_to_end(text)
            rows = np.frombuffer(b"".join(recent[text] for text in texts), np.float16)
            while len(recent) > _KEPT_VECTORS:
                recent.popitem(last=False)
            return rows.reshape(len(texts), self._worker.dimensions).astype(np.float32)

    def stock_vectors(self, texts: Sequence[str]) -> Vectors:
        with self._lock:
            rows = np.frombuffer(self._ask(Message("stock", tuple(texts))).vectors, np.float16)
            return rows.reshape(len(texts), self._worker.dimensions).astype(np.float32)

    def expect(self, texts: Sequence[str]) -> None:
        new = [text for text in texts if text not in self._recent]
        self._expected += new
        self._announced += sum(map(len, new))
        if self._announced >= _WORTH_A_PASS and self.ready() and self._lock.acquire(blocking=False):
            try:
                self._worker.tell(Message("expect", expected=self._take_expected()))
            finally:
                self._lock.release()

    def nearest(self, query: str, texts: Sequence[str], count: int) -> Sequence[str] | None:
        vector = self.vectors([query]).astype(np.float16).tobytes()
        with self._lock:
            return self._ask(Message("nearest", tuple(texts), vector, count=count)).texts or None

    def ready(self) -> bool:
        return self._worker.settled.is_set()

    def status(self) -> str:
        return self._worker.status()

    def wait(self) -> None:
        self._worker.wait()

    def flush(self) -> None:
        self._tidy(Message("flush"))

    def compact(self) -> None:
        self._tidy(Message("compact"))

    def close(self) -> None:
        self._closed = True
        self._worker.close()

    def _tidy(self, message: Message) -> None:
        # The store is a cache: a worker that is loading or gone has nothing that must be saved.
        if self.ready():
            with self._lock, suppress(EmbedderUnavailable):
                self._worker.ask(message)

    def _ask(self, request: Message) -> Message:
        try:
            return self._worker.ask(request)
        except EmbedderUnavailable:
            if self._closed:
                raise
            self._worker.close()
            self._worker = _Worker(self.name, self._store)
            return self._worker.ask(request)

    def _take_expected(self) -> tuple[str, ...]:
        self._announced = 0
        return tuple(self._expected.popleft() for _ in range(len(self._expected)))

    def _fetch(self, texts: list[str]) -> None:
        reply = self._ask(Message("embed", tuple(texts), expected=self._take_expected()))
        size = 2 * self._worker.dimensions
        for row, text in enumerate(reply.texts):
            self._recent[text] = reply.vectors[row * size : (row + 1) * size]


class _Worker:
    """The process ends when its input closes, so it never outlives this one."""

    def __init__(self, name: str, store: Path | None) -> None:
        self.settled = threading.Event()
        self.dimensions = 0
        self._name = name
        self._started = time.monotonic()
        self._doing = f"loading {name.rstrip('/').rpartition('/')[2]}"
        self._failure = ""
        self._replies: SimpleQueue[Message] = SimpleQueue()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker", name, str(store or "")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        threading.Thread(target=self._listen, name="embedder", daemon=True).start()

    def status(self) -> str:
        if self.settled.is_set():
            return self._doing if self.dimensions else self._failure
        return f"{self._doing} ({time.monotonic() - self._started:.0f} s)"

    def wait(self) -> None:
        self.settled.wait()
        if not self.dimensions:
            raise EmbedderUnavailable(self._failure)

    def tell(self, message: Message) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):
            send(self._process.stdin, message)

    def ask(self, message: Message) -> Message:
        self.wait()
        if not self._failure:
            self.tell(message)
            if (reply := self._replies.get()).kind == "done":
                return reply
        raise EmbedderUnavailable(self._failure)

    def close(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        try:
            self._process.wait(_CLOSE_SECONDS if self.dimensions else 0)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _listen(self) -> None:
        assert self._process.stdout
        cause = "its process ended"
        with self._process.stdout as pipe:
            while message := receive(pipe):
                if message.kind == "status":
                    self._doing = message.note
                elif message.kind == "ready":
                    self._doing, self.dimensions = message.note, message.dimensions
                    self.settled.set()
                elif message.kind == "failed":
                    cause = message.note
                    break
                else:
                    self._replies.put(message)
        self._failure = f"The embedding model {self._name} is unavailable: {cause}."
        self._replies.put(Message("failed"))
        self.settled.set()

"""Batches texts for a model, and embeds ahead of need."""

import os
import threading
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from agentlife.sim.memory.transformer import Model

_THREADS = 2  # each runs whole batches, which are too small to share between cores
_BATCH_BYTES = 600  # enough to spread a pass's fixed cost, and soon over when a text is needed
_SHARED_BYTES = 100  # what is waited for takes others along only while that is nearly free


class Encoder:
    """Embeds on threads of its own: first what is needed, then what is expected."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._queued: dict[str, int] = {}  # with their sizes
        self._known: set[str] = set()  # queued, running or done
        self._needed: set[str] = set()
        self._done: dict[str, bytes] = {}
        self._failure: Exception | None = None
        self._changed = threading.Condition()
        for _ in range(min(os.cpu_count() or 1, _THREADS)):
            threading.Thread(target=self._work, daemon=True).start()

    def collect(self, needed: Sequence[str], expected: Iterable[str] = ()) -> dict[str, bytes]:
        """Wait for `needed`, and hand over every vector that is finished. For one thread only."""
        new = [text for text in dict.fromkeys([*needed, *expected]) if text not in self._known]
        with self._changed:
            self._queued |= {text: len(text.encode(errors="replace")) for text in new}
            self._known.update(new)
            self._needed = set(needed) - self._done.keys()
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._failure or not self._needed)
            if self._failure:
                raise self._failure
            done, self._done = self._done, {}
            self._known -= done.keys()
        return done

    def _next_batch(self) -> list[str]:
        queued = self._queued
        urgent = self._needed & queued.keys()
        batch, size = dict[str, None](), 0
        for text in chain(urgent, queued):
            if size >= (_BATCH_BYTES if text in urgent or not urgent else _SHARED_BYTES):
                break
            if text not in batch:
                batch[text], size = None, size + queued[text]
        for text in batch:
            del queued[text]
        return list(batch)

    def _work(self) -> None:
        while not self._failure:
            with self._changed:
                batch = self._changed.wait_for(self._next_batch)
            found = {}
            try:
                found = dict(
                    zip(batch, map(bytes, self._model.embed(batch).astype(np.float16)), strict=True)
                )
            except Exception as error:
                self._failure = error
            with self._changed:
                self._done |= found
                self._needed -= found.keys()
                self._changed.notify_all()

"""Running a sentence-transformers model so that a text's vector never depends on its batch."""

import os
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from agentlife.sim.memory.vectors import Vectors, snapped

_THREADS = 2  # each runs whole batches, which are too small to share between cores
_BATCH = 32
_EARLY_BATCH = 6  # texts that are not needed yet wait for this many, and hold up no others for long
_PADDING = 8
_PROBES = [f"She reads{' on' * n}." for n in (1, 2, 3)] * 4


class Model:
    """In bfloat16 if the CPU has that and the model passes a check in it, or else in float32.

    Padding can change a text's last digits, so a text is padded by its own length alone, and only
    texts of one padded length share a batch.
    """

    def __init__(self, model: Any) -> None:
        self._model = model
        self._fast = False
        exact = self.embed(_PROBES[:3])
        self.dimensions = exact.shape[1]
        if os.environ.get("AGENTLIFE_PRECISION") == "float32" or not _has_bfloat16():
            return
        weights, self._fast = model.state_dict(), True
        with suppress(RuntimeError, TypeError, ValueError, LookupError):
            model.bfloat16()
            alone = np.concatenate([self.embed([text]) for text in _PROBES[:3]])
            if (self.embed(_PROBES)[:3] == alone).all() and (alone * exact).sum(1).min() > 0.99:
                return
        self._fast = False
        model.float().load_state_dict(weights)

    def fingerprint(self) -> bytes:
        """It differs wherever the vectors do: with other weights, precision or arithmetic."""
        return self.embed(_PROBES[:3]).tobytes()

    def lengths(self, texts: list[str]) -> list[int]:
        mask = self._model.preprocess(texts).get("attention_mask")
        lengths = [0] * len(texts) if mask is None else mask.sum(dim=1).tolist()
        return [length + -length % _PADDING for length in lengths] if self._fast else lengths

    def embed(self, texts: list[str]) -> Vectors:
        if not self._fast:
            return snapped(self._model.encode(texts, show_progress_bar=False))
        import torch

        features = self._model.preprocess(texts)
        padding = (0, -features["attention_mask"].shape[1] % _PADDING)
        for name, value in list(features.items()):
            if torch.is_tensor(value):
                features[name] = torch.nn.functional.pad(value, padding)
        with torch.inference_mode():
            return snapped(self._model(features)["sentence_embedding"].float().numpy())


def _has_bfloat16() -> bool:
    with suppress(OSError):
        return "avx512_bf16" in Path("/proc/cpuinfo").read_text()
    return False


class Encoder:
    """Embeds on threads of its own: first what is needed, then what is expected."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._queued: dict[int, dict[str, None]] = {}  # by length in tokens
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
        parts = (new[start : start + 512] for start in range(0, len(new), 512))
        lengths = [length for part in parts for length in self._model.lengths(part)]
        with self._changed:
            for text, length in zip(new, lengths, strict=True):
                self._queued.setdefault(length, {})[text] = None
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
        """Empty if nothing is worth a pass through the model yet."""
        urgent = {n: self._needed & texts.keys() for n, texts in self._queued.items()}
        if not urgent:
            return []
        length = max(urgent, key=lambda n: (len(urgent[n]) * (n + 1), len(self._queued[n])))
        texts = self._queued[length]
        batch = list(urgent[length])[:_BATCH]
        if not batch and len(texts) >= _EARLY_BATCH:
            batch = list(islice(texts, 2 * _EARLY_BATCH))
        for text in batch:
            del texts[text]
        return batch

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

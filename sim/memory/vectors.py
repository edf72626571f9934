"""Vectors whose dot products are exact, and a table with one of them for each distinct text."""

import threading

import numpy as np
from numpy.typing import NDArray

from agentlife.sim.memory.protocol import Embeddings

Vectors = NDArray[np.float32]

_GRID = 2048
_EMBED_BATCH = 512
_GATHER_ROWS = 256


def snapped(vectors: NDArray[np.floating]) -> Vectors:
    """Unit vectors with every component a multiple of 1/2048.

    Each partial sum of a dot product is then a multiple of 2**-22 below 2, which float32 holds
    exactly. So a score never depends on the order, batch or thread in which BLAS adds it up.
    """
    wide = vectors.astype(np.float64)
    lengths = np.sqrt((wide * wide).sum(axis=-1, keepdims=True))
    grid: Vectors = np.rint(wide * (_GRID / np.maximum(lengths, 1e-12))).astype(np.float32)
    grid /= _GRID
    return grid


class VectorTable:
    """One thread adds texts, and any may score them. They are read when first scored."""

    def __init__(self, embeddings: Embeddings) -> None:
        self.embeddings = embeddings
        self.texts: list[str] = []
        self._rows: dict[str, int] = {}
        self._matrix: Vectors = np.empty((0, 0), np.float32)
        self._filled = np.zeros(0, np.bool_)
        self._end = 0  # no row from here on is filled
        self._lock = threading.Lock()

    def row(self, text: str) -> int:
        row = self._rows.setdefault(text, len(self.texts))
        if row == len(self.texts):
            self.texts.append(text)
            self.embeddings.expect((text,))
        return row

    def similarities(self, query: str, rows: NDArray[np.int32]) -> Vectors:
        """The cosine of `query` with the text in each of `rows`."""
        needed = int(rows.max()) + 1
        if needed > self._end or not self._filled.take(rows).all():
            self._fill(rows, needed, query)
        matrix = self._matrix[:needed]
        vector = self.embeddings.vectors([query])[0]
        if len(rows) * 2 > needed:
            scores: Vectors = (matrix @ vector).take(rows)
            return scores
        # Gathering a little at a time keeps the copies in the processor's cache.
        scores = np.empty(len(rows), np.float32)
        for start in range(0, len(rows), _GATHER_ROWS):
            part = slice(start, start + _GATHER_ROWS)
            np.dot(matrix.take(rows[part], axis=0), vector, out=scores[part])
        return scores

    def _fill(self, rows: NDArray[np.int32], end: int, query: str) -> None:
        """Other people's texts are left, so that they can be embedded meanwhile and in batches."""
        with self._lock:
            known = rows[rows < self._end]
            missing = [*known[~self._filled[known]].tolist(), *rows[rows >= self._end].tolist()]
            for start in range(0, len(missing), _EMBED_BATCH):
                part = missing[start : start + _EMBED_BATCH]
                batch = self.embeddings.vectors([query, *(self.texts[row] for row in part)])[1:]
                if end > len(self._matrix):
                    self._grow(8 * end, batch.shape[1])
                self._matrix[part], self._filled[part] = batch, True
                self._end = max(self._end, end)

    def _grow(self, size: int, dimensions: int) -> None:
        """Rows that were never written take no RAM, so it grows in rare, large steps."""
        matrix, filled = np.zeros((size, dimensions), np.float32), np.zeros(size, np.bool_)
        if end := self._end:
            matrix[:end], filled[:end] = self._matrix[:end], self._filled[:end]
        self._matrix, self._filled = matrix, filled

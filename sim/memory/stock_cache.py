"""The vectors of the product's own lists of texts, kept in the user's cache folder for all runs."""

import os
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import platformdirs


class StockCache:
    """One file for each model and list. It only spares work: a bad one is made again."""

    def __init__(self, model: str, fingerprint: bytes, row_bytes: int) -> None:
        self._folder = platformdirs.user_cache_path("agentlife-tui") / "vectors"
        self._model = sha256(os.fsencode(model) + fingerprint).digest()
        self._row_bytes = row_bytes

    def read(self, texts: Sequence[str]) -> bytes | None:
        try:
            data = self._file(texts).read_bytes()
        except OSError:
            return None
        size = len(texts) * self._row_bytes
        return data[:size] if data[size:] == sha256(data[:size]).digest() else None

    def write(self, texts: Sequence[str], vectors: bytes) -> None:
        file = self._file(texts)
        draft = file.with_suffix(f".{os.getpid()}")
        with suppress(OSError):
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                draft.write_bytes(vectors + sha256(vectors).digest())
                draft.replace(file)
            finally:
                draft.unlink(missing_ok=True)

    def _file(self, texts: Sequence[str]) -> Path:
        return self._folder / sha256(self._model + "\n".join(texts).encode()).hexdigest()[:32]

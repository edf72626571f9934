"""A run's vectors in LanceDB: a table for each model, with a row for each distinct text."""

import fcntl
import re
import shutil
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import IO, Any
from warnings import catch_warnings

import lancedb
import numpy as np
import pyarrow as pa

_SAVE_BATCH = 2000


class VectorStore:
    """A cache: what is missing or damaged is embedded again, and a failed write waits.

    The first process to open a folder writes to it, and any other only reads.
    """

    def __init__(self, folder: Path | None, model: str, dimensions: int) -> None:
        self._folder = folder
        self._name = re.sub(r"[^A-Za-z0-9_-]+", "-", model).strip("-")[-80:] or "model"
        self._schema = pa.schema(
            [("text", pa.string()), ("vector", pa.list_(pa.float16(), dimensions))],
            metadata={"model": model},
        )
        self._dimensions = dimensions
        self._vectors: dict[str, bytes] = {}
        self._unsaved: list[str] = []
        self._table: Any = None
        self._lock: IO[str] | None = None
        self._writer = folder is not None and self._claim(folder)
        if folder is not None and folder.exists():
            self._load(folder)

    def __contains__(self, text: str) -> bool:
        return text in self._vectors

    def __getitem__(self, text: str) -> bytes:
        return self._vectors[text]

    def add(self, text: str, vector: bytes) -> None:
        self._vectors[text] = vector
        self._unsaved.append(text)
        if len(self._unsaved) % _SAVE_BATCH == 0:
            self.flush()

    def flush(self) -> None:
        folder = self._folder
        # A run that was deleted or moved meanwhile must not come back as a folder of vectors.
        if not self._writer or folder is None or not folder.parent.is_dir():
            return
        if self._table is not None and not self._path(folder).is_dir():
            self._start_again(folder)
        if not self._unsaved:
            return
        try:
            if self._table is None:
                self._table = lancedb.connect(folder).create_table(
                    self._name, schema=self._schema, mode="overwrite"
                )
            flat = np.frombuffer(
                b"".join(map(self._vectors.__getitem__, self._unsaved)), np.float16
            )
            vectors = pa.FixedSizeListArray.from_arrays(pa.array(flat), self._dimensions)
            self._table.add(pa.table([self._unsaved, vectors], schema=self._schema))
            self._unsaved = []
        except (OSError, RuntimeError, ValueError):
            self._start_again(folder)

    def compact(self) -> None:
        self.flush()
        if self._writer and self._table is not None:
            # Lance warns of readers with old handles, but these read everything on opening.
            with suppress(OSError, RuntimeError, ValueError), catch_warnings(action="ignore"):
                self._table.optimize(cleanup_older_than=timedelta(0))

    def close(self) -> None:
        self.flush()
        if self._lock:
            self._lock.close()

    def _claim(self, folder: Path) -> bool:
        try:
            self._lock = folder.with_suffix(".lock").open("w")
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return False
        return True

    def _path(self, folder: Path) -> Path:
        return folder / f"{self._name}.lance"

    def _load(self, folder: Path) -> None:
        if folder.is_dir() and not self._path(folder).exists():
            return
        try:
            self._table = lancedb.connect(folder).open_table(self._name)
            for batch in self._table.to_arrow().to_batches():
                flat = batch["vector"].flatten().to_numpy()
                rows = flat.reshape(len(batch), self._dimensions)
                # Lance has no checksums, but a damaged vector is no longer of unit length.
                if not np.allclose(np.linalg.norm(rows.astype(np.float32), axis=1), 1, atol=0.002):
                    raise ValueError("damaged vectors")
                self._vectors.update(zip(batch["text"].to_pylist(), map(bytes, rows), strict=True))
        except BaseException:  # Lance reports some damage as a Rust panic, which is no Exception.
            self._vectors.clear()
            self._start_again(folder)

    def _start_again(self, folder: Path) -> None:
        self._table, self._unsaved = None, list(self._vectors)
        if self._writer:
            shutil.rmtree(self._path(folder), ignore_errors=True)
            if folder.is_file():
                folder.unlink()

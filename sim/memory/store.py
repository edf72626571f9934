"""A run's vectors in LanceDB: a table for each model, with a row for each distinct text."""

import fcntl
import re
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import IO, Any
from warnings import catch_warnings

import lancedb
import numpy as np
import pyarrow as pa
from lancedb.expr import col

_SAVE_BATCH = 2000


class VectorStore:
    """A cache: what is missing or damaged is embedded again, and a failed write waits.

    Only the texts are kept in memory, and vectors are read as they are needed.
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
        self._rows: dict[str, int] = {}
        self._size = 0
        self._unsaved: dict[str, bytes] = {}
        self._table: Any = None
        self._lock: IO[str] | None = None
        self._writer = folder is not None and self._claim(folder)
        if folder is not None and folder.exists():
            self._load(folder)

    def __contains__(self, text: str) -> bool:
        return text in self._rows or text in self._unsaved

    def read(self, texts: Sequence[str]) -> dict[str, bytes]:
        """The vectors of those texts that it has."""
        found = {text: self._unsaved[text] for text in texts if text in self._unsaved}
        if saved := {text for text in texts if text in self._rows}:
            try:
                rows = self._table.take_offsets(sorted(self._rows[t] for t in saved)).to_arrow()
                flat = rows["vector"].combine_chunks().flatten().to_numpy()
                vectors = flat.reshape(len(rows), self._dimensions)
                # Lance has no checksums, but a damaged vector is no longer of unit length.
                lengths = np.linalg.norm(vectors.astype(np.float32), axis=1)
                names = rows["text"].to_pylist()
                if set(names) != saved or not np.allclose(lengths, 1, atol=0.002):
                    raise ValueError("damaged vectors")
                found.update(zip(names, map(bytes, vectors), strict=True))
            except BaseException:  # Lance reports some damage as a panic, which is no Exception.
                self._start_again()
        return found

    def nearest(self, vector: bytes, texts: Sequence[str], count: int) -> list[str]:
        """The best `count` of `texts`, by a flat search. Empty unless the table has them all."""
        self.flush()
        if not all(text in self._rows for text in texts):
            return []
        try:
            search = self._table.search(np.frombuffer(vector, np.float16).astype(np.float32))
            search = search.distance_type("dot").where(col("text").isin(list(texts)))
            rows = search.select(["text", "_distance"]).limit(count).to_arrow()
        except BaseException:
            return []
        found: list[str] = rows["text"].to_pylist()
        return found if len(set(found)) == min(count, len(texts)) else []

    def add(self, vectors: Mapping[str, bytes]) -> None:
        before = len(self._unsaved)
        self._unsaved.update((text, v) for text, v in vectors.items() if text not in self._rows)
        if len(self._unsaved) // _SAVE_BATCH > before // _SAVE_BATCH:
            self.flush()

    def flush(self) -> None:
        folder = self._folder
        # A run that was deleted or moved meanwhile must not come back as a folder of vectors.
        if not self._writer or folder is None or not folder.parent.is_dir():
            return
        if self._table is not None and not self._path(folder).is_dir():
            self._start_again()
        if not self._unsaved:
            return
        try:
            if self._table is None:
                self._table = lancedb.connect(folder).create_table(
                    self._name, schema=self._schema, mode="overwrite"
                )
            flat = np.frombuffer(b"".join(self._unsaved.values()), np.float16)
            vectors = pa.FixedSizeListArray.from_arrays(pa.array(flat), self._dimensions)
            self._table.add(pa.table([list(self._unsaved), vectors], schema=self._schema))
            self._index(list(self._unsaved))
            self._unsaved = {}
        except (OSError, RuntimeError, ValueError):
            self._load(folder)  # a full disk keeps what is saved, and damage starts it again

    def compact(self) -> None:
        self.flush()
        if self._writer and self._folder and self._table is not None:
            # Lance warns of readers with old handles, but these just embed the texts again.
            with suppress(OSError, RuntimeError, ValueError), catch_warnings(action="ignore"):
                self._table.optimize(cleanup_older_than=timedelta(0))
            self._load(self._folder)  # rows may have moved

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
            texts = self._table.search().select(["text"]).limit(None).to_arrow()["text"]
            self._rows, self._size = {}, 0
            self._index(texts.to_pylist())
        except BaseException:
            self._start_again()

    def _index(self, texts: list[str]) -> None:
        self._rows.update((text, row) for row, text in enumerate(texts, self._size))
        self._size += len(texts)

    def _start_again(self) -> None:
        self._table, self._rows, self._size = None, {}, 0
        if self._writer and (folder := self._folder):
            shutil.rmtree(self._path(folder), ignore_errors=True)
            if folder.is_file():
                folder.unlink()

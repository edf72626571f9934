"""A run's embedder, which is fixed before the first tick and stays the same ever after."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence

from agentlife.sim.history.journal import Journal
from agentlife.sim.memory.embeddings import LEXICAL, EmbedderUnavailable, open_embeddings
from agentlife.sim.memory.vectors import Vectors

_KEY = "embeddings"


def fixed_embeddings(journal: Journal) -> str | None:
    name: str | None = journal.get(_KEY)
    return name


class RunEmbedder:
    """Until the journal names its embedder, a model that cannot be had gives way to `lexical`."""

    def __init__(
        self, journal: Journal, wanted: str | None, language: str, announce: Callable[[str], None]
    ) -> None:
        fixed = fixed_embeddings(journal)
        self._journal = journal
        self._language = language
        self._announce = announce
        self._fixed = fixed is not None
        self._closed = False
        self._inner = open_embeddings(fixed or wanted, language, journal.folder)
        self._lock = threading.Lock()

    @property
    def name(self) -> str:
        return self._inner.name

    def vectors(self, texts: Sequence[str]) -> Vectors:
        self.wait()
        return self._inner.vectors(texts)

    def expect(self, texts: Sequence[str]) -> None:
        self._inner.expect(texts)

    def ready(self) -> bool:
        return self._inner.ready()

    def status(self) -> str:
        return self._inner.status()

    def wait(self) -> None:
        """Block until it can embed. Raises EmbedderUnavailable only once it is fixed."""
        if self._fixed:
            self._inner.wait()
            return
        with self._lock:
            try:
                self._inner.wait()
            except EmbedderUnavailable as error:
                if self._closed:
                    raise
                self._inner.close()
                self._inner = open_embeddings(LEXICAL)
                self._announce(f"{error} This run uses lexical embeddings instead.")
            if not self._fixed:
                self._journal.put(_KEY, self.name)
                self._fixed = True

    def retry(self) -> None:
        """Load the model afresh, after it failed."""
        self._inner.close()
        self._inner = open_embeddings(self.name, self._language, self._journal.folder)

    def flush(self) -> None:
        self._inner.flush()

    def compact(self) -> None:
        self._inner.compact()

    def close(self) -> None:
        self._closed = True
        self._inner.close()

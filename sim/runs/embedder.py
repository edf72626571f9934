"""A run's embedder, which is fixed before the first tick and stays the same ever after."""

import threading
from collections.abc import Callable, Sequence

from agentlife.sim.history.journal import Journal
from agentlife.sim.memory.embedding_model import EmbedderUnavailable
from agentlife.sim.memory.embeddings import LEXICAL, Embedder, default_model, open_embeddings
from agentlife.sim.memory.vectors import Vectors

_KEY = "embeddings"


class RunEmbedder:
    """Until the journal names its embedder, a model that cannot be had gives way to `lexical`."""

    def __init__(
        self, journal: Journal, wanted: str | None, language: str, announce: Callable[[str], None]
    ) -> None:
        fixed = journal.get(_KEY)
        self._journal = journal
        self._language = language
        self._announce = announce
        self.fixed = fixed is not None
        self._closed = False
        self._opened: Embedder | None = None
        self._opening, self._fixing = threading.Lock(), threading.Lock()
        self.name = fixed or wanted or default_model(language)
        if self.name.casefold() == LEXICAL:
            self.name = LEXICAL
            self.start()

    def start(self) -> Embedder:
        """Begin to load, in the background. First use does so too."""
        if self._opened is None:
            with self._opening:
                if self._closed:
                    raise EmbedderUnavailable("The run is closing.")
                self._opened = self._opened or self._open()
        return self._opened

    def vectors(self, texts: Sequence[str]) -> Vectors:
        self.wait()
        return self.start().vectors(texts)

    def stock_vectors(self, texts: Sequence[str]) -> Vectors:
        self.wait()
        return self.start().stock_vectors(texts)

    def expect(self, texts: Sequence[str]) -> None:
        if self._opened:
            self._opened.expect(texts)

    def nearest(self, query: str, texts: Sequence[str], count: int) -> Sequence[str] | None:
        self.wait()
        return self.start().nearest(query, texts, count)

    def ready(self) -> bool:
        return self._opened is not None and self._opened.ready()

    def status(self) -> str:
        return self._opened.status() if self._opened else "loading"

    def wait(self) -> None:
        """Block until it can embed. Raises EmbedderUnavailable only once it is fixed."""
        if self.fixed:
            self.start().wait()
            return
        with self._fixing:
            try:
                self.start().wait()
            except EmbedderUnavailable as error:
                if self._closed:
                    raise
                self.name = LEXICAL
                self.retry()
                self._announce(f"{error} This run uses lexical embeddings instead.")
            if not self.fixed:
                self._journal.put(_KEY, self.name)
                self.fixed = True

    def retry(self) -> None:
        """Load it afresh, after it failed."""
        self.start().close()
        self._opened = self._open()

    def flush(self) -> None:
        if self._opened:
            self._opened.flush()

    def compact(self) -> None:
        if self._opened:
            self._opened.compact()

    def close(self) -> None:
        self._closed = True
        if self._opened:
            self._opened.close()

    def _open(self) -> Embedder:
        return open_embeddings(self.name, self._language, self._journal.folder)

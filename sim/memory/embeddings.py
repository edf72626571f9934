"""Choosing and opening a run's embedder."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from agentlife.sim.memory.embedding_model import ModelEmbeddings
from agentlife.sim.memory.lexical import lexical_vectors
from agentlife.sim.memory.protocol import Embeddings
from agentlife.sim.memory.vectors import Vectors
from agentlife.sim.text.languages import LANGUAGES, Language
from agentlife.sim.text.messages import base_code

LEXICAL = "lexical"
VECTORS_FOLDER = "vectors.lancedb"


class Embedder(Embeddings, Protocol):
    """Embeddings, and the handles for whoever opened them."""

    def ready(self) -> bool:
        """Whether `wait` would return or raise at once. Never blocks."""

    def status(self) -> str:
        """What it is busy with or why it failed, for a status line. Empty when all is well."""

    def wait(self) -> None:
        """Block until it can embed. Raises EmbedderUnavailable with the cause."""

    def flush(self) -> None:
        """Save the new vectors."""

    def compact(self) -> None:
        """Save the new vectors, and merge the small files that saving leaves."""

    def close(self) -> None: ...


def default_model(language: str) -> str:
    return f"sentence-transformers/{LANGUAGES.get(base_code(language), Language).embedding_model}"


def open_embeddings(
    name: str | None, language: str = "en", folder: str | os.PathLike[str] | None = None
) -> Embedder:
    """Returns at once; a model loads in the background. With no `name`, the language's default.

    `folder` is the run's. Without one, nothing is saved.
    """
    if name and name.lower() == LEXICAL:
        return _Lexical()
    store = None if folder is None else Path(folder).absolute() / VECTORS_FOLDER
    return ModelEmbeddings(name or default_model(language), store)


class _Lexical:
    name = LEXICAL

    def vectors(self, texts: Sequence[str]) -> Vectors:
        return lexical_vectors(texts)

    stock_vectors = vectors

    def expect(self, texts: Sequence[str]) -> None:
        """Batches are no faster here."""

    def nearest(self, query: str, texts: Sequence[str], count: int) -> None:
        """There is no store to search."""

    def ready(self) -> bool:
        return True

    def status(self) -> str:
        return ""

    def wait(self) -> None:
        """There is nothing to load."""

    def flush(self) -> None:
        """These vectors are quicker to make again than to read back."""

    compact = close = flush

"""What a mind may do with memories and embeddings."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from agentlife.sim.world.records import Memory, Recalled

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Embeddings(Protocol):
    """Unit vectors for texts. Each distinct text is embedded once and kept. Safe across threads."""

    @property
    def name(self) -> str:
        """`lexical`, or the model's name."""

    def ready(self) -> bool:
        """False while asking for vectors would wait for a model to load."""

    def vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row a text."""

    def stock_vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """As `vectors`, for a list that is the same in every run, and is kept outside them all."""

    def expect(self, texts: Sequence[str]) -> None:
        """Announce texts that will be needed soon, so that they can be embedded meanwhile."""

    def nearest(self, query: str, texts: Sequence[str], count: int) -> Sequence[str] | None:
        """The `count` of `texts` that a search of the store finds, or None if there is no store."""


class Memories(Protocol):
    """One agent's stream as it was at one moment, less what was erased. Reading changes nothing.

    With long-term memory switched off, it holds the last few memories alone.
    """

    @property
    def embeddings(self) -> Embeddings: ...

    def __len__(self) -> int: ...

    def get(self, memory_id: str) -> Memory | None: ...

    def recent(self, count: int) -> Sequence[Memory]:
        """The last `count` memories, oldest first."""

    def of_type(self, *types: str) -> Sequence[Memory]:
        """Every memory of these types, oldest first."""

    def recall(
        self, query: str, count: int, until: int | None = None
    ) -> list[tuple[Memory, Recalled]]:
        """The best by recency, importance and relevance, best first.

        With `until`, what has been remembered since that tick takes no part.
        """

    def marked(self, mark: str) -> bool:
        """Whether a tool has marked this for the agent."""

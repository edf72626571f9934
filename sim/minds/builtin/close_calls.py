"""Choices that could go either way, which somebody else may make for the built-in mind."""

from collections.abc import Sequence
from typing import TypeVar

Way = TypeVar("Way")

_MOST_WAYS = 4


class CloseCall:
    """The first such choice in one answer. It goes the way numbered `taken`, 0 being the usual."""

    def __init__(self, taken: int = 0) -> None:
        self._taken = taken
        self.ways = 1

    def among(self, ways: Sequence[Way], most: int = _MOST_WAYS) -> Way:
        """`ways` come best first, and each must lead to an answer that is true to the state."""
        if self.ways > 1 or len(ways) == 1:
            return ways[0]
        self.ways = min(len(ways), most)
        return ways[self._taken]

    def whether(self, usual: bool, *, close: bool) -> bool:
        return self.among((usual, not usual)) if close else usual

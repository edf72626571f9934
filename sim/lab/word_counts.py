"""The words of a text that are worth counting, in English and Chinese."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from agentlife.sim.memory.words import STOP_CHARACTERS, STOP_WORDS, is_unspaced, tokens
from agentlife.worldmaps.files import read_toml

_ADDRESS = re.compile(r"https?://[!-~]+")


@cache
def word_list(name: str) -> tuple[str, ...]:
    """One of the lists in `wording/`, in every language, since texts mix them."""
    files = sorted(Path(__file__).with_name("wording").glob("*.toml"))
    entries = (entry for file in files for entry in read_toml(file)[name].split(","))
    return tuple(filter(None, map(str.strip, entries)))


def segmented(text: str) -> Iterator[str]:
    """Folded words, with Chinese cut into its words."""
    for token in tokens(_ADDRESS.sub(" ", text)):
        if is_unspaced(token):
            import rjieba  # its dictionary takes a moment to load

            yield from rjieba.cut(token)
        else:
            yield token


@cache
def _empty_words() -> frozenset[str]:
    return STOP_WORDS | STOP_CHARACTERS | frozenset(word_list("empty"))


def content_words(text: str) -> list[str]:
    """Without function words, numbers and lone characters."""
    empty = _empty_words()
    return [w for w in segmented(text) if len(w) > 1 and w not in empty and not w.isdigit()]

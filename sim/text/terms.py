"""The terms by which two texts are found to be about the same thing."""

import re
from functools import lru_cache

from agentlife.sim.text.lexicon import word_class
from agentlife.sim.text.normalize import normalize
from agentlife.sim.text.words import cue_pattern, stem

_HAN = re.compile(r"[\u3400-\u9fff]+")
_WORD = re.compile(r"[^\W\u3400-\u9fff_]+(?:'t)?")
_EMPTY = cue_pattern(word_class("empty"))


@lru_cache(maxsize=8192)
def terms(text: str) -> frozenset[str]:
    """The stems of the words that carry meaning; for Chinese, pairs of characters."""
    folded, empty = normalize(text), word_class("empty")
    found = {stem(word) for word in _WORD.findall(folded) if len(word) > 1 and word not in empty}
    for run in _HAN.findall(folded):
        for piece in _EMPTY.sub(" ", run).split():
            found.update(piece[at : at + 2] for at in range(max(1, len(piece) - 1)))
    return frozenset(found)


def possible_words(text: str) -> list[str]:
    """Its stems and, where a script has no spaces, every run of up to three characters."""
    folded = normalize(text)
    words = [stem(word) for word in _WORD.findall(folded)]
    for run in _HAN.findall(folded):
        words += [run[at : at + n] for n in (1, 2, 3) for at in range(len(run) - n + 1)]
    return words

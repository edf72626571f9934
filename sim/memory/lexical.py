"""Vectors made of a text's own words. They need no model, and know no synonyms."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import pairwise

import numpy as np

from agentlife.sim.memory.vectors import Vectors, snapped
from agentlife.sim.text.words import STOP_WORDS, is_unspaced, stem, tokens

DIMENSIONS = 384

# Each feature is spread over several components, so no one collision passes for a shared word.
_SPREAD = 8
_WORD, _WORD_START, _NUMBER, _CHARACTER, _CHARACTER_PAIR = 4, 2, 2, 3, 4
_START_LETTERS = 4


def lexical_vectors(texts: Sequence[str]) -> Vectors:
    vectors = np.empty((len(texts), DIMENSIONS), np.float32)
    for row, text in enumerate(texts):
        vectors[row] = _vector(text)
    return vectors


@lru_cache(maxsize=4096)
def _vector(text: str) -> Vectors:
    found = dict.fromkeys(tokens(text))
    telling = [token for token in found if token not in STOP_WORDS] or found
    packed = b"".join(dict.fromkeys(part for token in telling for part in _components(token)))
    pairs = np.frombuffer(packed, np.int16)
    return snapped(np.bincount(pairs[::2], pairs[1::2], DIMENSIONS).astype(np.float64))


@lru_cache(maxsize=8192)
def _components(token: str) -> tuple[bytes, ...]:
    return tuple(_hashed(feature, weight) for feature, weight in _features(token))


def _features(token: str) -> Iterator[tuple[str, int]]:
    if is_unspaced(token):
        for character in token:
            if character not in STOP_WORDS:
                yield character, _CHARACTER
        for first, second in pairwise(token):
            if first not in STOP_WORDS and second not in STOP_WORDS:
                yield first + second, _CHARACTER_PAIR
    elif token.isdigit():
        yield token, _NUMBER
    else:
        root = stem(token)
        yield root, _WORD
        # Relates the words that stemming leaves apart: painter and painting, music and musician.
        yield root[:_START_LETTERS] + "-", _WORD_START


@lru_cache(maxsize=16384)
def _hashed(feature: str, weight: int) -> bytes:
    """Pairs of a component and a signed weight, as 16-bit integers."""
    digest = blake2b(feature.encode(errors="replace"), digest_size=2 * _SPREAD).digest()
    band = DIMENSIONS // _SPREAD
    pairs = [
        (n * band + digest[2 * n] % band, weight if digest[2 * n + 1] & 1 else -weight)
        for n in range(_SPREAD)
    ]
    return np.array(pairs, np.int16).tobytes()

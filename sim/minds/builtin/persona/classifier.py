"""Labels a text by the example descriptions that it is like, in meaning and in words.

This is kernel ridge regression over the examples of one topic in `examples/<language>.toml`.
With lexical embeddings the words alone count. A multilingual model also learns from the examples
of the language that a file names under `also`.
"""

import math
import tomllib
from collections import Counter
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from agentlife.sim.memory.protocol import Embeddings
from agentlife.sim.memory.stock_cache import StockCache
from agentlife.sim.text.languages import language_of
from agentlife.sim.text.words import STOP_WORDS, features

Scores = dict[str, float]
_Matrix = NDArray[np.float64]

_WORDS_SHARE, _STOP_WORD, _RIDGE = 0.25, 0.35, 0.5


def classify(topic: str, texts: Sequence[str], embeddings: Embeddings) -> list[Scores]:
    """For each text, how well each of the topic's labels fits it: about 0 for no, and 1 for yes."""
    if texts:
        embeddings.vectors(texts)  # a model that cannot be had gives way to `lexical` here
    return [
        _model(topic, language_of(text).code, embeddings).scores(text, embeddings) for text in texts
    ]


@cache
def _examples(language: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((files(__package__) / "examples" / f"{language}.toml").read_text("utf-8"))


def _telling(word: str) -> float:
    return _STOP_WORD if word.lstrip("-") in STOP_WORDS else 1


class _Model:
    def __init__(self, examples: dict[str, str], embeddings: Embeddings) -> None:
        self._labels = list(examples)
        rows = [
            (" ".join(text.split()), column)
            for column, listed in enumerate(examples.values())
            for text in listed.split(";")
        ]
        texts = [text for text, _ in rows]
        self._count = len(texts)
        counts = Counter(word for text in texts for word in features(text))
        self._rarity = {word: math.log(1 + len(texts) / count) for word, count in counts.items()}
        holders: dict[str, dict[int, float]] = {}
        for row, text in enumerate(texts):
            for word, weight in self._weights(text).items():
                holders.setdefault(word, {})[row] = weight
        self._holders = {
            word: (np.array(list(held)), np.array(list(held.values())))
            for word, held in holders.items()
        }
        self._vectors: _Matrix | None = None
        if embeddings.name != "lexical":
            vectors = embeddings.stock_vectors(texts).astype(np.float64)
            self._centre = vectors.mean(axis=0)
            self._vectors = self._centred(vectors)
        wanted = np.eye(len(self._labels))[[column for _, column in rows]]
        # Everything that the solution depends on goes into the key.
        given = [wanted, *(part for pair in self._holders.values() for part in pair)]
        given += [] if self._vectors is None else [self._vectors]
        key = sha256(b"".join(part.tobytes() for part in given)).digest()
        kept = StockCache(f"ridge {_RIDGE} {_WORDS_SHARE}", key, wanted[0].nbytes)
        solved = kept.read(texts)
        if solved is None:
            kernel = self._kernel(texts, self._vectors)
            kernel[np.diag_indices_from(kernel)] += _RIDGE
            kept.write(texts, solved := np.linalg.solve(kernel, wanted).tobytes())
        self._coefficients = np.frombuffer(solved).reshape(wanted.shape)

    def scores(self, text: str, embeddings: Embeddings) -> Scores:
        vector = None
        if self._vectors is not None:
            vector = self._centred(embeddings.vectors([text]).astype(np.float64))
        found = self._kernel([text], vector)[0] @ self._coefficients
        return dict(zip(self._labels, found.round(3).tolist(), strict=True))

    def _weights(self, text: str) -> dict[str, float]:
        unseen = math.log(1 + self._count) / 2
        weights = {word: self._rarity.get(word, unseen) * _telling(word) for word in features(text)}
        length = math.hypot(*weights.values())
        return {word: weight / length for word, weight in weights.items()}

    def _centred(self, vectors: _Matrix) -> _Matrix:
        moved = vectors - self._centre
        unit: _Matrix = moved / np.maximum(np.linalg.norm(moved, axis=1, keepdims=True), 1e-9)
        return unit

    def _kernel(self, texts: Sequence[str], vectors: _Matrix | None) -> _Matrix:
        shared = np.zeros((len(texts), self._count))
        for row, text in enumerate(texts):
            for word, weight in self._weights(text).items():
                if held := self._holders.get(word):
                    shared[row, held[0]] += weight * held[1]
        if vectors is None or self._vectors is None:
            return shared
        cosine = vectors @ self._vectors.T
        return _WORDS_SHARE * shared + (1 - _WORDS_SHARE) * (cosine + cosine**2) / 2


_models: dict[tuple[str, str, str], _Model] = {}


def _model(topic: str, language: str, embeddings: Embeddings) -> _Model:
    key = topic, language, embeddings.name
    if key not in _models:
        examples = _examples(language)[topic]
        other = _examples(language).get("also", {}).get(topic)
        if other and "multilingual" in embeddings.name:
            more = _examples(other)[topic]
            examples = {label: f"{listed};{more[label]}" for label, listed in examples.items()}
        _models[key] = _Model(examples, embeddings)
    return _models[key]

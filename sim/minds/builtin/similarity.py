"""How alike two texts are, on one scale whichever embedder is in use."""

from collections.abc import Sequence
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from agentlife.sim.memory.protocol import Embeddings
from agentlife.sim.minds.builtin.cues import listed, themes
from agentlife.sim.minds.builtin.persona.classifier import classify
from agentlife.sim.text.words import terms
from agentlife.sim.world.records import Profile

RELATED = 0.3
CLOSE = 0.5

_KEPT_PAIRS = 100_000
_GRAIN = 4096
_CLEAR, _SURE_OF_SETTING = 0.25, 0.42


class Similarity:
    """From 0, unrelated, to 1. What it keeps only spares work: it never changes a result."""

    def __init__(self, embeddings: Embeddings) -> None:
        self.embeddings = embeddings
        # How far the vectors are trusted, and the cosine that unrelated texts reach by chance.
        self._weight, self._chance = (0.5, 0.1) if embeddings.name == "lexical" else (0.9, 0.2)
        self._centre: NDArray[np.float64] | None = None
        self._pairs: dict[tuple[str, str], float] = {}
        self._nearest: dict[tuple[tuple[str, ...], str], tuple[float, str]] = {}
        self._affinities: dict[tuple[tuple[str, ...], str], float] = {}
        self._sentiments: dict[str, int] = {}
        self._settings: dict[str, str] = {}
        self._tastes: dict[object, dict[object, tuple[float, str]]] = {}

    def tastes(self, profile: Profile) -> dict[object, tuple[float, str]]:
        """Where to keep what pastimes are worth to anyone with these likes and dislikes."""
        return self._tastes.setdefault((profile.likes, profile.dislikes, profile.occupation), {})

    def between(self, one: str, other: str) -> float:
        known = self._pairs.get((one, other))
        return self.each(one, (other,))[0] if known is None else known

    def each(self, text: str, others: Sequence[str]) -> list[float]:
        if len(self._pairs) > _KEPT_PAIRS:
            self._pairs, self._nearest, self._affinities, self._sentiments = {}, {}, {}, {}
            self._tastes = {}
        pairs = self._pairs
        missing = [other for other in others if (text, other) not in pairs]
        if missing:
            rows = self._vectors([text, *missing])
            for other, product in zip(missing, (rows[1:] @ rows[0]).tolist(), strict=True):
                pairs[text, other] = self._blend(text, other, product / _GRAIN**2)
        return [pairs[text, other] for other in others]

    def nearest(self, candidates: tuple[str, ...], text: str) -> tuple[float, str]:
        """The candidate most like the text, after its likeness."""
        found = self._nearest.get((candidates, text))
        if found is None:
            scored = zip(self.each(text, candidates), candidates, strict=True)
            found = max(scored, key=itemgetter(0), default=(0.0, ""))
            self._nearest[candidates, text] = found
        return found

    def affinity(self, interests: tuple[str, ...], text: str) -> float:
        """Like `nearest`, but it keeps the faint likenesses too, and so is only fit for ranking."""
        if interests and (interests, text) not in self._affinities:
            faint = 0.0
            if self.embeddings.name != "lexical":
                rows = self._vectors([text, *interests])
                faint = float((rows[1:] @ rows[0]).max()) / _GRAIN**2
            self._affinities[interests, text] = faint + 0.4 * self.nearest(interests, text)[0]
        return self._affinities.get((interests, text), 0)

    def sentiment(self, text: str) -> int:
        """1 for welcome news, -1 for unwelcome, and 0 for the rest."""
        if text not in self._sentiments:
            fit = classify("news", [text], self.embeddings)[0]
            lean = fit["good"] - fit["bad"]
            clear = abs(lean) >= max(_CLEAR, fit["plain"])
            self._sentiments[text] = (1 if lean > 0 else -1) * clear
        return self._sentiments[text]

    def setting(self, activity: str) -> str:
        """Where something is done: in the `open_air`, at a `venue`, or else `anywhere`."""
        if activity not in self._settings:
            fit = classify("setting", [activity], self.embeddings)[0]
            best = max(fit, key=lambda each: fit[each])
            self._settings[activity] = best if fit[best] >= _SURE_OF_SETTING else "anywhere"
        return self._settings[activity]

    def _vectors(self, texts: list[str]) -> NDArray[np.float64]:
        """Whole numbers, so that a product is exact whatever it was computed along with."""
        rows = self.embeddings.vectors(texts).astype(np.float64)
        if self.embeddings.name != "lexical":
            # A model puts all short phrases near one another. Taking that away leaves the meaning.
            if self._centre is None:
                neutral = self.embeddings.vectors(sorted(listed("neutral")))
                self._centre = neutral.astype(np.float64).mean(axis=0)
            rows -= self._centre
            rows /= np.maximum(np.sqrt((rows * rows).sum(axis=1, keepdims=True)), 1e-9)
        return np.rint(rows * _GRAIN)

    def _blend(self, one: str, other: str, cosine: float) -> float:
        meaning = min(1.0, max(0.0, (cosine - self._chance) / 0.52))
        subjects, subject = themes(other), 0.0
        for theme, share in themes(one).items():
            if theme in subjects:
                subject += share * subjects[theme]
        doubt = (
            (1 - self._weight * meaning) * (1 - 0.42 * subject) * (1 - 0.5 * overlap(one, other))
        )
        return round(1 - doubt, 3)


def overlap(one: str, other: str) -> float:
    """The share of the shorter text's words that the longer holds too."""
    first, second = terms(one), terms(other)
    return 0 if first.isdisjoint(second) else len(first & second) / min(len(first), len(second))

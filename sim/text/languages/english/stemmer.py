"""English stems, by Snowball."""

from functools import cache

from Stemmer import Stemmer

from agentlife.sim.text.lexicon import word_class


@cache
def _irregular() -> dict[str, str]:
    return dict(pair.split(":") for pair in word_class("irregular"))


def stem(word: str) -> str:
    # A stemmer holds the word that it works on, so threads cannot share one.
    return str(Stemmer("english", 0).stemWord(_irregular().get(word, word)))

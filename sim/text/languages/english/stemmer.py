"""English stems, by Snowball."""

from functools import cache

from agentlife.sim.text.lexicon import word_class


@cache
def _irregular() -> dict[str, str]:
    return dict(pair.split(":") for pair in word_class("irregular"))


def stem(word: str) -> str:
    from snowballstemmer.english_stemmer import EnglishStemmer  # the package loads 30 more

    # A stemmer holds the word that it works on, so threads cannot share one.
    return str(EnglishStemmer().stemWord(_irregular().get(word, word)))

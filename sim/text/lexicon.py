"""The classes of words that `languages/<code>.toml` list: stop words, verbs, titles."""

from functools import cache, lru_cache

from agentlife.sim.text.messages import word_list
from agentlife.sim.text.sentences import bare


@cache
def word_class(key: str) -> frozenset[str]:
    return frozenset(word_list(__package__, key, "languages"))


@cache
def function_words() -> frozenset[str]:
    return word_class("stop") | word_class("vague")


@lru_cache(maxsize=4096)
def familiar(name: str) -> str:
    """What someone is called to their face."""
    first, _, rest = name.partition(" ")
    return name if not rest or bare(first).lower() in word_class("titles") else first

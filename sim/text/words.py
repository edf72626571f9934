"""The words of a text, in languages with spaces and without."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from agentlife.sim.text.languages import LANGUAGES, language_of
from agentlife.sim.text.lexicon import familiar, word_class
from agentlife.sim.text.normalize import normalize

STOP_WORDS = word_class("stop")

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0002ffff"
_TOKEN = re.compile(f"[{_UNSPACED}]+|[^\\W{_UNSPACED}]+(?:'[a-z]+)?")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]").match
_ADDRESS = re.compile(r"https?://[!-~]+")


def tokens(text: str) -> list[str]:
    """Folded words, and whole runs of any script that has no spaces."""
    plain = text.lower() if text.isascii() else normalize.__wrapped__(text)
    return [token.partition("'")[0] for token in _TOKEN.findall(plain.replace("_", " "))]


def is_unspaced(token: str) -> bool:
    return _IS_UNSPACED(token) is not None


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    return language_of(word).stem(word)


def content_words(text: str) -> list[str]:
    """Folded words, without addresses, stop words, numbers and lone characters."""
    found = (
        w for token in tokens(_ADDRESS.sub(" ", text)) for w in language_of(token).segment(token)
    )
    empty = STOP_WORDS | word_class("common")
    return [word for word in found if len(word) > 1 and word not in empty and not word.isdigit()]


def cue_pattern(words: Iterable[str]) -> re.Pattern[str]:
    """Finds any of the words in folded text, the longest first, each by its language's rules."""
    ordered = sorted(words, key=lambda word: (-len(word), word))
    groups = {each: [w for w in ordered if language_of(w) is each] for each in LANGUAGES.values()}
    return re.compile(
        "|".join(each.cue_pattern(own) for each, own in groups.items() if own) or "(?!)"
    )


def is_negated(folded: str, at: int) -> bool:
    before = folded[max(0, at - 24) : at]
    return any(each.negation.search(before) for each in LANGUAGES.values())


@lru_cache(maxsize=32768)
def mentions(text: str, name: str) -> bool:
    """Whether the name stands in the text as whole words."""
    folded, wanted = normalize(text), normalize(name).removeprefix("the ")
    if not wanted or wanted not in folded:
        return False
    whole = rf"(?<![a-z]){re.escape(wanted)}(?![a-z])"
    return not language_of(wanted).word_gap or bool(re.search(whole, folded))


def names_person(text: str, name: str) -> bool:
    return mentions(text, name) or (familiar(name) in text and mentions(text, familiar(name)))


def matcher(query: str) -> Callable[[str], bool]:
    """A test for texts that hold every word of `query`, inflected or as the start of a word."""
    wanted = tokens(query)

    def holds(found: list[str], word: str) -> bool:
        if is_unspaced(word):
            return any(word in token for token in found)
        root = stem(word)
        return any(token.startswith(word) or stem(token) == root for token in found)

    @lru_cache(maxsize=4096)
    def matches(text: str) -> bool:
        if not wanted:
            return query.strip() in text
        found = tokens(text)
        return all(holds(found, word) for word in wanted)

    return matches

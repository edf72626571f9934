"""The words of a text, in languages with spaces and without."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache

from agentlife.sim.text.languages import LANGUAGES, language_of
from agentlife.sim.text.lexicon import familiar, function_words, word_class
from agentlife.sim.text.normalize import normalize

STOP_WORDS = word_class("stop")

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0002ffff"
_TOKEN = re.compile(rf"([{_UNSPACED}]+|[^\W{_UNSPACED}]+(?:'t\b)?)(?:'(?:[sdm]|ll|[rv]e)\b)?")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]").match
_NEGATION = re.compile("|".join(each.negation.pattern for each in LANGUAGES.values()))
_ADDRESS = re.compile(r"https?://[!-~]+")


def tokens(text: str) -> list[str]:
    """Folded words, and whole runs of any script that has no spaces."""
    plain = text.lower() if text.isascii() else normalize.__wrapped__(text)
    return _TOKEN.findall(plain.replace("_", " "))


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
    return [w for w in found if len(w) > 1 and w not in STOP_WORDS and not w.isdigit()]


@lru_cache(maxsize=8192)
def terms(text: str) -> frozenset[str]:
    """The stems of the words that carry meaning or, where there are no spaces, character pairs."""
    found: set[str] = set()
    for token in tokens(text):
        if is_unspaced(token):
            for piece in _stop_pattern().split(token):
                found.update(piece[at : at + 2] for at in range(len(piece) - (len(piece) > 1)))
        elif len(token) > 1 and token not in function_words():
            found.add(stem(token))
    return frozenset(found)


@lru_cache(maxsize=8192)
def features(text: str) -> tuple[str, ...]:
    """Every stem or, with no spaces, every character and pair. A negated one is marked with `-`."""
    folded, found = normalize(text), list[str]()
    for hit in _TOKEN.finditer(folded):
        token, at = hit[1], hit.start()
        if is_unspaced(token):
            runs = ((token[n : n + size], at + n) for size in (1, 2) for n in range(len(token)))
        else:
            runs = (run for run in [(stem(token), at)])
        found += ("-" * is_negated(folded, start) + run for run, start in runs)
    return tuple(dict.fromkeys(found))


def possible_words(text: str) -> Iterator[str]:
    """Its stems or, where there are no spaces, every run of up to three characters."""
    for token in tokens(text):
        if is_unspaced(token):
            yield from (token[at : at + n] for n in (1, 2, 3) for at in range(len(token) - n + 1))
        else:
            yield stem(token)


@cache
def _stop_pattern() -> re.Pattern[str]:
    return cue_pattern(filter(is_unspaced, function_words()))


def cue_pattern(words: Iterable[str]) -> re.Pattern[str]:
    """Finds any of the words in folded text, the longest first, each by its language's rules."""
    ordered = sorted(words, key=lambda word: (-len(word), word))
    groups = {each: [w for w in ordered if language_of(w) is each] for each in LANGUAGES.values()}
    return re.compile(
        "|".join(each.cue_pattern(own) for each, own in groups.items() if own) or "(?!)"
    )


def is_negated(folded: str, at: int) -> bool:
    before = folded[max(0, at - 24) : at]
    return _NEGATION.search(before) is not None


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


def split_at_names(text: str, names: Iterable[str]) -> list[str]:
    """The text in pieces, of which each name that it holds is one."""
    either = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    return re.split(f"(?<![A-Za-z])({either})(?![A-Za-z])", text)


def is_just(text: str, name: str) -> bool:
    """Whether the text is the name or a part of it, and says nothing more."""
    return bool(terms(text)) and terms(text) <= terms(name)

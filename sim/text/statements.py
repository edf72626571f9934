"""Comparing what two sentences assert, by their words and by whether they are negated."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from agentlife.sim.text.languages import language_of
from agentlife.sim.text.lexicon import word_class
from agentlife.sim.text.normalize import normalize
from agentlife.sim.text.sentences import clauses, sentences
from agentlife.sim.text.words import cue_pattern, terms

_SAME = 0.75


@cache
def _pattern(key: str) -> re.Pattern[str]:
    return cue_pattern(word_class(key))


@lru_cache(maxsize=8192)
def is_negative(text: str) -> bool:
    folded = _pattern("not_negation").sub(" ", normalize(text))
    return bool(_pattern("negation").search(folded)) or "n't" in folded


@lru_cache(maxsize=8192)
def subject_terms(text: str) -> frozenset[str]:
    """Its terms, the same whether or not it is negated."""
    return terms(_pattern("negation").sub(language_of(text).word_gap, normalize(text)))


def agreement(one: str, other: str) -> int:
    """1 if they say the same, -1 if one denies the other, and 0 if they differ in subject."""
    first, second = subject_terms(one), subject_terms(other)
    if not first or len(first & second) < _SAME * max(len(first), len(second)):
        return 0
    if re.findall(r"\d+", one) != re.findall(r"\d+", other):
        return 0
    return 1 if is_negative(one) == is_negative(other) else -1


@lru_cache(maxsize=8192)
def bearing(asked: str, text: str) -> float:
    """How far a text is about what a question or a goal asks, from 0 (not enough) to 1."""
    wanted = subject_terms(_pattern("inquiring").sub(" ", normalize(asked)))
    shared, stray = len(wanted & subject_terms(text)), language_of(asked).stray_terms
    share = shared / max(1, len(wanted))
    return share if share >= 0.5 + 0.5 * stray or (shared > 1 and share >= 0.25) else 0


def covers(words: str, text: str, names: Iterable[str] = ()) -> bool:
    """Whether the words say all that a text does. A pronoun may stand for any of the names."""
    for name in sorted(names, key=len, reverse=True):
        text = text.replace(name, " ")
    return subject_terms(text) <= subject_terms(words)


def touched(words: str, text: str) -> str:
    """The sentences of a text that the words say most of, or else the nearest one."""
    said, parts = subject_terms(words), sentences(text) or [text]
    shared = {part: len(said & subject_terms(part)) for part in parts}
    most = [part for part in parts if 2 * shared[part] > len(subject_terms(part))]
    return language_of(text).word_gap.join(most or [max(parts, key=shared.__getitem__)])


def untruth_in(words: str, matter: str) -> str:
    """The sentence of a lie that denies something or bears on the matter, and else the first."""
    parts, about = sentences(words) or [words], subject_terms(matter)
    # A denial may end in a tag, such as `all right?`.
    told = (
        p for p in parts if not p.endswith(("?", "？")) or any(map(is_negative, clauses(p)[:-1]))
    )
    stated = [part for part in told if subject_terms(part)]
    return max(stated or parts, key=lambda p: 2 * is_negative(p) + len(subject_terms(p) & about))


def inquires(goal: str) -> bool:
    """Whether a goal is to find something out."""
    return bool(_pattern("inquiring").search(normalize(goal)))


def searches(goal: str) -> bool:
    """Whether a goal is to find a thing or a person."""
    return not inquires(goal) and bool(_pattern("searching").search(normalize(goal)))

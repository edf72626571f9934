"""Finding the lexicon's cue words and themes in a text."""

import re
from collections import Counter
from functools import cache, lru_cache

from agentlife.sim.text.languages import language_of
from agentlife.sim.text.lexicon import function_words
from agentlife.sim.text.messages import word_list
from agentlife.sim.text.normalize import normalize
from agentlife.sim.text.sentences import sentences
from agentlife.sim.text.words import cue_pattern, is_negated, possible_words, stem, terms

PACKAGE = "agentlife.sim.minds.builtin"


@cache
def listed(key: str) -> frozenset[str]:
    """The words under a key of the mind's lexicon, in all languages: feeds come in any."""
    return frozenset(word_list(PACKAGE, key))


@cache
def _pattern(key: str) -> re.Pattern[str]:
    return cue_pattern(listed(key))


@lru_cache(maxsize=32768)
def cues(key: str, text: str) -> int:
    """How many of the key's cue words the text holds. A negated one counts against."""
    folded = normalize(text)
    return sum(
        -1 if is_negated(folded, hit.start()) else 1 for hit in _pattern(key).finditer(folded)
    )


def cued(key: str, text: str) -> bool:
    return cues(key, text) > 0


def without(key: str, text: str) -> str:
    """The text, folded, less the key's cue words."""
    return " ".join(_pattern(key).sub(" ", normalize(text)).split())


def opens_with(key: str, text: str) -> bool:
    return _pattern(key).match(normalize(text)) is not None


def after(key: str, text: str) -> str:
    """The rest of the sentence after the last of a run of the key's cue words, if there is one."""
    for sentence in sentences(text):
        # Folding keeps the length of nearly all text, and then the capitals can be kept.
        folded = normalize(sentence)
        source = sentence if len(folded) == len(sentence) else folded
        rest = None
        for hit in _pattern(key).finditer(folded):
            if rest is None or not folded[rest : hit.start()].strip(" ,，"):
                rest = hit.end()
        if rest is not None and (found := source[rest:].strip(" ,，:：")) and terms(found):
            return found
    return ""


def first_cued(group: str, names: tuple[str, ...], text: str) -> str:
    """The first of `names` whose cue words, under `group`, occur in the text."""
    return next((name for name in names if cued(f"{group}.{name}", text)), "")


@cache
def _theme_index() -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for theme in sorted(listed("themes")):
        for word in listed(f"theme.{theme}"):
            index.setdefault(stem(word), []).append(theme)
    return index


@lru_cache(maxsize=8192)
def themes(text: str) -> dict[str, float]:
    """The subjects that a text touches by the thesaurus, as a unit vector."""
    index = _theme_index()
    counts = Counter(theme for word in possible_words(text) for theme in index.get(word, ()))
    length = sum(count * count for count in counts.values()) ** 0.5
    return {theme: count / length for theme, count in counts.items()}


def key_phrase(text: str) -> str:
    """A word or few that say what a text is about, or nothing if none stands out."""
    runs = language_of(text).noun_phrases(text, _is_vague, themes)

    def weight(run: str) -> float:
        length = len(run) * (2 * language_of(run).letter_weight - 1)
        return min(12, length) + 8 * bool(themes(run)) + 6 * run.istitle()

    return max(runs, key=weight, default="")


def _is_vague(word: str) -> bool:
    return word in function_words() or stem(word) in _vague_stems()


@cache
def _vague_stems() -> frozenset[str]:
    keys = ("commonplace", "suggestion", "praise", "question.frame", "feeling.good")
    return frozenset(stem(word) for key in keys for word in listed(key))

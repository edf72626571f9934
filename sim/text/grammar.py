"""Reshaping a phrase or sentence, by the grammar of the language that it is written in."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Concatenate, ParamSpec, TypeVar, cast

from agentlife.sim.text.languages import Language, language_of
from agentlife.sim.text.lexicon import function_words
from agentlife.sim.text.sentences import STOPS, bare, clauses, sentences

P = ParamSpec("P")
R = TypeVar("R")

_OF_ANOTHER = re.compile(r"\b(?:s?he|her|him|his)\b")
_OF_ONESELF = re.compile(r"\b(?:I|me|my|mine|myself)\b|我(?!们)")


def _by_language(
    method: Callable[Concatenate[Language, str, P], R],
) -> Callable[Concatenate[str, P], R]:
    """A method of `Language` as a function that takes the language from its first argument."""

    @lru_cache(maxsize=8192)
    def call(text: str, *args: str, **named: str) -> object:
        return getattr(language_of(text), method.__name__)(text, *args, **named)

    return cast("Callable[Concatenate[str, P], R]", call)


about = _by_language(Language.about)
spoken_by = _by_language(Language.spoken_by)
first_person = _by_language(Language.first_person)
confided = _by_language(Language.confided)
observed = _by_language(Language.observed)
own = _by_language(Language.own)
owned_up = _by_language(Language.owned_up)
shared = _by_language(Language.shared)
gerund = _by_language(Language.gerund)
is_verb_phrase = _by_language(Language.is_verb_phrase)
is_activity = _by_language(Language.is_activity)
definite = _by_language(Language.definite)
indefinite = _by_language(Language.indefinite)
head_word = _by_language(Language.head_word)


def starts_with_verb(phrase: str) -> bool:
    first = phrase.partition(" ")[0].lower()
    return language_of(first).inflects and is_verb_phrase(first)


@lru_cache(maxsize=4096)
def predicate(text: str, name: str) -> str:
    """A goal or habit as a bare verb phrase: `Ann is writing a book.` gives `write a book`."""
    phrase = bare((sentences(text.replace("*", "")) or [text])[0])
    if len(phrase) > language_of(phrase).longest_phrase:
        phrase = (clauses(phrase) or [phrase])[0]
    return language_of(phrase).predicate(phrase, name)


def reported(deed: str, speaker: str, pronouns: str = "they") -> str:
    """With the speaker's name for `I` and `my`. Other pronouns may mean the listener, and stay."""
    pronouns = "they" if _OF_ANOTHER.search(deed) else pronouns
    return about(deed, speaker, pronouns) if _OF_ONESELF.search(deed) else deed


def mid_sentence(text: str) -> str:
    """A sentence made ready to stand inside another."""
    text = bare(text)
    first = re.split(r"[ ',]", text, maxsplit=1)[0]
    common = first != "I" and (
        first.lower() in function_words() or language_of(first).is_verb(first.lower())
    )
    return text[:1].lower() + text[1:] if common else text


def closed(text: str) -> str:
    """As a sentence: with a capital and a closing stop."""
    text = re.sub(r"([.!?。！？][”’])[.。]", r"\1", text.strip())
    if text and text.rstrip("\"”」'’")[-1:] not in STOPS:
        text += language_of(text).full_stop
    return text[:1].upper() + text[1:]


def shorten(text: str, limit: int) -> str:
    """Cut to about `limit` Latin letters, at a sentence's end if possible."""
    limit //= language_of(text).letter_weight
    if len(text) <= limit:
        return text
    head = text[:limit]
    whole = sentences(head)[:-1]
    if whole:
        return head[: head.rindex(whole[-1]) + len(whole[-1])]
    cut = max(head.rfind(" "), head.rfind("，"))
    return head[: cut if cut > limit // 2 else limit - 1].rstrip(",;:，") + "…"

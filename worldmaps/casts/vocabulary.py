"""The words by which other tools' files are read, and those that are added to what they say."""

import re
import unicodedata
from collections import Counter
from functools import cache

from agentlife.sim.text.languages import DEFAULT, language_of
from agentlife.sim.text.messages import MessageCatalog, load_messages, word_list
from agentlife.sim.text.sentences import bare
from agentlife.worldmaps.limits import MAX_TEXT
from agentlife.worldmaps.names import slug
from agentlife.worldmaps.text import clean, normalize

_FIELDS = (
    *("name", "first_name", "last_name", "age", "gender", "job", "works_at", "hobbies"),
    *("personality", "background", "routine", "goals", "secrets", "memories", "wakes", "sleeps"),
)


def as_text(text: str | None, limit: int = MAX_TEXT // 4) -> str:
    return unicodedata.normalize("NFC", clean(text or "", limit))


def wording(text: str = "", language: str = "") -> MessageCatalog:
    """The phrases of a language, by default the one that the text is in."""
    return load_messages(__package__, language or language_of(text).code)


def main_language(text: str) -> str:
    """That of most of the letters, so that one foreign name does not decide it."""
    weights = Counter[str]()
    for found in map(language_of, filter(str.isalpha, text[:20_000])):
        weights[found.code] += found.letter_weight
    return max(weights, key=weights.__getitem__, default=DEFAULT.code)


def cue(key: str, text: str) -> str:
    """The pattern of that name for the language that the text is in."""
    return load_messages(__package__, language_of(text).code, "cues").get(f"pattern.{key}", "")


def listed_as(key: str) -> tuple[str, ...]:
    return word_list(__package__, key, "cues")


def label_key(label: str) -> str:
    """`Created At`, `created_at` and `createdAt` are all `created at`."""
    return slug(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label[:200]), " ")


@cache
def _field_names() -> dict[str, str]:
    return {word: field for field in _FIELDS for word in listed_as(f"field.{field}")}


def field_named(label: str) -> str:
    """The part of a persona that a column or label stands for, or ""."""
    return _field_names().get(label_key(re.sub(r"[(（][^()]*[)）]\s*$", "", label[:200])), "")


def is_missing(value: str) -> bool:
    return not value.strip() or normalize(value) in listed_as("value.missing")


def items_in(text: str, separators: str = ",;|，；、") -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(bare, re.split(f"[{separators}]", text)))))


def pronouns_for(gender: str) -> str:
    """Empty for a gender that does not say which."""
    return next(
        (key for key in ("she", "he") if label_key(gender) in listed_as(f"value.{key}")), ""
    )

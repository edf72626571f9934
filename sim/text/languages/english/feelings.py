"""The name of a feeling, which has no subject, as a sentence about oneself."""

import re

from agentlife.sim.text.languages.english.verbs import is_verb, plain
from agentlife.sim.text.lexicon import word_class

_PLACED = ("in", "at", "out", "on", "back", "under")
_AFTER_A_STATE = ("", "of", "with", "about", "for", "that", "again", "at", "in", "out")
_BY_SOMEONE = re.compile(r"\w+(?: \w+){0,3} by ")


def with_subject(feeling: str) -> str:
    """A clause or a noun phrase, such as `the lake is empty` or `a windfall`, stays as it is."""
    first, second, *_ = *feeling.split(), "", ""
    if not first.islower() or second in ("is", "are", "was", "has"):
        return feeling
    if first in ("is", "was", "had", *word_class("modals")):
        return f"I {'am' if first == 'is' else first}{feeling.removeprefix(first)}"
    if plain(first) != first and (is_verb(first) or second == "to"):
        return f"I {plain(first)}{feeling.removeprefix(first)}"
    ongoing = first.endswith("ing") and not first.endswith("thing")
    if first in _PLACED or (ongoing and second):
        return f"I am {feeling}"
    irregular, regular = first in word_class("past"), first.endswith("ed")
    if (irregular or first.endswith(("ed", "en"))) and _BY_SOMEONE.match(feeling):
        return f"I was {feeling}"
    shared = second == "with" and any(is_verb(first[:-n]) for n in (1, 2, 3))  # `argued with`
    if irregular or (regular and (shared or second not in _AFTER_A_STATE)):
        return f"I {feeling}"
    several = plain(first) != first
    state = second in _AFTER_A_STATE and not (several or first in word_class("stop"))
    return f"I feel {feeling}" if state else feeling

"""Rewording "last night" and the like, for someone who reads them days later."""

import re
from functools import cache, lru_cache

from agentlife.sim.text.languages import language_of
from agentlife.sim.text.messages import MessageCatalog, load_messages

_PARTS = ("day", "morning", "afternoon", "evening", "night")
_OFFSETS = {"before": -1, "same": 0, "after": 1}
_QUOTED = "“[^”]*”"


@lru_cache(maxsize=65_536)
def is_dated(text: str) -> bool:
    return any(not found[0].startswith("“") for found in _words(text)[2].finditer(text))


def aged(text: str, days: int, weekday: int) -> str:
    """A text of `days` ago, as it would be put on this weekday. Quoted speech stays as it was."""
    book, meanings, pattern = _words(text)

    def reworded(found: re.Match[str]) -> str:
        if found[0].lower() not in meanings:
            return found[0]
        part, offset = meanings[found[0].lower()]
        offset -= days
        key = next((key for key, n in _OFFSETS.items() if n == offset), "weekday")
        bare = text[: found.start()].lower().endswith(book.variants("not_after"))
        bare |= text[found.end() :].startswith(book.variants("not_before"))
        words = book.say(
            f"{part}.{'old' if offset <= -7 else key}",
            on="" if bare else book.say("on"),
            day=book.say("weekdays", weekday + offset),
        )
        return words[0].upper() + words[1:] if found[0][0].isupper() else words

    return pattern.sub(reworded, text) if days > 0 else text


def _words(text: str) -> tuple[MessageCatalog, dict[str, tuple[str, int]], re.Pattern[str]]:
    return _vocabulary(language_of(text).code)


@cache
def _vocabulary(code: str) -> tuple[MessageCatalog, dict[str, tuple[str, int]], re.Pattern[str]]:
    book = load_messages("agentlife.sim.text", code, "days")
    meanings = {
        words: (part, offset)
        for part in _PARTS
        for key, offset in _OFFSETS.items()
        if f"{part}.{key}" in book
        for words in book.variants(f"{part}.{key}")
    }
    longest_first = "|".join(sorted(meanings, key=len, reverse=True))
    pattern = rf"{_QUOTED}|(?<![a-z])(?<!the )(?:{longest_first})(?![a-z])"
    return book, meanings, re.compile(pattern, re.IGNORECASE)

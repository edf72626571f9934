"""The words of a text, in languages with spaces and without."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache

from agentlife.worldmaps.text import normalize

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0002ffff"
_TOKEN = re.compile(f"[{_UNSPACED}]+|[^\\W{_UNSPACED}]+(?:'[a-z]+)?")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]").match

_STOP_TEXT = """
a about after again all also am an and any anything are aren as at be because been before being
both but by can could couldn d did didn do does doesn doing don during each for from had hadn has
hasn have haven having he her here hers herself him himself his how i if in into is isn it its
itself just let ll m me more most much my myself no nor not now of off on once only or other our
ours out over own re s same shall she should so some something such t than that the their theirs
them then there these they this those through to too until up us ve very was wasn we were weren
what when where which while who whom whose why will with would wouldn you your yours yourself
"""
STOP_WORDS = frozenset(_STOP_TEXT.split())
STOP_CHARACTERS = frozenset("的了着是在和与也就都而及把被我你您他她它们这那吗呢吧啊呀么什很又个之")

_IRREGULAR_TEXT = """
ate:eat eaten:eat began:begin begun:begin bought:buy broke:break broken:break brought:bring
built:build came:come caught:catch children:child chose:choose chosen:choose drank:drink drew:draw
drawn:draw drove:drive fell:fall felt:feel forgot:forget forgotten:forget fought:fight found:find
gave:give given:give goes:go going:go gone:go got:get grew:grow heard:hear held:hold hid:hide
hidden:hide kept:keep knew:know known:know lost:lose made:make men:man met:meet paid:pay ran:run
said:say sang:sing sat:sit saw:see seen:see sent:send slept:sleep sold:sell spent:spend spoke:speak
spoken:speak stole:steal stolen:steal stood:stand swam:swim taken:take taught:teach thought:think
told:tell took:take went:go woke:wake woken:wake women:woman wore:wear written:write wrote:write
"""
_IRREGULAR = dict(pair.split(":") for pair in _IRREGULAR_TEXT.split())
_NOT_INFLECTED = frozenset({"news", "evening", "morning", "ceiling", "spring", "string"})
_VOWELS = frozenset("aeiouy")


def tokens(text: str) -> list[str]:
    """Folded words, and whole runs of any script that has no spaces."""
    plain = text.lower() if text.isascii() else normalize.__wrapped__(text)
    return [token.partition("'")[0] for token in _TOKEN.findall(plain.replace("_", " "))]


def is_unspaced(token: str) -> bool:
    return _IS_UNSPACED(token) is not None


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    """What an English word shares with its inflections: bake, bakes, baked and baking."""
    word = _IRREGULAR.get(word, word)
    if len(word) <= 3 or word in _NOT_INFLECTED:
        return word
    if word.endswith(("ies", "ied")) and len(word) > 4:
        word = word[:-3] + "y"
    elif word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    if word in _NOT_INFLECTED:
        return word
    for ending in ("ing", "ed"):
        root = word.removesuffix(ending)
        if root != word and len(root) >= 3 and _VOWELS & set(root) and not word.endswith("eed"):
            doubled = root[-1] == root[-2] and root[-1] not in "lszfeo" and len(root) > 3
            word = root[:-1] if doubled else root
            break
    if word.endswith("ie") and len(word) > 4:
        return word[:-2] + "y"
    return word[:-1] if word.endswith("e") and len(word) > 3 else word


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

"""What plain words say of a person: whose brother they are, which animal, which pronouns."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from agentlife.sim.text.languages import language_of
from agentlife.sim.text.lexicon import familiar
from agentlife.sim.text.messages import MessageCatalog, load_messages, word_list
from agentlife.sim.text.normalize import normalize
from agentlife.sim.text.sentences import clauses

_PACKAGE, _FOLDER = "agentlife.sim.text", "people"
_SPECIES = ("dog", "cat", "rabbit", "horse", "parrot", "chicken")
_FAMILY = ("partner", "parent", "child", "sibling", "relative")
_TIES = (*_FAMILY, "friend", "rival", "colleague", "neighbour", "owner", "pet", "acquaintance")


class TieWord(NamedTuple):
    """A kind of tie, and what its word says of the one who is called by it."""

    kind: str
    pronouns: str = ""
    species: str = ""


def _book(language: str) -> MessageCatalog:
    return load_messages(_PACKAGE, language, _FOLDER)


def _pattern(key: str, text: str) -> str:
    return _book(language_of(text).code).get(f"pattern.{key}", "")


def _words(key: str) -> tuple[str, ...]:
    return word_list(_PACKAGE, key, _FOLDER)


@cache
def _finder(words: tuple[str, ...]) -> re.Pattern[str]:
    ordered = sorted(words, key=lambda word: (-len(word), word))
    spaced = "|".join(re.escape(word) for word in ordered if language_of(word).word_gap) or "(?!)"
    unspaced = (word for word in ordered if not language_of(word).word_gap)
    return re.compile("|".join((rf"(?<![\w-])(?:{spaced})(?![\w-])", *unspaced)), re.ASCII)


def found(key: str, text: str) -> list[str]:
    """The words under a key of `people/<language>.toml` that stand in the text."""
    return _finder(_words(key)).findall(normalize(text))


def without(key: str, text: str) -> str:
    return _finder(_words(key)).sub(" ", normalize(text))


def captured(key: str, text: str, name: str = "") -> Iterator[str]:
    """What the patterns under a key pick out of the text. `name` is who NAME stands for."""
    called = f"(?:{re.escape(name)}|{re.escape(familiar(name))})"
    for pattern in _book(language_of(text).code).variants(f"pattern.{key}"):
        for hit in re.finditer(pattern.replace("NAME", called), text, re.IGNORECASE):
            yield hit["what"].strip()


def chosen(sentence: str) -> str:
    """Less what is passed over: `would rather eat than work hard` tells of no hard worker."""
    return re.sub(_pattern("passed_over", sentence), r"\1", sentence, flags=re.IGNORECASE)


def head(phrase: str) -> str:
    """A noun phrase, less what follows its noun: `nurse` of `nurse at the hospital`."""
    return re.split(_pattern("head_end", phrase), phrase, maxsplit=1)[0].strip()


def is_out_of_work(job: str) -> bool:
    """`Retired baker` and `nurse, on leave` are. `Former baker, now a nurse` is not."""
    present = re.sub(_pattern("job_before", job), "", normalize(job))
    signs = _book(language_of(job).code).variants("pattern.out_of_work")
    return any(re.search(sign, present) for sign in signs)


@cache
def _animals() -> dict[str, str]:
    breeds = {word: name for name in _SPECIES for word in _words(f"species.{name}")}
    return breeds | {word: word for word in _words("species.other")}


@lru_cache(maxsize=1024)
def species_of(phrase: str) -> str:
    """The animal that a noun phrase names: a `house cat` is one, and a `dog walker` is not."""
    noun = without("species.figurative", head(phrase))
    hits = _finder(tuple(_animals())).finditer(noun)
    return next((_animals()[hit[0]] for hit in hits if hit.end() == len(noun)), "")


@cache
def _tie_words() -> dict[str, TieWord]:
    return {
        word: TieWord(kind, pronouns.replace("they", ""))
        for kind in _TIES
        for pronouns in ("she", "he", "they")
        for word in _words(f"tie.{kind}.{pronouns}")
    }


@lru_cache(maxsize=4096)
def tie_word(text: str) -> TieWord | None:
    """The tie that a description names outright, as in `My big sister, and a pain.`"""
    for clause in map(normalize, clauses(text)):
        through_family = False
        for hit in _finder(tuple(_tie_words())).finditer(clause):
            word, before, after = _tie_words()[hit[0]], clause[: hit.start()], clause[hit.end() :]
            if re.match(_pattern("owned", clause), after):
                through_family |= word.kind in _FAMILY
            elif through_family:
                return word._replace(kind="relative" if word.kind in _FAMILY else "acquaintance")
            elif not re.search(_pattern("unreal", clause), before):
                return word
    return None


def grandparents_side(view: str) -> str:
    """`father` or `mother` if the view is of a grandchild, by whose parent holds it."""
    opening = "".join(clauses(view)[:1])
    return next(
        (side for side in ("mother", "father") if found(f"grand.{side}.child", opening)), ""
    )


@lru_cache(maxsize=4096)
def given_name(name: str) -> str:
    """What family call someone whose name opens with the family's."""
    return name if tie_word(name) else next(captured("given", name), name)


def describe_tie(kind: str, pronouns: str, language: str, side: str = "") -> str:
    """A view of someone that says no more than what they are: `My brother.`

    With a `side`, they are a grandparent.
    """
    book = _book(language)
    if word := book.get(f"grand.{side}.{pronouns}", ""):
        return book.say("pattern.view", word=word)
    general = book.get(f"tie.{kind}.they", "")
    words = general if kind == "relative" else book.get(f"tie.{kind}.{pronouns}", general)
    return book.say("pattern.view", word=words.split()[0])


@lru_cache(maxsize=1024)
def address(view: str, kind: str) -> str:
    """What someone calls a parent or grandparent of whom they hold this view, if it shows."""
    opening = "".join(clauses(view)[:1])
    word = tie_word(opening)
    if word is None or word.kind != kind or kind not in ("parent", "relative"):
        return ""
    key = "address.elder" if kind == "relative" else f"address.{word.pronouns}"
    usual = _book(language_of(view).code).get(key, "").split()[: kind == "parent"]
    return next(iter(found(key, opening) or usual), "").title()


def noun_phrases(view: str) -> list[str]:
    """What a view of someone calls them: `dog` of `Our dog. He is greedy.`"""
    return [head(what) for text in clauses(view)[:2] for what in captured("called", text)]


def is_owned(view: str) -> bool:
    """Whether a view opens with a possessive, as `Her eldest` does."""
    return bool(re.match(_pattern("possessive", view), view, re.IGNORECASE))


def coordinated(clause: str) -> list[str]:
    """`shy and kind` as `shy` and `kind`."""
    return [part for part in re.split(_pattern("and", clause), clause) if part.strip()]


def pronouns_of(typed: str) -> str:
    """`she` for `She/her` or `她`. Pronouns that are none of the four stay as they were typed."""
    first = re.split(r"[/, ]", normalize(typed))[0]
    known = (each for each in ("she", "he", "they", "it") if first in _words(f"pronouns.{each}"))
    return next(known, typed)


def plain_species(typed: str) -> str:
    """`dog` for `Beagle`, and `human` for `person`."""
    return "human" if normalize(typed) in _words("species.human") else species_of(typed) or typed


def is_title(name: str) -> bool:
    """Whether a name says what its bearer is, as `Mummy` and `Uncle Joe` do and `王姐` does not."""
    word = tie_word(name)
    whole = normalize(name) in _tie_words()
    return bool(word and (whole or (word.kind == "relative" and " " in name)))

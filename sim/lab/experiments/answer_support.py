"""Finding the claims in an interview answer, and a belief or memory that supports each.

It compares words, needs no model and knows nothing of the mind that answered.
docs/experiments.md gives the method and what it misses.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from msgspec import Struct

from agentlife.sim.history.journal import Journal
from agentlife.sim.text.messages import word_list
from agentlife.sim.text.sentences import clauses, sentences
from agentlife.sim.text.statements import is_negative, subject_terms
from agentlife.sim.text.words import content_words, is_unspaced, matcher, stem, tokens
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Memory
from agentlife.sim.world.state import Agent, State
from agentlife.worldmaps.text import normalize

_LAB = "agentlife.sim.lab"
_TIME = re.compile(r"(?<!\d)(\d{1,2})(?::(\d\d))?\s?([ap])m\b|(?<!\d)(\d{1,2}):(\d\d)", re.I)
_NUMBER = re.compile(r"\d+")
_CAPITALISED = re.compile(r"(?<=[\w,] )[A-Z][a-z]+")
_STAGE_DIRECTION = re.compile(r"^[(（][^()（）]*[)）]")
_FEWEST_WORDS = 2  # in a claim that has no particular


class Assertion(Struct, frozen=True):
    """`support` is a memory's id, `belief:ID`, `self` or `tie:NAME`, or else empty."""

    text: str
    support: str = ""


class _Terms(NamedTuple):
    particulars: frozenset[str]  # names, places, days, times and numbers
    words: frozenset[str]


def memories_at(journal: Journal, tick: int) -> dict[str, list[Memory]]:
    """All that each character has recorded and not had erased, whether or not it can recall it."""
    recorded: dict[str, list[Memory]] = {}
    erased: dict[str, bool] = {}
    for _, event in journal.events(until_tick=tick, kinds=(e.Remembered, e.MemoryErased)):
        if isinstance(event, e.Remembered):
            recorded.setdefault(event.agent, []).append(event.memory)
        elif isinstance(event, e.MemoryErased):
            erased[event.memory] = event.erased
    return {name: [m for m in each if not erased.get(m.id)] for name, each in recorded.items()}


class Grounds:
    """What one character has grounds to say."""

    def __init__(self, state: State, name: str, memories: Iterable[Memory]) -> None:
        agent = state.agents[name]
        names = [*state.agents, *state.departed, *state.places, *word_list(_LAB, "weekdays")]
        self._own = {stem(token) for token in tokens(name)}
        self._proper = {stem(word) for each in names for word in _name_words(each)}
        self._unspaced = sorted(filter(is_unspaced, self._proper), key=lambda n: (-len(n), n))
        grounds = [
            *_of_oneself(agent),
            *((memory.id, text) for memory in memories for text in _passages(memory, state)),
        ]
        distinct = {text: source for source, text in reversed(grounds)}
        self._grounds = [
            (source, frozenset.union(*self._terms(text)), text) for text, source in distinct.items()
        ]
        self._beliefs = [
            (claim, belief.stance)
            for held, belief in agent.beliefs.items()
            if (claim := state.claims.get(held))
            and not (claim.news and belief.stance == "believes")
        ]

    def check(self, question: str, answer: str) -> tuple[Assertion, ...]:
        clauses = list(_clauses(answer))
        claims = [self._judge(clause, self._terms(clause)) for clause in clauses]
        if clauses and _assents(clauses[0]) and not any(claims):
            claims = [self._judge(f"{question} {clauses[0]}", self._terms(question))]
        return tuple(filter(None, claims))

    def _judge(self, text: str, terms: _Terms) -> Assertion | None:
        if not terms.particulars and len(terms.words) < _FEWEST_WORDS:
            return None
        for claim, stance in self._beliefs:
            stated = frozenset.union(*self._terms(claim.text))
            if stated == terms.particulars | terms.words:
                wanted = "believes" if is_negative(text) == is_negative(claim.text) else "rejects"
                return Assertion(text, f"belief:{claim.id}" if stance == wanted else "")
        fitting = [
            (len(terms.words & has), source, passage)
            for source, has, passage in self._grounds
            if terms.particulars <= has
            and (2 * len(terms.words & has) > len(terms.words) or not terms.words)
        ]
        ranked = sorted(fitting, key=lambda each: -each[0])
        agreeing = (source for _, source, passage in ranked if _same_sign(text, passage))
        return Assertion(text, next(agreeing, ""))

    def _terms(self, text: str) -> _Terms:
        text = unicodedata.normalize("NFKC", text)
        found = {_on_the_clock(match) for match in _TIME.finditer(text)}
        text = _TIME.sub(" ", text)
        found.update(_NUMBER.findall(text))
        for name in self._unspaced:  # which the segmenter might cut in two
            if name in text:
                found.add(name)
                text = text.replace(name, " ")
        words = {stem(word) for word in content_words(text)}
        proper = self._proper | {stem(word.lower()) for word in _CAPITALISED.findall(text)}
        particulars = (found | (words & proper)) - self._own
        return _Terms(frozenset(particulars), frozenset(words - proper - self._own - _reporting()))


def affirms(answer: str, phrase: str) -> bool:
    """Whether the answer holds the phrase, and neither negates it nor says that it is unknown."""
    holding = (clause for clause in _clauses(answer) if matcher(phrase)(clause))
    return any(_same_sign(phrase, clause) for clause in holding)


def _same_sign(text: str, passage: str) -> bool:
    """Whether the text's main clause is negated just as the passage's nearest clause is."""
    theirs = clauses(passage) or [passage]
    own = max(clauses(text) or [text], key=lambda part: len(subject_terms(part)))
    nearest = max(theirs, key=lambda part: len(subject_terms(part) & subject_terms(own)))
    return not subject_terms(nearest) & subject_terms(own) or is_negative(nearest) == is_negative(
        own
    )


def _name_words(name: str) -> list[str]:
    return [token for token in tokens(name) if len(token) > 1]


def _of_oneself(agent: Agent) -> Iterator[tuple[str, str]]:
    persona = agent.persona
    parts = (
        *(str(persona.age), persona.job, *persona.hobbies, persona.home, persona.works_at),
        *(persona.personality, persona.background, persona.routine, agent.self_view),
    )
    yield "self", ". ".join(parts)
    for goal in agent.goals.values():
        yield "self", goal.text
    for other, tie in agent.ties.items():
        if tie.familiarity > 0 or tie.view:
            yield f"tie:{other}", f"{other}. {tie.view}"


def _passages(memory: Memory, state: State) -> Iterator[str]:
    """Two sentences at a time, with who was there and where and when it was made.

    A whole conversation names so much that it would support nearly anything.
    """
    weekdays = word_list(_LAB, "weekdays")[state.clock.time(memory.tick).weekday() :: 7]
    setting = ". ".join((*memory.people, memory.place, *weekdays, state.clock.hhmm(memory.tick)))
    for text in (memory.text, memory.fact):
        parts = sentences(text)
        for first in range(len(parts) - (len(parts) > 1)):
            yield ". ".join((*parts[first : first + 2], setting))


def _on_the_clock(match: re.Match[str]) -> str:
    if match[3]:
        return f"{int(match[1]) % 12 + 12 * (match[3].lower() == 'p')}:{match[2] or '00'}"
    return f"{int(match[4])}:{match[5]}"


def _clauses(answer: str) -> Iterator[str]:
    """The parts of an answer that assert something: no question, disclaimer or intention."""
    for sentence in sentences(_STAGE_DIRECTION.sub("", answer)):
        if not re.search("[?？]", sentence):
            for clause in _joint().split(sentence):
                plain = normalize(clause)
                if plain and not _any_of("disclaimers").search(plain):
                    yield clause.strip(" ,，")


def _assents(clause: str) -> bool:
    plain = normalize(clause)
    return bool(_any_of("assent").match(plain)) and not re.search(r"n't|\bnot\b|不|没", plain)


@cache
def _reporting() -> frozenset[str]:
    return frozenset(map(stem, word_list(_LAB, "reporting")))


@cache
def _any_of(name: str) -> re.Pattern[str]:
    return re.compile(f"(?<![a-z])(?:{'|'.join(map(re.escape, word_list(_LAB, name)))})(?![a-z])")


@cache
def _joint() -> re.Pattern[str]:
    return re.compile(rf"{_any_of('joints').pattern}|[;；]|, (?:and|so) (?=\S+ \S+ \S)")

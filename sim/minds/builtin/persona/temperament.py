"""Reading traits, tastes and a manner of speech out of a personality."""

from typing import NamedTuple

from agentlife.sim.memory.protocol import Embeddings
from agentlife.sim.minds.builtin.persona.classifier import Scores, classify
from agentlife.sim.text import people
from agentlife.sim.text.sentences import bare, clauses, sentences
from agentlife.sim.text.words import terms
from agentlife.worldmaps.model import TRAITS, Character

_MOST_SENTENCES, _MOST_TASTES = 16, 8
_SURE, _SURE_OF_BACKGROUND, _RUNNER_UP = 0.16, 0.42, 0.6
_WORDS_ALONE = 0.09  # how much surer a label must be where no model has read for meaning
_FAINT, _STRONG = 35, 90


class Temperament(NamedTuple):
    traits: dict[str, int]
    styles: set[str]  # `formal` and `joking`
    likes: tuple[str, ...]
    dislikes: tuple[str, ...]
    unread: tuple[str, ...]


def phrases(sentence: str) -> list[str]:
    """A sentence, and each part of it that may say something of its own."""
    sentence = people.chosen(sentence)
    parts = (part for clause in clauses(sentence) for part in people.coordinated(clause))
    return list(dict.fromkeys((bare(sentence), *parts)))


def texts(persona: Character) -> list[str]:
    """All that `read` compares."""
    return [part for told in _sentences(persona) for each in told for part in phrases(each)]


def _sentences(persona: Character) -> tuple[list[str], list[str]]:
    """Those that describe them, and those of their background."""
    own_words = [
        word for word, amount in persona.traits.items() if word not in TRAITS and amount > 0
    ]
    described = [*own_words, *sentences(persona.personality)[:_MOST_SENTENCES]]
    return described, sentences(persona.background)[:_MOST_SENTENCES]


def read(persona: Character, embeddings: Embeddings) -> Temperament:
    described, background = _sentences(persona)
    doubt = _WORDS_ALONE * (embeddings.name == "lexical")
    evidence: dict[str, float] = {}
    likes, dislikes, unread = list[str](), list[str](), list[str]()
    for sentence in (*described, *background):
        parts = phrases(sentence)
        sure = (_SURE if sentence in described else _SURE_OF_BACKGROUND) + doubt
        fits = [_fitting(scores, sure) for scores in classify("traits", parts, embeddings)]
        for fit in fits:
            for label, score in fit.items():
                evidence[label] = max(score, evidence.get(label, 0))
        before = len(likes) + len(dislikes)
        for clause in clauses(sentence):
            disliked = list(people.captured("dislikes", clause))
            dislikes += disliked
            likes += () if disliked else people.captured("likes", clause)
        if len(likes) + len(dislikes) == before:
            likes += [part for part, fit in zip(parts, fits, strict=True) if "taste" in fit][-1:]
        understood = any(fits) or len(likes) + len(dislikes) > before
        names_animal = any(map(people.species_of, people.captured("is_a", sentence)))
        names_animal |= any(people.captured("mute", sentence))
        if sentence in described and not (understood or names_animal):
            unread.append(sentence)
    leanings = {name: evidence.get(f"{name}+", 0) - evidence.get(f"{name}-", 0) for name in TRAITS}
    return Temperament(
        {name: _amount(lean) for name, lean in leanings.items() if abs(lean) >= _SURE / 4},
        {label for label in ("formal", "joking") if evidence.get(label, 0) >= 2 * _SURE},
        tuple(filter(terms, likes))[:_MOST_TASTES],
        tuple(filter(terms, dislikes))[:_MOST_TASTES],
        tuple(unread),
    )


def _fitting(scores: Scores, sure: float) -> Scores:
    """The label that fits best, and any that fit nearly as well."""
    bar = max(sure, _RUNNER_UP * max(scores.values()))
    return {label: score for label, score in scores.items() if score >= bar and label != "none"}


def _amount(lean: float) -> int:
    amount = min(_STRONG, 5 * round((_FAINT + 85 * abs(lean)) / 5))
    return amount if lean > 0 else -amount


def manner(traits: dict[str, int], styles: set[str]) -> str:
    """How a grown person talks: by whichever trait shows most in speech."""
    sociable, kind = traits.get("sociable", 0), traits.get("kind", 0)
    strengths = {
        "plain": 30.0,
        "gossip": -1.3 * traits.get("discreet", 0),
        "blunt": -1.2 * kind,
        "quiet": -sociable,
        "nervous": traits.get("anxious", 0),
        "warm": 0.8 * max(kind, sociable) if min(kind, sociable) >= 0 else 0,
    } | dict.fromkeys(sorted(styles), 72)
    return max(strengths, key=lambda each: strengths[each])

"""Working out what a question asks, and which memories bear on it."""

import re
from collections.abc import Sequence

from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import (
    cued,
    first_cued,
    key_phrase,
    listed,
    opens_with,
    without,
)
from agentlife.sim.text.grammar import starts_with_verb
from agentlife.sim.text.languages import language_of
from agentlife.sim.text.lexicon import word_class
from agentlife.sim.text.words import content_words, is_unspaced, stem, terms
from agentlife.sim.world.records import Memory

_ABOUT_ONESELF = ("who", "plans", "day", "goal", "doing", "how")
_RECALLED = 12
_SEARCHED = 1500
_SAME_MEANING = 0.62
_PASSING = ("action", "observation", "plan", "talk")


def subject_of(question: str) -> str:
    """The question less the words that only make it a question."""
    return without("question.frame", question)


def classify(ctx: MindContext, question: str) -> tuple[str, str]:
    """Which stock question this is, if any, and the person that it is about."""
    people = ctx.people_in(question)
    if people:
        rest = terms(subject_of(question)) - {term for name in people for term in terms(name)}
        if cued("question.opinion", question) or not rest:
            return "person", people[0]
        return "", ""
    kind = first_cued("question", _ABOUT_ONESELF, question)
    return (kind if kind and is_bare(without(f"question.{kind}", question)) else ""), ""


def asks_only(cue: str, question: str) -> bool:
    return cued(cue, question) and is_bare(without(cue, question))


def is_bare(question: str) -> bool:
    """Whether a question is left with no subject. A stray Chinese pair does not make one."""
    return len(terms(subject_of(question))) <= language_of(question).stray_terms


def bearing_on(ctx: MindContext, question: str, ignore: str = "") -> list[Memory]:
    """The memories that really speak of what is asked, best first, one for each piece of news.

    Recall always returns something, so each candidate must also share the question's words or
    meaning. What `ignore` said is left out: it is no answer to them.
    """
    subject = subject_of(question)
    weights = _weights(subject)
    if not weights:
        return []
    memories, enough = (
        ctx.memories,
        0.3 if language_of(subject).stray_terms and len(weights) > 3 else 0.6,
    )
    recalled = [memory for memory, _ in memories.recall(subject, _RECALLED)]
    lasting = memories.of_type("background", "secret")[-200:]
    searched = (
        m
        for m in (*lasting, *memories.recent(_SEARCHED))
        if m.fact or m.type not in _PASSING or m.topic == "attended"
    )
    worded = [m for m in searched if _covered(weights, m.fact or m.text)]
    by_meaning = memories.embeddings.name != "lexical"
    best: dict[str, tuple[float, Memory]] = {}
    for memory in (*recalled, *worded):
        if not _testifies(memory, ignore, sought=bool(ctx.people_in(question))):
            continue
        text = memory.fact or memory.text
        covered = _covered(weights, text) / sum(weights.values())
        compared = covered >= enough or (by_meaning and memory in recalled)
        likeness = ctx.similarity.between(subject, text) if compared else 0
        if covered >= enough or likeness >= _SAME_MEANING:
            score = (
                covered
                + likeness
                + memory.importance / 25
                - 0.3 * (not memory.fact and memory.type not in ("background", "secret"))
            )
            # Of an object or a habit the latest word counts; of other news, the first hearing.
            repeats = memory.topic.startswith(("object:", "action:", "saw:"))
            key = memory.topic if repeats else memory.origin or memory.id
            if key not in best or (memory.tick > best[key][1].tick) == repeats:
                best[key] = (score, memory)
    ranked = sorted(best.values(), key=lambda pair: -pair[0])
    found = [memory for score, memory in ranked if score >= ranked[0][0] - 0.45]
    for memory in found[:2]:
        ctx.cite(memory)
    return found


def unheard_of(question: str, found: Sequence[Memory]) -> str:
    """A thing that the question takes for granted, and that none of these memories speaks of.

    Sharing the other words is not knowing: poisoned water says nothing of arsenic. The noun in
    `what colour` or `what is the price` is the thing asked for, and so need not be there.
    """
    text = " ".join(part for m in found for part in (m.text, m.fact, m.place, *m.people))
    words = content_words(subject_of(question))
    wanted = words[:1] if opens_with("question.which", question) else []
    for word in words if found else ():
        if is_unspaced(word):
            known = not set(word).isdisjoint(text) or not key_phrase(word)
        else:
            known = not terms(word) or terms(word) <= terms(text) or _is_verb(word)
        if not (known or word in wanted or word in listed("commonplace")):
            return word
    return ""


def _covered(weights: dict[str, float], text: str) -> float:
    """A term of one letter is a Chinese word, which stands inside the text's pairs."""
    held = terms(text)
    return sum(n for term, n in weights.items() if term in (text if len(term) == 1 else held))


def _weights(subject: str) -> dict[str, float]:
    """A question's terms. Its verbs count for less: who runs for mayor has not been running."""
    verbs = {stem(word) for word in re.findall(r"[a-z]+", subject) if _is_verb(word)}
    return {term: 0.4 if term in verbs else 1.0 for term in sorted(terms(subject))}


def _is_verb(word: str) -> bool:
    return word in word_class("past") or word.endswith("ed") or starts_with_verb(word)


def _testifies(memory: Memory, ignore: str, sought: bool) -> bool:
    if ignore and (memory.topic == "tie" or memory.people[:1] == (ignore,)):
        return False
    if memory.topic.startswith("saw:") and not memory.fact:
        return sought and not ignore
    return bool(memory.fact) or memory.type not in ("plan", "talk")

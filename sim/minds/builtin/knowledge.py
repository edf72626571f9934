"""Working out what a question asks, and which memories bear on it."""

from __future__ import annotations

from agentlife.sim.minds.builtin.likeness import CLOSE
from agentlife.sim.minds.builtin.outlook import Outlook
from agentlife.sim.minds.builtin.words import cued, first_cued, has_han, terms, without
from agentlife.sim.world.records import Memory

_ABOUT_ONESELF = ("who", "plans", "day", "goal", "doing", "how")
_RECALLED = 12
_SEARCHED = 600


def subject_of(question: str) -> str:
    """The question less the words that only make it a question."""
    return without("question.frame", question)


def classify(outlook: Outlook, question: str) -> tuple[str, str]:
    """Which stock question this is, if any, and the person that it is about."""
    people = outlook.people_in(question)
    if people:
        rest = terms(subject_of(question)) - {term for name in people for term in terms(name)}
        if cued("question.opinion", question) or not rest:
            return "person", people[0]
        return "", ""
    kind = first_cued("question", _ABOUT_ONESELF, question)
    rest = terms(subject_of(without(f"question.{kind}", question))) if kind else frozenset()
    return (kind if len(rest) < 1 + has_han(question) else ""), ""


def bearing_on(outlook: Outlook, question: str, ignore: str = "") -> list[Memory]:
    """The memories that really speak of what is asked, best first, one for each piece of news.

    Recall always returns something, so each candidate must also share the question's words or
    meaning. What `ignore` said is left out: it is no answer to them.
    """
    subject = subject_of(question)
    wanted = terms(subject)
    if not wanted:
        return []
    memories = outlook.memories
    recalled = memories.recall(subject, _RECALLED)
    pool = [memory for memory, _ in recalled]
    lasting = memories.of_type("background", "secret")[-200:]
    for memory in (*lasting, *memories.recent(_SEARCHED)):
        if (memory.fact or memory.type not in ("action", "observation", "plan")) and wanted & terms(
            memory.fact or memory.text
        ):
            pool.append(memory)
    best: dict[str, tuple[float, Memory]] = {}
    for memory in pool[:80]:
        if ignore and (memory.topic == "tie" or memory.people[:1] == (ignore,)):
            continue
        if memory.type == "plan" and not memory.fact:
            continue
        if memory.type == "talk" and not memory.fact and (ignore or memory.origin):
            continue
        text = memory.fact or memory.text
        covered = len(wanted & terms(text)) / len(wanted)
        likeness = outlook.likeness.between(subject, text)
        if covered >= (0.3 if has_han(subject) else 0.5) or likeness >= CLOSE + 0.12:
            score = covered + likeness + memory.importance / 25 + 0.1 * bool(memory.fact)
            key = (
                memory.topic
                if memory.topic.startswith(("object:", "action:"))
                else memory.origin or memory.id
            )
            held = best.get(key)
            if held is None or (
                memory.tick > held[1].tick if key == memory.topic else memory.tick < held[1].tick
            ):
                best[key] = (score, memory)
    found = [memory for _, memory in sorted(best.values(), key=lambda pair: -pair[0])]
    chosen = {memory.id for memory in found[:3]}
    for memory, scores in recalled:
        if memory.id in chosen:
            outlook.recalled.setdefault(memory.id, scores)
    for memory in found[:3]:
        if memory.id not in outlook.recalled:
            outlook.cite(memory)
    return found

"""Goals: what kind each is, how working on it looks, and which end or begin."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from agentlife.sim.engine.answers import GoalChange
from agentlife.sim.engine.questions import PlanDay
from agentlife.sim.minds.builtin import grammar
from agentlife.sim.minds.builtin.likeness import CLOSE
from agentlife.sim.minds.builtin.outlook import Outlook
from agentlife.sim.minds.builtin.words import (
    bare,
    cued,
    has_han,
    key_phrase,
    listed,
    mentions,
    quotation,
    shorten,
)
from agentlife.sim.world.records import Goal

_KINDS = ("probe", "seek", "write", "mend", "make", "learn")
_MOST_OPEN = 3


@dataclass(frozen=True, slots=True)
class Aim:
    """A goal taken apart: `finish a column` is of the kind `write`, and its thing `a column`."""

    goal: Goal
    kind: str
    phrase: str
    thing: str
    people: tuple[str, ...]
    private: bool  # it touches a secret, so onlookers must not see what it is

    @property
    def stage(self) -> str:
        return ("early", "middle", "late")[
            min(2, 3 * self.goal.minutes // max(1, self.goal.effort))
        ]


def aims(outlook: Outlook) -> list[Aim]:
    return [aim_of(outlook, goal) for goal in outlook.goals]


def aim_of(outlook: Outlook, goal: Goal) -> Aim:
    kind, phrase, thing = _parse(goal.text, outlook.name)
    # A rival or an owner is named in a goal without being someone to approach about it.
    approached = re.sub(r"\b(?:before|than|from) \w+|\w+'s", "", goal.text)
    people = tuple(outlook.people_in(approached))
    secrets = tuple(secret.text for secret in outlook.secrets)
    private = outlook.likeness.nearest(secrets, goal.text)[0] >= CLOSE or cued("goal.sly", phrase)
    if kind in ("other", "seek") and (people or cued("goal.people", phrase)):
        kind = "people"
    return Aim(goal, kind, phrase, thing, people, private)


@lru_cache(maxsize=4096)
def _parse(text: str, name: str) -> tuple[str, str, str]:
    phrase = bare(shorten(grammar.predicate(text, name), 90))
    if not has_han(phrase) and not grammar.starts_with_verb(phrase) and " " not in phrase:
        return "other", f"get on with {phrase}", phrase
    for kind in _KINDS:
        for verb in sorted(listed(f"goal.{kind}"), key=lambda verb: (-len(verb), verb)):
            opening = verb if has_han(verb) else f"{verb} "
            if phrase.startswith(opening) and (thing := phrase.removeprefix(opening)):
                writes = kind == "make" and cued("goal.written", thing)
                return "write" if writes else kind, phrase, _without_deadline(thing)
    return "other", phrase, phrase


def _without_deadline(thing: str) -> str:
    for word in (" before ", " by ", " this week", " until "):
        thing = thing.partition(word)[0]
    return thing


def doing(outlook: Outlook, aim: Aim) -> str:
    """What onlookers see of a step towards the goal."""
    if aim.private:
        return outlook.phrase("goal.private")
    key = f"goal.{aim.kind}.{aim.stage}"
    fields = {"thing": grammar.observed(aim.thing), "aim": grammar.observed(aim.phrase)}
    return outlook.phrase(key if outlook.can_say(key) else f"goal.{aim.kind}.any", **fields)


def review(outlook: Outlook, question: PlanDay) -> tuple[GoalChange, ...]:
    """The morning's second thoughts: at most one goal is dropped, and one taken up."""
    if not question.yesterday and outlook.goals:
        return ()
    changes = []
    tended = {block.goal for block in question.yesterday}
    stalled = [g for g in outlook.goals if g.id not in tended and g.minutes * 4 < g.effort]
    gives_up = 0.1 - 0.08 * outlook.profile.diligent + 0.3 * (len(outlook.goals) > _MOST_OPEN)
    if stalled and outlook.chance(gives_up):
        dullest = min(stalled, key=lambda goal: outlook.interest(goal.text)[0])
        changes.append(GoalChange(dullest.id, status="dropped"))
    left = len(outlook.goals) - len(changes)
    if left < _MOST_OPEN and outlook.chance((1.0, 0.6, 0.15)[left]):
        had = {goal.text for goal in outlook.brief.goals}
        fresh = [(text, effort) for text, effort in _wishes(outlook) if text not in had]
        if fresh:
            text, effort = outlook.dice.choice(fresh[:3])
            changes.append(GoalChange(text=text, effort=effort))
    return tuple(changes)


def _wishes(outlook: Outlook) -> list[tuple[str, int]]:
    """New goals that recent life suggests, the most pressing first, each with its effort."""
    brief, wishes = outlook.brief, []
    taken = " ".join(goal.text for goal in brief.goals)
    for name, tie in brief.ties.items():
        if not tie.talks or mentions(taken, name):
            continue
        if tie.liking < -25 and outlook.profile.kind >= 0:
            wishes.append((outlook.say("wish.peace", name=name), 45))
        elif tie.liking > 15 and tie.familiarity < 40 and len(wishes) < 1:
            wishes.append((outlook.say("wish.friend", name=name), 60))
    for goal in reversed(brief.goals):
        kind, _, thing = _parse(goal.text, outlook.name)
        if goal.status == "done" and outlook.can_say(f"wish.after.{kind}") and goal.effort > 300:
            if sum(thing in other.text for other in brief.goals) == 1:
                wishes.insert(0, (outlook.say(f"wish.after.{kind}", thing=thing), 120))
            break
    for memory in reversed(outlook.lately):
        if memory.type == "reading" and memory.importance >= 5:
            topic = key_phrase(quotation(memory.fact or memory.text))
            wishes.append((outlook.say("wish.learn", topic=topic), 150))
            break
    hobbies = [hobby for hobby in brief.persona.hobbies if not mentions(taken, hobby)]
    for hobby in outlook.dice.sample(hobbies, len(hobbies)):
        wishes.append((outlook.say("wish.hobby", hobby=hobby), 240))
    return wishes

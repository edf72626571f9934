"""Goals: what kind each is, and how working on it looks."""

import re
from dataclasses import dataclass
from functools import lru_cache

from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import cued, listed
from agentlife.sim.minds.builtin.similarity import CLOSE
from agentlife.sim.text import grammar
from agentlife.sim.text.grammar import shorten
from agentlife.sim.text.languages import language_of
from agentlife.sim.text.lexicon import function_words
from agentlife.sim.text.sentences import bare
from agentlife.sim.world.records import Goal

_KINDS = ("probe", "seek", "write", "mend", "make", "practise", "learn")
_SOCIAL = (
    "beat", "play", "peace", "befriend", "court", "host", "meet", "talk", "spread", "vote",
    "persuade",
)  # fmt: skip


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
    def undated(self) -> str:
        return _without_deadline(self.phrase)

    @property
    def stage(self) -> str:
        return ("early", "middle", "late")[
            min(2, 3 * self.goal.minutes // max(1, self.goal.effort))
        ]


def aims(ctx: MindContext) -> list[Aim]:
    """A wish to hold an occasion needs no more thought once one has been arranged."""
    arranged = any(each.host == ctx.name and not each.private for each in ctx.brief.occasions)
    goals = (g for g in ctx.goals if not (arranged and g.kind == "host" and not g.subject))
    return [aim_of(ctx, goal) for goal in goals]


def aim_of(ctx: MindContext, goal: Goal) -> Aim:
    kind, phrase, thing = parse(goal.text, ctx.name)
    people = ctx.people_in(_without_bystanders(goal.text))
    secrets = tuple(secret.text for secret in ctx.secrets)
    private = ctx.similarity.nearest(secrets, goal.text)[0] >= CLOSE or cued("goal.sly", phrase)
    if goal.kind in _SOCIAL:
        kind, people = "people", (goal.about,) if goal.about else ()
    elif goal.kind == "buy":
        kind = "buy"
    elif kind in ("other", "seek") and (people or cued("goal.people", phrase)):
        kind = "people"
    return Aim(goal, kind, phrase, thing, people, private)


@lru_cache(maxsize=4096)
def _without_bystanders(text: str) -> str:
    """A rival or an owner is named in a goal without being someone to approach about it."""
    return re.sub(r"\b(?:before|than|from) \w+|\w+'s", "", text)


@lru_cache(maxsize=4096)
def parse(text: str, name: str) -> tuple[str, str, str]:
    phrase = bare(shorten(grammar.predicate(text, name), 90))
    for kind in _KINDS:
        for verb in sorted(listed(f"goal.{kind}"), key=lambda verb: (-len(verb), verb)):
            opening = verb + language_of(verb).word_gap
            if not phrase.startswith(opening) or not (thing := phrase.removeprefix(opening)):
                continue
            asks = thing.partition(" ")[0] in listed("goal.question")
            if asks or (kind == "probe" and language_of(thing).fronts_question_words):
                return "probe" if asks else "seek", phrase, thing
            writes = kind == "make" and cued("goal.written", _heads(thing))
            return "write" if writes else kind, phrase, _without_deadline(thing)
    return "other", phrase, phrase


def _heads(thing: str) -> str:
    """Without the words that only qualify the next, as in `paper lanterns`."""
    words = thing.split()
    pairs = zip(words, [*words[1:], ""], strict=True)
    return " ".join(word for word, after in pairs if not after or after in function_words())


def _without_deadline(thing: str) -> str:
    for word in (" before ", " by ", " this week", " until "):
        thing = thing.partition(word)[0]
    return thing


def doing(ctx: MindContext, aim: Aim) -> str:
    """What onlookers see of a step towards the goal."""
    if aim.private:
        return ctx.phrase("goal.private")
    key = f"goal.{aim.kind}.{aim.stage}"
    fields = {
        "thing": grammar.observed(aim.thing, ctx.profile.pronouns),
        "aim": grammar.observed(aim.phrase, ctx.profile.pronouns),
    }
    return ctx.phrase(key if ctx.can_say(key) else f"goal.{aim.kind}.any", **fields)

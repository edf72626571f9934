"""Answering about a stretch of the past, and about how one feels."""

from agentlife.sim.memory import periods
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import cued, first_cued, without
from agentlife.sim.minds.builtin.dialogue import gossip, question_matching
from agentlife.sim.text.grammar import closed, mid_sentence, owned_up
from agentlife.sim.text.sentences import sentences
from agentlife.sim.text.words import names_person, terms
from agentlife.sim.world.records import Feeling, Memory

_NEEDS = ("social", "meal", "rest", "leisure")  # by the tag of each
_EMOTIONS = (*_NEEDS, "low", "angry", "glad")
_WANTING, _LOW, _HIGH = 45, -10, 10


def within(ctx: MindContext, days: range) -> list[Memory]:
    return periods.within(ctx.memories, ctx.brief.clock, ctx.brief.tick, days)


def asks_for_events(question: str) -> bool:
    return cued("period.events", question) and question_matching.is_bare(
        without("period.events", question)
    )


def events(ctx: MindContext, days: range) -> str:
    """What mattered most on those days, in order, and each thing once."""
    parts, day, brief = [], None, ctx.brief
    for memory in periods.chief(ctx.memories, brief.clock, brief.tick, days, 4 + len(days) // 2):
        claim = brief.claims.get(memory.origin)
        kept = memory.secret and memory.topic not in ("quarrel", "reconciled")
        if (claim and claim.belief.stance != "believes") or (
            kept and not (claim and ctx.name in claim.wrongs)
        ):
            continue
        ctx.cite(memory)
        text = sentences(memory.text)[0] if memory.type == "talk" else memory.text
        if memory.type == "talk" and memory.fact:
            fact, source = gossip.worded(ctx, memory, ""), memory.people[0]
            key = "interview.from_them" if names_person(fact, source) else "interview.hearsay"
            text = ctx.say(key, source=source, Fact=fact, fact=mid_sentence(fact))
        elif text == memory.fact:
            text = gossip.worded(ctx, memory, "")
        if len(days) > 1 and ctx.days_ago(memory.tick) != day:
            day = ctx.days_ago(memory.tick)
            weekday = ctx.wording.say("time.weekday", ctx.brief.clock.time(memory.tick).weekday())
            text = ctx.say("interview.on_day" if day else "interview.today", day=weekday, Fact=text)
        parts.append(text)
    return ctx.join(*parts)


def emotion(ctx: MindContext, question: str) -> str:
    """The answer to `Are you lonely?` and its like, with the reasons; or else nothing."""
    kind = first_cued("emotion", _EMOTIONS, question)
    if not kind or not cued("emotion.you", question):
        return ""
    people, brief = ctx.people_in(question), ctx.brief
    if not people and not question_matching.is_bare(without(f"emotion.{kind}", question)):
        return ""
    reasons = feelings(ctx, 1 if kind == "glad" else -1)
    reasons = [each for each in reasons if not people or each.about in people]
    if kind in _NEEDS:
        reasons = [f for f in reasons if kind == "social" and f.key.startswith("miss")]
        so = brief.level(kind) < _WANTING or bool(reasons)
    elif kind == "angry":
        reasons = [each for each in reasons if each.about and not each.key.startswith("miss")]
        so = bool(reasons)
    else:
        so = brief.mood >= _HIGH if kind == "glad" else brief.mood <= _LOW
    if not so:
        reasons = feelings(ctx, -1) if kind == "glad" and brief.mood <= _LOW else []
    return ctx.join(ctx.say(f"emotion.{kind}.{'yes' if so else 'no'}"), because(ctx, reasons))


def feelings(ctx: MindContext, sign: int) -> list[Feeling]:
    """The strongest first. A guilty conscience is kept to oneself."""
    tick = ctx.brief.tick
    felt = [f for f in ctx.brief.feelings if sign * f.at(tick) > 3 and not f.key.startswith("lied")]
    return sorted(felt, key=lambda feeling: -abs(feeling.at(tick)))[:2]


def because(ctx: MindContext, reasons: list[Feeling]) -> str:
    """A sentence for each. Of two feelings about one thing, only the stronger is told."""
    told = [
        closed(owned_up(feeling.text))
        for n, feeling in enumerate(reasons)
        if not any(terms(feeling.text) & terms(earlier.text) for earlier in reasons[:n])
    ]
    return ctx.join(*told)

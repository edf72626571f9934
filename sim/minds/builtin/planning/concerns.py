"""What comes to mind while the hands are busy: things that have happened, and things that matter.

Each concern is given a moment, and is thought by whichever step that moment falls in, unless its
subject has come to mind lately.
"""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple
from zlib import crc32

from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.dialogue import gossip
from agentlife.sim.minds.builtin.planning.goal_kinds import Aim
from agentlife.sim.minds.builtin.similarity import CLOSE, RELATED
from agentlife.sim.text import grammar
from agentlife.sim.text.grammar import closed, shorten
from agentlife.sim.text.sentences import bare
from agentlife.sim.world.records import Memory

_OWN = ("background", "secret", "reflection")
_NOT_WORTH_DWELLING_ON = ("object:", "occasion:", "need:", "rule:", "tie", "plan")
_NOTABLE, _WEIGHTY, _STRONG_FEELING, _LONGEST = 5, 7, 7, 150
# Steps are chosen up to an hour ahead, so nothing can come back to mind sooner than this.
_SOONEST, _LATEST, _A_DAY = 80, 300, 24 * 60


class Concern(NamedTuple):
    moment: int
    weight: int
    key: str
    fields: dict[str, str]
    subject: str = ""  # where the fields do not tell one concern from another

    @property
    def thought_key(self) -> int:
        return key_of(self.key, self.subject or self.fields)


def key_of(*subject: object) -> int:
    return crc32(repr(subject).encode())


def of(ctx: MindContext, aims: Iterable[Aim]) -> list[Concern]:
    return [*_events(ctx), *_feelings(ctx), *_standing(ctx, aims)]


def during(
    ctx: MindContext, found: Iterable[Concern], start: int, end: int, had: Container[int]
) -> tuple[str, int]:
    """The weightiest new concern whose moment falls between two ticks, and its thought's key."""
    due = (each for each in found if start <= each.moment < end and each.thought_key not in had)
    for concern in sorted(due, key=lambda each: -each.weight):
        key, fields = concern.key, concern.fields
        if memory := ctx.memories.get(fields["id"]) if "id" in fields else None:
            fields = _worded(ctx, memory)
            if key == "read" and ctx.interest(gossip.passage(memory))[0] < RELATED:
                continue
            if key == "memory":
                key = ("memory", "good", "bad")[ctx.sentiment(memory)]
            if key == "memory" and memory.importance <= _NOTABLE:
                continue  # neither good, nor bad, nor much
        return ctx.say(f"think.aside.{key}", **fields), concern.thought_key
    return "", 0


def prompted_by(ctx: MindContext, words: str) -> str:
    """Something from the person's past or reading that bears on what they are starting."""
    read = [m for m in ctx.lately if gossip.is_read(m) and m.fact and ctx.days_ago(m.tick) == 1]
    past = [m for m in ctx.memories.of_type("background")[-12:] if m.topic != "tie"]
    weekly = [m for m in past if (ctx.days_ago(0) + int(7 * ctx.settled(m.id))) % 7 == 0]
    for memory in (*read, *weekly):
        text = gossip.passage(memory) if memory in read else memory.text
        if len(text) < _LONGEST and ctx.similarity.between(words, text) >= CLOSE:
            key = "applies" if memory in read else "reminded"
            return ctx.say(f"think.aside.{key}", **_worded(ctx, memory))
    return ""


def recollection(ctx: MindContext, memory: Memory) -> str:
    """A memory as a sentence in the first person, ready to stand inside another."""
    own = memory.type in _OWN or not memory.fact
    if gossip.is_read(memory):
        return ctx.phrase("think.read", passage=shorten(gossip.passage(memory), _LONGEST))
    text = ctx.spoken(memory.text if own else memory.fact)
    return grammar.mid_sentence(shorten(text, _LONGEST))


def _worded(ctx: MindContext, memory: Memory) -> dict[str, str]:
    passage = shorten(gossip.passage(memory), _LONGEST) if gossip.is_read(memory) else ""
    words = recollection(ctx, memory)
    return {"memory": words, "Memory": closed(words), "passage": passage}


def _later(ctx: MindContext, tick: int, key: str) -> int:
    minutes = _SOONEST + round((_LATEST - _SOONEST) * ctx.settled("comes back", key))
    return tick + ctx.brief.clock.ticks(minutes)


def _events(ctx: MindContext) -> Iterator[Concern]:
    """What happened comes back within hours, and what mattered most again the next day."""
    brief = ctx.brief
    first: dict[str, Memory] = {}
    for memory in ctx.lately:
        # A passage matters less than an event, but there is more in it to think about.
        if memory.fact and memory.importance + gossip.is_read(memory) >= _NOTABLE:
            first.setdefault(memory.origin or memory.fact, memory)
    for memory in first.values():
        if memory.topic.startswith(_NOT_WORTH_DWELLING_ON) or memory.type in _OWN:
            continue
        moment, fields = _later(ctx, memory.tick, memory.id), {"id": memory.id}
        if gossip.is_read(memory):
            if memory.type == "reading":
                yield Concern(moment, _NOTABLE - 1, "read", fields, f"day {ctx.days_ago(0)}")
            continue
        if memory.type == "talk" and memory.importance <= _NOTABLE:
            continue  # other people's small news
        yield Concern(moment, memory.importance, "memory", fields)
        if memory.importance >= _WEIGHTY:
            yield Concern(moment + brief.clock.ticks(_A_DAY - _LATEST), _NOTABLE, "still", fields)
    for name, tie in brief.ties.items():
        if tie.last_talk is not None and ctx.fondness(name) <= -25:
            yield Concern(_later(ctx, tie.last_talk, name), _NOTABLE, "foe", {"name": name})


def _feelings(ctx: MindContext) -> Iterator[Concern]:
    """What happened off the map is left out, since its memory comes back already."""
    for feeling in ctx.brief.feelings:
        if abs(feeling.amount) >= _STRONG_FEELING and feeling.text and feeling.key != "outside":
            key = "glad" if feeling.amount > 0 else "low"
            fields = {"Feeling": closed(grammar.owned_up(feeling.text))}
            moment = _later(ctx, feeling.since, feeling.key)
            yield Concern(moment, min(8, 3 + abs(feeling.amount) // 4), key, fields, feeling.key)


def _standing(ctx: MindContext, aims: Iterable[Aim]) -> Iterator[Concern]:
    """What stays true for days has one moment in each. The person's past takes turns."""
    brief, day = ctx.brief, ctx.days_ago(0)
    midnight = brief.tick - brief.clock.ticks(brief.clock.minute_of_day(brief.tick))

    def at(key: str) -> int:
        minute = brief.persona.wakes + 60 + round(11 * 60 * ctx.settled("moment", key, day))
        return midnight + brief.clock.ticks(minute % _A_DAY)

    past = [m for m in ctx.memories.of_type("secret", "background")[-40:] if m.topic != "tie"]
    past = [m for m in past if m.importance >= _NOTABLE and len(m.text) < _LONGEST]
    past.sort(key=lambda memory: -memory.importance)
    if (turn := day % max(3, len(past))) < len(past):
        key = "secret" if past[turn].type == "secret" else "past"
        yield Concern(at("past"), _NOTABLE, key, {"id": past[turn].id})
    for aim in aims:
        planned = any(block.goal == aim.goal.id for block in brief.blocks)
        if aim.goal.due > brief.tick and ctx.days_ago(aim.goal.due) >= -3 and not planned:
            fields = {"aim": aim.undated, "day": ctx.day(aim.goal.due)}
            yield Concern(at(aim.phrase), _WEIGHTY, "deadline", fields)
        elif not planned and all(block.goal != aim.goal.id for block in brief.yesterday):
            since = ctx.days_ago(aim.goal.since)
            if since % 3 == 2:
                yield Concern(at(aim.phrase), _NOTABLE, "neglect", {"aim": aim.phrase})
    for trouble in ctx.losses[:1]:
        yield Concern(at(trouble.object), _NOTABLE, "trouble", {"thing": ctx.the(trouble.label)})
    for name, amount in brief.attributes.items():
        kept = brief.definitions[name]
        if kept.keep_above and amount <= kept.keep_above and not kept.internal and day % 2:
            fields = {"label": kept.label or name, "amount": str(amount)}
            yield Concern(at(name), _NOTABLE, "short", fields)
    for occasion in brief.occasions:
        if occasion.stance == "going" and occasion.start > at(occasion.name):
            fields = {"occasion": ctx.the(occasion.name), "when": ctx.when(occasion.start)}
            yield Concern(at(occasion.name), _NOTABLE, "occasion", fields)
    for promise in brief.promises:
        owed = promise.by == ctx.name and promise.status == "open"
        if owed and promise.kind not in ("keep", "attend"):
            fields = {"name": promise.to, "what": bare(promise.text)}
            yield Concern(at(promise.id), _NOTABLE + 1, "promise", fields)

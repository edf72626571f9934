"""Insights, drawn from patterns that are really in the memory stream."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from agentlife.sim.engine.questions.answers import Insight, Reflection
from agentlife.sim.engine.questions.types import Reflect
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import listed, themes
from agentlife.sim.minds.builtin.dialogue import gossip
from agentlife.sim.minds.builtin.planning import concerns, goal_kinds
from agentlife.sim.minds.builtin.similarity import RELATED, overlap
from agentlife.sim.text import grammar
from agentlife.sim.text.languages import language, language_of
from agentlife.sim.world.records import Memory

_WINDOW = 220
_MOST_INSIGHTS = 4
_MOST_EVIDENCE = 5
_UNREMARKABLE = ("item", "move", "chore", "care", "idle", "work")


@dataclass(frozen=True, slots=True)
class Pattern:
    """`topic` is `<kind>:<subject>`, and its kind names the wording."""

    topic: str
    strength: float
    evidence: Sequence[Memory]
    fields: dict[str, str] = field(default_factory=dict)
    preferences: dict[str, int] = field(default_factory=dict)

    @property
    def kind(self) -> str:
        return self.topic.partition(":")[0]


def reflect(ctx: MindContext, question: Reflect) -> Reflection:
    recent = ctx.memories.recent(_WINDOW)
    earlier = ctx.memories.of_type("reflection")[-40:]
    last_drawn = {memory.topic: memory.tick for memory in earlier}
    ctx.avoid(memory.text for memory in earlier)
    found = [*_from_people(ctx, recent), *_from_doings(ctx, recent), *_from_news(ctx, recent)]
    found += _from_insights(ctx, earlier)
    fresh = [p for p in found if ctx.minutes_ago(last_drawn.get(p.topic)) > 3 * 24 * 60]
    if ctx.brief.doer == "child":
        fresh = [p for p in fresh if ctx.can_say(f"insight.{p.kind}.child")]
    chosen: dict[str, Pattern] = {}
    for pattern in sorted(fresh, key=lambda p: 0.3 * (p.topic in last_drawn) - p.strength):
        if len(chosen) < _MOST_INSIGHTS:
            chosen.setdefault(pattern.kind, pattern)
    questions = [ctx.say(f"insight.{p.kind}.ask", **p.fields) for p in chosen.values()][:3]
    questions += ctx.wording.variants("insight.general")[len(questions) :]
    ctx.memories.embeddings.expect(questions)
    for asked in questions:
        ctx.recall(asked, 2)
    insights = tuple(_insight(ctx, pattern) for pattern in chosen.values())
    revises = question.may_revise_self and ctx.brief.doer != "child"
    self_view = _self_view(ctx, earlier, chosen.values()) if revises else ""
    thought = insights[0].text if insights else ctx.say("insight.none")
    return Reflection(
        thought=thought, questions=tuple(questions), insights=insights, self_view=self_view
    )


def _insight(ctx: MindContext, pattern: Pattern) -> Insight:
    chief = sorted(pattern.evidence, key=lambda memory: (-memory.importance, -memory.tick))
    evidence = tuple(memory.id for memory in chief[:_MOST_EVIDENCE])
    held = ctx.brief.preferences
    preferences = {
        key: n for key, n in pattern.preferences.items() if abs(held.get(key, 0) + n) <= 45
    }
    form = "child" if ctx.brief.doer == "child" else "say"
    text = ctx.say(f"insight.{pattern.kind}.{form}", **pattern.fields)
    return Insight(
        text, evidence, min(8, 4 + round(3 * pattern.strength)), preferences, pattern.topic
    )


def _grouped(
    memories: Iterable[Memory], keys: Callable[[Memory], Iterable[str]]
) -> dict[str, list[Memory]]:
    groups = defaultdict(list)
    for memory in memories:
        for key in keys(memory):
            groups[key].append(memory)
    return groups


def _spells(ctx: MindContext, memories: Sequence[Memory]) -> int:
    """On how many separate occasions these happened."""
    gap = ctx.brief.clock.ticks(50)
    return 1 + sum(b.tick - a.tick > gap for a, b in pairwise(memories))


def _from_people(ctx: MindContext, recent: Sequence[Memory]) -> Iterator[Pattern]:
    talk = [memory for memory in recent if memory.type == "talk"]
    for name, shared in _grouped(talk, lambda memory: memory.people).items():
        if name == ctx.name:
            continue
        liking, fields, key = ctx.tie(name).liking, {"name": ctx.addressed(name)}, f"person:{name}"
        told = [
            m
            for m in shared
            if m.fact and m.people[0] == name and not gossip.origin(m).startswith(f"{ctx.name}#")
        ]
        if confided := [m for m in told if m.secret and gossip.origin(m).startswith(f"{name}#")]:
            yield Pattern(f"trusted:{name}", 1.2, confided, fields, {key: 20})
        elif liking <= -20:
            yield Pattern(f"foe:{name}", 0.8 - liking / 200, shared, fields, {key: -15})
        elif ctx.fondness(name) < liking - 15:  # not while a quarrel or a wrong stings
            continue
        elif liking >= 20 and _spells(ctx, shared) >= 2:
            yield Pattern(f"friend:{name}", 0.5 + liking / 200, shared, fields, {key: 12})
        elif len(told) >= 3:
            yield Pattern(f"informant:{name}", 0.55, told, fields, {key: 6})
    for place, met in _grouped(talk, lambda memory: (memory.place,)).items():
        if (
            not ctx.at_home(place)
            and _spells(ctx, met) >= 3
            and len({n for m in met for n in m.people}) >= 3
        ):
            yield Pattern(
                f"haunt:{place}", 0.6, met, {"place": ctx.the(place)}, {f"place:{place}": 15}
            )
    if len(recent) >= 40 and not talk and ctx.brief.level("social") < 50:
        yield Pattern(
            "solitary:", 0.7, recent[-3:], preferences={"action:talk": 15, "action:chat_online": 15}
        )


def _from_doings(ctx: MindContext, recent: Sequence[Memory]) -> Iterator[Pattern]:
    for topic, repeats in _grouped(recent, lambda memory: (memory.topic,)).items():
        kind, _, action = topic.partition(":")
        if kind not in ("action", "failed") or not (doing := _activity(ctx, action)):
            continue
        spells, fields, key = _spells(ctx, repeats), {"doing": doing}, f"action:{action}"
        tags = {*ctx.brief.action_tags.get(action, ())}
        makeshift = "makeshift" in tags and "domestic" in tags
        routine = not makeshift and not tags.isdisjoint((*_UNREMARKABLE, "sleep", "makeshift"))
        routine |= action in ("talk", "attend")
        if kind == "failed" and len(repeats) >= 2 and action not in ("give", "follow", "talk"):
            yield Pattern(f"thwarted:{action}", 0.9, repeats, fields, {key: -15})
        elif kind == "failed" or routine or spells < (4 if "meal" in tags else 2):
            continue
        elif makeshift:
            if spells >= 3:
                yield Pattern(f"makeshift:{action}", 0.6, repeats, fields, {key: -10})
        elif (hobby := ctx.similarity.nearest(ctx.brief.persona.hobbies, doing))[0] >= RELATED:
            fields = fields if ctx.can_say(f"activity.{action}") else {"doing": hobby[1]}
            yield Pattern(f"pleasure:{action}", 0.35 + 0.05 * spells, repeats, fields, {key: 12})
        elif spells >= 4 and "meal" not in tags and ctx.can_say(f"activity.{action}"):
            yield Pattern(f"rut:{action}", 0.35 + 0.05 * spells, repeats, fields, {key: -15})
    done = [memory for memory in recent if memory.type == "action"]
    work = [memory for memory in done if memory.topic == "action:work"]
    if len(work) >= 28 and len(work) * 5 > len(done) * 3:
        yield Pattern("overwork:", 0.5, work, preferences={"action:work": -10, "action:talk": 8})
    for aim in goal_kinds.aims(ctx):
        steps = [memory for memory in done if overlap(aim.thing, memory.text) >= 0.6]
        if aim.kind in ("probe", "seek"):
            clues = [m for m in recent if m.fact and m.type in ("talk", "action", "observation")]
            clues = [m for m in clues if not m.secret and not gossip.is_read(m)]
            if clues := [m for m in clues if gossip.bears_on(ctx, m.fact, aim.thing)]:
                best = max(clues, key=lambda memory: memory.importance)
                fields = {"aim": aim.phrase, "fact": concerns.recollection(ctx, best)}
                yield Pattern(f"clue:{aim.goal.id}", 0.9, [best, *steps[-2:]], fields)
        elif len(steps) >= 4 and aim.stage != "early":
            yield Pattern(f"progress:{aim.goal.id}", 0.65, steps, {"aim": aim.phrase})
    for trouble in ctx.losses:
        signs = [
            m for m in recent if m.topic == f"object:{trouble.object}" or trouble.label in m.text
        ]
        if len(signs) >= 2:
            fields = {"thing": ctx.the(trouble.label)}
            yield Pattern(f"lack:{trouble.object}", 1.0, signs, fields, {"action:repair": 25})


def _activity(ctx: MindContext, action: str) -> str:
    if ctx.can_say(f"activity.{action}"):
        return ctx.phrase(f"activity.{action}")
    words = action.replace("_", " ")
    sayable = language_of(words) is language(ctx.brief.language) and grammar.is_verb_phrase(words)
    return grammar.gerund(words) if sayable else ""


def _from_news(ctx: MindContext, recent: Sequence[Memory]) -> Iterator[Pattern]:
    read = [memory for memory in recent if memory.type == "reading"]
    strong = _grouped(
        read, lambda m: (name for name, share in themes(gossip.passage(m)).items() if share > 0.6)
    )
    for theme, pieces in strong.items():
        if len(pieces) >= 2 and theme in listed("themes") and theme != "writing":
            subject = ctx.phrase(f"subject.{theme}")
            yield Pattern(
                f"drawn:{theme}", 0.6, pieces, {"subject": subject}, {"action:search": 10}
            )
    heard = [
        m
        for m in recent
        if m.type == "talk" and m.origin and not m.secret and not gossip.is_read(m)
    ]
    for origin, tellings in _grouped(heard, lambda memory: (memory.origin,)).items():
        if len({name for memory in tellings for name in memory.people}) >= 4 and tellings[0].fact:
            fact = grammar.mid_sentence(gossip.worded(ctx, tellings[0], ""))
            if len(fact) < 130 and not tellings[0].topic.startswith("occasion:"):
                yield Pattern(
                    f"talk:{origin}", 0.3 + tellings[0].importance / 20, tellings, {"fact": fact}
                )


def _from_insights(ctx: MindContext, earlier: Sequence[Memory]) -> Iterator[Pattern]:
    by_kind = _grouped(earlier, lambda memory: (memory.topic.partition(":")[0],))

    def subjects(*kinds: str) -> dict[str, Memory]:
        return {m.topic.partition(":")[2]: m for kind in kinds for m in by_kind.get(kind, ())}

    friends = {n: m for n, m in subjects("friend", "trusted").items() if ctx.tie(n).liking >= 20}
    if len(friends) >= 2:
        names = ctx.wording.join(list(friends)[-3:])
        yield Pattern(
            "belonging:", 0.95, list(friends.values()), {"names": names}, {"action:talk": 15}
        )
    for name, memory in subjects("foe").items():
        if ctx.tie(name).liking > 0:
            yield Pattern(f"thaw:{name}", 1.0, [memory], {"name": name}, {f"person:{name}": 20})
    if (
        len(
            setbacks := [
                *by_kind.get("lack", ()),
                *by_kind.get("thwarted", ()),
                *by_kind.get("makeshift", ()),
            ]
        )
        >= 2
    ):
        yield Pattern("making_do:", 0.9, setbacks, preferences={"action:repair": 15})
    if len(efforts := [*by_kind.get("progress", ()), *by_kind.get("overwork", ())]) >= 2:
        yield Pattern("steady:", 0.8, efforts, preferences={"action:work": 10})
    if len(joys := [*by_kind.get("pleasure", ()), *by_kind.get("drawn", ())]) >= 2:
        yield Pattern("content:", 0.75, joys)


def _self_view(ctx: MindContext, earlier: Sequence[Memory], patterns: Iterable[Pattern]) -> str:
    """The two kinds of insight that have come most often, put as a self-description."""
    topics = [*(memory.topic for memory in earlier[-16:]), *(pattern.topic for pattern in patterns)]
    kinds = [topic.partition(":")[0] for topic in reversed(topics)]
    kinds = [kind for kind in kinds if ctx.can_say(f"insight.{kind}.self")]
    chief = sorted(dict.fromkeys(kinds), key=lambda kind: -kinds.count(kind))[:2]
    if not chief:
        return ""
    traits = ctx.wording.join(ctx.wording.say(f"insight.{kind}.self") for kind in sorted(chief))
    view = ctx.wording.say("insight.self_view", traits=traits)
    return "" if view == ctx.brief.self_view else view

"""What someone has to tell, and how it sounds when they tell it."""

import re
from collections import Counter
from collections.abc import Sequence

from agentlife.sim.engine.questions.answers import Telling
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import cued, listed, without
from agentlife.sim.minds.builtin.similarity import CLOSE, RELATED, overlap
from agentlife.sim.text.grammar import closed, mid_sentence, shorten
from agentlife.sim.text.languages import language_of
from agentlife.sim.text.lexicon import familiar
from agentlife.sim.text.people import tie_word
from agentlife.sim.text.sentences import quotation
from agentlife.sim.text.words import mentions, names_person, terms
from agentlife.sim.world.records import Memory, Spoken

# The insights that are fit to share, since they touch nobody else and no goal.
MUSINGS = ("pleasure", "content", "steady", "overwork", "drawn", "rut", "making_do")
_FRESH, _NEED_MET = 250, 30
_WORTH_TELLING, SMALL_NEWS = 4, 5
_IMPERSONAL = ("trouble", "reading")


def origin(memory: Memory) -> str:
    return memory.origin or memory.id


def telling(ctx: MindContext, memory: Memory) -> Telling:
    fact = memory.fact or ctx.retold(memory.text)
    # Something read travels as a quotation, so that nobody takes it for their neighbour's news.
    fact = f"“{passage(memory)}”" if memory.type == "reading" else fact
    return Telling(memory.id, origin(memory), fact, memory.importance, memory.secret)


def passage(memory: Memory) -> str:
    """What was read, without the words that say where."""
    text = quotation(memory.fact or memory.text)
    if inner := re.search(r"[:：] ?[‘“](.{12,})[’”]", text):
        text = inner[1]  # a post that quotes something is remembered for what it quotes
    source = re.match(r"[^:：，“]{4,70}(?:: |：|，)(?=.{8})", text)
    return text[source.end() :] if source and cued("source", source[0]) else text


def is_read(memory: Memory) -> bool:
    return memory.type == "reading" or memory.fact.startswith("“")


def worded(ctx: MindContext, memory: Memory, listener: str) -> str:
    """The news in a memory, in the speaker's mouth."""
    own = memory.type in ("background", "secret", "reflection") or not memory.fact
    text = shorten(memory.text if own else memory.fact, 220)
    return closed(ctx.spoken(text, listener))


def told(ctx: MindContext, memory: Memory, listener: str, apropos: bool) -> tuple[str, str]:
    """The news with a lead-in that says where it came from, and the kind of news it is."""
    words = worded(ctx, memory, listener)
    source = memory.people[0] if memory.type == "talk" and memory.people else ""
    if memory.topic.startswith("object:"):
        kind = "trouble" if _is_out(ctx, memory) else "good"
    elif is_read(memory):
        kind, words = "reading", closed(shorten(passage(memory), 220))
    else:
        kind = ("plain", "good", "bad")[ctx.sentiment(memory)]
    if kind == "plain" and cued("witness", words):
        kind = "odd"
    own = memory.type == "background" or names_person(memory.fact, ctx.name)
    if source and kind == "reading":
        lead = "reading_hearsay"
    elif source:
        lead = "from_them" if names_person(memory.fact, source) else "hearsay"
    elif kind in ("trouble", "reading"):
        lead = kind
    elif kind == "bad":
        lead = "own_bad" if own else "bad"
    else:
        lead = "own" if own else "seen"
    if apropos and lead in ("own", "seen", "from_them"):
        lead = "apropos"
    fact = mid_sentence(words)
    text = ctx.say(f"tell.{lead}", Fact=words, fact=fact, source=familiar(source))
    return text, f"own_{kind}" if own and not source and lead not in _IMPERSONAL else kind


def _is_out(ctx: MindContext, memory: Memory) -> bool:
    """Whether the object that a memory is about is still believed to be out of use."""
    return any(f"object:{trouble.object}" == memory.topic for trouble in ctx.brief.troubles)


def is_stale(ctx: MindContext, memory: Memory) -> bool:
    """Whether it tells of a fault, or of a want of one's own, that has since been put right."""
    if memory.type == "note" and memory.fact:
        met = (need for need, level in ctx.brief.needs.items() if level > _NEED_MET)
        return any(memory.fact == ctx.about_need("feel.{}.news", n, name=ctx.name) for n in met)
    bad = memory.topic.startswith("object:") and ctx.sentiment(memory) < 0
    return bad and not _is_out(ctx, memory)


def bears_on(ctx: MindContext, text: str, words: str) -> bool:
    """Whether two texts share a word of some weight, names aside."""
    shared = terms(words) & terms(text) - listed("commonplace")
    if shared:
        shared -= {t for name in (ctx.name, *ctx.people_in(words)) for t in terms(name)}
        shared -= terms(" ".join(word for word in words.split() if word[0].isupper()))
    stray = language_of(words).stray_terms
    return len(shared) > stray if stray else any(len(term) > 3 for term in shared)


def threatens(ctx: MindContext, news: str) -> Memory | None:
    """The secret of one's own that a piece of news comes too close to."""
    for secret in ctx.secrets:
        shared = terms(secret.text) & terms(without("commonplace", news))
        enough = len(shared) >= 2 + language_of(news).stray_terms
        matter = shared - terms(" ".join(ctx.people_in(news)))
        if enough and not all(map(tie_word, matter)):
            return secret
    return None


class Tellable:
    """A speaker's news, and who is known to have it already."""

    def __init__(self, ctx: MindContext, listeners: Sequence[str], lines: Sequence[Spoken]) -> None:
        self._ctx, self._listeners = ctx, listeners
        self._times: Counter[str] = Counter()
        self._known = {said for line in lines for said in line.origins}
        by_listener: dict[str, set[str]] = {name: set() for name in listeners}
        for memory in ctx.memories.of_type("talk"):
            if memory.origin:
                self._times[memory.origin] += 1
                for name in memory.people:
                    if name in by_listener:
                        by_listener[name].update((memory.origin, memory.fact, *memory.sources))
        self._known |= set.intersection(*by_listener.values()) if listeners else set()

    def is_new(self, memory: Memory) -> bool:
        first_hand = origin(memory).rpartition("#")[0] in self._listeners
        return (
            not first_hand
            and origin(memory) not in self._known
            and not (memory.fact and memory.fact in self._known)
        )

    def best(self, after: str) -> tuple[Memory, float] | None:
        """The most important, recent and new thing to tell `after` some news, with its worth."""
        ctx = self._ctx
        latest: dict[str, Memory] = {}
        facts: set[str] = set()
        for memory in (*ctx.memories.of_type("background")[-40:], *ctx.memories.recent(_FRESH)):
            if memory.fact or memory.type == "background":
                key = memory.topic if memory.topic.startswith("object:") else origin(memory)
                # What goes on happening, such as hunger, is one piece of news.
                if key == memory.topic or not (key in latest or memory.fact in facts):
                    latest[key] = memory
                    facts.update(filter(None, [memory.fact]))
        scored = [
            (memory, self._worth(memory) + 0.4 * bears_on(ctx, memory.fact or memory.text, after))
            for memory in latest.values()
            if self._tellable(memory)
        ]
        return max(scored, key=lambda pair: pair[1], default=None)

    def _tellable(self, memory: Memory) -> bool:
        if (
            memory.secret
            or memory.importance < _WORTH_TELLING
            or memory.topic.startswith(("occasion:", "tie"))
        ):
            return False
        if memory.type == "talk" and origin(memory).startswith(f"{self._ctx.name}#"):
            return False
        if is_read(memory) and self._times[origin(memory)] > (memory.type == "talk"):
            return False  # a passage is quoted once
        claim = self._ctx.brief.claims.get(memory.origin)
        if claim and not (claim.news and claim.belief.stance == "believes"):
            return False
        text = memory.fact or memory.text
        if is_stale(self._ctx, memory):
            return False
        if any(
            mentions(text, o.place) and overlap(o.name, text) for o in self._ctx.brief.occasions
        ):
            return False
        if memory.type == "talk" and (threatens(self._ctx, text) or not self._repeats(memory)):
            return False
        return self.is_new(memory) and not any(names_person(text, name) for name in self._listeners)

    def _repeats(self, heard: Memory) -> bool:
        """Most of what people hear stops with them, unless they gossip or it concerns them."""
        ctx = self._ctx
        likely = 0.3 + 0.15 * (ctx.profile.sociable - ctx.profile.discreet)
        likely += 0.04 * (heard.importance - 6) + 0.5 * heard.topic.startswith("object:")
        concerns = any(bears_on(ctx, goal.text, heard.fact) for goal in ctx.goals)
        return concerns or ctx.settled("repeat", origin(heard)) < likely

    def _worth(self, memory: Memory) -> float:
        ctx = self._ctx
        hours = ctx.minutes_ago(memory.tick) / 60
        recency = 0.1 if memory.type == "background" else 0.35 * 0.95**hours - hours / 400
        worth = memory.importance / 10 + recency + 0.2 * ctx.dice.random()
        if memory.type == "background":
            worth -= 0.4 * cued("routine.habit", memory.text)
            if any(overlap(goal.text, memory.text) >= CLOSE for goal in ctx.goals):
                worth += 0.2
            # What one has always known is old news to those one has always known.
            familiarity = min(ctx.tie(name).familiarity for name in self._listeners)
            worth -= 0.25 * (memory.importance < 7 and familiarity >= 40)
        if is_read(memory):
            dull = ctx.interest(passage(memory))[0] < RELATED
            worth -= 0.25 * (1 + dull + (memory.type == "talk"))
        elif memory.type == "talk" and memory.importance <= SMALL_NEWS:
            worth -= 0.2 * (1 + ctx.profile.discreet)
        return worth - 0.05 * min(8, self._times[origin(memory)])

"""Everything one answer is made from: the brief, the memories, a voice and a source of chance."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache

from agentlife.sim.engine.questions.types import Brief, KnownPlace, Option, Trouble
from agentlife.sim.engine.social.kinship import KIN
from agentlife.sim.memory.protocol import Memories
from agentlife.sim.minds.builtin.close_calls import CloseCall
from agentlife.sim.minds.builtin.cues import PACKAGE
from agentlife.sim.minds.builtin.similarity import Similarity
from agentlife.sim.text.grammar import about, closed, definite, mid_sentence, shared, spoken_by
from agentlife.sim.text.languages import language_of
from agentlife.sim.text.lexicon import familiar
from agentlife.sim.text.messages import load_messages
from agentlife.sim.text.people import address, describe_tie, given_name, tie_word
from agentlife.sim.text.words import mentions, names_person
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.sim.world.records import Block, Goal, Memory, Recalled, Tie
from agentlife.sim.world.rng import draw, generator

NEVER = 10**6
STRANGER = Tie()

_LATELY, _IN_MIND_MINUTES = 120, 30
_STING, _GRUDGE_FADING = 20, 3
_CITING_DEPTHS = (8, 60, 400)
_LONG_ODDS, _CLOSE_IN_LIKING = 0.15, 25

_settled = lru_cache(maxsize=16384, typed=True)(draw)


@lru_cache(maxsize=4096)
def _shuffled(count: int, *key: object) -> list[int]:
    return generator(*key).sample(range(count), count)


@cache
def _signature(template: str) -> str:
    """The longest fixed part of a template, by which to know that it has been used."""
    return max(re.split(r"\{\w+\}", template), key=len).strip(". ")[1:] or template


@lru_cache(maxsize=4096)
def _alias(view: str, kind: str) -> str:
    opening, _, rest = view.partition(". ")
    word = tie_word(opening) if rest and opening.isalpha() else None
    return opening if word and word.kind in ("parent", "relative") else address(view, kind)


@lru_cache(maxsize=2048)
def _named(text: str, people: tuple[tuple[str, str], ...]) -> tuple[str, ...]:
    return tuple(
        name for name, alias in people if names_person(text, name) or mentions(text, alias)
    )


class MindContext:
    """Lives for one question. `recalled` gathers what was looked up on the way."""

    def __init__(
        self, brief: Brief, memories: Memories, likeness: Similarity, purpose: str
    ) -> None:
        self.brief = brief
        self.name = brief.name
        self.memories = memories
        self.similarity = likeness
        self.profile = brief.profile
        self.dice = generator(brief.seed, brief.tick, brief.name, purpose)
        self.close_call = CloseCall()
        self.recalled: dict[str, Recalled] = {}
        self.rsvps: dict[str, bool] = {}  # those that this answer gives aloud
        self.wording = load_messages(PACKAGE, brief.language)
        self._speech = load_messages(PACKAGE, brief.language, "speech")
        self._manners = load_messages(PACKAGE, brief.language, "manners")
        self.manners: tuple[str, ...] = (brief.profile.manner,)  # the first with a line has its way
        self.beat: int | None = None  # when set, variants come round in turn, not by chance
        self._day = brief.clock.minutes(brief.tick) // MINUTES_A_DAY
        self._worn = ""
        self.offered: Sequence[Option] = ()
        self.blocked: Sequence[Option] = ()  # what is wanted, but cannot be done yet

    def avoid(self, texts: Iterable[str]) -> None:
        """Keep from phrasings that these texts have used."""
        self._worn = "\n".join(texts)

    def recognises(self, text: str, *keys: str) -> bool:
        """Whether a text was made from a template of one of these keys."""
        templates = (template for key in keys for template in self._speech.variants(key))
        return any(len(fixed) > 5 and fixed in text for fixed in map(_signature, templates))

    def can_say(self, key: str) -> bool:
        return key in self.wording or key in self._speech

    def phrase(self, key: str, /, **fields: object) -> str:
        """One of the key's variants, in the person's manner, and a fresh one if any is left."""
        pool = self._variants(key)
        if len(pool) == 1:
            return pool[0].format_map(fields)
        order = _shuffled(len(pool), self.brief.seed, self.name, key, self._day)
        first = self.dice.randrange(len(pool)) if self.beat is None else self.beat
        turns = [pool[order[(first + turn) % len(pool)]] for turn in range(len(pool))]
        template = next((t for t in turns if _signature(t) not in self._worn), turns[0])
        self._worn += template
        return template.format_map(fields)

    def _variants(self, key: str) -> tuple[str, ...]:
        """A manner's own lines replace the usual ones."""
        for manner in self.manners:
            for each in (key, self._manners.get(f"same.{key}", key)):
                if f"{manner}.{each}" in self._manners:
                    return self._manners.variants(f"{manner}.{each}")
        return (self.wording if key in self.wording else self._speech).variants(key)

    def retold(self, text: str) -> str:
        """This person's own words, as anyone could repeat them."""
        return about(text, self.name, self.profile.pronouns)

    def spoken(self, text: str, listener: str = "") -> str:
        """A third-person sentence, in this person's mouth."""
        for name, tie in self.brief.ties.items():
            if tie.kind == "partner" and text.startswith(familiar(name)):
                # `Their` may mean one person, unless the partner is known to be a she or a he.
                word = tie_word(tie.view)
                text = shared(text) if word and word.pronouns else text
        return spoken_by(text, self.name, listener, self.profile.pronouns)

    def addressed(self, words: str, *, to_own_child: bool = False) -> str:
        """With family as this person calls them: `Mum`, not her name."""
        for name, tie in self.brief.ties.items():
            if tie.kind not in (*KIN, "partner"):
                continue
            called = address(tie.view, tie.kind)
            if to_own_child and tie.kind == "partner" and (word := tie_word(tie.view)):
                called = address(
                    describe_tie("parent", word.pronouns, self.brief.language), "parent"
                )
            if (called := called or given_name(name)) != name:
                names = f"{re.escape(name)}|{re.escape(familiar(name))}"
                words = re.sub(rf"(?<![A-Za-z])(?:{names})(?![A-Za-z])", called, words)
        return words

    def say(self, key: str, /, **fields: object) -> str:
        return closed(self.phrase(key, **fields))

    def sentiment(self, memory: Memory) -> int:
        """News from off the map is known to be good or bad. The rest is judged by its words."""
        known = {"outside:good": 1, "outside:bad": -1}.get(memory.topic)
        return known or self.similarity.sentiment(memory.fact or memory.text)

    def about_need(self, pattern: str, need: str, /, **fields: object) -> str:
        """The sentence under `pattern` for this need or, for one of a world's own, for any."""
        key = pattern.format(need) if self.can_say(pattern.format(need)) else pattern.format("any")
        return self.say(key, need=self.brief.definitions[need].label, **fields)

    def join(self, *parts: str) -> str:
        """Sentences, one after another."""
        return self.wording.say("list.gap").join(part for part in parts if part)

    def chance(self, probability: float) -> bool:
        return self.dice.random() < probability

    def chooses(self, probability: float) -> bool:
        """Like `chance`, for what the person decides and not merely how they put it."""
        close = _LONG_ODDS < probability < 1 - _LONG_ODDS
        return self.close_call.whether(self.chance(probability), close=close)

    def is_moved(self, pull: float, leeway: float = _CLOSE_IN_LIKING) -> bool:
        """Whether the pull is for it. Within `leeway` of nothing, it is a close call."""
        return self.close_call.whether(pull >= 0, close=abs(pull) < leeway)

    def settled(self, *key: object) -> float:
        """A number from 0 to 1 that stays the same for this person and key, whenever asked."""
        return _settled(self.brief.seed, self.name, *key) / 2**64

    def the(self, label: str) -> str:
        """A place or thing, as this person calls it."""
        owned = label.startswith(self.name) and language_of(label).possessive in label
        own = mid_sentence(spoken_by(label, self.name)) if owned else label
        return definite(own)

    def think_back(self, query: str, count: int = 3) -> None:
        """Recall from before the last half hour, which is in mind anyway, and not yet embedded."""
        if not self.recall(query, count, self._a_while_ago):
            self.recall(query, count)

    @property
    def _a_while_ago(self) -> int:
        return max(0, self.brief.tick - self.brief.clock.ticks(_IN_MIND_MINUTES))

    def recall(self, query: str, count: int = 3, until: int | None = None) -> list[Memory]:
        found = self.memories.recall(query, count, until)
        for memory, scores in found:
            self.recalled.setdefault(memory.id, scores)
        return [memory for memory, _ in found]

    def cite(self, memory: Memory) -> None:
        """Report a memory that was used, with the scores that it gets when it is looked for."""
        until = max(memory.tick, self._a_while_ago)
        for depth in _CITING_DEPTHS:
            if memory.id in self.recalled:
                return
            for found, scores in self.memories.recall(memory.text, depth, until):
                if found.id == memory.id:
                    self.recalled[memory.id] = scores

    @cached_property
    def lately(self) -> Sequence[Memory]:
        return self.memories.recent(_LATELY)

    @cached_property
    def losses(self) -> list[Trouble]:
        """The troubles that are this person's own. A bed is missed once they have slept without."""
        brief = self.brief
        sleeps = [action for action in brief.habits if brief.is_tagged(action, "sleep")]
        slept_rough = brief.is_tagged(min(sleeps, key=self.minutes_since, default=""), "makeshift")
        return [
            trouble
            for trouble in self.brief.troubles
            if not self.people_in(f"{trouble.place} {trouble.label}")
            and (slept_rough or "sleep" not in trouble.serves)
        ]

    @cached_property
    def failures(self) -> list[Memory]:
        return [memory for memory in self.lately if memory.topic.startswith("failed:")]

    @cached_property
    def secrets(self) -> Sequence[Memory]:
        return self.memories.of_type("secret")

    @cached_property
    def places(self) -> dict[str, KnownPlace]:
        return {place.name: place for place in self.brief.places}

    @cached_property
    def goals(self) -> list[Goal]:
        return [goal for goal in self.brief.goals if goal.status == "open"]

    def within(self, place: str, outer: str) -> bool:
        """Whether `place` is `outer` or lies inside it."""
        places, depth = self.places, 8
        while place != outer and place in places and depth:
            place, depth = places[place].inside, depth - 1
        return place == outer != ""

    def at_home(self, place: str) -> bool:
        return place in self._home

    @cached_property
    def _home(self) -> frozenset[str]:
        return frozenset(place.name for place in self.brief.places if place.home)

    def tie(self, name: str) -> Tie:
        return self.brief.ties.get(name, STRANGER)

    def fondness(self, name: str) -> int:
        """Liking, with what reflection made of it, and less while a quarrel or a wrong stings."""
        leaning = self.brief.preferences.get(f"person:{name}", 0) // 2
        sting = _STING * (name in self._quarrelled_with) + self._grudges.get(name, 0)
        return self.tie(name).liking + leaning - sting

    def resents(self, name: str) -> bool:
        return self._grudges.get(name, 0) > 0

    def is_sore_at(self, name: str) -> bool:
        """Whether a wrong of theirs is unforgiven, and still hurts too much for small talk."""
        return self._grudges.get(name, 0) >= 2 * _STING

    @cached_property
    def _grudges(self) -> dict[str, int]:
        """The hurt of each wrong that has not been forgiven. It fades by itself, but slowly."""
        return {
            claim.blames: max(0, claim.hurt - _GRUDGE_FADING * self.days_ago(claim.belief.tick))
            for claim in self.brief.claims.values()
            if self.name in claim.wrongs
            and claim.belief.stance == "believes"
            and not claim.belief.forgiven
        }

    @cached_property
    def _quarrelled_with(self) -> set[str]:
        """Those whose last conversation with this person was a quarrel, not long ago."""
        talks = (m for m in self.lately if m.topic in ("quarrel", "conversation"))
        last = {name: memory.topic for memory in talks for name in memory.people}
        return {name for name, topic in last.items() if topic == "quarrel"}

    def people_in(self, text: str) -> tuple[str, ...]:
        return _named(text, self._acquaintances)

    @cached_property
    def _acquaintances(self) -> tuple[tuple[str, str], ...]:
        return tuple((name, self.alias(name)) for name in self.brief.ties)

    def alias(self, name: str) -> str:
        """What this person calls a parent or grandparent, in place of the name."""
        return _alias(self.tie(name).view, self.tie(name).kind)

    def interest(self, text: str) -> tuple[float, str]:
        """How much a text appeals, and the persona's words that make it so."""
        return self.similarity.nearest(self.profile.interests, text)

    def minutes_ago(self, tick: int | None) -> int:
        return NEVER if tick is None else self.brief.clock.minutes(self.brief.tick - tick)

    def minutes_since(self, action: str) -> int:
        habit = self.brief.habits.get(action)
        return self.minutes_ago(habit.last if habit else None)

    def days_ago(self, tick: int) -> int:
        clock = self.brief.clock
        return (clock.time(self.brief.tick).date() - clock.time(tick).date()).days

    def block_at(self, tick: int) -> Block | None:
        return next((b for b in self.brief.blocks if b.start <= tick < b.end), None)

    def part_of_day(self, tick: int) -> str:
        hour = self.brief.clock.minute_of_day(tick) // 60
        if 4 <= hour < 12:
            return "morning"
        return "afternoon" if 12 <= hour < 18 else "evening"

    def day(self, tick: int) -> str:
        """A day within the week, as it follows `until` or `since`."""
        named = {0: "tonight", -1: "tomorrow"}.get(self.days_ago(tick))
        weekday = self.brief.clock.time(tick).weekday()
        return self.wording.say(f"time.day.{named}" if named else "time.weekday", weekday)

    def when(self, tick: int) -> str:
        """A time ahead, in words."""
        if tick <= self.brief.tick:
            return self.wording.say("time.now")
        clock, days = self.brief.clock, -self.days_ago(tick)
        day = self.wording.say("time.weekday", clock.time(tick).weekday())
        key = "today" if days <= 0 else "tomorrow" if days == 1 else "later"
        return self.wording.say(f"time.{key}", time=clock.hhmm(tick), day=day)

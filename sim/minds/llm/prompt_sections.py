"""The parts of a prompt that tell a character who it is, where it is and what it remembers."""

from collections.abc import Collection, Iterable, Sequence, Set

from agentlife.sim.engine.questions.types import Brief, KnownValues, Seen
from agentlife.sim.memory.protocol import Memories
from agentlife.sim.minds.llm import belief_lines, terms
from agentlife.sim.minds.llm.engagement_lines import (
    occasion_line,
    promise_line,
    relative_time,
    undertakings,
)
from agentlife.sim.minds.llm.outdated import Outdated
from agentlife.sim.minds.llm.outlines import is_outcome, news_since
from agentlife.sim.minds.llm.prompt import Prompt, Wording, quoted, whole_sentences
from agentlife.sim.text.people import describe_tie, tie_word
from agentlife.sim.text.sentences import bare
from agentlife.sim.world.records import Block, Goal, Memory, Recalled, Step

_NEED_LEVELS = (15, 35, 60)
_MARKED_MOOD, _DISTRUST, _OF_THE_HEART = 15, -20, ("smitten:", "devoted:", "unhappy:")
_CANDIDATES = 60  # enough to get past a long run of routine memories
_RELEVANT, _FAINTLY_RELEVANT = 500, 150  # of 1,000 for the memory that fits the query best
_FRESH_MINUTES, _WORTH_A_MENTION, _IMPORTANT = 180, 4, 6
_ACCOUNT, _JUST_NOW_MINUTES = 800, 10
_RESOLUTIONS = (
    "day_off", "avoid_person", "avoid_action", "avoid_place", "part", "confess", "quarrel",
)  # fmt: skip


class PromptSections(Prompt):
    """It draws on one agent's brief and memories, and on nothing else. `depth` widens each part."""

    def __init__(
        self, brief: Brief, memories: Memories, depth: int, wording: Wording | None = None
    ) -> None:
        super().__init__(brief.language, wording)
        self.brief, self.memories, self.depth = brief, memories, depth
        self.recalled: dict[str, Recalled] = {}
        self.outdated = Outdated(brief, memories, self.sign("out_of_use"))
        self.system = self._persona()
        self._introduced: set[str] = set()

    def clip(self, text: str, room: int) -> str:
        return whole_sentences(text, room * self.depth)

    def recall(
        self,
        query: str,
        count: int,
        *,
        skip: Set[str] = frozenset(),
        besides: Iterable[Memory] = (),
        taking_stock: bool = False,
    ) -> list[Memory]:
        """The best memories for `query` that still hold, and say something not yet on the page.

        Each must bear on the query or be fresh. Importance alone counts only in `taking_stock`.
        """
        said = {key for memory in (*self.numbered, *besides) for key in _news(memory)}
        found: list[Memory] = []
        candidates = self.memories.recall(query, _CANDIDATES * self.depth)
        # The memory of what has just happened fits its own words so well that it dwarfs the rest.
        since = self.brief.tick - self.brief.clock.ticks(_JUST_NOW_MINUTES)
        older = [
            (m, s)
            for m, s in candidates
            if (m.tick < since or "worldmap" in m.sources) and not self._is_on_the_page(m)
            if skip.isdisjoint(_sorts(m))
        ]
        nearest = max(older, key=lambda pair: pair[1].relevance, default=None)
        if nearest and nearest[1].relevance >= _FAINTLY_RELEVANT:
            candidates.sort(key=lambda pair: pair != nearest)
        else:
            nearest = None
        for memory, scores in candidates:
            bears = scores.relevance >= _RELEVANT or (memory, scores) == nearest
            if memory in self.numbered:
                self.recalled.setdefault(memory.id, scores)
            elif (
                len(found) < count * self.depth
                and (taking_stock or bears or self._is_fresh(memory))
                and said.isdisjoint(_news(memory))
                and skip.isdisjoint(_sorts(memory))
                and memory not in self.outdated
                and not self._is_on_the_page(memory)
            ):
                said.update(_news(memory))
                found.append(memory)
                self.recalled[memory.id] = scores
        return found

    def latest(self) -> list[Memory]:
        """The last thing that the agent lived through, for a page that would have no memory."""
        lived = (m for m in reversed(self.memories.recent(20)) if m.type not in ("plan", "secret"))
        return [] if self.numbered else [m for m in lived if m not in self.outdated][:1]

    def outcomes(self, hours: int = 6) -> list[Memory]:
        """How the latest attempts, setbacks and goals came out, and the last conversation."""
        since = self.brief.tick - self.brief.clock.ticks(hours * 60)
        lately = [memory for memory in self.memories.recent(150) if memory.tick > since]
        ends = [m for m in lately if is_outcome(m) and m not in self.outdated][-2 * self.depth :]
        talks = [m for m in lately if m.topic == "conversation" and m.importance >= _IMPORTANT]
        return sorted({*ends, *talks[-1:]}, key=lambda memory: (memory.tick, memory.id))

    def show_memories(self, memories: Iterable[Memory], title: str = "memories") -> list[Memory]:
        """Returns those that were not on the page yet."""
        distinct = {self._current(m): None for m in memories if m not in self.outdated}
        fresh = [memory for memory in distinct if memory not in self.numbered]
        self.section(title, [f"{self.number(each)}. {self._memory(each)}" for each in fresh])
        return fresh

    def beliefs(self, count: int, words: str = "", people: Collection[str] = ()) -> list[Memory]:
        """The memories that hold the beliefs most on the agent's mind."""
        claims = belief_lines.on_their_mind(self.brief, words, people)[: count * self.depth]
        return list(filter(None, (self.memories.get(claim.belief.memory) for claim in claims)))

    def show_life(self) -> None:
        persona = self.brief.persona
        self.section(
            "life",
            [
                self.line("routine", self.clip(persona.routine, 400)),
                self.line("home", persona.home),
                self.line("works_at", persona.works_at),
            ],
        )

    def show_goals(self) -> list[Goal]:
        goals = [goal for goal in self.brief.goals if goal.status == "open"]
        shares = (min(goal.minutes * 100 // max(goal.effort, 1), 99) for goal in goals)
        lines = (self.goal(g) + f" ({n}%)" * bool(n) for g, n in zip(goals, shares, strict=True))
        self.section("goals", (f"G{number}. {line}" for number, line in enumerate(lines, 1)))
        return goals

    def goal(self, goal: Goal) -> str:
        # What is only to be kept up has a day on which it is judged, and that is no deadline.
        if not goal.due or goal.kind == "keep":
            return goal.text
        return self.line("due", goal.text, when=self.relative_time(goal.due))

    def show_plan(self, ahead: int = 2, at: int = 0, numbered: int = 0) -> None:
        """If more than one block is `numbered`, steps can name theirs."""
        blocks = [block for block in self.brief.blocks if block.end > max(at, self.brief.tick)]
        shown = [
            f"P{number}. " * (1 < numbered >= number) + self.block(block)
            for number, block in enumerate(blocks[: ahead * self.depth], 1)
        ]
        self.section("plan", shown or [self.say("line.no_plan")])

    def queue(self, steps: Sequence[Step], key: str) -> str:
        lined_up = dict.fromkeys(step.doing or step.action for step in steps)
        return self.line(key, list(lined_up)[: 4 * self.depth])

    def last_meal(self) -> str:
        habits = self.brief.habits
        meals = [name for name in habits if self.brief.is_tagged(name, "meal")]
        last = max((habits[name].last for name in meals), default=None)
        return "" if last is None else self.line("last_meal", self.relative_time(last))

    def concerns(self, goals: Iterable[Goal]) -> str:
        """What to recall by, when nothing in particular has happened."""
        brief = self.brief
        duty = brief.duty.goal if brief.duty else ""
        return " ".join([duty, brief.working_memory, *(goal.text for goal in goals), brief.place])

    def block(self, block: Block) -> str:
        clock = self.brief.clock
        where = f" @ {block.place}" if block.place else ""
        over = any(goal.id == block.goal and goal.status != "open" for goal in self.brief.goals)
        what = self.line("needless", block.what) if over else block.what
        return f"{clock.hhmm(block.start)}-{clock.hhmm(block.end)} {what}{where}"

    def show_occasions(self, within_hours: int = 24 * 365, *, hosted: bool = True) -> None:
        """Those that start so soon, and any that the agent hosts, will go to or must answer."""
        brief = self.brief
        horizon = brief.tick + brief.clock.ticks(within_hours * 60)
        shown = (
            occasion
            for occasion in brief.occasions
            if occasion.start <= horizon
            or occasion.stance == "heard"
            or (hosted and (occasion.host == brief.name or occasion.stance == "going"))
        )
        self.section("occasions", (occasion_line(self, brief, each) for each in shown))

    def show_duty(self) -> None:
        if duty := self.brief.duty:
            part = duty.prompt
            self.section(
                "duty",
                [
                    self.line("duty", duty.procedure, role=duty.role, about=duty.description),
                    self.line("cast", (f"{name} ({role})" for name, role in duty.cast.items())),
                    self.line("stage", duty.state, goal=duty.goal),
                    self.line("task", part.task),
                    self.line("rules", " ".join(part.rules)),
                    self.line("style", part.style),
                    self.line("examples", " / ".join(part.examples)),
                ],
            )

    def show_people(self, names: Iterable[str]) -> None:
        jobs = {seen.name: seen.job for seen in self.brief.company}
        lines = {name: self._person(name, jobs.get(name, "")) for name in names}
        self._introduced.update(lines)
        self.section("people", lines.values())

    def show_now(
        self,
        *more: str,
        full: bool = True,
        in_mind: bool = True,
        at: int | None = None,
        cue: str = "",
        needs_by: int = 0,
    ) -> None:
        """Time, place and state of mind; if `full`, also the body and the surroundings.

        `needs_by` is the later tick that the brief's needs were reckoned for.
        """
        brief = self.brief
        tick = brief.tick if at is None else at
        overtaken = news_since(brief, self.memories, brief.noted)
        summary = brief.working_memory if in_mind and not overtaken else ""
        lines = [
            self.line(
                "working_memory",
                self.outdated.left_of(summary),
                when=self.relative_time(brief.noted),
            ),
            self.line("where", brief.place, when=self.date_and_time(tick)),
            self._mood(),
        ]
        if full:
            company = brief.company if max(tick, needs_by) <= brief.tick else ()
            newest = brief.objects[-1:]  # which may have just been built or delivered
            needs = "needs_by" if needs_by > brief.tick else "needs"
            lines += [
                # By the time of a step that is planned ahead, anyone may be elsewhere.
                self.clip(brief.place_description, 100) if at is None else "",
                self.line("objects", dict.fromkeys((*brief.objects[: 4 * self.depth], *newest))),
                self.line("company", map(self.seen, company[: 4 * self.depth])),
                self.line("cook", brief.cook),
                self.line("carrying", brief.carrying),
                *(trouble.text for trouble in brief.troubles[: 3 * self.depth]),
                self.line(
                    needs,
                    (self._need(*need) for need in brief.needs.items()),
                    when=brief.clock.hhmm(needs_by),
                ),
                self.line("means", terms.listed(self, brief, terms.worth_telling(brief))),
                *map(self._sighting, terms.sightings(brief, 4 * self.depth)),
                *self._preferences(),
            ]
            unsaid = [m for m in self.beliefs(2, cue) if m not in self.numbered]
            lines += map(self._memory, unsaid)
        corrections = self.outdated.corrections("\n".join([self.body(), summary, *lines]))
        lines += (self._memory(each) for each in corrections if each not in self.numbered)
        lines += (
            self.say(f"awaited.{each.effect}", name=each.name, when=self.relative_time(each.due))
            for each in brief.awaited
        )
        lasting = (wish for wish in brief.wishes if wish.kind in _RESOLUTIONS)
        lines += [self.line("resolved", wish.words) for wish in lasting]
        lines += dict.fromkeys(promise_line(self, brief, each) for each in brief.promises)
        lines += self._words_given()
        self.section("now", [*lines, *more])

    def _words_given(self) -> list[str]:
        """The open ones that are not on the page yet, and the deed for a kept one that is."""
        shown, given = self.body(), undertakings(self, self.brief, self.memories)
        owed = [word for word, deed in given.items() if not deed][: 4 * self.depth]
        kept = (deed for word, deed in given.items() if deed and word in self.numbered)
        lines = [*map(self._memory, owed), *(self.line("kept", self._memory(d)) for d in kept)]
        return [line for line in lines if line not in shown]

    def outburst(self, listeners: Collection[str]) -> str:
        low = self.brief.low
        meant = low and low.other in listeners
        return self.say(f"mood.{low.outburst}", name=low.other) if low and meant else ""

    def _mood(self) -> str:
        """An even mood costs no tokens, but for a feeling that is strong or about somebody dear."""
        brief = self.brief
        marked = abs(brief.mood) >= _MARKED_MOOD
        felt = [
            each.text
            for each in brief.feelings
            if each.key.startswith(_OF_THE_HEART)
            or (
                each.amount * brief.mood > 0 if marked else abs(each.at(brief.tick)) >= _MARKED_MOOD
            )
        ][: 2 * self.depth]
        level = "mixed" if not marked else "good" if brief.mood > 0 else "low"
        return self.say(f"mood.{level}", feelings=self.listed(felt)) if felt else ""

    def date_and_time(self, tick: int) -> str:
        clock = self.brief.clock
        days = (clock.time(tick).date() - clock.start.date()).days + 1
        weekday = self.say("time.weekdays", clock.time(tick).weekday())
        return self.say("time.now", day=days, weekday=weekday, time=clock.hhmm(tick))

    def relative_time(self, tick: int) -> str:
        return relative_time(self, self.brief, tick)

    def _persona(self) -> str:
        brief, persona = self.brief, self.brief.persona
        profile = brief.profile
        kind = self.say(f"stage.{profile.stage}") if profile.species == "human" else profile.species
        unsaid = "pronouns" in profile.assumed or not profile.read
        pronouns = self.book.get(f"pronouns.{profile.pronouns}", profile.pronouns)
        facts = ["" if unsaid else pronouns, str(persona.age or ""), kind, persona.job]
        about = self.listed(dict.fromkeys(facts))
        lines = [
            self.say("system.character", name=brief.name, tongue=self.tongue),
            self.line("world", brief.world, about=self.clip(brief.world_description, 140)),
            self.line("persona", about, name=brief.name),
            self.clip(persona.personality, 400),
            self.clip(persona.background, 400),
            self.line("hobbies", persona.hobbies),
            self.book.get(f"manner.{profile.manner}", ""),
            self.line("self_view", self.clip(brief.self_view, 240)),
        ]
        return "\n".join(line.strip() for line in lines if line)

    def _is_on_the_page(self, memory: Memory) -> bool:
        """A view of someone who has been introduced, or a sight of someone who is still here.

        One's own telling of a thing adds nothing to the memory that was told.
        """
        if memory.type == "talk" and memory.origin and memory.people[:1] == (self.brief.name,):
            return True
        if memory.topic.startswith("saw:") and memory.importance < _WORTH_A_MENTION:
            return any(seen.name in memory.people[:1] for seen in self.brief.company)
        return memory.topic == "tie" and self._introduced.issuperset(memory.people)

    def _is_fresh(self, memory: Memory) -> bool:
        age = self.brief.clock.minutes(self.brief.tick - memory.tick)
        lived = "worldmap" not in memory.sources and memory.type not in ("reflection", "secret")
        return lived and age <= _FRESH_MINUTES and memory.importance >= _WORTH_A_MENTION

    def _current(self, memory: Memory) -> Memory:
        """All that was heard of a disputed claim is shown as the one memory that holds the view."""
        claim = belief_lines.claim_in(self.brief, memory) if memory.origin else None
        return (claim and self.memories.get(claim.belief.memory)) or memory

    def _memory(self, memory: Memory) -> str:
        if claim := belief_lines.claim_in(self.brief, memory):
            return belief_lines.belief(self, self.brief, claim, self.memories)
        # The account of a conversation or an attempt is short already, and its outcome comes last.
        account = (memory.type == "talk" and not memory.origin) or is_outcome(memory)
        room = _ACCOUNT if account else 400 if memory.importance >= _IMPORTANT else 150
        words = self.clip(memory.text, room)
        if memory.type == "reading" or any(each.startswith("read:") for each in memory.sources):
            words = quoted(words)
        if is_secret(memory):
            words = self.say("memory.secret", text=words)
            return f"({self.relative_time(memory.tick)}) {words}" if account else words
        if f"memory.{memory.type}" in self.book:
            return self.say(f"memory.{memory.type}", text=words)
        return f"({self.relative_time(memory.tick)}) {words}"

    def _person(self, name: str, job: str) -> str:
        tie = self.brief.ties.get(name)
        who = f"{name} ({job})" if job else name
        if tie is None or not (tie.view or tie.familiarity):
            return self.say("line.stranger", name=who)
        view = self.clip(tie.view, 160)
        # A new view may no longer say it. A neighbour under one roof is a lodger or the like.
        lodger = tie.kind == "neighbour" and name in self.brief.housemates
        if tie.kind != "acquaintance" and not (lodger or tie_word(view)):
            view = f"{describe_tie(tie.kind, '', self.brief.language)} {view}".strip()
        if tie.trust <= _DISTRUST:
            view = bare(view) + self.say("mood.distrust")
        key = "line.unjudged" if tie.unjudged else "line.tie"
        return self.say(key, name=who, known=tie.familiarity, liking=tie.liking, view=view)

    def seen(self, seen: Seen) -> str:
        return f"{seen.name} ({seen.doing})" if seen.doing else seen.name

    def _need(self, need: str, level: int) -> str:
        label, *feelings = self.book.variants(
            f"need.{need if f'need.{need}' in self.book else '_'}"
        )
        if not (label and terms.is_stock(self.brief, need)):
            label = self.brief.definitions[need].label
        band = sum(level >= edge for edge in _NEED_LEVELS)
        feeling = f" ({feelings[band]})" if band < len(_NEED_LEVELS) else ""
        return f"{label} {level}{feeling}"

    def _sighting(self, seen: KnownValues) -> str:
        values = terms.listed(self, self.brief, seen.values)
        if not seen.place:
            return self.line("world_values", values)
        key = "values" if seen.tick == self.brief.tick else "values_seen"
        when = self.relative_time(seen.tick)
        return self.line(key, values, thing=seen.label, place=seen.place, when=when)

    def _preferences(self) -> list[str]:
        strongest = sorted(
            self.brief.preferences.items(), key=lambda each: (-abs(each[1]), each[0])
        )
        named = [(key.partition(":")[2], pull) for key, pull in strongest[: 4 * self.depth]]
        return [
            self.line("drawn", (name for name, pull in named if pull > 0)),
            self.line("averse", (name for name, pull in named if pull < 0)),
        ]


def is_secret(memory: Memory) -> bool:
    return memory.secret or memory.type == "secret"


def _news(memory: Memory) -> tuple[str, str]:
    """Two memories say the same if they share their words, or are tellings of one story."""
    return memory.text, memory.origin or memory.id


def _sorts(memory: Memory) -> tuple[str, ...]:
    return (memory.type, "secret") if is_secret(memory) else (memory.type,)

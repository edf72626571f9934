"""Reads a goal's text, once, into a kind, a test and a deadline. Explicit terms win."""

from collections.abc import Iterable

from msgspec.structs import replace

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.goals.kinds import kind_of
from agentlife.sim.engine.household import roles
from agentlife.sim.engine.together.pastimes import game_named
from agentlife.sim.text import grammar, intentions
from agentlife.sim.text.languages import language_of
from agentlife.sim.text.messages import load_messages
from agentlife.sim.text.people import species_of, tie_word
from agentlife.sim.text.statements import bearing, inquires, searches
from agentlife.sim.text.words import mentions, names_person, terms, tokens
from agentlife.sim.world import attributes
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.sim.world.households import household_of
from agentlife.sim.world.records import EFFORT_KINDS, Goal, Tie
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.limits import MAX_NUMBER
from agentlife.worldmaps.text import clean

_UNSAID = Goal(0, "").effort
_A_DAYS_WORK, _LEAST_WORK, _MOST_WORK, _LONGEST_NAME = 105, 60, 1200, 60
_FRIENDLY, _WARMER, _A_SEASON, _A_LETTER = 25, 8, 90, 20
_MANY = ("friend", "neighbour", "colleague", "acquaintance")  # nobody in particular
# In the order in which they are tried.
_TESTS = (
    "buy", "clear", "save", "vote", "help", "peace", "beat", "play", "court", "befriend", "spread",
    "host", "persuade", "find", "meet", "talk", "keep", "trial",
)  # fmt: skip
_WORKS = ("mend", "picture", "make", "learn", "practise", "gather")
# These often speak of a day that is past, so only `by` or `before` gives them a deadline.
_LOOKING_BACK = ("inquire", "find", "peace", "persuade", "talk")


def read(ctx: EngineContext, agent: Agent, goal: Goal) -> Goal:
    found = _Reader(ctx, agent, goal).goal()
    wants_a_pet = found.kind in ("buy", "gather") and species_of(found.makes)
    if wants_a_pet and roles.is_child(agent) and (carers := roles.carers(ctx, agent)):
        found = replace(found, kind="persuade", about=carers[0].name)
    kind, due = kind_of(found.kind), goal.due
    timed = found.kind not in _LOOKING_BACK or intentions.found("time.limit", goal.text)
    dated = timed and goal.source != "goal"  # it may name the very day that was missed
    if not due and dated and (time := intentions.deadline(goal.text, ctx.clock.time(ctx.tick))):
        due = ctx.clock.tick_at(time)
    effort = kind.effort
    if due and found.kind in (*EFFORT_KINDS, "trial", "keep"):
        work = ctx.clock.minutes(due - ctx.tick) * _A_DAYS_WORK // MINUTES_A_DAY
        effort = max(_LEAST_WORK, min(effort if kind.days else _MOST_WORK, work))
    if not due and kind.days:
        far_off = intentions.found("time.limit", goal.text)  # such as `until summer`
        due = ctx.after((_A_SEASON if far_off else kind.days) * MINUTES_A_DAY)
    stated = found.effort != _UNSAID and found.kind != "buy"
    return replace(found, due=found.due or due, effort=found.effort if stated else effort)


def person_in(ctx: EngineContext, agent: Agent, text: str) -> str:
    """The first other person whom the words name, or call `Mum` or `my brother`."""
    others = [name for name in ctx.state.agents if name != agent.name]
    if named := [name for name in others if names_person(text, name)]:
        return min(named, key=lambda name: text.find(name.split()[0]) % (len(text) + 1))
    for word in filter(None, map(tie_word, tokens(text))):
        if word.kind in _MANY:
            continue
        for name in (n for n in others if n in agent.ties and agent.ties[n].kind == word.kind):
            if word.pronouns in ("", ctx.state.agents[name].profile.pronouns):
                return name
    return ""


def named_in(text: str, names: Iterable[str]) -> str:
    """The longest of the names that stands in the text, or all of whose words do."""
    fitting = (n for n in names if mentions(text, n) or (terms(n) and terms(n) <= terms(text)))
    return max(fitting, key=len, default="")


class _Reader:
    """Each kind's method gives the goal with its test, or None if the world has none for it."""

    def __init__(self, ctx: EngineContext, agent: Agent, goal: Goal) -> None:
        self.ctx, self.agent, self.given = ctx, agent, goal
        phrase = grammar.predicate(goal.text, agent.name)
        self.phrase = intentions.replaced("time.leading", phrase) or phrase
        self.other = ctx.state.agents.get(goal.about or person_in(ctx, agent, self.phrase))

    def goal(self) -> Goal:
        goal = self.given
        if goal.done_when or (goal.knows and not inquires(goal.text)):
            return replace(goal, kind="stated")
        by_work = goal.makes or (goal.source == "worldmap" and goal.effort != _UNSAID)
        if inquires(goal.text) and (goal.knows or not by_work):
            return replace(goal, kind="inquire")
        for kind in () if by_work else _TESTS:
            if self._cued(kind) and (found := self._tested(replace(goal, kind=kind))):
                return (kind == "talk" and self._after_the_talk()) or found
        if self._cued("contacts") and goal.effort == _UNSAID and not by_work:
            return replace(goal, kind="effort", effort=_A_LETTER)
        kind = next(filter(self._cued, _WORKS), "effort")
        if kind == "mend" and not by_work and (broken := self._broken()):
            return replace(goal, kind="repair", subject=broken)
        product = goal.makes or self._product(kind)
        return replace(goal, kind="make" if kind == "picture" else kind, makes=product)

    def _after_the_talk(self) -> Goal | None:
        """`Tell Bo and get the watch back` is not reached by telling Bo."""
        more = intentions.found("goal.then", self.phrase)
        if not more or (language_of(more[1]).inflects and not grammar.starts_with_verb(more[1])):
            return None
        self.phrase = more[1]
        return self.goal()

    def _cued(self, kind: str) -> bool:
        if kind == "find":
            return searches(self.phrase) or (self._cued("gets") and self._is_of_a_known_thing())
        return bool(intentions.found(f"goal.{kind}", self.phrase))

    def _tested(self, goal: Goal) -> Goal | None:
        if goal.kind in ("keep", "trial", "spread"):
            return goal if goal.kind != "spread" or not self._own_occasion() else None
        if goal.kind in ("peace", "beat", "court", "persuade", "meet", "talk") and not self.other:
            return None
        if self.other and goal.kind not in ("buy", "clear", "save", "vote", "find", "host"):
            goal = replace(goal, about=self.other.name)
        found: Goal | None = getattr(self, f"_{goal.kind}", lambda goal: goal)(goal)
        return found

    def _beat(self, goal: Goal) -> Goal | None:
        game = game_named(self.ctx, self.phrase)
        wins = self.agent.wins.get(goal.about, {})
        before = wins.get(game, 0) if game else sum(wins.values())
        return replace(goal, subject=game, done_when=(f'wins(self, target, "{game}") > {before}',))

    def _help(self, goal: Goal) -> Goal | None:
        """`subject` is the number of the other's goal, which this one ends with."""
        theirs = self.other.goals.values() if self.other else ()
        alike = (g for g in theirs if g.status == "open" and bearing(goal.text, g.text))
        return next((replace(goal, subject=str(g.id)) for g in alike if g.kind != "help"), None)

    def _play(self, goal: Goal) -> Goal | None:
        game = game_named(self.ctx, self.phrase, any_pastime=False)
        return replace(goal, subject=game) if game else None

    def _peace(self, goal: Goal) -> Goal:
        return self._liked(goal, 1, 0)

    def _befriend(self, goal: Goal) -> Goal:
        if self.other:
            return self._liked(goal, 2, _FRIENDLY)
        friends = sum(tie.kind == "friend" for tie in self.agent.ties.values())
        return replace(goal, done_when=(f'ties(self, "friend") > {friends}',))

    def _liked(self, goal: Goal, talks: int, least: int) -> Goal:
        assert self.other
        theirs = self.other.ties.get(self.agent.name, Tie())
        liking = max(least, min(2 * _FRIENDLY, theirs.liking + _WARMER))
        tests = (
            f"talks(target, self) >= {theirs.talks + talks}",
            f"liking(target, self) >= {liking}",
        )
        return replace(goal, done_when=tests)

    def _court(self, goal: Goal) -> Goal:
        test = 'tie(self, target, "sweetheart") or tie(self, target, "partner")'
        return replace(goal, done_when=(test,))

    def _talk(self, goal: Goal) -> Goal:
        talks = self.agent.ties.get(goal.about, Tie()).talks
        return replace(goal, done_when=(f"talks(self, target) > {talks}",))

    def _persuade(self, goal: Goal) -> Goal | None:
        together = intentions.found("occasion.meal", self.phrase) and self._cued("meet")
        return None if together else goal

    def _meet(self, goal: Goal) -> Goal | None:
        assert self.other
        owner = self.other.name + language_of(self.phrase).possessive
        return None if owner != self.other.name and owner in self.phrase else goal

    def _host(self, goal: Goal) -> Goal | None:
        if occasion := self._own_occasion():
            return replace(goal, subject=occasion)
        for_one = self.other and not intentions.found("occasion.everyone", self.phrase)
        if for_one and self.other:
            return replace(goal, kind="meet", about=self.other.name)
        return goal if len(self.ctx.state.agents) > 1 else None

    def _own_occasion(self) -> str:
        ahead = (o for o in self.ctx.state.occasions.values() if o.phase != "over")
        own = (o.name for o in ahead if o.host == self.agent.name and not o.private)
        return next((name for name in own if terms(name) & terms(self.phrase)), "")

    def _vote(self, goal: Goal) -> Goal:
        states = (state for each in self.ctx.state.procedures.values() for state in each.states)
        choices = [c.name for state in states if state.ballot for c in state.ballot.choices]
        own = named_in(self.phrase, choices) or next(
            (name for name in choices if names_person(name, self.agent.name)), ""
        )
        return replace(goal, subject=own) if own else replace(goal, kind="trial")

    def _find(self, goal: Goal) -> Goal | None:
        vague = self._cued("gather") or intentions.found("product.someone", self.phrase)
        if (vague or self.other) and not self._is_of_a_known_thing():
            return None
        return replace(goal, subject=named_in(self.phrase, self.ctx.state.items))

    def _is_of_a_known_thing(self) -> bool:
        state = self.ctx.state
        spoken_of = (bearing(self.phrase, claim.text) for claim in state.claims.values())
        return bool(named_in(self.phrase, state.items)) or any(spoken_of)

    def _save(self, goal: Goal) -> Goal | None:
        kind = kind_of(goal.kind)
        if (now := self._own(kind.attribute)) is None:
            return None
        asked = intentions.number_in(self.phrase)
        asked = asked if asked >= 10 else 0
        total = min(MAX_NUMBER, asked if asked > now else now + (asked or kind.more))
        return replace(
            goal, subject=kind.attribute, done_when=(f"self.{kind.attribute} >= {total}",)
        )

    def _clear(self, goal: Goal) -> Goal | None:
        name = kind_of(goal.kind).attribute
        return replace(goal, done_when=(f"self.{name} == 0",)) if self._own(name) else None

    def _own(self, name: str) -> int | None:
        return attributes.value(self.ctx.state, attributes.of_character(self.agent.name), name)

    def _buy(self, goal: Goal) -> Goal:
        """`subject` is a kind of object. Anything else that is bought becomes an item."""
        kinds = self.ctx.state.kinds.values()
        names = {name: kind.name for kind in kinds for name in (*kind.aliases, kind.label)}
        wanted = self._thing("buy")
        if kind := names.get(named_in(wanted, names)):
            return replace(goal, subject=kind)
        return replace(goal, makes=wanted)

    def _broken(self) -> str:
        rooms = household_of(self.ctx.state, self.agent.name).rooms
        things = sorted(self.ctx.state.objects.values(), key=lambda t: t.place not in rooms)
        broken = (t for t in things if t.state == "broken" and mentions(self.phrase, t.name))
        return next((thing.id for thing in broken), "")

    def _thing(self, kind: str) -> str:
        rest = intentions.replaced(f"goal.{kind}", self.phrase)
        rest = intentions.replaced("product.opens", intentions.replaced("product.ends", rest))
        book = load_messages(__package__, language_of(self.phrase).code)
        rest = intentions.replaced("product.mine", rest, book.say("whose", name=self.agent.name))
        return clean(rest, _LONGEST_NAME)

    def _product(self, kind: str) -> str:
        if kind in ("effort", "practise") or not (thing := self._thing(kind)):
            return ""
        if kind == "gather" and intentions.found("product.someone", thing):
            return ""
        if kind == "picture" and intentions.found("product.artwork", thing):
            return thing
        if kind == "mend" and intentions.found("product.intangible", thing):
            kind = "fix"
        book, key = load_messages(__package__, language_of(thing).code), f"product.{kind}"
        return book.say(key, what=thing, thing=grammar.definite(thing)) if key in book else thing

"""Where two runs first part, and what became different for each agent."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from itertools import pairwise, zip_longest
from operator import itemgetter
from typing import NamedTuple, TypeVar

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.systems.pace import pace
from agentlife.sim.history.journal import Journal
from agentlife.sim.history.log import text_of
from agentlife.sim.history.replay import state_at
from agentlife.sim.protocol.compare import (
    AgentDifference,
    Difference,
    Pair,
    Parting,
    TieDifference,
    Words,
)
from agentlife.sim.world import attributes
from agentlife.sim.world import events as ev
from agentlife.sim.world.records import Memory, Tie
from agentlife.sim.world.state import Agent, State

_V = TypeVar("_V")

_UTILITIES = ("power", "water")
_MOST_LEARNED = 5
_ROUTINE_TYPES = ("action", "plan", "observation", "talk")
_NEWSWORTHY = 6
_KINDS = (
    ev.ActionStarted,
    ev.ActionFinished,
    ev.ActionFailed,
    ev.AgentLeft,
    ev.Remembered,
    ev.AttributesSet,
)


class _Turn(NamedTuple):
    """From `tick` on, an agent does `action`; none means that it is between two."""

    tick: int
    action: str = ""
    doing: str = ""


def first_difference(left: Journal, right: Journal) -> int:
    """The first event that is not the same in both, or that only one has so far."""
    shared = range(1, min(left.seq, right.seq) + 1)
    return 1 + bisect_left(shared, True, key=lambda seq: left.head_at(seq) != right.head_at(seq))


class Differ:
    """Compares two journals at any tick that both have reached. Either may still be growing."""

    def __init__(self, left: Journal, right: Journal) -> None:
        self.journals = left, right
        self._parted: tuple[int, int] | None = None
        self._sides: list[_Side] = []

    @property
    def end(self) -> int:
        return min(journal.tick for journal in self.journals)

    def parting(self) -> Parting | None:
        end = self.end
        if self._parted is None:
            seq = first_difference(*self.journals)
            firsts = (next(journal.events(seq - 1, end), None) for journal in self.journals)
            ticks = [first[1].tick for first in firsts if first]
            if not ticks:
                return None
            self._parted = seq, min(ticks)
        seq, tick = self._parted
        left, right = (_next_line(journal, seq, tick) for journal in self.journals)
        return Parting(tick, (left, right))

    def at(self, tick: int, states: tuple[State, State] | None = None) -> Difference:
        left, right = states or (state_at(journal, tick) for journal in self.journals)
        parting = self.parting()
        if parting is None or parting.tick > tick:
            return Difference(tick)
        self._sides = self._sides or [_Side(journal, parting.tick) for journal in self.journals]
        for side in self._sides:
            side.read_until(tick)
        names = {**left.agents, **right.agents}
        worlds = EngineContext(left), EngineContext(right)
        return Difference(
            tick,
            parting,
            _differing(_object_states(left), _object_states(right), "absent"),
            tuple(self._agent(name, worlds) for name in names),
            {
                attributes.object_in(holder) or holder: found
                for holder in left.attributes | right.attributes
                if not attributes.character_in(holder)
                and (found := _attributes(left, right, holder))
            },
        )

    def _agent(self, name: str, worlds: tuple[EngineContext, EngineContext]) -> AgentDifference:
        left, right = (world.state for world in worlds)
        one, other = left.agents.get(name), right.agents.get(name)
        if one is None or other is None:
            return AgentDifference(name, (one is not None, other is not None))
        tick, sides = left.tick, self._sides
        turns = [side.turns_until(name, tick) for side in sides]
        spent = [_minutes(each, tick, s) for each, s in zip(turns, (left, right), strict=True)]
        minutes = _differing(spent[0], spent[1], 0)
        needs = one.needs.levels(tick, left.clock), other.needs.levels(tick, right.clock)
        known = [side.known(name, tick) for side in sides]
        only = _weightiest(known[0], known[1]), _weightiest(known[1], known[0])
        return AgentDifference(
            name,
            parting=_first_other_action(turns[0], turns[1]),
            apart=_apart(turns[0], turns[1], tick),
            minutes=_largest(minutes),
            needs={n: (level, needs[1][n]) for n, level in needs[0].items() if n in needs[1]},
            attributes=_attributes(left, right, attributes.of_character(name)),
            beliefs=_differing(_beliefs(left, one), _beliefs(right, other), "unknown"),
            learned=(only[0][:_MOST_LEARNED], only[1][:_MOST_LEARNED]),
            learned_counts=(len(only[0]), len(only[1])),
            ties=_ties(one, other),
            mood=(one.mood(tick), other.mood(tick)),
            feelings=_largest(_differing(_feelings(one, tick), _feelings(other, tick), 0)),
            pace=(pace(worlds[0], one), pace(worlds[1], other)),
            earned=_largest(
                _differing(sides[0].earned(name, left), sides[1].earned(name, right), 0)
            ),
        )


class _Side:
    """What each agent of one run has done and learned since the parting."""

    def __init__(self, journal: Journal, since: int) -> None:
        self._journal = journal
        self._seq = journal.seq_at(since - 1)
        self._turns: dict[str, list[_Turn]] = defaultdict(lambda: [_Turn(since)])
        self._learned: dict[str, dict[str, tuple[int, int]]] = defaultdict(dict)
        self._changes: dict[str, list[ev.AttributesSet]] = defaultdict(list)
        for name, agent in state_at(journal, since - 1).agents.items() if since else ():
            if (activity := agent.activity) and activity.phase == "doing":
                self._turns[name] = [_Turn(since, activity.step.action, activity.step.doing)]

    def read_until(self, tick: int) -> None:
        for seq, event in self._journal.events(self._seq, tick, _KINDS):
            self._seq = seq
            if isinstance(event, ev.Remembered):
                if _is_knowledge(memory := event.memory):
                    learned = self._learned[event.agent]
                    learned.setdefault(memory.fact or memory.text, (event.tick, memory.importance))
            elif isinstance(event, ev.AttributesSet):
                self._changes[event.agent] += [event] * bool(event.cause)
            elif isinstance(event, ev.ActionStarted):
                self._turns[event.agent].append(_Turn(event.tick, event.action, event.doing))
            else:
                self._turns[event.agent].append(_Turn(event.tick))

    def turns_until(self, name: str, tick: int) -> list[_Turn]:
        turns = self._turns[name]
        return turns[: bisect_right(turns, tick, key=itemgetter(0))]

    def earned(self, name: str, state: State) -> dict[str, int]:
        """Of the attributes that people try to keep up, such as savings."""
        totals = Counter[str]()
        for event in (each for each in self._changes[name] if each.tick <= state.tick):
            for key, change in event.changes.items():
                if (known := state.definitions.get(key)) and known.keep_above is not None:
                    totals[f"{known.label}, {event.cause.replace('_', ' ')}"] += change
        return totals

    def known(self, name: str, tick: int) -> dict[str, int]:
        return {
            text: weight for text, (when, weight) in self._learned[name].items() if when <= tick
        }


def _next_line(journal: Journal, seq: int, tick: int) -> str:
    events = [event for _, event in journal.events(seq - 1, tick)]
    return text_of(next((event for event in events if event.text), events[0])) if events else ""


def _is_knowledge(memory: Memory) -> bool:
    if memory.type in ("action", "plan"):
        return False
    return (
        bool(memory.fact) or memory.type not in _ROUTINE_TYPES or memory.importance >= _NEWSWORTHY
    )


def _weightiest(known: dict[str, int], elsewhere: dict[str, int]) -> tuple[str, ...]:
    return tuple(sorted((text for text in known if text not in elsewhere), key=lambda t: -known[t]))


def _minutes(turns: list[_Turn], tick: int, state: State) -> dict[str, int]:
    ticks = Counter[str]()
    for turn, following in pairwise([*turns, _Turn(tick)]):
        ticks[turn.action] += following.tick - turn.tick
    return {action: state.clock.minutes(count) for action, count in ticks.items() if action}


def _first_other_action(left: list[_Turn], right: list[_Turn]) -> Parting | None:
    """The first action that is another, or starts at another time. Its wording does not count."""
    starts = ([turn for turn in turns if turn.action] for turns in (left, right))
    for one, other in zip_longest(*starts):
        if one is None or other is None or one[:2] != other[:2]:
            tick = min(turn.tick for turn in (one, other) if turn)
            return Parting(tick, (_doing_at(left, tick), _doing_at(right, tick)))
    return None


def _doing_at(turns: list[_Turn], tick: int) -> str:
    """What is under way at `tick` or, between two actions, the one that comes next."""
    index = bisect_right(turns, tick, key=itemgetter(0)) - 1
    turn = next((turn for turn in turns[index:] if turn.action), None)
    return ("→ " if turn.tick > tick else "") + (turn.doing or turn.action) if turn else ""


def _apart(left: list[_Turn], right: list[_Turn], tick: int) -> tuple[Pair, ...]:
    changes = [(turn.tick, side, turn.action) for side in (0, 1) for turn in (left, right)[side]]
    changes.sort(key=itemgetter(0))
    actions, spans = ["", ""], list[Pair]()
    for (start, side, action), (end, _, _) in pairwise([*changes, (tick, 0, "")]):
        actions[side] = action
        if actions[0] != actions[1] and end > start:
            spans.append((spans.pop()[0] if spans and spans[-1][1] == start else start, end))
    return tuple(spans)


def _differing(left: dict[str, _V], right: dict[str, _V], absent: _V) -> dict[str, tuple[_V, _V]]:
    pairs = {key: (left.get(key, absent), right.get(key, absent)) for key in {**left, **right}}
    return {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}


def _largest(pairs: dict[str, Pair]) -> dict[str, Pair]:
    return dict(sorted(pairs.items(), key=lambda item: -abs(item[1][0] - item[1][1])))


def _feelings(agent: Agent, tick: int) -> dict[str, int]:
    return {feeling.text: feeling.at(tick) for feeling in agent.felt(tick)}


def _attributes(left: State, right: State, holder: str) -> dict[str, Pair]:
    """One that a side lacks counts as 0, as it does in a condition."""
    return _differing(attributes.shown(left, holder), attributes.shown(right, holder), 0)


def _object_states(state: State) -> dict[str, str]:
    states: dict[str, str] = {thing.id: thing.state for thing in state.objects.values()}
    return states | {utility: "cut" if utility in state.cut else "on" for utility in _UTILITIES}


def _beliefs(state: State, agent: Agent) -> dict[str, str]:
    things = (
        dict.fromkeys((*state.objects, *_UTILITIES), "ok")
        | state.first_beliefs
        | agent.known_objects
    )
    return {**things, **{name: rsvp.stance for name, rsvp in agent.occasions.items()}}


def _ties(one: Agent, other: Agent) -> tuple[TieDifference, ...]:
    found = []
    for name in {**one.ties, **other.ties}:
        a, b = one.ties.get(name, Tie()), other.ties.get(name, Tie())
        liking, familiarity = (a.liking, b.liking), (a.familiarity, b.familiarity)
        views: Words = a.view, b.view
        kinds: Words = a.kind, b.kind
        trust = a.trust, b.trust
        if any(pair[0] != pair[1] for pair in (liking, familiarity, views, kinds, trust)):
            found.append(TieDifference(name, liking, familiarity, views, kinds, trust))
    return tuple(sorted(found, key=lambda tie: -abs(tie.liking[0] - tie.liking[1])))

"""Means and ends: what has to be done first so that something wanted becomes possible.

It knows no action by name. It reads only what options declare, and what the agent believes.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from agentlife.sim.engine.questions.types import Brief, Option
from agentlife.sim.world.attributes import WORLD, of_character
from agentlife.sim.world.clock import Clock
from agentlife.worldmaps.rules.evaluation import changes, evaluate, shortfall
from agentlife.worldmaps.rules.syntax import Call, Ref, Variable, parse_condition

Cell = tuple[str, str]  # a holder and one of its attributes

_MOST_STEPS, _MOST_REPEATS, _USES_IN_RESERVE = 4, 40, 2
_ELASTIC_MINUTES = 60


@dataclass(frozen=True, slots=True)
class Expected:
    """A moment ahead, and how far each value will have moved by then."""

    tick: int
    moved: dict[Cell, int] = field(default_factory=dict)


class Chain(NamedTuple):
    """`first` starts the way to an end. `lacking` is what it provides, for `then`."""

    first: Option
    then: Option
    lacking: str
    minutes: int


class _Scope:
    def __init__(self, option: Option, expected: Expected, clock: Clock, **variables: int) -> None:
        self._option, self._expected, self._clock = option, expected, clock
        self._variables = variables

    def cell(self, ref: Ref) -> Cell:
        return self._option.subjects.get(ref.subject, ""), ref.name

    def lookup(self, node: Ref | Variable | Call) -> int | None:
        if isinstance(node, Variable):
            if node.name in self._variables:
                return self._variables[node.name]
            return self._clock.variables(self._expected.tick).get(node.name)
        known = self._option.values.get(str(node))
        if known is None or isinstance(node, Call):
            return known
        return known + self._expected.moved.get(self.cell(node), 0)


class Means:
    """The options that have terms, whether or not the agent can meet them now."""

    def __init__(self, brief: Brief, options: Sequence[Option], start: int, selfish: float) -> None:
        self._brief, self._start, self._selfish = brief, Expected(start), selfish
        self._me = of_character(brief.name)
        self.options = [option for option in options if option.subjects]
        self._known = {
            (option.subjects.get(subject, ""), name): value
            for option in self.options
            for key, value in option.values.items()
            for subject, _, name in [key.partition(".")]
            if name in brief.definitions
        }
        self.reserves = self._reserves()

    def level(self, cell: Cell, expected: Expected) -> int | None:
        known = self._known.get(cell)
        return None if known is None else known + expected.moved.get(cell, 0)

    def is_own(self, cell: Cell) -> bool:
        """The agent's, or its household's."""
        return cell[0] == self._me or cell[0].startswith("home:")

    def effects(self, option: Option, expected: Expected, minutes: int = 0) -> dict[Cell, int]:
        scope = self._scope(option, expected, minutes)
        return {c: n for c, n in changes(option.effects, scope, scope.cell).items() if n and c[0]}

    def after(self, option: Option, expected: Expected, minutes: int = 0) -> Expected:
        moved = dict(expected.moved)
        for cell, change in self.effects(option, expected, minutes).items():
            limits, now = self._brief.definitions.get(cell[1]), self.level(cell, expected)
            if limits and now is not None:
                change = max(limits.min, min(limits.max, now + change)) - now
            moved[cell] = moved.get(cell, 0) + change
        return Expected(expected.tick + self._brief.clock.ticks(minutes or _span(option)), moved)

    def gap(self, option: Option, expected: Expected) -> int:
        """How far an option is from being possible: 0 if it is."""
        if not (option.requires or option.obstacle):
            return 0
        scope = self._scope(option, expected)
        missing = sum(shortfall(node, scope) for node in map(parse_condition, option.requires))
        return missing or int(self._is_barred(option))

    def chain(
        self, end: Option, expected: Expected, avoiding: tuple[str, ...] = ()
    ) -> Chain | None:
        """The quickest way that is known to make `end` possible."""
        if len(avoiding) >= _MOST_STEPS or self._is_barred(end):
            return None
        gap, ways = self.gap(end, expected), []
        for step in self.options:
            if step.action in (*avoiding, end.action):
                continue
            step = self.sized(step, expected)
            # The clock is held still, or everything would be a way to an hour that is yet to come.
            later = Expected(expected.tick, self.after(step, expected).moved)
            closed = gap - self.gap(end, later)
            if closed <= 0 or gap > closed * _MOST_REPEATS:
                continue
            minutes = -(-gap // closed) * _span(step) + step.travel
            if not self.gap(step, expected):
                ways.append(Chain(step, end, self._provided(step, end, expected), minutes))
            elif earlier := self.chain(step, expected, (*avoiding, end.action)):
                ways.append(earlier._replace(minutes=earlier.minutes + minutes))
        return min(ways, key=lambda way: way.minutes, default=None)

    def shortages(self, expected: Expected) -> Iterator[tuple[Cell, float, int]]:
        """What is past the level that it is kept to: how badly, up to 1, and the better way."""
        for cell, reserve in self.reserves.items():
            now = self.level(cell, expected)
            if now is not None and now < reserve:
                yield cell, min(1.0, (reserve - now) / max(1, abs(reserve))), 1
        for cell in filter(self.is_own, self._known):
            limits, now = self._brief.definitions[cell[1]], self.level(cell, expected) or 0
            if limits.keep_below is not None and now > limits.keep_below:
                span = min(limits.max - limits.keep_below, max(50, limits.keep_below))
                yield cell, min(1.0, (now - limits.keep_below) / max(1, span)), -1

    def drains(self, option: Option, expected: Expected) -> Cell | None:
        """What an option would leave short: one's own reserve, or a shared stock."""
        for cell, change in self.effects(option, expected).items():
            limits, now = self._brief.definitions.get(cell[1]), self.level(cell, expected)
            if change < 0 and now is not None and limits and not limits.need:
                shared = cell[0] == WORLD or cell[0].startswith("object:")
                least = self.reserves.get(cell, limits.min - change * _USES_IN_RESERVE * shared)
                if now + change < least and limits.keep_below is None:
                    return cell
        return None

    def sized(self, option: Option, expected: Expected) -> Option:
        """With the largest amount that is possible and prudent, or else the least."""
        span = next((p.span for p in option.parameters if p.span), None)
        if span is None:
            return option

        def of_size(amount: int) -> Option:
            return replace(option, args=option.args | {"amount": str(amount)})

        amounts = range(span[0], span[1] + 1)
        too_much = bisect_left(
            amounts, True, key=lambda n: not self._is_prudent(of_size(n), expected)
        )
        chosen = of_size(amounts[max(0, too_much - 1)])
        least, effects = self.effects(option, expected), self.effects(chosen, expected)
        gains = {
            need: gain + effects.get((self._me, need), 0) - least.get((self._me, need), 0)
            for need in self._brief.needs
            if (gain := option.gains.get(need, 0)) or (self._me, need) in effects
        }
        return replace(chosen, gains=gains)

    def _is_prudent(self, option: Option, expected: Expected) -> bool:
        if self.gap(option, expected):
            return False
        effects = self.effects(option, expected)
        # One reserve may be spent on making up another.
        short = any(
            change > 0
            and (self.level(cell, expected) or 0) + change <= 2 * self.reserves.get(cell, 0)
            for cell, change in effects.items()
        )
        for cell, change in effects.items():
            limits, now = self._brief.definitions.get(cell[1]), self.level(cell, expected)
            if limits is None or (now is None and change > 0):
                continue
            if change > 0:
                plenty = 3 * self.reserves[cell] if cell in self.reserves else limits.max
                too_much = self.is_own(cell) and (now or 0) + change > min(plenty, limits.max)
            elif self.is_own(cell):
                too_much = not short and (now or 0) + change < self.reserves.get(cell, limits.min)
            else:
                # Half of a shared stock is left, and the rest is split among all who draw on it.
                share = (now or 0) * (1 + max(0.0, self._selfish)) / 2 / (1 + len(self._brief.ties))
                too_much = -change > share
            if too_much:
                return False
        return True

    def _reserves(self) -> dict[Cell, int]:
        """What the world says to keep or, where it says nothing, enough for two more uses."""
        reserves: dict[Cell, int] = {}
        for option in self.options:
            if any(gain > 0 for gain in option.gains.values()):
                for cell, change in self.effects(option, self._start).items():
                    limits = self._brief.definitions.get(cell[1])
                    spent = change < 0 and limits and not limits.need and limits.keep_below is None
                    if spent and self.is_own(cell):
                        wanted = -change * _USES_IN_RESERVE
                        reserves[cell] = min(wanted, reserves.get(cell, wanted))
        for cell in filter(self.is_own, self._known):
            if (least := self._brief.definitions[cell[1]].keep_above) is not None:
                reserves[cell] = least
        return reserves

    def _is_barred(self, option: Option) -> bool:
        """Whether its obstacle is none of its conditions, such as a refusal a short while ago."""
        if not option.obstacle:
            return False
        scope = self._scope(option, self._start)
        conditions = map(parse_condition, option.requires)
        return all(evaluate(node, scope) != 0 for node in conditions)

    def _provided(self, step: Option, end: Option, expected: Expected) -> str:
        read = {
            self._scope(end, expected).cell(Ref(*key.split(".")))
            for key in end.values
            if key.count(".") == 1
        }
        effects = self.effects(step, expected)
        name = max(
            (cell for cell in effects if cell in read), key=effects.__getitem__, default=("", "")
        )[1]
        return self._brief.definitions[name].label if name in self._brief.definitions else name

    def _scope(self, option: Option, expected: Expected, minutes: int = 0) -> _Scope:
        least = next((p.span[0] for p in option.parameters if p.span), 0)
        amount = int(option.args.get("amount", least))
        return _Scope(
            option, expected, self._brief.clock, amount=amount, minutes=minutes or _span(option)
        )


def _span(option: Option) -> int:
    return _ELASTIC_MINUTES if option.elastic else option.minutes

"""Needs as a value with a rate, so that time passes without touching them."""

from __future__ import annotations

from collections.abc import Mapping

from agentlife.sim.world.clock import Clock
from agentlife.worldmaps.model import NEEDS, POINT, Record

FULL = 100 * POINT

Rates = tuple[int, ...]


class Needs(Record, array_like=True):
    """Thousandths of a point at tick `since`, and their change an hour, ordered as `names`."""

    values: tuple[int, ...]
    rates: Rates
    since: int
    names: tuple[str, ...] = NEEDS

    def at(self, tick: int, clock: Clock) -> Needs:
        return Needs(tuple(self.exact(tick, clock).values()), self.rates, tick, self.names)

    def exact(self, tick: int, clock: Clock) -> dict[str, int]:
        seconds = (tick - self.since) * clock.tick_seconds
        return {
            name: 0 if (now := value + rate * seconds // 3600) < 0 else FULL if now > FULL else now
            for name, value, rate in zip(self.names, self.values, self.rates, strict=True)
        }

    def levels(self, tick: int, clock: Clock) -> dict[str, int]:
        """Each need from 0 to 100, where 100 is content."""
        return {need: whole(value) for need, value in self.exact(tick, clock).items()}

    def with_values(self, values: Mapping[str, int], tick: int, clock: Clock) -> Needs:
        now = self.exact(tick, clock)
        return Needs(tuple(values.get(n, v) for n, v in now.items()), self.rates, tick, self.names)


def whole(thousandths: int) -> int:
    return (thousandths + POINT // 2) // POINT

"""Needs as a value with a rate, so that time passes without touching them."""

from __future__ import annotations

from agentlife.sim.world.clock import Clock
from agentlife.worldmaps.model import NEEDS, Record

POINT = 1000
FULL = 100 * POINT

Rates = tuple[int, ...]


class Needs(Record, array_like=True):
    """Thousandths of a point at tick `since`, and their change per hour, in the order of NEEDS."""

    values: tuple[int, ...]
    rates: Rates
    since: int

    def at(self, tick: int, clock: Clock) -> Needs:
        seconds = (tick - self.since) * clock.tick_seconds
        values = tuple(
            max(0, min(FULL, value + rate * seconds // 3600))
            for value, rate in zip(self.values, self.rates, strict=True)
        )
        return Needs(values, self.rates, tick)

    def levels(self, tick: int, clock: Clock) -> dict[str, int]:
        """Each need from 0 to 100, where 100 is content."""
        values = self.at(tick, clock).values
        return {need: (v + POINT // 2) // POINT for need, v in zip(NEEDS, values, strict=True)}

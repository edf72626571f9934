"""How needs fall and recover, and when it is time for bed."""

from collections.abc import Mapping

from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.sim.world.needs import POINT, Rates
from agentlife.worldmaps.model import NEEDS, Character

# Points an hour, in the order of NEEDS.
AWAKE: Rates = tuple(int(rate * POINT) for rate in (-7, -4.5, -3, -3.5, -2.5))
ASLEEP: Rates = tuple(int(rate * POINT) for rate in (-2.5, 0, -1.5, 0, 0))

STARTING = {"food": 50, "energy": 85, "hygiene": 55, "fun": 65, "social": 60}
URGENT = {"food": 15, "energy": 10, "hygiene": 8, "fun": 5, "social": 5}

_EARLY_TO_BED, _EARLY_TO_RISE = 45, 20


def rates_during(gains: Mapping[str, int], minutes: int, asleep: bool) -> Rates:
    """The rates at which `minutes` of an action add `gains`, on top of the usual fall."""
    return tuple(
        rate + gains.get(need, 0) * POINT * 60 // max(1, minutes)
        for need, rate in zip(NEEDS, ASLEEP if asleep else AWAKE, strict=True)
    )


def is_bedtime(persona: Character, minute_of_day: int) -> bool:
    opens = persona.sleeps - _EARLY_TO_BED
    night = (persona.wakes - persona.sleeps) % MINUTES_A_DAY
    return (minute_of_day - opens) % MINUTES_A_DAY < night + _EARLY_TO_BED - _EARLY_TO_RISE


def morning(persona: Character) -> int:
    """The minute of the day at which bedtime ends."""
    return (persona.wakes - _EARLY_TO_RISE) % MINUTES_A_DAY

"""The days that a question asks about, and what mattered most on them."""

from typing import NamedTuple

from agentlife.sim.memory.protocol import Memories
from agentlife.sim.text.lexicon import word_class
from agentlife.sim.text.normalize import normalize
from agentlife.sim.text.words import cue_pattern
from agentlife.sim.world.clock import Clock
from agentlife.sim.world.records import Memory

_SEARCHED = 1500
_UNTOLD = ("plan", "secret", "background", "inner_voice", "note")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


class Period(NamedTuple):
    days: range  # how many days ago
    rest: str  # the question without the words that say when


def asked_about(question: str, clock: Clock, tick: int) -> Period | None:
    today = clock.time(tick).weekday()
    periods = {day: range((today - n) % 7, (today - n) % 7 + 1) for n, day in enumerate(_WEEKDAYS)}
    periods |= {"week": range(7), "yesterday": range(1, 2), "today": range(1)}
    for name, days in periods.items():
        rest, found = cue_pattern(word_class(f"period.{name}")).subn(" ", normalize(question))
        if found:
            return Period(days, rest)
    return None


def within(memories: Memories, clock: Clock, tick: int, days: range) -> list[Memory]:
    today = clock.time(tick).date()
    lived = (m for m in memories.recent(_SEARCHED) if "worldmap" not in m.sources)
    return [memory for memory in lived if (today - clock.time(memory.tick).date()).days in days]


def chief(memories: Memories, clock: Clock, tick: int, days: range, count: int) -> list[Memory]:
    """The most important things that happened, each once, in order of time."""
    distinct: dict[str, Memory] = {}
    for memory in within(memories, clock, tick, days):
        retold = memory.type == "talk" and memory.origin and not memory.fact
        if memory.type not in _UNTOLD and not memory.topic.startswith("saw:") and not retold:
            distinct[memory.origin or memory.topic or memory.id] = memory
    ranked = sorted(
        distinct.values(), key=lambda m: (4 * (m.type == "reflection") - m.importance, -m.tick)
    )
    return sorted(ranked[:count], key=lambda memory: memory.tick)

"""Reading attributes. A holder is `world`, `character:<name>`, `home:<name>` or `object:<id>`."""

from __future__ import annotations

from collections.abc import Mapping

from agentlife.sim.world.clock import Clock
from agentlife.sim.world.households import Household, household_of, households
from agentlife.sim.world.needs import whole
from agentlife.sim.world.records import Level
from agentlife.sim.world.state import State
from agentlife.worldmaps.model import POINT, Attribute

WORLD = "world"


def of_character(name: str) -> str:
    return f"character:{name}"


def of_object(name: str) -> str:
    return f"object:{name}"


def of_home(household: Household) -> str:
    return f"home:{household.name}"


def character_in(holder: str) -> str:
    """The name of the character that a holder is, or nothing."""
    return holder[10:] if holder.startswith("character:") else ""


def object_in(holder: str) -> str:
    return holder[7:] if holder.startswith("object:") else ""


def is_among(state: State, holder: str, of: tuple[str, ...]) -> bool:
    """Whether a holder is one of those that an attribute or a rule is for."""
    thing = state.objects.get(object_in(holder))
    if thing is None:
        return of == (holder.partition(":")[0],) and not object_in(holder)
    return of == ("object",) or (thing.kind in of and of not in (("character",), (WORLD,)))


def has(state: State, holder: str, name: str) -> bool:
    """Whether the world's definitions give a holder this attribute. A need does not count."""
    attribute = state.definitions.get(name)
    return bool(attribute and not attribute.need and is_among(state, holder, attribute.of))


def holders(state: State, of: tuple[str, ...]) -> list[str]:
    """Those in the world now that an attribute or a rule is for."""
    if of == (WORLD,):
        return [WORLD]
    if of == ("character",):
        return list(map(of_character, state.agents))
    if of == ("home",):
        return list(map(of_home, households(state)))
    present = (of_object(t.id) for t in state.objects.values() if t.state != "removed")
    return [holder for holder in present if is_among(state, holder, of)]


def drifted(level: Level, limits: Attribute, tick: int, clock: Clock) -> int:
    now = level.value
    if level.rate:
        now += level.rate * (tick - level.since) * clock.tick_seconds // 3600
    low, high = limits.min * POINT, limits.max * POINT
    return low if now < low else high if now > high else now


def labels(definitions: Mapping[str, Attribute]) -> dict[str, str]:
    return {name: each.label for name, each in definitions.items()}


def exact(state: State, holder: str, name: str, tick: int | None = None) -> int | None:
    """In thousandths; None if the holder has no such attribute. Needs count too."""
    tick = state.tick if tick is None else tick
    if level := state.attributes.get(holder, {}).get(name):
        return drifted(level, state.definitions[name], tick, state.clock)
    agent = state.agents.get(character_in(holder))
    if agent is None or name not in agent.needs.names:
        return None
    return agent.needs.exact(tick, state.clock)[name]


def value(state: State, holder: str, name: str, tick: int | None = None) -> int | None:
    found = exact(state, holder, name, tick)
    return None if found is None else whole(found)


def shown(state: State, holder: str) -> dict[str, int]:
    """Those that are not internal. A character's include their home's."""
    levels, limits = state.attributes.get(holder, {}), state.definitions
    if state.attributes and (name := character_in(holder)) in state.agents:
        levels = levels | state.attributes.get(of_home(household_of(state, name)), {})
    return {
        name: whole(drifted(level, limits[name], state.tick, state.clock))
        for name, level in levels.items()
        if not limits[name].internal
    }


def values(state: State, holder: str) -> dict[str, int]:
    """All of a holder's attributes but its needs."""
    limits, tick, clock = state.definitions, state.tick, state.clock
    levels = state.attributes.get(holder, {})
    return {name: whole(drifted(each, limits[name], tick, clock)) for name, each in levels.items()}

"""How plugins take part in a world's rules."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import msgspec

from agentlife.sim.engine.actions.spec import ActionSpec
from agentlife.sim.world import attributes
from agentlife.sim.world.state import State
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import Attribute, World
from agentlife.worldmaps.rules.checker import CHARACTER, Checker, subjects_of_action
from agentlife.worldmaps.rules.vocabulary import ACTION_VARIABLES
from agentlife.worldmaps.text import normalize


def admitted(plugin: str, plugins: tuple[str, ...] | None) -> bool:
    return plugins is None or normalize(plugin) in plugins


def with_declared(world: World, specs: Iterable[ActionSpec]) -> World:
    """With its plugins' attributes. The run stores them, and so replays without the plugins."""
    declared = (a for spec in specs if admitted(spec.plugin, world.plugins) for a in spec.declares)
    new = {each.name: each for each in declared if each.name not in world.attributes}
    return msgspec.structs.replace(world, attributes=world.attributes | new) if new else world


def fitted(
    specs: Iterable[ActionSpec], plugins: tuple[str, ...] | None, known: Mapping[str, Attribute]
) -> Iterator[ActionSpec]:
    """The actions that make sense in a world, with gains only of the needs that it has."""
    for spec in specs:
        if admitted(spec.plugin, plugins) and all(understood(spec, e, known) for e in spec.effects):
            try:
                for condition in spec.requires:
                    _checker(spec, known).condition(condition)
            except InputError:
                continue
            gains = {n: gain for n, gain in spec.gains.items() if n in known and known[n].need}
            yield replace(spec, gains=gains)


def understood(spec: ActionSpec, effect: str, known: Mapping[str, Attribute]) -> bool:
    try:
        _checker(spec, known).effect(effect)
    except InputError:
        return False
    return True


def readable(state: State, name: str, target: str = "") -> dict[str, int]:
    """What a plugin may read as `name` acts, spelt as in a condition."""
    if not state.attributes:
        return {}
    holders = {"self": attributes.of_character(name), "world": attributes.WORLD}
    holders["target"] = attributes.of_object(target)
    return {
        f"{subject}.{attribute}": value
        for subject, holder in holders.items()
        for attribute, value in attributes.values(state, holder).items()
    }


def _checker(spec: ActionSpec, known: Mapping[str, Attribute]) -> Checker:
    target = CHARACTER if spec.aim == "person" else spec.at
    return Checker(known, subjects_of_action(target), ACTION_VARIABLES)

"""Carrying on an experiment that another version began, whose bundled worlds were different.

Its runs hold the world as it was then. New runs get that one too, so that all are of one world.
"""

from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import astuple, replace

from agentlife.sim.history.journal import Journal
from agentlife.sim.history.replay import creation
from agentlife.sim.lab.experiments.design import Variant
from agentlife.sim.runs.worldmap import load_target
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import World
from agentlife.worldmaps.parse.kinds import stock_kinds


def as_begun(variant: Variant, runs: Path, fingerprint: str) -> Variant:
    """With the world of its runs, if it differs from them only in what comes with a version."""
    for folder in sorted(runs.glob(f"{variant.key}-*")):
        with suppress(InputError), Journal.open(folder, readonly=True) as journal:
            earlier = replace(variant, world=creation(journal).world)
            if earlier.fingerprint() == fingerprint:
                return earlier if _is_meant(variant, earlier.world) else variant
    return variant


def _is_meant(variant: Variant, earlier: World) -> bool:
    if not variant.bundled:
        return _own_part(earlier) == _own_part(variant.world)
    base = load_target(variant.bundled)[0]
    return earlier.name == base.name and _has_changes(base, variant.world, earlier)


def _own_part(world: World) -> World:
    stock = stock_kinds(world.language)
    return replace(
        world,
        kinds={name: kind for name, kind in world.kinds.items() if name not in stock},
        attributes={name: each for name, each in world.attributes.items() if not each.pack},
        actions=tuple(each for each in world.actions if not each.pack),
        rules=tuple(each for each in world.rules if not each.pack),
    )


def _has_changes(base: object, changed: object, earlier: object) -> bool:
    """Whether `earlier` is like `changed` wherever that differs from `base`."""
    if changed in (base, earlier):
        return True
    parts = [
        astuple(each) if isinstance(each, Struct) else each for each in (base, changed, earlier)
    ]
    lists = [each for each in parts if isinstance(each, tuple)]
    alike = len(lists) == len(parts) and len({*map(len, lists)}) == 1
    return alike and all(map(_has_changes, *lists))

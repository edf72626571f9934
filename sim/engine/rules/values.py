"""Giving attributes their values."""

from __future__ import annotations

from collections.abc import Mapping

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.world import attributes
from agentlife.sim.world import events as e
from agentlife.sim.world.attributes import WORLD, character_in, of_character, of_object
from agentlife.sim.world.needs import whole
from agentlife.worldmaps.model import POINT


def add(ctx: EngineContext, holder: str, changes: Mapping[str, int], cause: str = "") -> None:
    """Within each attribute's range. Those that the holder does not have are left out."""
    now = {name: attributes.exact(ctx.state, holder, name) for name in changes}
    exact = {name: old + changes[name] * POINT for name, old in now.items() if old is not None}
    _set(ctx, holder, {name: new for name, new in exact.items() if changes[name]}, cause)


def assign(ctx: EngineContext, holder: str, values: Mapping[str, int], cause: str = "") -> None:
    _set(ctx, holder, {name: value * POINT for name, value in values.items()}, cause)


def start(ctx: EngineContext, holder: str, given: Mapping[str, int]) -> None:
    """Give a holder the attributes that it lacks, and the rates that a reload has changed."""
    state, exact = ctx.state, {}
    for name, attribute in state.definitions.items():
        if attributes.has(state, holder, name):
            level = state.attributes.get(holder, {}).get(name)
            if level is None:
                exact[name] = given.get(name, attribute.start) * POINT
            elif level.rate != attribute.per_hour:
                exact[name] = attributes.exact(state, holder, name) or 0
    _set(ctx, holder, exact, "")


def start_all(ctx: EngineContext) -> None:
    state = ctx.state
    if state.definitions:
        start(ctx, WORLD, {})
        for home in attributes.holders(state, ("home",)):
            start(ctx, home, {})
        for agent in state.agents.values():
            start(ctx, of_character(agent.name), {})
        for thing in state.objects.values():
            start(ctx, of_object(thing.id), thing.attributes)


def _set(ctx: EngineContext, holder: str, exact: Mapping[str, int], cause: str) -> None:
    known, agent = ctx.catalog.attributes, character_in(holder)
    exact = {n: max(known[n].min * POINT, min(known[n].max * POINT, v)) for n, v in exact.items()}
    if needs := {name: value for name, value in exact.items() if known[name].need}:
        ctx.emit(e.NeedsSet(needs, agent=agent))
    values = {name: whole(value) for name, value in exact.items() if name not in needs}
    if values:
        before = attributes.values(ctx.state, holder)
        ctx.emit(
            e.AttributesSet(
                holder,
                values,
                {n: v - before[n] for n, v in values.items() if v != before.get(n, v)},
                cause,
                {n: exact[n] - v * POINT for n, v in values.items() if exact[n] != v * POINT},
                {name: known[name].per_hour for name in values if known[name].per_hour},
                agent=agent,
            )
        )

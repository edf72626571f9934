"""What runs at the end of those actions of the core pack whose results are more than numbers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from agentlife.sim.engine.actions import items
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.systems.perception import note_own_change, witness
from agentlife.sim.world import events as e
from agentlife.sim.world.state import Agent

_REPAIR_CHANCE, _REPAIR_PRACTICE, _BEST_REPAIR_CHANCE, _REPAIR_PAUSE = 45, 10, 85, 180


@dataclass(frozen=True, slots=True)
class Act:
    ctx: EngineContext
    agent: Agent
    target: str


@dataclass(frozen=True, slots=True)
class Outcome:
    """With a `failure`, the key of its reason. `memory` and `importance` replace the usual."""

    failure: str = ""
    memory: str = ""
    importance: int = 0
    fact: str = ""


def _if_done(done: bool) -> Outcome:
    return Outcome(importance=4) if done else Outcome(failure="item")


def repair(act: Act) -> Outcome:
    ctx, agent = act.ctx, act.agent
    thing = ctx.state.objects[act.target]
    practice = agent.habits["repair"].count * _REPAIR_PRACTICE if "repair" in agent.habits else 0
    if ctx.roll(agent.name, "repair") >= min(_BEST_REPAIR_CHANCE, _REPAIR_CHANCE + practice):
        ctx.start_cooldown(agent, f"repair:{thing.id}", _REPAIR_PAUSE)
        return Outcome(failure="beyond_me")
    fact = ctx.say("repaired", name=agent.name, thing=thing.name)
    ctx.emit(e.ObjectChanged(replace(thing, state="ok"), agent=agent.name, text=fact))
    note_own_change(ctx, agent, ctx.state.objects[thing.id])
    witness(ctx, agent, fact, 5)
    return Outcome(importance=6, fact=fact)


def search_place(act: Act) -> Outcome:
    ctx, agent = act.ctx, act.agent
    if found := ctx.words.join(map(ctx.the, items.search(ctx, agent))):
        memory = ctx.say("search.found", things=found, place=agent.place)
        fact = ctx.say("item.find", name=agent.name, thing=found, place=agent.place)
        return Outcome(memory=memory, importance=8, fact=fact)
    return Outcome(memory=ctx.say("search.nothing", place=agent.place), importance=3)


def take(act: Act) -> Outcome:
    return _if_done(items.take(act.ctx, act.agent, act.target))


def give(act: Act, item: str) -> Outcome:
    return _if_done(items.give(act.ctx, act.agent, item, act.target))


def hide(act: Act) -> Outcome:
    return _if_done(items.put_down(act.ctx, act.agent, act.target, hidden=True))


def drop(act: Act) -> Outcome:
    return _if_done(items.put_down(act.ctx, act.agent, act.target, hidden=False))


HANDLERS: dict[str, Callable[..., Outcome]] = {
    handler.__name__: handler for handler in (repair, search_place, take, give, hide, drop)
}

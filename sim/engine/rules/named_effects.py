"""The effects that are more than an assignment. Each does nothing unless all it names is at hand.

A handler takes the actor, if there is one, and the arguments that the vocabulary gives it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import Literal, cast

from msgspec.structs import replace

from agentlife.sim.engine.actions import items
from agentlife.sim.engine.claims import beliefs, declared
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.editing.placement import free_tile_in, new_object
from agentlife.sim.engine.goals import lifecycle as goals
from agentlife.sim.engine.rules import life_effects
from agentlife.sim.engine.social.kinship import COUPLE, may_pair
from agentlife.sim.engine.social.ties import adjust, set_kind
from agentlife.sim.engine.systems import feelings
from agentlife.sim.engine.systems.perception import note_own_change
from agentlife.sim.text.intentions import found
from agentlife.sim.world import events as e
from agentlife.sim.world.records import CERTAIN
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import Claim, GoalTerms, Item, TieKind, WorldObject
from agentlife.worldmaps.text import clean, normalize

_MOST_CARRIED, _MOST_OBJECTS_A_PLACE, _LONGEST_NAME = 8, 40, 60

HANDLERS: dict[str, Callable[..., None]] = dict(life_effects.HANDLERS)


def _effect(handler: Callable[..., None]) -> Callable[..., None]:
    HANDLERS[handler.__name__] = handler
    return handler


def named(name: str, candidates: Iterable[str]) -> str:
    wanted = normalize(name).removeprefix("the ")
    return next((known for known in candidates if normalize(known) == wanted), "")


def _carried(ctx: EngineContext, actor: Agent) -> list[str]:
    return [name for name, item in ctx.state.items.items() if item.holder == actor.name]


@_effect
def make_item(ctx: EngineContext, actor: Agent, name: str) -> None:
    name = clean(name, _LONGEST_NAME)
    if name and not named(name, ctx.state.items) and len(_carried(ctx, actor)) < _MOST_CARRIED:
        ctx.emit(e.ItemChanged(name, Item(name, holder=actor.name), agent=actor.name))


@_effect
def use_up_item(ctx: EngineContext, actor: Agent, name: str) -> None:
    if item := named(name, _carried(ctx, actor)):
        ctx.emit(e.ItemChanged(item, agent=actor.name))


@_effect
def take_item(ctx: EngineContext, actor: Agent, name: str) -> None:
    items.take(ctx, actor, named(name, ctx.state.items))


@_effect
def give_item(ctx: EngineContext, actor: Agent, name: str, other: Agent) -> None:
    items.give(ctx, actor, named(name, ctx.state.items), other.name)


@_effect
def find_hidden(ctx: EngineContext, actor: Agent) -> None:
    if found := ctx.words.join(map(ctx.the, items.search(ctx, actor))):
        text = ctx.say("search.found", things=found, place=actor.place)
        ctx.remember(actor, "action", text, 8, "did")


@_effect
def please(ctx: EngineContext, actor: Agent, other: Agent, amount: int) -> None:
    if other is not actor:
        adjust(ctx, other, actor.name, liking=amount)


@_effect
def upset(ctx: EngineContext, actor: Agent, other: Agent, amount: int) -> None:
    please(ctx, actor, other, -amount)


@_effect
def feel(
    ctx: EngineContext,
    actor: Agent | None,
    who: Agent,
    text: str,
    amount: int,
    hours: int,
    cause: str = "",
) -> None:
    feelings.feel(ctx, who, text, text, amount, hours, cause=cause)


@_effect
def convince(ctx: EngineContext, actor: Agent | None, who: Agent, name: str) -> None:
    if claim := beliefs.claim_named(ctx.state, name):
        beliefs.learn(ctx, who, claim, CERTAIN, "seen")


@_effect
def dissuade(ctx: EngineContext, actor: Agent | None, who: Agent, name: str) -> None:
    if claim := beliefs.claim_named(ctx.state, name):
        # An attempt's own line tells of a `never` that it ends.
        told = _is_attempting(who) and bool(found("attempt.never", claim.text))
        beliefs.learn(ctx, who, claim, -CERTAIN, "seen", announced=told)


@_effect
def start_claim(ctx: EngineContext, actor: Agent | None, who: Agent, name: str, text: str) -> None:
    _start(ctx, who, Claim(name, text, True), "seen")


@_effect
def start_rumour(ctx: EngineContext, actor: Agent | None, who: Agent, name: str, text: str) -> None:
    _start(ctx, who, Claim(name, text, False), "thought")


def _start(ctx: EngineContext, who: Agent, claim: Claim, source: str) -> None:
    """A claim that exists already stays as it is, and only gains the believer."""
    known = beliefs.claim_named(ctx.state, claim.id) or claim
    held = replace(known, believed_by=(who.name,))
    declared.establish(ctx, [held], source, announced=_is_attempting(who))


def _is_attempting(agent: Agent) -> bool:
    return agent.activity is not None and agent.activity.step.action == "attempt"


@_effect
def add_liking(ctx: EngineContext, actor: Agent | None, who: Agent, of: Agent, amount: int) -> None:
    if who is not of:
        adjust(ctx, who, of.name, liking=amount)


@_effect
def add_trust(ctx: EngineContext, actor: Agent | None, who: Agent, of: Agent, amount: int) -> None:
    if who is not of:
        adjust(ctx, who, of.name, trust=amount)


@_effect
def set_tie(ctx: EngineContext, actor: Agent | None, who: Agent, other: Agent, kind: str) -> None:
    if who is not other and (kind.casefold() not in COUPLE or may_pair(ctx.state, who, other)):
        set_kind(ctx, who, other.name, cast(TieKind, kind.casefold()))


@_effect
def give_goal(
    ctx: EngineContext, actor: Agent | None, who: Agent, text: str, condition: str, hours: int
) -> None:
    due = ctx.clock.time(ctx.after(60 * min(hours, 24 * 365))) if hours > 0 else None
    work = re.fullmatch(r"minutes *>= *(\d+)", condition)  # so that a mind can plan for it
    effort = int(work[1]) if work else 0
    terms = GoalTerms(done_when=(condition,) if condition else (), due=due, effort=effort)
    goals.give(ctx, who, text, "rule", terms)


@_effect
def drop_goal(ctx: EngineContext, actor: Agent | None, who: Agent, text: str) -> None:
    for goal in goals.open_goals(who):
        if normalize(goal.text) == normalize(text):
            goals.close(ctx, who, goal, "dropped", "rule")


@_effect
def break_object(ctx: EngineContext, actor: Agent | None, thing: WorldObject) -> None:
    _turn(ctx, actor, thing, "broken")


@_effect
def mend_object(ctx: EngineContext, actor: Agent | None, thing: WorldObject) -> None:
    _turn(ctx, actor, thing, "ok")


@_effect
def build_object(ctx: EngineContext, actor: Agent, name: str, kind: str = "table") -> None:
    """Its name does not make it a bed or a stove. Only an attempt gives it another `kind`."""
    state, name = ctx.state, clean(name, _LONGEST_NAME)
    here = [each.name for each in ctx.objects_in(actor.place)]
    tile = free_tile_in(ctx, actor.place)
    if (
        name
        and not named(name, here)
        and len(here) < _MOST_OBJECTS_A_PLACE
        and (tile or not state.plan)
    ):
        thing = new_object(ctx, kind, actor.place, tile)
        _change(ctx, actor, replace(thing, name=name, owner=actor.name))


def _turn(
    ctx: EngineContext, actor: Agent | None, thing: WorldObject, to: Literal["ok", "broken"]
) -> None:
    thing = ctx.state.objects[thing.id]
    if thing.state not in (to, "removed"):
        _change(ctx, actor, replace(thing, state=to))


def _change(ctx: EngineContext, actor: Agent | None, thing: WorldObject) -> None:
    ctx.emit(e.ObjectChanged(thing, agent=actor.name if actor else ""))
    if actor and actor.place == thing.place:
        note_own_change(ctx, actor, thing)
    ctx.objects_changed = True

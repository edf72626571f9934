"""What a step refers to: its action, where one stands for it, and how it is worded."""

import re

from agentlife.sim.engine.actions.spec import ActionSpec
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.text.languages import language_of
from agentlife.sim.world.records import Step
from agentlife.worldmaps.model import Tile


def spec_of(ctx: EngineContext, step: Step) -> ActionSpec | None:
    if thing := ctx.state.objects.get(step.target):
        offered = ctx.catalog.offered_by(ctx.state.kinds[thing.kind])
        if step.action in offered:
            return offered[step.action]
    return ctx.catalog.actions.get(step.action)


def spots_for(ctx: EngineContext, target: str, place: str) -> tuple[Tile, ...]:
    state, space = ctx.state, ctx.space
    if target in state.objects:
        return space.spots_at(state.objects[target])
    if target in state.agents:
        return space.spots_by(state.agents[target].tile)
    return space.spots_in(place)


def worded(ctx: EngineContext, phrase: str, label: str, args: dict[str, str]) -> str:
    """Fill in `{target}`, `{item}` and `{amount}`. Users write it, so it is no format string."""
    if "{" not in phrase:
        return phrase
    named = label if label in ctx.state.agents else ctx.the(label)
    phrase = phrase.replace("{amount}", args.get("amount", ctx.words.say("some")))
    return phrase.replace("{target}", named).replace("{item}", ctx.the(args.get("item", "")))


def as_observed(attempt: str, pronouns: str) -> str:
    """In the third person, up to any words that it quotes."""
    own, *quoted = re.split('([:："“])', attempt, maxsplit=1)
    return language_of(own).observed(own, pronouns) + "".join(quoted)

"""What a step refers to: its action, where one stands for it, and how it is worded."""

import re

from agentlife.sim.engine.actions.spec import ActionSpec
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.text.intentions import found, replaced
from agentlife.sim.text.languages import language_of
from agentlife.sim.text.words import mentions, names_person
from agentlife.sim.world import attributes
from agentlife.sim.world.records import Step
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import Tile

_JUST_FED = 60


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


def is_misworded(ctx: EngineContext, agent: Agent, step: Step) -> bool:
    """Whether a model's words have the wrong partner, place or weather, or a meal still to come."""
    if step.mind != "llm":
        return False
    named = [name for name in ctx.state.agents if names_person(step.doing, name)]
    if step.action == "talk" and named and step.target not in named:
        return True
    eaten = (h.last for name, h in agent.habits.items() if ctx.catalog.is_tagged(name, "meal"))
    if found("state.waits", step.doing) and max(eaten, default=-1) >= max(0, ctx.after(-_JUST_FED)):
        return True
    elsewhere = (place for place in ctx.state.places if not ctx.space.within(agent.place, place))
    if any(ctx.words.say("in_place", place=ctx.the(place)) in step.doing for place in elsewhere):
        return True
    for name, now in attributes.shown(ctx.state, attributes.WORLD).items():
        roots = [replaced("state.ending", word) for word in ctx.state.definitions[name].words]
        others = {*roots} - {*roots[max(0, now) : now + 1], ""}
        if any(mentions(step.doing, root) for root in others):
            return True
    return False


def as_observed(attempt: str, pronouns: str) -> str:
    """In the third person, up to any words that it quotes."""
    own, *quoted = re.split('([:："“])', attempt, maxsplit=1)
    return language_of(own).observed(own, pronouns) + "".join(quoted)

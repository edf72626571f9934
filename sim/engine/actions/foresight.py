"""Whether the words and the thought that a model wrote for a step still fit when it begins."""

from msgspec.structs import replace

from agentlife.sim.engine.actions.finish import label_of
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.text.intentions import found, replaced
from agentlife.sim.text.words import mentions, names_person, terms
from agentlife.sim.world import attributes
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Step
from agentlife.sim.world.state import Agent

_FRESH_MINUTES = 15


def lasting_words(ctx: EngineContext, agent: Agent, step: Step) -> tuple[str, str]:
    """What is left of its words and its thought. The action's own words stand in for the first."""
    if step.mind != "llm":
        return step.doing, step.thought
    if step.action != "attempt" and _is_misworded(ctx, agent, step):
        return "", ""
    # The walk is over when a step begins.
    doing = "" if found("state.travels", step.doing) else step.doing
    if step.written < agent.surprised:
        return ("" if _presumes(ctx, doing) else doing), ""
    # Money, stock and the clock move on with no news of it.
    dated = step.written < ctx.after(-_FRESH_MINUTES) and found("state.figure", step.thought)
    return doing, "" if dated else step.thought


def redirect(ctx: EngineContext, agent: Agent, target: str, place: str) -> Step:
    """The next step, which loses a model's words if it has to be done in another place."""
    step = agent.steps[0]
    elsewhere = step.written and step.place and not ctx.space.within(place, step.place)
    if elsewhere and target not in ctx.state.agents:
        step = replace(step, doing="", thought="")
        ctx.emit(e.StepsSet((step,), len(agent.steps) - 1, agent.steps_until, agent=agent.name))
    return step


def _presumes(ctx: EngineContext, doing: str) -> bool:
    """Whether the words take for granted how things stand with a person, an item or a meal."""
    said = terms(doing)
    return (
        bool(found("state.presumes", doing))
        or any(names_person(doing, name) for name in ctx.state.agents)
        or any(said & terms(item) for item in ctx.state.items)
    )


def _is_misworded(ctx: EngineContext, agent: Agent, step: Step) -> bool:
    """Whether the words have the wrong partner, object, place or weather."""
    named = [name for name in ctx.state.agents if names_person(step.doing, name)]
    if step.action == "talk":
        if named and step.target not in named:
            return True
    elif any(ctx.state.agents[name].place != agent.place for name in named):
        return True
    seat = found("state.seat", step.doing) if ctx.catalog.is_tagged(step.action, "idle") else None
    alike = (
        thing.name
        for thing in ctx.objects_in(agent.place)
        if step.action in ctx.catalog.offered_by(ctx.state.kinds[thing.kind])
        or ctx.catalog.is_tagged(step.action, "sleep")  # one might lie down on anything
        or (seat and mentions(seat[1], thing.name))
    )
    things = [name for name in alike if mentions(step.doing, name)]
    if things and step.target in ctx.state.objects and label_of(ctx, step) not in things:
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

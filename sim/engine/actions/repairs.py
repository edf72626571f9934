"""Which objects that are out of use an agent could mend or replace."""

from collections.abc import Iterator

from agentlife.sim.engine.actions.spec import ActionSpec
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.rules.circumstances import is_awaited
from agentlife.sim.engine.systems.knowledge import belief
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import WorldObject

OUT_OF_USE = {"broken": "broken", "missing": "removed"}  # the state of object that an aim is for


def is_seen_to(ctx: EngineContext, agent: Agent, name: str) -> bool:
    """Whether somebody else is at an object that is out of use, or something is on its way."""
    others = (other.activity for other in ctx.state.agents.values() if other is not agent)
    return is_awaited(ctx.state, name) or any(
        each and each.phase == "doing" and each.step.target == name for each in others
    )


def due(ctx: EngineContext, agent: Agent, spec: ActionSpec) -> Iterator[WorldObject]:
    """What the agent believes that this action is needed for, and nobody is seeing to."""
    known = ctx.state.first_beliefs | agent.known_objects
    for name in sorted(name for name, now in known.items() if now == OUT_OF_USE[spec.aim]):
        thing = ctx.state.objects.get(name)
        if thing and _is_for(ctx, agent, spec, thing) and not is_seen_to(ctx, agent, name):
            yield thing


def _is_for(ctx: EngineContext, agent: Agent, spec: ActionSpec, thing: WorldObject) -> bool:
    """An action for no kind in particular leaves those that have one of their own."""
    state, kind = ctx.state, ctx.state.kinds[thing.kind]
    beside = ctx.objects_in(thing.place)
    new = (t for t in beside if t.kind == kind.name and state.first_beliefs.get(t.id) == "unknown")
    if spec.aim == "missing" and any(belief(state, agent, t) == "ok" for t in new):
        return False
    own = [each for each in ctx.catalog.remedies(spec.aim, kind) if each.at]
    return spec in own if spec.at else not (own and spec.aim == "missing")

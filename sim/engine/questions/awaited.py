"""What an agent has arranged and is still waiting for: a delivery, a repair or a guest."""

import re

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.questions.types import Awaited
from agentlife.sim.world.attributes import object_in, of_character
from agentlife.sim.world.state import Agent

_ARRIVAL = re.compile(r'(restore_object|mend_object|place_object|visit)\((?:self, "(.*?)")?')
_ORDERS = ("place_object", "visit", "purchase")  # an attempt's and a goal's


def awaited(ctx: EngineContext, agent: Agent) -> tuple[Awaited, ...]:
    """What a rule has in store for the agent is not known to it."""
    state, me, found = ctx.state, of_character(agent.name), []
    for each in state.pending.values():
        arranged = each.cause in _ORDERS or each.cause in ctx.catalog.actions
        if each.subjects.get("self") != me or not arranged:
            continue
        if arrival := _ARRIVAL.match(next(iter(each.later.effects), "")):
            effect, name = arrival.groups()
            if thing := state.objects.get(object_in(each.subjects.get("target", ""))):
                name = name or thing.name
            if effect == "place_object" and name in state.kinds:
                name = state.kinds[name].label
            if name:
                found.append(Awaited(effect, name, each.tick))
    return tuple(found)

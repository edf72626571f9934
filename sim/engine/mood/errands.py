"""Setting someone off on what a feeling drives them to, whichever mind they have."""

from agentlife.sim.engine.actions.finish import drop_steps, interrupt
from agentlife.sim.engine.actions.start import ALONG, set_out
from agentlife.sim.engine.actions.steps import spec_of
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household import escorts
from agentlife.sim.engine.systems import timetable
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Step
from agentlife.sim.world.state import Agent


def is_free(ctx: EngineContext, agent: Agent) -> bool:
    """Up and on the map, and at nothing that cannot be left. A player is never made to act."""
    if agent.asleep or agent.played or agent.duty or agent.conversation or agent.pending:
        return False
    if agent.place in ctx.space.away or timetable.is_bedtime(ctx, agent, ctx.tick):
        return False
    if (activity := agent.activity) is None:
        return True
    spec, step = spec_of(ctx, activity.step), activity.step
    engaged = ALONG in step.args or step.occasion or (spec and spec.aim == "occasion")
    return activity.phase == "doing" and bool(spec and spec.elastic) and not engaged


def send(ctx: EngineContext, agent: Agent, first: Step, *then: Step) -> None:
    origin = agent.place
    interrupt(ctx, agent)
    drop_steps(ctx, agent)
    ctx.withdraw(agent.name, "react")
    if then:
        ctx.emit(e.StepsSet(then, agent=agent.name))
    set_out(ctx, agent, first, first.target, first.place, planned=False)
    escorts.take_along(ctx, agent, origin)

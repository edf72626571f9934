"""Small children and animals make their wants known, and one adult is called on to answer."""

from agentlife.sim.engine.actions.finish import interrupt
from agentlife.sim.engine.actions.options import options_for
from agentlife.sim.engine.actions.spec import ActionSpec
from agentlife.sim.engine.actions.start import ALONG
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household import roles
from agentlife.sim.engine.systems import timetable
from agentlife.sim.engine.systems.perception import alert
from agentlife.sim.world.households import is_home
from agentlife.sim.world.records import Step, Trigger
from agentlife.sim.world.state import Agent

_LOOK_MINUTES, _PATIENCE_MINUTES, _FREE_MINUTES = 5, 15, 60


def keep_time(ctx: EngineContext) -> None:
    if ctx.tick % ctx.clock.ticks(_LOOK_MINUTES):
        return
    if "cared for" not in ctx.derived:
        agents = ctx.state.agents.values()
        ctx.derived["cared for"] = [a for a in agents if roles.is_dependant(a)]
    for agent in ctx.derived["cared for"]:
        if not (agent.asleep or ctx.on_cooldown(agent, "call") or _is_seen_to(ctx, agent)):
            _call(ctx, agent)


def _is_seen_to(ctx: EngineContext, agent: Agent) -> bool:
    steps = (carer.activity.step for carer in roles.carers(ctx, agent) if carer.activity)
    tags = ctx.catalog.tags.get(agent.activity.step.action, ()) if agent.activity else ()
    return "meal" in tags or any(
        step.args.get(ALONG) == agent.name
        or (step.target == agent.name and ctx.catalog.is_tagged(step.action, "caring"))
        for step in steps
    )


def _call(ctx: EngineContext, agent: Agent) -> None:
    carers = roles.carers(ctx, agent)
    nobody_up = all(carer.asleep or not is_home(ctx.state, carer) for carer in carers)
    for spec in (each for each in ctx.catalog.actions.values() if "caring" in each.tags):
        free = [carer for carer in carers if _is_free(ctx, carer, spec, nobody_up)]
        for carer in sorted(free, key=lambda carer: _reluctance(ctx, carer, agent, spec)):
            step = Step(spec.name, agent.name)
            if option := next(options_for(ctx, carer, step), None):
                ctx.start_cooldown(agent, "call", _PATIENCE_MINUTES)
                if carer.asleep:
                    interrupt(ctx, carer)
                alert(ctx, carer, Trigger("heard", option.thought or option.does, spec.name))
                return


def _is_free(ctx: EngineContext, carer: Agent, spec: ActionSpec, nobody_up: bool) -> bool:
    """Only what is `pressing` wakes a sleeper. That, or what is `quick`, interrupts work."""
    activity, pressing = carer.activity, "pressing" in spec.tags
    escorting = any(ALONG in step.args for step in carer.steps)
    if escorting or carer.duty or carer.pending or ctx.asks(carer.name, "react"):
        return False
    if carer.asleep:
        return pressing and nobody_up
    if activity:
        doing = ctx.catalog.actions.get(activity.step.action)
        tags = ctx.catalog.tags.get(activity.step.action, ())
        brief = doing is not None and not doing.elastic and not carer.conversation
        brief &= not pressing or not {"meal", "care", "caring"}.isdisjoint(tags)
        if brief or activity.phase != "doing" or ALONG in activity.step.args:
            return False
    if pressing or "quick" in spec.tags:
        # At the end of a shift, a child is fetched on the way home.
        leaving = 0 if is_home(ctx.state, carer) else 2 * _LOOK_MINUTES
        return not timetable.is_due_out(ctx, carer, ctx.after(leaving))
    soon = ctx.after(_FREE_MINUTES)
    ahead = (block.action for block in carer.blocks if ctx.tick < block.end and block.start < soon)
    if any(ctx.catalog.is_tagged(action, tag) for action in ahead for tag in ("meal", "work")):
        return False
    return not any(timetable.commitment_at(ctx, carer, tick) for tick in (ctx.tick, soon))


def _reluctance(ctx: EngineContext, carer: Agent, agent: Agent, spec: ActionSpec) -> list[int]:
    """First whoever is up and not at work, then a parent or owner, then whose turn it is."""
    tie, habit = agent.ties.get(carer.name), carer.habits.get(spec.name)
    return [
        carer.asleep,
        timetable.commitment_at(ctx, carer, ctx.after(_PATIENCE_MINUTES)) is not None,
        not (tie and tie.kind in ("parent", "owner", "relative")),
        habit.last if habit else 0,
    ]

"""Going after a person: who may be called on, when they are reached, and missing them."""

from msgspec.structs import replace

from agentlife.sim.engine.actions.finish import fail, finish
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.social import conversations
from agentlife.sim.engine.systems.knowledge import may_enter
from agentlife.sim.world import events as e
from agentlife.sim.world.households import is_home
from agentlife.sim.world.records import Step
from agentlife.sim.world.state import Agent

LEAVE_ALONE = 45  # minutes before one tries someone or something again
_ON_CALLING_TERMS, _OUT_FOR_THE_DAY = 40, 300


def may_seek(ctx: EngineContext, agent: Agent, sought: Agent) -> bool:
    """One may call on an acquaintance who is up, but does not walk into a stranger's house."""
    if sought.place != agent.place and not ctx.space.away.isdisjoint((sought.place, agent.place)):
        return False
    known = may_enter(ctx, agent, sought.place)
    tie = agent.ties.get(sought.name)
    return known or (tie is not None and tie.familiarity >= _ON_CALLING_TERMS and not sought.asleep)


def waits_outside(ctx: EngineContext, step: Step, sought: Agent) -> bool:
    """A talk can wait for someone who is washing, or is otherwise not to be walked in on."""
    activity = sought.activity
    if step.action != "talk" or sought.asleep or activity is None or activity.phase != "doing":
        return False
    return ctx.catalog.is_tagged(activity.step.action, "private")


def is_with(ctx: EngineContext, agent: Agent, step: Step) -> bool:
    if ctx.catalog.is_tagged(step.action, "caring") and step.target in ctx.state.agents:
        # A child or an animal comes when it is called from another room.
        other = ctx.state.agents[step.target]
        return other.place == agent.place or is_home(ctx.state, other)
    if step.action == "talk" and agent.conversation:
        return True
    reach = ctx.state.settings.earshot if step.action == "talk" else ctx.state.settings.sight
    sought = next((o for o in ctx.around(agent, reach) if o.name == step.target), None)
    if sought is None or step.action != "talk":
        return sought is not None
    return conversations.approachable(ctx, sought) or _waits_to_talk_to(sought, agent)


def _waits_to_talk_to(agent: Agent, other: Agent) -> bool:
    activity = agent.activity
    if activity is None or activity.phase != "waiting" or agent.conversation:
        return False
    return (activity.step.action, activity.step.target) == ("talk", other.name)


def miss(ctx: EngineContext, agent: Agent, step: Step) -> None:
    sought = ctx.state.agents.get(step.target)
    out = sought is not None and sought.place in ctx.space.away
    wait = _OUT_FOR_THE_DAY if out else 2 * LEAVE_ALONE
    ctx.start_cooldown(agent, f"seek:{step.target}", 1 if agent.played else wait)
    if sought is None or sought.place != agent.place:
        key = "away"
    elif sought.activity and sought.activity.route:
        key = "walked_off"
    else:
        key = "sleeping" if sought.asleep else "occupied"
    reason = ctx.words.say(f"reason.{key}", name=step.target)
    fail(ctx, agent, step, reason, rethink=not agent.steps)


def lead_followers_on(ctx: EngineContext, leader: Agent, left: str) -> None:
    for follower in ctx.standing_in(left):
        activity = follower.activity
        if (
            activity
            and activity.phase == "doing"
            and (activity.step.action, activity.step.target) == ("follow", leader.name)
            and not follower.conversation
        ):
            rest = replace(activity.step, minutes=ctx.clock.minutes(follower.until - ctx.tick))
            finish(ctx, follower, activity, early=True)
            keep, until = len(follower.steps), follower.steps_until
            ctx.emit(e.StepsSet((rest,), keep, until, agent=follower.name))

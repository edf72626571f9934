"""Goals that seek what a claim holds: linking the two, and ending a search that has its answer."""

from msgspec.structs import replace

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.text.statements import bearing, inquires, searches
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Goal
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import Claim


def sought_by(ctx: EngineContext, agent: Agent) -> dict[str, str]:
    """The text of each open goal that seeks a claim, by that claim's id."""
    goals = (goal for goal in _open(agent) if inquires(goal.text) or searches(goal.text))
    return {claim.id: goal.text for goal in goals if (claim := _answer(ctx, agent, goal))}


def end_searches(ctx: EngineContext, agent: Agent, claim: Claim) -> None:
    """An inquiry is over once it has its answer. A search for a thing ends without the thing."""
    for goal in _open(agent) if claim.true and claim.blames != agent.name else ():
        if claim.news or not bearing(goal.text, claim.text):
            continue
        if inquires(goal.text):
            line = ctx.say("goal.done", name=agent.name, goal=goal.text)
            ctx.emit(e.GoalChanged(replace(goal, status="done"), agent=agent.name, text=line))
        elif searches(goal.text) and claim.hurt:
            line = ctx.say("belief.stops_searching", name=agent.name, goal=goal.text)
            ctx.emit(e.GoalChanged(replace(goal, status="dropped"), agent=agent.name, text=line))


def seekers(ctx: EngineContext, text: str) -> list[str]:
    """Those with a goal that this would answer."""
    return [
        name
        for name, agent in ctx.state.agents.items()
        if any(
            (inquires(goal.text) or searches(goal.text)) and bearing(goal.text, text)
            for goal in agent.goals.values()
        )
    ]


def _open(agent: Agent) -> list[Goal]:
    return [goal for goal in agent.goals.values() if goal.status == "open"]


def _answer(ctx: EngineContext, agent: Agent, goal: Goal) -> Claim | None:
    unknown = [
        claim
        for claim in ctx.state.claims.values()
        if claim.true and not claim.news and claim.id not in agent.beliefs
    ]
    best = max(unknown, key=lambda c: (bearing(goal.text, c.text), c.hurt), default=None)
    return best if best and bearing(goal.text, best.text) else None

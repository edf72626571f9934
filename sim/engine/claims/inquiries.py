"""Goals that seek what a claim holds: linking the two, and ending a search that has its answer."""

from msgspec.structs import replace

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.text.statements import bearing, inquires, searches, subject_terms
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Goal
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import Claim


def link_goals(ctx: EngineContext) -> None:
    """A goal in prose to find something out gets the claim that answers it as its test."""
    for agent in ctx.state.agents.values():
        for goal in _untested(agent):
            if inquires(goal.text) and (claim := _answer(ctx, agent, goal)):
                ctx.emit(e.GoalChanged(replace(goal, knows=claim.id), agent=agent.name))


def sought_by(agent: Agent) -> dict[str, str]:
    """The text of each open goal that seeks a claim, by that claim's id."""
    return {g.knows: g.text for g in agent.goals.values() if g.status == "open" and g.knows}


def end_searches(ctx: EngineContext, agent: Agent, claim: Claim) -> None:
    """Whoever learns what became of a thing stops looking for it, without having found it."""
    for goal in _untested(agent) if claim.hurt and claim.blames != agent.name else ():
        if searches(goal.text) and _tells_of(ctx, claim, goal):
            line = ctx.say("belief.stops_searching", name=agent.name, goal=goal.text)
            ended = replace(goal, status="dropped")
            ctx.emit(e.GoalChanged(ended, "learned", agent=agent.name, text=line))


def _tells_of(ctx: EngineContext, claim: Claim, goal: Goal) -> bool:
    """A shared name is not enough: not all news of somebody is news of what they hold."""
    names = subject_terms(" ".join([*ctx.state.agents, *ctx.state.departed]))
    shared = subject_terms(goal.text) & subject_terms(claim.text)
    return bool(bearing(goal.text, claim.text) and shared - names)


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


def _untested(agent: Agent) -> list[Goal]:
    return [g for g in agent.goals.values() if g.status == "open" and not (g.knows or g.done_when)]


def _answer(ctx: EngineContext, agent: Agent, goal: Goal) -> Claim | None:
    unknown = [
        claim
        for claim in ctx.state.claims.values()
        if claim.true and not claim.news and claim.id not in agent.beliefs
    ]
    best = max(unknown, key=lambda c: (bearing(goal.text, c.text), c.hurt), default=None)
    return best if best and bearing(goal.text, best.text) else None

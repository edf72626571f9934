"""Opening and closing goals."""

from msgspec.structs import asdict, replace

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.sentences import sentences_of
from agentlife.sim.world import events as e
from agentlife.sim.world.clock import Clock
from agentlife.sim.world.records import Goal, GoalStatus
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import GoalTerms

MOST_OPEN = 5
_PERSONA = ("worldmap", "god")
_NO_TERMS = GoalTerms()

say = sentences_of("agentlife.sim.engine.goals")


def open_goals(agent: Agent) -> list[Goal]:
    return [goal for goal in agent.goals.values() if goal.status == "open"]


def give(
    ctx: EngineContext, agent: Agent, text: str, source: str, terms: GoalTerms = _NO_TERMS
) -> None:
    """`source` says where it came from. A goal that the agent has already is not given twice."""
    ongoing = open_goals(agent)
    crowded = source == "thought" and len(ongoing) >= MOST_OPEN
    if not text or crowded or any(goal.text == text for goal in ongoing):
        return
    fields = {key: value for key, value in asdict(terms).items() if value}
    if terms.due:
        fields["due"] = max(1, ctx.clock.tick_at(terms.due))
    goal = Goal(max(agent.goals, default=0) + 1, text, source=source, since=ctx.tick, **fields)
    if source in _PERSONA:
        ctx.emit(e.GoalChanged(goal, agent=agent.name))
        return
    line = say(ctx, "open", name=agent.name, goal=text)
    ctx.emit(e.GoalChanged(goal, agent=agent.name, text=line))
    ctx.remember(agent, "plan", say(ctx, "i_open", goal=text), 5, "thought", topic="goal:open")


def close(ctx: EngineContext, agent: Agent, goal: Goal, status: GoalStatus, reason: str) -> None:
    """Record the end of a goal. `judging.end` also brings about what follows from it."""
    ended = replace(goal, status=status, minutes=goal.effort if status == "done" else goal.minutes)
    key = "late" if status == "failed" and reason == "deadline" else status
    line = say(ctx, f"{key}", name=agent.name, goal=goal.text)
    ctx.emit(e.GoalChanged(ended, reason, agent=agent.name, text=line))
    text = say(ctx, f"i_{key}", goal=goal.text)
    importance = 5 if status == "dropped" else 7
    ctx.remember(agent, "action", text, importance, "did", topic=f"goal:{status}")


def terms_of(goal: Goal, clock: Clock) -> GoalTerms:
    """What is left of a goal, as a worldmap would give it."""
    left = max(1, goal.effort - goal.minutes)
    terms = {key: getattr(goal, key) for key in GoalTerms.__struct_fields__}
    terms["due"] = clock.time(goal.due) if goal.due else None
    terms["effort"] = 0 if left == Goal(0, "").effort else left
    return GoalTerms(**terms)

"""Opening and closing goals."""

from typing import Any

from msgspec.structs import asdict, replace

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.goals import reading
from agentlife.sim.engine.sentences import sentences_of
from agentlife.sim.text import grammar
from agentlife.sim.world import events as e
from agentlife.sim.world.clock import MINUTES_A_DAY, Clock
from agentlife.sim.world.records import Goal, GoalStatus
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import GoalTerms

MOST_OPEN = 5
_PERSONA = ("worldmap", "god")
_WORTH_TELLING = ("make", "mend", "beat", "trial", "vote", "host")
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
    _open(ctx, agent, reading.read(ctx, agent, goal) if agent.profile.read else goal)


def suggest(
    ctx: EngineContext, agent: Agent, text: str, source: str, days: int = 0, **terms: Any
) -> None:
    """A goal that an event brings to mind, unless there are enough, or it was had lately."""
    if len(open_goals(agent)) < MOST_OPEN - 1 and all(g.text != text for g in agent.goals.values()):
        due = ctx.after(days * MINUTES_A_DAY) if days else 0
        number = max(agent.goals, default=0) + 1
        goal = Goal(number, text, source=source, since=ctx.tick, due=due, **terms)
        _open(ctx, agent, goal if goal.kind else reading.read(ctx, agent, goal))


def read_all(ctx: EngineContext) -> None:
    """The goals that people came with wait until their personas and secrets have been read."""
    for agent in ctx.state.agents.values():
        for goal in open_goals(agent) if agent.profile.read else ():
            if not goal.kind:
                ctx.emit(e.GoalChanged(reading.read(ctx, agent, goal), agent=agent.name))


def aim_of(agent: Agent, goal: Goal) -> str:
    """The goal as an onlooker would put it, to follow `to`."""
    return grammar.observed(grammar.predicate(goal.text, agent.name), agent.profile.pronouns)


def _open(ctx: EngineContext, agent: Agent, goal: Goal) -> None:
    text = goal.text
    if goal.source in _PERSONA:
        ctx.emit(e.GoalChanged(goal, agent=agent.name))
        return
    line = say(ctx, "open", name=agent.name, goal=text)
    ctx.emit(e.GoalChanged(goal, agent=agent.name, text=line))
    ctx.remember(agent, "plan", say(ctx, "i_open", goal=text), 5, "thought", topic="goal:open")


def close(ctx: EngineContext, agent: Agent, goal: Goal, status: GoalStatus, reason: str) -> None:
    """Record the end of a goal. `judging.end` also brings about what follows from it."""
    ended = replace(goal, status=status, minutes=goal.effort if status == "done" else goal.minutes)
    public = goal.kind in _WORTH_TELLING and status != "dropped"
    fact = say(ctx, f"fact.{status}", name=agent.name, aim=aim_of(agent, goal)) if public else ""
    key = "late" if status == "failed" and reason == "deadline" else status
    line = say(ctx, f"{key}", name=agent.name, goal=goal.text)
    ctx.emit(e.GoalChanged(ended, reason, agent=agent.name, text=line))
    ahead = tuple(step for step in agent.steps if step.goal != goal.id)
    if len(ahead) < len(agent.steps):
        ctx.emit(e.StepsSet(ahead, 0, agent.steps_until, agent=agent.name))
    text = say(ctx, f"i_{key}", goal=goal.text)
    importance = 5 if status == "dropped" else 7
    ctx.remember(agent, "action", text, importance, "did", topic=f"goal:{status}", fact=fact)


def terms_of(goal: Goal, clock: Clock) -> GoalTerms:
    """What is left of a goal, as a worldmap would give it."""
    left = max(1, goal.effort - goal.minutes)
    terms = {key: getattr(goal, key) for key in GoalTerms.__struct_fields__}
    terms["due"] = clock.time(goal.due) if goal.due else None
    terms["effort"] = 0 if left == Goal(0, "").effort else left
    if goal.kind != "stated":
        # The rest is read from the text again.
        by_work = {"effort": terms["effort"], "makes": goal.makes} if not goal.tested else {}
        terms |= {"done_when": goal.done_when * (not goal.kind), "effort": 0, "makes": ""} | by_work
    return GoalTerms(**terms)

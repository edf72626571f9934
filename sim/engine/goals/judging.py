"""Goals succeed and fail by the state of the world, and by nobody's word."""

from msgspec.structs import replace

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.goals.lifecycle import close, open_goals, say
from agentlife.sim.engine.rules import effects
from agentlife.sim.engine.rules.scope import TrueScope, subjects_of
from agentlife.sim.world import events as e
from agentlife.sim.world.attributes import of_character
from agentlife.sim.world.records import Goal, GoalStatus
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import Item
from agentlife.worldmaps.rules.evaluation import unmet


def judge_all(ctx: EngineContext) -> None:
    for agent in list(ctx.state.agents.values()):
        for goal in open_goals(agent):
            if (goal.tested or goal.due or goal.fails_when) and goal is agent.goals.get(goal.id):
                _judge(ctx, agent, goal)


def advance(ctx: EngineContext, agent: Agent, goal_id: int, minutes: int) -> None:
    """Count work towards a goal. Work alone finishes only a goal that has no other test."""
    goal = agent.goals.get(goal_id)
    if goal is None or goal.status != "open" or not minutes:
        return
    if goal.tested or goal.minutes + minutes < goal.effort:
        ctx.emit(e.GoalChanged(replace(goal, minutes=goal.minutes + minutes), agent=agent.name))
    else:
        end(ctx, agent, goal, "done", "effort")


def take_report(ctx: EngineContext, agent: Agent, goal: Goal, status: GoalStatus) -> None:
    """A mind may give a goal up. It may call one done only if the state bears that out."""
    if status != "done":
        end(ctx, agent, goal, "dropped", "choice")
    elif goal.tested:
        _judge(ctx, agent, goal)
    elif 2 * goal.minutes >= goal.effort:
        end(ctx, agent, goal, "done", "report")


def end(ctx: EngineContext, agent: Agent, goal: Goal, status: GoalStatus, reason: str) -> None:
    close(ctx, agent, goal, status, reason)
    if status == "done" and goal.makes:
        _leave_behind(ctx, agent, goal)
    consequences = goal.on_success if status == "done" else goal.on_failure
    effects.apply(_scope(ctx, agent, goal), consequences, goal.text)


def _judge(ctx: EngineContext, agent: Agent, goal: Goal) -> None:
    scope = _scope(ctx, agent, goal)
    testable = goal.done_when or goal.knows
    if testable and _knows(ctx, agent, goal.knows) and unmet(goal.done_when, scope) is None:
        end(ctx, agent, goal, "done", "test")
    elif goal.fails_when and unmet(goal.fails_when, scope) is None:
        end(ctx, agent, goal, "failed", "test")
    elif 0 < goal.due <= ctx.tick:
        end(ctx, agent, goal, "failed", "deadline")


def _knows(ctx: EngineContext, agent: Agent, claim: str) -> bool:
    """To know a false claim is to reject it."""
    if not claim:
        return True
    belief, known = agent.beliefs.get(claim), ctx.state.claims.get(claim)
    right = "rejects" if known and known.true is False else "believes"
    return belief is not None and belief.stance == right


def _scope(ctx: EngineContext, agent: Agent, goal: Goal) -> TrueScope:
    subjects = subjects_of(ctx, of_character(agent.name), goal.about)
    return TrueScope(ctx, subjects, f"goal {goal.id}", {"minutes": goal.minutes})


def _leave_behind(ctx: EngineContext, agent: Agent, goal: Goal) -> None:
    name, number = goal.makes, 1
    while name in ctx.state.items:
        number += 1
        name = f"{goal.makes} {number}"
    about = say(ctx, "made_by", name=agent.name)
    line = say(ctx, "made", name=agent.name, product=goal.makes, place=agent.place)
    ctx.emit(e.ItemChanged(name, Item(name, about, place=agent.place), agent=agent.name, text=line))

"""What follows when a goal ends: feelings, a thing to show, pay, and perhaps the next goal."""

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.goals.kinds import kind_of
from agentlife.sim.engine.goals.lifecycle import aim_of, say, suggest
from agentlife.sim.engine.rules import effects, values
from agentlife.sim.engine.rules.scope import TrueScope
from agentlife.sim.engine.systems.feelings import feel
from agentlife.sim.text import grammar, intentions
from agentlife.sim.text.people import species_of
from agentlife.sim.text.words import terms
from agentlife.sim.world import attributes
from agentlife.sim.world import events as e
from agentlife.sim.world.records import EFFORT_KINDS, Goal, GoalStatus
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import Item, Later

_FELT_HOURS, _CONFIDANT, _CELEBRATES = 60, 25, 50
_FETCHING_HOURS = 24


def follow(scope: TrueScope, agent: Agent, goal: Goal, status: GoalStatus, reason: str) -> None:
    ctx, kind, done = scope.ctx, kind_of(goal.kind), status == "done"
    stakes = kind.stakes if goal.source in ("worldmap", "god") else kind.stakes * 2 // 3
    amount = stakes if done else -stakes * 4 // 3 if status == "failed" else -stakes // 2
    if reason != "gone":
        words = say(ctx, f"feels.{status}", aim=aim_of(agent, goal))
        feel(ctx, agent, f"goal:{goal.id}", words[:1].lower() + words[1:], amount, _FELT_HOURS)
    if f"behind:{goal.id}" in agent.feelings:
        feel(ctx, agent, f"behind:{goal.id}", "", 0, 0)
    if done and goal.kind in ("buy", "gather", "persuade") and (species := species_of(goal.makes)):
        effects.postpone(scope, Later(_FETCHING_HOURS, (f'adopt(self, "{species}")',)), goal.text)
    elif done and goal.makes and not _is_a_fix(goal):
        _leave_behind(ctx, agent, goal)
    stated, usual = (
        (goal.on_success, kind.on_success) if done else (goal.on_failure, kind.on_failure)
    )
    effects.apply(scope, stated or usual, goal.text)
    if not stated and status != "dropped" and _is_paid(agent, goal):
        _pay(ctx, agent, done)
    if goal.source not in ("goal", "thought"):
        _lead_on(ctx, agent, goal, status)


def _is_a_fix(goal: Goal) -> bool:
    """A bug or a leak that is fixed leaves nothing to pick up."""
    return goal.kind == "mend" and bool(intentions.found("product.intangible", goal.makes))


def _leave_behind(ctx: EngineContext, agent: Agent, goal: Goal) -> None:
    name, number = goal.makes, 1
    while name in ctx.state.items:
        number += 1
        name = f"{goal.makes} {number}"
    if goal.kind == "buy":
        ctx.emit(e.ItemChanged(name, Item(name, holder=agent.name), agent=agent.name))
        return
    place = agent.place if agent.place not in ctx.space.away else agent.persona.home or agent.place
    about = say(ctx, "made_by", name=agent.name)
    line = say(ctx, "made", name=agent.name, product=goal.makes, place=place)
    ctx.emit(e.ItemChanged(name, Item(name, about, place=place), agent=agent.name, text=line))


def _is_paid(agent: Agent, goal: Goal) -> bool:
    """Work is for the job if it shares a word with the job, or with what is done in its hours."""
    profile = agent.profile
    job = " ".join((profile.occupation, *(c.what for c in profile.timetable if c.kind == "work")))
    return bool(goal.makes and goal.kind in EFFORT_KINDS and terms(job) & terms(goal.text))


def _pay(ctx: EngineContext, agent: Agent, done: bool) -> None:
    paid, holder = kind_of("paid"), attributes.of_character(agent.name)
    held = attributes.value(ctx.state, holder, paid.attribute)
    if held is not None and (amount := paid.bonus if done else min(held, paid.forfeit)):
        line = say(ctx, "bonus" if done else "forfeit", name=agent.name, amount=amount)
        ctx.emit(e.RuleFired("goal", holder, agent=agent.name, text=line))
        values.add(ctx, holder, {paid.attribute: amount if done else -amount}, "goal")


def _lead_on(ctx: EngineContext, agent: Agent, goal: Goal, status: GoalStatus) -> None:
    known = {name: tie for name, tie in agent.ties.items() if name in ctx.state.agents}
    friends = [name for name, tie in known.items() if tie.liking >= _CONFIDANT]
    friends = [name for name in friends if not ctx.state.agents[name].profile.is_animal]
    roll, traits = ctx.roll(agent.name, "next goal"), agent.profile.traits
    thing = grammar.mid_sentence(grammar.spoken_by(goal.makes, agent.name))
    if status == "failed" and goal.makes and goal.kind in EFFORT_KINDS:
        if roll < 60 + traits.get("diligent", 0) // 2:
            left = max(60, goal.effort - goal.minutes)
            text = say(ctx, "next.finish", thing=thing)
            suggest(ctx, agent, text, "goal", effort=left, makes=goal.makes)
    elif status == "done" and friends and goal.kind in ("make", "mend", "trial", "vote", "save"):
        if len(friends) > 1 and roll < _CELEBRATES + traits.get("sociable", 0) // 2:
            suggest(ctx, agent, say(ctx, "next.celebrate"), "goal", days=5)
        elif goal.makes:
            friend = max(friends, key=lambda name: known[name].liking)
            text = say(ctx, "next.show", other=friend, thing=thing)
            suggest(ctx, agent, text, "goal", days=4, kind="meet", about=friend)

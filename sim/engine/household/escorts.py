"""Bringing others along: to the table, to bed, to school, or wherever their carer is going."""

from msgspec.structs import replace

from agentlife.sim.engine.actions.finish import drop_steps, interrupt
from agentlife.sim.engine.actions.options import options_for
from agentlife.sim.engine.actions.start import ALONG, set_out
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household import meals, roles
from agentlife.sim.engine.rules.named_effects import HANDLERS
from agentlife.sim.engine.social import conversations, promises
from agentlife.sim.engine.systems import outside, timetable
from agentlife.sim.text.words import names_person
from agentlife.sim.world import events as e
from agentlife.sim.world.households import household_of
from agentlife.sim.world.records import Step
from agentlife.sim.world.state import Agent

_OUT_MINUTES, _SETTLING_MINUTES = 60, 5


def lead(ctx: EngineContext, actor: Agent, other: Agent, action: str, minutes: int) -> None:
    """The effect by which `other` starts on an action, and the actor stays by for `minutes`."""
    if other is actor or other.played or other.duty:
        return
    ctx.start_cooldown(other, roles.LED, 1)
    step = _step_for(ctx, other, action)
    if step is None:
        return
    told = {"sleep", "school"}.intersection(ctx.catalog.tags.get(action, ()))
    send(ctx, other, step if told else replace(step, args={ALONG: actor.name}))
    doing = actor.activity.step.doing if actor.activity else ""
    conversations.leave(ctx, actor)
    ctx.withdraw(actor.name, "react")
    drop_steps(ctx, actor)
    beside = Step("go", "", step.place, minutes, doing, args={ALONG: other.name})
    ctx.emit(e.StepsSet((beside,), agent=actor.name))


HANDLERS["lead"] = lead


def serve(ctx: EngineContext, cook: Agent, action: str) -> None:
    """Everyone whom a meal was cooked for sits down to it, at one table if there is one."""
    if not ctx.catalog.is_tagged(action, "shared"):
        return
    spec = ctx.catalog.tagged("served", "together")
    company = [cook, *meals.diners(ctx, cook)]
    ctx.start_cooldown(cook, meals.COOKING_FOR_ALL, 0)
    ctx.start_cooldown(cook, roles.LED, 1)
    step = _step_for(ctx, cook, spec.name) if spec else None
    if step is None:
        return
    if step.place not in household_of(ctx.state, cook.name).rooms:  # no table is at home
        step = Step(step.action, "", cook.place)
    for agent in company:
        others = ctx.words.join(other.name for other in company if other is not agent)
        doing = ctx.words.say("household.eating_with", names=others) if others else ""
        quiet = {} if agent is cook else {ALONG: cook.name}
        lined_up, until = tuple(agent.steps), agent.steps_until
        talk = ctx.state.conversations.get(agent.conversation)
        all_come = talk is not None and {each.name for each in company}.issuperset(talk.members)
        meal = Step(step.action, step.target, step.place, doing=doing, args=quiet)
        send(ctx, agent, meal, talking=all_come)
        if lined_up:  # a meal puts them off, and no more
            ctx.emit(e.StepsSet(lined_up, 0, until, agent=agent.name))
    promises.note_meal(ctx, cook, [agent.name for agent in company])


def take_along(ctx: EngineContext, carer: Agent, origin: str) -> None:
    """The carer has just set out. No small child is left behind, and no animal left out."""
    rooms, goal = household_of(ctx.state, carer.name).rooms, roles.bound_for(carer)
    if not carer.activity or goal == origin or (goal in rooms and origin in rooms):
        return
    to_work = ctx.catalog.is_tagged(carer.activity.step.action, "work") and goal not in rooms
    for each in roles.dependants(ctx, carer):
        free = not (each.played or each.duty) and roles.bound_for(each) != goal
        if free and _comes_along(ctx, carer, each, origin, to_work):
            _bring(ctx, carer, each, "" if to_work else goal)


def _bring(ctx: EngineContext, carer: Agent, other: Agent, goal: str) -> None:
    """With no `goal`, the carer is off to work, and leaves a child at school or with a minder."""
    today = timetable.today(ctx, other, ctx.tick)
    now = ctx.clock.minute_of_day(ctx.tick)
    school = next((c.place for c in today if c.kind == "school" and now < (c.end or 0) - 60), "")
    key = "out_with"
    if not goal and roles.is_small(other):
        goal, key = school or ctx.words.say("household.minder"), "being_minded"
        outside.ensure(ctx, goal)
    goal = goal or other.persona.home
    lessons, along = ctx.catalog.tagged("school"), ctx.catalog.tagged("along")
    if lessons and goal == school and timetable.commitment_at(ctx, other, ctx.tick, early=True):
        send(ctx, other, Step(lessons.name, "", goal, _SETTLING_MINUTES))
    elif along and goal in household_of(ctx.state, other.name).rooms:
        doing, quiet = ctx.words.say("household.coming_home", name=carer.name), {ALONG: carer.name}
        send(ctx, other, Step(along.name, "", goal, _SETTLING_MINUTES, doing, args=quiet))
    elif along:
        doing = ctx.words.say(f"household.{key}", name=carer.name)
        send(ctx, other, Step(along.name, "", goal, _OUT_MINUTES, doing))


def _comes_along(
    ctx: EngineContext, carer: Agent, other: Agent, origin: str, to_work: bool
) -> bool:
    goal = roles.bound_for(carer)
    rest = [each for each in roles.carers(ctx, other) if each is not carer]
    if not roles.stays_home(ctx, other):
        due = timetable.commitment_at(ctx, other, ctx.after(_SETTLING_MINUTES), early=True)
        kept = due is not None and due.place == other.place
        minded = any(roles.bound_for(each) == other.place for each in rest)
        return roles.bound_for(other) == origin and not (kept or minded)
    if goal in household_of(ctx.state, carer.name).rooms or not roles.stays_home(ctx, other):
        return False
    outing = timetable.commitment_at(ctx, carer, ctx.tick, early=True)
    if outing and outing.place == goal and names_person(outing.what, other.name):
        return not other.asleep
    # A sleeping adult is better than a childminder, but not better than coming along.
    at_home = [each for each in rest if roles.stays_home(ctx, each)]
    minded = any(to_work or other.asleep or not each.asleep for each in at_home)
    return roles.is_small(other) and not minded


def _step_for(ctx: EngineContext, agent: Agent, action: str) -> Step | None:
    """At the agent's own object, or any other, before making do without one."""
    found = options_for(ctx, agent, Step(action))
    best = min(found, key=lambda o: (not o.own, not o.target, o.travel), default=None)
    if best is None:
        return None
    at_home = "homeward" in best.tags
    return Step(action, best.target, agent.persona.home if at_home else best.place, best.minutes)


def send(ctx: EngineContext, agent: Agent, step: Step, *, talking: bool = False) -> None:
    """Have someone drop everything but the talk, if they go on `talking`, and set out on a step."""
    ctx.surprise(agent)
    if not talking:
        conversations.leave(ctx, agent)
    interrupt(ctx, agent)
    drop_steps(ctx, agent)
    ctx.withdraw(agent.name, "react")
    set_out(ctx, agent, step, step.target, step.place, planned=False)

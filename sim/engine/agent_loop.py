"""An agent's round: see an activity through, then take the next step or ask for one."""

from agentlife.sim.engine.actions import foresight
from agentlife.sim.engine.actions.finish import drop_steps, fail, finish
from agentlife.sim.engine.actions.offers import has_the_means
from agentlife.sim.engine.actions.options import match, obstacle_to, still_wanted
from agentlife.sim.engine.actions.start import arrive, begin, set_out
from agentlife.sim.engine.actions.steps import spec_of
from agentlife.sim.engine.actions.terms import refused_key
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household import escorts, meals, roles
from agentlife.sim.engine.procedures import transitions
from agentlife.sim.engine.questions.awaited import awaited
from agentlife.sim.engine.social import conversations, promises
from agentlife.sim.engine.systems import timetable
from agentlife.sim.world import events as e
from agentlife.sim.world.attributes import of_character
from agentlife.sim.world.records import Step, Trigger
from agentlife.sim.world.state import Agent

STIRRING_MINUTES = 10
_STALE_STEPS_MINUTES, _NAGGING_MINUTES, _FIRST_THING_MINUTES = 20, 150, 60


def carry_on(ctx: EngineContext, agent: Agent) -> None:
    """Called on every tick from `agent.until` on."""
    activity = agent.activity
    if activity and activity.phase == "walking":
        arrive(ctx, agent, activity)
    elif activity and activity.phase == "waiting":
        begin(ctx, agent, activity)
    elif activity:
        talking = agent.conversation and activity.step.action == "talk"
        if talking or ctx.asks(agent.name, "tool", "consult", "resolve"):
            return
        slept = agent.asleep
        finish(ctx, agent, activity)
        transitions.note_action(ctx, agent, activity.step.action)
        if activity.step.action == "give":
            promises.note_gift(ctx, agent, activity.step.args.get("item", ""))
        else:
            promises.note_action(ctx, agent, activity.step.doing)
        habit = agent.habits.get(activity.step.action)
        if ctx.on_cooldown(agent, meals.COOKING_FOR_ALL) and habit and habit.last == ctx.tick:
            escorts.serve(ctx, agent, activity.step.action)
        if slept:
            _greet_the_day(ctx, agent)
    elif ctx.asks(agent.name, "read"):
        return
    elif agent.question_count <= 1 and not agent.activity_count:
        _greet_the_day(ctx, agent)
    if agent.activity is None:
        _move_on(ctx, agent)
    think_ahead(ctx, agent)


def stir(ctx: EngineContext, agent: Agent) -> None:
    """A sleeper plans the day just before waking, and so gets up with something to do."""
    if agent.asleep:
        _think_slowly(ctx, agent)


def think_ahead(ctx: EngineContext, agent: Agent) -> None:
    """As the last step starts, ask for the next ones, so that they are there when it ends.

    What follows a talk or an attempt is asked only once its outcome is known, and the same goes
    for whatever else is about to happen.
    """
    activity = agent.activity
    if (
        activity
        and activity.phase == "doing"
        and activity.step.action not in ("talk", "attempt")
        and not (agent.steps or agent.duty or agent.played)
        and agent.persona.planning
        and max(agent.until, ctx.tick) < agent.planned_until
        and not ctx.asks(agent.name, "steps", "plan", "choose")
        and not _expects_news(ctx, agent)
    ):
        ctx.ask(agent, "steps", start=max(agent.until, ctx.after(5)))


def _expects_news(ctx: EngineContext, agent: Agent) -> bool:
    """Whether a guest comes or goes, or a delivery or a promise is due, before this step ends."""
    dues = [each.due for each in awaited(ctx, agent)]
    for each in ctx.state.pending.values():
        if each.cause == "guest" and each.subjects["self"] in map(of_character, agent.ties):
            dues.append(each.tick)
    for promise in ctx.state.promises.values():
        if promise.status == "open" and agent.name in (promise.by, promise.to):
            meeting = ctx.state.occasions.get(promise.subject)
            there = meeting and not meeting.action and meeting.place == agent.place
            dues.append(meeting.start if meeting and there else promise.due)
    return any(due <= max(agent.until, ctx.after(5)) for due in dues)


def _move_on(ctx: EngineContext, agent: Agent) -> None:
    if agent.conversation:
        conversations.keep_talking(ctx, agent)
        return
    _think_slowly(ctx, agent)
    if ctx.asks(agent.name, "choose", "react") or _collapses(ctx, agent):
        return
    if agent.duty and transitions.directs(ctx, agent):
        return
    trigger = agent.pending or _urgent_need(ctx, agent)
    if agent.pending:
        ctx.emit(e.Alerted(agent=agent.name))
    if trigger:
        fresh = agent.played or trigger.kind == "failed"
        ctx.ask(agent, "choose" if fresh else "react", trigger=trigger)
        return
    if agent.steps and 0 < agent.steps_until < ctx.after(-_STALE_STEPS_MINUTES):
        drop_steps(ctx, agent)
    take_next_step(ctx, agent)
    if not (agent.activity or agent.pending or ctx.asks(agent.name, "steps")):
        ctx.ask(agent, "choose", trigger=Trigger("idle"))


def take_next_step(ctx: EngineContext, agent: Agent) -> None:
    while agent.steps:
        step = agent.steps[0]
        if option := match(ctx, agent, step):
            origin = agent.place
            anywhere = "freeform" in option.tags and step.place in ctx.state.places
            place = step.place if anywhere else option.place
            step = foresight.redirect(ctx, agent, option.target, place)
            set_out(ctx, agent, step, option.target, place, planned=True)
            escorts.take_along(ctx, agent, origin)
            return
        ctx.surprise(agent)
        ctx.emit(e.StepsSet((), len(agent.steps) - 1, agent.steps_until, agent=agent.name))
        if _must_be_replaced(ctx, agent, step):
            why = "not_now" if has_the_means(ctx, agent, step.action) else "impossible"
            fail(ctx, agent, step, obstacle_to(ctx, agent, step) or ctx.words.say(f"reason.{why}"))
            return


def _must_be_replaced(ctx: EngineContext, agent: Agent, step: Step) -> bool:
    """Whether a step that cannot be done is a setback, and not just a thing that has passed."""
    spec = spec_of(ctx, step)
    passed = spec is not None and (spec.aim != "object" or spec.tool)
    passed |= ctx.on_cooldown(agent, refused_key(step.action, step.target))
    return agent.played or (not passed and still_wanted(ctx, agent, step))


def _greet_the_day(ctx: EngineContext, agent: Agent) -> None:
    if timetable.minutes_up(ctx, agent, ctx.tick) <= _FIRST_THING_MINUTES:
        transitions.start_on_waking(ctx, agent)


def _plan_is_due(ctx: EngineContext, agent: Agent) -> bool:
    night = timetable.is_bedtime(ctx, agent, ctx.tick)
    return ctx.tick >= agent.planned_until and not night


def _think_slowly(ctx: EngineContext, agent: Agent) -> None:
    persona = agent.persona
    if not roles.can_talk(agent):
        return
    plans = persona.planning and not agent.played
    if plans and _plan_is_due(ctx, agent) and not ctx.asks(agent.name, "plan"):
        ctx.ask(agent, "plan")
    due = agent.unreflected >= ctx.state.settings.reflection_threshold
    if due and persona.reflection and not ctx.asks(agent.name, "reflect"):
        ctx.ask(agent, "reflect")


def _urgent_need(ctx: EngineContext, agent: Agent) -> Trigger | None:
    night = timetable.is_bedtime(ctx, agent, ctx.tick)
    for name, level in ctx.needs(agent).items():
        need = ctx.catalog.needs[name]
        can_wait = night and (not need.vital or need.tag == "rest")
        can_wait |= agent.place in ctx.space.away and not need.vital
        if level >= need.urgent or ctx.on_cooldown(agent, name) or can_wait:
            continue
        ahead = (spec_of(ctx, step) for step in agent.steps[:2])
        if not any(spec and spec.gains.get(name, 0) > 5 for spec in ahead):
            ctx.start_cooldown(agent, name, _NAGGING_MINUTES * (1 if need.vital else 2))
            text = need.feels or ctx.say("urgent.feels", need=need.label)
            line = need.says.replace("{name}", agent.name)
            line = line or ctx.say("urgent.says", name=agent.name, need=need.label)
            ctx.emit(e.Noticed(name, "ok", agent=agent.name, text=line))
            ctx.remember(agent, "observation", text, 5, "seen", topic=f"need:{name}")
            return Trigger("need", text, name)
    return None


def _collapses(ctx: EngineContext, agent: Agent) -> bool:
    """Nobody stays up for ever, whatever their mind decides."""
    need, nap = ctx.catalog.need_for("rest"), ctx.catalog.tagged("sleep", "makeshift")
    if nap is None or ctx.needs(agent).get(need, 1) > 0 or ctx.on_cooldown(agent, "collapse"):
        return False
    if agent.steps and (ahead := spec_of(ctx, agent.steps[0])) and "sleep" in ahead.tags:
        return False
    ctx.start_cooldown(agent, "collapse", 60)
    drop_steps(ctx, agent)
    step = Step(nap.name, doing=ctx.words.say("collapsing"), thought=ctx.catalog.needs[need].feels)
    set_out(ctx, agent, step, "", agent.place, planned=False)
    return True

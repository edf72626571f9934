"""An agent's round: see an activity through, then take the next step or ask for one."""

from __future__ import annotations

from agentlife.sim.engine.actions.finish import drop_steps, fail, finish
from agentlife.sim.engine.actions.options import match, spec_of, still_wanted
from agentlife.sim.engine.actions.start import arrive, begin, set_out
from agentlife.sim.engine.context import Stage
from agentlife.sim.engine.procedures import transitions
from agentlife.sim.engine.social import conversations
from agentlife.sim.engine.systems import needs
from agentlife.sim.world import events as e
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.sim.world.records import Step, Trigger
from agentlife.sim.world.state import Agent

STIRRING_MINUTES = 10
_STALE_STEPS_MINUTES, _NAGGING_MINUTES, _FIRST_THING_MINUTES = 20, 150, 60


def carry_on(stage: Stage, agent: Agent) -> None:
    """Called on every tick from `agent.until` on."""
    activity = agent.activity
    if activity and activity.phase == "walking":
        arrive(stage, agent, activity)
    elif activity and activity.phase == "waiting":
        begin(stage, agent, activity)
    elif activity:
        talking = agent.conversation and activity.step.action == "talk"
        if talking or stage.asks(agent.name, "tool", "consult", "resolve"):
            return
        slept = agent.asleep
        finish(stage, agent, activity)
        transitions.note_action(stage, agent, activity.step.action)
        if slept:
            _greet_the_day(stage, agent)
    elif not agent.question_count:
        _greet_the_day(stage, agent)
    if agent.activity is None:
        _move_on(stage, agent)
    think_ahead(stage, agent)


def stir(stage: Stage, agent: Agent) -> None:
    """A sleeper plans the day just before waking, and so gets up with something to do."""
    if agent.asleep:
        _think_slowly(stage, agent)


def think_ahead(stage: Stage, agent: Agent) -> None:
    """As the last step starts, ask for the next ones, so that they are there when it ends."""
    activity = agent.activity
    if (
        activity
        and activity.phase == "doing"
        and not (agent.steps or agent.duty or agent.played)
        and agent.persona.planning
        and max(agent.until, stage.tick) < agent.planned_until
        and not stage.asks(agent.name, "steps", "plan", "choose")
    ):
        stage.ask(agent, "steps", start=max(agent.until, stage.after(5)))


def _move_on(stage: Stage, agent: Agent) -> None:
    if agent.conversation:
        conversations.keep_talking(stage, agent)
        return
    _think_slowly(stage, agent)
    if stage.asks(agent.name, "choose", "react") or _collapses(stage, agent):
        return
    if agent.duty and transitions.directs(stage, agent):
        return
    trigger = agent.pending or _urgent_need(stage, agent)
    if agent.pending:
        stage.emit(e.Alerted(agent=agent.name))
    if trigger:
        fresh = agent.played or trigger.kind == "failed"
        stage.ask(agent, "choose" if fresh else "react", trigger=trigger)
        return
    if agent.steps and 0 < agent.steps_until < stage.after(-_STALE_STEPS_MINUTES):
        drop_steps(stage, agent)
    take_next_step(stage, agent)
    if not (agent.activity or agent.pending or stage.asks(agent.name, "steps")):
        stage.ask(agent, "choose", trigger=Trigger("idle"))


def take_next_step(stage: Stage, agent: Agent) -> None:
    while agent.steps:
        step = agent.steps[0]
        if option := match(stage, agent, step):
            set_out(stage, agent, step, option.target, option.place, planned=True)
            return
        stage.emit(e.StepsSet((), len(agent.steps) - 1, agent.steps_until, agent=agent.name))
        if _must_be_replaced(stage, agent, step):
            fail(stage, agent, step, stage.words.say("reason.impossible"))
            return


def _must_be_replaced(stage: Stage, agent: Agent, step: Step) -> bool:
    """Whether a step that cannot be done is a setback, and not just a thing that has passed."""
    spec = spec_of(stage, step)
    passed = spec is not None and (spec.aim != "object" or spec.tool or spec.name == "repair")
    return agent.played or (not passed and still_wanted(stage, agent, step))


def _greet_the_day(stage: Stage, agent: Agent) -> None:
    up_for = (stage.clock.minute_of_day(stage.tick) - needs.morning(agent.persona)) % MINUTES_A_DAY
    if up_for <= _FIRST_THING_MINUTES:
        transitions.start_on_waking(stage, agent)


def _plan_is_due(stage: Stage, agent: Agent) -> bool:
    night = needs.is_bedtime(agent.persona, stage.clock.minute_of_day(stage.tick))
    return stage.tick >= agent.planned_until and not night


def _think_slowly(stage: Stage, agent: Agent) -> None:
    persona = agent.persona
    plans = persona.planning and not agent.played
    if plans and _plan_is_due(stage, agent) and not stage.asks(agent.name, "plan"):
        stage.ask(agent, "plan")
    due = agent.unreflected >= stage.state.rules.reflection_threshold
    if due and persona.reflection and not stage.asks(agent.name, "reflect"):
        stage.ask(agent, "reflect")


def _urgent_need(stage: Stage, agent: Agent) -> Trigger | None:
    night = needs.is_bedtime(agent.persona, stage.clock.minute_of_day(stage.tick))
    for need, level in stage.needs(agent).items():
        if level >= needs.URGENT[need] or stage.holds(agent, need) or (night and need != "food"):
            continue
        ahead = (spec_of(stage, step) for step in agent.steps[:2])
        if not any(spec and spec.gains.get(need, 0) > 5 for spec in ahead):
            stage.hold(agent, need, _NAGGING_MINUTES * (1 if need in ("food", "energy") else 2))
            text = stage.say(f"urgent.i.{need}")
            line = stage.say(f"urgent.{need}", name=agent.name)
            stage.emit(e.Noticed(need, "ok", agent=agent.name, text=line))
            stage.remember(agent, "observation", text, 5, "seen", topic=f"need:{need}")
            return Trigger("need", text, need)
    return None


def _collapses(stage: Stage, agent: Agent) -> bool:
    """Nobody stays up for ever, whatever their mind decides."""
    heading_for_bed = agent.steps and agent.steps[0].action in ("sleep", "nap")
    if stage.needs(agent)["energy"] > 0 or heading_for_bed or stage.holds(agent, "collapse"):
        return False
    stage.hold(agent, "collapse", 60)
    drop_steps(stage, agent)
    step = Step("nap", doing=stage.words.say("collapsing"), thought=stage.say("urgent.i.energy"))
    set_out(stage, agent, step, "", agent.place, planned=False)
    return True

"""The three ways an activity ends: finished, failed or cut short."""

from __future__ import annotations

from agentlife.sim.engine.actions.builtin import HANDLERS, Act, Outcome
from agentlife.sim.engine.actions.options import obstacle_to, situation
from agentlife.sim.engine.actions.spec import ActionSpec, Effects
from agentlife.sim.engine.actions.steps import spec_of, worded
from agentlife.sim.engine.actions.terms import refused_key, true_scope
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.goals import judging
from agentlife.sim.engine.household.meals import COOKING_FOR_ALL
from agentlife.sim.engine.mood import everyday
from agentlife.sim.engine.rules import effects
from agentlife.sim.engine.rules.plugins import understood
from agentlife.sim.engine.rules.scope import TrueScope
from agentlife.sim.engine.systems import needs
from agentlife.sim.engine.systems.perception import look_at_values
from agentlife.sim.engine.together import games
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Step, Trigger
from agentlife.sim.world.space import whereabouts
from agentlife.sim.world.state import Activity, Agent
from agentlife.worldmaps.rules.evaluation import unmet
from agentlife.worldmaps.rules.syntax import Node

_A_NIGHT, _REFUSED_MINUTES = 180, 240


def finish(ctx: EngineContext, agent: Agent, activity: Activity, *, early: bool = False) -> None:
    step = activity.step
    spec = spec_of(ctx, step)
    minutes = ctx.clock.minutes(ctx.tick - activity.since)
    outcome = _results(ctx, agent, step, spec, minutes, early) if spec else Outcome()
    if outcome.failure:
        fail(ctx, agent, step, outcome.failure)
        return
    if spec and not early:
        games.settle(ctx, agent, step, spec)
    slept = agent.asleep and minutes >= _A_NIGHT
    rough = "_badly" if slept and spec and "makeshift" in spec.tags else ""
    text = ctx.say(f"wakes{rough}", name=agent.name) if slept else ""
    ctx.withdraw(agent.name, "tool", "consult", "resolve")
    ctx.emit(
        e.ActionFinished(
            step.action,
            step.target,
            agent.place,
            needs.usual_rates(ctx),
            agent=agent.name,
            text=text,
        )
    )
    if rough:
        outcome = Outcome(memory=ctx.say("slept_badly", place=agent.place), importance=5)
    if spec and minutes and not spec.tool and spec.importance:
        _remember_doing(ctx, agent, step, spec, outcome, early)
    if step.goal:
        judging.advance(ctx, agent, step.goal, step.action, minutes)


def _results(
    ctx: EngineContext, agent: Agent, step: Step, spec: ActionSpec, minutes: int, early: bool
) -> Outcome:
    """Bring about what an action does. Cut short, only an elastic one counts, for its minutes."""
    if early and not (spec.elastic and minutes):
        return Outcome()
    scope = true_scope(ctx, agent, step, spec, minutes, f"action {spec.name}")
    if (condition := unmet(spec.requires, scope)) is not None:
        if early:
            return Outcome()
        return Outcome(failure=refusal(ctx, agent, step, scope, condition))
    outcome, returned = Outcome(), list[str]()
    arguments = spec.arguments(step.args)
    if spec.run and not (spec.tool or early):
        result = spec.run(situation(ctx, agent, step.target), **arguments)
        if isinstance(result, Effects):
            returned = [x for x in result.effects if understood(spec, x, ctx.catalog.attributes)]
    elif (
        spec.name in HANDLERS
        and spec.name in ctx.catalog.actions
        and spec.aim != "object"
        and not early
    ):
        arguments.pop("amount", None)
        outcome = HANDLERS[spec.name](Act(ctx, agent, step.target), **arguments)
        if outcome.failure:
            return Outcome(failure=ctx.words.say(f"reason.{outcome.failure}"))
    gains = [f"self.{n} += {gain}" for n, gain in spec.gains.items() if spec.gains_at_end]
    if spec.effects or spec.hidden_effects or gains or returned or spec.says:
        if line := effects.filled(scope, spec.says):
            ctx.emit(e.RuleFired(spec.name, scope.subjects["self"], agent=agent.name, text=line))
        effects.apply(scope, (*spec.effects, *spec.hidden_effects, *gains, *returned), spec.name)
        if thing := ctx.state.objects.get(step.target):
            look_at_values(ctx, agent, thing)
    effects.postpone(scope, spec.later, spec.name)
    return outcome


def refusal(ctx: EngineContext, agent: Agent, step: Step, scope: TrueScope, condition: Node) -> str:
    """Why a step's `requires` fails. The agent sees what it can, and else stays away a while."""
    if thing := ctx.state.objects.get(step.target):
        look_at_values(ctx, agent, thing)
    if not obstacle_to(ctx, agent, step):
        ctx.start_cooldown(agent, refused_key(step.action, step.target), _REFUSED_MINUTES)
    return effects.obstacle(scope, condition)


def fail(
    ctx: EngineContext, agent: Agent, step: Step, reason: str, *, rethink: bool = True
) -> None:
    """Give a step up, remember why, and think again."""
    spec = spec_of(ctx, step)
    does = ctx.catalog.wording(spec).does if spec else step.action.replace("_", " ")
    does = step.args.get("what") or worded(ctx, does, label_of(ctx, step), step.args)
    line = ctx.say("fails", name=agent.name, does=does, reason=reason)
    ctx.withdraw(agent.name, "tool", "consult", "resolve")
    ctx.emit(
        e.ActionFailed(
            step.action,
            step.target,
            agent.place,
            needs.usual_rates(ctx),
            reason,
            agent=agent.name,
            text=line,
        )
    )
    text = ctx.say("failed", does=does, reason=reason)
    ctx.remember(agent, "action", text, 4, "did", topic=f"failed:{step.action}")
    if not (spec and spec.aim == "person"):
        everyday.after_failing(ctx, agent, does)
    if rethink:
        ctx.emit(e.Alerted(Trigger("failed", text, step.action), agent=agent.name))


def interrupt(ctx: EngineContext, agent: Agent) -> None:
    """Stop whatever the agent is at, where it stands."""
    activity = agent.activity
    if activity is None:
        return
    if activity.phase == "doing":
        finish(ctx, agent, activity, early=True)
        return
    halt(ctx, agent)
    ctx.emit(e.Abandoned(agent=agent.name))


def halt(ctx: EngineContext, agent: Agent) -> None:
    """End a walk on the tile it has reached."""
    if agent.activity and agent.activity.route:
        ctx.emit(e.Moved(*whereabouts(ctx.state, agent), agent=agent.name))


def drop_steps(ctx: EngineContext, agent: Agent) -> None:
    ctx.withdraw(agent.name, "steps", "choose")
    if agent.steps:
        ctx.emit(e.StepsSet(agent=agent.name))


def label_of(ctx: EngineContext, step: Step) -> str:
    thing = ctx.state.objects.get(step.target)
    return thing.name if thing else step.target or step.place


def _remember_doing(
    ctx: EngineContext, agent: Agent, step: Step, spec: ActionSpec, outcome: Outcome, early: bool
) -> None:
    wording, label = ctx.catalog.wording(spec), label_of(ctx, step)
    # What became of an item must be remembered, however it looked to others.
    plain = "item" in spec.tags or step.doing == worded(ctx, wording.doing, label, step.args)
    if plain and not (early or ctx.on_cooldown(agent, COOKING_FOR_ALL)):  # nobody has eaten yet
        did = worded(ctx, wording.did, label, step.args)
    else:
        did = ctx.words.say("spent_time", doing=step.doing)
    named = agent.place in did
    text = outcome.memory or ctx.say("did" if named else "did_in", did=did, place=agent.place)
    importance = outcome.importance or spec.importance
    importance += importance > 1 and step.goal in agent.goals
    people = (step.target,) if step.target in ctx.state.agents else ()
    topic = f"action:{spec.name}"
    ctx.remember(
        agent, "action", text, importance, "did", topic=topic, fact=outcome.fact, people=people
    )

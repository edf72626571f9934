"""Reading a running procedure: its state, who is active in it, and which conditions hold."""

from collections.abc import Sequence

from msgspec.structs import replace

from agentlife.sim.engine.actions.options import options
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.procedures.ballot_options import ballot_options
from agentlife.sim.engine.questions.types import Duty, Option
from agentlife.sim.engine.rules.effects import filled
from agentlife.sim.engine.rules.scope import TrueScope, subjects_of
from agentlife.sim.world.attributes import of_character
from agentlife.sim.world.state import Agent, ProcedureRun
from agentlife.worldmaps.model import Condition, ProcedureState, RolePrompt, Transition
from agentlife.worldmaps.rules.evaluation import unmet


def states_of(ctx: EngineContext, run: ProcedureRun) -> tuple[ProcedureState, ...]:
    return (*ctx.state.procedures[run.procedure].states, *run.added)


def state_of(ctx: EngineContext, run: ProcedureRun) -> ProcedureState:
    return next(state for state in states_of(ctx, run) if state.name == run.state)


def active(ctx: EngineContext, run: ProcedureRun) -> list[str]:
    """The members who act in the current state, in the order of its roles."""
    roles = state_of(ctx, run).roles
    if not roles:
        return list(run.cast)
    return [name for role in roles for name, own in run.cast.items() if own == role]


def duty_of(ctx: EngineContext, agent: Agent) -> Duty | None:
    run = ctx.state.running.get(agent.duty)
    if run is None:
        return None
    state, role = state_of(ctx, run), run.cast[agent.name]
    about = ctx.state.procedures[run.procedure].description
    prompt = state.prompts.get(role, RolePrompt())
    scope = TrueScope(ctx, subjects_of(ctx, of_character(agent.name)))
    goal = filled(scope, state.goal)
    prompt = replace(prompt, examples=tuple(filled(scope, each) for each in prompt.examples))
    return Duty(run.procedure, about, state.name, goal, role, prompt, dict(run.cast))


def allowed_options(ctx: EngineContext, agent: Agent) -> tuple[Option, ...]:
    """What the state allows a member. Only an elastic action is done twice in one state."""
    run = ctx.state.running[agent.duty]
    state = state_of(ctx, run)
    if state.ballot:
        return ballot_options(ctx, agent, state.ballot)
    allowed = [
        option
        for option in options(ctx, agent)
        if option.action in state.actions
        and (option.elastic or (agent.name, option.action) not in run.done)
    ]
    there = [option for option in allowed if ctx.space.within(option.place, state.place)]
    return tuple(there or allowed)


def judged(ctx: EngineContext, run: ProcedureRun) -> tuple[Transition, ...]:
    """The transitions in words that are ready to be judged."""
    ways, members = state_of(ctx, run).transitions, active(ctx, run)
    return tuple(w for w in ways if w.judge and run.turns and holds(ctx, w.when, run, members))


def holds(
    ctx: EngineContext, when: Condition, run: ProcedureRun | None, members: Sequence[str]
) -> bool:
    state, clock = ctx.state, ctx.clock
    since = run.since if run else ctx.tick
    if run and (run.turns < when.turns or clock.minutes(ctx.tick - since) < when.minutes):
        return False
    if when.time is not None and ctx.tick < clock.next_at(when.time, since):
        return False
    if when.need or when.holds:
        scopes = [
            TrueScope(ctx, subjects_of(ctx, of_character(name)), "procedure") for name in members
        ]
        below, above = f"self.{when.need} < {when.below}", f"self.{when.need} > {when.above}"
        for conditions, enough in (
            (when.holds, any),
            ([below] * (when.below is not None), any),
            ([above] * (when.above is not None), all),
        ):
            if conditions and not enough(unmet(conditions, scope) is None for scope in scopes):
                return False
    if when.object and not any(
        state.objects[name].state == when.state for name in _named(ctx, when.object)
    ):
        return False
    if when.done and run:
        return all((name, when.done) in run.done for name in members)
    if when.done:
        habits = (state.agents[name].habits.get(when.done) for name in members)
        return any(habit and habit.last >= ctx.tick - 1 for habit in habits)
    return True


def _named(ctx: EngineContext, name: str) -> list[str]:
    key = "named", name
    if key not in ctx.derived:
        things, kinds = ctx.state.objects.values(), ctx.state.kinds
        ctx.derived[key] = [t.id for t in things if name in (t.id, t.kind, kinds[t.kind].base)]
    ids: list[str] = ctx.derived[key]
    return ids

"""Reading a running procedure: its state, who is active in it, and which conditions hold."""

from __future__ import annotations

from collections.abc import Sequence

from agentlife.sim.engine.actions.options import options
from agentlife.sim.engine.context import Stage
from agentlife.sim.engine.questions.types import Duty, Option
from agentlife.sim.world.state import Agent, ProcedureRun
from agentlife.worldmaps.model import Condition, ProcedureState, RolePrompt, Transition


def states_of(stage: Stage, run: ProcedureRun) -> tuple[ProcedureState, ...]:
    return (*stage.state.procedures[run.procedure].states, *run.added)


def state_of(stage: Stage, run: ProcedureRun) -> ProcedureState:
    return next(state for state in states_of(stage, run) if state.name == run.state)


def active(stage: Stage, run: ProcedureRun) -> list[str]:
    """The members who act in the current state, in the order of its roles."""
    roles = state_of(stage, run).roles
    if not roles:
        return list(run.cast)
    return [name for role in roles for name, own in run.cast.items() if own == role]


def duty_of(stage: Stage, agent: Agent) -> Duty | None:
    run = stage.state.running.get(agent.duty)
    if run is None:
        return None
    state, role = state_of(stage, run), run.cast[agent.name]
    about = stage.state.procedures[run.procedure].description
    prompt = state.prompts.get(role, RolePrompt())
    return Duty(run.procedure, about, state.name, state.goal, role, prompt, dict(run.cast))


def allowed_options(stage: Stage, agent: Agent) -> tuple[Option, ...]:
    """What the state allows a member. Only an elastic action is done twice in one state."""
    run = stage.state.running[agent.duty]
    state = state_of(stage, run)
    allowed = [
        option
        for option in options(stage, agent)
        if option.action in state.actions
        and (option.elastic or (agent.name, option.action) not in run.done)
    ]
    there = [option for option in allowed if stage.space.within(option.place, state.place)]
    return tuple(there or allowed)


def judged(stage: Stage, run: ProcedureRun) -> tuple[Transition, ...]:
    """The transitions in words that are ready to be judged."""
    ways, members = state_of(stage, run).transitions, active(stage, run)
    return tuple(w for w in ways if w.judge and run.turns and holds(stage, w.when, run, members))


def holds(stage: Stage, when: Condition, run: ProcedureRun | None, members: Sequence[str]) -> bool:
    state, clock = stage.state, stage.clock
    since = run.since if run else stage.tick
    if run and (run.turns < when.turns or clock.minutes(stage.tick - since) < when.minutes):
        return False
    if when.time is not None and stage.tick < clock.next_at(when.time, since):
        return False
    if when.need:
        levels = [stage.needs(state.agents[name])[when.need] for name in members]
        if when.below is not None and not any(level < when.below for level in levels):
            return False
        if when.above is not None and not all(level > when.above for level in levels):
            return False
    if when.object and not any(
        state.objects[name].state == when.state for name in _named(stage, when.object)
    ):
        return False
    if when.done and run:
        return all((name, when.done) in run.done for name in members)
    if when.done:
        habits = (state.agents[name].habits.get(when.done) for name in members)
        return any(habit and habit.last >= stage.tick - 1 for habit in habits)
    return True


def _named(stage: Stage, name: str) -> list[str]:
    key = "named", name
    if key not in stage.derived:
        things, kinds = stage.state.objects.values(), stage.state.kinds
        stage.derived[key] = [t.id for t in things if name in (t.id, t.kind, kinds[t.kind].base)]
    ids: list[str] = stage.derived[key]
    return ids

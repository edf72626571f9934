"""What an action takes and gives at one target: in truth, and as far as the agent knows."""

from msgspec.structs import replace

from agentlife.sim.engine.actions.spec import ActionSpec, amount_within
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.questions.types import Option
from agentlife.sim.engine.rules.effects import filled, obstacle
from agentlife.sim.engine.rules.scope import KnownScope, TrueScope, subjects_of
from agentlife.sim.world.attributes import of_character
from agentlife.sim.world.records import Step
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.rules.evaluation import changes, inputs, unmet


def refused_key(action: str, target: str) -> str:
    """The cooldown of an action that failed at a target for a cause that the agent cannot see."""
    return f"refused:{action}:{target}"


def true_scope(
    ctx: EngineContext, agent: Agent, step: Step, spec: ActionSpec, minutes: int, purpose: str = ""
) -> TrueScope:
    """With no `purpose`, chance is not drawn yet."""
    subjects = subjects_of(ctx, of_character(agent.name), step.target)
    return TrueScope(ctx, subjects, purpose, variables_of(spec, step) | {"minutes": minutes})


def variables_of(spec: ActionSpec, step: Step | None) -> dict[str, int]:
    """A step's amount or else the least one, and the usual minutes."""
    variables = {"minutes": spec.minutes}
    for parameter in spec.parameters:
        if parameter.span:
            given = step.args.get(parameter.name, "") if step else ""
            variables[parameter.name] = amount_within(parameter.span, given)
    return variables


def with_terms(
    ctx: EngineContext, agent: Agent, tick: int, option: Option, spec: ActionSpec, step: Step | None
) -> Option:
    """With what the action takes and gives, as far as the agent knows."""
    scope = KnownScope(ctx, agent, option.target, tick, variables_of(spec, step))
    condition, why = unmet(spec.requires, scope), ""
    if condition is not None:
        why = obstacle(scope, condition)
    elif agent.cooldowns.get(refused_key(spec.name, option.target), 0) > tick:
        why = ctx.words.say("obstacle.lately")
    elif spec.people > len(ctx.state.agents):
        why = ctx.words.say("reason.alone")
    subject_of = {holder: subject for subject, holder in [*scope.subjects.items()][::-1]}
    gains, others = dict(option.gains), {}
    for (holder, name), change in changes(spec.effects, scope, scope.cell).items():
        if holder == scope.subjects["self"] and name in agent.needs.names:
            gains[name] = gains.get(name, 0) + change
        elif holder and change:
            others[f"{subject_of[holder]}.{name}"] = change
    return replace(
        option,
        gains=gains,
        requires=spec.requires,
        effects=spec.effects,
        subjects=dict(scope.subjects),
        changes=others,
        obstacle=why,
        people=spec.people,
        values={
            key: value
            for key, node in inputs(spec.requires, spec.effects).items()
            if (value := scope.lookup(node)) is not None
        },
        appeal=spec.appeal,
        thought=filled(scope, spec.thought),
    )

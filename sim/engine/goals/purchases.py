"""Goals to buy something. The price and the wait are those of the packs' own replacements."""

from msgspec.structs import replace

from agentlife.sim.engine.actions.spec import ActionSpec
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.goals.lifecycle import say
from agentlife.sim.engine.rules import effects
from agentlife.sim.engine.rules.circumstances import is_awaited, ours
from agentlife.sim.engine.rules.scope import TrueScope, subjects_of
from agentlife.sim.world import events as e
from agentlife.sim.world.attributes import of_character
from agentlife.sim.world.records import Goal
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import Later, WorldObject
from agentlife.worldmaps.rules.evaluation import changes, unmet

_USUAL_HOURS, _SMALL_THINGS_A_PRICE = 24, 4


def try_to_buy(ctx: EngineContext, agent: Agent, goal: Goal) -> bool:
    """Pay and order it, once the time to choose has been spent and the price can be met."""
    old, spec = _replaced(ctx, agent, goal), _sold_by(ctx, goal)
    if old and is_awaited(ctx.state, old.id):
        return True
    scope = _scope(ctx, agent, old)
    if goal.minutes < goal.effort or obstacle(ctx, agent, goal):
        return False
    share = 1 if goal.subject else _SMALL_THINGS_A_PRICE
    costs = changes(spec.effects, scope, lambda ref: ref) if spec else {}
    costs = {ref: change // share for ref, change in costs.items() if change < 0}
    label = ctx.state.kinds[goal.subject].label if goal.subject else goal.makes
    key = ("pays" if costs else "orders") if goal.subject else "buys"
    line = say(ctx, f"buy.{key}", name=agent.name, what=label, price=-sum(costs.values()))
    ctx.emit(e.RuleFired("purchase", scope.subjects["self"], agent=agent.name, text=line))
    effects.apply(scope, [f"{r.subject}.{r.name} -= {-n}" for r, n in costs.items()], "purchase")
    if goal.subject:
        new = (f'place_object(self, "{goal.subject}")',)
        arrival = ("restore_object(target)", "mend_object(target)") if old else new
        later = spec.later if spec and spec.later else Later(_USUAL_HOURS)
        says = say(ctx, "buy.delivered", name=agent.name, what=label)
        effects.postpone(scope, replace(later, effects=arrival, says=says), "purchase")
    return True


def obstacle(ctx: EngineContext, agent: Agent, goal: Goal) -> str:
    """Why it cannot be bought now, if it cannot."""
    spec, scope = _sold_by(ctx, goal), _scope(ctx, agent, _replaced(ctx, agent, goal))
    condition = unmet(spec.requires, scope) if spec else None
    return "" if condition is None else effects.obstacle(scope, condition)


def _scope(ctx: EngineContext, agent: Agent, old: WorldObject | None) -> TrueScope:
    return TrueScope(ctx, subjects_of(ctx, of_character(agent.name), old.id if old else ""))


def _replaced(ctx: EngineContext, agent: Agent, goal: Goal) -> WorldObject | None:
    """Their own one of the kind, which the new one takes the place of."""
    state = ctx.state
    alike = (t for t in state.objects.values() if t.kind == goal.subject and ours(state, agent, t))
    return min(alike, key=lambda thing: thing.state == "ok", default=None)


def _sold_by(ctx: EngineContext, goal: Goal) -> ActionSpec | None:
    return next(iter(ctx.catalog.remedies("missing", ctx.state.kinds.get(goal.subject))), None)

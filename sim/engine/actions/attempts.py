"""Something tried in an agent's own words. It can only ever have a few small, checked effects."""

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.questions.answers import Effect, Resolution
from agentlife.sim.engine.rules import values
from agentlife.sim.engine.rules.named_effects import HANDLERS, named
from agentlife.sim.engine.systems.perception import witness
from agentlife.sim.world import events as e
from agentlife.sim.world.attributes import of_character
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.rules.vocabulary import EFFECTS
from agentlife.worldmaps.text import clean

_MOST_EFFECTS, _BEST_CHANCE, _MOST_FEELING, _MOST_NEED = 3, 95, 10, 15


def resolve(ctx: EngineContext, agent: Agent, resolution: Resolution) -> None:
    what = agent.activity.step.args.get("what", "").rstrip(".。") if agent.activity else ""
    succeeded = ctx.roll(agent.name, "attempt") < min(_BEST_CHANCE, resolution.chance)
    outcome = "success" if succeeded else "failure"
    told = clean(resolution.success if succeeded else resolution.failure, 300)
    fact = told or ctx.say(f"attempt.{outcome}", name=agent.name, what=what)
    ctx.emit(e.Attempted(what, succeeded, agent=agent.name, text=fact))
    text = ctx.say(f"attempt.i_{outcome}", what=what, told=told).strip()
    ctx.remember(
        agent, "action", text, 6 if succeeded else 5, "did", topic="action:attempt", fact=fact
    )
    witness(ctx, agent, fact, 5)
    for effect in resolution.effects[:_MOST_EFFECTS] if succeeded else ():
        _bring_about(ctx, agent, effect)


def _bring_about(ctx: EngineContext, agent: Agent, effect: Effect) -> None:
    """One of the effects that rules have, if all that it names is at hand, and only a small one."""
    if effect.kind == "need":
        change = max(-_MOST_NEED, min(_MOST_NEED, effect.amount))
        if need := named(effect.subject, ctx.catalog.needs):
            values.add(ctx, of_character(agent.name), {need: change})
        return
    near = {other.name: other for other in ctx.around(agent, ctx.state.settings.sight)}
    here = map(ctx.state.objects.__getitem__, ctx.space.objects_in.get(agent.place, ()))
    before = "ok" if effect.kind == "break_object" else "broken"
    alike = (t for t in here if t.state == before and named(effect.subject, (t.name, t.id, t.kind)))
    given = {
        "text": effect.subject,
        "character": near.get(named(effect.to or effect.subject, near)),
        "object": next(alike, None),
        "number": min(_MOST_FEELING, abs(effect.amount) or _MOST_FEELING // 2),
    }
    arguments = [given[kind] for kind in EFFECTS[effect.kind]]
    if None not in arguments:
        HANDLERS[effect.kind](ctx, agent, *arguments)

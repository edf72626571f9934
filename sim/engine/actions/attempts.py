"""Something tried in an agent's own words. It can only ever have a few small, checked effects."""

from collections.abc import Iterable

from msgspec.structs import replace

from agentlife.sim.engine.actions import items
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.editing.placement import free_tile_in, new_object
from agentlife.sim.engine.editing.reconcile import settle
from agentlife.sim.engine.questions.answers import Effect, Resolution
from agentlife.sim.engine.social.ties import adjust
from agentlife.sim.engine.systems.perception import witness
from agentlife.sim.world import events as e
from agentlife.sim.world.needs import POINT
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import NEEDS, Item
from agentlife.worldmaps.text import clean, normalize

_MOST_EFFECTS, _BEST_CHANCE, _MOST_CARRIED, _MOST_FEELING, _MOST_NEED = 3, 95, 8, 10, 15
_MOST_OBJECTS_A_PLACE = 40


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
    changed = [
        _bring_about(ctx, agent, effect)
        for effect in resolution.effects[:_MOST_EFFECTS]
        if succeeded
    ]
    if any(changed):
        settle(ctx)


def _named(name: str, candidates: Iterable[str]) -> str:
    wanted = normalize(name).removeprefix("the ")
    return next((known for known in candidates if normalize(known) == wanted), "")


def _bring_about(ctx: EngineContext, agent: Agent, effect: Effect) -> bool:
    """Apply one effect if all that it names is real and at hand. True if an object changed."""
    state, subject = ctx.state, clean(effect.subject, 60)
    item = _named(subject, state.items)
    near = {other.name: other for other in ctx.around(agent, state.settings.sight)}
    carried = [name for name, known in state.items.items() if known.holder == agent.name]
    match effect.kind:
        case "make_item" if subject and not item and len(carried) < _MOST_CARRIED:
            ctx.emit(e.ItemChanged(subject, Item(subject, holder=agent.name), agent=agent.name))
        case "use_up_item" if item in carried:
            ctx.emit(e.ItemChanged(item, agent=agent.name))
        case "take_item":
            items.take(ctx, agent, item)
        case "give_item":
            items.give(ctx, agent, item, _named(effect.to, near))
        case "find_hidden":
            if found := ctx.words.join(map(ctx.the, items.search(ctx, agent))):
                ctx.remember(
                    agent,
                    "action",
                    ctx.say("search.found", things=found, place=agent.place),
                    8,
                    "did",
                )
        case "please" | "upset" if name := _named(subject, near):
            amount = min(_MOST_FEELING, abs(effect.amount) or _MOST_FEELING // 2)
            adjust(
                ctx, near[name], agent.name, liking=amount if effect.kind == "please" else -amount
            )
        case "need" if need := _named(subject, NEEDS):
            level = ctx.needs(agent)[need] + max(-_MOST_NEED, min(_MOST_NEED, effect.amount))
            ctx.emit(e.NeedsSet({need: max(0, min(100, level)) * POINT}, agent=agent.name))
        case "break_object" | "mend_object" | "build_object":
            return _change_object(ctx, agent, effect.kind, subject)
    return False


def _change_object(ctx: EngineContext, agent: Agent, deed: str, subject: str) -> bool:
    state = ctx.state
    here = [state.objects[name] for name in ctx.space.objects_in.get(agent.place, ())]
    if deed == "build_object":
        # Whatever it is called, it is a table: building cannot conjure a bed or a stove.
        tile = free_tile_in(ctx, agent.place)
        taken = _named(subject, (thing.name for thing in here))
        if not subject or taken or len(here) >= _MOST_OBJECTS_A_PLACE or (state.plan and not tile):
            return False
        thing = replace(new_object(ctx, "table", agent.place, tile), name=subject, owner=agent.name)
    else:
        before = "ok" if deed == "break_object" else "broken"
        found = next(
            (t for t in here if t.state == before and _named(subject, (t.name, t.id, t.kind))), None
        )
        if found is None:
            return False
        thing = replace(found, state="broken" if before == "ok" else "ok")
    ctx.emit(e.ObjectChanged(thing, agent=agent.name))
    ctx.emit(e.Noticed(thing.id, thing.state, agent=agent.name))
    return True

"""Things that can be carried: taking, giving, hiding and finding them."""

from msgspec.structs import replace

from agentlife.sim.engine.claims.beliefs import see_evidence
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.social.ties import adjust
from agentlife.sim.engine.systems.perception import witness
from agentlife.sim.world import events as e
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import Item

_FIND_CHANCE, _GIFT_LIKING = 60, 8


def take(ctx: EngineContext, agent: Agent, name: str) -> bool:
    item = ctx.state.items.get(name)
    if not item or item.place != agent.place or (item.hidden and item.hidden_by != agent.name):
        return False
    _move(ctx, agent, Item(name, item.description, holder=agent.name), "take")
    return True


def give(ctx: EngineContext, agent: Agent, name: str, to: str) -> bool:
    item = ctx.state.items.get(name)
    others = {other.name: other for other in ctx.around(agent, ctx.state.settings.sight)}
    if talk := ctx.state.conversations.get(agent.conversation):  # however wide the room is
        others |= {member: ctx.state.agents[member] for member in talk.members}
    if not item or item.holder != agent.name or to not in others:
        return False
    fact = _move(ctx, agent, replace(item, holder=to), "give", other=to)
    text = ctx.say("item.given", name=agent.name, thing=name)
    ctx.remember(
        others[to], "observation", text, 6, "seen", people=(agent.name,), topic="gift", fact=fact
    )
    adjust(ctx, others[to], agent.name, liking=_GIFT_LIKING)
    return True


def put_down(ctx: EngineContext, agent: Agent, name: str, *, hidden: bool) -> bool:
    item = ctx.state.items.get(name)
    if not item or item.holder != agent.name:
        return False
    left = Item(name, item.description, "", agent.place, hidden, agent.name if hidden else "")
    _move(ctx, agent, left, "hide" if hidden else "drop")
    return True


def search(ctx: EngineContext, agent: Agent, chance: int = _FIND_CHANCE) -> list[str]:
    """Look for what others have hidden here, and keep what turns up."""
    found = [
        item
        for item in ctx.state.items.values()
        if item.place == agent.place
        and item.hidden
        and item.hidden_by != agent.name
        and ctx.roll(agent.name, f"find {item.name}") < chance
    ]
    for item in found:
        _move(ctx, agent, Item(item.name, item.description, holder=agent.name), "find")
    return [item.name for item in found]


def examine(ctx: EngineContext, holder: Agent, item: Item, *, known: bool = False) -> None:
    """Whoever gets hold of a thing learns what it says, and what it proves."""
    if item.description and not known:
        text = ctx.say("item.looked_at", thing=item.name, about=item.description)
        ctx.remember(holder, "observation", text, 6, "seen", topic="item")
    see_evidence(ctx, holder, item.name)


def _move(ctx: EngineContext, agent: Agent, item: Item, deed: str, other: str = "") -> str:
    fact = ctx.say(f"item.{deed}", name=agent.name, thing=item.name, place=agent.place, other=other)
    hidden_by = ctx.state.items[item.name].hidden_by
    ctx.emit(e.ItemChanged(item.name, item, agent=agent.name, text=fact))
    witness(ctx, agent, fact, 7 if deed in ("hide", "find") else 4, but=other)
    if holder := ctx.state.agents.get(item.holder):
        examine(ctx, holder, item, known=holder.name == hidden_by)
    return fact

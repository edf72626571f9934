"""Things that can be carried: taking, giving, hiding and finding them."""

from __future__ import annotations

from msgspec.structs import replace

from agentlife.sim.engine.context import Stage
from agentlife.sim.engine.social.ties import adjust
from agentlife.sim.engine.systems.perception import witness
from agentlife.sim.world import events as e
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import Item

_FIND_CHANCE, _GIFT_LIKING = 60, 8


def take(stage: Stage, agent: Agent, name: str) -> bool:
    item = stage.state.items.get(name)
    if not item or item.place != agent.place or (item.hidden and item.hidden_by != agent.name):
        return False
    _move(stage, agent, Item(name, item.description, holder=agent.name), "take")
    return True


def give(stage: Stage, agent: Agent, name: str, to: str) -> bool:
    item = stage.state.items.get(name)
    others = {other.name: other for other in stage.around(agent, stage.state.rules.sight)}
    if not item or item.holder != agent.name or to not in others:
        return False
    fact = _move(stage, agent, replace(item, holder=to), "give", other=to)
    text = stage.say("item.given", name=agent.name, thing=name)
    stage.remember(others[to], "observation", text, 6, "seen", people=(agent.name,), fact=fact)
    adjust(stage, others[to], agent.name, liking=_GIFT_LIKING)
    return True


def put_down(stage: Stage, agent: Agent, name: str, *, hidden: bool) -> bool:
    item = stage.state.items.get(name)
    if not item or item.holder != agent.name:
        return False
    left = Item(name, item.description, "", agent.place, hidden, agent.name if hidden else "")
    _move(stage, agent, left, "hide" if hidden else "drop")
    return True


def search(stage: Stage, agent: Agent) -> list[str]:
    """Look for what others have hidden here, and keep what turns up."""
    found = [
        item
        for item in stage.state.items.values()
        if item.place == agent.place
        and item.hidden
        and item.hidden_by != agent.name
        and stage.roll(agent.name, f"find {item.name}") < _FIND_CHANCE
    ]
    for item in found:
        _move(stage, agent, Item(item.name, item.description, holder=agent.name), "find")
    return [item.name for item in found]


def _move(stage: Stage, agent: Agent, item: Item, deed: str, other: str = "") -> str:
    fact = stage.say(
        f"item.{deed}", name=agent.name, thing=item.name, place=agent.place, other=other
    )
    stage.emit(e.ItemChanged(item.name, item, agent=agent.name, text=fact))
    witness(stage, agent, fact, 7 if deed in ("hide", "find") else 4, but=other)
    return fact

"""How well one agent knows and likes another."""

from msgspec.structs import replace

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Tie
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import TieKind

_FRIEND, _FOE = 40, -25


def adjust(
    ctx: EngineContext,
    agent: Agent,
    other: str,
    *,
    liking: int = 0,
    familiarity: int = 0,
    trust: int = 0,
    view: str = "",
    talked: bool = False,
    judged: bool = False,
) -> None:
    old = agent.ties.get(other, Tie())
    if liking * old.liking > 0:
        # A strong feeling grows ever more slowly, and turns at full speed.
        liking = int(liking * (100 - abs(old.liking)) / 100)
    new = replace(
        old,
        familiarity=min(100, old.familiarity + familiarity),
        liking=max(-100, min(100, old.liking + liking)),
        trust=max(-100, min(100, old.trust + trust)),
        view=view or old.view,
        talks=old.talks + talked,
        last_talk=ctx.tick if talked else old.last_talk,
        unjudged=old.unjudged and not judged,
    )
    first_impression = old.unjudged or not new.talks
    turn = (
        "friend"
        if old.liking < _FRIEND <= new.liking
        else "foe"
        if old.liking > _FOE >= new.liking
        else ""
    )
    text = (
        ctx.say(f"tie.{turn}", name=agent.name, other=other)
        if turn and not first_impression
        else ""
    )
    if new != old:
        ctx.emit(e.TieChanged(other, new, agent=agent.name, text=text))


def set_kind(ctx: EngineContext, agent: Agent, other: str, kind: TieKind, text: str = "") -> None:
    """What the other is to this agent from now on."""
    old = agent.ties.get(other, Tie())
    if old.kind != kind:
        ctx.emit(e.TieChanged(other, replace(old, kind=kind), kind, agent=agent.name, text=text))

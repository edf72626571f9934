"""How well one agent knows and likes another."""

from msgspec.structs import replace

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.mood import say
from agentlife.sim.engine.social.kinship import COUPLE, FAMILY
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Tie
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import TieKind

_FRIEND, _FOE, _COOLED, _TRUCE = 40, -25, 0, 10
_MAY_TURN = ("acquaintance", "colleague", "neighbour", "friend", "rival")
_VIRTUES = ("kind", "diligent", "discreet", "honest")
_TOLERATED, _MOST_FRICTION = 70, 6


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
    if old.unjudged or not new.talks:  # a first impression is no turn of events
        kind, turn = new.kind, ""
    else:
        kind, turn = _turn(old, new.liking)
    text = say(ctx, f"tie.{turn}", name=agent.name, other=other) if turn else ""
    if new != old:
        ctx.emit(e.TieChanged(other, replace(new, kind=kind), turn, agent=agent.name, text=text))


def _turn(old: Tie, liking: int) -> tuple[TieKind, str]:
    """The kind that a new liking makes of a tie. Family and couples stay what they are."""
    soured = old.liking > _FOE >= liking
    if old.kind not in _MAY_TURN:
        return old.kind, "estranged" * (soured and old.kind in (*FAMILY, *COUPLE))
    if old.kind == "friend":
        cooled = old.liking > _COOLED >= liking
        return ("acquaintance", "estranged") if cooled or soured else (old.kind, "")
    if old.kind == "rival":
        return ("acquaintance", "truce") if old.liking < _TRUCE <= liking else (old.kind, "")
    if old.liking < _FRIEND <= liking:
        return "friend", "friend"
    return ("rival", "rival") if soured else (old.kind, "")


def friction(one: Agent, other: Agent) -> int:
    """The liking that each conversation costs `one`, for faults that they do not share."""
    own, theirs = one.profile.traits.get, other.profile.traits.get
    faults = sum(max(0, own(n, 0) - theirs(n, 0)) for n in _VIRTUES if theirs(n, 0) < 0)
    unlike = abs(own("sociable", 0) - theirs("sociable", 0)) // 3
    return max(0, min(_MOST_FRICTION, (faults + unlike - _TOLERATED) // 25))


def set_kind(ctx: EngineContext, agent: Agent, other: str, kind: TieKind, text: str = "") -> None:
    """What the other is to this agent from now on."""
    old = agent.ties.get(other, Tie())
    if old.kind != kind:
        ctx.emit(e.TieChanged(other, replace(old, kind=kind), kind, agent=agent.name, text=text))

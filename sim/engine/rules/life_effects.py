"""The effects that change someone's circumstances: their things, their job and their debts."""

from collections.abc import Callable

from msgspec.structs import replace

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.editing.placement import free_tile_in, new_object
from agentlife.sim.engine.systems.perception import alert, note_own_change
from agentlife.sim.world import events as e
from agentlife.sim.world.records import LostJob, Tie, Trigger
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import WorldObject
from agentlife.worldmaps.parse.kinds import kind_names


def restore_object(ctx: EngineContext, actor: Agent | None, thing: WorldObject) -> None:
    """Put one like it where it stood or, if something else stands there now, nearby."""
    state = ctx.state
    if thing.state != "removed" or thing.place not in state.places:
        return
    beside = ctx.objects_in(thing.place)
    taken = {tile for other in beside if other.state != "removed" for tile in other.tiles}
    if not taken.isdisjoint(thing.tiles):
        if (tile := free_tile_in(ctx, thing.place)) is None:
            return
        thing = replace(thing, tiles=(tile,), use_from=())
    _arrives(ctx, actor, replace(thing, state="ok"))


def place_object(ctx: EngineContext, actor: Agent | None, who: Agent, kind: str) -> None:
    """Put a new object of a kind in someone's home, or where they are if they have none."""
    name, place = kind_names(ctx.state.kinds).find(kind), who.persona.home or who.place
    tile = free_tile_in(ctx, place) if name and place in ctx.state.places else None
    if name and place not in ctx.space.away and (tile or not ctx.state.plan):
        _arrives(ctx, who, new_object(ctx, name, ctx.space.place_at(tile) or place, tile))


def _arrives(ctx: EngineContext, told: Agent | None, thing: WorldObject) -> None:
    ctx.emit(e.ObjectChanged(thing, agent=told.name if told else ""))
    if told:
        note_own_change(ctx, told, thing)
    ctx.objects_changed = True


def lose_job(ctx: EngineContext, actor: Agent | None, who: Agent) -> None:
    profile = who.profile
    if profile.occupation:
        lost = LostJob(profile.occupation, tuple(c for c in profile.timetable if c.kind == "work"))
        rest = tuple(each for each in profile.timetable if each.kind != "work")
        idle = replace(profile, occupation="", timetable=rest, lost_job=lost)
        ctx.emit(e.ProfileRead(idle, agent=who.name))


def regain_job(ctx: EngineContext, actor: Agent | None, who: Agent) -> None:
    profile = who.profile
    if lost := profile.lost_job:
        week = (*profile.timetable, *lost.shifts)
        busy = replace(profile, occupation=lost.occupation, timetable=week, lost_job=None)
        ctx.emit(e.ProfileRead(busy, agent=who.name))


def owe(ctx: EngineContext, actor: Agent | None, who: Agent, other: Agent, amount: int) -> None:
    if other is not who:
        tie = who.ties.get(other.name, Tie())
        owing = replace(tie, owed=max(0, tie.owed + amount))
        ctx.emit(e.TieChanged(other.name, owing, agent=who.name))


def rethink(ctx: EngineContext, actor: Agent | None, who: Agent, text: str) -> None:
    """Have someone think again about what they are doing."""
    alert(ctx, who, Trigger("saw", text, "rethink"))


def leave_world(ctx: EngineContext, actor: Agent | None, who: Agent) -> None:
    ctx.leaving[who.name] = None


HANDLERS: dict[str, Callable[..., None]] = {
    handler.__name__: handler
    for handler in (restore_object, place_object, lose_job, regain_job, owe, rethink, leave_world)
}

"""Commands on objects, power and water."""

from collections.abc import Sequence

from msgspec.structs import replace

from agentlife.sim.engine.commands import parser as w
from agentlife.sim.engine.commands.parser import (
    CommandArgs,
    CommandPlan,
    CommandRefused,
    CommandSyntaxError,
)
from agentlife.sim.engine.editing.placement import free_tile_in, new_object
from agentlife.sim.world import events as e
from agentlife.worldmaps.model import DOOR, WALKABLE, ObjectState, Tile, Utility, WorldObject
from agentlife.worldmaps.text import normalize

UTILITIES: dict[str, Utility] = {
    "power": "power",
    "electricity": "power",
    "电": "power",
    "water": "water",
    "水": "water",
}

_CHANGES: dict[str, tuple[tuple[ObjectState, ...], ObjectState]] = {
    "break": (("ok",), "broken"),
    "repair": (("broken",), "ok"),
    "remove": (("ok", "broken"), "removed"),
    "restore": (("removed", "broken"), "ok"),
}


def change_state(order: CommandArgs) -> CommandPlan:
    before, after = _CHANGES[order.verb]
    thing = w.thing(order.state, order.words, before)
    if thing.state == "removed":
        check_room_for(order, thing, thing.tiles)
    return _deed(order, order.verb, replace(thing, state=after))


def add(order: CommandArgs) -> CommandPlan:
    name, where = w.divide(order.words, "in", "at", "to")
    kind = w.kind(order.state, name)
    place, tile = _destination(order, where)
    thing = new_object(order.ctx, kind, place, tile)
    check_room_for(order, thing, thing.tiles)
    return _deed(order, "add", thing)


def move(order: CommandArgs) -> CommandPlan:
    name, where = w.divide(order.words, "to")
    thing = w.thing(order.state, name, ("ok", "broken"))
    place, corner = _destination(order, where)
    tiles: tuple[Tile, ...] = ()
    if corner:
        left, top = (min(axis) for axis in zip(*(thing.tiles or [corner]), strict=True))
        tiles = tuple(
            (x - left + corner[0], y - top + corner[1]) for x, y in thing.tiles or [corner]
        )
    check_room_for(order, thing, tiles)
    return _deed(order, "move", replace(thing, place=place, tiles=tiles, use_from=()))


def switch_utility(order: CommandArgs) -> CommandPlan:
    utility = UTILITIES.get(normalize(w.text_of(order.words)).removeprefix("the "))
    if utility is None:
        raise CommandSyntaxError("Only power and water can be cut.")
    cutting, cut = order.verb == "cut", order.state.cut
    if cutting == (utility in cut):
        raise CommandRefused(f"The {utility} is already {'off' if cutting else 'on'}.")
    event = e.UtilitiesChanged(
        (*cut, utility) if cutting else tuple(u for u in cut if u != utility)
    )
    return CommandPlan(order.ctx.say(f"god.{order.verb}_{utility}"), lambda: order.ctx.emit(event))


def occupant(order: CommandArgs, tiles: Sequence[Tile], but: str = "") -> WorldObject | None:
    wanted = set(tiles)
    present = (t for t in order.state.objects.values() if t.state != "removed" and t.id != but)
    return next((t for t in present if not wanted.isdisjoint(t.tiles)), None)


def check_room_for(order: CommandArgs, thing: WorldObject, tiles: Sequence[Tile]) -> None:
    plan = order.state.plan
    for x, y in tiles:
        if y >= len(plan) or x >= len(plan[y]) or plan[y][x] not in WALKABLE - {DOOR}:
            raise CommandRefused(f"There is no floor for the {thing.name} at {x},{y}.")
    other = occupant(order, tiles, thing.id)
    if other and other.blocks and thing.blocks:
        raise CommandRefused(f"The {other.name} ({other.id}) is in the way.")


def _destination(order: CommandArgs, where: w.Words) -> tuple[str, Tile | None]:
    state, space = order.state, order.ctx.space
    if w.is_tile(where):
        tile = w.tile(state, where)
        nearest = min(
            state.places,
            key=lambda n: (n in space.away or not space.spots_in(n), space.distance(tile, n)),
        )
        return space.place_at(tile) or nearest, tile
    declared = [name for name, each in state.places.items() if not each.implied]
    place = w.place(state, where) if where or len(declared) > 1 else declared[0]
    if state.places[place].implied:
        raise CommandRefused(f"Nothing can be put in {place}, which the worldmap does not declare.")
    free = free_tile_in(order.ctx, place)
    if state.plan and free is None and place not in space.away:
        raise CommandRefused(f"There is no free spot in {place}. Name a tile, such as 4,7.")
    return space.place_at(free) or place, free


def _deed(order: CommandArgs, key: str, thing: WorldObject) -> CommandPlan:
    ctx = order.ctx
    text = ctx.say(f"god.{key}", thing=thing.name, kind=thing.name, place=thing.place)
    return CommandPlan(text, lambda: ctx.emit(e.ObjectChanged(thing)))

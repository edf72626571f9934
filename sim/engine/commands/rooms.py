"""The command that makes a new place."""

from collections import Counter

from msgspec.structs import replace

from agentlife.sim.engine.commands import parser as w
from agentlife.sim.engine.commands.parser import CommandArgs, CommandPlan, CommandRefused
from agentlife.sim.world import events as e
from agentlife.sim.world.state import State
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.limits import MAX_NAME, MAX_PLACES
from agentlife.worldmaps.model import DOOR, WALKABLE, Place, Rect, Tile
from agentlife.worldmaps.parse.areas import beside, rects_of, runs_of, terrain_at, tiles_of
from agentlife.worldmaps.text import clean, normalize

_MOST_TILES = 10_000


def name_room(order: CommandArgs) -> CommandPlan:
    ctx, state = order.ctx, order.state
    typed, where = w.divide(order.words, "at" if state.plan else "in")
    name = clean(w.required(typed, "The name"))
    if not name or len(name) > MAX_NAME:
        raise InputError(f"A name has from 1 to {MAX_NAME} characters.")
    if normalize(name) in map(normalize, state.places):
        raise CommandRefused(f"There is already a place called {name}.")
    if len(state.places) >= MAX_PLACES:
        raise CommandRefused(f"A world has at most {MAX_PLACES:,} places.")
    if state.plan:
        return _on_the_plan(order, name, where)
    outer = state.places[w.place(state, where)] if where else Place("")
    if outer.implied:
        raise CommandRefused(f"No room can be added to {outer.name}.")
    place = Place(name, "", outer.name, outer.public, away=outer.away, travel=outer.travel)
    text = ctx.say("god.place", place=name)
    return CommandPlan(text, lambda: ctx.emit(e.PlaceChanged(name, place)))


def _on_the_plan(order: CommandArgs, name: str, where: w.Words) -> CommandPlan:
    """It is part of the same building as the place that it is taken from, or opens onto."""
    ctx, state, place_at = order.ctx, order.state, order.ctx.space.place_at
    w.required(where, "The tile, as in `room study at 4,7`,")
    first, last = w.divide(where, "to")
    corner = w.tile(state, first)
    tiles = _box(state, corner, w.tile(state, last)) if last else _enclosed(state, corner)
    if not tiles:
        raise CommandRefused("There is no floor or ground there.")
    doors = {n for tile in tiles for n in beside(tile) if terrain_at(state.plan, n) == DOOR}
    tiles |= {door for door in doors if not place_at(door)}
    losers = Counter(filter(None, map(place_at, sorted(tiles))))
    beyond = (place_at(near) for door in sorted(doors) for near in beside(door))
    model = state.places.get(next(iter(losers), "") or next(filter(None, beyond), ""), Place(""))
    events: list[e.Event] = []
    for loser in map(state.places.__getitem__, losers):
        left = set(tiles_of(runs_of(loser.rects))) - tiles
        if all(terrain_at(state.plan, tile) not in WALKABLE - {DOOR} for tile in left):
            raise CommandRefused(f"That is the whole of {loser.name}. Divide it with a wall first.")
        events.append(e.PlaceChanged(loser.name, replace(loser, rects=_rects(left))))
    inside = model.name if model.name in ctx.space.children else model.inside
    events.append(e.PlaceChanged(name, Place(name, "", inside, model.public, _rects(tiles))))
    moved = (t for t in state.objects.values() if t.tiles and t.tiles[0] in tiles)
    events += [e.ObjectChanged(replace(thing, place=name)) for thing in moved]
    text = ctx.say("god.room", at="{},{}".format(*corner), place=name)
    return CommandPlan(text, lambda: list(map(ctx.emit, events)))


def _box(state: State, one: Tile, other: Tile) -> set[Tile]:
    (left, right), (top, bottom) = map(sorted, zip(one, other, strict=True))
    if (right - left + 1) * (bottom - top + 1) > _MOST_TILES:
        raise InputError(f"A new room has at most {_MOST_TILES:,} tiles.")
    box = ((x, y) for y in range(top, bottom + 1) for x in range(left, right + 1))
    return {tile for tile in box if terrain_at(state.plan, tile) in WALKABLE}


def _enclosed(state: State, start: Tile) -> set[Tile]:
    """The ground of one sort that can be reached from a tile without passing a door."""
    ground = terrain_at(state.plan, start)
    frontier = [start] if ground in WALKABLE - {DOOR} else []
    found = set(frontier)
    while frontier:
        if len(found) > _MOST_TILES:
            raise InputError(f"A new room has at most {_MOST_TILES:,} tiles. Give two corners.")
        for near in beside(frontier.pop()):
            if near not in found and terrain_at(state.plan, near) == ground:
                found.add(near)
                frontier.append(near)
    return found


def _rects(tiles: set[Tile]) -> tuple[Rect, ...]:
    return rects_of((y, x, x + 1) for x, y in tiles)

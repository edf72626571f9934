"""Commands on walls, floors and doors."""

from agentlife.sim.engine.commands import parser as w
from agentlife.sim.engine.commands.objects import occupant
from agentlife.sim.engine.commands.parser import CommandArgs, CommandPlan, CommandRefused
from agentlife.sim.world import events as e
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import DOOR, FLOOR, WALL, Tile
from agentlife.worldmaps.parse.areas import terrain_at

_GLYPHS = {"wall": WALL, "door": DOOR, "floor": FLOOR}
_MOST_TILES, _MOST_GROWTH = 10_000, 40


def draw(order: CommandArgs) -> CommandPlan:
    """A wall between two corners is the outline of their box; a floor fills it.

    The map grows to hold what is drawn past its right or bottom edge.
    """
    state, glyph = order.state, _GLYPHS[order.verb]
    first, last = w.divide(order.words, "to")
    (left, right), (top, bottom) = map(
        sorted,
        zip(*(w.tile(state, end, _MOST_GROWTH) for end in (first, last or first)), strict=True),
    )
    if (right - left + 1) * (bottom - top + 1) > _MOST_TILES:
        raise InputError(f"One command changes at most {_MOST_TILES:,} tiles.")
    tiles = [
        (x, y)
        for y in range(top, bottom + 1)
        for x in range(left, right + 1)
        if (glyph == FLOOR or x in (left, right) or y in (top, bottom))
        and terrain_at(state.plan, (x, y)) != glyph
    ]
    if not tiles:
        raise CommandRefused(f"That is {order.verb} already.")
    if glyph != FLOOR and (thing := occupant(order, tiles)):
        raise CommandRefused(
            f"The {thing.name} ({thing.id}) is in the way. Move or remove it first."
        )
    locked = tuple(tile for tile in state.locked if tile not in tiles)
    event = e.TerrainChanged(tuple((x, y, glyph) for x, y in tiles), locked)
    text = order.ctx.say(f"god.{order.verb}", at=f"{left},{top}")
    size = len(state.plan[0]), len(state.plan)
    grown = max(size[0], right + 1), max(size[1], bottom + 1)
    events = [event] if grown == size else [e.PlanResized(*grown), event]
    return CommandPlan(text, lambda: list(map(order.ctx.emit, events)))


def lock(order: CommandArgs) -> CommandPlan:
    state, locking = order.state, order.verb == "lock"
    doors = [door for door in _doors(order) if (door in state.locked) != locking]
    if not doors:
        raise CommandRefused(f"There is no door there to {order.verb}.")
    locked = (
        (*state.locked, *doors) if locking else tuple(t for t in state.locked if t not in doors)
    )
    text = order.ctx.say(f"god.{order.verb}", at=" ".join(f"{x},{y}" for x, y in doors[:4]))
    return CommandPlan(text, lambda: order.ctx.emit(e.TerrainChanged((), locked)))


def _doors(order: CommandArgs) -> list[Tile]:
    """The door at a tile, with its other leaves, or every door out of a place."""
    state, space = order.state, order.ctx.space

    def is_door(tile: Tile) -> bool:
        return space.grid is not None and space.grid.holds(tile) and space.grid.is_door(tile)

    def around(x: int, y: int) -> list[Tile]:
        return [(x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)]

    if w.is_tile(order.words) or not state.plan:
        doors = list(filter(is_door, [w.tile(state, order.words)]))
        for door in doors:
            doors += [near for near in around(*door) if is_door(near) and near not in doors]
        return doors
    rooms = space.family(w.place(state, order.words))
    doors = [(x, y) for y, row in enumerate(state.plan) for x, at in enumerate(row) if at == DOOR]
    sides = {
        door: {space.place_at(near) for near in around(*door) if not is_door(near)} - {""}
        for door in doors
    }
    return [
        door for door in doors if sides[door].intersection(rooms) and sides[door].difference(rooms)
    ]

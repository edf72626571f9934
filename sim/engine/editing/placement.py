"""Finding room for a new object."""

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.world.grid import Grid
from agentlife.worldmaps.model import Tile, WorldObject

_RING = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
_TILES_TRIED = 2000


def new_object(ctx: EngineContext, kind_name: str, place: str, tile: Tile | None) -> WorldObject:
    kind, objects = ctx.state.kinds[kind_name], ctx.state.objects
    slug = kind.name.replace(" ", "-")
    number = next(n for n in range(1, len(objects) + 2) if f"{slug}-{n}" not in objects)
    return WorldObject(
        f"{slug}-{number}",
        kind.name,
        kind.label,
        place,
        (tile,) if tile else (),
        blocks=kind.blocks,
    )


def free_tile_in(ctx: EngineContext, place: str) -> Tile | None:
    """A tile, by a wall if possible, where an object is in nobody's and nothing's way."""
    state, space = ctx.state, ctx.space
    grid = space.grid
    if grid is None or place in space.away:
        return None
    rooms = space.family(place)
    things = ctx.objects_in(*rooms)
    spoken_for = {tile for thing in things for tile in thing.tiles}
    spoken_for.update(spots[0] for thing in things if (spots := space.spots_at(thing)))
    spoken_for.update(a.tile for room in rooms for a in ctx.standing_in(room) if a.tile)
    tiles = [
        (column, row)
        for room in rooms
        for x, y, width, height in state.places[room].rects
        for row in range(y, y + height)
        for column in range(x, x + width)
    ][:_TILES_TRIED]
    free = [
        tile
        for tile in tiles
        if grid.is_open(tile)
        and grid.place_at(tile) in rooms
        and tile not in spoken_for
        and not any(map(grid.is_door, (tile, *grid.beside(tile))))
        and _can_be_walked_round(grid, tile)
    ]
    return min(free, key=lambda tile: abs(len(list(grid.beside(tile))) - 3), default=None)


def _can_be_walked_round(grid: Grid, tile: Tile) -> bool:
    """Whether the open tiles around it form one unbroken arc."""
    ring = [grid.is_open((tile[0] + dx, tile[1] + dy)) for dx, dy in _RING]
    arcs = sum(now and not before for before, now in zip([ring[-1], *ring], ring, strict=False))
    return arcs <= 1 and any(ring[::2])

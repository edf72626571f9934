"""The marks that the world's attributes scatter over open ground, such as rain."""

from agentlife.sim.protocol.frames import Frame
from agentlife.sim.world.attributes import WORLD
from agentlife.tui.drawing.cell_grid import CellGrid
from agentlife.tui.drawing.palette import Palette
from agentlife.tui.map.overview import Overview
from agentlife.tui.map.scenery import Scenery
from agentlife.worldmaps.model import FLOOR, GRASS, ROAD, VOID, WATER

_OPEN_AIR, _ONE_CELL_IN = (GRASS, ROAD, WATER, VOID), 7


def mark_of(frame: Frame) -> str:
    marks, values = frame.scene.marks, frame.attributes.get(WORLD, {})
    shown = (marks[n][v] for n, v in values.items() if 0 <= v < len(marks.get(n, ())))
    return next(filter(None, shown), "")


def scatter(
    grid: CellGrid,
    frame: Frame,
    plan: Scenery | Overview,
    origin: tuple[int, int],
    palette: Palette,
) -> None:
    """They stay still, since marks that moved would send the terminal every cell again."""
    mark, rows, ink = mark_of(frame), frame.scene.plan, palette.ink("sky")
    covered = {tile for thing in frame.scene.objects.values() for tile in thing.tiles}
    unroofed = {
        (x, y)
        for place in frame.scene.places.values()
        for left, top, width, height in (place.rects if place.outdoors else ())
        for x in range(left, left + width)
        for y in range(top, top + height)
        if rows[y][x] == FLOOR
    }
    for y in range(grid.height):
        for x in range(-(origin[0] + 3 * (y + origin[1])) % _ONE_CELL_IN, grid.width, _ONE_CELL_IN):
            column, row = tile = plan.tile_of(x + origin[0], y + origin[1])
            drawn = 0 <= row < len(rows) and 0 <= column < len(rows[row])
            open_air = not drawn or rows[row][column] in _OPEN_AIR or tile in unroofed
            if open_air and tile not in covered:
                grid.put(x, y, mark, ink)

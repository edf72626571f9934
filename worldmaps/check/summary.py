"""A world at a glance, as plain text: its plan with rulers, its objects and its places."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from agentlife.worldmaps.model import TERRAIN, Tile, World, WorldObject
from agentlife.worldmaps.write.plan_writer import PlanWriter

_WIDEST_DRAWN = 500
_WIDEST_SPACED = 56
_UNDRAWN = "*"


def census(world: World) -> str:
    counts = {"place": world.places, "object": world.objects, "character": world.characters}
    parts = [f"{len(of):,} {noun}{'s' * (len(of) != 1)}" for noun, of in counts.items()]
    size = f"{len(world.plan[0]):,} x {len(world.plan):,} tiles" if world.plan else "no floor plan"
    return f"{world.name}: {size}, {', '.join(parts)}."


def glyph_rows(world: World, typed: Sequence[str]) -> list[str]:
    """The plan as typed, with a `*` for each object that was set down by its tiles."""
    rows = [list(row) for row in typed or PlanWriter(world).rows]
    for thing in world.objects:
        for x, y in thing.tiles if thing.state != "removed" else ():
            if rows[y][x] in TERRAIN:
                rows[y][x] = _UNDRAWN
    return ["".join(row) for row in rows]


def ruled(rows: Sequence[str], cells_of: Callable[[str], int]) -> str:
    """Tiles are two cells wide where there is room, or where a glyph needs it."""
    if not rows:
        return ""
    width = len(rows[0])
    if width > _WIDEST_DRAWN:
        return f"(A plan of more than {_WIDEST_DRAWN} columns is not drawn.)"
    shown = {g: g if g.isprintable() and cells_of(g) else "?" for g in set("".join(rows))}
    step = 2 if width <= _WIDEST_SPACED else max(map(cells_of, shown.values()))
    padded = {ord(g): mark + " " * (step - cells_of(mark)) for g, mark in shown.items()}
    padded |= {ord(g): g * step for g in "#~="}
    margin = len(str(len(rows) - 1))
    tens = "".join(str(x).ljust(10 * step) for x in range(0, width, 10))
    units = "".join(str(x % 10).ljust(step) for x in range(width))
    lines = [f"{'':{margin}} {ruler}" for ruler in (tens, units)]
    lines += (f"{y:{margin}} {row.translate(padded)}" for y, row in enumerate(rows))
    return "\n".join(line.rstrip() for line in lines)


def object_table(world: World, rows: Sequence[str]) -> list[Sequence[str]]:
    table: list[Sequence[str]] = [("", "OBJECT", "NAME", "FOOTPRINT", "PLACE", "OWNER", "")]
    covered: set[Tile] = set()
    for thing in world.objects:
        glyph = rows[thing.tiles[0][1]][thing.tiles[0][0]] if thing.tiles else ""
        glyph = glyph if covered.isdisjoint(thing.tiles) else _UNDRAWN
        covered.update(thing.tiles)
        state = "" if thing.state == "ok" else thing.state
        table.append(
            (
                glyph,
                thing.id,
                thing.name,
                _footprint(thing),
                thing.place,
                ", ".join(thing.owners),
                state,
            )
        )
    if not world.plan:
        table = [(*row[1:3], *row[4:]) for row in table]
    return table if world.objects else []


def _footprint(thing: WorldObject) -> str:
    if not thing.tiles:
        return ""
    xs, ys = zip(*thing.tiles, strict=True)
    width, height = max(xs) - min(xs) + 1, max(ys) - min(ys) + 1
    partly = f", {len(xs)} tiles" if len(xs) < width * height else ""
    return f"{width}x{height} at [{min(xs)}, {min(ys)}]{partly}"


def place_table(world: World) -> list[Sequence[str]]:
    residents = defaultdict(list)
    for person in world.characters:
        residents[person.home].append(person.name)
    table: list[Sequence[str]] = [("PLACE", "INSIDE", "TILES", "ACCESS", "HOME OF")]
    for place in world.places:
        tiles = str(sum(width * height for _, _, width, height in place.rects) or "")
        access = "public" if place.public else "private"
        tiles = f"{place.travel} min away" if place.away else tiles
        table.append((place.name, place.inside, tiles, access, ", ".join(residents[place.name])))
    return table if world.places else []

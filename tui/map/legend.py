"""What each mark on the map means, drawn by the same code that draws the map."""

from agentlife.sim.protocol.frames import Frame
from agentlife.sim.world.attributes import of_object
from agentlife.tui.drawing.attributes import listed
from agentlife.tui.drawing.cell_grid import Row, span_width
from agentlife.tui.drawing.palette import Palette
from agentlife.tui.drawing.text import pad, printable
from agentlife.tui.map.furniture import picture
from agentlife.tui.map.map_index import MapIndex
from agentlife.tui.map.scenery import TERRAIN_NAMES, Scenery
from agentlife.tui.widgets.people_cards import Line, activity
from agentlife.worldmaps.model import DOOR, FLOOR, GRASS, ROAD, WALL, WATER, Tile, WorldObject

_SAMPLES = MapIndex(("###+#+#", "......."), (), (), {}, locked=[(5, 0)])


def legend_lines(
    map_index: MapIndex, palette: Palette, width: int, area: tuple[Tile, Tile]
) -> list[Line]:
    """The furniture and terrain between two corners of the plan, and the marks on people."""
    (x0, y0), (x1, y1) = area
    kinds = {
        thing.kind: map_index.kind_of(thing)
        for thing in map_index.objects
        if thing.state != "removed" and any(x0 <= x <= x1 and y0 <= y <= y1 for x, y in thing.tiles)
    }
    entries = [
        (picture(kind, 2, 1, palette, "").rows[0], printable(kind.label))
        for kind in sorted(kinds.values(), key=lambda kind: kind.label)
    ]
    masonry = Scenery(_SAMPLES, palette, 1, {})
    entries += [(masonry.tile(1, 0)[0], "wall"), (masonry.tile(3, 0)[0], "door")]
    if map_index.locked:
        entries.append((masonry.tile(5, 0)[0], "locked door"))
    present = set("".join(row[max(x0, 0) : x1 + 1] for row in map_index.plan[max(y0, 0) : y1 + 1]))
    for terrain in (GRASS, ROAD, WATER):
        if terrain in present:
            entries.append((_ground(terrain, palette), TERRAIN_NAMES[terrain]))
    if GRASS in present and any(
        map_index.is_hedge(x, y) for y in range(y0, y1 + 1, 2) for x in range(x0, x1 + 1, 2)
    ):
        entries.append((_ground(WALL, palette), "trees"))
    plain = palette.ink()
    entries += [
        ([("✗", palette.chip("red")), (" ", plain)], "broken"),
        ([("!", palette.chip("yellow")), (" ", plain)], "cut off"),
        ([("z", plain), (" ", plain)], "asleep"),
        ([("!", palette.ink("red", bold=True)), (" ", plain)], "in need"),
        ([("·", plain), ("◦", plain)], "route"),
    ]
    columns = max(1, width // 13 if width < 34 else width // 17)
    lines: list[Line] = []
    for start in range(0, len(entries), columns):
        line: Line = []
        for cells, name in entries[start : start + columns]:
            gap = int(not line and columns > 1)
            room = width // columns - span_width(cells) - 1
            line += [*cells, (f" {pad(name, room - gap)}{' ' * gap}", palette.ink("muted"))]
        lines.append(line)
    return lines


def _ground(terrain: str, palette: Palette) -> Row:
    """A tile of this terrain that shows its marks."""
    patch = Scenery(MapIndex([terrain * 16], (), (), {}), palette, 1, {})
    tiles = [patch.tile(x, 0)[0] for x in range(16)]
    return max(tiles, key=lambda tile: sum(char != " " for char, _ in tile))


def describe_thing(thing: WorldObject, map_index: MapIndex, frame: Frame) -> str:
    kind = map_index.kind_of(thing)
    parts = [thing.name, map_index.trouble(thing)]
    parts += listed(frame.scene, frame.attributes.get(of_object(thing.id), {}))
    if thing.owner and thing.owner not in thing.name:
        parts.append(f"{' and '.join(thing.owners)}'s")
    users = [a.name for a in frame.agents.values() if a.target == thing.id and a.phase == "doing"]
    if users:
        parts.append("in use by " + ", ".join(users))
    elif kind.actions and not map_index.trouble(thing):
        parts.append(", ".join(action.does for action in kind.actions))
    return " · ".join(filter(None, parts))


def describe_place(name: str, map_index: MapIndex, frame: Frame) -> str:
    place = map_index.places.get(name)
    if place is None:
        return ""
    items = [item.name for item in frame.scene.items.values() if item.place == name]
    lying = "lying here: " + ", ".join(items) if items else ""
    return " · ".join(filter(None, (name, place.description, lying)))


def describe_tile(
    tile: Tile, thing: WorldObject | None, map_index: MapIndex, frame: Frame, people: list[str]
) -> str:
    """One line on everything at the look cursor."""
    terrain, place = map_index.terrain(*tile), map_index.place_at(*tile)
    parts = [f"{name}: {activity(frame.agents[name], frame.scene.language)}" for name in people]
    if thing:
        parts.append(describe_thing(thing, map_index, frame))
    elif terrain == DOOR and tile in map_index.locked:
        parts.append("locked door")
    elif not parts or terrain != FLOOR:
        parts.append("trees or hedge" if map_index.is_hedge(*tile) else TERRAIN_NAMES[terrain])
    parts.append(place if thing or people else describe_place(place, map_index, frame))
    return printable(" · ".join(filter(None, parts)))

"""What a picture of one moment shows, as shapes in tiles. The page's template draws them."""

from dataclasses import dataclass, field
from itertools import groupby

from agentlife.sim.world.space import whereabouts
from agentlife.sim.world.state import State
from agentlife.worldmaps.model import DOOR, FLOOR, GRASS, ROAD, WALL, WATER

_GROUNDS = {
    WALL: "wall",
    FLOOR: "floor",
    DOOR: "door",
    GRASS: "grass",
    ROAD: "road",
    WATER: "water",
}
_WIDTH, _HEIGHT = 22, 11


@dataclass
class Picture:
    """`areas` are a style, x, y, width and height. `labels` and `people` are a text, x and y."""

    place: str
    box: tuple[int, int, int, int] = (0, 0, _WIDTH, _HEIGHT)
    areas: list[tuple[str, int, int, int, int]] = field(default_factory=list)
    labels: list[tuple[str, float, float]] = field(default_factory=list)
    people: list[tuple[str, float, float]] = field(default_factory=list)


def picture_of(state: State, name: str, thing: str = "") -> Picture | None:
    """The surroundings of an object or, failing that, of a person."""
    agent, item = state.agents.get(name) or state.departed.get(name), state.objects.get(thing)
    place, tile = whereabouts(state, agent) if agent else ("", None)
    if item and not (agent and place == item.place):
        place, tile = item.place, next(iter(item.tiles), None)
    if not place:
        return None
    return _map(state, place, *tile) if tile and state.plan else _room(state, place)


def _map(state: State, place: str, x: int, y: int) -> Picture:
    width, height = min(_WIDTH, len(state.plan[0])), min(_HEIGHT, len(state.plan))
    left = max(0, min(x - width // 2, len(state.plan[0]) - width))
    top = max(0, min(y - height // 2, len(state.plan) - height))
    picture = Picture(place, (left, top, width, height))

    def shown(x: int, y: int) -> bool:
        return left <= x < left + width and top <= y < top + height

    for row in range(top, top + height):
        column = left
        for ground, run in groupby(state.plan[row][left : left + width]):
            length = len(list(run))
            if ground in _GROUNDS:
                picture.areas.append((_GROUNDS[ground], column, row, length, 1))
            column += length
    for thing in state.objects.values():
        if any(shown(*tile) for tile in thing.tiles):
            xs, ys = zip(*thing.tiles, strict=True)
            across, down = max(xs) - min(xs) + 1, max(ys) - min(ys) + 1
            picture.areas.append((f"thing {thing.state}", min(xs), min(ys), across, down))
            label = state.kinds[thing.kind].label
            picture.labels.append((label, min(xs) + across / 2, min(ys) + down / 2))
    for agent in state.agents.values():
        if (tile := whereabouts(state, agent)[1]) and shown(*tile):
            picture.people.append((agent.name, tile[0] + 0.5, tile[1] + 0.5))
    return picture


def _room(state: State, place: str) -> Picture:
    """A place with no plan: its things along the wall, and its people in a row."""
    width, height = _WIDTH * 2 // 3, 6
    picture = Picture(place, (0, 0, width, height))
    picture.areas += [("wall", 0, 0, width, height), ("floor", 1, 1, width - 2, height - 2)]
    things = [thing for thing in state.objects.values() if thing.place == place]
    for x, thing in zip(range(1, width - 2, 2), things, strict=False):
        picture.areas.append((f"thing {thing.state}", x, 1, 2, 1))
        picture.labels.append((thing.name, x + 1, 1.5))
    names = [name for name, agent in state.agents.items() if agent.place == place]
    gap = (width - 2) / (len(names) + 1)
    picture.people += [(name, round(1 + gap * n, 2), 3.6) for n, name in enumerate(names, 1)]
    return picture

"""People on the floor plan: their figures, their routes and their speech."""

from collections.abc import Iterable, Mapping
from itertools import product

from agentlife.sim.protocol.frames import AgentView, Frame
from agentlife.sim.world.grid import STRIDES
from agentlife.tui.drawing.cell_grid import CellGrid
from agentlife.tui.drawing.palette import Palette
from agentlife.tui.drawing.text import cut, printable, width_of, wrap
from agentlife.tui.map.map_index import AROUND, MapIndex
from agentlife.tui.map.overview import Overview
from agentlife.tui.map.scenery import Scenery
from agentlife.worldmaps.model import WALKABLE, Rect, Tile

DESPERATE = 15  # a need this low shows on the figure

_USED_FROM_ON_TOP = frozenset(("bed", "sofa", "chair", "bench", "shower", "bath", "toilet"))
_ELBOW_ROOM = sorted(AROUND, key=lambda step: (abs(step[0]) + abs(step[1]), abs(step[1])))
_MOST_BUBBLES = 3


def spots(frame: Frame, map_index: MapIndex, selected: str) -> dict[str, Tile]:
    """Where to draw everyone: on the bed or sofa in use, and beside rather than over another."""
    found: dict[str, Tile] = {}
    taken: set[Tile] = set()
    order = sorted(frame.agents.values(), key=lambda a: (a.name != selected, a.phase == "walking"))
    for agent in order:
        if agent.tile is None:
            continue
        seats = _seats(agent, frame, map_index)
        spot = next((tile for tile in seats if tile not in taken), agent.tile)
        if spot in taken:
            beside = ((spot[0] + dx, spot[1] + dy) for dx, dy in _ELBOW_ROOM)
            free = (tile for tile in beside if map_index.terrain(*tile) in WALKABLE)
            spot = next((tile for tile in free if tile not in taken), spot)
        found[agent.name] = spot
        taken.add(spot)
    return found


def _seats(agent: AgentView, frame: Frame, map_index: MapIndex) -> list[Tile]:
    thing = frame.scene.objects.get(agent.target)
    if not thing or agent.phase != "doing" or agent.action == "repair":
        return []
    kind = map_index.kind_of(thing)
    return sorted(thing.tiles) if (kind.base or kind.name) in _USED_FROM_ON_TOP else []


class Figures:
    """Draws on `grid`, a window whose top left corner is the plan's cell `origin`."""

    def __init__(
        self, grid: CellGrid, plan: Scenery | Overview, origin: tuple[int, int], palette: Palette
    ) -> None:
        self.grid, self.plan, self.origin, self.palette = grid, plan, origin, palette
        self.boxes: dict[str, Rect] = {}

    def cell(self, tile: Tile) -> tuple[int, int]:
        x, y = self.plan.cell_of(tile)
        return x - self.origin[0], y - self.origin[1]

    def route(self, agent: AgentView) -> None:
        if agent.tile is None:
            return
        x, y = agent.tile
        ink = self.palette.ink(self.palette.agent_colour(agent.number), bold=True)
        for left, letter in enumerate(agent.route[:400], 1 - len(agent.route)):
            x, y = x + STRIDES[letter][0], y + STRIDES[letter][1]
            column, row = self.cell((x, y))
            self.grid.put(column + self.plan.tile_width // 4, row, "·" if left else "◦", ink)

    def figure(self, agent: AgentView, tile: Tile, mark: str, selected: bool) -> None:
        grid, palette = self.grid, self.palette
        x, y = self.cell(tile)
        width, height = max(2, self.plan.tile_width), self.plan.tile_height
        if not (-width < x < grid.width and -height < y < grid.height):
            return
        self.boxes[agent.name] = (x, y, width, height)
        colour = palette.agent_colour(agent.number)
        ink = palette.ink(colour, bold=True)
        chip = palette.chip(colour)._replace(underline=selected)
        desperate = min(agent.needs.values(), default=100) < DESPERATE
        if height > 1:
            open_eyes = "oo" if palette.ascii_only else "••"
            eyes = "--" if agent.asleep else "><" if desperate else open_eyes
            grid.put(x, y, f"({eyes})", ink._replace(bg=palette.tint(colour, 0.2)))
            name = cut(printable(agent.name).partition(" ")[0], width)
            mark = name.center(width - width_of(name) + len(name))
        grid.put(x, y + height - 1, mark, chip)
        if isinstance(self.plan, Scenery):
            if agent.asleep:
                grid.put(x + width, y, "zZ"[:height], ink)
            elif desperate:
                grid.put(x + width, y, "!", palette.ink("red", bold=True))

    def pointer(self, agent: AgentView) -> None:
        """Pick one figure out of several, without relying on colour."""
        if box := self.boxes.get(agent.name):
            mark = (box[0] + (box[2] - 1) // 2, box[1] - 1, 1, 1)
            if not any(_overlap(mark, other) for other in self.boxes.values()):
                ink = self.palette.ink(self.palette.agent_colour(agent.number), bold=True)
                self.grid.put(mark[0], mark[1], "▼", ink)

    def speech(self, agents: Mapping[str, AgentView], selected: str) -> None:
        """A bubble for each of the first few speakers in view, where it hides the least."""
        ours = agents[selected].conversation if selected in agents else ""
        speakers = [agents[name] for name in self.boxes if agents[name].speech]
        speakers.sort(key=lambda agent: (agent.conversation != ours, agent.number))
        bubbles: list[Rect] = []
        room = _MOST_BUBBLES if self.grid.width > 60 and isinstance(self.plan, Scenery) else 1
        for agent in speakers:
            if len(bubbles) >= room or not self._bubble(agent, bubbles):
                x, y, width, _ = self.boxes[agent.name]
                self.grid.put(x + width, y, "”", self.palette.ink("text", bold=True))

    def _hidden_by(self, box: Rect) -> int:
        """People count for the most, then what is broken, then other furniture."""
        x, y = box[0] + self.origin[0], box[1] + self.origin[1]
        (x0, y0), (x1, y1) = (
            self.plan.tile_of(x, y),
            self.plan.tile_of(x + box[2] - 1, y + box[3] - 1),
        )
        hidden = 1000 * _overlaps(box, self.boxes.values())
        if isinstance(self.plan, Scenery):
            tiles = product(range(x0, x1 + 1), range(y0, y1 + 1))
            things = filter(None, map(self.plan.map_index.things.get, tiles))
            hidden += sum(100 if thing.state == "broken" else 1 for thing in things)
        return hidden

    def _bubble(self, agent: AgentView, bubbles: list[Rect]) -> bool:
        grid, palette = self.grid, self.palette
        lines = wrap(agent.speech, min(36, grid.width - 6), 4 if grid.height > 16 else 3)
        if not lines:
            return False
        width, height = (
            max(min(12, width_of(agent.name)), *map(width_of, lines)) + 4,
            len(lines) + 2,
        )
        x, y, figure_width, figure_height = self.boxes[agent.name]
        places = [
            (max(0, min(left, grid.width - width)), top, width, height)
            for top in (y - height, y + figure_height, y - height - 1, y + figure_height + 1)
            for left in (x - width // 2, x - 2, x + figure_width + 2 - width)
            if 0 <= top <= grid.height - height
        ]
        places = [place for place in places if not _overlaps(place, bubbles)]
        if not places:
            return False
        box = min(places, key=self._hidden_by)
        edge = palette.ink(palette.agent_colour(agent.number), bg="page")
        bubble = CellGrid(width, height, edge)
        bubble.border(edge)
        for row, line in enumerate(lines, 1):
            bubble.put(2, row, line, palette.ink("text"))
        tail = max(1, min(x + (figure_width - 1) // 2 - box[0], width - 2))
        above = box[1] < y
        bubble.put(tail, height - 1 if above else 0, "▼" if above else "▲", edge)
        bubble.spans(
            1, 0 if above else height - 1, [(f" {printable(agent.name)} ", edge)], width - 1
        )
        grid.paste(box[0], box[1], bubble)
        bubbles.append(box)
        return True


def _overlap(a: Rect, b: Rect) -> bool:
    return a[0] < b[0] + b[2] and b[0] < a[0] + a[2] and a[1] < b[1] + b[3] and b[1] < a[1] + a[3]


def _overlaps(box: Rect, others: Iterable[Rect]) -> int:
    return sum(_overlap(box, other) for other in others)

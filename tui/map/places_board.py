"""A world with no floor plan, as a board of places and who is in them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from agentlife.sim.protocol.frames import AgentView, Frame
from agentlife.tui.drawing.cell_grid import CellGrid, Span, span_width
from agentlife.tui.drawing.palette import Palette
from agentlife.tui.drawing.text import printable, wrap
from agentlife.tui.map.furniture import hue_of
from agentlife.tui.map.map_index import MapIndex
from agentlife.worldmaps.model import Place, Rect, WorldObject

LOWEST_CARD = 4

_HUES = ("wood", "blue", "teal", "orange", "purple", "yellow", "sky", "pink")
_NARROWEST, _TALLEST = 16, 14


class Focus(NamedTuple):
    """The board's cursor: a place, and perhaps the id of an object in it."""

    place: str
    thing: str = ""


class PlacesBoard:
    """Cards in a grid that fills `width` by `height` cells, and scrolls by rows if it must."""

    def __init__(self, map_index: MapIndex, palette: Palette, width: int, height: int) -> None:
        self.map_index, self.palette, self.width, self.height = map_index, palette, width, height
        self.names = list(map_index.places)
        count = max(1, len(self.names))

        def roominess(columns: int) -> float:
            return min(width / columns / 4, height / -(-count // columns))

        self.columns = max(range(1, max(1, min(count, width // _NARROWEST)) + 1), key=roominess)
        self.card_height = max(LOWEST_CARD, min(_TALLEST, height // -(-count // self.columns)))
        self.boxes: dict[str, Rect] = {}
        self._top = 0
        self._things: dict[str, list[WorldObject]] = defaultdict(list)
        for thing in map_index.objects:
            self._things[thing.place].append(thing)

    def draw(self, frame: Frame, selected: str, focus: Focus | None, darkness: float) -> CellGrid:
        present: dict[str, list[AgentView]] = defaultdict(list)
        for agent in sorted(frame.agents.values(), key=lambda a: (a.name != selected, a.number)):
            present[agent.place].append(agent)
        followed = frame.agents[selected].place if selected in frame.agents else ""
        shown = focus.place if focus else followed
        rows = max(1, self.height // self.card_height)
        if shown in self.names:
            row = self.names.index(shown) // self.columns
            self._top = min(row, max(self._top, row - rows + 1))
        grid, self.boxes = CellGrid(self.width, self.height), {}
        first, width = self._top * self.columns, self.width // self.columns
        # One row more than fits, so that its cut-off top shows there is more.
        for index, name in enumerate(self.names[first : first + (rows + 1) * self.columns]):
            row, column = divmod(index, self.columns)
            card = CellGrid(width, self.card_height)
            here = focus if focus and focus.place == name else None
            self._card(card, self.map_index.places[name], present[name], here, name == shown)
            if darkness and all(agent.asleep for agent in present[name]):
                card.rows = [
                    [(char, self.palette.at_night(ink, darkness)) for char, ink in line]
                    for line in card.rows
                ]
            grid.paste(column * width, row * self.card_height, card)
            if row < rows:
                self.boxes[name] = (column * width, row * self.card_height, width, card.height)
        return grid

    def _card(
        self,
        card: CellGrid,
        place: Place,
        people: list[AgentView],
        focus: Focus | None,
        heavy: bool,
    ) -> None:
        palette, width, room = self.palette, card.width - 4, card.height - 2
        hue = _HUES[self.names.index(place.name) % len(_HUES)]
        wash = palette.ink(bg=palette.tint(hue, 0.09))
        for y in range(1, card.height - 1):
            card.put(1, y, " " * (card.width - 2), wash)
        title = palette.chip("yellow") if focus and not focus.thing else palette.ink(hue, bold=True)
        card.border(palette.ink(hue if heavy else "line"), [(printable(place.name), title)], heavy)
        things = self._objects(place, focus)
        urgent = bool(focus) or any(map(self.map_index.trouble, self._things[place.name]))
        lines = list(self._people(people, width, room - urgent))
        spare = room - len(lines) - bool(things)
        if spare > 0 and place.description:
            described = wrap(place.description, width, spare - (bool(lines) and spare > 2))
            lines += [[]] * (bool(lines) and spare > 2)
            lines += [[(line, palette.ink("muted"))] for line in described]
        for y, line in enumerate(lines[:room], 1):
            card.spans(2, y, line, card.width - 2)
        if things and len(lines) < room:
            card.spans(2, room, things, card.width - 2)

    def _people(self, people: list[AgentView], width: int, room: int) -> Iterator[list[Span]]:
        palette = self.palette
        speaker = next((agent for agent in people if agent.speech), None)
        if len(people) + (2 if speaker else 0) <= room:
            lines = [
                [self._name(agent), (" " + _doing(agent), palette.ink("muted"))] for agent in people
            ]
        else:
            lines = self._crowd(people, width, max(1, room - (bool(speaker) and room > 2)))
        yield from lines
        if speaker:
            ink = palette.ink(palette.agent_colour(speaker.number))
            said = wrap(f"{speaker.name}: “{speaker.speech}”", width, room - len(lines))
            yield from ([(line, ink)] for line in said)

    def _crowd(self, people: list[AgentView], width: int, room: int) -> list[list[Span]]:
        """Names alone, several to a line, ending with how many more there are."""
        lines: list[list[Span]] = [[]]
        plain = self.palette.ink()
        for index, agent in enumerate(people):
            name = self._name(agent)
            count = 3 if len(lines) == room and index < len(people) - 1 else 0
            if lines[-1] and span_width([*lines[-1], name]) + count > width:
                if len(lines) == room:
                    lines[-1].append((f"+{len(people) - index}", plain))
                    break
                lines.append([])
            lines[-1] += [name, (" ", plain)]
        return [line[:-1] if line and line[-1][0] == " " else line for line in lines]

    def _name(self, agent: AgentView) -> Span:
        return printable(agent.name), self.palette.chip(self.palette.agent_colour(agent.number))

    def _objects(self, place: Place, focus: Focus | None) -> list[Span]:
        """The one under the cursor, then those out of use, then the rest with their numbers."""
        palette, map_index = self.palette, self.map_index
        first: list[Span] = []
        sound: Counter[Span] = Counter()
        for thing in self._things[place.name]:
            label = printable(map_index.kind_of(thing).label)
            mark = {"": "", "broken": "✗", "removed": "-"}.get(map_index.trouble(thing), "!")
            if focus and focus.thing == thing.id:
                first.insert(0, (mark + label, palette.chip("yellow")))
            elif mark:
                first.append((mark + label, palette.ink("red", bold=True)))
            else:
                hue = hue_of(map_index.kind_of(thing))
                sound[label, palette.ink(palette.tint(hue, 0.7) or hue)] += 1
        rest = [(text + (f"×{n}" if n > 1 else ""), ink) for (text, ink), n in sound.items()]
        return [span for each in first + rest for span in (each, (" ", palette.ink()))][:-1]


def _doing(agent: AgentView) -> str:
    return "zZ" if agent.asleep else printable(agent.doing)


def people_in(frame: Frame, boxes: Mapping[str, Rect]) -> list[str]:
    return [name for name, agent in frame.agents.items() if agent.place in boxes]

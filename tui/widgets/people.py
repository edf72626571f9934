"""The column beside the map: thought panels, what is being read, the roster and the legend."""

from typing import Literal

from msgspec.structs import replace
from textual import events

from agentlife.sim.protocol.frames import AgentView, Frame, PlayerTurn
from agentlife.tui.drawing.cell_grid import CellGrid
from agentlife.tui.drawing.text import initials, printable
from agentlife.tui.map.legend import legend_lines
from agentlife.tui.map.view import MapView
from agentlife.tui.widgets import people_cards
from agentlife.tui.widgets.canvas import Canvas

_SMALL_CARD = 5
_SHORT_LEGEND = 4  # rows, with its border


class PeoplePanel(Canvas):
    """A household has a card each. A crowd has cards for those in view, above the roster."""

    def __init__(self, map_view: MapView) -> None:
        super().__init__()
        self.map_view = map_view
        self.listing: Literal["", "roster", "legend"] = ""
        self._marks: dict[str, str] = {}
        self._cards: dict[str, tuple[object, CellGrid]] = {}
        self._legend: tuple[object, list[people_cards.Line]] = (None, [])
        self._names_by_row: dict[int, str] = {}
        self._last_turn: PlayerTurn | None = None
        self._grid, self._y = CellGrid(0, 0), 0

    @property
    def _room(self) -> int:
        return self._grid.height - self._y

    def paint(self, width: int, height: int) -> CellGrid:
        self._grid, self._y, self._names_by_row = CellGrid(width, height), 0, {}
        frame = self.app.frame
        if frame is None or height < 4:
            return self._grid
        if self._marks.keys() != frame.agents.keys():
            self._marks, self._cards = initials(frame.agents), {}
        chosen = frame.agents.get(self.app.selected)
        if self.listing == "legend" or chosen is None:
            self._add_legend(height)
        elif self.listing == "roster":
            if height > len(frame.agents) + 2 + _SMALL_CARD or height > 26:
                self._add_card(
                    frame,
                    chosen,
                    max(7, min(people_cards.FULL_CARD, height - len(frame.agents) - 2)),
                )
            self._add_roster(frame, list(frame.agents.values()))
        elif frame.status.seat == chosen.name:
            self._for_player(frame, chosen)
        elif len(frame.agents) * _SMALL_CARD <= height:
            self._for_household(frame, chosen)
        else:
            self._for_crowd(frame, chosen)
        return self._grid

    def _for_household(self, frame: Frame, chosen: AgentView) -> None:
        others = len(frame.agents) - 1
        reading = 0
        if chosen.display:
            width = self._grid.width - 4
            lines = people_cards.reading_lines(chosen.display, self.palette, width, 12)
            reading = min(max(3, len(lines) + 2), max(5, self._room - 10 - others * 6))
        room = self._room - reading
        each = min(people_cards.FULL_CARD, (room - 5) // (others + 1))
        each = max(each, _SMALL_CARD if room >= (others + 1) * _SMALL_CARD + 2 else 4)
        for agent in frame.agents.values():
            if agent is chosen:
                self._add_card(frame, agent, min(people_cards.FULL_CARD, room - others * each))
                self._add_reading(agent, reading)
            else:
                self._add_card(frame, agent, each)
        if self._room >= _SHORT_LEGEND:
            self._add_legend(_SHORT_LEGEND)

    def _for_crowd(self, frame: Frame, chosen: AgentView) -> None:
        self._add_card(frame, chosen, min(self._room, 12 if self._room > 26 else 9))
        self._add_reading(chosen, 7 if self._room > 14 else 5)
        seen = [frame.agents[name] for name in self.map_view.in_view if name in frame.agents]
        seen = [agent for agent in seen if agent is not chosen]
        seen.sort(key=lambda agent: (agent.place != chosen.place, agent.asleep))
        shown = seen[: max(0, self._room - 7) // _SMALL_CARD]
        for agent in shown:
            self._add_card(frame, agent, _SMALL_CARD)
        carded = {agent.name for agent in (chosen, *shown)}
        rest = [agent for agent in frame.agents.values() if agent.name not in carded]
        self._add_roster(frame, rest)

    def _for_player(self, frame: Frame, chosen: AgentView) -> None:
        """A player is shown no thoughts but their own."""
        self._add_card(frame, chosen, min(self._room, 10 if self._room > 26 else 6))
        self._add_reading(chosen, 7)
        turn = self._last_turn = frame.turn or self._last_turn
        if turn and turn.agent == chosen.name:
            if not frame.turn:
                turn = _between_turns(turn, frame)
            lines = people_cards.perception_lines(turn, self.palette, self._grid.width - 4)
            self._add_panel(printable(turn.place), lines, self._room)

    def _add_card(self, frame: Frame, agent: AgentView, height: int) -> None:
        height = min(height, self._room)
        if height < 3:
            return
        selected = agent.name == self.app.selected
        setting = (self._marks[agent.name], frame.scene, self.palette)
        key = (agent, *setting, (self._grid.width, height), selected)
        if self._cards.get(agent.name, (None,))[0] != key:
            self._cards[agent.name] = (key, people_cards.person_card(*key))
        self._names_by_row |= dict.fromkeys(range(self._y, self._y + height), agent.name)
        self._add(self._cards[agent.name][1])

    def _add_reading(self, agent: AgentView, height: int) -> None:
        if agent.display:
            lines = people_cards.reading_lines(
                agent.display, self.palette, self._grid.width - 4, height - 2
            )
            if lines:
                self._add_panel(printable(agent.display.heading), lines, len(lines) + 2)

    def _add_roster(self, frame: Frame, agents: list[AgentView]) -> None:
        room, selected = self._room - 2, self.app.selected
        if room < 1:
            return
        index = next((n for n, agent in enumerate(agents) if agent.name == selected), 0)
        first = max(0, min(index - room // 2, len(agents) - room))
        shown = agents[first : first + room]
        self._names_by_row |= {self._y + n: agent.name for n, agent in enumerate(shown, 1)}
        language, width = frame.scene.language, self._grid.width - 4
        lines = people_cards.roster_lines(
            shown, self._marks, selected, language, self.palette, width
        )
        if self.listing:
            title = f"Everyone · {index + 1} of {len(agents)}"
        else:
            title = f"{len(agents)} more" + (" · a lists all" if len(agents) > room else "")
        self._add_panel(title, lines, self._room)

    def _add_legend(self, most: int) -> None:
        view = self.map_view
        if not view.map_index.plan:
            return
        key = (view.map_index, self.palette, self._grid.width - 4, view.area)
        if self._legend[0] != key:
            self._legend = (key, legend_lines(*key))
        lines = self._legend[1]
        whole = len(lines) + 2 <= most or self.listing
        title = "Legend" if whole else "Legend · L shows all"
        self._add_panel(title, lines, min(most, len(lines) + 2))

    def _add_panel(self, title: str, lines: list[people_cards.Line], height: int) -> None:
        height = min(height, self._room)
        if height < 3:
            return
        key = (self._grid.width, height, title, lines, self.palette)
        slot = f"\0{self._y}"
        if self._cards.get(slot, (None,))[0] != key:
            self._cards[slot] = (key, people_cards.panel(*key))
        self._add(self._cards[slot][1])

    def _add(self, grid: CellGrid) -> None:
        self._grid.paste(0, self._y, grid)
        self._y += grid.height

    def on_click(self, event: events.Click) -> None:
        if name := self._names_by_row.get(event.y):
            self.app.select(name)


def _between_turns(last: PlayerTurn, frame: Frame) -> PlayerTurn:
    """The last turn's memories, with the company and surroundings of the moment."""
    place = frame.agents[last.agent].place
    here = (agent for agent in frame.agents.values() if agent.place == place)
    company = tuple((agent.name, agent.doing) for agent in here if agent.name != last.agent)
    objects = (thing for thing in frame.scene.objects.values() if thing.place == place)
    names = tuple(dict.fromkeys(thing.name for thing in objects if thing.state != "removed"))
    return replace(last, place=place, company=company, objects=names)

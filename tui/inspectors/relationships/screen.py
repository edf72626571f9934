"""Who knows whom, what they think of each other, and how the network has grown."""

from textual.binding import Binding

from agentlife.sim.protocol.relationships import Network, ShowNetwork
from agentlife.tui.drawing.page import TextPage, counted
from agentlife.tui.inspectors.base import InspectorScreen
from agentlife.tui.inspectors.relationships.pages import (
    write_density,
    write_grid,
    write_views,
    write_web,
)

_WEB, _GRID, _DENSITY = range(3)


class RelationshipsScreen(InspectorScreen):
    HEADING = "Relationships"
    HELP = (
        "The network, with the selected person's ties picked out, and what each side thinks of "
        "the other. Familiarity runs from 0 to 100 and liking from -100 to 100. Two people are "
        "linked when each knows the other, and density is the share of all pairs that are linked."
    )
    PER_AGENT = True
    TABS = ("web", "grid", "density")
    DEFAULT_CSS = """
    RelationshipsScreen #list { width: 56%; }
    RelationshipsScreen.narrow #detail { display: none; }
    RelationshipsScreen.narrow.entered #detail { display: block; }
    RelationshipsScreen.whole #list { width: 1fr; }
    RelationshipsScreen.whole #detail { display: none; }
    """
    BINDINGS = [
        Binding(
            "right,l",
            "views",
            "their views",
            key_display="right",
            tooltip="Read what each side thinks",
        ),
        Binding("enter", "open", "go to", tooltip="Select the chosen person"),
    ]

    def subject_changed(self) -> None:
        self.set_class(self.tab == _DENSITY, "whole")
        self.detail.show(lambda page: None, afresh=True)
        if self.tab == _DENSITY:
            self.action_leave()

    async def load(self) -> None:
        network = await self.ask(ShowNetwork())
        if network is None:
            return
        name = self.agent
        self.head(self.name_text(name))
        links = counted(network.links, "link")
        people = counted(len(network.ties), "person", "people")
        title = f"{people} · {links} · density {network.density[-1][1]:.2f}"
        self.list.show(lambda page: self._write(page, network, name), title)
        self.list.choose(name)
        known = counted(len(network.ties.get(name, ())), "person", "people")
        self.detail.show(lambda page: write_views(page, network, name), f"{name} knows {known}")

    def _write(self, page: TextPage, network: Network, name: str) -> None:
        if self.tab == _GRID:
            write_grid(page, network)
        elif self.tab == _DENSITY:
            write_density(page, network, self.list.room)
        else:
            write_web(page, network, name, self.list.room)

    async def load_detail(self) -> None:
        if self.tab == _GRID and isinstance(self.list.chosen, str):
            self.app.select(self.list.chosen)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "views":
            return self.tab != _DENSITY and self.focused is not self.detail
        if action == "open":
            return self.focused is self.detail and self.detail.chosen in self.frame.agents
        return super().check_action(action, parameters)

    def action_views(self) -> None:
        self.add_class("entered")
        self.action_enter()

    def action_open(self) -> None:
        self.app.select(str(self.detail.chosen))

"""What every screen and widget may ask of the app: the run, the selection and the palette."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Protocol

from textual.worker import Worker

from agentlife.sim.protocol.client import Client
from agentlife.sim.protocol.control import Follow
from agentlife.sim.protocol.errors import HostError, HostGone
from agentlife.sim.protocol.frames import Frame, LogLine
from agentlife.sim.protocol.request import Request, Result
from agentlife.tui.drawing.palette import Palette
from agentlife.tui.textual_internals import DiffRenderingApp, ForgivingApp
from agentlife.tui.themes import theme_for
from agentlife.worldmaps.errors import InputError


class Connector(Protocol):
    """A way in to a run, such as an `Opening`."""

    async def connect(self) -> Client: ...


class SessionApp(DiffRenderingApp, ForgivingApp):
    """Knows no screen. `AgentLifeApp` adds them, and the methods that need them."""

    client: Client | None = None
    frame: Frame | None = None
    selected = ""
    selected_line: LogLine | None = None
    readable_pace = True

    def switch_run(
        self, target: str | Connector, failed: Callable[[str], object] | None = None
    ) -> Worker[bool]:
        raise NotImplementedError

    def complain(self, message: str) -> None:
        raise NotImplementedError

    def containing_bugs(self) -> AbstractContextManager[None]:
        """An exception in the block is reported, and closes any screen over the map."""
        raise NotImplementedError

    def select(self, name: str) -> None:
        raise NotImplementedError

    async def ask(self, request: Request[Result]) -> Result | None:
        """The host's answer, or None once its refusal has been shown."""
        try:
            return await self.client.ask(request) if self.client else None
        except HostGone:
            return None
        except (InputError, HostError) as error:
            self.complain(str(error))
            return None

    def send(
        self, request: Request[Result], then: Callable[[Result], object] | None = None
    ) -> None:
        """Ask without waiting, and call `then` with the result if there is one."""

        async def exchange() -> None:
            result = await self.ask(request)
            if then and result is not None:
                with self.containing_bugs():
                    then(result)

        self.run_worker(exchange())

    def select_next(self, step: int) -> None:
        if self.frame and self.selected in self.frame.agents:
            names = list(self.frame.agents)
            self.select(names[(names.index(self.selected) + step) % len(names)])

    def set_readable_pace(self, wanted: bool) -> None:
        self.readable_pace = wanted
        self._tell_followed()

    def _tell_followed(self) -> None:
        self.send(Follow(self.selected if self.readable_pace else "", self.selected))

    def colour_of(self, name: str) -> str:
        """A person's colour, as Rich spells it; empty for a stranger, or with no colour."""
        agent = self.frame.agents.get(name) if self.frame else None
        return self.palette.agent_colour(agent.number) if agent else ""

    def set_palette(self, palette: Palette) -> None:
        self.palette = palette
        theme = theme_for(palette)
        self.register_theme(theme)
        self.theme = theme.name

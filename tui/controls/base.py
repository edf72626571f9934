"""What every set of controls can reach."""

from agentlife.sim.protocol.frames import Frame
from agentlife.tui.screens.panes import PaneScreen
from agentlife.tui.session import SessionApp


class Controls:
    """Public methods are the actions that `keys.GROUPS` names."""

    def __init__(self, main: PaneScreen) -> None:
        self.main = main

    @property
    def app(self) -> SessionApp:
        return self.main.app

    @property
    def frame(self) -> Frame:
        assert self.app.frame
        return self.app.frame

"""What every set of controls can reach."""

from __future__ import annotations

from typing import TYPE_CHECKING

from agentlife.sim.protocol.frames import Frame

if TYPE_CHECKING:
    from agentlife.tui.app import AgentLifeApp
    from agentlife.tui.screens.main import MainScreen


class Controls:
    """Public methods are the actions that `keys.GROUPS` names."""

    def __init__(self, main: MainScreen) -> None:
        self.main = main

    @property
    def viewer(self) -> AgentLifeApp:
        return self.main.viewer

    @property
    def frame(self) -> Frame:
        assert self.viewer.frame
        return self.viewer.frame

"""The part of the main screen that its controls act on: the panes, the mode and the message."""

from collections.abc import Callable, Sequence

from textual.screen import Screen
from textual.timer import Timer

from agentlife.tui.controls.prompt import PromptControls
from agentlife.tui.keys import Mode, view_class
from agentlife.tui.map.view import MapView
from agentlife.tui.screens.dialog import Dialog
from agentlife.tui.session import SessionApp
from agentlife.tui.widgets.log import LogView
from agentlife.tui.widgets.message import Remark
from agentlife.tui.widgets.people import PeoplePanel


class PaneScreen(Screen[None], inherit_bindings=False):
    app: SessionApp

    def __init__(self) -> None:
        super().__init__()
        self.mode: Mode = "watch"
        self.tried: set[str] = set()
        self.prompt = PromptControls(self, self.redraw)
        self.map_view, self.log_view = MapView(), LogView()
        self.people = PeoplePanel(self.map_view)
        self._said: Remark | None = None
        self._timers_by_name: dict[str, Timer] = {}

    def redraw(self) -> None:
        raise NotImplementedError

    def set_mode(self, mode: Mode) -> None:
        raise NotImplementedError

    def _after(self, name: str, seconds: float, call: Callable[[], object]) -> None:
        def fire() -> None:
            self._timers_by_name.pop(name, None)
            call()

        if earlier := self._timers_by_name.get(name):
            earlier.stop()
        self._timers_by_name[name] = self.set_timer(seconds, fire)

    def say(self, text: str, hue: str = "text", keys: Sequence[tuple[str, str]] = ()) -> None:
        """Show a line until the next key, or for as long as it takes to read."""

        def fade() -> None:
            if self.app.frame and not self.app.frame.status.paused and hue != "red":
                self._said = None
                self.redraw()

        self._said = Remark(text, hue, keys, whole=hue != "yellow")
        self._after("said", 6 + len(text) / 15, fade)
        self.redraw()

    def dialog(
        self,
        title: str,
        lines: Sequence[str],
        answers: Sequence[tuple[str, str, Callable[[], object]]],
        escape: str = "",
    ) -> None:
        self.app.push_screen(Dialog(title, lines, answers, escape))

    def open_view(self, name: str, **arguments: str) -> None:
        line = self.app.selected_line = self.log_view.chosen
        if line and self.app.frame and line.agent in self.app.frame.agents:
            self.app.select(line.agent)
        self.app.push_screen(view_class(name)(**arguments))

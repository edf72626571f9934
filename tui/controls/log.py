"""Scrolling and filtering the log."""

from agentlife.sim.protocol.control import OlderLog
from agentlife.sim.protocol.frames import LogLine
from agentlife.tui.controls.base import Controls
from agentlife.tui.controls.prompt import LinePrompt
from agentlife.tui.keys import direction

_NEAR_THE_TOP = 20
_FETCHED = 1000


class LogControls(Controls):
    def enter(self) -> None:
        self.main.set_mode("log")

    def move(self, key: str) -> None:
        self.scroll(direction(key)[1])

    def leap(self, key: str) -> None:
        log = self.main.log_view
        distance = len(log.shown) if key in ("home", "end") else max(1, log.size.height - 2)
        self.scroll(-distance if key in ("home", "pageup") else distance)

    def scroll(self, lines: int) -> None:
        log = self.main.log_view
        log.cursor = max(0, min((log.cursor or 0) + lines, len(log.shown) - 1))
        if lines < 0 and log.cursor < _NEAR_THE_TOP and log.lines:
            self.app.send(OlderLog(log.lines[0].seq, _FETCHED), self._prepend)

    def _prepend(self, older: tuple[LogLine, ...]) -> None:
        self.main.log_view.prepend(older)
        self.main.redraw()

    def filter(self) -> None:
        log = self.main.log_view

        def apply(words: str) -> None:
            log.words = words.strip()
            log.refilter()

        prompt = LinePrompt("filter", apply, log.words, changed=apply, cancelled=lambda: apply(""))
        self.main.prompt.open(prompt)

    def only_selected(self) -> None:
        log = self.main.log_view
        log.only = "" if log.only else self.app.selected
        log.refilter()

    def verbose(self) -> None:
        log = self.main.log_view
        log.everything = not log.everything
        log.refilter()

"""What the inspectors share: a list beside its detail, kept up to date."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, ClassVar

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.worker import Worker

from agentlife.sim.protocol.control import Pause
from agentlife.sim.protocol.frames import Frame
from agentlife.tui.keys import view_class
from agentlife.tui.screens.base import ViewScreen
from agentlife.tui.widgets.reader import Reader

_SIDE_BY_SIDE = 100  # columns
_REFRESH_SECONDS = 1.0


class PendingRequest:
    """Runs a job one at a time, and once more if it was asked for meanwhile."""

    def __init__(
        self, screen: ViewScreen, job: Callable[[], Awaitable[None]], rest: float = 0
    ) -> None:
        self._screen, self._job, self._rest = screen, job, rest
        self._wanted = False
        self._worker: Worker[None] | None = None

    def __call__(self) -> None:
        self._wanted = True
        if self._worker is None or self._worker.is_finished:
            self._worker = self._screen.run_worker(self._run)

    async def _run(self) -> None:
        while self._wanted:
            self._wanted = False
            await self._job()
            await asyncio.sleep(self._rest)
        self._worker = None


class InspectorScreen(ViewScreen):
    """Subclasses write `load` for the list and `load_detail` for what is chosen in it.

    On a narrow terminal the two are stacked, and the detail takes the whole screen when entered.
    """

    LIVE: ClassVar[bool] = True  # whether it follows the world as that moves on
    TABS: ClassVar[tuple[str, ...]] = ()

    DEFAULT_CSS = """
    InspectorScreen #panes { layout: horizontal; height: 1fr; }
    InspectorScreen Reader { width: 1fr; height: 1fr; }
    InspectorScreen.narrow #panes { layout: vertical; }
    InspectorScreen.narrow #panes > Reader { width: 1fr; }
    InspectorScreen.narrow.entered #list { display: none; }
    """
    BINDINGS = [
        Binding("right,l", "enter", "detail", key_display="right", tooltip="Go into the detail"),
        Binding("left,h", "leave", "list", key_display="left", tooltip="Go back to the list"),
        Binding("space", "pause", show=False, tooltip="Pause the world, or let it go on"),
        *(Binding(str(number + 1), f"tab({number})", show=False) for number in range(4)),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.list, self.detail = Reader("list", leads=True), Reader("detail")
        self.tab = 0
        self.reload = PendingRequest(self, self._load_both)
        self.reload_detail = PendingRequest(self, self.load_detail)
        self._follow = PendingRequest(self, self._catch_up, _REFRESH_SECONDS)
        self._shown_for: object = None

    async def load(self) -> None:
        raise NotImplementedError

    async def load_detail(self) -> None:
        """Called after `load`, and whenever another part of the list is chosen."""

    def subject_changed(self) -> None:
        """Called when another person or tab is selected."""
        self.list.show(lambda page: None, afresh=True)
        self.action_leave()

    def compose_body(self) -> ComposeResult:
        with Container(id="panes"):
            yield self.list
            yield self.detail

    def head(self, *details: str | Text) -> None:
        """Set the heading, with the tabs after it."""
        parts = [self.text(d, "muted") if isinstance(d, str) else d for d in details if d]
        heading = self.text(" · ", "muted").join(parts)
        for number, tab in enumerate(self.TABS):
            heading.append(" " if number else "  ")
            if number == self.tab:
                heading.append_text(self.text(f"[{number + 1} {tab}]", "orange", bold=True))
            else:
                heading.append_text(self.text(f" {number + 1} {tab} ", "muted"))
        if self.query("#heading"):  # an answer may arrive while the screen is closing
            self.set_heading(heading)

    def open_view(self, name: str, **arguments: Any) -> None:
        self.app.push_screen(view_class(name)(**arguments))

    async def _load_both(self) -> None:
        self._shown_for = self.frame.tick, self.frame.status.past
        await self.load()
        self.reload_detail()
        self.refresh_bindings()

    async def _catch_up(self) -> None:
        self.reload()

    def frame_changed(self, frame: Frame) -> None:
        if self.LIVE and (frame.log or (frame.tick, frame.status.past) != self._shown_for):
            self._follow()

    def agent_changed(self) -> None:
        self.subject_changed()
        self.reload()

    @on(events.ScreenResume)
    def _resume(self) -> None:
        self.reload()

    @on(events.Resize)
    def _stack_if_narrow(self, event: events.Resize) -> None:
        self.set_class(event.size.width < _SIDE_BY_SIDE, "narrow")

    @on(events.DescendantFocus)
    def _note_focus(self) -> None:
        self.set_class(self.focused is self.detail, "entered")

    @on(Reader.Moved)
    def _follow_cursor(self, moved: Reader.Moved) -> None:
        if moved.reader is self.list:
            self.reload_detail()
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("enter", "leave"):
            return self.detail.display and (self.focused is self.detail) == (action == "leave")
        return super().check_action(action, parameters)

    def action_enter(self) -> None:
        self.set_focus(self.detail)

    def action_leave(self) -> None:
        self.remove_class("entered")
        self.set_focus(self.list)

    def action_pause(self) -> None:
        self.app.send(Pause())

    def action_tab(self, number: int) -> None:
        if number < len(self.TABS) and number != self.tab:
            self.tab = number
            self.subject_changed()
            self.reload()

"""The base of every screen that opens over the main one."""

from asyncio import CancelledError
from typing import ClassVar

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from agentlife.sim.protocol.frames import Frame, LogLine
from agentlife.sim.protocol.request import Request, Result
from agentlife.tui.drawing.palette import Palette, style_of
from agentlife.tui.keys import key_name
from agentlife.tui.session import SessionApp
from agentlife.tui.widgets.keybar import KeyBar
from agentlife.tui.widgets.status import StatusLine
from agentlife.worldmaps.text import clean


class ViewScreen(Screen[None]):
    """The status line, a heading, `compose_body`, and a footer made from `BINDINGS`.

    A binding's description goes in the footer, and its tooltip in the help and the docs.
    """

    app: SessionApp
    HEADING: ClassVar[str] = ""
    PER_AGENT: ClassVar[bool] = False  # Tab selects the next person, and calls `agent_changed`

    DEFAULT_CSS = """
    ViewScreen > #heading { height: 1; padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }
    ViewScreen > #body { height: 1fr; }
    """
    BINDINGS = [
        Binding("tab", "select(1)", "person", tooltip="Select the next person", priority=True),
        Binding("shift+tab", "select(-1)", show=False, priority=True),
        Binding("question_mark", "help", "help", tooltip="Help"),
        Binding("escape", "back", "back", tooltip="Back to the map"),
        Binding("q", "back", show=False),
    ]

    @property
    def frame(self) -> Frame:
        """The latest frame."""
        assert self.app.frame
        return self.app.frame

    @property
    def palette(self) -> Palette:
        return self.app.palette

    @property
    def agent(self) -> str:
        """The selected person's name; empty if nobody lives here."""
        return self.app.selected

    @property
    def log_line(self) -> LogLine | None:
        """The line under the log's cursor, if the user came from there."""
        return self.app.selected_line

    async def ask(self, request: Request[Result]) -> Result | None:
        """The host's answer, or None once its refusal has been shown to the user.

        If the user leaves meanwhile, the caller is cancelled: its widgets are gone.
        """
        app = self.app
        was_open = self in app.screen_stack
        result = await app.ask(request)
        if was_open and self not in app.screen_stack:
            raise CancelledError
        return result

    def text(self, text: str, hue: str = "", bold: bool = False, italic: bool = False) -> Text:
        """Outside text, safe in any widget. Hues are those of `Palette`, such as muted or red."""
        ink = self.palette.ink(hue, bold=bold, italic=italic)
        return Text(text if text.isprintable() else clean(text, lines=True), style_of(ink))

    def name_text(self, name: str) -> Text:
        """A name in its owner's colour."""
        return self.text(name, self.app.colour_of(name), bold=True)

    def set_heading(self, detail: str | Text = "") -> None:
        """Follow `HEADING` with a detail, such as whose memories these are."""
        heading = self.text(self.HEADING, "orange", bold=True)
        if detail:
            detail = self.text(detail) if isinstance(detail, str) else detail
            heading = Text.assemble(heading, self.text(" · ", "muted"), detail)
        for line in self.query_children("#heading").results(Static):
            line.update(Content.from_rich_text(heading))

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def frame_changed(self, frame: Frame) -> None:
        """Called with each new frame while this screen is on top."""

    def agent_changed(self) -> None:
        """Called when another person is selected."""

    def compose(self) -> ComposeResult:
        yield StatusLine()
        yield Static(self.text(self.HEADING, "orange", bold=True), id="heading")
        with Vertical(id="body"):
            yield from self.compose_body()
        yield KeyBar()

    @on(events.Mount)
    def _follow_bindings(self) -> None:
        self.bindings_updated_signal.subscribe(self, lambda _: self._show_keys())
        self._show_keys()

    @on(events.ScreenResume)
    def show_status(self) -> None:
        for status in self.query_children(StatusLine):
            status.redraw()

    def _bindings_in_use(self) -> list[Binding]:
        """One binding for each action, with help and the way back last."""
        by_action: dict[str, Binding] = {}
        for active in self.active_bindings.values():
            if active.enabled and active.node is not self.app:
                by_action.setdefault(active.binding.action, active.binding)
        order = {"help": 1, "back": 2}
        return sorted(by_action.values(), key=lambda binding: order.get(binding.action, 0))

    def _show_keys(self) -> None:
        hints = [(shown(each), each.description) for each in self._bindings_in_use() if each.show]
        for bar in self.query_children(KeyBar):
            bar.show(hints)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.PER_AGENT if action == "select" else True

    def action_select(self, step: int) -> None:
        self.app.select_next(step)

    def action_back(self) -> None:
        self.dismiss()

    def action_help(self) -> None:
        from agentlife.tui.screens.help import HelpScreen

        keys = [
            (shown(binding), binding.tooltip or binding.description)
            for binding in self._bindings_in_use()
            if binding.show or binding.tooltip
        ]
        self.app.push_screen(HelpScreen(self.HELP or "", [(self.HEADING, keys)]))


def shown(binding: Binding) -> str:
    return binding.key_display or key_name(binding.key.split(",")[0])

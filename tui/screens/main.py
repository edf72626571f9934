"""The main screen: the map, the people, the log, and the keys that drive them."""

import time
from collections.abc import Sequence

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from agentlife.sim.protocol.frames import Frame
from agentlife.tui.controls.clock import ClockControls
from agentlife.tui.controls.cursor import CursorControls
from agentlife.tui.controls.god import GodControls
from agentlife.tui.controls.log import LogControls
from agentlife.tui.controls.play import PlayControls
from agentlife.tui.controls.run import RunControls
from agentlife.tui.controls.watch import WatchControls
from agentlife.tui.keys import Key, Mode, footer_of, keys_of
from agentlife.tui.map.places_board import Focus
from agentlife.tui.map.view import MapView
from agentlife.tui.screens.hints import standing_remark
from agentlife.tui.screens.layout import SMALLEST, Layout, TooSmall, layout_for
from agentlife.tui.screens.panes import PaneScreen
from agentlife.tui.widgets.choices import ChoicePane
from agentlife.tui.widgets.keybar import KeyBar
from agentlife.tui.widgets.message import MessageLine, Remark
from agentlife.tui.widgets.status import StatusLine

_MODE_NAMES = {"look": "LOOK", "god": "GOD", "log": "LOG", "roster": "ROSTER", "choose": "PLAY"}
_PANEL_GAP = 0.4  # seconds between redraws of the text panels while the world runs


class MainScreen(PaneScreen, inherit_bindings=False):
    AUTO_FOCUS = None
    ALLOW_SELECT = False
    DEFAULT_CSS = """
    MainScreen { overflow: hidden; }
    MainScreen #middle { height: 1fr; }
    MainScreen #left { width: 1fr; }
    MainScreen ChoicePane { display: none; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.cursor, self.play = CursorControls(self), PlayControls(self)
        self.god, self.run = GodControls(self, self.cursor), RunControls(self)
        self._log_controls = LogControls(self)
        self._controls = {
            "prompt": self.prompt,
            "cursor": self.cursor,
            "god": self.god,
            "play": self.play,
            "run": self.run,
            "log": self._log_controls,
            "clock": ClockControls(self),
            "watch": WatchControls(self, self.god),
        }
        self._status, self._message, self._keybar = StatusLine(), MessageLine(), KeyBar()
        self._choices, self._too_small = ChoicePane(self.prompt, self.play), TooSmall()
        self._layout_in_use: Layout | None = None
        self._panels_drawn = 0.0
        self._typed_ahead: list[events.Key] = []

    def compose(self) -> ComposeResult:
        yield self._too_small
        yield self._status
        with Horizontal(id="middle"):
            with Vertical(id="left"):
                yield self.map_view
                yield self.log_view
                yield self._choices
            yield self.people
        yield self._message
        yield self._keybar

    # What is shown

    def reset(self) -> None:
        """Start afresh, on another run."""
        view, log = self.map_view, self.log_view
        self.set_mode("watch")
        self.prompt.current = self._said = view.zoom = None
        view.following, log.words, log.only, self.people.listing = True, "", "", ""

    @property
    def has_keys_waiting(self) -> bool:
        return bool(self._typed_ahead)

    def take(self, frame: Frame) -> None:
        self.log_view.take(frame)
        self.play.take(frame)
        self.redraw(soon=not frame.status.paused)
        while self._typed_ahead:
            self._press(self._typed_ahead.pop(0))

    def selection_changed(self) -> None:
        self.map_view.following = True
        if self.log_view.only and self.app.frame and not self.app.frame.status.seat:
            self.log_view.only = self.app.selected
            self.log_view.refilter()
        self.redraw()

    def redraw(self, soon: bool = False) -> None:
        """With `soon`, the text panels may wait a moment: nobody reads ten of them a second."""
        if not self.is_active:
            return
        frame, prompt = self.app.frame, self.prompt.current
        self._arrange_panes()
        self._status.redraw()
        if frame:
            self.map_view.show(frame, self.app.selected)
        wait = self._panels_drawn + _PANEL_GAP - time.monotonic()
        if not soon or wait <= 0:
            self._redraw_panels()
        elif "panels" not in self._timers_by_name:
            self._after("panels", wait, self._redraw_panels)
        remark = self._said or (Remark() if prompt else standing_remark(self, self.god, self.play))
        self._message.show(remark, prompt)
        self._arrange_panes()
        self._keybar.show(self._hints(), _MODE_NAMES.get(self.mode, ""))
        counting = frame and (frame.status.thinking or (frame.turn and frame.turn.expires))
        if counting and "second" not in self._timers_by_name:
            self._after("second", 1, self.redraw)

    def _hints(self) -> Sequence[tuple[str, str]]:
        if not (prompt := self.prompt.current):
            paused = self.app.frame and self.app.frame.status.paused
            swaps = {"pause": "go on"} if paused else {}
            return [(key, swaps.get(label, label)) for key, label in footer_of(self.mode)]
        offered = {"complete": prompt.suggest, "history": prompt.history}
        return [(key, label) for key, label in footer_of("type") if offered.get(label, True)]

    def _redraw_panels(self) -> None:
        self._panels_drawn = time.monotonic()
        for panel in (self.people, self.log_view, self._choices):
            panel.redraw()

    def _arrange_panes(self) -> None:
        frame, size = self.app.frame, self.size
        reading = self.mode == "log"
        choosing = self._choices.wanted and not reading
        layout = layout_for(size, frame, self.map_view.zoom, reading, choosing)
        # A long message takes its rows from the log, so that the map keeps its zoom.
        layout = layout._replace(lower=max(2, layout.lower - self._message.rows + 1))
        if layout != self._layout_in_use:
            self._layout_in_use = layout
            self._too_small.display = size.width < SMALLEST.width or size.height < SMALLEST.height
            self.people.display = layout.side > 0
            self.people.styles.width = layout.side
            self.log_view.display, self._choices.display = not layout.choosing, layout.choosing
            self.log_view.styles.height = self._choices.styles.height = layout.lower

    def set_mode(self, mode: Mode) -> None:
        view, log = self.map_view, self.log_view
        self.mode = mode
        self.god.drop_what_is_held()
        view.cursor = (view.cursor or self.cursor.start()) if mode in ("look", "god") else None
        log.cursor = max(0, len(log.shown) - 1) if mode == "log" else None
        if mode == "roster" or self.people.listing == "roster":
            self.people.listing = "roster" if mode == "roster" else ""

    # What the user does

    def perform(self, key: Key, pressed: str = "") -> None:
        if self.app.frame is None:
            return
        self.tried.add(key.action)
        owner, _, name = key.action.partition(".")
        if owner == "view":
            self.open_view(name)
        else:
            getattr(self._controls[owner], name)(*([pressed] if key.reads_key else []))
        self.redraw()

    def on_key(self, event: events.Key) -> None:
        event.stop()
        event.prevent_default()
        if self.is_active:
            with self.app.containing_bugs():
                self._press(event)
        else:
            # Typed ahead, after the key that opened another screen.
            self.app.post_message(events.Key(event.key, event.character))

    def _press(self, event: events.Key) -> None:
        typed = event.character if event.is_printable and event.character else ""
        name = typed if typed.strip() else event.key
        key = keys_of("type" if self.prompt.current else self.mode).get(name)
        if self.app.frame is None:
            if name == "ctrl+c" or (name == "q" and not self._typed_ahead):
                self.run.quit()
            self._typed_ahead.append(event)
            return
        self._said = None
        self.play.still_here()
        if key:
            self.perform(key, name)
            return
        if self.prompt.current:
            self.prompt.type(event.key, typed)
        self.redraw()

    def on_paste(self, event: events.Paste) -> None:
        if self.prompt.current:
            self.prompt.type("", event.text)
            self.redraw()

    def on_map_view_clicked(self, click: MapView.Clicked) -> None:
        if click.agent and self.mode != "god":
            self.app.select(click.agent)
            return
        if self.mode != "god":
            self.set_mode("look")
        spot = click.spot
        self.map_view.cursor = spot if isinstance(spot, Focus) else self.cursor.on_plan(*spot)
        self.redraw()

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._wheel(event, -1)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._wheel(event, 1)

    def _wheel(self, event: events.MouseEvent, step: int) -> None:
        if self.app.frame and self.log_view.region.contains_point(event.screen_offset):
            if self.mode != "log" and step < 0:
                self.set_mode("log")
            if self.mode == "log":
                self._log_controls.scroll(step)
            self.redraw()

    def on_resize(self) -> None:
        self.redraw()
        self.call_after_refresh(self.redraw)

    def on_screen_resume(self) -> None:
        self.redraw()

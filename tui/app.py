"""The Textual app, which shows a host's frames and sends it requests."""

import asyncio
import gc
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from textual import events
from textual.await_complete import AwaitComplete
from textual.filter import LineFilter
from textual.screen import Screen
from textual.worker import Worker

from agentlife.sim.host.launch import Opening
from agentlife.sim.protocol.client import Client
from agentlife.sim.protocol.control import Quit
from agentlife.sim.protocol.errors import HostError, HostGone
from agentlife.sim.protocol.frames import Frame
from agentlife.tui.command_palette import CommandProvider
from agentlife.tui.diff_renderer import AsciiFilter
from agentlife.tui.drawing.palette import Palette
from agentlife.tui.key_queue import KeyHandled, KeyQueue
from agentlife.tui.keys import view_class
from agentlife.tui.screens.base import ViewScreen
from agentlife.tui.screens.main import MainScreen
from agentlife.tui.session import Connector, SessionApp
from agentlife.tui.terminal_caps import (
    detect_palette,
    restoring_on_signals,
    shows_letters,
    terminal_encoding,
)
from agentlife.tui.textual_internals import keep_escape_apart, read_keys_forgivingly
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import clean

# Seconds between frames, which leave the loop free for keys. A racing world changes far more cells.
_FRAME_GAP, _RACING_FRAME_GAP = 0.06, 0.2


class AgentLifeApp(SessionApp):
    """Its result is a line to print once the terminal is restored."""

    TITLE = "agentlife-tui"
    COMMANDS = {CommandProvider}
    CSS = """
    ToastRack { margin-bottom: 2; }
    Toast { padding: 0 1; width: 56; max-width: 70%; }
    """

    def __init__(self, connector: Connector, palette: Palette, letters: bool = True) -> None:
        self._ascii = [AsciiFilter(keep_letters=letters)] if palette.ascii_only else []
        super().__init__(ansi_color=palette.colours != "full")
        self.animation_level = "none"
        self.failure: InputError | HostError | None = None
        self.main = MainScreen()
        self.bugs: list[str] = []  # tracebacks, to print once the terminal is restored
        self.key_queue = KeyQueue(self)
        self._connector = connector
        self.set_palette(palette)

    def get_default_screen(self) -> MainScreen:
        return self.main

    def on_mount(self) -> None:
        self.run_worker(self._open_first())
        self.app_resume_signal.subscribe(self, lambda _: self.renderer.forget())

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.InputEvent | events.Paste):
            await super().on_event(event)
            return
        with self.containing_bugs():  # a screen's bindings run here
            if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
                await self.key_queue.add(event)
            else:
                await super().on_event(event)

    async def on_key_handled(self, marker: KeyHandled) -> None:
        with self.containing_bugs():
            await self.key_queue.handled(marker)

    def pop_screen(self) -> AwaitComplete:
        """Two quick keys can each close the same screen, as Enter and Escape do in the palette."""
        return super().pop_screen() if len(self.screen_stack) > 1 else AwaitComplete()

    @contextmanager
    def containing_bugs(self) -> Iterator[None]:
        screen = self.screen_stack[-1] if self.screen_stack else self.main
        try:
            yield
        except Exception as error:
            self._report_bug(error, screen)

    def survive(self, error: Exception, screen: Screen[Any]) -> bool:
        if screen is not self.main:  # with nothing beneath it, there is nothing to go back to
            self._report_bug(error, screen)
        return screen is not self.main

    def _report_bug(self, error: Exception, screen: Screen[Any]) -> None:
        self.bugs = [*self.bugs[-4:], "".join(traceback.format_exception(error))]
        if screen is not self.main and screen not in self.screen_stack:
            return
        while screen is not self.main and screen in self.screen_stack:
            self.pop_screen()
        self.complain(
            f"{'That failed' if screen is self.main else 'That screen closed'} because of a bug "
            f"({type(error).__name__}: {clean(str(error), 80)}). Quit to see the details."
        )

    def on_resize(self) -> None:
        self.renderer.forget()
        self.screen.refresh()

    async def on_unmount(self) -> None:
        if self.client:
            await self.client.close()

    def switch_run(
        self, target: str | Connector, failed: Callable[[str], object] | None = None
    ) -> Worker[bool]:
        """Show another world or run on the main screen. If that fails, this one goes on."""
        return self.run_worker(self._switch(target, failed or self.complain))

    async def _switch(self, target: str | Connector, failed: Callable[[str], object]) -> bool:
        try:
            client = await (Opening(target) if isinstance(target, str) else target).connect()
            first = await anext(client.frames())
        except (InputError, HostError, OSError) as error:
            failed(str(error))
            return False
        old, same = self.client, self.frame and self.frame.status.folder == first.status.folder
        while len(self.screen_stack) > 1:
            await self.pop_screen()
        self._begin(client, first)
        if old:
            if not same:
                with suppress(HostError, InputError):
                    await old.ask(Quit())
            await old.close()
        return True

    async def _open_first(self) -> None:
        try:
            client = await self._connector.connect()
            self._begin(client, await anext(client.frames()))
        except (InputError, HostError) as error:
            self.failure = error
            self.exit()

    def _begin(self, client: Client, first: Frame) -> None:
        if not self.frame or self.frame.status.folder != first.status.folder:
            self.selected, self.selected_line = "", None
        self.client, self.frame = client, None
        self.main.reset()
        typed_ahead = self.main.has_keys_waiting
        self._take(first)
        self._tell_followed()
        if first.status.away_since is not None and not typed_ahead:
            self.push_screen(view_class("away")(first=first.status.away_since))
        self.run_worker(self._watch_frames(client), group="frames", exclusive=True)

    async def _watch_frames(self, client: Client) -> None:
        try:
            async for frame in client.frames():
                if not self.is_running:  # the screens are closed before this worker is
                    return
                self._take(frame)
                racing = frame.status.speed in ("10", "30", "full") and not frame.status.paused
                await asyncio.sleep(_RACING_FRAME_GAP if racing else _FRAME_GAP)
        except HostGone as gone:
            if client is self.client and not self.main.run.leaving:
                self.main.run.host_gone(gone)

    def _take(self, frame: Frame) -> None:
        before, self.frame = self.frame, frame
        seat = frame.status.seat
        if seat in frame.agents and (before is None or before.status.seat != seat):
            self.select(seat)
        elif self.selected not in frame.agents:
            self.selected = min(
                frame.agents, key=lambda name: frame.agents[name].asleep, default=""
            )
            if before:
                self._tell_followed()
        scene = frame.status.spotlight
        turned = scene and before and scene != before.status.spotlight and not seat
        if scene and turned and scene.agent in frame.agents and self.screen is self.main:
            self.select(scene.agent)
        for notice in frame.notices:
            self.notify(clean(notice, lines=True), markup=False, timeout=5 + len(notice) / 20)
        self.main.take(frame)
        if isinstance(self.screen, ViewScreen) and self.screen.is_mounted:
            with self.containing_bugs():
                self.screen.show_status()
                self.screen.frame_changed(frame)

    def complain(self, message: str) -> None:
        message = clean(message, 2000, lines=True)
        if self.screen is self.main and message.count("\n") < 3:
            self.main.say(message, "red")
        else:
            self.notify(message, severity="error", markup=False, timeout=6 + len(message) / 20)

    def select(self, name: str) -> None:
        if name == self.selected:
            return
        self.selected = name
        self._tell_followed()
        self.main.selection_changed()
        if isinstance(self.screen, ViewScreen):
            self.selected_line = None
            with self.containing_bugs():
                self.screen.agent_changed()

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._ascii]

    async def action_quit(self) -> None:
        self.main.run.quit()


def run_app(opening: Connector, ascii_only: bool = False) -> str | None:
    """Watch a run until the user leaves. Raises what the first connection raised."""
    palette = detect_palette()
    app = AgentLifeApp(
        opening, replace(palette, ascii_only=ascii_only or palette.ascii_only), shows_letters()
    )
    read_keys_forgivingly(terminal_encoding())
    keep_escape_apart()
    gc.freeze()  # Otherwise a full collection walks every module, and a key waits for it.
    with restoring_on_signals():
        farewell = app.run()
    with suppress(OSError):
        sys.stderr.writelines(app.bugs)
    if app.failure:
        raise app.failure
    if app.return_code:
        raise SystemExit(app.return_code)
    return farewell

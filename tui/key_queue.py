"""Keys that arrive in a burst, handed on as if they had been typed slowly."""

from collections import deque
from weakref import WeakSet

from textual import events
from textual.app import App
from textual.message import Message
from textual.screen import Screen
from textual.timer import Timer

_PATIENCE = 1.0  # seconds; the widget that has a key may be removed before it reports back


class KeyHandled(Message):
    """Bubbles up behind a key, so it reaches the app once everyone has seen that key."""


class KeyQueue:
    """Each key waits until the one before it is handled and the top screen is laid out."""

    def __init__(self, app: App[str]) -> None:
        self._app = app
        self._waiting: deque[events.Key | events.Paste] = deque()
        self._laid_out: WeakSet[Screen[object]] = WeakSet()
        self._awaited: KeyHandled | None = None
        self._timer: Timer | None = None

    @property
    def idle(self) -> bool:
        return not (self._waiting or self._awaited)

    async def add(self, event: events.Key | events.Paste) -> None:
        self._waiting.append(event)
        if not self._awaited:
            await self._next()

    async def handled(self, marker: KeyHandled) -> None:
        if marker is self._awaited:
            self._awaited = None
            if self._timer:
                self._timer.stop()
            await self._next()

    async def _next(self) -> None:
        app = self._app
        if not (self._waiting and app.screen_stack):
            return
        screen, marker = app.screen, KeyHandled()
        self._awaited = marker
        self._timer = app.set_timer(_PATIENCE, lambda: app.post_message(marker))
        if screen not in self._laid_out:
            self._laid_out.add(screen)
            screen.call_after_refresh(app.post_message, marker)
            return
        target = app.focused or screen
        try:
            await App.on_event(app, self._waiting.popleft())
        finally:
            if not (app.screen is screen and target.post_message(marker)):
                app.post_message(marker)

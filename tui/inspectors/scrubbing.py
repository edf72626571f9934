"""What the timeline and the comparison share: moving through time, and playing it."""

import time

from textual import events, on
from textual.binding import Binding
from textual.timer import Timer

from agentlife.sim.protocol.control import Pause
from agentlife.tui.inspectors.base import PendingRequest
from agentlife.tui.screens.base import ViewScreen
from agentlife.tui.widgets.timebar import Glyph, TimeBar

_SPEEDS = (0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 100, 300, 1000)
_TICKS_A_SECOND = 10  # at 1×, as in the living world
_FRAME_SECONDS = 0.1


class ScrubbingScreen(ViewScreen):
    """Subclasses write `load`, which fetches the moment under the bar's cursor.

    The living world waits meanwhile, unless others are watching it.
    """

    AUTO_FOCUS = ""
    PER_AGENT = True
    BINDINGS = [
        Binding("right,l", "scrub(1)", "scrub", key_display="left right", tooltip="Move in time"),
        Binding("left,h", "scrub(-1)", show=False),
        Binding("space", "play(1)", "play", tooltip="Play, or stop"),
        Binding("r", "play(-1)", show=False, tooltip="Play backwards"),
        Binding("plus,equals_sign", "speed(1)", show=False, key_display="+ -", tooltip="Speed"),
        Binding("minus", "speed(-1)", show=False),
        Binding(
            "full_stop", "step(1)", show=False, key_display=". ,", tooltip="One tick on, or back"
        ),
        Binding("comma", "step(-1)", show=False),
        Binding("L", "hour(1)", show=False, key_display="L H", tooltip="An hour on, or back"),
        Binding("H", "hour(-1)", show=False),
        Binding("home", "edge(0)", show=False, tooltip="The beginning", priority=True),
        Binding("end", "edge(1)", show=False, tooltip="The end", priority=True),
        Binding("Z", "zoom(1)", show=False, key_display="Z z", tooltip="Zoom the bar in, or out"),
        Binding("z", "zoom(0)", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.bar = TimeBar()
        self.direction = 0
        self.speed = _SPEEDS.index(1)
        self.fetch = PendingRequest(self, self.load)
        self._player: Timer | None = None
        self._played_at = self._owed = 0.0
        self._held_world = False

    async def load(self) -> None:
        raise NotImplementedError

    def reached_end(self) -> None:
        """Playing has come to either end of the bar."""
        self.stop()

    def remark(self) -> list[Glyph]:
        """What follows the speed, under the bar."""
        return []

    def go(self, tick: int) -> None:
        self.bar.aim(tick)
        self.show_caption()
        self.fetch()

    def jump(self, tick: int) -> None:
        self.stop()
        self.go(tick)

    def stop(self) -> None:
        self.direction = 0
        if self._player:
            self._player.stop()
        self.show_caption()

    def show_caption(self) -> None:
        sign = {1: "▶", -1: "◀", 0: "■"}[self.direction]
        playing = (f"{sign} {_SPEEDS[self.speed]:g}×  ", "green" if self.direction else "muted")
        self.bar.caption = [playing, *self.remark()]
        self.bar.redraw()

    def release_world(self) -> None:
        if self._held_world:
            self._held_world = False
            self.app.send(Pause(False))

    @on(events.Mount)
    def _hold_world(self) -> None:
        self.bar.clock, status = self.frame.scene.clock, self.frame.status
        if not status.paused and status.viewers == 1:
            self._held_world = True
            self.app.send(Pause(True))

    @on(events.ScreenSuspend)
    def _stop_out_of_sight(self) -> None:
        self.stop()

    @on(TimeBar.Picked)
    def _pick(self, picked: TimeBar.Picked) -> None:
        self.jump(picked.tick)

    def action_scrub(self, columns: int) -> None:
        self.jump(self.bar.cursor + columns * self.bar.step)

    def action_step(self, ticks: int) -> None:
        self.jump(self.bar.cursor + ticks)

    def action_hour(self, hours: int) -> None:
        self.jump(self.bar.cursor + hours * self.bar.clock.ticks(60))

    def action_edge(self, last: int) -> None:
        self.jump(self.bar.last if last else self.bar.first)

    def action_zoom(self, closer: int) -> None:
        self.bar.zoom(bool(closer))
        self.go(self.bar.cursor)

    def action_speed(self, change: int) -> None:
        self.speed = max(0, min(self.speed + change, len(_SPEEDS) - 1))
        self.show_caption()

    def action_play(self, direction: int) -> None:
        was = self.direction
        self.stop()
        if not was or (was, direction) == (1, -1):
            self.direction, self._played_at, self._owed = direction, time.monotonic(), 0
            self._player = self.set_interval(_FRAME_SECONDS, self._play_on)
            self.show_caption()

    def _play_on(self) -> None:
        now, bar = time.monotonic(), self.bar
        self._owed += min(now - self._played_at, 1) * _SPEEDS[self.speed] * _TICKS_A_SECOND
        self._played_at = now
        ticks, self._owed = divmod(self._owed, 1)
        if bar.cursor == (bar.last if self.direction > 0 else bar.first):
            self.reached_end()
        elif ticks:
            self.go(bar.cursor + int(ticks) * self.direction)

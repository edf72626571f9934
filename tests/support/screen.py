"""The app under Textual's Pilot: on a real host, or on frames that a test makes."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual.events import Key
from textual.keys import _character_to_key

from agentlife.sim.protocol.control import StepTick
from agentlife.tui.app import AgentLifeApp
from agentlife.tui.drawing.palette import Palette
from tests.support.hosts import PATIENCE, live_host, until


class Session:
    def __init__(self, pilot, host=None):
        self.pilot, self.app, self.host = pilot, pilot.app, host

    @property
    def frame(self):
        return self.app.frame

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        """All that the top screen shows."""
        return "\n".join(line.rstrip() for line in self.lines)

    def send(self, *keys):
        """Keys as a terminal sends them, all at once."""
        for key in keys:
            char = " " if key == "space" else key if len(key) == 1 else None
            self.app.post_message(Key(_character_to_key(char) if char else key, char))

    async def press(self, *keys):
        for key in keys:
            self.send(key)
            await self.pilot.pause(0)
            while not self.app.key_queue.idle and self.app.is_running and not self.app._exit:
                await self.pilot.pause(0)

    async def type(self, text):
        """Type `text`, and press Enter if it ends with a newline."""
        await self.press(*({" ": "space", "\n": "enter"}.get(char, char) for char in text))

    async def sees(self, *phrases):
        """Wait until every phrase is on the screen."""
        deadline = time.monotonic() + PATIENCE / 4
        while missing := [phrase for phrase in phrases if phrase not in self.text]:
            assert time.monotonic() < deadline, f"{missing} never showed in:\n{self.text}"
            await asyncio.sleep(0.02)

    async def settle(self):
        """Wait until the screen has stopped changing."""
        before = None
        while before != (before := self.text):
            await self.pilot.pause(0.02)
            await self.pilot.pause(0.02)

    async def run_to(self, tick):
        """Step the paused world until it has reached `tick`."""
        while (now := self.app.client.frame.tick) < tick:
            await self.app.client.ask(StepTick())
            await until(lambda now=now: self.app.client.frame.tick > now)
        await until(lambda: self.frame.tick >= tick)


@asynccontextmanager
async def watching(connector, size=(120, 36), palette=None):
    """The app on anything with `connect`, once its first frame is in."""
    async with AgentLifeApp(connector, palette or Palette()).run_test(
        size=size, notifications=True
    ) as pilot:
        await until(lambda: pilot.app.frame)
        await pilot.pause()
        yield Session(pilot, connector)
        assert not pilot.app.bugs, pilot.app.bugs[0]


@asynccontextmanager
async def live_screen(world="studio", size=(120, 36), palette=None, **options):
    """The app on a paused host. `world` and `options` are those of `live_host`."""
    async with live_host(world, **options) as host, watching(host, size, palette) as session:
        yield session


class FixedHost:
    """Shows the frames it is given, and notes each request. `replies` go by request type."""

    def __init__(self, frame, replies=None):
        self.frame, self.replies, self.requests = frame, replies or {}, []
        self._frames = asyncio.Queue()
        self.show(frame)

    def show(self, frame):
        """Send a frame, or raise an exception in its place."""
        self._frames.put_nowait(frame)

    async def connect(self):
        return self

    async def frames(self):
        while True:
            frame = await self._frames.get()
            if isinstance(frame, Exception):
                raise frame
            self.frame = frame
            yield frame

    async def ask(self, request):
        self.requests.append(request)
        reply = self.replies.get(type(request))
        if isinstance(reply, Exception):
            raise reply
        return reply(request) if callable(reply) else reply

    async def close(self):
        pass

"""Answering a viewer's request while the world moves on its own thread."""

import asyncio
import inspect
from collections.abc import Callable, Sequence

import msgspec

from agentlife.sim.host.connection import ClientConnection
from agentlife.sim.host.live import LiveRun
from agentlife.sim.minds.llm.settings import ModelSettings
from agentlife.sim.minds.protocol import Halted
from agentlife.sim.protocol.errors import HostError
from agentlife.sim.protocol.frames import LogLine
from agentlife.sim.runner.simulation import Simulation
from agentlife.sim.service.context import Context, Handler, T, handlers_in
from agentlife.sim.world.events import Event
from agentlife.sim.world.state import State

_WATCH_SECONDS = 0.25
_found: dict[str, dict[str, Handler]] = {}


class ViewerContext(Context):
    """Its methods block, so an `async` handler uses `host` instead."""

    def __init__(self, host: LiveRun, viewer: ClientConnection) -> None:
        past = viewer.past.state if viewer.past else None
        super().__init__(host.run, past, viewer.folder, viewer.playing)
        self.host, self.viewer = host, viewer
        self._loop = asyncio.get_running_loop()

    def present(self) -> State:
        return self.host.sim_thread.call_blocking(self.host.sim_thread.saved_state)

    def in_world(self, function: Callable[[Simulation], T]) -> T:
        return self.host.sim_thread.call_blocking(lambda: function(self.run.simulation))

    def change(self, change: Callable[[], Sequence[Event]]) -> tuple[LogLine, ...]:
        return asyncio.run_coroutine_threadsafe(self.host.change(change), self._loop).result()

    async def wait_while(self, wanted: Callable[[], bool]) -> None:
        """Wait until it is no longer `wanted`, the viewer leaves or the host stops."""
        while wanted() and self.viewer in self.host.viewers and not self.host.stopping:
            await asyncio.sleep(_WATCH_SECONDS)

    def use_model(self, model: "Callable[[], ModelSettings]") -> None:
        super().use_model(model)
        if isinstance(self.host.playback.trouble, Halted):
            self._loop.call_soon_threadsafe(self.host.playback.pause, False)


async def answer(context: ViewerContext, name: str, body: msgspec.Raw) -> object:
    """An `async` handler runs on the loop, and any other on a thread."""
    topic = name.partition(".")[0]
    if topic not in _found and topic.isidentifier():
        at_once = topic == "control"  # so that the first keys stay in their order
        _found[topic] = _handlers(topic) if at_once else await asyncio.to_thread(_handlers, topic)
    if name not in _found.get(topic, {}):
        raise HostError(f"This host does not know the request {name}. Stop the run and resume it.")
    kind, handler = _found[topic][name]
    request = msgspec.json.decode(body, type=kind)
    if inspect.iscoroutinefunction(handler):
        return await handler(context, request)
    return await asyncio.to_thread(handler, context, request)


def _handlers(topic: str) -> dict[str, Handler]:
    general = handlers_in(f"agentlife.sim.service.{topic}")
    return general | handlers_in(f"{__package__}.handlers.{topic}")

"""How a request finds its handler, and what the handler is given."""

from __future__ import annotations

import asyncio
import inspect
import sys
from collections.abc import Callable, Sequence
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from agentlife.sim.history.replay import state_at
from agentlife.sim.protocol.errors import HostError
from agentlife.sim.protocol.frames import LogLine
from agentlife.sim.protocol.request import Request, request_name
from agentlife.sim.runs.names import agent_named
from agentlife.sim.world.state import State

if TYPE_CHECKING:
    from agentlife.sim.engine.questions.answers import InterviewAnswer
    from agentlife.sim.host.connection import ClientConnection
    from agentlife.sim.host.host import Host
    from agentlife.sim.memory.view import MemoryView
    from agentlife.sim.runner.simulation import Simulation

T = TypeVar("T")
Handler = TypeVar("Handler", bound=Callable[..., Any])

_handlers: dict[str, tuple[type[Request[Any]], Callable[..., Any]]] = {}


class Context:
    """One request's view of the run: the present, or the past tick that its viewer is at.

    `state` and the methods block, so they are for plain `def` handlers alone.
    """

    def __init__(self, host: Host, viewer: ClientConnection) -> None:
        self.host = host
        self.viewer = viewer
        self.run = host.run
        self._past = viewer.past
        self._loop = asyncio.get_running_loop()

    @property
    def past(self) -> bool:
        return self._past is not None

    @property
    def tick(self) -> int:
        return self.state.tick

    @cached_property
    def state(self) -> State:
        """A saved state that stays as it is while the world goes on. Do not change it."""
        if self._past:
            return self._past.state
        return self.host.sim_thread.call_blocking(self.host.sim_thread.saved_state)

    def state_at(self, tick: int) -> State:
        return self.state if tick == self.tick else state_at(self.run.journal, tick)

    def memories(self, name: str) -> MemoryView:
        name = agent_named(self.state, name)
        return self.run.streams.view(name, self.tick if self.past else None)

    def command(self, text: str) -> tuple[LogLine, ...]:
        """Give a god command, in the present."""
        return asyncio.run_coroutine_threadsafe(self.host.command(text), self._loop).result()

    def interview(
        self, name: str, question: str, earlier: Sequence[tuple[str, str]] = ()
    ) -> InterviewAnswer:
        return self.run.interview(self.state, name, question, earlier)

    def in_world(self, function: Callable[[Simulation], T]) -> T:
        """Call `function` between two ticks. The world waits for it."""
        return self.host.sim_thread.call_blocking(lambda: function(self.run.simulation))


def handles(kind: type[Request[Any]]) -> Callable[[Handler], Handler]:
    """Register `handler(context, request)`. An `async` one runs on the loop, others on a thread."""

    def register(handler: Handler) -> Handler:
        _handlers[request_name(kind)] = (kind, handler)
        return handler

    return register


async def answer(context: Context, name: str, body: msgspec.Raw) -> object:
    topic = name.partition(".")[0]
    module = f"{__package__}.handlers.{topic}"
    if name not in _handlers and topic.isidentifier():
        if topic == "control" and module not in sys.modules:
            import_module(module)  # at once, so that the first keys stay in their order
        elif find_spec(module):
            await asyncio.to_thread(import_module, module)
    if name not in _handlers:
        raise HostError(f"This host does not know the request {name}. Stop the run and resume it.")
    kind, handler = _handlers[name]
    request = msgspec.json.decode(body, type=kind)
    if inspect.iscoroutinefunction(handler):
        return await handler(context, request)
    return await asyncio.to_thread(handler, context, request)

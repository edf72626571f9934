"""What a handler is given, and how a request finds its handler."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from importlib import import_module
from importlib.util import find_spec
from inspect import getmembers, isfunction
from typing import TYPE_CHECKING, Any, TypeVar, get_type_hints

from agentlife.sim.history.replay import state_at
from agentlife.sim.protocol.frames import LogLine
from agentlife.sim.protocol.request import Request, Result, request_name
from agentlife.sim.runs.names import agent_named
from agentlife.sim.service.log import MOST_LINES, lines_between
from agentlife.sim.world.events import Event
from agentlife.sim.world.state import State
from agentlife.worldmaps.errors import InputError

if TYPE_CHECKING:
    from agentlife.sim.memory.view import MemoryView
    from agentlife.sim.minds.llm.settings import ModelSettings
    from agentlife.sim.runner.simulation import Simulation
    from agentlife.sim.runs.run import Run

T = TypeVar("T")
Handler = tuple[type[Request[Any]], Callable[..., Any]]


class Context:
    """One request's view of a run: the present, or the state `past`.

    This one is for a caller that drives the run itself. A front whose world moves on another
    thread overrides `present`, `in_world` and `change`. Typed paths start from `folder`, and
    `playing` is the caller's character.
    """

    def __init__(
        self, run: Run, past: State | None = None, folder: str = "", playing: str = ""
    ) -> None:
        self.run, self.past, self.folder, self.playing = run, past, folder, playing

    @cached_property
    def state(self) -> State:
        """A saved state that stays as it is during the request. Do not change it."""
        return self.past or self.present()

    @property
    def tick(self) -> int:
        return self.state.tick

    def state_at(self, tick: int) -> State:
        return self.state if tick == self.tick else state_at(self.run.journal, tick)

    def memories(self, name: str) -> MemoryView:
        name = agent_named(self.state, name)
        return self.run.streams.view(name, self.tick if self.past else None)

    def present(self) -> State:
        self.save()
        return self.run.simulation.state

    def save(self) -> None:
        self.in_world(lambda simulation: simulation.commit())

    def in_world(self, function: Callable[[Simulation], T]) -> T:
        """Call `function` between two ticks. The world waits for it."""
        return function(self.run.simulation)

    def change(self, change: Callable[[], Sequence[Event]]) -> tuple[LogLine, ...]:
        """Change the present between two ticks, and return what that did once it is saved."""
        return apply_change(self.run, change)

    def command(self, text: str) -> tuple[LogLine, ...]:
        """Give a god command, in the present."""
        return self.change(lambda: self.run.simulation.command(text))

    def check_present(self) -> None:
        if self.past:
            raise InputError(
                "The past cannot be changed. Return to the present, or fork from here."
            )

    def use_model(self, model: Callable[[], ModelSettings]) -> None:
        self.in_world(lambda _: self.run.use_model(model()))

    def answer(self, request: Request[Result]) -> Result:
        name = request_name(type(request))
        _, handler = handlers_in(f"{__package__}.{name.partition('.')[0]}")[name]
        result: Result = handler(self, request)
        return result


def apply_change(run: Run, change: Callable[[], object]) -> tuple[LogLine, ...]:
    run.simulation.commit()
    before = run.journal.seq
    change()
    run.simulation.commit()
    return tuple(lines_between(run.journal, before, run.journal.seq, MOST_LINES))


@cache
def handlers_in(module: str) -> dict[str, Handler]:
    """By request name, the module's public functions that take `(context, request)`."""
    found: dict[str, Handler] = {}
    for name, function in (
        getmembers(import_module(module), isfunction) if find_spec(module) else ()
    ):
        if list(function.__annotations__)[:2] == ["context", "request"] and name[0] != "_":
            kind = get_type_hints(function)["request"]
            found[request_name(kind)] = kind, function
    return found

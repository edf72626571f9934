"""A live run, as a program that plays in it sees it."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

from msgspec.structs import replace

from agentlife.sim import threads
from agentlife.sim.host.launch import reach
from agentlife.sim.protocol.acting import Act, Observe, Say
from agentlife.sim.protocol.errors import HostError
from agentlife.sim.protocol.play import ReleaseSeat
from agentlife.sim.runs.registry import name_of
from agentlife.sim.service.player import Player
from agentlife.worldmaps.errors import InputError

T = TypeVar("T")


class LiveWorld(Player):
    """A connection to a live run, from `attach`. Closing it hands its character back."""

    def __init__(self, folder: Path, timeout: float | None, stopped: type[Exception]) -> None:
        self.name = Path(name_of(folder)).name
        self._timeout, self._stopped = timeout, stopped
        # A loop of its own, since a notebook's thread already runs one.
        self._loop = asyncio.new_event_loop()
        self._looping = threads.start(self._loop.run_forever, "attached")
        try:
            client = self._wait_for(reach(folder))
            if client is None:
                raise InputError(
                    f"{self.name} is not live. Open it with `agentlife-tui {name_of(folder)}`, "
                    "or drive it yourself with `load`."
                )
        except BaseException:
            self._end_loop()
            raise
        self._client = client

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<LiveWorld {self.name}>"

    def close(self) -> None:
        if not self._loop.is_closed():
            self._wait_for(self._leave())
            self._end_loop()

    def _play(self, request: Observe | Act | Say) -> dict[str, Any]:
        if self._loop.is_closed():
            raise InputError(f"The connection to {self.name} is closed. Attach again.")
        if not isinstance(request, Observe):
            request = replace(request, wait=self._timeout)
        try:
            return self._wait_for(self._client.ask(request))
        except HostError as error:
            raise self._stopped(str(error)) from None

    async def _leave(self) -> None:
        with suppress(HostError):
            await self._client.ask(ReleaseSeat())
        await self._client.close()

    def _wait_for(self, work: Coroutine[Any, Any, T]) -> T:
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        finally:
            future.cancel()

    def _end_loop(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._looping.result()
        self._loop.close()

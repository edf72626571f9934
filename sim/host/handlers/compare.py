"""A viewer's comparison of two branches. It ends when the viewer says so, or leaves."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from weakref import WeakKeyDictionary

from agentlife.sim.host.connection import ClientConnection
from agentlife.sim.host.context import ViewerContext
from agentlife.sim.protocol import compare
from agentlife.sim.service.compare import OpenComparison
from agentlife.worldmaps.errors import InputError


class _Session:
    def __init__(self, comparison: OpenComparison) -> None:
        self.comparison: OpenComparison | None = comparison
        self.lock = threading.Lock()
        self.watcher: asyncio.Task[None] | None = None

    def close(self, discard: bool = False) -> None:
        with self.lock:
            comparison, self.comparison = self.comparison, None
            if comparison:
                comparison.close(discard)


_sessions: dict[ClientConnection, _Session] = {}
_turns: WeakKeyDictionary[ClientConnection, asyncio.Lock] = WeakKeyDictionary()


async def compare_with(context: ViewerContext, request: compare.CompareWith) -> compare.Comparison:
    return await _begin(context, lambda: OpenComparison.with_run(context, request.run))


async def what_if(context: ViewerContext, request: compare.WhatIf) -> compare.Comparison:
    return await _begin(context, lambda: OpenComparison.what_if(context, request.command))


def run_on(context: ViewerContext, request: compare.RunOn) -> compare.Comparison:
    with _comparison(context) as comparison:
        return comparison.run_on(request.until)


def show_moment(context: ViewerContext, request: compare.ShowMoment) -> compare.ComparedMoment:
    with _comparison(context) as comparison:
        return comparison.moment(request.tick)


async def end_comparison(context: ViewerContext, request: compare.EndComparison) -> bool:
    async with _turn(context):
        if session := _sessions.get(context.viewer):
            await asyncio.to_thread(session.close, request.discard)
            _sessions.pop(context.viewer, None)
    return session is not None


def _turn(context: ViewerContext) -> asyncio.Lock:
    """A viewer that leaves while its comparison is still opening ends it once it is open."""
    return _turns.setdefault(context.viewer, asyncio.Lock())


async def _begin(context: ViewerContext, begin: Callable[[], OpenComparison]) -> compare.Comparison:
    viewer = context.viewer

    async def watch(session: _Session) -> None:
        try:
            await context.wait_while(lambda: _sessions.get(viewer) is session)
        finally:
            if _sessions.get(viewer) is session:
                del _sessions[viewer]
            session.close()

    async with _turn(context):
        comparison = await asyncio.to_thread(begin)
        session = _sessions[viewer] = _Session(comparison)
        described = await asyncio.to_thread(comparison.describe)
        session.watcher = asyncio.create_task(watch(session))
        return described


@contextmanager
def _comparison(context: ViewerContext) -> Iterator[OpenComparison]:
    if session := _sessions.get(context.viewer):
        with session.lock:
            if session.comparison:
                yield session.comparison
                return
    raise InputError("No comparison is open.")

"""A viewer's inquiry into a thread. It ends when the viewer says so, starts another, or leaves."""

import asyncio
import threading

from agentlife.sim.host.connection import ClientConnection
from agentlife.sim.host.context import ViewerContext
from agentlife.sim.protocol import story
from agentlife.sim.service.anyway import OpenInquiry
from agentlife.worldmaps.errors import InputError

_RUN_SECONDS = 0.25


class _Session:
    def __init__(self, inquiry: OpenInquiry) -> None:
        self.inquiry = inquiry
        self.lock = threading.Lock()
        self.watcher: asyncio.Task[None] | None = None


_sessions: dict[ClientConnection, _Session] = {}


async def try_without(context: ViewerContext, request: story.TryWithout) -> story.Verdict:
    viewer = context.viewer

    async def watch() -> None:
        try:
            await context.wait_while(lambda: _sessions.get(viewer) is session)
        finally:
            if _sessions.get(viewer) is session:
                del _sessions[viewer]
            with session.lock:
                session.inquiry.close()

    session = _sessions[viewer] = _Session(await asyncio.to_thread(OpenInquiry, context, request))
    session.watcher = asyncio.create_task(watch())
    return session.inquiry.describe()


def try_on(context: ViewerContext, request: story.TryOn) -> story.Verdict:
    if (session := _sessions.get(context.viewer)) is None:
        raise InputError("Nothing is being tried.")
    with session.lock:
        return session.inquiry.run_on(_RUN_SECONDS)


async def stop_trying(context: ViewerContext, request: story.StopTrying) -> bool:
    return _sessions.pop(context.viewer, None) is not None

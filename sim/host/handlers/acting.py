"""A program's moves in a live run."""

import asyncio
import math

from agentlife.sim.host.context import ViewerContext
from agentlife.sim.minds.outside.observation import Observation
from agentlife.sim.protocol.acting import Act, Advance, Say
from agentlife.sim.protocol.errors import HostError
from agentlife.sim.service.acting import Order

_POLL_SECONDS = 0.02
_LONGEST_DRIVE_MINUTES = 24 * 60


async def act(context: ViewerContext, request: Act) -> Observation:
    return await _move(context, request)


async def say(context: ViewerContext, request: Say) -> Observation:
    return await _move(context, request)


async def advance(context: ViewerContext, request: Advance) -> bool:
    host, playback, viewer = context.host, context.host.playback, context.viewer
    if viewer.moving:
        viewer.moving.cancel()
        await asyncio.wait([viewer.moving])
    await host.players.release(viewer)
    state, was_paused = context.run.simulation.state, playback.paused
    ticks = max(1, math.ceil(60 * request.minutes / state.clock.tick_seconds))
    until = state.tick + ticks

    async def run_on() -> None:
        playback.run_on(ticks)
        while playback.seeking and not host.stopping:
            await asyncio.sleep(_POLL_SECONDS)
        if state.tick >= until:
            playback.pause(was_paused)

    viewer.moving = asyncio.create_task(run_on())
    await asyncio.wait([viewer.moving], timeout=request.wait)
    if playback.trouble:
        raise HostError(str(playback.trouble))
    await host.save()
    return state.tick >= until


async def _move(context: ViewerContext, request: Act | Say) -> Observation:
    host, viewer, run = context.host, context.viewer, context.run
    order = await host.sim_thread.call(lambda: Order(run, request))
    if viewer.moving:
        viewer.moving.cancel()
        await asyncio.wait([viewer.moving])
    await host.players.take(viewer, order.name)
    moving = viewer.moving = asyncio.create_task(_play_out(context, order, request.drive))
    await asyncio.wait([moving], timeout=request.wait)
    if moving.done() and not moving.cancelled():
        moving.result()
    await host.save()
    return await host.sim_thread.call(order.outcome)


async def _play_out(context: ViewerContext, order: Order, drive: bool) -> None:
    host, playback = context.host, context.host.playback
    if drive := drive and playback.paused:
        playback.run_on(context.run.simulation.state.clock.ticks(_LONGEST_DRIVE_MINUTES))

    def over() -> bool:
        return order.play() and (not playback.seeking or order.turn_is_due())

    try:
        while context.viewer.playing == order.name and not host.stopping:
            if await host.sim_thread.call(over):
                return
            if drive and playback.trouble:
                raise HostError(str(playback.trouble))
            await asyncio.sleep(_POLL_SECONDS)
    finally:
        if drive and playback.seeking:
            playback.pause(True)

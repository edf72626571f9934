"""The clock, the view, god commands, and leaving."""

import asyncio

from agentlife.sim.history.replay import state_at
from agentlife.sim.host.connection import Past
from agentlife.sim.host.context import ViewerContext
from agentlife.sim.host.sim_thread import CommittedFrame
from agentlife.sim.protocol import control
from agentlife.sim.protocol.frame_builder import frame_of
from agentlife.sim.protocol.frames import SPEEDS, LogLine, Speed
from agentlife.sim.runner.focus import FOLLOWED
from agentlife.sim.service.control import give, verb_and_rest
from agentlife.sim.service.log import FIRST_LINES, lines_between

# Full speed on a model is as fast as the model; this is what the default concurrency manages.
_FASTEST_SIMULATED_HOURS = 24 * 30


async def pause(context: ViewerContext, request: control.Pause) -> bool:
    playback = context.host.playback
    moving = not playback.paused or playback.seeking
    paused = moving if request.paused is None else request.paused
    playback.pause(paused)
    if paused:
        await playback.settled()
        await context.host.publish()
    return paused


async def step_tick(context: ViewerContext, request: control.StepTick) -> None:
    await context.host.playback.step()


async def next_event(context: ViewerContext, request: control.NextEvent) -> None:
    await context.host.playback.next_event(request.agent)


async def next_consequence(context: ViewerContext, request: control.NextConsequence) -> None:
    await context.host.playback.next_consequence()


async def next_beat(context: ViewerContext, request: control.NextBeat) -> None:
    await context.host.playback.next_beat()


async def direct(context: ViewerContext, request: control.Direct) -> bool:
    playback = context.host.playback
    playback.direct(not playback.directed)
    return playback.directed


async def set_speed(context: ViewerContext, request: control.SetSpeed) -> Speed:
    playback = context.host.playback
    index = SPEEDS.index(request.speed or playback.pace.speed) + request.by
    playback.set_speed(SPEEDS[max(0, min(index, len(SPEEDS) - 1))])
    return playback.pace.speed


async def follow(context: ViewerContext, request: control.Follow) -> None:
    host, viewer, run = context.host, context.viewer, context.run
    viewer.following, viewer.selected = request.agent, request.selected or request.agent
    names = {each.selected for each in host.viewers if each.selected}
    if names and run.model.serves != "everyone":
        await host.sim_thread.call(lambda: run.simulation.focus_on(FOLLOWED, names))


async def command(context: ViewerContext, request: control.Command) -> tuple[LogLine, ...]:
    host, viewer = context.host, context.viewer
    verb, rest = verb_and_rest(request.text)
    if verb == "play" and rest is not None and viewer in host.viewers:
        return await host.players.take(viewer, rest)
    lines = await host.change(lambda: give(context, request.text))
    await host.players.review()
    return lines


async def view_tick(context: ViewerContext, request: control.ViewTick) -> int:
    host, viewer, journal = context.host, context.viewer, context.run.journal

    def look_up(tick: int, earlier: Past | None) -> tuple[Past, list[LogLine], bool]:
        state = state_at(journal, tick)
        shown = earlier.committed if earlier else host.committed
        committed = CommittedFrame(frame_of(state, shown.frame), journal.seq_at(tick))
        onward = earlier is not None and shown.seq <= committed.seq
        lines = lines_between(journal, shown.seq if onward else 0, committed.seq, FIRST_LINES)
        return Past(state, committed), lines, not onward or len(lines) == FIRST_LINES

    async with viewer.travelling:
        if request.tick is None:
            if viewer.past:
                viewer.past = None
                host.rewrite_log(viewer)
            return host.committed.frame.tick
        await host.save()
        tick = max(0, min(request.tick, journal.tick))
        viewer.past, lines, reset = await asyncio.to_thread(look_up, tick, viewer.past)
        viewer.log(lines, reset)
        return tick


async def detach(context: ViewerContext, request: control.Detach) -> str:
    host, run, playback = context.host, context.run, context.host.playback
    host.detached = True
    await host.save()
    state = "stays open, paused" if playback.paused else "goes on without you"
    lines = [
        f"{run.name} {state}. `agentlife-tui {run.handle}` attaches, "
        f"and `agentlife-tui stop {run.handle}` stops it."
    ]
    if run.model_name:
        frame = host.committed.frame
        hours = min(playback.pace.rate * frame.scene.clock.tick_seconds, _FASTEST_SIMULATED_HOURS)
        cost = run.gateway.hourly_cost(len(frame.agents), hours, frame.scene.language)
        lines.append(f"{run.model_name}: {cost}")
    return "\n".join(lines)


async def quit_run(context: ViewerContext, request: control.Quit) -> bool:
    host = context.host
    await host.players.release(context.viewer)
    await host.save()
    others = [viewer for viewer in host.viewers if viewer is not context.viewer]
    if not request.everyone and (others or host.headless):
        return False
    host.stop()
    return True

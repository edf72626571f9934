"""The clock, the view, god commands, and leaving."""

from __future__ import annotations

import asyncio
import os
from contextlib import chdir, nullcontext

from agentlife.sim.engine import commands
from agentlife.sim.engine.commands import parser
from agentlife.sim.history.replay import state_at
from agentlife.sim.host.connection import Past
from agentlife.sim.host.context import Context, handles
from agentlife.sim.host.sim_thread import FIRST_LINES, MOST_LINES, CommittedFrame, lines_between
from agentlife.sim.protocol import control
from agentlife.sim.protocol.frame_builder import frame_of
from agentlife.sim.protocol.frames import SPEEDS, LogLine, Speed
from agentlife.sim.world.events import Event
from agentlife.worldmaps.text import normalize

# Full speed on a model is as fast as the model; this is what the default concurrency manages.
_FASTEST_SIMULATED_HOURS = 24 * 30


@handles(control.Pause)
async def pause(context: Context, request: control.Pause) -> bool:
    conductor = context.host.playback
    moving = not conductor.paused or conductor.seeking
    paused = moving if request.paused is None else request.paused
    conductor.pause(paused)
    if paused:
        await conductor.settled()
        await context.host.publish()
    return paused


@handles(control.StepTick)
async def step_tick(context: Context, request: control.StepTick) -> None:
    await context.host.playback.step()


@handles(control.NextEvent)
async def next_event(context: Context, request: control.NextEvent) -> None:
    await context.host.playback.next_event(request.agent)


@handles(control.NextConsequence)
async def next_consequence(context: Context, request: control.NextConsequence) -> None:
    await context.host.playback.next_consequence()


@handles(control.SetSpeed)
async def set_speed(context: Context, request: control.SetSpeed) -> Speed:
    conductor = context.host.playback
    index = SPEEDS.index(request.speed or conductor.pace.speed) + request.by
    conductor.set_speed(SPEEDS[max(0, min(index, len(SPEEDS) - 1))])
    return conductor.pace.speed


@handles(control.Follow)
async def follow(context: Context, request: control.Follow) -> None:
    context.viewer.following = request.agent


@handles(control.Command)
async def command(context: Context, request: control.Command) -> tuple[LogLine, ...]:
    host, viewer = context.host, context.viewer
    typed = parser.split(request.text[:1000])
    verb = normalize(parser.text_of(typed[:1]))
    if verb == "play" and typed[1:] and viewer in host.viewers:
        return await host.seats.take(viewer, parser.text_of(typed[1:]))

    def give() -> list[Event]:
        # A command may name a file, which is then where the terminal that gave it would look.
        with (
            chdir(viewer.folder)
            if verb == "add" and os.path.isdir(viewer.folder)
            else nullcontext()
        ):
            return context.run.simulation.command(request.text)

    lines = await host.change(give)
    await host.seats.review()
    return lines


@handles(control.Complete)
async def complete(context: Context, request: control.Complete) -> tuple[str, ...]:
    simulation = context.run.simulation
    return tuple(
        await context.host.sim_thread.call(
            lambda: commands.complete(simulation.state, request.line)
        )
    )


@handles(control.ListVerbs)
async def list_verbs(context: Context, request: control.ListVerbs) -> tuple[control.VerbHelp, ...]:
    return tuple(control.VerbHelp(verb.name, verb.usage, verb.help) for verb in commands.VERBS)


@handles(control.OlderLog)
def older_log(context: Context, request: control.OlderLog) -> tuple[LogLine, ...]:
    count = max(0, min(request.count, MOST_LINES))
    return tuple(lines_between(context.run.journal, 0, request.before - 1, count))


@handles(control.ViewTick)
async def view_tick(context: Context, request: control.ViewTick) -> int:
    host, viewer, journal = context.host, context.viewer, context.run.journal

    def look_up(tick: int, earlier: Past | None) -> tuple[Past, list[LogLine], bool]:
        state = state_at(journal, tick)
        shown = earlier.picture if earlier else host.picture
        picture = CommittedFrame(frame_of(state, shown.frame), journal.seq_at(tick))
        onward = earlier is not None and shown.seq <= picture.seq
        lines = lines_between(journal, shown.seq if onward else 0, picture.seq, FIRST_LINES)
        return Past(state, picture), lines, not onward or len(lines) == FIRST_LINES

    async with viewer.travelling:
        if request.tick is None:
            if viewer.past:
                viewer.past = None
                host.rewrite_log(viewer)
            return host.picture.frame.tick
        await host.save()
        tick = max(0, min(request.tick, journal.tick))
        viewer.past, lines, reset = await asyncio.to_thread(look_up, tick, viewer.past)
        viewer.log(lines, reset)
        return tick


@handles(control.Detach)
async def detach(context: Context, request: control.Detach) -> str:
    host, run, conductor = context.host, context.run, context.host.playback
    host.detached = True
    await host.save()
    state = "stays open, paused" if conductor.paused else "goes on without you"
    lines = [
        f"{run.name} {state}. `agentlife-tui {run.handle}` attaches, "
        f"and `agentlife-tui stop {run.handle}` stops it."
    ]
    if run.model_name:
        frame = host.picture.frame
        hours = min(conductor.pace.rate * frame.scene.clock.tick_seconds, _FASTEST_SIMULATED_HOURS)
        cost = run.gateway.hourly_cost(len(frame.agents), hours, frame.scene.language)
        lines.append(f"{run.model_name}: {cost}")
    return "\n".join(lines)


@handles(control.Quit)
async def quit_run(context: Context, request: control.Quit) -> bool:
    host = context.host
    await host.seats.release(context.viewer)
    await host.save()
    others = [viewer for viewer in host.viewers if viewer is not context.viewer]
    if not request.everyone and (others or host.headless):
        return False
    host.stop()
    return True

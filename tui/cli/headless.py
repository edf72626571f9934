"""`run`: a host in this process, with a progress bar in place of the screen."""

import asyncio
import os
import sys
import time

import click

from agentlife.sim.host.host import Host
from agentlife.sim.host.process import adopt
from agentlife.sim.runs.open import open_run
from agentlife.sim.runs.options import Options
from agentlife.tui.cli.output import say

_BAR_CELLS = 20
_QUIET_SECONDS = 15  # between progress lines where there is no terminal


def run_headless(target: str, options: Options, seconds: int) -> None:
    run = open_run(target, options, may_post=True, held=True)
    state, began = run.simulation.state, time.monotonic()
    first, until = state.tick, state.tick - (-seconds // state.clock.tick_seconds)
    try:
        run.release_players()
        say(f"{'Resuming' if run.resumed else 'Starting'} {run.name}. {run.introduction()}")
        run.warm_up()
        for status in run.plugin_manager.statuses():
            # A lost network and a plugin that is set aside have notices of their own.
            if not status.ok and status.state != "offline" and status.source != "plugin":
                say(f"{status.source}: {status.state}, {status.detail}")
    except BaseException:
        run.close()
        raise
    meter, reason = asyncio.run(_host(Host(run, until=until), first, until))
    state = run.simulation.state
    say(
        f"{state.name}: tick {state.tick}, {state.clock.time(state.tick):%a %Y-%m-%d %H:%M}, "
        f"after {time.monotonic() - began:.1f} s.{meter} Watch it with: agentlife-tui {run.handle}"
    )
    click.echo(run.folder)
    if reason:
        raise click.ClickException(f"{reason}\nTo carry on: agentlife-tui run {run.handle}")


async def _host(host: Host, first: int, until: int) -> tuple[str, str]:
    """Returns the last meter reading, and why the run stopped short."""
    meter = ""

    def read_meter() -> None:
        nonlocal meter
        if host.run.model_name:
            reading = host.run.gateway.meter()
            meter = f" {reading.brief}."
            if reading.fallbacks:
                answers = f"{reading.fallbacks} unusable answer{'s' * (reading.fallbacks != 1)}"
                meter += f" The built-in mind stood in for {answers}."

    host.on_notice, host.on_stop = say, read_meter
    adopt(host)
    await host.open()
    progress = asyncio.create_task(_show_progress(host, first, until))
    try:
        await host.serve()
    finally:
        progress.cancel()
        await asyncio.wait([progress])
    return meter, host.reason


async def _show_progress(host: Host, first: int, until: int) -> None:
    run, terminal = host.run, sys.stderr.isatty()
    if not terminal and not run.embedder.ready():
        say(run.embedder.status())
    while True:
        await asyncio.sleep(0.2 if terminal else _QUIET_SECONDS)
        if host.stopping:
            return
        state = run.simulation.state
        share = (state.tick - first) / max(until - first, 1)
        notes = [run.embedder.status()]
        if run.model_name:
            notes.append(run.gateway.meter().brief)
            if retry := next((call for call in run.gateway.in_flight() if call.retry_in), None):
                notes.append(f"{retry.trouble}, trying again in {retry.retry_in:.0f} s")
        line = f"{share:4.0%}  {state.clock.time(state.tick):%a %H:%M}  "
        line += "  ".join(filter(None, notes))
        if terminal:
            bar = ("#" * int(share * _BAR_CELLS)).ljust(_BAR_CELLS, "-")
            width = os.get_terminal_size(2).columns or 80
            click.echo("\r" + f"[{bar}] {line}"[: width - 1] + "\x1b[K", nl=False, err=True)
        else:
            say(line.strip())

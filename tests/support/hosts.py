"""Hosts for tests: in this process, or through the real command."""

import asyncio
import json
import subprocess
import sys
import time
from contextlib import asynccontextmanager
from pathlib import Path

from agentlife.sim.host.host import Host
from agentlife.sim.host.launch import reach
from agentlife.sim.host.seen import mark_seen
from agentlife.sim.runs.open import open_run
from agentlife.sim.runs.options import Options

COMMAND = (sys.executable, "-P", "-m", "agentlife.tui.cli")
PATIENCE = 120


class LiveHost:
    def __init__(self, host, serving):
        self.host = host
        self.run = host.run
        self.folder = host.run.folder
        self.serving = serving
        self.clients = []

    async def connect(self, watch=True):
        client = await reach(self.folder, watch=watch)
        self.clients.append(client)
        if watch:
            await client.first_frame()
        return client

    async def stopped(self):
        await asyncio.wait_for(asyncio.shield(self.serving), PATIENCE)


@asynccontextmanager
async def live_host(world="studio", paused=True, speed="1", seen=True, **options):
    """A host on this loop. `world` is a WORLD, a RUN or a World; `options` are Options' fields.

    Without `seen`, a viewer is first told what has happened so far.
    """
    run = open_run(world, Options(**options), held=True)
    run.release_players()
    if seen:
        mark_seen(run.journal, run.journal.tick)
    host = Host(run, paused=paused, speed=speed)
    await host.open()
    live = LiveHost(host, asyncio.create_task(host.serve()))
    try:
        yield live
    finally:
        host.stop()
        await live.stopped()
        for client in live.clients:
            await client.close()


async def until(condition):
    """Wait until `condition()` gives something true, and return that."""
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never came about"
        await asyncio.sleep(0.01)
    return found


def wait_until(condition):
    return asyncio.run(until(condition))


def cli(*args):
    """Run a command in this process. Not for `run`, which takes over signals and logging."""
    from click.testing import CliRunner

    from agentlife.tui.cli.main import main

    return CliRunner().invoke(main, [str(arg) for arg in args], catch_exceptions=False)


def command(*args, **how):
    """Run the real command."""
    argv = [*COMMAND, *map(str, args)]
    return subprocess.run(argv, capture_output=True, text=True, timeout=280, **how)


def state_of(run, *args):
    return json.loads(cli("state", run, "--json", *args).stdout)


def saved_run(world="studio", ticks=0, **options) -> Path:
    with open_run(world, Options(**options)) as run:
        for _ in range(ticks):
            run.simulation.step()
    return run.folder

"""The host as a process of its own. `launch` starts it, and is the other end of its pipes."""

import asyncio
import os
import sys
from contextlib import suppress

import msgspec

from agentlife.sim.host.host import Host
from agentlife.sim.host.launch import Order, Outcome
from agentlife.sim.host.process import adopt
from agentlife.sim.runs.lock import AlreadyLive
from agentlife.sim.runs.opening import open_run
from agentlife.worldmaps.errors import InputError


async def main() -> None:
    # Whatever a plugin prints must not reach the launcher's pipe.
    launcher = os.dup(1)
    os.dup2(2, 1)

    def report(outcome: Outcome) -> None:
        with suppress(OSError), open(launcher, "wb") as pipe:
            pipe.write(msgspec.json.encode(outcome) + b"\n")

    try:
        host = await _start(msgspec.json.decode(sys.stdin.buffer.readline(), type=Order))
    except InputError as error:
        report(Outcome("taken" if isinstance(error, AlreadyLive) else "refused", str(error)))
        return
    except Exception as error:
        report(Outcome("failed", f"The host could not start: {type(error).__name__}: {error}"))
        return
    report(Outcome("listening", str(host.run.folder)))
    loop = asyncio.get_running_loop()

    def launcher_gone() -> None:
        loop.remove_reader(0)
        host.stop_if_deserted()

    loop.add_reader(0, launcher_gone)
    await host.serve()


async def _start(order: Order) -> Host:
    options = order.options
    run = open_run(order.target, options, may_post=True, held=True)
    run.release_players()
    # Nobody has just asked for this model, so it waits for a key press before it spends.
    unasked = run.resumed and run.costs_money and "name" not in options.model
    host = Host(run, paused=options.paused or unasked, speed=run.settings.speed)
    if run.model.name:
        host.notify(run.introduction() + (" Press space to go on." if unasked else ""))
    adopt(host)
    await host.open()
    return host


asyncio.new_event_loop().run_until_complete(main())
os._exit(0)  # all is saved, and a thread that waits on a slow server must not keep this alive

"""A host as a process: its start, its log file, and an orderly end on any signal."""

import asyncio
import logging
import os
import signal
import sys
from contextlib import suppress
from logging.handlers import RotatingFileHandler

import msgspec

from agentlife.sim.history.journal import JournalFull
from agentlife.sim.host.host import Host
from agentlife.sim.host.launch import LaunchRequest, LaunchResult
from agentlife.sim.host.live import LOG_FILE
from agentlife.sim.runs.lock import AlreadyLive
from agentlife.sim.runs.open import open_run
from agentlife.worldmaps.errors import InputError

LOG_BYTES = 256 * 1024


def adopt(host: Host) -> None:
    handler = RotatingFileHandler(host.run.folder / LOG_FILE, "a", LOG_BYTES, 1, "utf-8", True)
    logging.basicConfig(
        handlers=[handler], format="%(asctime)s %(levelname)s %(name)s: %(message)s", force=True
    )
    logging.captureWarnings(True)
    logging.raiseExceptions = False  # a full disk is reported elsewhere
    loop = asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            loop.add_signal_handler(number, host.stop)


async def serve_launch() -> None:
    """Be the host that `launch` started, at the other end of its pipes."""
    # Whatever a plugin prints must not reach the launcher's pipe.
    launcher = os.dup(1)
    os.dup2(2, 1)

    def report(outcome: LaunchResult) -> None:
        with suppress(OSError), open(launcher, "wb") as pipe:
            pipe.write(msgspec.json.encode(outcome) + b"\n")

    try:
        host = await _start(msgspec.json.decode(sys.stdin.buffer.readline(), type=LaunchRequest))
    except AlreadyLive as error:
        report(LaunchResult("taken", str(error.folder)))
        return
    except InputError as error:
        report(LaunchResult("refused", str(error)))
        return
    except JournalFull as error:
        report(LaunchResult("failed", str(error)))
        return
    except Exception as error:
        report(LaunchResult("failed", f"The host could not start: {type(error).__name__}: {error}"))
        return
    report(LaunchResult("listening", str(host.run.folder)))
    loop = asyncio.get_running_loop()

    def launcher_gone() -> None:
        loop.remove_reader(0)
        host.stop_if_deserted()

    loop.add_reader(0, launcher_gone)
    await host.serve()


async def _start(request: LaunchRequest) -> Host:
    options = request.options
    run = open_run(request.target, options, may_post=True, held=True)
    run.release_players()
    # Nobody has just asked for this model, so it waits for a key press before it spends.
    unasked = run.resumed and run.costs_money and "name" not in options.model
    host = Host(run, paused=options.paused or unasked, speed=run.settings.speed)
    if run.mind_name:
        host.notify(run.introduction() + (" Press space to go on." if unasked else ""))
    adopt(host)
    await host.open()
    return host

"""The host as a process of its own."""

import asyncio
import os
import shutil
import signal
from pathlib import Path

import psutil
import pytest

from agentlife.sim.host.launch import Opening, stop
from agentlife.sim.host.spawn import spawn_host
from agentlife.sim.protocol import control
from agentlife.sim.protocol.errors import HostGone
from agentlife.sim.runs.lock import holder
from agentlife.sim.runs.open import open_run
from agentlife.sim.runs.options import Options
from agentlife.sim.runs.registry import list_runs, run_folders
from agentlife.worldmaps.errors import InputError
from tests.support.hosts import saved_run, state_of, until


@pytest.fixture(autouse=True)
async def no_host_left():
    yield
    for folder in run_folders().values():
        await stop(folder)


async def test_a_killed_host_loses_nothing_shown_and_can_be_resumed():
    opening = Opening("studio", Options(speed="full"))
    client = await opening.connect()
    first = holder(opening.folder)
    assert Path(first.socket).stat().st_mode & 0o077 == 0
    await until(lambda: client.frame.tick > 100)
    os.kill(first.pid, signal.SIGKILL)
    with pytest.raises(HostGone) as gone:
        async for _ in client.frames():
            pass
    assert not gone.value.orderly and Path(first.socket).exists()

    again = await Opening(None, Options(paused=True)).connect()
    assert again.frame.tick >= client.frame.tick
    second = holder(opening.folder)
    await again.close()
    await until(lambda: not psutil.pid_exists(second.pid))
    assert not Path(second.socket).exists()


async def test_two_terminals_opening_one_run_share_a_host():
    folder = saved_run(ticks=3)
    openings = [Opening(folder.name, Options(paused=True)) for _ in range(2)]
    first, second = await asyncio.gather(*(opening.connect() for opening in openings))
    await first.ask(control.StepTick())
    await until(lambda: second.frame.tick == 4)
    with pytest.raises(InputError, match="seed 0"):
        await Opening(folder, Options(seed=5)).connect()
    os.kill(holder(folder).pid, signal.SIGTERM)
    await until(lambda: holder(folder) is None)
    assert state_of(folder)["tick"] == 4


async def test_a_bad_worldmap_comes_back_as_its_message(tmp_path):
    (tmp_path / "bad.toml").write_text('format = 1\nname = "Unclosed\n')
    with pytest.raises(InputError, match=r"bad\.toml, line 2"):
        await Opening(tmp_path / "bad.toml").connect()
    assert list_runs() == []


async def test_a_host_that_nobody_attaches_to_ends():
    before = set(psutil.Process().children())
    opening = Opening(saved_run())
    (host,) = set(psutil.Process().children()) - before
    opening.close()
    await until(lambda: not host.is_running())


async def test_a_detached_host_ends_when_its_folder_is_deleted():
    opening = Opening("studio", Options(paused=True))
    client = await opening.connect()
    host = psutil.Process(holder(opening.folder).pid)
    await client.ask(control.Detach())
    await client.close()
    shutil.rmtree(opening.folder)
    await until(lambda: not host.is_running())


async def test_a_bare_start_attaches_to_a_run_that_came_up_meanwhile():
    late = Opening(None, process=(process := spawn_host()))
    host = psutil.Process(process.pid)
    host.suspend()
    try:
        first = await Opening("house", Options(paused=True)).connect()
    finally:
        host.resume()
    second = await late.connect()
    assert second.frame.status.folder == first.frame.status.folder


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs Linux")
async def test_a_disk_that_really_takes_no_more_pauses_the_run_and_harms_nothing():
    opening = Opening("house", Options(speed="full"))
    client = await opening.connect()
    host = psutil.Process(holder(opening.folder).pid)
    limits = host.rlimit(psutil.RLIMIT_FSIZE)
    host.rlimit(psutil.RLIMIT_FSIZE, (4096, limits[1]))
    await until(lambda: "full" in client.frame.status.halt)
    shown = client.frame.tick
    assert client.frame.status.paused and state_of(opening.folder)["tick"] == shown
    host.rlimit(psutil.RLIMIT_FSIZE, limits)
    await client.ask(control.StepTick())
    assert client.frame.tick > shown and not client.frame.status.halt
    await stop(opening.folder)
    saved = state_of(opening.folder)
    assert saved["hash"] == state_of(saved_run("house", ticks=saved["tick"]))["hash"]


async def test_a_resumed_run_on_a_paid_model_says_so_before_it_spends():
    open_run("studio", Options(model={"name": "openai/gpt-4o-mini"}), held=True).close()
    client = await Opening().connect()
    frame = await anext(client.frames())
    assert frame.status.paused and frame.status.meter.calls == 0
    assert any("gpt-4o-mini" in notice and "$" in notice for notice in frame.notices)
    other = await Opening(None, Options(model={"budget": "$7"})).connect()
    assert other.frame.status.meter.cap_dollars == 7 and other.frame.status.paused

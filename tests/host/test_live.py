"""A live host, as its viewers see it."""

import asyncio
import socket

import pytest

from agentlife.sim.history.journal import Journal, JournalFull
from agentlife.sim.history.replay import state_at
from agentlife.sim.protocol import control, wire
from agentlife.sim.protocol.errors import HostError, HostGone
from agentlife.sim.protocol.frame_builder import frame_of, log_lines
from agentlife.sim.protocol.request import Request
from agentlife.sim.runs.lock import holder
from agentlife.worldmaps.errors import InputError
from tests.support.hosts import live_host, saved_run, state_of, until


def collect_log(client):
    """The log as a screen would hold it."""
    lines = []

    async def read():
        async for frame in client.frames():
            lines[:] = [*([] if frame.log_reset else lines), *frame.log]

    client.reading = asyncio.create_task(read())
    client.reading.add_done_callback(lambda task: task.cancelled() or task.exception())
    return lines


async def run_to(client, tick):
    await client.ask(control.SetSpeed("full"))
    await client.ask(control.Pause(False))
    await until(lambda: client.frame.tick >= tick)
    await client.ask(control.Pause(True))


async def test_a_step_is_one_tick_and_a_pause_sends_nothing():
    async with live_host() as host:
        client = await host.connect()
        await asyncio.gather(*(client.ask(control.StepTick()) for _ in range(5)))
        frame = client.frame
        assert frame.tick == 5 and frame.status.paused
        await host.host.pulse()
        await client.ask(control.ListVerbs())
        assert client.frame is frame


async def test_the_scheduler_moves_the_world_at_each_speed():
    async with live_host(paused=False) as host:
        client = await host.connect()
        await until(lambda: client.frame.tick >= 3)
        assert await client.ask(control.SetSpeed(by=1)) == "2"
        assert await client.ask(control.SetSpeed(by=-99)) == "real"
        assert await client.ask(control.SetSpeed(by=99)) == "full"
        await until(lambda: client.frame.tick >= 300)
        assert await client.ask(control.Pause()) is True


async def test_the_clock_hurries_through_the_night():
    with_sleeper = saved_run(ticks=20 * 360)
    async with live_host(with_sleeper, paused=False) as host:
        client = await host.connect()
        await until(lambda: client.frame.status.hurrying)
        assert all(agent.asleep for agent in client.frame.agents.values())
        await client.ask(control.Command(f"set {client.frame.status.following} energy 100"))
        await until(lambda: not client.frame.status.hurrying)


async def test_whatever_is_shown_is_already_saved():
    async with live_host("house", paused=False, speed="full") as host:
        client = await host.connect()
        with Journal.open(host.folder, readonly=True) as journal:
            async for frame in client.frames():
                assert frame.tick <= journal.tick
                assert all(line.seq <= journal.seq for line in frame.log)
                if frame.tick > 500:
                    break
            assert frame.agents == frame_of(state_at(journal, frame.tick)).agents


async def test_several_viewers_see_one_world_and_every_line_once():
    async with live_host("house") as host:
        first, second = await host.connect(), await host.connect()
        logs = collect_log(first), collect_log(second)
        await run_to(first, 200)
        done = await second.ask(control.Command("remove tv"))
        assert done[0].kind == "god"
        expected = log_lines(host.run.journal.events())
        await until(lambda: logs[0] == logs[1] == expected)
        assert first.frame.scene == second.frame.scene == frame_of(host.run.simulation.state).scene
        assert first.frame.status.viewers == 2
        older = await first.ask(control.OlderLog(expected[10].seq, 4))
        assert list(older) == expected[6:10]


async def test_next_event_stops_on_something_worth_reading():
    async with live_host() as host:
        client = await host.connect()
        for _ in range(6):
            before = client.frame.tick
            await client.ask(control.NextEvent())
            events = [event for _, event in host.run.journal.events() if event.tick > before]
            assert {event.tick for event in events if event.prominence} == {client.frame.tick}
            assert client.frame.status.paused and not client.frame.status.seeking


async def test_one_request_runs_on_to_the_consequence():
    async with live_host() as host:
        client = await host.connect()
        with pytest.raises(InputError, match="no god command"):
            await client.ask(control.NextConsequence())
        await client.ask(control.Command("remove bed"))
        await client.ask(control.NextConsequence())
        noticed = [event for _, event in host.run.journal.events(kinds=["noticed"])]
        assert noticed and client.frame.status.paused
        assert noticed[0].tick in (0, client.frame.tick)
        for _ in range(4):
            await client.ask(control.NextConsequence())
            if any(agent.action == "nap" for agent in client.frame.agents.values()):
                return
        pytest.fail("it never stopped at the night on the sofa")


async def test_one_viewer_looks_back_while_another_stays():
    async with live_host("house") as host:
        looker, other = await host.connect(), await host.connect()
        log = collect_log(looker)
        await run_to(looker, 300)
        head = looker.frame.tick
        for tick in (100, 130, 20):
            assert await looker.ask(control.ViewTick(tick)) == tick
            assert looker.frame.agents == frame_of(state_at(host.run.journal, tick)).agents
            expected = log_lines(host.run.journal.events(until_tick=tick))
            await until(lambda: log == expected)  # noqa: B023
        assert looker.frame.status.past and looker.frame.status.head == head
        assert other.frame.tick == head and not other.frame.status.past
        await looker.ask(control.ViewTick(None))
        assert looker.frame.agents == other.frame.agents


async def test_a_viewer_that_stops_reading_holds_nobody_up():
    async with live_host("town") as host:
        client = await host.connect()
        with socket.socket(socket.AF_UNIX) as stalled:
            stalled.connect(holder(host.folder).socket)
            stalled.sendall(wire.encode(wire.Hello(wire.VERSION, watch=True)))
            await until(lambda: client.frame.status.viewers == 2)
            await client.ask(control.SetSpeed("full"))
            await client.ask(control.Pause(False))
            await until(lambda: host.host.viewers[1].stalled)
            tick = client.frame.tick
            await until(lambda: client.frame.tick > tick + 50)
        await until(lambda: client.frame.status.viewers == 1)


async def test_the_run_stops_with_its_last_viewer():
    async with live_host() as host:
        first, second, third = [await host.connect() for _ in range(3)]
        await first.ask(control.StepTick())
        assert await first.ask(control.Quit()) is False
        await first.close()
        await second.close()
        await until(lambda: third.frame.status.viewers == 1)
        await third.close()
        await host.stopped()
        assert holder(host.folder) is None and state_of(host.folder)["tick"] == 1


async def test_a_detached_run_goes_on_until_it_is_stopped():
    async with live_host(paused=False, speed="10") as host:
        client = await host.connect()
        assert "stop studio-1" in await client.ask(control.Detach())
        await client.close()
        left = host.run.journal.tick
        await until(lambda: host.run.journal.tick > left + 20)
        watcher, stopper = await host.connect(), await host.connect(watch=False)
        assert await stopper.ask(control.Quit(everyone=True))
        with pytest.raises(HostGone) as gone:
            async for _ in watcher.frames():
                pass
        assert gone.value.orderly


async def test_a_full_disk_pauses_and_shows_nothing_unsaved(monkeypatch):
    def full(tick):
        raise JournalFull("The disk is full.")

    async with live_host(paused=False, speed="10") as host:
        client = await host.connect()
        await until(lambda: client.frame.tick > 5)
        with monkeypatch.context() as patch:
            patch.setattr(host.run.journal, "commit", full)
            await until(lambda: "disk is full" in client.frame.status.halt)
            assert client.frame.status.paused and client.frame.tick <= host.run.journal.tick
        tick = client.frame.tick
        await client.ask(control.Pause(False))
        await until(lambda: client.frame.tick > tick + 30)
        assert not client.frame.status.halt
    tick = state_of(host.folder)["tick"]
    assert state_of(host.folder)["hash"] == state_of(saved_run(ticks=tick))["hash"]


class Unknown(Request[None], tag="test_live.Unknown"):
    pass


async def test_bad_requests_are_refused_and_the_host_goes_on():
    async with live_host() as host:
        client = await host.connect()
        with pytest.raises(InputError, match="juggle"):
            await client.ask(control.Command("juggle stove"))
        with pytest.raises(HostError, match="does not know"):
            await client.ask(Unknown())
        reader, writer = await asyncio.open_unix_connection(holder(host.folder).socket)
        writer.write(wire.encode(wire.Hello(wire.VERSION + 1, watch=True)))
        assert b"Another version" in await reader.read()
        writer.close()
        assert any("stove" in each for each in await client.ask(control.Complete("break st")))

"""A live run on a model: halts, budgets and changes of setting."""

import asyncio
from functools import partial

import pytest

from agentlife.sim.minds.llm import gateway
from agentlife.sim.protocol import control
from agentlife.sim.protocol.settings import RaiseBudget, UpdateSettings
from agentlife.sim.runs.config import read_config
from agentlife.sim.runs.open import open_run
from agentlife.worldmaps.errors import InputError
from tests.support.hosts import command, live_host, state_of, until
from tests.support.model_server import ModelServer

MODEL = {"name": "openai/stand-in"}


@pytest.fixture
def server(monkeypatch):
    """The stand-in model behind every run's gateway, with no HTTP in between."""
    server = ModelServer()
    monkeypatch.setattr(gateway, "Gateway", partial(gateway.Gateway, transport=server.transport))
    return server


async def test_a_wrong_key_pauses_and_a_corrected_one_goes_on(server):
    server.key = "the-right-key"
    async with live_host(paused=False, speed="full", model=MODEL) as host:
        client = await host.connect()
        status = await until(lambda: client.frame.status.halt and client.frame.status)
        assert status.paused and "key" in status.halt and not status.over_budget
        tick = client.frame.tick
        await client.ask(UpdateSettings(keys={"OPENAI_API_KEY": "the-right-key"}))
        await until(lambda: client.frame.tick > tick + 100)
        assert client.frame.status.mind == MODEL["name"] and client.frame.status.meter.calls
        assert await client.ask(UpdateSettings(keys={"OPENAI_API_KEY": "the-right-key"})) == ""
    assert not any(b"right-key" in f.read_bytes() for f in host.folder.rglob("*") if f.is_file())


async def test_the_cap_pauses_and_its_raise_outlasts_the_host(server):
    async with live_host(paused=False, speed="full", model=MODEL | {"budget": "6k"}) as host:
        client = await host.connect()
        await until(lambda: client.frame.status.over_budget)
        meter = client.frame.status.meter
        assert meter.tokens <= meter.cap_tokens == 6000
        await client.ask(RaiseBudget())
        await until(lambda: client.frame.status.meter.tokens > meter.tokens)
        cap = client.frame.status.meter.cap_tokens
        assert "an hour" in await client.ask(control.Detach())
    with open_run(host.folder, held=True) as run:
        assert run.gateway.meter().cap.amount == cap > 6000


async def test_a_paused_run_starts_no_call_and_a_slow_one_shows_who_thinks(server):
    server.status, server.retry_after = 429, 30
    async with live_host(speed="full", model=MODEL) as host:
        client = await host.connect()
        await asyncio.sleep(0.2)
        assert not host.run.gateway.in_flight()
        await client.ask(control.Pause(False))
        waits = await until(lambda: [t for t in client.frame.status.thinking if t.retry_at])
        assert waits[0].agent in client.frame.agents and waits[0].retry_at > waits[0].since
        assert await client.ask(control.Command("break stove"))


async def test_switching_minds_live_and_saving_the_choice(server):
    async with live_host(paused=False, speed="full") as host:
        client = await host.connect()
        with pytest.raises(InputError, match="depth"):
            await client.ask(UpdateSettings(MODEL | {"depth": 7}, save=True))
        assert "stand-in" in await client.ask(UpdateSettings(MODEL, save=True))
        await until(lambda: any(agent.mind == "llm" for agent in client.frame.agents.values()))
        assert read_config()["model"] == MODEL
        assert "built-in" in await client.ask(UpdateSettings({"name": None}))
        assert client.frame.status.meter is None


@pytest.mark.real
def test_run_exits_1_on_a_wrong_key_and_can_be_resumed(monkeypatch, tmp_path):
    folder = tmp_path / "run"
    with ModelServer(key="right") as server:
        monkeypatch.setenv("OPENAI_API_KEY", "wrong")
        model = ("--model", server.model, "--api-base", server.url)
        refused = command("run", "studio", "--hours", 1, "--run-dir", folder, *model)
        assert refused.returncode == 1 and "key" in refused.stderr
        tick = state_of(folder)["tick"]
        monkeypatch.setenv("OPENAI_API_KEY", "right")
        resumed = command("run", folder, "--hours", 1)
        assert resumed.returncode == 0 and server.model in resumed.stderr
    assert state_of(folder)["tick"] == tick + 360

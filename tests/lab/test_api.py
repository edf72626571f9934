import json
import re
from pathlib import Path

import pytest

from agentlife.sim import api
from agentlife.sim.engine.engine import Engine
from tests.support.hosts import cli, state_of


def test_the_example_in_the_manual(capsys):
    page = (Path(__file__).parents[2] / "docs/python-api.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], {})
    whole, bedless, answer, *actions, doing = capsys.readouterr().out.splitlines()
    assert re.fullmatch(r"studio-1 slept [1-9][\d.]+ napped .*", whole)
    assert re.fullmatch(r"\S+ slept 0 napped [1-9][\d.]+", bedless)
    assert "bed" in answer
    assert len(actions) == 3 and doing.startswith("Mira is")


def test_records_are_those_of_the_log():
    with api.load("studio") as world:
        world.step(minutes=30)
        world.step()
        caused = world.command("break stove")
        assert (world.tick, caused[0]["command"]) == (181, "break stove")
        assert world.events(since=181)[-len(caused) :] == caused == world.events()[-len(caused) :]
        assert world.events("god") == caused[:1]
        logged = cli("log", world.name, "--json").stdout.splitlines()
        assert world.events() == [json.loads(line) for line in logged]


def test_why_and_memories_now_and_in_the_past():
    with api.load("studio") as world:
        world.step(hours=2)
        started, before = world.events("action_started")[-1], world.tick
        explained = world.why(started["seq"])
        assert (explained["agent"], explained["thought"]) == ("Mira", started["thought"])
        assert explained["reasons"]["mind"] == "builtin" and explained["reasons"]["weighed"]
        assert explained == json.loads(json.dumps(explained))
        doing = world.why("mira")["entry"]
        world.step()
        world.command('whisper Mira "A zeppelin has landed in the garden."')
        world.step(hours=2)
        assert world.why("Mira", tick=before)["entry"] == doing != world.why("Mira")["entry"]
        for by in ("word", "meaning"):
            assert "zeppelin" in world.memories("Mira", "zeppelin", by=by)[0]["text"]
        assert world.memories("Mira", "zeppelin", tick=before) == []
        ticks = [memory["tick"] for memory in world.memories("Mira", count=3)]
        assert len(ticks) == 3 and ticks == sorted(ticks, reverse=True)


def test_news_is_traced_from_teller_to_hearer():
    with api.load("house") as world:
        world.step(days=1)
        told = next(
            event
            for event in world.events("remembered")
            if event["memory"]["origin"].partition("#")[0] not in ("", event["agent"])
        )
        first, *later = world.trace(told["memory"]["id"])
        assert (first["memory"], first["teller"]) == (told["memory"]["origin"], "")
        assert (later[0]["name"], later[0]["teller"]) == (told["agent"], first["name"])
        assert world.trace("House dinner")[0]["name"] == "Ines"


def test_state_and_diff_are_those_of_the_command_line():
    with api.load("studio") as world, world.fork() as other:
        other.command("break stove")
        for branch in (world, other):
            branch.step(hours=1)
        assert world.state() == state_of(world.name)
        assert world.state(tick=9) == state_of(world.name, "--tick", 9)
        printed = json.loads(cli("diff", world.name, other.name, "--json").stdout)
        assert world.diff(other) == world.diff(other.name) == printed
        assert list(world.diff(other, tick=1)["objects"].values()) == [["ok", "broken"]]


def test_a_fork_and_a_resumed_run_live_the_same_life():
    with api.load("house", seed=4) as world:
        world.step(hours=2)
        fork = world.fork(100)
    with fork, api.load(world.name) as resumed:
        resumed.step(hours=1)
        fork.step(resumed.tick - 100)
    assert state_of(fork.folder)["hash"] == state_of(resumed.folder)["hash"]


def test_an_interrupted_step_leaves_a_world_that_goes_on(monkeypatch):
    def interrupted(engine, answers, step=Engine.step):
        step(engine, answers)
        if engine.state.tick == 200:
            monkeypatch.setattr(Engine, "step", step)
            raise KeyboardInterrupt

    with api.load("studio") as world, api.load("studio") as calm:
        calm.step(400)
        monkeypatch.setattr(Engine, "step", interrupted)
        with pytest.raises(KeyboardInterrupt):
            world.step(400)
        world.step(400 - world.tick)
        assert world.events() == calm.events()


def test_a_failing_model_pauses_the_world(stand_in):
    stand_in.status = 401
    with api.load("studio", model="openai/stand-in") as world:
        with pytest.raises(api.Paused):
            world.step(hours=1)
        stand_in.status = None
        world.step(hours=1)
        assert world.ask("mira", "How are you?")["mind"] == "llm"


def test_mistakes_are_named():
    with api.load("studio") as world:
        for mistake, cause in [
            (lambda: world.step(-1), "forward"),
            (lambda: world.command("break zeppelin"), "zeppelin"),
            (lambda: world.ask("Zed", "Why?"), "Zed"),
            (lambda: world.events("sayd"), '"said"'),
            (lambda: world.fork(5), "no tick 5"),
            (lambda: world.why("Zed"), "Zed"),
            (lambda: world.why(0), "no event 0"),
            (lambda: world.why(10**6), "no event"),
            (lambda: world.memories("Mira", by="smell"), "meaning"),
            (lambda: world.memories("Mira", tick=5), "no tick 5"),
            (lambda: world.trace("Mira#9999"), "no memory Mira#9999"),
            (lambda: world.trace("regatta"), "regatta"),
            (lambda: world.diff("nowhere"), "nowhere"),
            (lambda: world.diff(world, tick=5), "no tick 5"),
        ]:
            with pytest.raises(api.InputError, match=cause):
                mistake()
    with pytest.raises(api.InputError, match="is closed"):
        world.step()

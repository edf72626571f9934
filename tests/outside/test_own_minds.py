import asyncio
import json
import os
import re
import threading
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from agentlife.sim import api
from tests.support.hosts import COMMAND, cli, command, live_host, until

PAGE = (Path(__file__).parents[2] / "docs/own-minds.md").read_text(encoding="utf-8")
MIND, BOT = re.findall(r"```python\n(.*?)```", PAGE, re.S)
POND = """
format = 1
name = "Pond"
start = "2026-03-02 09:00"
[attributes.fish]
[[kinds.jetty.actions]]
name = "net"
does = "net some fish"
minutes = 10
amount = [0, 100]
effects = ["self.fish += amount"]
[[places]]
name = "shore"
objects = ["jetty", "bench", "bed", "bed"]
[[characters]]
name = "Ada"
[[characters]]
name = "Bo"
secrets = ["I sank the zeppelin."]
"""


@pytest.fixture
def pond(tmp_path):
    (tmp_path / "pond.toml").write_text(POND)
    return tmp_path / "pond.toml"


def minds_of(world, name):
    return {event["mind"] for event in world.events("action_started", agent=name)}


def test_the_mind_in_the_manual_and_its_run_without_it(capsys, caplog):
    exec(MIND, {})
    assert capsys.readouterr().out.startswith("My stomach is at")
    assert cli("verify", "studio-1").exit_code == 0
    with api.load("studio-1") as world, world.fork(100) as fork:
        assert minds_of(world, "Mira") == {"glutton", "builtin"}
        assert "glutton mind, which thought for Mira, is not loaded" in caplog.text
        fork.step(hours=2)
        assert fork.ask("Mira", "How are you?")["mind"] == "builtin"


def test_a_policy_named_by_a_flag_chooses_an_amount(pond, tmp_path):
    policy = tmp_path / "seven.py"
    policy.write_text('def act(seen):\n    return {"action": "net", "amount": 7}\n')
    done = command("run", pond, "--hours", 1, "--mind", f"ada={policy}")
    assert "The seven mind thinks for Ada" in done.stderr
    with api.load(done.stdout.strip()) as world:
        fish = world.observe("Ada")["attributes"]["fish"]
        assert fish >= 14 and fish % 7 == 0
        assert "seven" in minds_of(world, "Ada") - minds_of(world, "Bo")


@pytest.mark.parametrize(
    ("fault", "said"),
    [("raises", "ZeroDivisionError"), ("hangs", "no reply in 0.2 s"), ("errs", "from 0 to 100")],
)
def test_a_failing_mind_is_reported_once_and_falls_back(pond, caplog, fault, said):
    over = threading.Event()

    class Faulty:
        timeout = 0.2 if fault == "hangs" else 30

        def act(self, seen):
            over.wait(60 if fault == "hangs" else 0)
            return {"action": "net", "amount": 101 // (fault != "raises")}

    with api.load(pond, minds=Faulty) as world:
        world.step(hours=2)
        assert "fallback" in minds_of(world, "Ada")
    over.set()
    assert [said in record.getMessage() for record in caplog.records] == [True]


CRIER = """
name = "crier"

def say(seen):
    return {"words": f"{seen['name']}: 潮水来了!", "leave": len(seen["conversation"]["lines"]) > 1}

def answer(seen):
    return "Oyez."
"""


def test_a_mind_from_an_entry_point_comes_back_on_resume(pond, tmp_path, monkeypatch):
    (tmp_path / "town_crier.py").write_text(CRIER, encoding="utf-8")
    info = tmp_path / "town_crier-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: town-crier\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[agentlife.minds]\ncrier = town_crier\n")
    monkeypatch.syspath_prepend(tmp_path)
    api.load(pond, minds={"Bo": "crier"}).close()
    with api.load("pond-1") as world:
        assert [answer["mind"] for answer in world.survey("Well?")] == ["builtin", "crier"]


def test_a_mind_from_the_config_file_speaks_in_a_chinese_world(pond, tmp_path, monkeypatch):
    (tmp_path / "crier.py").write_text(CRIER, encoding="utf-8")
    (tmp_path / "config.toml").write_text('[minds]\n"阿波" = "crier.py"\n', encoding="utf-8")
    monkeypatch.setenv("AGENTLIFE_CONFIG", str(tmp_path / "config.toml"))
    pond.write_text(POND.replace("Pond", "池塘").replace('"Bo"', '"阿波"'), encoding="utf-8")
    with api.load(pond) as world:
        seen = world.say("Ada", "早上好！", to="阿波")
        assert seen["conversation"]["lines"][-1] == {"speaker": "阿波", "words": "阿波: 潮水来了!"}
        assert {event["mind"] for event in world.events("said", agent="阿波")} == {"crier"}
    with api.load(world.folder) as world:
        assert world.ask("阿波", "你好吗？")["answer"] == "Oyez."


def test_playing_a_loaded_world(pond):
    with api.load(pond) as world:
        assert "zeppelin" in str(world.observe("Bo"))
        assert "zeppelin" not in str(world.observe("Ada"))
        with pytest.raises(api.InputError, match="On offer"):
            world.act("Ada", "fly")
        assert world.tick == 0
        assert world.act("Ada", "net", amount=9)["attributes"]["fish"] == 9
        world.say("Ada", "Good morning, Bo!")
        assert any("Good morning, Bo!" in event["text"] for event in world.events("said"))
        assert world.act("Ada", "net", "jetty", 3)["attributes"]["fish"] == 12
        world.step(hours=2)
        assert minds_of(world, "Ada") == {"human", "builtin"}


async def test_the_bot_in_the_manual_plays_while_another_watches(capsys):
    async with live_host("house", paused=False, speed="full") as live:
        viewer = await live.connect()
        await asyncio.to_thread(exec, BOT, {})
        assert len(capsys.readouterr().out.splitlines()) == 5
        assert not live.run.human.seated and viewer.frame.tick > 0
    with api.load(live.folder) as world:
        assert "human" in minds_of(world, "Ada")
    with pytest.raises(api.InputError, match="not live"):
        api.attach(live.folder)


def server(*args):
    argv = [*COMMAND[1:], "mcp", *map(str, args)]
    return Client(StdioServerParameters(command=COMMAND[0], args=argv, env=dict(os.environ)))


async def test_an_assistant_over_stdio(pond):
    async with server(pond) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            return result.content[0].text

        assert json.loads(await call("step", minutes=30))["tick"] == 180
        await call("command", text="set Ada fish 50")
        assert json.loads(await call("look"))["agents"][0]["attributes"]["fish"] == 50
        seen = json.loads(await call("act", name="Ada", action="net", amount=4))
        assert seen["attributes"]["fish"] == 54
        answers = json.loads(await call("interview", question="How are you?"))["answers"]
        assert [answer["name"] for answer in answers] == ["Ada", "Bo"]
        assert await call("story")
        refused = await client.call_tool("command", {"text": "break moon"})
        assert refused.is_error and "moon" in refused.content[0].text


async def test_an_assistant_joins_a_live_run_that_is_being_watched(pond):
    async with live_host(pond) as live:
        viewer = await live.connect()
        async with server(live.folder) as client:
            acted = await client.call_tool("act", {"name": "Ada", "action": "net", "amount": 4})
            assert json.loads(acted.content[0].text)["attributes"]["fish"] == 4
            question = {"question": "How many fish have you?", "scale": "0-9"}
            answers = json.loads((await client.call_tool("interview", question)).content[0].text)
            assert answers["answers"][0]["value"] == 4
        await until(lambda: viewer.frame.tick > 0 and not live.run.human.seated)


async def test_a_player_over_stdio_has_only_its_character(pond):
    async with server(pond, "--play", "ada") as client:
        assert {tool.name for tool in (await client.list_tools()).tools} == {
            "observe",
            "act",
            "say",
        }
        assert (await client.call_tool("observe", {"name": "Bo"})).is_error
        said = await client.call_tool("say", {"words": "Good morning, Bo!"})
        assert not said.is_error and "Good morning, Bo!" in said.content[0].text
        assert "zeppelin" not in said.content[0].text

"""Programs that were written against the release keep working."""

import json
import re
import runpy
import sys

import pytest

from agentlife.sim import api
from tests.released.stored import RELEASE, output, record
from tests.support.hosts import cli
from tests.support.model_server import ModelServer
from tests.support.web import StandIn, reply

COMMANDS = json.loads((RELEASE / "commands.json").read_text())
# The procedure makes Ada use each action, whatever her mind would rather do.
WORLD = """
format = 1
name = "The lookout"
places = [{ name = "hut", objects = ["computer", "bed", "fridge", "shower", "toilet"] }]
characters = [{ name = "Ada", job = "surveyor", memories = ["The tide turns at noon."] }]
feeds = [{ url = "https://gazette.example/rss", name = "Gazette", topic = "news" }]
"""
PROCEDURE = """
[[procedures]]
name = "do {0}"
roles = {{ doer = "Ada" }}
states = [{{ name = "do", actions = ["{0}"], max_minutes = 120 }}]
"""


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_still_has_its_flags(name):
    usage = output(*name.split(), "--help")
    # An unknown first word would be taken for a world, and get the help of `watch`.
    assert name == "watch" or f"agentlife-tui {name}" in usage.splitlines()[0]
    assert set(COMMANDS[name]) <= set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", usage))


def test_a_script_that_uses_all_of_the_python_api(release, tmp_path):
    script = runpy.run_path(str(release / "script.py"))
    script["with_the_built_in_mind"](release / "inputs", tmp_path)
    with ModelServer() as server:
        script["with_a_model"](release / "inputs", server.model, server.url)


@pytest.fixture
def installed(release, tmp_path, monkeypatch):
    """The stored plugin, with a server for it to talk to."""
    (info := release / "almanac-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: almanac\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[agentlife.plugins]\nalmanac = almanac:Almanac\n")
    monkeypatch.syspath_prepend(release)
    routes = {"/tide": reply({"height": 3}), "/gone": reply(b"gone", 410)}
    with StandIn(routes) as server:
        config = tmp_path / "config.toml"
        config.write_text(f'[plugins.almanac]\nurl = "{server.url}"\n')
        monkeypatch.setenv("AGENTLIFE_CONFIG", str(config))
        yield server
    sys.modules.pop("almanac", None)


def test_a_plugin_that_uses_all_of_the_plugin_api(installed, tmp_path, caplog):
    actions = ("read_tides", "trim_lamp", "signal")
    (file := tmp_path / "lookout.toml").write_text(WORLD + "".join(map(PROCEDURE.format, actions)))
    with api.load(file, seed=1) as world:
        world.step(minutes=10)
        for action in (*actions, "read_tides"):
            world.command(f"start do {action}")
            world.step(minutes=125)
        events = json.dumps(world.events())
        failures = json.dumps(world.events("action_failed"))
        words = world.stats()["words"]["read"]
    # A failed assertion in the plugin sets it aside, and is logged.
    assert "Traceback" not in caplog.text, caplog.text
    assert sys.modules["almanac"].reached == {"when", "poll", "tool", "second visit", "plain"}
    for text in ("Ada reads the tide table.", "Tide table", "High water is at three.", "Ebb tide"):
        assert text in events
    assert "the flag is torn" in failures
    assert "estuary" in json.dumps(words)
    assert "Mind the tide." in json.dumps(record("board", "read", world.folder))
    requests = installed.at("/tide")
    assert any(each.query == {"day": "1"} and each.headers["x-key"] == "k" for each in requests)
    assert [each.body for each in requests if each.method == "POST"] == [b"a=1", b'{"a":1}']
    assert "the almanac is sound" in cli("doctor", "--json").stdout

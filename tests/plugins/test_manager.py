import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from agentlife.sim import api
from agentlife.sim.extend.manager import PluginManager, PluginStalled, Timeouts
from agentlife.sim.runs.folders import config_file
from agentlife.sim.runs.open import open_run
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.loader import parse_world
from agentlife.worldmaps.write.saver import save_world
from tests.plugins.reader import Reader, plugin_manager, states
from tests.support.web import reply

GUIDE = Path(__file__).parents[2] / "docs" / "plugins.md"
TEMPLATE = """
import sys, threading
from typing import Literal
from agentlife.sim.extend import *

released = threading.Event()
def at(place):
    if place == {place!r}:
        {fault}
    return True
at("import")

@action(tool=True, when=lambda situation: at("when"))
def juggle(visit, balls: int = 3, style: Literal["high", "low"] = "low"):
    "Juggle."
    at("tool")
    visit.log(f"{{balls + 1}} {{style}}")

@action(gains={{"fun": 90}}, tags=("leisure",))
def whistle(situation):
    "Whistle a tune."
    at("run")

class Circus(Plugin):
    actions = (juggle, whistle)
    def __init__(self, setup):
        super().__init__(setup)
        at("constructor")
    def polls(self):
        return [Poll("tent", 60, lambda: at("poll"))]
    def check(self):
        at("check")
"""
PLACES = ("import", "constructor", "tool", "poll", "check", "run", "when")


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(place="", fault="pass", change=("", "")):
        source = TEMPLATE.format(place=place, fault=fault).replace(*change)
        (tmp_path / "circus.py").write_text(source)
        (info := tmp_path / "circus-1.dist-info").mkdir()
        (info / "METADATA").write_text("Name: circus\nVersion: 1\n")
        (info / "entry_points.txt").write_text("[agentlife.plugins]\ncircus = circus:Circus\n")
        monkeypatch.syspath_prepend(tmp_path)

    yield install
    if module := sys.modules.pop("circus", None):
        module.released.set()


def lodger(hobby):
    return parse_world(
        'format = 1\nname = "Room"\nstart = "2026-03-02 08:00"\n'
        '[[places]]\nname = "room"\nobjects = ["bed", "stove", "computer"]\n'
        f'[[characters]]\nname = "Mira"\nhome = "room"\nhobbies = ["{hobby}"]\n'
    )


def use_everything(manager):
    from agentlife.sim.extend import Situation

    situation = Situation(None, {}, 0, False, lambda action: 0, {})
    manager.poll_once()
    manager.check()
    for spec in manager.actions():
        if spec.name == "whistle":
            spec.run(situation)
        elif spec.name == "juggle":
            spec.when(situation)
    return Reader(manager).does("juggle")


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("fault", ["raise KeyError('sesame-token')", "sys.exit(3)"])
def test_a_plugin_that_raises_is_reported_once_and_set_aside(install, place, fault):
    install(place, fault)
    settings = {"circus": {"token": "sesame-token"}}
    manager = PluginManager(settings=settings, no_web=True, only=("circus", "books"))
    assert use_everything(manager).failure
    (notice,) = manager.notices()
    assert "circus was set aside" in notice and "sesame" not in notice and not manager.notices()
    offered = {spec.name for spec in manager.actions()} - set(manager.unavailable())
    assert offered == {"read_book"} and Reader(manager).does("read_book").remembered


@pytest.mark.parametrize("place", PLACES[:-2])
def test_a_plugin_that_hangs_is_set_aside(install, place):
    install(place, "released.wait()")
    manager = plugin_manager("circus", timeouts=Timeouts(0.3, 0.3, 0.3, 0.3))
    assert use_everything(manager).failure and "hung" in manager.problems()["circus"]


@pytest.mark.parametrize("place", ["when", "run"])
def test_code_that_hangs_in_the_engine_stops_the_run_and_never_changes_it(
    install, place, monkeypatch, tmp_path
):
    install(place, "released.wait()")
    monkeypatch.setattr("agentlife.sim.extend.manager.Timeouts", lambda: Timeouts(in_engine=0.5))
    (file := tmp_path / "room.toml").write_text(save_world(lodger("whistling tunes")))
    with api.load(file, seed=1) as stalled:
        with pytest.raises(PluginStalled, match=r"Plugin circus: .* gave no answer"):
            for _ in range(72):
                stalled.step(minutes=60)
        sys.modules["circus"].released.set()
        stalled.step(minutes=240)
        with api.load(file, seed=1) as prompt:
            prompt.step(stalled.tick)
            assert stalled.events() == prompt.events()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (("whistle", "read_book"), "already an action"),
        (("whistle", "sleep"), "already an action"),
        (('"fun": 90', '"fun": 0.5'), "whole gains"),
        (("tool=True,", 'tool=True, effects=["self.joy + 1"],'), "changes no attribute"),
        (("    actions = (", '    attributes = {"joy": {"start": "x"}}\n    actions = ('), "start"),
        (("Circus(Plugin)", "Circus"), "not a subclass"),
        (("(juggle, whistle)", "(at,)"), "@action"),
    ],
)
def test_a_malformed_plugin_is_told_what_is_wrong(install, change, words):
    install(change=change)
    assert words in PluginManager(no_web=True).problems()["circus"]


def test_a_source_error_is_no_fault_of_the_plugin(install):
    install("poll", "raise SourceError('outage', 'the tent blew away')")
    manager = plugin_manager("circus")
    assert use_everything(manager).log.strip() == "4 low"
    assert states(manager) == {"circus": "outage"} and not manager.problems()


def test_arguments_arrive_typed_and_bad_ones_fail_the_action_alone(install):
    install()
    noor = Reader(plugin_manager("circus"))
    assert "must be one of" in noor.does("juggle", args={"style": "wild"}).failure
    assert noor.does("juggle", args={"balls": "5", "style": "high"}).log.strip() == "6 high"


@pytest.mark.parametrize("place", ["when", "run"])
def test_the_world_goes_on_without_a_plugin_that_broke_inside_the_engine(install, place):
    install(place, "raise RuntimeError('boom')")
    with open_run(lodger("whistling tunes")) as run:
        for _ in range(8640 * 3):
            run.simulation.step()
            if "whistle" in run.simulation.state.unavailable:
                break
        before = run.simulation.state.agents["Mira"].activity_count
        for _ in range(4000):
            run.simulation.step()
        assert "boom" in run.plugin_manager.problems()["circus"]
        assert run.simulation.state.agents["Mira"].activity_count > before


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (
            {"search": {"dept": 2}},
            "`plugins.search`: there is no setting `dept`. Did you mean `depth`",
        ),
        ({"search": {"depth": 9}}, r"`plugins.search.depth` must be .*<= 3"),
        ({"search": {"engine": "bing"}}, "must be one of .*wikipedia"),
        ({"social": {"accounts": {"agent": "A", "service": "mastodon"}}}, "needs `server`"),
        ({"news": {"enabled": "perhaps"}}, "plugins.news.enabled"),
    ],
)
def test_a_bad_setting_names_its_place_and_cause(settings, words):
    with pytest.raises(InputError, match=words):
        PluginManager(settings=settings, no_web=True)


def test_a_plugin_can_be_turned_off_and_an_unknown_one_is_reported():
    manager = PluginManager(settings={"books": {"enabled": False}, "bokos": {}}, no_web=True)
    assert "read_book" not in [spec.name for spec in manager.actions()]
    assert list(manager.problems()) == ["bokos"]


def test_loading_the_plugins_imports_nothing_heavy():
    script = """
        import sys
        from agentlife.sim.extend.manager import PluginManager
        assert len(PluginManager().actions()) >= 6
        assert not {"httpx", "bs4", "feedparser", "numpy"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-P", "-c", textwrap.dedent(script)], check=True)


def test_the_guides_example_installs_as_its_own_package(tmp_path, monkeypatch, server):
    (project := tmp_path / "project").mkdir()
    for name, text in re.findall(
        r"`([\w.]+)`:\n\n```\w+\n(.*?)```", GUIDE.read_text("utf-8"), re.S
    ):
        (project / name).write_text(text)
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    pip = [sys.executable, "-m", "pip", "install", "-q", *offline, "--target", tmp_path / "site"]
    subprocess.run([*pip, project], check=True, capture_output=True)
    monkeypatch.syspath_prepend(tmp_path / "site")
    server.routes["/"] = reply("Lisbon: heavy rain all day, 12°C")
    config_file().parent.mkdir(parents=True)
    config_file().write_text(f"[plugins.weather]\nurl = '{server.url}'\n")
    with open_run(lodger("weather forecasts")) as run:
        assert "check_weather" in run.plugin_manager.unavailable()
        run.plugin_manager.poll_once()
        assert "check_weather" not in run.plugin_manager.unavailable()
        assert states(run.plugin_manager)["forecast"] == "ok"
        lines = (event.text for _ in range(8640 * 3) for event in run.simulation.step())
        assert any("Mira checks the weather: Lisbon: heavy rain" in line for line in lines)

"""Plugins that read and change attributes."""

import re
import sys
from contextlib import closing
from pathlib import Path

import pytest

from agentlife.sim.extend.manager import PluginManager
from agentlife.sim.history.replay import state_at
from agentlife.sim.world.attributes import values
from agentlife.sim.world.records import Step
from agentlife.sim.world.state import state_hash
from agentlife.worldmaps.loader import parse_world
from agentlife.worldmaps.write.saver import save_world
from tests.support.stage import COTTAGE, Play

GUIDE = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text(encoding="utf-8")
MORE = """
@action(tool=True, gains={"calm": 30})
def sell_ticket(visit):
    "Sell tickets online."
    return Effects(f"world.drum += {visit.attributes['self.tickets']}", "self.unheard_of += 1")

@action(requires=["self.gold >= 1"])
def gild(now):
    "Gild the drum."

Raffle.actions += (sell_ticket, gild)
"""


@pytest.fixture
def play_in(tmp_path, monkeypatch):
    """The guide's own example is the plugin."""
    example = next(
        code for code in re.findall(r"```python\n(.*?)```", GUIDE, re.S) if "Raffle" in code
    )
    (tmp_path / "raffle.py").write_text(example + MORE)
    (info := tmp_path / "raffle-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: raffle\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[agentlife.plugins]\nraffle = raffle:Raffle\n")
    monkeypatch.syspath_prepend(tmp_path)
    plays = []
    with closing(PluginManager(no_web=True, only=["raffle"])) as tools:

        def start(text):
            plays.append(Play(tmp_path / "run", text, tools=tools))
            return plays[0]

        yield start
        assert not tools.problems()
    plays[0].close()
    sys.modules.pop("raffle")


def test_shared_state_rewinds_resumes_and_is_saved(play_in):
    play = play_in(COTTAGE)
    play.tell("Ann", *[Step("enter_raffle")] * 7)
    play.run(25)
    middle = play.state.tick
    play.resume()
    play.run(90)
    assert values(play.state, "character:Ann") == {"tickets": 0, "prizes": 1}
    assert values(play.state, "world") == {"drum": 2}
    play.simulation.commit()
    assert values(state_at(play.journal, middle), "character:Ann") == {"tickets": 3, "prizes": 0}
    assert state_hash(state_at(play.journal, play.state.tick)) == state_hash(play.state)
    assert parse_world(save_world(play.simulation.world())).attributes["drum"].start == 2
    assert {"enter_raffle", "gild"}.isdisjoint(play.offered("Ann"))


def test_a_tool_returns_effects_and_meets_a_need_of_the_worlds_own(play_in):
    play = play_in(COTTAGE + "[attributes]\ncalm = { need = true, start = 20 }\ngold = 1\n")
    play.tell("Bo", Step("sell_ticket"))
    play.run(30)
    assert values(play.state, "world") == {"drum": 5}
    assert play.needs("Bo")["calm"] == 50
    assert "gild" in play.offered("Bo")


def test_a_world_can_leave_a_plugin_out(play_in):
    play = play_in('plugins = ["books"]' + COTTAGE)
    play.run(5)
    assert not play.state.definitions
    assert {"enter_raffle", "sell_ticket"}.isdisjoint(play.offered("Ann"))

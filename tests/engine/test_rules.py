"""Attributes, conditions, effects and rules in a running world."""

import pytest

from agentlife.sim import api
from agentlife.sim.engine.questions.types import Choose
from agentlife.sim.lab.experiments.measures import measure
from agentlife.sim.lab.statistics import statistics
from agentlife.sim.world import attributes
from agentlife.sim.world.records import Step
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.loader import parse_world
from tests.support.stage import Play

MARKET = """
format = 1
name = "Market"
start = "2026-03-02 09:00"
[attributes]
thirst = { need = true, start = 60, per_hour = -6 }
coins = { start = 5 }
pies = { of = "stall", start = 1, max = 9 }
tax = { of = "world", start = 0 }
[kinds.stall]
seats = 3
[[kinds.stall.actions]]
name = "buy"
minutes = 10
requires = ["target.pies >= 1", "self.coins >= 3"]
effects = ["target.pies -= 1", "self.coins -= 3", "owner.coins += 3"]
needs = { thirst = 30 }
[[kinds.stall.actions]]
name = "tip"
amount = [1, 9]
requires = ["self.coins >= amount"]
effects = ["self.coins -= amount", "owner.coins += amount"]
[[kinds.stall.actions]]
name = "swap"
effects = ["self.coins = owner.coins", "owner.coins = self.coins"]
[[kinds.stall.actions]]
name = "lift"
people = 2
tags = ["public"]
effects = ["world.tax += 1"]
[[places]]
name = "square"
objects = [{ kind = "stall", owner = "Cy" }]
[[places]]
name = "inn"
objects = ["bed"]
[[characters]]
name = "Al"
home = "inn"
[[characters]]
name = "Bea"
home = "inn"
[[characters]]
name = "Cy"
home = "inn"
attributes = { coins = 20 }
"""


@pytest.fixture
def market(tmp_path):
    plays = []

    def start(more=""):
        plays.append(Play(tmp_path / "run", MARKET + more))
        return plays[0]

    yield start
    plays[0].close()


def coins(play):
    return [attributes.value(play.state, f"character:{n}", "coins") for n in play.state.agents]


def tax(play):
    return attributes.value(play.state, "world", "tax")


def last_question(play, name):
    return [q for q in play.mind.asked if isinstance(q, Choose) and q.brief.name == name][-1]


def test_two_buyers_and_one_pie(market):
    play = market()
    play.tell("Al", Step("buy"))
    play.tell("Bea", Step("buy"))
    play.run(30)
    assert len(play.find("action_started", action="buy")) == 2
    assert coins(play) == [2, 5, 23]
    assert [(e.agent, e.reason) for e in play.find("action_failed")] == [
        ("Bea", "the stall has no pies")
    ]
    assert play.needs("Al")["thirst"] - play.needs("Bea")["thirst"] == 30


def test_effects_read_the_state_as_it_was_and_an_owner_pays_nothing(market):
    play = market()
    play.tell("Cy", Step("buy"))
    play.tell("Al", Step("swap"))
    play.run(30)
    assert coins(play) == [20, 5, 5]


@pytest.mark.parametrize(("amount", "left"), [("4", 1), ("-2", 4), ("6", 5), ("lots", 4), ("", 4)])
def test_an_amount(market, amount, left):
    play = market()
    play.tell("Al", Step("tip", args={"amount": amount}))
    play.run(30)
    assert coins(play) == [left, 5, 25 - left]


@pytest.mark.parametrize(("who", "lifted"), [(["Al"], 0), (["Al", "Bea"], 2)])
def test_an_action_for_two(market, who, lifted):
    play = market()
    for name in who:
        play.tell(name, Step("lift"))
    play.run(40)
    assert tax(play) == lifted
    assert [e.reason for e in play.find("action_failed")] == ["nobody else joins in"] * (not lifted)


def test_an_agent_knows_what_it_owns_or_has_seen(market):
    play = market()
    play.tell("Al", Step("go", place="square", minutes=5), Step("go", place="inn", minutes=5))
    play.run(30)
    play.god("set stall pies 7", "set world tax 4")
    play.run(10)
    known = {
        name: {h: seen.values for h, seen in last_question(play, name).brief.known_values.items()}
        for name in play.state.agents
    }
    stall = "object:stall-1"
    assert known == {"Al": {stall: {"pies": 1}}, "Bea": {}, "Cy": {stall: {"pies": 7}}}
    offered = {option.action: option for option in last_question(play, "Bea").options}
    assert offered["buy"].values == {"self.coins": 5}
    assert offered["swap"].changes.get("self.coins") is None


def test_set_fires_rules_and_can_be_undone(market):
    play = market('[[rules]]\nwhen = "world.tax > 3"\nsays = "Tax is {world.tax}."\n')
    play.run(1)
    play.god("set Al coins 40", "set Al thirst 5", "set world tax 4")
    assert (coins(play)[0], play.needs("Al")["thirst"]) == (40, 5)
    assert [event.text for event in play.find("rule_fired")] == ["Tax is 4."]
    for refused in ("set stall pies 10", "set Al pies 1", "set world coins 1", "set Al coins x"):
        with pytest.raises(InputError):
            play.god(refused)
    play.god("undo", "undo", "undo")
    assert (coins(play)[0], play.needs("Al")["thirst"], tax(play)) == (5, 60, 0)
    play.god("set world tax 5")
    assert len(play.find("rule_fired")) == 2


def test_undo_takes_back_what_the_rules_did_too(market):
    play = market(
        '[[rules]]\nfor = "character"\nwhen = "world.tax > 0"\neffects = "self.coins = 0"'
    )
    play.run(1)
    play.god("set world tax 1")
    assert coins(play) == [0, 0, 0]
    play.god("undo")
    assert coins(play) == [5, 5, 20]


def test_rules_that_trigger_each_other_are_stopped_and_named(market):
    play = market(
        '[[rules]]\nname = "up"\nwhen = "world.tax == 0"\neffects = "world.tax = 1"\n'
        '[[rules]]\nname = "down"\nwhen = "world.tax == 1"\neffects = "world.tax = 0"\n'
    )
    play.run(120)
    (paused,) = play.find("rules_paused")
    assert "up and down" in paused.text
    assert len(play.find("rule_fired")) < 50


def test_a_rule_fires_as_time_makes_it_true_and_once(market):
    play = market(
        '[[rules]]\nfor = "character"\nwhen = "self.thirst < 55"\neffects = "world.tax += 1"'
    )
    play.run(50)
    assert tax(play) == 0
    play.run(90)
    assert tax(play) == 3


def test_a_rule_for_one_weekday_fires_each_week(market):
    play = market(
        '[[rules]]\nwhen = "hour >= 9"\ndays = ["mon"]\neffects = "world.tax += 1"\n'
        "[settings]\ntick_seconds = 60\n"
    )
    play.god("remove Al", "remove Bea")
    play.run(7 * 24 * 60 + 30)
    assert tax(play) == 2


def test_a_procedure_starts_on_an_expression(market):
    play = market(
        '[[procedures]]\nname = "protest"\nroles = { crowd = ["Al", "Bea"] }\n'
        'starts_when = "world.tax > 2 and self.coins < 9"\n'
        '[[procedures.states]]\nname = "grumble"\n'
    )
    play.run(20)
    assert not play.find("procedure_moved")
    play.god("set world tax 3")
    play.run(20)
    assert play.find("procedure_moved", state="grumble")


def test_reloading_with_other_needs_and_attributes(market):
    play = market()
    play.tell("Al", Step("buy"))
    play.run(6)
    play.god("set Bea coins 8", "set Bea food 33", "set world tax 2")
    edited = MARKET.replace("thirst", "calm").replace("tax", "levy").replace("= -6", "= 0")
    play.events += play.simulation.rebuild(parse_world(edited.replace("start = 5 }", "max = 99 }")))
    assert (play.needs("Bea")["food"], play.needs("Bea")["calm"]) == (33, 60)
    assert "thirst" not in play.needs("Bea")
    play.run(120)
    play.resume()
    assert coins(play) == [2, 8, 23]
    assert attributes.values(play.state, "world") == {"levy": 0}
    row = measure(statistics(play.journal), (), {})
    assert (row["attributes.coins"], row["attributes.coins.Bea"]) == (11, 8)
    assert row["needs.calm"] == 70


def test_state_why_and_diff_show_attributes(tmp_path):
    (tmp_path / "market.toml").write_text(MARKET)
    with api.load(tmp_path / "market.toml", run_dir=tmp_path / "a", embeddings="lexical") as world:
        world.step(minutes=1)
        with world.fork(run_dir=tmp_path / "b") as other:
            other.command("set Bea coins 50")
            other.command("set stall pies 9")
            difference = world.diff(other)
            state = other.state()
            other.step(minutes=20)
            changes = other.why("Bea")["changes"]
    assert difference["attributes"] == {"stall-1": {"pies": [1, 9]}}
    assert difference["agents"][1]["attributes"] == {"coins": [5, 50]}
    assert state["attributes"] == {"tax": 0}
    assert state["agents"][1]["attributes"] == {"coins": 50}
    assert state["agents"][1]["needs"]["thirst"] == 60
    assert [thing["attributes"] for thing in state["objects"]] == [{"pies": 9}, {}]
    assert (changes[-1]["change"], changes[-1]["cause"]) == (45, "god")

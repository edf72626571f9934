"""The built-in mind gets what it needs by way of what actions declare, whatever they are called."""

from collections import Counter
from pathlib import Path

import pytest

from agentlife.sim.world.attributes import values
from agentlife.worldmaps.loader import load_world
from tests.support.stage import lived_in

OUTPOST = """
format = 1
name = "Outpost"
start = "2026-03-02 08:00"
plugins = []

[attributes.warmth]
need = true
start = 45
per_hour = -8
[attributes.ore]
[attributes.scrip]
[attributes.oil]
[attributes.cans]
of = "depot"
start = 30

[kinds.seam]
actions = [{ name = "dig", minutes = 30, effects = ["self.ore += 1"] }]
[[kinds.assay.actions]]
name = "sell"
minutes = 5
requires = ["self.ore >= 2"]
effects = ["self.ore -= 2", "self.scrip += 5"]
[[kinds.depot.actions]]
name = "refill"
minutes = 5
amount = [1, 20]
requires = ["self.scrip >= 2 * amount", "target.cans >= amount"]
effects = ["self.scrip -= 2 * amount", "target.cans -= amount", "self.oil += amount"]
[[kinds.heater.actions]]
name = "thaw"
minutes = 10
requires = ["self.oil >= 1"]
effects = ["self.oil -= 1", "self.warmth += 45"]

[[places]]
name = "hut"
objects = ["bed", "stove", "shower", "heater"]
[[places]]
name = "pit"
objects = ["seam", "assay"]
[[places]]
name = "store"
objects = ["depot"]

[[characters]]
name = "Yara"
home = "hut"
"""


def done(play, name="Yara"):
    return [event.action for event in play.find("action_finished", agent=name)]


def test_it_digs_sells_and_buys_in_order_to_get_warm_and_says_why(tmp_path):
    play = lived_in(tmp_path / "run", OUTPOST)
    play.run(5 * 60)
    chain = [action for action in done(play) if action in ("dig", "sell", "refill", "thaw")]
    assert list(dict.fromkeys(chain)) == ["dig", "sell", "refill", "thaw"]
    assert "ore" in play.find("action_started", action="dig")[0].thought
    assert not play.find("action_failed")


def test_it_keeps_a_reserve_and_does_not_hoard(tmp_path):
    play = lived_in(tmp_path / "run", OUTPOST + "attributes = { scrip = 100 }")
    play.run(60)
    oil = []
    for _ in range(48):
        play.run(60)
        oil.append(values(play.state, "character:Yara")["oil"])
    assert 1 <= sum(oil) / len(oil) <= 6 and max(oil) <= 6
    assert done(play).index("refill") < done(play).index("thaw") < 10
    assert play.needs("Yara")["warmth"] > 20


def test_it_remembers_where_something_ran_out_and_goes_elsewhere(tmp_path):
    empty = OUTPOST.replace('["depot"]', '[{ kind = "depot", attributes = { cans = 0 } }]')
    rich = 'attributes = { scrip = 100 }\n[[places]]\nname = "wharf"\nobjects = ["depot"]'
    play = lived_in(tmp_path / "run", empty + rich)
    play.run(7 * 60)
    tried = [(e.kind, e.place) for e in play.events if getattr(e, "action", "") == "refill"]
    assert tried[0] == ("action_failed", "store")
    assert ("action_finished", "wharf") in tried
    assert all(place == "wharf" for _, place in tried[1:])


@pytest.mark.parametrize(("left", "taken"), [(40, True), (2, False)])
def test_the_last_of_a_shared_stock_is_left_until_it_is_needed(tmp_path, left, taken):
    world = f"""
    format = 1
    name = "Porch"
    start = "2026-03-02 19:00"
    plugins = []
    attributes.sweets = {{ of = "jar", start = {left} }}
    attributes.fun.per_hour = 0
    [[kinds.jar.actions]]
    name = "nibble"
    requires = ["target.sweets > 0"]
    effects = ["target.sweets -= 1", "self.fun += 20"]
    [[places]]
    name = "porch"
    objects = ["bed", "stove", "shower", "jar"]
    [[characters]]
    name = "Yara"
    planning = false
    needs = {{ fun = 100, food = 90, hygiene = 10 }}
    """
    play = lived_in(tmp_path / "run", world)
    play.run(5)
    play.god("set Yara fun 45")
    play.run(120)
    assert ("nibble" in done(play)) == taken


def test_a_week_at_the_bakery(tmp_path, shared):
    play = lived_in(tmp_path / "run", load_world(shared / "worlds" / "bakery.toml"))
    state = play.state
    for _ in range(7 * 8640):
        new = play.simulation.step()
        if any(event.kind == "attributes_set" for event in new):
            assert sum(values(state, f"character:{name}")["money"] for name in state.agents) == 34
        play.events += new
    assert all(Counter(done(play, name))["drink"] >= 7 for name in state.agents)
    assert "money" in play.find("action_started", agent="Pim", action="grind")[0].thought
    assert done(play, "Pim").index("grind") < done(play, "Pim").index("buy_bread")
    assert play.find("rule_fired", rule="sold out")


def test_the_manuals_example_does_what_it_says(tmp_path):
    page = (Path(__file__).parents[2] / "docs/attributes.md").read_text("utf-8")
    play = lived_in(tmp_path / "run", page.split("```toml")[1].split("```")[0])
    play.run(12 * 60)
    assert done(play, "Idris").index("weave") < done(play, "Idris").index("buy_melon")

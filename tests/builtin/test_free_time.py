"""Free time goes on what a home offers, and whoever comes with something to say says it."""

from itertools import groupby

import pytest

from agentlife.worldmaps.loader import load_world

FLAT = """
format = 1
name = "Flat"
start = "2026-03-02 07:00"
[kinds.theremin]
actions = [{ name = "wave", does = "wave at the theremin", minutes = 30, needs = { fun = 25 } }]
[[places]]
name = "Ann's room"
objects = ["bed", "desk"]
[[places]]
name = "Bo's room"
objects = ["bed", "desk"]
[[places]]
name = "kitchen"
objects = ["stove", "fridge", "shower", "table"]
[[places]]
name = "lounge"
objects = ["sofa", "tv", "theremin"]
[[characters]]
name = "Ann"
job = "clerk"
routine = "Works from home."
home = "Ann's room"
relationships = { Bo = "My flatmate." }
[[characters]]
name = "Bo"
job = "translator"
hobbies = ["cooking"]
home = "Bo's room"
relationships = { Ann = "My flatmate." }
"""
SUPPER = """
[[occasions]]
name = "supper"
host = "Bo"
place = "kitchen"
start = "2026-03-03 19:00"
end = "2026-03-03 21:00"
"""


def opening_lines(life, speaker):
    """The first line of each conversation that `speaker` began."""
    firsts = {}
    for said in life.find("said"):
        firsts.setdefault(said.conversation, said)
    return [said for said in firsts.values() if said.agent == speaker]


@pytest.mark.parametrize("seed", [0, 1])
def test_free_time_goes_to_the_things_at_home_and_rest_is_an_interlude(live, seed):
    life = live(FLAT, 16, seed)
    actions = [step.action for step in life.started("Ann")]
    assert {"watch_tv", "wave"} <= set(actions)
    assert max(len(list(run)) for action, run in groupby(actions) if action == "rest") <= 3


def test_a_hobby_like_a_meal_is_a_short_varied_stretch_in_the_kitchen(live):
    steps = [s for s in live(FLAT, 16).started("Bo") if s.action in ("rest", "go")]
    hobby = [step for step in steps if "cooking" in step.doing]
    assert 1 <= len(hobby) <= 3
    assert {step.place for step in hobby} == {"kitchen"}
    assert len({step.doing for step in hobby}) == len(hobby)


def test_a_housemate_is_sought_out_and_told_of_a_loss_first_and_once(live):
    life = live(FLAT, 3)
    life.god("remove Ann's bed")
    life.run(12 * 60)
    visits = [step for step in life.started("Ann", "talk") if "the bed" in step.thought]
    told = [said for said in life.find("said", agent="Ann") if "is gone" in said.line.words]
    assert len(told) == 1
    assert told[0] in opening_lines(life, "Ann")
    assert visits
    assert visits[0].tick <= told[0].tick


def test_a_host_asks_a_housemate_the_day_before(live):
    life = live(FLAT + SUPPER, 14)
    assert any("supper" in said.line.words for said in opening_lines(life, "Bo"))
    assert [occasion.name for occasion in life.brief("Ann").occasions] == ["supper"]


def test_a_run_that_starts_at_waking_starts_with_a_wash_and_breakfast(live):
    actions = [step.action for step in live(load_world("studio"), 1.2).started("Mira")]
    assert actions[0] == "wash"
    assert actions[1] in ("cook", "snack")
    assert "make_coffee" in actions


def test_a_shed_does_not_keep_a_nurse_from_going_out_to_work(live):
    world = FLAT.replace('"translator"', '"nurse"')
    life = live(world + '[[places]]\nname = "shed"\nobjects = ["workbench"]', 4)
    shifts = life.started("Bo", "work")
    assert shifts and all(life.state.places[step.place].away for step in shifts)


def test_a_plan_to_be_out_of_doors_gives_way_in_the_rain(live):
    outdoors = FLAT.replace(
        'hobbies = ["cooking"]', 'routine = "Watches birds in the park from ten to twelve."'
    )
    park = '[[places]]\nname = "park"\noutdoors = true\npublic = true\n'
    life = live('uses = ["weather"]' + outdoors + park, 2.5)
    assert any((b.place, b.action) == ("park", "rest") for b in life.state.agents["Bo"].blocks)
    for _ in range(4):
        life.god("set world weather 2")
        life.run(30)
    asked = [each for each in life.find("asked", agent="Bo") if each.ask.kind == "choose"]
    assert life.state.agents["Bo"].place != "park" and len(asked) < 4

"""Places off the map, opening hours, beds, new rooms, and who shares a home."""

import pytest

from agentlife.sim.engine.questions import types as q
from agentlife.sim.history.replay import state_at
from agentlife.sim.service.saved import state_record
from agentlife.sim.text.relative_days import aged
from agentlife.sim.world.households import households
from agentlife.sim.world.records import Step
from agentlife.sim.world.state import state_hash
from agentlife.worldmaps.check.problems import WorldError
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.loader import load_world, parse_world
from agentlife.worldmaps.times import parse_hours
from agentlife.worldmaps.write.saver import save_world
from tests.support.stage import COTTAGE, Play, lived_in

POOL = """
[[places]]
name = "pool"
away = true
travel = 20
hours = "10am to 12:00"
objects = ["shower"]
[[actions]]
name = "post"
does = "post a parcel"
aim = "away"
"""


@pytest.fixture
def play(tmp_path):
    play = Play(tmp_path / "run", COTTAGE + POOL)
    yield play
    play.close()


def ann(play):
    return state_record(play.state)["agents"][0]


def test_a_place_off_the_map_takes_its_travel_time_each_way_and_closes(play):
    play.run(58)
    play.tell("Ann", Step("go", place="pool", minutes=60), Step("go", place="pool", minutes=60))
    play.run(15)
    assert (ann(play)["away"], ann(play)["tile"], ann(play)["phase"]) == (True, None, "walking")
    play.resume()
    play.run(20)
    assert (ann(play)["place"], ann(play)["phase"]) == ("pool", "doing")
    play.tell("Ann", Step("watch_tv"))
    play.run(95)
    assert ann(play)["away"] and ann(play)["action"] == "watch_tv"
    play.run(20)
    assert not ann(play)["away"] and ann(play)["tile"]
    lines = [event.text for event in play.find("moved", agent="Ann") if event.text]
    assert lines == ["Ann leaves for the pool.", "Ann is back from the pool."]
    asked = [each for each in play.mind.asked if isinstance(each, q.Choose)]
    at_the_pool = {c.brief.tick // 360 for c in asked if "pool" in [o.place for o in c.options]}
    assert at_the_pool <= {0, 1, 2} and 1 in at_the_pool


def test_an_action_can_be_done_in_the_general_outside_unless_the_door_is_locked(play):
    play.tell("Ann", Step("post"))
    play.run(25)
    assert ann(play)["away"] and play.find("action_started", action="post")
    play.god("lock 8,7")
    play.tell("Bo", Step("post"))
    play.run(10)
    assert play.find("action_failed", agent="Bo", action="post")


def test_a_world_with_such_places_and_shared_things_is_saved_as_it_was():
    world = parse_world(COTTAGE.replace('owner = "Ann"', 'owner = ["ann", "Bo"]') + POOL)
    assert world.objects[0].owners == ("Ann", "Bo")
    assert "verbatim" not in save_world(world) and parse_world(save_world(world)) == world


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("away = true\nat = [3, 2]", "cannot be on the map"),
        ("away = false\ntravel = 5", "Only a place that is `away`"),
        ('away = true\nhours = "mornings"', "09:00-17:00"),
    ],
)
def test_a_faulty_place_is_refused_with_its_cause(keys, cause):
    with pytest.raises(WorldError, match=cause):
        parse_world(f'{COTTAGE}[[places]]\nname = "pool"\n{keys}\n')


@pytest.mark.parametrize(
    "typed",
    ["9-5", "09:00–17:00", "9am to 5pm", "9点到下午5点", "９：００～１７：００", ["9:00", "17:00"]],
)
def test_hours_are_read_as_people_type_them(typed):
    assert parse_hours(typed) == (9 * 60, 17 * 60)


@pytest.mark.parametrize(
    ("world", "sizes"), [("house", [4]), ("studio", [1]), (parse_world(COTTAGE), [2])]
)
def test_those_under_one_roof_are_a_household(tmp_path, world, sizes):
    play = Play(tmp_path / "run", load_world(world) if isinstance(world, str) else world)
    found = households(play.state)
    assert [len(each.members) for each in found] == sizes
    assert all(any("kitchen" in room for room in each.rooms) for each in found)
    play.close()


def test_a_replacement_bed_is_slept_in(tmp_path):
    play = lived_in(tmp_path / "run", load_world("studio"))
    play.run(60)
    play.god("remove bed", "add bed in bedroom")
    play.run(19 * 60)
    assert {event.target for event in play.find("action_started", action="sleep")} >= {"bed-2"}
    play.close()


def test_the_map_grows_a_room_that_is_named_used_saved_and_undone(play):
    play.god("wall 16,3 to 21,7", "floor 17,4 to 20,6", "door 16,5", "room den at 18,5")
    play.god("add sofa in den")
    assert len(play.state.plan[0]) == 22 and "den" in households(play.state)[0].rooms
    play.tell("Ann", Step("go", place="den"))
    play.run(12)
    assert play.find("action_started", agent="Ann", action="go", place="den")
    assert parse_world(save_world(play.simulation.world())) == play.simulation.world()
    with pytest.raises(InputError, match="whole of den"):
        play.god("room snug at 18,5")
    play.god(*["undo"] * 5)
    play.run(10)
    assert len(play.state.plan[0]) == 17 and ann(play)["place"] in play.state.places
    assert "den" not in play.state.places
    play.simulation.commit()
    assert state_hash(state_at(play.journal, play.state.tick)) == state_hash(play.state)


@pytest.mark.parametrize(
    ("text", "days", "later"),
    [
        ("Last night I lost it.", 0, "Last night I lost it."),
        ("Last night I lost it.", 2, "On Thursday night I lost it."),
        ("I saw Bo today, and go tomorrow.", 1, "I saw Bo yesterday, and go today."),
        ("My plan for today: last night's pie.", 3, "My plan for Thursday: Wednesday night's pie."),
        ("Bo said: “Not today.”", 3, "Bo said: “Not today.”"),
        ("It rained yesterday.", 30, "It rained some time ago."),
        ("我昨晚做了个梦。", 2, "我周四晚上做了个梦。"),
    ],
)
def test_words_for_days_are_put_as_they_would_be_on_sunday(text, days, later):
    assert aged(text, days, 6) == later


def test_a_memory_of_last_night_has_aged_when_it_is_told(tmp_path):
    world = COTTAGE.replace("The mill on the river is closing.", "I saw the mill burn last night.")
    play = lived_in(tmp_path / "run", world)
    play.run(48 * 60)
    answer = play.simulation.interview("Ann", "Did you see the mill burn?")
    assert "on Sunday night" in answer.words and "last night" not in answer.words
    play.close()


def test_a_teenager_does_not_drink_and_a_neighbour_keeps_out_of_the_house(tmp_path):
    world = """
format = 1
name = "Lane"
start = "2026-03-07 12:00"
places = [
    { name = "box room", objects = ["bed", "computer"] },
    { name = "kitchen", objects = ["stove", "tv"] },
    { name = "flat", objects = ["bed", "stove"] },
    { name = "The Swan", description = "A busy pub.", objects = ["bar"] },
]
characters = [
    { name = "Kit", age = 15, home = "box room", relationships.Di = "A friend." },
    { name = "Di", age = 50, home = "flat", hobbies = ["drinking at the bar", "watching TV"] },
]
"""
    play = lived_in(tmp_path / "run", parse_world(world))
    play.run(9 * 60)
    play.close()
    kit, di = (
        {(e.action, e.place) for e in play.find("action_started", agent=name) if e.action != "talk"}
        for name in ("Kit", "Di")
    )
    assert ("have_drink", "The Swan") in di and not {
        ("have_drink", "The Swan"),
        ("go", "The Swan"),
    } & kit
    assert not {"box room", "kitchen"} & {place for _, place in di}

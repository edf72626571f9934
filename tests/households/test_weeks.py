"""Whole households, written in prose, live some days as their authors would expect."""

from collections import Counter
from pathlib import Path

from agentlife.sim.service.saved import state_record
from agentlife.sim.world.households import household_of
from agentlife.worldmaps.loader import load_world
from tests.support.stage import lived_in

HERE = Path(__file__).parent


class Diary:
    """A run, with where everyone was at each quarter hour. All three worlds start on a Friday."""

    def __init__(self, folder, world, days):
        self.play, self.moments = lived_in(folder / "run", load_world(str(world))), {}
        self.state = self.play.state
        for _ in range(days * 96):
            self.play.run(15)
            agents = {agent["name"]: agent for agent in state_record(self.state)["agents"]}
            self.moments[f"{self.state.clock.time(self.state.tick):%a %H:%M}"] = agents
        self.play.close()

    def at(self, moment, name):
        return self.moments[moment][name]

    def did(self, name, action=None, day=""):
        return [
            event
            for event in self.play.find("action_started", agent=name)
            if action in (None, event.action)
            if f"{self.state.clock.time(event.tick):%a}".startswith(day)
        ]

    def actions(self, name):
        return {event.action for event in self.did(name)}

    def alone(self, child, adults):
        """The moments at which the child is at home and none of the adults is."""
        rooms = household_of(self.state, child).rooms
        return [
            moment
            for moment, agents in self.moments.items()
            if agents[child]["place"] in rooms and agents[child]["phase"] != "walking"
            if all(agents[adult]["place"] not in rooms for adult in adults)
        ]

    def lowest(self, name, need):
        return min(agents[name]["needs"][need] for agents in self.moments.values())


def test_a_couple_a_child_and_a_dog(tmp_path, shared):
    week = Diary(tmp_path, shared / "worlds" / "family.toml", 4)
    assert household_of(week.state, "Tom").members[:4] == ("Tom", "Priya", "Poppy", "Biscuit")
    beds = {name: {e.target for e in week.did(name, "sleep")} for name in ("Tom", "Priya")}
    assert beds["Tom"] == beds["Priya"] and len(beds["Tom"]) == 1

    assert week.at("Sat 03:00", "Priya")["away"] and week.at("Sat 03:00", "Priya")["tile"] is None
    assert week.at("Sat 11:00", "Priya")["action"] == "sleep"
    shifts = [event for event in week.did("Priya", "work") if event.place == "the hospital"]
    assert len(shifts) > 0.7 * len(week.did("Priya", "work"))
    assert [m for m in week.play.memories("Priya") if m.topic.startswith("outside:") and m.fact]

    assert len(week.did("Tom", "work", "Mon")) >= 8 and not week.at("Mon 11:00", "Tom")["away"]
    assert len(week.did("Tom", "work", "Sat")) <= 4
    assert week.at("Sun 08:00", "Tom")["action"] == "sleep"
    assert {week.at("Sat 11:45", name)["place"] for name in ("Tom", "Poppy")} == {"the park"}

    assert week.at("Mon 11:00", "Poppy")["action"] == "attend_school"
    assert not week.did("Poppy", "attend_school", "S")
    assert week.actions("Poppy").isdisjoint({"cook", "work", "chat_online"})
    assert len(week.did("Tom", "put_to_bed") + week.did("Priya", "put_to_bed")) >= 3
    assert not week.alone("Poppy", ("Tom", "Priya"))

    assert not week.play.find("said", agent="Biscuit")
    assert week.actions("Biscuit") >= {"eat_from_bowl", "run_about", "curl_up", "doze"}
    assert week.actions("Biscuit").isdisjoint({"cook", "watch_tv", "wash", "read_book"})
    assert min(week.lowest(name, "food") for name in ("Poppy", "Biscuit")) > 5


def test_a_single_parent_of_three_with_no_floor_plan(tmp_path):
    week = Diary(tmp_path, HERE / "launderette.toml", 4)
    assert not week.did("Noor", "work", "Sun")
    monday = {name: agent["place"] for name, agent in week.moments["Mon 11:00"].items()}
    assert (monday["Hana"], monday["Sami"], monday["Idris"]) == (
        "school",
        "school",
        "childminder's",
    )
    assert all(agent["away"] for agent in week.moments["Mon 11:00"].values())
    assert all(agent["action"] == "sleep" for agent in week.moments["Tue 01:00"].values())
    assert not any(agent["away"] for agent in week.moments["Tue 01:00"].values())
    for child in ("Hana", "Sami", "Idris"):
        assert not week.alone(child, ["Noor"])
        assert week.lowest(child, "food") > 0
    assert not week.play.find("said", agent="Idris")
    visits = [when for when, agents in week.moments.items() if agents["Noor"]["place"] == "library"]
    assert any(when.startswith("Sat") for when in visits)
    assert not any(when.startswith(("Sun", "Mon")) for when in visits)


def test_three_generations_and_a_cat_in_chinese(tmp_path):
    week = Diary(tmp_path, HERE / "wutong_lane.toml", 4)
    assert week.at("Sat 06:00", "李建国")["away"] and not week.did("李建国", "work", "Sun")
    assert week.at("Mon 10:00", "王芳")["away"] and not week.at("Sat 10:00", "王芳")["away"]
    assert week.at("Mon 10:00", "小宇")["place"] == "学校"
    assert not week.did("王芳", "take_to_school")
    assert week.at("Sun 07:45", "奶奶")["place"] == "公园"
    assert week.lowest("咪咪", "food") > 0 and "run_about" not in week.actions("咪咪")
    meals = Counter(event.tick // 30 for event in week.play.find("action_started", action="dine"))
    assert sum(count >= 3 for count in meals.values()) >= 3
    assert "李建国下班回来了。" in [event.text for event in week.play.find("moved")]

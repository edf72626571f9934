"""Walking, taking turns, needs, and coping with what is broken or gone."""

from itertools import pairwise
from typing import Literal

import pytest

from agentlife.sim.engine.actions.spec import action
from agentlife.sim.engine.questions import types as q
from agentlife.sim.engine.questions.answers import Decision, Effect, GoalChange, Resolution
from agentlife.sim.world.records import Step
from agentlife.sim.world.space import space_of, whereabouts
from tests.support.stage import Play, lived_in


def test_a_walk_goes_one_open_tile_a_tick(play):
    play.tell("Ann", Step("cook"))
    trail = []
    while not play.find("action_started", action="cook"):
        play.run(ticks=1)
        trail.append(whereabouts(play.state, play.state.agents["Ann"])[1])
    assert all(map(space_of(play.state).grid.is_open, trail))
    assert all(abs(x - u) + abs(y - v) <= 1 for (x, y), (u, v) in pairwise(trail))
    assert play.state.agents["Ann"].place == "kitchen"


def test_needs_fall_and_a_meal_restores_food(play):
    play.run(60)
    hungry = play.needs("Ann")
    assert hungry["food"] == 43
    play.tell("Ann", Step("cook"))
    play.run(45)
    assert play.needs("Ann")["food"] > 80
    assert play.needs("Ann")["energy"] < hungry["energy"]


def test_nobody_is_offered_or_eats_a_second_lunch(play):
    play.tell("Ann", Step("cook"), Step("cook"), Step("snack"))
    play.run(90)
    assert len(play.find("action_started", action="cook")) == 1
    assert not play.find("action_started", action="snack")
    assert not play.find("action_failed")
    assert not {"cook", "snack"} & play.offered("Ann")


def test_two_people_take_turns_at_the_shower(play):
    play.tell("Ann", Step("wash"))
    play.tell("Bo", Step("wash"))
    play.run(45)
    first, second = play.find("action_started", action="wash")
    assert second.tick >= first.until
    assert play.find("waited", agent=second.agent, queued=True)


def test_a_broken_stove_is_found_only_by_going_there(play):
    play.god("break stove")
    play.run(10)
    assert "cook" in play.offered("Ann")
    play.tell("Ann", Step("cook"))
    play.run(15)
    assert play.find("action_failed", agent="Ann", action="cook")
    assert play.recalls("Ann", "stove in the kitchen is broken")
    assert "cook" not in play.offered("Ann")
    assert "repair" in play.offered("Ann")
    assert "cook" in play.offered("Bo")


def test_an_action_under_way_is_interrupted(play):
    play.tell("Ann", Step("cook"))
    play.run(10)
    play.god("remove stove")
    assert play.find("action_failed", action="cook", tick=play.state.tick)
    before = play.needs("Ann")["food"]
    play.run(20)
    assert play.needs("Ann")["food"] < before


def test_a_repair_takes_time_and_may_fail(tmp_path):
    mended = set()
    for seed in range(8):
        play = Play(tmp_path / str(seed), seed=seed)
        play.god("move Ann to kitchen", "break stove")
        play.tell("Ann", Step("repair"))
        play.run(20)
        assert play.state.objects["stove-1"].state == "broken"
        play.run(25)
        mended.add(play.state.objects["stove-1"].state == "ok")
        play.close()
    assert mended == {True, False}


def test_a_night_with_no_bed_leaves_one_tired(tmp_path):
    play = lived_in(tmp_path / "run")
    play.god("remove Ann's bed")
    play.run(22 * 60 + 5)
    assert any(
        e.until - e.tick > 1500 for e in play.find("action_started", agent="Ann", action="nap")
    )
    assert not play.find("action_started", agent="Ann", action="sleep")
    assert play.needs("Ann")["energy"] < play.needs("Bo")["energy"] - 15


def test_with_no_food_one_suffers_and_does_not_loop(tmp_path):
    play = lived_in(tmp_path / "run")
    play.god("remove stove", "remove fridge")
    play.run(12 * 60)
    assert play.needs("Ann")["food"] == 0
    assert play.recalls("Ann", "weak with hunger")
    assert len(play.find("action_failed", agent="Ann")) < 6


def test_those_with_nowhere_to_eat_or_sleep_get_by(tmp_path):
    bare = 'format = 1\nname = "Moor"\n[[places]]\nname = "heath"\n[[characters]]\nname = "Ann"\n'
    play = lived_in(tmp_path / "run", bare)
    play.run(48 * 60)
    assert play.find("action_finished", action="find_food")
    assert not play.recalls("Ann", "weak with hunger")
    assert play.needs("Ann")["energy"] > 50


def test_cutting_the_power_disables_what_needs_it_and_announcing_it_does_not(play):
    play.god('announce "the power is out"')
    play.tell("Ann", Step("watch_tv", minutes=30))
    play.run(10)
    assert play.state.agents["Ann"].activity.step.action == "watch_tv"
    play.god("cut power")
    assert play.find("action_failed", action="watch_tv")
    play.run(3)
    assert "watch_tv" not in play.offered("Ann")
    play.god("restore power")
    play.run(10)
    assert "watch_tv" in play.offered("Ann")


def test_someone_locked_in_notices_and_leaves_once_let_out(play):
    play.god("lock Ann's room")
    play.tell("Ann", Step("cook"))
    play.run(5)
    assert play.recalls("Ann", "shut in")
    assert "cook" not in play.offered("Ann")
    play.god("unlock Ann's room")
    play.tell("Ann", Step("cook"))
    play.run(20)
    assert play.find("action_started", action="cook")


def test_a_walk_finds_a_new_way_round_a_new_wall(play):
    play.tell("Ann", Step("cook"))
    play.run(ticks=9)
    play.god("wall 8,4 to 8,5")
    trail = set()
    for _ in range(40):
        play.run(ticks=1)
        trail.add(whereabouts(play.state, play.state.agents["Ann"])[1])
    assert (8, 6) in trail
    assert play.find("action_started", action="cook")


def test_a_goal_advances_through_steps_and_is_reached(play):
    goal = GoalChange(text="Translate the letter", effort=30)
    steps = [Step("work", minutes=15, goal=1, doing=f"translating page {n}") for n in (1, 2)]
    play.mind.queued["Ann", q.Choose].append(Decision(steps=tuple(steps), goals=(goal,)))
    play.run(25)
    assert (
        play.state.agents["Ann"].goals[1].minutes,
        play.state.agents["Ann"].goals[1].status,
    ) == (15, "open")
    play.run(20)
    assert play.state.agents["Ann"].goals[1].status == "done"
    assert play.recalls("Ann", "translating page 2")


def test_nobody_acts_on_an_invented_room_or_action(play):
    play.tell("Ann", Step("go", place="the cellar"), Step("fly"))
    play.run(10)
    assert play.state.agents["Ann"].place == "Ann's room"
    assert {e.action for e in play.find("action_started", agent="Ann")} <= {"go", "rest"}


def test_items_are_hidden_found_and_given(play):
    play.god("move Ann to lounge", "move Bo to lounge")
    play.tell("Ann", Step("hide", "brass key"))
    play.run(6)
    assert play.state.items["brass key"].hidden
    assert play.recalls("Bo", "Ann hid the brass key")
    while play.state.items["brass key"].holder != "Bo":
        assert "take" not in play.offered("Bo")
        play.tell("Bo", Step("search_place"))
        play.run(50)
    play.tell("Bo", Step("give", "Ann", args={"item": "brass key"}))
    play.run(15)
    assert play.state.items["brass key"].holder == "Ann"


def test_a_follower_keeps_up(play):
    play.god("move Ann to lounge", "move Bo to lounge")
    play.tell("Bo", Step("follow", "Ann", minutes=40))
    play.run(8)
    play.tell("Ann", Step("cook"))
    play.run(20)
    assert play.state.agents["Bo"].place == "kitchen"


@pytest.mark.parametrize("chance", [0, 100])
def test_an_attempt_has_effects_only_if_it_works_and_is_witnessed(play, chance):
    play.god("move Ann to lounge", "move Bo to lounge")
    effects = (Effect("make_item", "kite"),)
    outcome = Resolution(chance, "Ann builds a kite.", "Ann's kite falls apart.", effects)
    play.mind.queued["Ann", q.Resolve].append(outcome)
    play.tell("Ann", Step("attempt", args={"what": "build a kite"}))
    play.run(15)
    assert [e.succeeded for e in play.find("attempted")] == [bool(chance)]
    assert play.recalls("Bo", "builds a kite" if chance else "falls apart")
    assert getattr(play.state.items.get("kite"), "holder", None) == ("Ann" if chance else None)


def test_a_decorated_action_is_offered_by_its_name_docstring_and_arguments(tmp_path):
    brewed = []

    @action(at=("stove",), minutes=5, when=lambda now: now.persona.job == "translator")
    def brew(now, leaf: Literal["green", "black"], cups: int = 1):
        """Brew a pot of tea."""
        brewed.append((now.persona.name, leaf, cups))

    class Tools:
        def actions(self):
            return [brew]

        def unavailable(self):
            return {}

    play = Play(tmp_path / "run", tools=Tools())
    play.tell(
        "Ann",
        Step("brew", args={"leaf": "blue"}),
        Step("brew", args={"leaf": "green", "cups": "2"}),
    )
    play.run(20)
    asked = next(x for x in play.mind.asked if isinstance(x, q.Choose) and x.brief.name == "Ann")
    option = next(option for option in asked.options if option.action == "brew")
    assert option.does == "brew a pot of tea"
    assert [(p.name, p.type, p.choices) for p in option.parameters] == [
        ("leaf", "string", ("green", "black")),
        ("cups", "integer", ()),
    ]
    assert "brew" not in play.offered("Bo")
    assert brewed == [("Ann", "green", 2)]


def test_someone_who_is_missed_as_they_leave_the_room_is_not_said_to_be_nowhere(play):
    play.god("move Ann to kitchen", "move Bo to garden")
    play.state.agents["Ann"].cooldowns["chase"] = 1000  # she has run after somebody lately
    play.tell("Bo", Step("go", "", "garden", 7), Step("go", "", "Bo's room", 60))
    play.tell("Ann", Step("go", "", "kitchen", 5), Step("talk", "Bo"))
    play.run(15)
    assert [e.reason for e in play.find("action_failed", agent="Ann")] == ["Bo has just walked off"]

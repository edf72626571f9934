"""Friendship, rivalry, courtship, moving in and parting."""

import pytest

from agentlife.sim.world.households import household_of
from agentlife.sim.world.records import Step, Tie
from tests.mood.terrace import felt, given, run_until, stories, terrace, tied, turns
from tests.support.stage import COTTAGE, lived_in

NUDGE = """
[attributes.nudge]
min = -100
[[rules]]
for = "character"
when = "self.nudge"
effects = ['add_liking(self, "Ravi", self.nudge)', "self.nudge = 0"]
"""
MATCH = """
[[rules]]
for = "character"
when = "self.age == 31"
effects = ['set_tie(self, "Tam", "sweetheart")']
"""


def kind(play, one="Nell", other="Tam"):
    return play.state.agents[one].ties.get(other, Tie()).kind


@pytest.mark.parametrize(
    ("was", "liking", "nudge", "now", "told"),
    [
        ("acquaintance", 35, 20, "friend", ["friend"]),
        ("colleague", -20, -20, "rival", ["rival"]),
        ("friend", 10, -20, "acquaintance", ["estranged"]),
        ("rival", 5, 20, "acquaintance", ["truce"]),
        ("partner", 35, 20, "partner", []),
        ("sibling", 35, 20, "sibling", []),
        ("sibling", -20, -20, "sibling", ["estranged"]),
    ],
)
def test_liking_turns_a_tie_but_family_stays_family(tmp_path, was, liking, nudge, now, told):
    play = terrace(tmp_path, scripted=True, more=NUDGE)
    tied(play, "Nell", "Ravi", kind=was, liking=liking)
    play.god(f"set Nell nudge {nudge}")
    assert (kind(play, "Nell", "Ravi"), turns(play)) == (now, told)


@pytest.mark.parametrize(
    ("keys", "allowed"),
    [
        ({}, True),
        ({"tam": "age = 17"}, False),
        ({"tam": 'ties = { Nell = "sibling" }'}, False),
        ({"tam": 'ties = { Ravi = "parent" }', "nell": 'ties = { Ravi = "parent" }'}, False),
    ],
)
def test_only_adults_who_are_not_kin_become_a_couple(tmp_path, keys, allowed):
    play = terrace(
        tmp_path, more=MATCH.replace("self.age == 31", "self.age == 31 and hour == 9"), **keys
    )
    play.run(90)
    assert (kind(play) == "sweetheart") == allowed


def take(play, action, feeling, amount):
    given(play, f"{feeling}:Tam", amount, about="Tam")
    play.god("move Tam to number one")
    play.tell("Nell", Step(action, "Tam"))
    play.run(40)


def test_a_courtship_leads_to_one_home_and_a_parting_to_two(tmp_path):
    play = terrace(tmp_path, scripted=True, seed=1)
    play.run(9 * 60)
    tied(play, "Nell", "Tam", liking=90)
    take(play, "ask_out", "smitten", 4)
    assert kind(play) == kind(play, "Tam", "Nell") == "sweetheart"
    take(play, "propose", "devoted", 6)
    assert kind(play) == "partner" and "Tam" in household_of(play.state, "Nell").members
    take(play, "break_up", "unhappy", -20)
    assert turns(play) == ["sweetheart", "partner", "moved_in", "ex", "moved_out"]
    assert "Tam" not in household_of(play.state, "Nell").members
    assert felt(play, "Tam")["left by Nell"] < -40
    told = stories(play)
    assert all(words in told for words in ("asks Tam out", "moves in", "it is over", "moves out"))


def test_whoever_moves_into_a_housemates_room_sleeps_there(tmp_path):
    play = lived_in(tmp_path, COTTAGE)
    play.god("edit Bo home Ann's room")
    play.run(20 * 60)
    beds = {each.agent: each.target for each in play.find("action_started", action="sleep")}
    assert beds["Bo"] == beds["Ann"]


@pytest.mark.parametrize(
    "tam", ['job = "monk"', 'job = "和尚"', 'goals = ["Find the nerve to ask Ravi to dinner."]']
)
def test_a_vow_or_a_heart_that_is_elsewhere_means_no(tmp_path, tam):
    play = terrace(tmp_path, scripted=True, seed=1, tam=f"age = 33\n{tam}")
    play.run(9 * 60)
    tied(play, "Nell", "Tam", liking=90)
    take(play, "ask_out", "smitten", 4)
    assert turns(play) == ["refused"]


def test_being_forgiven_makes_the_peace_that_was_sought(tmp_path):
    play = terrace(tmp_path, nell='goals = ["Make peace with Ravi."]')
    tied(play, "Nell", "Ravi", liking=-45)

    def made_up():
        return any(getattr(event, "outcome", "") == "reconciled" for event in play.events)

    run_until(play, made_up, 6)
    assert play.state.agents["Nell"].goals[1].status == "done"
    play.events.clear()
    play.run(24 * 60)
    assert not any(getattr(event, "unmended", False) for event in play.events)


def test_the_answer_is_the_others_to_give(tmp_path):
    play = terrace(tmp_path, scripted=True, seed=1)
    play.run(9 * 60)
    tied(play, "Nell", "Tam", liking=10)
    take(play, "ask_out", "smitten", 4)
    assert turns(play) == ["refused"] and kind(play) == "acquaintance"
    assert felt(play)["turned down by Tam"] < -20

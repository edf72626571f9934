"""Agreeing to meet: whom it binds, and what comes of it."""

from collections import deque

import pytest
from msgspec.structs import replace

from agentlife.sim.engine.questions.answers import (
    Line,
    Meeting,
)
from agentlife.sim.engine.questions.types import Speak
from agentlife.sim.world.records import Step
from tests.support.stage import COTTAGE, Play
from tests.support.talks import says

TEA = Meeting("tea", "garden", 300, 600, private=True)


def agree_on_tea(scene):
    scene.talk(says("Bo", "Tea?"), says("Ann", "Yes, at ten.", act="agree", meeting=TEA))
    scene.run(35)


def test_a_favour_that_is_asked_along_with_an_invitation_is_what_a_yes_promises(scene):
    meeting = Meeting("party", "garden", 3000, 3300)
    asked = says("Bo", "A party! Tell Di?", act="request", subject="tell Di", meeting=meeting)
    scene.talk(asked, says("Ann", "Yes.", act="agree", leave=True))
    assert [promise.text for promise in scene.state.promises.values()] == ["tell Di"]


def test_a_yes_to_the_host_is_a_promise_even_beside_another(scene):
    invited = says("Bo", "A party!", act="invite", meeting=Meeting("party", "garden", 3000, 3300))
    yes = {"act": "promise", "subject": "bring a cake", "rsvps": {"party": True}, "leave": True}
    scene.talk(invited, says("Ann", "Sorry about last time, Bo. Leave it to me.", **yes))
    assert sorted(p.kind for p in scene.state.promises.values()) == ["attend", "word"]
    assert scene.recalls("Bo", "Ann promised to bring a cake.")


@pytest.mark.parametrize(("answer", "promised"), [("agree", 3), ("refuse", 0)])
def test_an_appointment_that_is_asked_for_binds_only_after_a_yes(scene, answer, promised):
    meeting = Meeting("tea", "garden", 3000, 3300, private=True)
    asked = says("Bo", "Tea? With buns?", act="request", subject="bring buns", meeting=meeting)
    scene.talk(asked, says("Ann", act=answer, leave=True))
    assert len(scene.state.promises) == promised


def test_a_private_appointment_binds_both_and_whoever_stays_away_has_broken_it(scene):
    agree_on_tea(scene)
    scene.tell("Ann", Step("attend", "tea", minutes=30))
    scene.run(70)
    ended = {e.agent: e.promise.status for e in scene.find("promise_changed") if e.promise}
    assert ended == {"Ann": "kept", "Bo": "broken"}


def test_two_who_keep_a_private_appointment_talk(scene):
    agree_on_tea(scene)
    for name in ("Ann", "Bo"):
        scene.tell(name, Step("attend", "tea", minutes=50))
        scene.lines(name, Line("About that matter."))
    scene.run(70)
    assert len(scene.find("said", place="garden")) == 2


def test_the_first_to_come_waits_and_the_talk_begins_when_the_other_does(scene):
    agree_on_tea(scene)
    scene.tell("Ann", Step("attend", "tea", minutes=50))
    scene.run(8)
    scene.tell("Bo", Step("attend", "tea", minutes=50))
    for name in ("Ann", "Bo"):
        scene.lines(name, Line("About that matter."))
    scene.run(40)
    first, second = scene.find("action_started", action="attend")[:2]
    assert (first.doing, second.doing) == ("waiting for Bo", "at the tea")
    begun = scene.find("said", place="garden")[0].tick - max(second.tick, TEA.start)
    assert scene.state.clock.minutes(begun) <= 3


def test_a_private_appointment_has_no_host(scene):
    meeting = Meeting("tea", "garden", 300, 600, private=True)
    scene.talk(says("Bo", "Tea?"), says("Ann", "Yes, at ten.", act="agree", meeting=meeting))
    assert scene.find("occasion_changed")[0].text.startswith("The tea, between Ann and Bo, is set")
    assert not scene.recalls("Ann", "hosting") + scene.recalls("Bo", "hosting")


def test_whoever_is_only_told_where_to_come_has_promised_nothing(scene):
    meeting = Meeting("tea", "garden", 300, 600, private=True)
    told = says("Ann", "Yes. Be in the garden at ten.", act="agree", meeting=meeting, leave=True)
    scene.talk(says("Bo", "A word, later?"), told)
    assert [promise.by for promise in scene.state.promises.values()] == ["Ann"]


def test_whoever_proposed_a_place_by_part_of_its_name_is_bound_too(scene):
    meeting = Meeting("hearing", "Bo's room", 600, 900, private=True)
    scene.talk(
        says("Ann", "Not here. In your room, at eleven.", act="deny"),
        says("Bo", "Bo's room, then.", act="agree", meeting=meeting, leave=True),
    )
    assert {promise.by for promise in scene.state.promises.values()} == {"Ann", "Bo"}


@pytest.mark.parametrize("comes", [True, False])
def test_an_appointment_begins_when_both_have_come_and_binds_no_eavesdropper(scene, comes):
    meeting = Meeting("hearing", "lounge", scene.state.clock.ticks(30), 600, private=True)
    scene.state.settings = replace(scene.state.settings, earshot=20)
    scene.god("move Cy to garden")
    said = says("Ann", "Yes.", act="agree", meeting=meeting, leave=True)
    scene.god("move Ann to 7,8", "move Bo to 8,8")
    scene.tell("Bo", Step("talk", "Ann"))
    scene.lines("Bo", Line("Later?"))
    scene.lines(*said)
    scene.run(10)
    assert scene.recalls("Cy", "overheard")
    assert not scene.state.agents["Cy"].occasions
    for name in ("Ann", "Bo")[: 1 + comes]:
        scene.tell(name, Step("go", place="lounge", minutes=60))
    scene.run(40)
    assert sum("begins" in e.text for e in scene.find("occasion_changed")) == comes


@pytest.mark.parametrize(
    "deed", ["be in the kitchen by noon", "晚上六点到客栈喝和事酒", "play chess in the kitchen"]
)
def test_a_promise_to_come_to_a_meeting_is_held_once(scene, deed):
    meeting = Meeting("chess", "kitchen", scene.state.tick + 600, scene.state.tick + 900, True)
    scene.talk(
        says("Bo", "Chess in the kitchen?", act="invite", meeting=meeting),
        says("Ann", "Yes.", act="agree", promises=(deed,), meeting=meeting, leave=True),
    )
    assert [p.kind for p in scene.state.promises.values() if p.by == "Ann"] == ["attend"]


@pytest.mark.parametrize("deed", ["明晚六点去和事酒", "周二18:00去和事酒", "周二去kitchen喝和事酒"])
def test_a_promise_that_names_only_an_occasion_and_its_time_is_one_to_attend(scene, deed):
    meeting = Meeting("和事酒", "kitchen", scene.state.tick + 600, scene.state.tick + 900)
    scene.talk(
        says("Bo", "来和事酒吧。", act="invite", meeting=meeting),
        says("Ann", "我去。", act="agree", promises=(deed,), leave=True),
    )
    assert [p.kind for p in scene.state.promises.values() if p.by == "Ann"] == ["attend"]


def test_a_promise_to_bring_another_to_an_occasion_is_not_one_to_attend(scene):
    meeting = Meeting("茶会", "kitchen", scene.state.tick + 600, scene.state.tick + 900)
    scene.talk(
        says("Ann", act="invite", meeting=meeting, promises=("今天去请 Cy 赴茶会",)),
        says("Bo", leave=True),
    )
    assert [p.kind for p in scene.state.promises.values()] == ["word"]


def test_to_agree_to_meet_where_another_is_going_is_to_join_that_occasion(scene):
    meeting = Meeting("chess", "kitchen", scene.state.tick + 900, scene.state.tick + 1200)
    scene.talk(says("Ann", act="invite", meeting=meeting), says("Bo", act="agree", leave=True))
    scene.talk(says("Bo", "Coming?"), says("Cy", act="agree", meeting=meeting, leave=True))
    assert list(scene.state.occasions) == ["chess"]
    assert scene.state.agents["Cy"].occasions["chess"].stance == "going"


def test_in_a_group_a_yes_binds_to_whoever_proposed_the_meeting(tmp_path):
    for seed in range(40):
        world = COTTAGE + '[[characters]]\nname = "Cy"\nhome = "lounge"\n'
        play = Play(tmp_path / str(seed), world, seed=seed)
        play.god("move Ann to 7,5", "move Bo to 8,5", "move Cy to 7,4")
        meeting = Meeting("roses", "garden", 1800, 2100, private=True)
        for name in play.state.agents:
            play.lines(name, Line("Roses at two?", act="invite"))
        while not play.state.conversations and play.state.tick < 900:
            play.run(ticks=1)
        talk = next(iter(play.state.conversations.values()), None)
        if talk and len(talk.members) == 3:
            break
        play.close()
    first, second, third = talk.members
    for name, line in (
        (second, Line("Let me come instead.")),
        (third, Line("No, just us two.", act="agree", meeting=meeting, leave=True)),
    ):
        play.mind.queued[name, Speak] = deque([line])
    play.run(10)
    assert {(p.by, p.to) for p in play.state.promises.values()} == {(first, third), (third, first)}
    assert play.state.occasions["roses"].guests == (first,)
    assert play.recalls(first, f"I talked with {second} and {third}")
    play.close()

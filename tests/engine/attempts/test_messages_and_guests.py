"""Attempts that reach beyond the room: messages, orders and guests."""

from contextlib import closing

import pytest

from agentlife.sim.engine.questions import types as q
from agentlife.sim.engine.questions.answers import Effect, Line
from agentlife.sim.world.records import Step
from tests.support.attempts import BOAST, Refereed, attempt
from tests.support.stage import COTTAGE, Play


@pytest.mark.parametrize(("kind", "name"), [("place_object", "lamp"), ("visit", "Aunt Vi")])
def test_an_order_or_a_guest_is_in_every_question_until_it_comes(stage, kind, name):
    play = stage()
    attempt(play, f"send for {name}", Effect(kind, name, hours=3))
    for expected in ([(kind, name)], []):
        ann, bo = (play.simulation.situation(who)[0].brief.awaited for who in ("Ann", "Bo"))
        assert ([(each.effect, each.name) for each in ann], bo) == (expected, ())
        play.run(180 * bool(expected))


def test_a_message_arrives(stage):
    play = stage(mind=Refereed())
    play.god("move Bo to garden")
    assert attempt(play, "text Bo “Come in for tea at four”").succeeded
    assert play.recalls("Bo", "Ann sent me a message: “Come in for tea at four”")
    assert any(isinstance(x, q.React) and x.brief.name == "Bo" for x in play.mind.asked)


def test_nothing_is_said_to_be_sent_to_somebody_who_is_here(stage):
    play = stage()
    told = attempt(play, "whisper to Bo", Effect("send_message", "Tea at four", "Bo")).text
    assert told == BOAST and play.recalls("Bo", "Ann let me know: “Tea at four”")


def test_a_message_that_names_an_occasion_is_news_of_it(stage):
    party = '[[occasions]]\nname = "bonfire"\nhost = "Ann"\nplace = "garden"\n'
    play = stage(COTTAGE + party + 'start = "2026-03-03 18:00"\nend = "2026-03-03 20:00"\n')
    attempt(play, "ask Bo to the bonfire", Effect("send_message", "Come to the bonfire", "Bo"))
    assert "bonfire" in play.state.agents["Bo"].occasions


def test_a_guest_who_is_expected_is_no_invented_name(stage):
    play = stage()
    attempt(play, "invite Priya", Effect("visit", "Priya", hours=5))
    play.lines("Ann", Line("Priya is coming, and so is Zed.", names=("Priya", "Zed")))
    play.tell("Ann", Step("talk", "Bo"))
    play.run(20)
    assert [each.name for each in play.state.invented_names.values()] == ["Zed"]


def test_a_guest_is_served_what_the_host_cooks(stage):
    play = stage(mind=Refereed())
    attempt(play, "invite Priya to tea")
    play.run(60)
    play.god("set Ann food 20", "set Priya food 20")
    play.tell("Ann", Step("cook"))
    play.run(70)
    assert play.find("action_started", agent="Priya", action="dine")


def test_a_guest_comes_speaks_and_leaves(stage):
    play = stage(mind=Refereed())
    assert "Priya agrees to come" in attempt(play, 'invite my "old" friend Priya to tea').text
    assert "Priya" not in play.state.agents
    play.run(60)
    assert play.find("said", agent="Priya")
    play.run(180)
    assert "Priya" in play.state.departed


def test_a_rule_can_bring_a_guest(tmp_path):
    rule = """[[rules]]
    for = "character"
    daily = "09:10"
    effects = ['visit(self, "Aunt May", "A retired pilot.", 1)']"""
    with closing(Play(tmp_path / "run", COTTAGE + rule)) as play:
        play.run(30)
        assert play.state.agents["Aunt May"].persona.background == "A retired pilot."
        play.run(60)
        assert list(play.state.agents) == ["Ann", "Bo"]


def test_a_guest_does_not_see_the_call_that_brought_them(stage):
    play = stage()
    attempt(play, "ring Osei", Effect("visit", "Osei"))
    assert play.memories("Osei")
    assert not [m for m in play.memories("Osei") if m.topic == "saw:attempt"]


@pytest.mark.parametrize(("to", "sent"), [("Aunt Flo", True), ("Zed", False)])
def test_word_can_be_sent_to_an_outsider_whom_the_attempt_names(stage, to, sent):
    play = stage()
    told = attempt(play, "write to Flo about the tea", Effect("send_message", "Come to tea", to))
    assert (told.succeeded, f"Word is sent to {to}" in told.text) == (sent, sent)
    assert not play.recalls("Ann", "Come to tea")


def test_a_goal_to_write_to_somebody_is_reached_when_word_is_sent(stage):
    play = stage()
    attempt(play, "make a note", Effect("give_goal", "Write back to Flo"))
    attempt(play, "email Flo", Effect("send_message", "All is well", "Flo"))
    (goal,) = play.state.agents["Ann"].goals.values()
    assert (goal.status, goal.makes) == ("done", "")

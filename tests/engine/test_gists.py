"""What each side remembers of a conversation."""

import pytest

from agentlife.sim.engine.questions.answers import (
    Line,
    Meeting,
)
from agentlife.sim.world.records import Step
from tests.support.talks import says


def test_a_quarrel_that_is_made_up_is_remembered_as_that_from_each_side(scene):
    scene.talk(
        says("Bo", "Good morning, Ann. You never wash the dishes!", tone="angry", act="accuse"),
        says("Ann", "I'm sorry.", act="apologise"),
        says("Bo", "Never mind.", act="forgive", leave=True),
    )
    (ann,), (bo,) = (scene.recalls(name, "I cleared the air with") for name in ("Ann", "Bo"))
    assert "I apologised" in ann.text and "Ann apologised" in bo.text
    assert "wash the dishes" in ann.text and "Good morning" not in ann.text
    assert [e.outcome for e in scene.find("quarrel_changed")] == ["reconciled"]


def test_a_confession_is_not_crowded_out_of_the_gist_by_angry_words(scene):
    def rant(n):
        words = f"You have been at my shelf {n} times, and you think that I do not count the jars."
        return says("Bo", words, act="accuse", tone="angry")

    owned = says("Ann", "I ate the whole jar on Sunday night.", act="confess")
    scene.talk(rant(2), says("Ann", "No.", act="deny"), rant(3), owned, rant(4))
    assert scene.recalls("Bo", "Ann confessed")


def test_news_that_follows_an_apology_is_in_the_gist(scene):
    words = "I am sorry. An estate agent is coming at three to value the house."
    scene.talk(says("Ann", words, act="apologise"), says("Bo", leave=True))
    assert scene.recalls("Bo", "Ann apologised. Ann said: “An estate agent")


def test_a_promise_that_is_made_beside_a_lie_is_remembered_as_a_promise(scene):
    both = says("Ann", "No idea. I will cook lunch.", act="promise", candour="lie")
    scene.talk(both, says("Bo", leave=True))
    assert scene.recalls("Ann", "I promised")


@pytest.mark.parametrize("act", ["ask", "request"])
def test_the_gist_of_a_question_keeps_the_question(scene, act):
    asked = says("Bo", "The ladder has gone from the shed. Have you seen it?", act=act)
    scene.talk(asked, says("Ann", "No.", leave=True))
    assert scene.recalls("Ann", "gone from the shed. Have you seen it?")


@pytest.mark.parametrize("act", ["chat", "deny", "invite"])
def test_the_gist_quotes_the_lie_and_not_the_change_of_subject(scene, act):
    aside = "Look, you are worn out, so come and sit in the garden while the kettle boils for tea."
    lie = says("Ann", f"The jam? I never went near it. {aside}", act=act, candour="lie")
    scene.talk(says("Bo", "Well?"), lie)
    assert scene.recalls("Ann", "I lied: “I never went near it.”")


def test_the_gist_quotes_the_confession_and_not_the_promise_beside_it(scene):
    words = "The jam was me. I will walk to the market and buy three new jars."
    owned = scene.citing("Ann", "jam", words, act="confess", subject="buy three new jars")
    scene.talk(owned, says("Bo"))
    assert scene.recalls("Bo", "Ann confessed: “The jam was me.”")


def test_a_gist_says_what_was_agreed_and_an_appointment_ends_with_its_talk(scene):
    start = scene.state.clock.ticks(30)
    meeting = Meeting("hearing", "lounge", start, 3 * start, private=True)
    scene.talk(
        says("Ann", "I never had a key. Hear me out in the lounge.", act="deny", meeting=meeting),
        says("Bo", "Very well.", act="agree", leave=True),
    )
    assert scene.recalls("Bo", "I agreed to come to the hearing.")
    scene.god("move Cy to lounge")
    for name in ("Ann", "Bo"):
        scene.tell(name, Step("attend", "hearing"))
        scene.lines(name, Line("Here I am."))
    scene.run(45)
    assert scene.state.occasions["hearing"].phase == "over"
    assert not scene.state.agents["Cy"].occasions
    assert "attend" not in scene.offered("Ann")
    assert all(a.activity.step.action != "attend" for a in scene.state.agents.values())


def test_a_long_quarrel_has_room_for_its_news(scene):
    charge = "You took the prize jam from the larder and ate it all, and then you lied to my face."
    scene.talk(
        says("Bo", charge, act="accuse", tone="angry"),
        scene.citing("Ann", "jam", "I ate the prize jam on Sunday, to the last.", act="confess"),
        says("Bo", "There will be no talk of the fair until the larder is full.", tone="angry"),
        says("Ann", "Sorry. The judge, Mr Voss, is coming at two to taste it.", act="apologise"),
        says("Bo", "Then you can send him away again.", act="refuse", tone="angry", leave=True),
    )
    assert [m for m in scene.recalls("Bo", "Mr Voss") if m.text.startswith("I quarrelled")]


def test_a_yes_that_is_met_with_a_yes_stays_in_the_gist(scene):
    meeting = Meeting("house talk", "garden", 600, 900, private=True)
    scene.talk(
        says("Ann", "Ask Cy.", act="request", subject="ask Cy"),
        says("Bo", "Leave Cy to me, and meet me in the garden later.", act="agree"),
        says("Ann", "The garden, then.", act="agree", meeting=meeting, leave=True),
    )
    assert scene.recalls("Ann", "Bo agreed. I agreed to come to the house talk.")


def test_news_that_comes_with_a_request_is_in_the_gist(scene):
    words = "The attic is haunted. Will you write to the vicar for me?"
    asked = scene.citing("Ann", "ghost", words, act="request", subject="write to the vicar")
    scene.talk(asked, says("Bo", "Yes.", act="agree"))
    assert scene.recalls("Bo", "Ann said: “The attic is haunted.” Ann asked:")


def test_an_angry_no_is_in_the_gist(scene):
    no = says("Bo", "You shall never have the deeds.", act="refuse", tone="angry", leave=True)
    scene.talk(says("Ann", "You are late with the deeds.", act="accuse"), no)
    assert scene.recalls("Ann", "Bo said: “You shall never have the deeds.”")


def test_anothers_request_is_remembered_with_their_my_as_theirs(scene):
    asks = says("Ann", "Would you, please?", act="request", subject="write about my room")
    scene.talk(asks, says("Bo"))
    assert scene.recalls("Bo", "Ann's room") and not scene.recalls("Bo", "my room")


def test_a_denial_of_nothing_on_record_is_remembered_whole(scene):
    words = "It fell in the river! I will not stay!"
    scene.talk(says("Bo", "Where is it?", act="ask"), says("Ann", words, act="deny", leave=True))
    assert scene.recalls("Bo", words)


def test_a_no_to_a_favour_is_not_remembered_as_a_no_to_an_occasion(scene):
    meeting = Meeting("chess", "kitchen", scene.state.tick + 900, scene.state.tick + 1200)
    scene.talk(
        says("Bo", "Will you fetch my book?", act="request", subject="fetch my book"),
        says("Ann", "No. I am at chess later.", act="refuse", meeting=meeting, leave=True),
    )
    assert scene.recalls("Ann", "I refused") and not scene.recalls("Ann", "refused to come")


def test_a_deadline_that_comes_with_a_refusal_is_remembered(scene):
    words = "No. She asks about my keys, and I will not be thought a thief. You have until eleven."
    scene.talk(
        says("Bo", "Will you keep quiet?", act="request", subject="keep quiet"),
        says("Ann", words, act="refuse", leave=True),
    )
    assert scene.recalls("Bo", "You have until eleven")


def test_a_lie_that_ends_in_a_tag_question_is_the_part_that_is_remembered(scene):
    words = "Tried and sentenced before nine, and on an empty stomach into the bargain. "
    words += "I haven't had the jam, but I'll look, all right?"
    scene.talk(
        says("Bo", "Did you eat the prize jam?", act="ask"),
        says("Ann", words, act="deny", candour="lie", leave=True),
    )
    assert scene.recalls("Ann", "I lied: “I haven't had the jam")


def test_a_rumour_that_comes_with_a_question_is_remembered(scene):
    words = "Come here! The miller robbed the coach. Have you seen anything odd?"
    scene.talk(says("Ann", words, act="ask", candour="lie"), says("Bo", "No.", leave=True))
    assert scene.recalls("Bo", "The miller robbed the coach")

"""Promises: what binds, what keeps them, and who finds out."""

import pytest

from agentlife.sim.engine.questions.answers import (
    Effect,
    Line,
    Resolution,
)
from agentlife.sim.engine.questions.types import PlanSteps, Resolve
from agentlife.sim.world.records import Step
from tests.support.talks import says


@pytest.mark.parametrize(("tone", "outcome"), [("warm", "reconciled"), ("cold", "quarrelled")])
def test_warmth_after_amends_ends_a_quarrel_and_a_promise_has_its_own_deadline(
    scene, tone, outcome
):
    scene.talk(
        says("Bo", "You never wash the dishes!", tone="angry", act="accuse"),
        says("Ann", "I will.", act="promise", subject="scour the pans in three days"),
        says("Bo", "That will do.", tone=tone, leave=True),
    )
    assert [e.outcome for e in scene.find("quarrel_changed")] == [outcome]
    (promise,), time = scene.state.promises.values(), scene.state.clock.time
    assert (time(promise.due).date() - time(promise.made).date()).days == 3


@pytest.mark.parametrize(("kept", "status"), [(True, "kept"), (False, "broken")])
def test_a_promise_is_kept_or_broken_by_what_is_done(scene, kept, status):
    scene.god("convince Bo jam")  # so that the key shows nothing new
    promise = says("Ann", "Later.", act="promise", subject="bring you the brass key", hours=2)
    scene.talk(promise, says("Bo", leave=True))
    before = scene.tie("Bo", "Ann").trust
    if kept:
        scene.tell("Ann", Step("give", "Bo", args={"item": "brass key"}))
    scene.run(130)
    told = [e.promise.status for e in scene.find("promise_changed") if e.promise]
    assert told == ["open", status]
    assert (scene.tie("Bo", "Ann").trust > before) == kept
    assert bool(scene.recalls("Bo", "broke a promise")) != kept


def test_a_yes_to_a_request_hands_over_or_binds_and_a_bare_word_only_lapses(scene):
    scene.talk(
        says("Bo", "May I?", act="request", subject="lend me the brass key"),
        says("Ann", "Yes.", act="agree"),
        says("Bo", "And one more thing.", act="request", subject="be nicer"),
        says("Ann", "Yes.", act="agree", hours=1, leave=True),
    )
    assert scene.state.items["brass key"].holder == "Bo"
    scene.run(70)
    told = [(e.promise.text, e.promise.status) for e in scene.find("promise_changed") if e.promise]
    assert told == [("be nicer", "open"), ("be nicer", "lapsed")]
    assert scene.recalls("Ann", "time is up for my") and scene.recalls("Bo", "time is up for Ann's")


@pytest.mark.parametrize(
    ("words", "due"),
    [
        ("ring the bank by 7 pm", "02 19:00"),
        ("ring the bank before noon tomorrow", "03 12:00"),
        ("ring the bank by 8 am", "03 08:00"),
        ("cook supper", "02 21:00"),
        ("明天中午前去画押", "03 12:00"),
        ("做晚饭", "02 21:00"),
        ("午前去问他", "02 12:00"),
        ("明早送来", "03 12:00"),
        ("ring the bank within two hours", "02 11:02"),
        ("半个时辰内送到", "02 10:02"),
        ("ring the bank right away", "02 12:02"),
        ("这就去问他", "02 12:02"),
    ],
)
def test_a_promise_is_due_when_its_words_say(scene, words, due):
    scene.talk(says("Ann", "I will.", act="promise", subject=words), says("Bo", leave=True))
    (promise,) = scene.state.promises.values()
    assert f"{scene.state.clock.time(promise.due):%d %H:%M}" == due


@pytest.mark.parametrize(
    ("meal", "kept"),
    [
        ("breakfast by 11 am", True),
        ("supper", False),
        ("stew tonight", False),
        ("stew tomorrow", False),
        ("stew at 1 pm", False),
        ("stew by tonight", True),
        ("stew today", True),
        ("stew this week", True),
        ("stew in two hours", True),
    ],
)
def test_a_promised_supper_is_not_kept_by_cooking_breakfast(scene, meal, kept):
    scene.talk(says("Ann", "I will.", act="promise", subject=f"cook {meal}"), says("Bo"))
    scene.god("set Ann food 20")
    scene.tell("Ann", Step("cook"))
    scene.run(60)
    assert scene.find("action_finished", agent="Ann", action="cook")
    assert bool(scene.recalls("Bo", "and did")) == kept


def test_what_was_promised_can_be_done_with_no_need_of_it(scene):
    scene.god("set Ann food 100")
    assert "cook" not in {o.action for o in scene.simulation.situation("Ann")[0].options}
    scene.talk(says("Ann", "I will.", act="promise", subject="cook a meal"), says("Bo"))
    scene.tell("Ann", Step("cook"))
    scene.run(60)
    assert scene.recalls("Bo", "and did")


@pytest.mark.parametrize("leaver", ["Ann", "Bo"])
def test_a_promise_stands_until_it_is_due_though_one_of_the_two_has_left(scene, leaver):
    promise = says("Ann", "I will.", act="promise", subject="write", hours=2)
    scene.talk(promise, says("Bo", leave=True))
    scene.god(f"remove {leaver}")
    scene.run(30)
    assert [promise.status for promise in scene.state.promises.values()] == ["open"]
    scene.run(110)
    assert not scene.state.promises
    assert scene.recalls(*{"Ann": ("Bo", "time is up"), "Bo": ("Ann", "I broke my")}[leaver])


def test_a_promise_can_be_kept_after_its_hearer_has_left(scene):
    scene.talk(says("Ann", "I will.", act="promise", subject="write a letter"), says("Bo"))
    scene.god("remove Bo")
    scene.tell("Ann", Step("write_letter"))
    scene.run(45)
    (kept,) = scene.recalls("Ann", "I kept my promise to Bo")
    assert kept.tick == scene.find("action_finished", action="write_letter")[0].tick


def test_a_broken_confidence_costs_trust_only_once_it_comes_back(scene):
    confided = scene.citing("Ann", "jam", "I ate the jam.", candour="confide")
    scene.talk(confided, says("Cy", "Not a word.", act="promise", leave=True))
    before = scene.tie("Ann", "Cy").trust
    scene.talk(scene.citing("Cy", "jam", "Ann ate the jam."), says("Di"))
    assert scene.tie("Ann", "Cy").trust == before
    scene.talk(scene.citing("Di", "jam", "So you ate the jam."), says("Ann"))
    assert scene.tie("Ann", "Cy").trust < before - 30


@pytest.mark.parametrize(("asleep", "status"), [(False, "kept"), (True, "lapsed")])
def test_a_promise_to_cook_is_kept_only_by_feeding_whom_it_was_made_to(scene, asleep, status):
    promise = says("Ann", "I will.", act="promise", subject="cook a meal", hours=1)
    scene.talk(promise, says("Bo", leave=True))
    scene.god("set Bo food 100", "set Cy food 20", f"set Bo energy {10 if asleep else 90}")
    scene.tell("Bo", Step("nap"))
    scene.tell("Ann", Step("go", "", "kitchen", 10), Step("cook"))
    scene.run(70)
    assert scene.find("action_started", agent="Cy", action="dine")
    assert bool(scene.find("action_started", agent="Bo", action="dine")) != asleep
    assert [e.promise.status for e in scene.find("promise_changed") if e.promise][-1] == status


def test_a_cook_does_not_remember_eating_before_the_meal_is_served(scene):
    scene.god("set Ann food 20", "set Bo food 20")
    scene.tell("Ann", Step("cook"))
    scene.run(70)
    assert scene.recalls("Ann", "cooking") and not scene.recalls("Ann", "cooked and ate")


def test_a_promise_is_not_about_food_for_sharing_a_verb_with_a_meal(scene):
    scene.talk(says("Ann", "I will.", act="promise", subject="find the cat"), says("Bo"))
    assert [promise.kind for promise in scene.state.promises.values()] == ["word"]


@pytest.mark.parametrize(
    ("words", "kind", "recipient"),
    [
        ("give Cy the brass key", "give", "Cy"),
        ("give back Cy's brass key", "give", "Bo"),
        ("polish the brass key", "word", ""),
        ("not give the brass key to Cy", "word", ""),
        ("make you supper", "do", "Bo"),
        ("给Cy做晚饭", "do", "Cy"),
    ],
)
def test_a_yes_binds_to_what_was_asked_and_hands_over_nothing_else(scene, words, kind, recipient):
    act = "promise" if recipient == "Bo" else "agree"
    asked = says("Bo", "Will you?", act="request", subject=words)
    scene.talk(asked, says("Ann", "Yes.", act=act, subject=words, leave=True))
    assert [(p.kind, p.recipient) for p in scene.state.promises.values()] == [(kind, recipient)]
    assert scene.state.items["brass key"].holder == "Ann"
    assert scene.recalls("Bo", f"I asked Ann to {words}.")


def test_next_steps_wait_for_a_promise_that_falls_due_meanwhile(scene):
    scene.run(6)
    scene.talk(says("Ann", "I will.", act="promise", subject="write", hours=1), says("Bo"))
    scene.tell("Bo", Step("go", "", "garden", 60))
    scene.run(45)
    (promise,) = scene.state.promises.values()
    assert scene.state.agents["Bo"].until > promise.due
    assert all(q.start < promise.due for q in scene.mind.asked if isinstance(q, PlanSteps))


@pytest.mark.parametrize(
    ("promised", "words", "kept"),
    [
        ("ask Cy about the ladder by noon", "Where is the ladder?", True),
        ("ask Cy about the ladder by noon", "Fine weather.", False),
        ("午前去问Cy谁左手有疤", "镇上谁左手有疤？", True),
    ],
)
def test_a_promise_to_ask_someone_is_kept_by_asking(scene, promised, words, kept):
    scene.talk(says("Ann", "I will.", act="promise", subject=promised), says("Bo"))
    scene.talk(says("Ann", words), says("Cy"))
    assert bool(scene.recalls("Ann", "I kept my promise")) == kept


def test_a_guest_who_has_promised_to_cook_feeds_the_host(scene):
    scene.god("move Bo to 7,4")
    visit = Resolution(100, "Eve is asked in.", "No luck.", (Effect("visit", "Eve", amount=3),))
    scene.mind.queued["Bo", Resolve].append(visit)
    scene.tell("Bo", Step("attempt", args={"what": "ask Eve in"}), Step("go", "", "lounge", 60))
    scene.lines("Eve", Line("I will cook.", act="promise", subject="cook a meal"))
    scene.tell("Eve", Step("cook"))
    scene.run(70)
    assert scene.find("action_started", agent="Bo", action="dine")
    assert scene.recalls("Bo", "cook a meal, and did")


@pytest.mark.parametrize("kept", [True, False])
def test_a_promise_is_open_to_its_hearer_until_they_are_told_of_it(scene, kept):
    promise = says("Ann", "I will.", act="promise", subject="ask Cy about the ladder", hours=1)
    scene.talk(promise, says("Bo", leave=True))
    trust = scene.tie("Bo", "Ann").trust
    if kept:
        scene.talk(says("Ann", "Where is the ladder?"), says("Cy"))
    scene.run(70)
    brief = [each.brief for each in scene.mind.asked if each.brief.name == "Bo"][-1]
    assert [each.status for each in brief.promises] == ["open"]
    assert not scene.recalls("Bo", "promised me") + scene.recalls("Bo", "broke a promise")
    assert (scene.tie("Bo", "Ann").trust, scene.state.agents["Bo"].feelings) == (trust, {})
    scene.talk(says("Bo", "Did you ask about the ladder?"), says("Di", "No."))
    scene.talk(says("Bo", "Well?"), says("Ann", "That ladder is not safe."))
    assert not scene.recalls("Bo", "promised me") + scene.recalls("Bo", "broke a promise")
    if kept:
        scene.talk(says("Cy", "She asked me for the ladder."), says("Bo"))
    else:
        scene.talk(says("Bo", "Did you ask for the ladder?", act="ask"), says("Ann", "No."))
    assert scene.recalls("Bo", "and did" if kept else "broke a promise")


@pytest.mark.parametrize(
    ("words", "doing", "status"),
    [
        ("find me the ledger by 10 am", "thinking about the ledger", "lapsed"),
        ("find me the ledger by 10 am", "humming", "broken"),
        ("十点以前把账找来", "躲在庙里", "broken"),
        ("sort the papers by 10 am", "dozing", "broken"),
        ("sort the papers by 10 am", "going through papers", "lapsed"),
    ],
)
def test_a_definite_word_is_broken_if_nothing_was_done_about_it(scene, words, doing, status):
    scene.talk(says("Ann", "I will.", act="promise", subject=words), says("Bo", leave=True))
    scene.tell("Ann", Step("go", place="lounge", minutes=10, doing=doing))
    scene.run(70)
    assert [e.promise.status for e in scene.find("promise_changed") if e.promise][-1] == status
    assert ("promise" in scene.state.agents["Ann"].feelings) == (status == "broken")


@pytest.mark.parametrize(
    ("words", "stored"),
    [
        ("ring Cy by tomorrow", "ring Cy by Tuesday"),
        ("ring Cy tonight", "ring Cy on Monday night"),
        ("明早送信", "周二早上送信"),
    ],
)
def test_a_promise_names_its_day(scene, words, stored):
    scene.talk(says("Ann", "I will.", act="promise", subject=words), says("Bo"))
    assert [promise.text for promise in scene.state.promises.values()] == [stored]


def test_a_promise_that_is_refused_binds_nobody(scene):
    offer = says("Ann", "I will find you wine.", act="promise", subject="find you wine")
    scene.talk(offer, says("Bo", "No need.", act="refuse"))
    assert [m for m in scene.recalls("Ann", "find you wine") if m.topic == "promise"]
    assert not scene.state.promises


@pytest.mark.parametrize(("whom", "kept"), [("jewellers", True), ("pawnbroker", False)])
def test_the_same_deed_done_to_another_keeps_no_promise(scene, whom, kept):
    promised = "ring the jewellers about the watch"
    scene.talk(says("Ann", "I will.", act="promise", subject=promised, hours=3), says("Bo"))
    scene.mind.queued["Ann", Resolve].append(Resolution(100, "She gets through.", "No.", ()))
    scene.tell("Ann", Step("attempt", args={"what": f"ring the {whom} to ask about the watch"}))
    scene.run(70)
    assert scene.find("attempted")
    assert bool(scene.recalls("Ann", "I kept my promise")) == kept


def test_a_promise_to_pay_gets_no_verdict_in_a_world_without_money(scene):
    scene.talk(says("Ann", "I will.", act="promise", subject="pay you 200", hours=1), says("Bo"))
    scene.mind.queued["Ann", Resolve].append(Resolution(100, "She pays.", "No.", ()))
    scene.tell("Ann", Step("attempt", args={"what": "pay Bo 200"}))
    scene.run(70)
    assert scene.recalls("Bo", "The time is up")
    (attempt,) = scene.find("attempted")
    assert "no money to hand over" in attempt.text and "She pays" not in attempt.text


@pytest.mark.parametrize("words", ["It's done.", "事情办妥了，你还怕什么？"])
def test_a_bare_report_settles_the_one_promise_that_it_can_mean(scene, words):
    promise = says("Ann", "I will.", act="promise", subject="ask Cy about the ladder")
    scene.talk(promise, says("Bo", leave=True))
    scene.talk(says("Ann", "Where is the ladder?"), says("Cy"))
    scene.talk(says("Ann", words), says("Bo"))
    assert scene.recalls("Bo", "and did")


def test_a_promise_with_no_news_of_it_leaves_its_hearers_mind(scene):
    promise = says("Ann", "I will.", act="promise", subject="ask Cy about the ladder", hours=1)
    scene.talk(promise, says("Bo", leave=True))
    scene.run(10 * 60)
    assert scene.state.promises
    assert not [each.brief for each in scene.mind.asked if each.brief.name == "Bo"][-1].promises


def test_every_promise_in_a_line_binds_whatever_its_act(scene):
    deeds = (
        "I will scour the pans by 7 pm",
        "I won't ring the police",
        "to oil the gate in a month",
    )
    scene.talk(says("Ann", "Own up.", act="request", promises=deeds), says("Bo", leave=True))
    clock = scene.state.clock
    held = [
        (p.text, p.undated or f"{clock.time(p.due):%m-%d}") for p in scene.state.promises.values()
    ]
    assert held == [
        ("scour the pans by 7 pm", "03-02"),
        ("not ring the police", True),
        ("oil the gate in a month", "04-01"),
    ]


@pytest.mark.parametrize(
    "deed",
    ["give you the brass key if you ask by 10 am", "pay back what I can", "他若问起，十点前还钱"],
)
def test_a_conditional_or_open_ended_promise_is_not_broken_by_waiting(scene, deed):
    scene.talk(says("Ann", act="promise", subject=deed), says("Bo", leave=True))
    scene.run(25 * 60)
    (promise,) = scene.state.promises.values()
    assert (promise.status, promise.undated) == ("open", True)


def test_a_new_promise_takes_the_place_of_the_oldest_open_ended_one(scene):
    deeds = [
        f"be {how}"
        for how in [
            "kind",
            "neat",
            "calm",
            "brave",
            "fair",
            "quiet",
            "wise",
            "good",
            "true",
            "bold",
        ]
    ]
    scene.talk(
        says("Ann", promises=tuple(deeds[:5])),
        says("Bo"),
        says("Ann", promises=tuple(deeds[5:])),
        says("Bo"),
        says("Ann", promises=("scour the pans by 7 pm",), leave=True),
    )
    assert [p.text for p in scene.state.promises.values()] == [*deeds[1:], "scour the pans by 7 pm"]


@pytest.mark.parametrize(("place", "told"), [("lounge", "has kept"), ("garden", "here instead")])
def test_a_thing_that_is_handed_over_elsewhere_is_not_said_to_have_been_brought(scene, place, told):
    promise = says("Ann", act="promise", subject=f"bring the brass key to the {place}")
    scene.talk(promise, says("Bo", leave=True))
    scene.tell("Ann", Step("give", "Bo", args={"item": "brass key"}))
    scene.run(20)
    (end,) = (e for e in scene.find("promise_changed") if e.promise and e.promise.status == "kept")
    assert told in end.text


def test_a_thing_can_be_handed_over_with_a_confession(scene):
    scene.talk(says("Ann", "I did it.", act="confess", subject="key"), says("Bo", leave=True))
    assert scene.state.items["brass key"].holder == "Bo"
    assert scene.find("said")[0].line.act == "confess" and not scene.state.promises


def test_a_promise_is_put_in_words_that_hold_for_both_people(scene):
    scene.talk(says("Ann", act="promise", subject="sell my harp"), says("Bo", leave=True))
    assert [p.text for p in scene.state.promises.values()] == ["sell Ann's harp"]


def test_a_promise_to_own_up_opens_the_way_to_a_talk_and_is_kept_in_any_words(scene):
    scene.talk(says("Ann"), says("Bo", leave=True))
    scene.talk(says("Ann", promises=("tell Bo the truth about the jar",)), says("Cy", leave=True))
    scene.tell("Ann", Step("talk", "Bo"))
    scene.lines("Ann", Line("It was me.", act="confess", leave=True))
    scene.run(12)
    assert scene.find("promise_changed")[-1].promise.status == "kept"


def test_a_stranger_whom_a_promise_names_can_be_sought(scene):
    def sought():
        scene.god("move Di to Bo's room", "move Ann to Ann's room")
        scene.run(ticks=2)
        scene.state.agents["Ann"].ties.pop("Di", None)
        return {
            o.target for o in scene.simulation.situation("Ann")[0].options if o.action == "talk"
        }

    assert "Di" not in sought()
    scene.talk(says("Ann", promises=("invite Di to the fair",)), says("Cy", leave=True))
    assert "Di" in sought()


def test_a_thing_that_is_not_held_is_not_stood_in_for_by_another(scene):
    scene.god("move Ann to lounge", "move Bo to lounge")
    scene.tell("Ann", Step("give", "Bo", args={"item": "silver key"}))
    scene.run(12)
    assert scene.state.items["brass key"].holder == "Ann"


@pytest.mark.parametrize(("deed", "wrongs"), [("let Ann search my room", 0), ("let it be", 1)])
def test_to_search_a_room_with_leave_is_no_trespass(scene, deed, wrongs):
    scene.talk(says("Bo", promises=(deed,)), says("Ann", leave=True))
    scene.god("move Ann to Bo's room")
    scene.mind.queued["Ann", Resolve].append(Resolution(100, effects=(Effect("find_hidden"),)))
    scene.tell("Ann", Step("attempt", args={"what": "search Bo's room"}))
    scene.run(20)
    assert sum("uninvited" in claim.text for claim in scene.state.claims.values()) == wrongs


def test_a_yes_to_a_request_keeps_who_asked_for_it(scene):
    asked = says("Bo", "Will you?", act="request", subject="read me my letter")
    scene.talk(asked, says("Ann", "Yes.", act="agree", leave=True))
    assert [p.text[:7] for p in scene.state.promises.values()] == ["read Bo"]


@pytest.mark.parametrize("relent", ["not ring the police", "not ring the police station"])
def test_a_promise_not_to_do_a_thing_withdraws_the_threat_of_it(scene, relent):
    scene.talk(
        says("Ann", promises=("ring the police if it is not back", "oil the gate if it sticks")),
        says("Bo"),
        says("Ann", promises=(relent,), leave=True),
    )
    held = [p.text for p in scene.state.promises.values()]
    assert held == ["oil the gate if it sticks", relent]


def test_a_conditional_promise_to_speak_ends_with_no_credit_once_it_is_spoken(scene):
    scene.talk(
        says("Ann", promises=("tell Bo about the jar if Cy does not",)), says("Cy", leave=True)
    )
    scene.talk(says("Ann", "It is about the jar."), says("Bo", leave=True))
    assert not scene.state.promises and not scene.recalls("Ann", "I kept")


@pytest.mark.parametrize(("place", "status"), [("lounge", "kept"), ("garden", "lapsed")])
def test_a_bare_promise_to_meet_is_kept_by_being_there_together(scene, place, status):
    scene.talk(says("Ann", promises=(f"meet Bo in the {place} at 10:00",)), says("Bo", leave=True))
    scene.run(90)
    assert [e.promise.status for e in scene.find("promise_changed") if e.promise][-1] == status


def test_to_be_handed_what_was_promised_is_to_learn_that_it_was_done(scene):
    scene.talk(says("Ann", promises=("list every debt by noon",)), says("Bo", leave=True))
    scene.god("move Bo to garden")
    made = Resolution(100, "Done.", "No.", (Effect("make_item", "list of debts"),))
    scene.mind.queued["Ann", Resolve].append(made)
    scene.tell("Ann", Step("attempt", args={"what": "list every debt"}))
    scene.run(25)
    assert [(p.status, p.known) for p in scene.state.promises.values()] == [("kept", False)]
    scene.tell("Ann", Step("give", "Bo", args={"item": "list of debts"}))
    scene.run(25)
    assert not scene.state.promises


@pytest.mark.parametrize(("doing", "status"), [("stacking bills", "lapsed"), ("idling", "broken")])
def test_a_promise_to_bring_what_is_no_item_is_not_broken_if_seen_to(scene, doing, status):
    scene.talk(says("Ann", promises=("bring every bill at 10:00",)), says("Bo", leave=True))
    scene.tell("Ann", Step("rest", minutes=10, doing=doing))
    scene.run(55)
    assert "broken" not in [p.status for p in scene.state.promises.values()]  # only a little late
    scene.run(30)
    assert [e.promise.status for e in scene.find("promise_changed") if e.promise][-1] == status

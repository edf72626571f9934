"""What words do, whichever mind speaks them: beliefs, lies, drift, promises and gists."""

import pytest
from msgspec.structs import replace

from agentlife.sim.engine.questions.answers import (
    Decision,
    Effect,
    GoalChange,
    Line,
    Meeting,
    Resolution,
    Telling,
)
from agentlife.sim.engine.questions.types import Choose, PlanDay, PlanSteps, React, Resolve
from agentlife.sim.history.tracing import trace_claim
from agentlife.sim.world.records import Block, Step
from tests.support.stage import COTTAGE, Play

MORE = """
[[characters]]
name = "Cy"
home = "lounge"
[[characters]]
name = "Di"
home = "lounge"
[[claims]]
id = "jam"
text = "Ann ate the prize jam."
true = true
believed_by = ["Ann"]
secret = true
blames = "Ann"
wrongs = ["Bo"]
hurt = 60
evidence = ["brass key"]
[[claims]]
id = "ghost"
text = "The attic is haunted."
true = false
believed_by = ["Ann"]
[settings]
talk_frequency = 0.01
earshot = 1
"""


class Scene(Play):
    def talk(self, *turns):
        """Each turn is a speaker and a line. The first two speakers are the conversation."""
        first, second = (name for name, _ in turns[:2])
        for number, name in enumerate(self.state.agents):
            spot = {first: "7,4", second: "8,4"}.get(name, f"{1 + 4 * number},8")
            self.god(f"move {name} to {spot}")
        self.state.agents[first].cooldowns.clear()
        self.tell(first, Step("talk", second))
        for name, line in turns:
            self.lines(name, line)
        self.run(8 + len(turns))
        assert not self.state.conversations

    def citing(self, name, claim, words, **fields):
        memory = self.state.agents[name].beliefs[claim].memory
        telling = Telling(memory, claim, words, 7, denies=fields.get("act") == "deny")
        return name, Line(words, tells=(telling,), **{"act": "tell"} | fields)

    def stance(self, name, claim):
        belief = self.state.agents[name].beliefs.get(claim)
        return belief and belief.stance

    def tie(self, name, other):
        return self.state.agents[name].ties[other]


@pytest.fixture
def scene(tmp_path):
    play = Scene(tmp_path / "run", COTTAGE + MORE)
    yield play
    play.close()


def says(name, words="I see.", **fields):
    return name, Line(words, **fields)


def test_hearing_persuades_and_seeing_beats_hearing(scene):
    scene.god("dissuade Cy ghost")
    for listener in ("Bo", "Cy"):
        scene.talk(scene.citing("Ann", "ghost", "The attic is haunted!"), says(listener))
    assert (scene.stance("Bo", "ghost"), scene.stance("Cy", "ghost")) == ("believes", "rejects")
    assert scene.state.agents["Bo"].beliefs["ghost"].teller == "Ann"
    scene.talk(scene.citing("Cy", "ghost", "The attic is not haunted.", act="deny"), says("Bo"))
    assert scene.stance("Bo", "ghost") != "believes"


def test_a_denial_gives_nothing_away_and_is_caught_when_the_truth_comes_out(scene):
    scene.talk(says("Bo", "Well?"), says("Ann", "I know nothing.", act="deny", claim="jam"))
    assert scene.find("said", agent="Ann")[0].line.candour == "lie"
    assert scene.stance("Bo", "jam") is None and not scene.find("lie_caught")
    scene.talk(says("Ann", "Here is the brass key.", act="give"), says("Bo"))
    assert scene.state.items["brass key"].holder == "Bo"
    assert "action:give" in [memory.topic for memory in scene.recalls("Ann", "I gave Bo the brass")]
    assert scene.state.agents["Bo"].beliefs["jam"].source == "seen"
    assert [(e.agent, e.liar) for e in scene.find("lie_caught")] == [("Bo", "Ann")]


def test_a_retelling_that_blames_another_is_a_false_version_and_the_trace_shows_where(scene):
    scene.talk(scene.citing("Ann", "jam", "I ate the jam.", act="confess"), says("Cy"))
    scene.talk(scene.citing("Cy", "jam", "It seems Di ate the jam."), says("Bo"))
    version = scene.state.claims["jam~1"]
    assert (version.text, version.true, version.blames) == ("Di ate the prize jam.", False, "Di")
    assert scene.stance("Bo", "jam") is None and scene.tie("Bo", "Di").trust < -30
    scene.simulation.commit()
    hearings = trace_claim(scene.journal, "jam")
    assert [(h.name, h.teller) for h in hearings if h.changed] == [("Bo", "Cy")]
    assert (hearings[0].name, hearings[0].source) == ("Ann", "worldmap")
    scene.god("convince Bo jam")
    assert scene.stance("Bo", "jam~1") == "rejects" and scene.tie("Bo", "Di").trust > -30


def test_a_quarrel_that_is_made_up_is_remembered_as_that_from_each_side(scene):
    scene.talk(
        says("Bo", "Good morning, Ann. You never wash the dishes!", tone="angry", act="accuse"),
        says("Ann", "I'm sorry.", act="apologise"),
        says("Bo", "Never mind.", act="forgive", leave=True),
    )
    (ann,), (bo,) = (scene.recalls(name, "I made it up with") for name in ("Ann", "Bo"))
    assert "I apologised" in ann.text and "Ann apologised" in bo.text
    assert "wash the dishes" in ann.text and "Good morning" not in ann.text
    assert [e.outcome for e in scene.find("quarrel_changed")] == ["reconciled"]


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


@pytest.mark.parametrize(("act", "goes_on"), [("chat", True), ("accuse", False)])
def test_steps_that_were_lined_up_do_not_outlast_a_weighty_talk(scene, act, goes_on):
    scene.tell("Ann", Step("talk", "Bo"), Step("go", "", "lounge", 60, "dozing"))
    scene.talk(says("Ann", "Well?"), says("Bo", "The dishes are dirty.", act=act, leave=True))
    scene.run(10)
    assert any(e.doing == "dozing" for e in scene.find("action_started")) == goes_on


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
    ],
)
def test_a_promise_is_due_when_its_words_say(scene, words, due):
    scene.talk(says("Ann", "I will.", act="promise", subject=words), says("Bo", leave=True))
    (promise,) = scene.state.promises.values()
    assert f"{scene.state.clock.time(promise.due):%d %H:%M}" == due


@pytest.mark.parametrize(("meal", "kept"), [("breakfast by 11 am", True), ("supper", False)])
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


def test_a_favour_that_is_asked_along_with_an_invitation_is_what_a_yes_promises(scene):
    meeting = Meeting("party", "garden", 3000, 3300)
    asked = says("Bo", "A party! Tell Di?", act="request", subject="tell Di", meeting=meeting)
    scene.talk(asked, says("Ann", "Yes.", act="agree", leave=True))
    assert [promise.text for promise in scene.state.promises.values()] == ["tell Di"]


def test_learning_of_a_wrong_is_reason_to_talk_again_at_once(scene):
    scene.talk(says("Bo", "Morning."), says("Ann", "Morning.", leave=True))
    for expected in (False, True):
        options = scene.simulation.situation("Bo")[0].options
        assert any((o.action, o.target) == ("talk", "Ann") for o in options) == expected
        scene.god("convince Bo jam") if not expected else None


def test_steps_that_were_lined_up_outlast_a_meal_and_a_change_to_the_evening(scene):
    scene.god("set Ann food 20", "set Bo food 20")
    scene.tell("Ann", Step("cook"))
    scene.tell("Bo", Step("go", "", "lounge", 40), Step("go", "", "garden", 20, "digging"))
    evening = Block(3600, 4000, "a stroll")
    scene.mind.queued["Bo", React].append(Decision(blocks=(evening,)))
    scene.run(8)
    scene.god("whisper Bo take a stroll tonight")
    scene.run(60)
    begun = scene.find("action_started", agent="Bo")
    assert evening in scene.state.agents["Bo"].blocks
    assert "digging" in [e.doing for e in begun[[e.action for e in begun].index("dine") :]]


def test_a_meal_that_is_served_leaves_no_question_unanswered(scene):
    scene.god("set Ann food 20", "set Bo food 20", "set Cy food 20")
    scene.tell("Ann", Step("cook"))
    scene.god("move Bo to 7,4", "move Cy to 8,4")
    scene.tell("Bo", Step("go", "", "kitchen", 16), Step("talk", "Cy"))
    scene.tell("Cy", Step("go", "", "kitchen", 60))
    for number, name in enumerate(("Bo", "Cy") * 5):
        scene.lines(name, Line(f"And {number}?", act="ask"))
    scene.run(60)
    (served,) = scene.find("action_finished", agent="Ann", action="cook")
    assert scene.find("action_started", agent="Bo", action="dine")
    assert scene.find("said")[0].tick < served.tick < scene.find("said")[-1].tick


def test_two_who_look_for_each_other_get_their_talk(scene):
    scene.god("move Ann to 7,4", "move Bo to 1,8")
    scene.tell("Ann", Step("talk", "Bo"))
    scene.tell("Bo", Step("talk", "Ann"))
    for name in ("Ann", "Bo"):
        scene.lines(name, Line("There you are."))
    scene.run(25)
    assert not scene.find("action_failed")
    assert len(scene.find("said")) == 2


def test_a_talk_waits_for_someone_who_is_washing(scene):
    scene.tell("Bo", Step("wash"), Step("go", "", "garden", 30))
    scene.tell("Ann", Step("go", "", "lounge", 6), Step("talk", "Bo"))
    scene.lines("Ann", Line("There you are."))
    scene.run(35)
    (washed,) = scene.find("action_finished", agent="Bo", action="wash")
    assert all(e.tick >= washed.tick for e in scene.find("moved", agent="Ann", place=washed.place))
    assert scene.find("said", agent="Ann")


def test_a_yes_to_the_host_is_a_promise_even_beside_another(scene):
    invited = says("Bo", "A party!", act="invite", meeting=Meeting("party", "garden", 3000, 3300))
    yes = {"act": "promise", "subject": "bring a cake", "rsvps": {"party": True}, "leave": True}
    scene.talk(invited, says("Ann", "Sorry about last time, Bo. Leave it to me.", **yes))
    assert sorted(p.kind for p in scene.state.promises.values()) == ["attend", "word"]
    assert scene.recalls("Bo", "Ann promised to bring a cake.")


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


def test_a_confession_is_not_crowded_out_of_the_gist_by_angry_words(scene):
    def rant(n):
        words = f"You have been at my shelf {n} times, and you think that I do not count the jars."
        return says("Bo", words, act="accuse", tone="angry")

    owned = says("Ann", "I ate the whole jar on Sunday night.", act="confess")
    scene.talk(rant(2), says("Ann", "No.", act="deny"), rant(3), owned, rant(4))
    assert scene.recalls("Bo", "Ann confessed")


@pytest.mark.parametrize(("answer", "promised"), [("agree", 3), ("refuse", 0)])
def test_an_appointment_that_is_asked_for_binds_only_after_a_yes(scene, answer, promised):
    meeting = Meeting("tea", "garden", 3000, 3300, private=True)
    asked = says("Bo", "Tea? With buns?", act="request", subject="bring buns", meeting=meeting)
    scene.talk(asked, says("Ann", act=answer, leave=True))
    assert len(scene.state.promises) == promised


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


def test_a_private_appointment_binds_both_and_whoever_stays_away_has_broken_it(scene):
    meeting = Meeting("tea", "garden", 300, 600, private=True)
    scene.talk(says("Bo", "Tea?"), says("Ann", "Yes, at ten.", act="agree", meeting=meeting))
    scene.run(35)
    scene.tell("Ann", Step("attend", "tea", minutes=30))
    scene.run(70)
    ended = {e.agent: e.promise.status for e in scene.find("promise_changed") if e.promise}
    assert ended == {"Ann": "kept", "Bo": "broken"}


def test_two_who_keep_a_private_appointment_talk(scene):
    meeting = Meeting("tea", "garden", 300, 600, private=True)
    scene.talk(says("Bo", "Tea?"), says("Ann", "Yes, at ten.", act="agree", meeting=meeting))
    scene.run(35)
    for name in ("Ann", "Bo"):
        scene.tell(name, Step("attend", "tea", minutes=50))
        scene.lines(name, Line("About that matter."))
    scene.run(70)
    assert len(scene.find("said", place="garden")) == 2


def test_a_broken_confidence_costs_trust_only_once_it_comes_back(scene):
    confided = scene.citing("Ann", "jam", "I ate the jam.", candour="confide")
    scene.talk(confided, says("Cy", "Not a word.", act="promise", leave=True))
    before = scene.tie("Ann", "Cy").trust
    scene.talk(scene.citing("Cy", "jam", "Ann ate the jam."), says("Di"))
    assert scene.tie("Ann", "Cy").trust == before
    scene.talk(scene.citing("Di", "jam", "So you ate the jam."), says("Ann"))
    assert scene.tie("Ann", "Cy").trust < before - 30


def test_a_listener_is_credited_with_the_words_heard_until_they_add_up_to_the_claim(scene):
    scene.talk(scene.citing("Ann", "jam", "I ate the jam.", act="confess"), says("Bo"))
    assert scene.state.agents["Bo"].beliefs["jam"].only == ("Ann said: “I ate the jam.”",)
    assert [e.text for e in scene.find("belief_changed", agent="Bo") if e.text] == [
        "Bo believes what Ann says."
    ]
    scene.talk(scene.citing("Ann", "jam", "It was the prize jam."), says("Bo"))
    whole = scene.state.agents["Bo"].beliefs["jam"]
    assert not whole.only
    assert whole.source == f"said:{scene.find('said', agent='Ann')[-1].id}"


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


def test_a_promise_is_not_about_food_for_sharing_a_verb_with_a_meal(scene):
    scene.talk(says("Ann", "I will.", act="promise", subject="find the cat"), says("Bo"))
    assert [promise.kind for promise in scene.state.promises.values()] == ["word"]


def test_a_revised_plan_leaves_out_what_served_a_dropped_goal(scene):
    scene.run(10)
    hunt, walk = Block(2000, 2400, "hunt the cat", goal=1), Block(2400, 3000, "a stroll")
    for decision in (
        Decision(blocks=(hunt,), goals=(GoalChange(text="Hunt the cat."),)),
        Decision(goals=(GoalChange(id=1, status="dropped"),)),
        Decision(blocks=(Block(2100, 2400, hunt.what), walk)),
    ):
        scene.mind.queued["Bo", React].append(decision)
        scene.god("whisper Bo think again")
        scene.run(10)
    assert [e.text for e in scene.find("planned", agent="Bo") if e.text][1:] == [
        "Bo changes plans: 15:40 a stroll"
    ]


def test_a_private_appointment_has_no_host(scene):
    meeting = Meeting("tea", "garden", 300, 600, private=True)
    scene.talk(says("Bo", "Tea?"), says("Ann", "Yes, at ten.", act="agree", meeting=meeting))
    assert scene.find("occasion_changed")[0].text.startswith("The tea, between Ann and Bo, is set")
    assert not scene.recalls("Ann", "hosting") + scene.recalls("Bo", "hosting")


def test_a_day_plan_is_asked_for_again_if_something_happens_while_it_is_awaited(scene):
    scene.run(1)
    scene.god("announce The bridge is down.")
    scene.run(10)
    (planned,) = scene.find("planned", agent="Ann")
    (asked,) = (q for q in scene.mind.asked if q.id == planned.question)
    assert isinstance(asked, PlanDay)
    assert asked.brief.tick >= scene.recalls("Ann", "bridge")[0].tick


@pytest.mark.parametrize("act", ["chat", "deny", "invite"])
def test_the_gist_quotes_the_lie_and_not_the_change_of_subject(scene, act):
    aside = "Look, you are worn out, so come and sit in the garden while the kettle boils for tea."
    lie = says("Ann", f"The jam? I never went near it. {aside}", act=act, candour="lie")
    scene.talk(says("Bo", "Well?"), lie)
    assert scene.recalls("Ann", "I lied: “I never went near it.”")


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


def test_whoever_is_only_told_where_to_come_has_promised_nothing(scene):
    meeting = Meeting("tea", "garden", 300, 600, private=True)
    told = says("Ann", "Yes. Be in the garden at ten.", act="agree", meeting=meeting, leave=True)
    scene.talk(says("Bo", "A word, later?"), told)
    assert [promise.by for promise in scene.state.promises.values()] == ["Ann"]


def test_only_the_lie_in_a_line_becomes_a_false_claim(scene):
    words = "The baker is calling at ten. The cat must have had the jam."
    scene.talk(says("Ann", words, act="tell", candour="lie"), says("Bo"))
    lies = [claim.text for claim in scene.state.claims.values() if claim.news]
    assert lies == ["The cat must have had the jam."]
    gift = {"act": "give", "subject": "brass key", "candour": "confess"}
    scene.talk(scene.citing("Ann", "jam", "I ate the jam.", **gift), says("Bo"))
    beliefs = scene.state.agents["Bo"].beliefs
    assert [belief.stance for belief in beliefs.values()] == ["rejects", "believes"]
    assert beliefs["jam"].faced and scene.find("lie_caught")
    assert scene.recalls("Bo", "handed over the brass key. Ann confessed: “I ate the jam.”")


def test_next_steps_wait_for_a_promise_that_falls_due_meanwhile(scene):
    scene.run(6)
    scene.talk(says("Ann", "I will.", act="promise", subject="write", hours=1), says("Bo"))
    scene.tell("Bo", Step("go", "", "garden", 60))
    scene.run(45)
    (promise,) = scene.state.promises.values()
    assert scene.state.agents["Bo"].until > promise.due
    assert all(q.start < promise.due for q in scene.mind.asked if isinstance(q, PlanSteps))


def test_a_name_from_the_worldmap_is_no_invention(scene):
    scene.talk(says("Bo", "The attic, or Zanzibar?", names=("attic", "Zanzibar")), says("Ann"))
    assert list(scene.state.invented_names) == ["Zanzibar"]


def test_a_quarrel_is_not_over_what_was_merely_told_before_it(scene):
    scene.talk(
        says("Ann", "The attic is haunted!", act="tell", claim="ghost"),
        says("Bo", "Is it?"),
        says("Ann", "I ate the prize jam.", act="confess", claim="jam"),
        says("Bo", "How could you!", tone="angry", leave=True),
    )
    assert [event.claim for event in scene.find("quarrel_changed")] == ["jam"]


@pytest.mark.parametrize(
    ("words", "status"), [("欧阳博，下雨了。", "open"), ("收我做徒弟吧。", "done")]
)
def test_a_yes_meets_a_goal_only_if_more_than_a_name_was_said(tmp_path, words, status):
    world = COTTAGE.replace('job = "translator"', 'goals = ["求欧阳博收我做徒弟。"]')
    scene = Scene(tmp_path / "run", world + MORE.replace("Cy", "欧阳博"))
    scene.run(12)
    scene.talk(says("Ann", words, act="ask"), says("欧阳博", "是啊。", act="agree", leave=True))
    assert scene.state.agents["Ann"].goals[1].status == status
    scene.close()


def test_a_denial_adds_nothing_to_what_was_heard(scene):
    scene.talk(scene.citing("Ann", "jam", "I ate the jam.", act="confess"), says("Bo"))
    scene.talk(says("Bo", "Well?"), says("Ann", "I never did.", act="deny", claim="jam"))
    assert len(scene.state.agents["Bo"].beliefs["jam"].only) == 1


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


def test_the_gist_quotes_the_confession_and_not_the_promise_beside_it(scene):
    words = "The jam was me. I will walk to the market and buy three new jars."
    owned = scene.citing("Ann", "jam", words, act="confess", subject="buy three new jars")
    scene.talk(owned, says("Bo"))
    assert scene.recalls("Bo", "Ann confessed: “The jam was me.”")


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
        ("find me the ledger by 10 am", "thinking about the ledger", "broken"),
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


@pytest.mark.parametrize(
    ("goal", "status"),
    [
        ("Search the lounge for clues.", "done"),
        ("找个信得过的人，问问本子上写了什么。", "done"),
        ("Write a novel.", "open"),
    ],
)
def test_a_goal_to_search_or_ask_is_done_when_reported_after_the_deed(tmp_path, goal, status):
    scene = Scene(
        tmp_path / "run", COTTAGE.replace('job = "translator"', f'goals = ["{goal}"]') + MORE
    )
    report = Decision(
        steps=(Step("go", place="lounge", minutes=5),), goals=(GoalChange(1, status="done"),)
    )
    for expected in ("open", status):
        scene.mind.queued["Ann", Choose].append(report)
        scene.run(15)
        assert scene.state.agents["Ann"].goals[1].status == expected
        scene.talk(says("Ann", "What does it say?"), says("Bo"))
        scene.tell("Ann", Step("search_place"))
        scene.run(25)
    scene.close()


def test_a_bug_that_is_fixed_leaves_nothing_to_pick_up(tmp_path):
    goal = 'goals = [{ text = "Fix the midnight bug.", effort = 10 }]'
    scene = Scene(tmp_path / "run", COTTAGE.replace('job = "translator"', goal))
    scene.run(12)
    scene.tell("Ann", Step("work", minutes=30, goal=1))
    scene.run(60)
    assert scene.state.agents["Ann"].goals[1].status == "done"
    assert list(scene.state.items) == ["brass key"]
    scene.close()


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


def test_whoever_proposed_a_place_by_part_of_its_name_is_bound_too(scene):
    meeting = Meeting("hearing", "Bo's room", 600, 900, private=True)
    scene.talk(
        says("Ann", "Not here. In your room, at eleven.", act="deny"),
        says("Bo", "Bo's room, then.", act="agree", meeting=meeting, leave=True),
    )
    assert {promise.by for promise in scene.state.promises.values()} == {"Ann", "Bo"}


def test_a_thing_can_be_handed_over_in_a_talk_across_a_wide_place(scene):
    meeting = Meeting("word", "garden", 120, 600, private=True)
    scene.talk(says("Bo", "Later?"), says("Ann", "Yes.", act="agree", meeting=meeting, leave=True))
    scene.god("move Ann to 0,8", "move Bo to 16,8", "move Cy to lounge", "move Di to lounge")
    scene.lines("Ann", Line("Here.", act="give", subject="brass key"))
    scene.run(25)
    assert scene.state.items["brass key"].holder == "Bo"


@pytest.mark.parametrize("kept", [True, False])
def test_a_goal_to_get_a_thing_from_someone_is_not_met_by_their_word(tmp_path, kept):
    world = COTTAGE.replace('job = "gardener"', 'goals = ["Persuade Ann to return the brass key."]')
    scene = Scene(tmp_path / "run", world + MORE)
    scene.run(12)
    promise = says("Ann", "Later.", act="promise", subject="return the brass key", leave=True)
    scene.talk(says("Bo", "Will you return the brass key?", act="ask"), promise)
    if kept:
        scene.tell("Ann", Step("give", "Bo", args={"item": "brass key"}))
    scene.run(20)
    assert (scene.state.agents["Bo"].goals[1].status == "done") == kept
    scene.close()


def test_an_angry_no_is_in_the_gist(scene):
    no = says("Bo", "You shall never have the deeds.", act="refuse", tone="angry", leave=True)
    scene.talk(says("Ann", "You are late with the deeds.", act="accuse"), no)
    assert scene.recalls("Ann", "Bo said: “You shall never have the deeds.”")


def test_a_promise_that_is_refused_binds_nobody(scene):
    offer = says("Ann", "I will find you wine.", act="promise", subject="find you wine")
    scene.talk(offer, says("Bo", "No need.", act="refuse"))
    assert [m for m in scene.recalls("Ann", "find you wine") if m.topic == "promise"]
    assert not scene.state.promises


def test_a_promise_to_pay_gets_no_verdict_in_a_world_without_money(scene):
    scene.talk(says("Ann", "I will.", act="promise", subject="pay you 200", hours=1), says("Bo"))
    scene.mind.queued["Ann", Resolve].append(Resolution(100, "She pays.", "No.", ()))
    scene.tell("Ann", Step("attempt", args={"what": "pay Bo 200"}))
    scene.run(70)
    assert scene.recalls("Bo", "The time is up")
    (attempt,) = scene.find("attempted")
    assert "no money to hand over" in attempt.text and "She pays" not in attempt.text


def test_anothers_request_is_remembered_with_their_my_as_theirs(scene):
    asks = says("Ann", "Would you, please?", act="request", subject="write about my room")
    scene.talk(asks, says("Bo"))
    assert scene.recalls("Bo", "Ann's room") and not scene.recalls("Bo", "my room")


@pytest.mark.parametrize(
    ("words", "lines"),
    [("There is jam in the attic.", 1), ("The jam is eaten. The attic creaks.", 2)],
)
def test_the_same_words_are_weighed_once_for_two_claims(scene, words, lines):
    tells = sum((scene.citing("Ann", claim, words)[1].tells for claim in ("jam", "ghost")), ())
    scene.talk(("Ann", Line(words, tells=tells, act="tell")), says("Cy"))
    held = scene.state.agents["Cy"].beliefs.values()
    assert len({b.only for b in held}) == len({(b.only, b.strength) for b in held}) == lines
    logged = [e.text for e in scene.find("belief_changed", agent="Cy") if e.text]
    assert len({text.partition("“")[2] for text in logged}) == len(logged) == lines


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


def test_steps_for_a_goal_end_with_it(tmp_path):
    goal = 'goals = [{ text = "Write a novel.", due = "2026-03-02 09:30" }]'
    scene = Scene(tmp_path / "run", COTTAGE.replace('job = "translator"', goal))
    scene.run(12)
    late = Step("work", minutes=30, thought="I still have time.", goal=1)
    scene.tell("Ann", Step("go", place="garden", minutes=40), late)
    scene.run(70)
    assert scene.state.agents["Ann"].goals[1].status == "failed"
    assert not scene.find("action_started", thought=late.thought)
    scene.close()


def test_a_cook_names_nobody_who_may_be_gone_by_the_meal(scene):
    scene.god("set Bo food 40", "set Ann food 40")
    scene.tell("Ann", Step("cook"))
    scene.run(40)
    assert scene.find("action_started", action="cook")
    assert not [e for e in scene.find("action_started") if "cooking for" in e.text]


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


def test_nobody_is_said_to_wait_for_someone_who_has_come(scene):
    meeting = Meeting("hearing", "lounge", scene.state.clock.ticks(30), 600, private=True)
    scene.talk(says("Bo", "Later?"), says("Ann", "Yes.", act="agree", meeting=meeting, leave=True))
    scene.tell("Bo", Step("go", place="lounge", minutes=60))
    scene.run(22)
    scene.tell("Ann", Step("attend", "hearing", doing="waiting for Bo"))
    scene.run(12)
    started = scene.find("action_started", agent="Ann", action="attend")
    assert started
    assert all(each.doing != "waiting for Bo" for each in started)

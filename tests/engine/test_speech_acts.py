"""What words do, whichever mind speaks them: beliefs, lies, drift, and the steps that follow."""

from contextlib import closing

import pytest

from agentlife.sim.engine.questions.answers import (
    Decision,
    GoalChange,
    Insight,
    Line,
    Meeting,
    Reflection,
    Telling,
)
from agentlife.sim.engine.questions.types import Choose, PlanDay, React, Reflect
from agentlife.sim.history.tracing import trace_claim
from agentlife.sim.world.records import Block, Outline, Step
from tests.support.stage import COTTAGE
from tests.support.talks import MORE, Scene, says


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


@pytest.mark.parametrize(("act", "goes_on"), [("chat", True), ("accuse", False)])
def test_steps_that_were_lined_up_do_not_outlast_a_weighty_talk(scene, act, goes_on):
    scene.tell("Ann", Step("talk", "Bo"), Step("go", "", "lounge", 60, "dozing"))
    scene.talk(says("Ann", "Well?"), says("Bo", "The dishes are dirty.", act=act, leave=True))
    scene.run(10)
    assert any(e.doing == "dozing" for e in scene.find("action_started")) == goes_on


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


def test_a_later_step_with_no_thought_does_not_borrow_the_first_steps(scene):
    scene.run(10)
    steps = Step("go", "", "lounge", 20, thought="A sit first."), Step("go", "", "garden", 20)
    stroll, outlines = Block(2000, 2400, "a stroll"), {2000: Outline(steps, 0)}
    decision = Decision(blocks=(stroll,), outlines=outlines, thought="A sit first.")
    scene.mind.queued["Bo", React].append(decision)
    scene.god("whisper Bo think again")
    scene.run(10)
    kept = scene.state.agents["Bo"].blocks[-1].outline.steps
    assert [step.thought for step in kept] == ["A sit first.", ""]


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


def test_a_day_plan_is_asked_for_again_if_something_happens_while_it_is_awaited(scene):
    scene.run(1)
    scene.god("announce The bridge is down.")
    scene.run(10)
    (planned,) = scene.find("planned", agent="Ann")
    (asked,) = (q for q in scene.mind.asked if q.id == planned.question)
    assert isinstance(asked, PlanDay)
    assert asked.brief.tick >= scene.recalls("Ann", "bridge")[0].tick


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


@pytest.mark.parametrize(
    ("deed", "status"), [("not sell the boat", "done"), ("not sell the boat until May", "open")]
)
def test_a_yes_for_the_time_being_meets_no_goal(tmp_path, deed, status):
    world = COTTAGE.replace('job = "translator"', 'goals = ["Stop Bo selling the boat."]')
    scene = Scene(tmp_path / "run", world + MORE)
    scene.run(12)
    yes = says("Bo", "All right.", act="agree", promises=(deed,), leave=True)
    scene.talk(says("Ann", "Please do not sell the boat.", act="request"), yes)
    assert scene.state.agents["Ann"].goals[1].status == status
    scene.close()


@pytest.mark.parametrize(("act", "kept"), [("chat", True), ("confess", False)])
def test_a_models_reflection_that_a_confession_has_overtaken_is_dropped(tmp_path, act, kept):
    world = COTTAGE + MORE + "reflection_threshold = 10\ntalk_lines = 12\n"
    scene = Scene(tmp_path / "run", world)
    stale = Reflection(insights=(Insight("I ought to own up.", ("Ann#1",)),), mind="llm")
    scene.mind.queued["Ann", Reflect].append(stale)
    scene.god("whisper Ann think", "whisper Ann think again")
    while not any((a.agent, a.kind) == ("Ann", "reflect") for a in scene.state.questions.values()):
        scene.run(ticks=1)
    chatter = [says(name, f"Line {n}.") for n in range(5) for name in ("Bo", "Ann")]
    scene.talk(says("Ann", "I broke the vase.", act=act), *chatter)
    assert bool(scene.recalls("Ann", "I ought to own up")) == kept
    scene.close()


def test_a_denial_adds_nothing_to_what_was_heard(scene):
    scene.talk(scene.citing("Ann", "jam", "I ate the jam.", act="confess"), says("Bo"))
    scene.talk(says("Bo", "Well?"), says("Ann", "I never did.", act="deny", claim="jam"))
    assert len(scene.state.agents["Bo"].beliefs["jam"].only) == 1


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


def test_no_peace_is_made_by_an_apology_that_is_refused(tmp_path):
    world = COTTAGE.replace('job = "gardener"', 'goals = ["Make peace with Ann."]')
    scene = Scene(tmp_path / "run", world + MORE)
    scene.god("convince Bo jam")
    for _ in range(12):
        scene.talk(
            says("Bo", "Lovely day.", tone="warm"),
            says("Ann", "I am sorry.", act="apologise", claim="jam"),
            says("Bo", "You are dear to me, but not yet.", tone="warm", act="refuse"),
        )
    scene.run(11)
    goal = scene.state.agents["Bo"].goals[1]
    scene.close()
    assert (goal.kind, goal.status) == ("peace", "open")


def test_a_confession_that_ends_in_a_plea_is_told_whole_and_as_one_claim(scene):
    words = "I ate the prize jam, Bo. I was hungry, so please say nothing."
    earlier = Telling("Ann#1", "Ann#1", "I ate the prize jam, Bo.", 6)
    plea = says("Ann", words, act="request", candour="confess", tells=(earlier,))
    scene.talk(plea, says("Bo", leave=True))
    assert [*scene.state.agents["Bo"].beliefs] == ["jam"]
    assert not scene.state.agents["Bo"].beliefs["jam"].only


def test_news_that_is_taken_from_a_line_leaves_out_whom_it_was_said_to(scene):
    news = Telling("Ann#1", "Ann#1", "They will knock it down, Bo.", 6)
    scene.talk(says("Ann", news.fact, act="tell", tells=(news,)), says("Bo", leave=True))
    assert scene.state.claims["Ann#1"].text == "They will knock it down."


SIGHTING = """
[[claims]]
id = "spoon"
text = "Cy saw Ann with jam on a spoon."
true = true
secret = true
believed_by = ["Cy"]
"""


@pytest.fixture
def witnessed(tmp_path):
    world = COTTAGE + MORE.replace("[settings]", SIGHTING + "[settings]")
    with closing(Scene(tmp_path / "run", world)) as scene:
        scene.talk(scene.citing("Cy", "spoon", "I saw Ann with jam on a spoon."), says("Bo"))
        yield scene


def deny_the_sighting(scene):
    denial = says("Ann", "I had no spoon.", act="deny", claim="spoon")
    scene.talk(scene.citing("Bo", "spoon", "You had jam on a spoon.", act="accuse"), denial)


def test_one_denial_by_the_person_seen_does_not_outweigh_a_witness(witnessed):
    before = witnessed.state.agents["Bo"].beliefs["spoon"].strength
    deny_the_sighting(witnessed)
    assert before / 3 < witnessed.state.agents["Bo"].beliefs["spoon"].strength < before


def test_a_witness_is_believed_again_once_the_denier_confesses(witnessed):
    for _ in range(4):
        deny_the_sighting(witnessed)
    assert witnessed.stance("Bo", "spoon") != "believes"
    witnessed.talk(witnessed.citing("Ann", "jam", "I ate the jam.", act="confess"), says("Bo"))
    belief = witnessed.state.agents["Bo"].beliefs["spoon"]
    assert (belief.stance, belief.teller) == ("believes", "Cy")


@pytest.mark.parametrize(
    ("goal", "status"),
    [
        ("Find out what trouble Ann is in.", "done"),
        ("Find out what trouble Di is in.", "open"),
        ("Find out about Ann's trouble.", "done"),
        ("Offer Ann the spare room.", "done"),
        ("Offer Di the spare room.", "open"),
    ],
)
def test_a_goal_to_learn_or_say_a_thing_is_done_on_a_word_once_it_has_happened(scene, goal, status):
    scene.tell("Bo", Step("rest", minutes=5))
    scene.mind.queued["Bo", Choose].append(
        Decision((Step("rest"),), goals=(GoalChange(text=goal),))
    )
    scene.run(30)
    (number,) = (each.id for each in scene.state.agents["Bo"].goals.values() if each.text == goal)
    scene.talk(scene.citing("Ann", "jam", "It was me. The jam.", act="confess"), says("Bo"))
    report = Line("So that is that.", goals=(GoalChange(number, status="done"),), leave=True)
    scene.talk(("Bo", report), says("Cy"))
    assert scene.state.agents["Bo"].goals[number].status == status


def test_a_denial_of_another_matter_does_not_take_back_earlier_news(scene):
    told = Telling("Ann#1", "Ann#1", "The mill on the river is closing.", 5)
    news = says("Ann", "The mill on the river is closing.", act="tell", tells=(told,))
    asked = says("Bo", "Never mind that. Has Cy got my spade?", act="ask")
    scene.talk(news, asked, says("Ann", "He has nothing of yours!", act="deny", leave=True))
    denial = scene.find("said", agent="Ann")[-1].line
    assert scene.find("said", agent="Ann")[0].line.claim
    assert (denial.claim, denial.candour) == ("", "open")


@pytest.mark.parametrize(("about", "status"), [("Bo", "done"), ("Di", "open")])
def test_a_goal_to_say_a_thing_takes_a_talk_with_the_person_whom_it_is_about(
    tmp_path, about, status
):
    goal = f'goals = [{{ text = "Offer the spare room.", about = "{about}" }}]'
    world = COTTAGE.replace('job = "translator"', goal) + MORE
    with closing(Scene(tmp_path / "run", world)) as scene:
        scene.talk(says("Ann", "The room is free."), says("Bo", leave=True))
        report = Decision(steps=(Step("rest"),), goals=(GoalChange(1, status="done"),))
        scene.mind.queued["Ann", Choose].append(report)
        scene.run(75)
        assert scene.state.agents["Ann"].goals[1].status == status

"""The built-in mind with rumours, wrongs, free words and questions."""

import pytest

from agentlife.sim.engine.questions import types as q
from agentlife.sim.engine.questions.answers import Line
from agentlife.sim.world.records import Spoken
from tests.support.hamlet import hamlet

RUMOUR = """
[[claims]]
id = "bridge"
text = "The bridge is about to fall."
true = false
believed_by = ["Ann"]
"""
COUPLE = (
    'name = "Ann"\npersonality = "Honest, gentle."\nrelationships.Bo = "My husband. I love him."\n'
    'secrets = ["I gambled away our wedding money."]',
    'name = "Bo"\nrelationships.Ann = "My wife. I love her."\n'
    'goals = ["Find out what happened to the wedding money."]',
)
SHOP = """
[[items]]
name = "green teapot"
holder = "Ann"
[[procedures]]
name = "sale"
place = "house"
starts_at = "07:01"
roles = { seller = "Ann", buyer = "Bo" }
[[procedures.states]]
name = "chat"
transitions = [{ to = "hand over", when = { turns = 2 } }]
[[procedures.states]]
name = "hand over"
goal = "Give the green teapot to Bo."
roles = ["seller"]
actions = ["give"]
"""


def people(*names):
    return [f'name = "{name}"' for name in names]


def believers(life, claim):
    held = ((name, agent.beliefs.get(claim)) for name, agent in life.state.agents.items())
    return {name for name, belief in held if belief and belief.stance == "believes"}


@pytest.mark.parametrize("seed", [1, 2])
def test_a_rumour_spreads_and_one_who_knows_better_beats_it_back(live, seed):
    life = live(hamlet(*people("Ann", "Bo", "Cy", "Di"), rest=RUMOUR), 36, seed)
    assert len(believers(life, "bridge")) >= 3
    life.god("dissuade Bo bridge")
    life.run(3 * 24 * 60)
    assert len(believers(life, "bridge")) <= 1


def test_a_confession_ends_the_search_hurts_and_is_followed_by_an_apology(live):
    life = live(hamlet(*COUPLE), 0.1)
    claim = life.state.claims["ann-secret"]
    assert (claim.blames, claim.wrongs) == ("Ann", ("Bo",))
    while not believers(life, "ann-secret") >= {"Bo"}:
        life.run(60)
        assert life.state.clock.minutes(life.state.tick) < 10 * 24 * 60
    bo, learned = life.state.agents["Bo"], life.state.tick
    assert bo.goals[1].status == "done" and bo.mood(learned) < 0
    assert bo.feelings["claim:ann-secret"].about == "Ann"
    assert "Yes" in life.ask("Bo", "Are you angry with Ann?").words
    assert "gambled" in life.ask("Bo", "What happened this week?").words
    life.run(2 * 24 * 60)
    later = [said.line for said in life.find("said") if said.tick > learned]
    assert any(line.act == "apologise" and line.speaker == "Ann" for line in later)
    assert not any(line.intent == "probe" for line in later)


@pytest.mark.parametrize(
    ("deed", "status"), [("burned a barn", "open"), ("sold the deeds", "dropped")]
)
def test_only_news_of_the_thing_itself_ends_the_search_for_it(live, deed, status):
    seeker = 'name = "Bo"\ngoals = ["Recover the deeds from Ann Lee."]'
    claim = f'[[claims]]\nid = "x"\ntext = "Ann Lee {deed}."\ntrue = true\nhurt = 40\n'
    life = live(hamlet('name = "Ann Lee"', seeker, rest=claim), 0.1)
    life.god("convince Bo x")
    assert life.state.agents["Bo"].goals[1].status == status


def test_whoever_learns_of_a_wrong_goes_to_face_the_culprit(live):
    life = live(hamlet(*COUPLE), 2)
    life.god("convince Bo ann-secret")
    life.run(6 * 60)
    assert any(said.line.act == "accuse" for said in life.find("said", agent="Bo"))
    assert life.find("quarrel_changed", claim="ann-secret")


def test_a_talk_frequency_of_nothing_means_no_talk(live):
    life = live(hamlet(*COUPLE, rest=RUMOUR + "[settings]\ntalk_frequency = 0\n"), 48)
    assert not life.find("said") and not life.started("Bo", "talk")


def test_a_thing_is_handed_over_straight_after_a_talk(live):
    life = live(hamlet(*people("Ann", "Bo", "Cy"), rest=SHOP), 1)
    assert life.state.items["green teapot"].holder == "Bo"


def test_in_a_procedure_a_question_gets_its_answer(live):
    ann = 'name = "Ann"\nmemories = ["Refunds need a receipt.", "The green teapot costs 12 euros."]'
    life = live(hamlet(ann, 'name = "Bo"', rest=SHOP), 0.025)
    assert life.brief("Ann").duty
    (line,) = life.replies("Ann", "Bo", "How much is the green teapot?", tries=1)
    assert line.words == "The green teapot costs 12 euros."


@pytest.mark.parametrize(
    ("language", "words", "act", "subject"),
    [
        ("en", "Could you please lend me the ladder?", "request", "lend me the ladder"),
        ("en", "I promise I'll cook dinner.", "promise", "cook dinner"),
        ("en", "Can you tell me where Cy is?", "ask", ""),
        ("en", "How could you do that to me?", "accuse", ""),
        ("en", "I'm so sorry about yesterday.", "apologise", ""),
        ("en", "I gambled away our wedding money.", "confess", ""),
        ("en", "The bridge is not about to fall.", "deny", ""),
        ("en", "Hello!", "chat", ""),
        ("zh", "请你帮我修好炉灶。", "request", "修好炉灶"),
        ("zh", "对不起，是我不好。", "apologise", ""),
        ("zh", "我保证明天做饭。", "promise", "明天做饭"),
    ],
)
def test_a_players_words_are_taken_as_an_act(live, language, words, act, subject):
    life = live(hamlet(*COUPLE, rest=RUMOUR, language=language), 0.1)
    question = q.Speak(
        "Ann?0", life.brief("Ann"), "talk", (q.Seen("Bo"),), (Spoken("Bo", "Hi."),), 5
    )
    line = life.mind.understand(question, life.streams.view("Ann"), Line(words))
    assert (line.act, line.subject) == (act, subject)


@pytest.mark.parametrize(
    ("command", "question", "knows", "words"),
    [
        ("convince Bo bridge", "Is the bridge about to fall?", True, "Yes."),
        ("dissuade Bo bridge", "Is the bridge about to fall?", True, "No. It is not true"),
        ("convince Ann bridge", "Is the bridge about to fall?", False, "don't know"),
        ('plant Bo "The milk is not sour."', "Is the milk sour?", True, "No. The milk is not"),
        ('plant Bo "The goat milk is sour."', "Did the goat milk have flies?", False, "don't know"),
        ("set Bo social 10", "Are you lonely?", True, "Yes"),
        ("set Bo social 90", "Are you lonely?", True, "No"),
        ("break stove", "What happened yesterday?", False, "don't remember"),
        ('announce "A comet is coming."', "What happened on Monday?", True, "comet"),
    ],
)
def test_an_interview_answers_from_beliefs_feelings_and_the_day(
    live, command, question, knows, words
):
    life = live(hamlet(*people("Ann", "Bo"), rest=RUMOUR), 0.05)
    life.god(command)
    answer = life.ask("Bo", question)
    assert answer.knows == knows and words in answer.words


def test_a_secret_written_about_its_owner_blames_them(live):
    couple = (each.replace("I gambled away our", "She gambled away the") for each in COUPLE)
    claim = live(hamlet(*couple), 0.1).state.claims["ann-secret"]
    assert claim.text == "Ann gambled away the wedding money."
    assert (claim.blames, claim.wrongs) == ("Ann", ("Bo",))


@pytest.mark.parametrize(("hiding", "moved"), [('hidden = true\nhidden_by = "Ann"', 0), ("", 1)])
def test_a_telltale_thing_is_hidden_unless_it_already_is(live, hiding, moved):
    ann = 'name = "Ann"\nsecrets = ["I pawned the watch, and I have the pawn ticket."]'
    ticket = f'[[items]]\nname = "pawn ticket"\nplace = "house"\n{hiding}'
    life = live(hamlet(ann, rest=ticket), hours=2)
    assert len(life.find("action_finished", action="take")) == moved


@pytest.mark.parametrize(
    ("news", "uneasy"),
    [
        ("Bo was in his mother's room.", True),
        ("Cy nursed their mother while Bo stayed away.", False),
        ("Last night Bo and Cy quarrelled.", False),
    ],
)
def test_a_name_with_a_relative_or_an_hour_does_not_touch_a_secret(live, news, uneasy):
    ann = 'name = "Ann"\nsecrets = ["I saw Bo leave his mother\'s room on Sunday night."]'
    life = live(hamlet(ann, 'name = "Bo"', 'name = "Cy"'))
    replies = life.replies("Ann", "Cy", news, intent="news:plain", tries=3)
    assert {line.candour == "withhold" for line in replies} == {uneasy}

"""What a prompt says of the past, and which questions are answered with no call."""

import pytest
from msgspec.structs import replace

from agentlife.sim.engine.attempts import limits
from agentlife.sim.engine.questions import types as q
from agentlife.sim.engine.questions.scene import Fact
from agentlife.sim.memory.embeddings import open_embeddings
from agentlife.sim.memory.stream import Streams
from agentlife.sim.minds.builtin.mind import BuiltinMind
from agentlife.sim.minds.llm.mind import LlmMind
from agentlife.sim.world.events import Remembered
from agentlife.sim.world.records import Block, Memory, Outline, Promise, Spoken, Step, Tie, Trigger
from tests.llm.scenes import BRIEF, LINES, NOON, OPTIONS, QUESTIONS, SCENE, WORK, at
from tests.support.model_runs import model_run
from tests.support.model_server import ModelServer

DECISIONS = ["plan", "steps", "choose", "react"]
TYPING = Step("work", "desk-1", "study", 30, "typing", "Nearly there.", question="Noor?0")


def ask(question, *past, script=(), **changes):
    """The answer and the prompts, given these (type, text, importance, tick, topic) memories."""
    question = QUESTIONS[question] if isinstance(question, str) else question
    streams, server = Streams(open_embeddings("lexical")), ModelServer(script=script)
    for number, (kind, text, importance, tick, topic) in enumerate(past, 1):
        people = ("Teo",) * topic.startswith(("tie", "saw:"))
        memory = Memory(f"Noor#{number}", kind, text, importance, tick, topic=topic, people=people)
        streams.absorb(Remembered(memory, tick=tick, agent="Noor"))
    question = replace(question, brief=replace(question.brief, **changes))
    answer = LlmMind(server.gateway(), BuiltinMind()).answer(question, streams.view("Noor"))
    return answer, [call.system + call.user for call in server.received]


@pytest.mark.parametrize("kind", [*DECISIONS, "speak", "reflect", "interview"])
@pytest.mark.parametrize(
    ("language", "broken", "mended"),
    [
        ("en", "The stove is broken.", "The stove is working again."),
        ("zh", "炉灶坏了。", "炉灶又能用了。"),
    ],
)
def test_a_mended_thing_is_no_longer_said_to_be_broken(kind, language, broken, mended):
    past = [
        ("observation", broken, 9, at(10), "object:stove-1"),
        ("action", f"{broken} 1", 8, at(10), "failed:cook"),
        ("reflection", f"{broken} 2", 8, at(10, 30), ""),
        ("observation", mended, 3, at(11), "object:stove-1"),
    ]
    state = {"language": language, "working_memory": f"{broken} Ring Teo."}
    assert broken in ask(kind, *past[:-1], **state)[1][0]
    assert broken not in ask(kind, *past, **state)[1][0]


@pytest.mark.parametrize("kind", [*DECISIONS, "speak"])
def test_the_latest_outcome_and_open_promises_are_there_whole(kind):
    outcome = f"I tried to ring the shop{', and waited' * 20}. They will hold it until May."
    chores = [("action", f"I wrote parser test {n}.", 6, at(11, 30), "") for n in range(70)]
    promise = Promise("p", "Noor", "Teo", "bring the ladder", "word", "", at(8), at(20))
    bed = q.Awaited("restore_object", "bed", at(33))
    tried = ("action", outcome, 3, at(11), "action:attempt")
    _, (prompt,) = ask(kind, tried, *chores, promises=(promise,), awaited=(bed,))
    assert "new bed (due: tomorrow 09:00)" in prompt
    assert outcome in prompt
    assert "bring the ladder" in prompt


def test_a_long_memory_ends_with_a_sentence():
    text = "The parser reads dates now. " + "It took a very long time to get the parser right. " * 9
    _, (prompt,) = ask("steps", ("note", text, 4, at(11), ""))
    assert next(line for line in prompt.splitlines() if "reads dates" in line).endswith("right.")


def test_importance_alone_brings_a_memory_only_to_the_day_plan():
    past = [
        ("secret", "I once stole a canoe.", 10, 0, ""),
        ("note", "The parser is slow.", 2, 0, ""),
    ]
    assert "canoe" in ask("plan", *past)[1][0]
    assert "canoe" not in ask("steps", *past)[1][0]
    assert "parser is slow" in ask("steps", *past)[1][0]


def test_the_queue_the_hearers_and_the_intent_are_shown():
    assert "lined up to follow: typing" in ask("choose", steps=(TYPING,))[1][0]
    assert "Nobody else is in earshot" in ask("speak")[1][0]
    assert "confess: Ivy" in ask(replace(QUESTIONS["speak"], bystanders=("Ivy",)))[1][0]
    assert "Broth, for Teo." in ask(replace(QUESTIONS["pick"], intent="Broth, for Teo."))[1][0]


def test_a_speaker_keeps_their_goals_and_their_last_thought_in_mid_talk():
    later = replace(QUESTIONS["speak"], lines=LINES * 2, thought="Ask about the ladder.")
    _, (prompt,) = ask(later)
    assert "Ship the parser" in prompt and "Ask about the ladder." in prompt


@pytest.mark.parametrize("kind", ["plan", "choose", "react"])
def test_what_follows_an_attempt_waits_in_the_outline_for_its_outcome(kind):
    steps = [{"do": "attempt", "with": "ring the shop", "thought": "Now."}, {"do": "cook"}]
    answer, _ = ask(kind, script=[{"steps": steps, **({} if kind == "plan" else {"plan": []})}])
    (outline,) = answer.outlines.values()
    assert [step.action for step in answer.steps] == ["attempt"]
    assert [step.action for step in outline.steps[outline.taken :]] == ["cook"]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_referee_is_told_of_every_effect_that_the_scene_allows(language):
    fact = Fact("pawned", "Teo pawned the watch.", True, known=False)
    crowd = (*(f"Guest{n}" for n in range(20)), "Zed")
    full = replace(SCENE, what="ring Zed", rooms=("attic",), facts=(fact,), absent=crowd)
    referee, bare = (
        ask(replace(QUESTIONS["resolve"], scene=scene), language=language)[1][0]
        for scene in (full, replace(SCENE, present={}))
    )
    assert [kind for kind in limits.KINDS if kind not in referee] == []
    assert "Zed" in referee
    assert not any(kind in bare for kind in ("enter", "give_item", "convince"))


def test_the_referee_is_told_the_worlds_price_and_is_not_asked_to_beat_it():
    sale = {"kinds": {"bed": "bed"}, "labels": {"bed": "bed"}, "waits": {"bed": 48}}
    means = {"prices": {"bed": {"money": 420}}, "holdings": {"Noor": {"money": 400}}}
    scene = replace(SCENE, what="order a cheap bed", borne={"Teo": ("purse",)}, **sale, **means)
    verdict = {"chance": 90, "effects": [{"kind": "place_object", "subject": "bed"}]}
    answer, (referee,) = ask(replace(QUESTIONS["resolve"], scene=scene), script=[verdict])
    assert "costs money 420 and takes 48 hours" in referee
    assert "Teo carries: purse" in referee
    assert (answer.mind, answer.success) == ("llm", "")


def test_an_outcome_can_close_a_goal_at_the_next_steps():
    found = ("action", "I tried to ship the parser, and it worked.", 6, at(11), "action:attempt")
    reply = {"steps": [{"do": "cook", "thought": "At last."}], "done": [1]}
    assert [each.status for each in ask("steps", found, script=[reply])[0].goals] == ["done"]
    assert not ask("steps", script=[reply])[0].goals


def test_a_promise_to_come_is_due_when_the_occasion_starts():
    promise = Promise("p", "Noor", "Teo", "come to the picnic", "attend", "picnic", at(8), at(20))
    assert "picnic (due: 18:00)" in ask("steps", promises=(promise,))[1][0]


def test_a_view_of_someone_is_shown_once_and_not_after_it_has_changed():
    first = ("background", "About Teo: Kind, but a gossip.", 9, 0, "tie")
    assert ask("speak", first)[1][0].count("a gossip") == 1
    changed = {"ties": {"Teo": Tie(50, 20, "Loyal.")}}
    assert "a gossip" in ask("reflect", first)[1][0]
    assert "a gossip" not in ask("reflect", first, **changed)[1][0]


def test_a_sight_of_someone_who_is_here_takes_no_memorys_place():
    sight = ("observation", "I saw Teo mending a net.", 2, at(11, 50), "saw:work")
    assert "mending a net" not in ask("speak", sight)[1][0]


def test_nobody_hands_over_what_they_do_not_carry():
    gift = {"say": "Here, have my ladder.", "act": "give", "deed": "my ladder"}
    answer, prompts = ask("speak", script=[gift, {"say": "I have no ladder."}])
    assert (answer.words, len(prompts)) == ("I have no ladder.", 2)
    assert ask("speak", script=[gift], carrying=("ladder",))[0].act == "give"


def test_a_step_may_spend_time_in_the_place_where_one_is():
    reply = {"steps": [{"do": "go", "at": BRIEF.place, "min": 30, "thought": "Here."}]}
    answer, prompts = ask("steps", script=[reply])
    assert (answer.steps[0].place, len(prompts)) == (BRIEF.place, 1)


def test_the_memory_of_a_question_does_not_shut_out_its_answer():
    words = "Come to supper tomorrow at six, and tell me: who has a scar on the left hand?"
    known = ("background", "Taking the monk's pulse, I saw an old scar on his hand.", 5, 0, "")
    heard = ("observation", words, 7, BRIEF.tick, "message")
    question = replace(QUESTIONS["react"], trigger=Trigger("heard", words))
    assert "the monk's pulse" in ask(question, known, heard, ("action", "I ate.", 2, 0, ""))[1][0]


@pytest.mark.parametrize("kind", ["steps", "speak"])
@pytest.mark.parametrize("topic", ["promise", "action:give"])
def test_a_promise_that_was_kept_or_a_thing_handed_over_is_an_outcome(kind, topic):
    assert "the ladder" in ask(kind, ("action", "I gave Ida the ladder.", 2, at(11), topic))[1][0]


def test_a_reflection_which_takes_long_cannot_overwrite_what_is_in_mind_by_then():
    past = ("action", "I shipped the parser.", 8, at(11), "")
    reply = {"insights": [{"text": "I finish things.", "from": [1]}], "in_mind": "Old news."}
    answer, _ = ask("reflect", past, script=[reply])
    assert (answer.mind, answer.working_memory) == ("llm", "")


def test_a_goal_is_shown_with_its_date_and_a_block_says_when_its_goal_is_over():
    goal = next(goal for goal in BRIEF.goals if goal.id == BRIEF.blocks[0].goal)
    assert "(due: tomorrow 09:00)" in ask("plan", goals=(replace(goal, due=at(33)),))[1][0]
    assert "behind you" not in ask("steps")[1][0]
    assert "behind you" in ask("steps", goals=(replace(goal, status="done"),))[1][0]


def test_an_occasion_that_one_has_agreed_to_is_shown_however_far_off():
    far = replace(BRIEF.occasions[0], start=at(80), end=at(82), stance="going")
    assert far.name in ask("steps", occasions=(far,))[1][0]
    assert far.name not in ask("steps", occasions=(replace(far, stance="declined"),))[1][0]


def test_steps_for_later_are_not_shown_who_is_in_sight_now():
    now, later = (replace(QUESTIONS["steps"], start=BRIEF.tick + n) for n in (0, at(13) - at(12)))
    assert "In sight" in ask(now)[1][0]
    assert "In sight" not in ask(later)[1][0]


def test_steps_for_a_block_that_has_yet_to_start_may_use_its_main_action():
    supper = Block(at(15), at(23), "supper", "yard", "barbecue")
    question = replace(QUESTIONS["steps"], block=supper, start=at(15), end=at(16))
    reply = {"steps": [{"do": "barbecue", "min": 30, "thought": "Hungry by then."}]}
    answer, _ = ask(question, script=[reply], blocks=(BRIEF.blocks[0], supper))
    assert (answer.mind, answer.steps[0].action) == ("llm", "barbecue")


def test_a_view_that_is_shown_already_does_not_set_the_bar_for_what_else_is_recalled():
    view = ("background", f"About Teo: {BRIEF.ties['Teo'].view}", 5, 0, "tie")
    row = ("background", "Teo and I shouted about selling the old boat.", 5, 0, "")
    opening = replace(QUESTIONS["speak"], lines=())
    past = view, row, ("action", "I ate.", 2, 0, "")
    assert "shouted" in ask(opening, *past, working_memory=BRIEF.ties["Teo"].view)[1][0]


def test_a_private_appointment_is_not_put_forward_as_news_to_tell():
    past = ("note", "A quiet word by the weir at six.", 1, 0, ""), ("action", "Teo ate.", 2, 0, "")
    opening = replace(QUESTIONS["speak"], lines=())
    for private in (False, True):
        occasion = replace(BRIEF.occasions[0], memory="Noor#1", private=private)
        assert ("weir" in ask(opening, *past, occasions=(occasion,))[1][0]) != private


def test_a_revised_plan_keeps_an_action_that_is_not_on_offer_just_now():
    blocks = (*BRIEF.blocks, Block(at(19), at(20), "supper", "", "barbecue"))
    reply = {"thought": "Later.", "plan": [{"from": "19:30", "what": "supper", "do": "barbecue"}]}
    answer, _ = ask("react", script=[reply], blocks=blocks)
    assert [block.action for block in answer.blocks] == ["barbecue"]


def test_one_faulty_step_does_not_cost_the_rest():
    reply = {"steps": [{"do": "levitate"}, {"do": "work", "min": 500, "thought": "On."}]}
    answer, _ = ask("steps", script=[reply, reply])
    assert (answer.mind, [(s.action, s.minutes) for s in answer.steps]) == ("llm", [("work", 60)])


def test_an_outline_is_followed_until_something_is_new():
    talk = Step("talk", "Teo", minutes=1)
    block = replace(WORK, outline=Outline((TYPING, TYPING, talk, TYPING), at(11), taken=1))
    question = replace(QUESTIONS["steps"], block=block)
    answer, prompts = ask(question, ("observation", "Rain.", 4, at(11, 30), ""), blocks=(block,))
    assert (prompts, answer.steps) == ([], (TYPING, talk))
    assert answer.outlines[WORK.start].taken == 3
    _, (prompt,) = ask(question, ("observation", "A fire!", 8, at(11, 30), ""), blocks=(block,))
    assert "A fire!" in prompt
    assert "typing, talk." in prompt
    starving = {"needs": BRIEF.needs | {"food": 5}, "tick": at(13)}
    assert ask(question, blocks=(block,), **starving)[1]


def test_a_block_in_yesterdays_words_keeps_its_steps_but_not_its_thoughts():
    before = replace(WORK, outline=Outline((TYPING,) * 3, WORK.start, 3))
    answer, prompts = ask("steps", yesterday=(before,))
    assert not prompts
    assert [(step.doing, step.thought) for step in answer.steps] == [("typing", "")] * 2
    assert answer.thought == WORK.what
    assert ask("steps", yesterday=(replace(before, what="fixing the build"),))[1]


def test_a_passing_greeting_needs_no_call_unless_there_is_business():
    met = {"ties": {"Teo": Tie(50, 20, last_talk=at(9))}}
    passing = replace(QUESTIONS["speak"], lines=())
    hello, prompts = ask(passing, **met)
    assert (prompts, hello.mind, "Teo" in hello.words) == ([], "builtin", True)
    greeted = replace(passing, lines=(Spoken("Teo", hello.words, intent=hello.intent),))
    assert ask(greeted)[0].leave
    owed = Promise("p", "Noor", "Teo", "bring the ladder", "word", "", at(8), at(20))
    assert ask(greeted, promises=(owed,))[1]
    assert ask(replace(passing, deliberate=True), **met)[1]
    assert ask(passing)[1]


def test_a_host_puts_their_own_occasion_in_the_plan_with_no_call():
    question = q.React("Noor?1", BRIEF, Trigger("occasion", "A picnic.", "picnic"), OPTIONS)
    own = replace(BRIEF.occasions[0], host="Noor", stance="going")
    answer, prompts = ask(question, occasions=(own,))
    assert (prompts, answer.blocks[0].start, answer.blocks[0].action) == ([], at(18), "attend")
    agreed = replace(own, host="Teo")
    assert not ask(question, occasions=(agreed,))[1]
    assert ask(question)[1]


def test_a_run_opens_with_no_choose_call(tmp_path):
    with model_run("town", ModelServer(), tmp_path / "run") as run:
        run.live(4 / 60)
        run.simulation.commit()
        assert "choose" not in {each.kind for _, each in run.journal.exchanges.since()}


@pytest.mark.parametrize("roll", [0, 99])
def test_the_referee_sees_the_truth_and_the_narrator_does_not(roll):
    fact = Fact("pawned", "Teo pawned the watch.", True, known=False)
    scene = replace(SCENE, hidden={"ticket": "Signed in Ludlow."}, facts=(fact,))
    verdict = {"chance": 60, "effects": [{"kind": "find_hidden"}]}
    question = replace(QUESTIONS["resolve"], scene=scene, roll=roll)
    answer, (referee, narrator) = ask(
        question, script=[verdict, {"told": "Noor rummages."}], tick=NOON
    )
    assert all(part in referee for part in ("pawned", "Ludlow"))
    assert not any(part in narrator for part in ("pawned", "Ludlow"))
    assert ("ticket" in narrator) == (roll == 0)
    assert (answer.failure if roll else answer.success) == "Noor rummages."


@pytest.mark.parametrize("kind", DECISIONS)
@pytest.mark.parametrize(("noted", "shown"), [(at(10), False), (at(11, 30), True)])
def test_a_note_is_left_out_once_events_have_overtaken_it(kind, noted, shown):
    given = ("observation", "Teo gave me the ladder.", 6, at(11), "gift")
    prompt = ask(kind, given, working_memory="Ask about ladders.", noted=noted)[1][0]
    assert ("Ask about ladders." in prompt) == shown


def test_a_question_recalls_its_answer_whatever_else_the_line_spoke_of():
    party = [("observation", f"Lantern party {n} is in the old cafe.", 6, at(11), "") for n in "AB"]
    scar = ("background", "The abbot has a burn scar on his left hand.", 4, at(1), "")
    line = Spoken("Teo", "Come to the lantern party in the old cafe. Who has a scar?", act="ask")
    assert "abbot" in ask(replace(QUESTIONS["speak"], lines=(line,)), scar, *party)[1][0]


def test_a_secret_comes_to_mind_when_a_line_touches_on_it():
    secret = ("secret", "I sold the old ladder at the fair.", 8, at(1), "")
    other = [("observation", f"An old ladder leans on wall {n}.", 6, at(11), "") for n in "ABC"]
    lines = Spoken("Noor", "Morning."), Spoken("Teo", "Somebody moved an old ladder.", act="tell")
    assert "I sold" in ask(replace(QUESTIONS["speak"], lines=lines), secret, *other)[1][0]


@pytest.mark.parametrize(
    ("tried", "topic", "owed"),
    [
        ("send Anselm a letter", "action:attempt:worked", False),
        ("send Anselm a letter", "action:attempt", True),
        ("ring Anselm", "action:attempt:worked", True),
        ("answer Anselm", "action:write_letter", False),
        ("answer the bank", "action:write_letter", True),
        ("plan a letter to Anselm", "action:rest", True),
        ("send the bank a letter", "action:attempt:worked", True),
    ],
)
def test_a_word_given_to_an_outsider_is_shown_until_a_deed_keeps_it(tried, topic, owed):
    word = ("background", "Anselm is abroad, and I owe him a letter.", 5, at(1), "")
    prompt = ask("steps", word, ("action", f"I tried to {tried}.", 6, at(11), topic))[1][0]
    now = prompt.partition("# Now")[2]
    assert "I owe him" in prompt if owed else "I owe him" not in now
    assert ("since kept your word" in now) == (not owed and "I owe him" in prompt)


def test_a_speaker_knows_what_the_thing_in_their_hand_says():
    page = ("observation", "I looked at the ledger. It lists 3,000.", 6, at(1), "item")
    question = replace(QUESTIONS["speak"], deliberate=True)
    assert "It lists 3,000." in ask(question, page, carrying=("ledger",))[1][0]


def test_an_afternoon_off_is_not_repeated_through_planned_work():
    idle = Outline((Step("go", "", "yard", 60, "lazing"),) * 3, WORK.start, 3)
    assert ask("steps", yesterday=(replace(WORK, outline=idle),))[1]


def test_a_prompt_asked_ahead_is_dated_when_it_was_asked():
    prompt = ask(replace(QUESTIONS["steps"], start=at(12, 5)))[1][0]
    assert " 12:00. Place: study" in prompt
    assert "Needs by 12:05" in prompt
    assert "In sight" not in prompt


def test_staying_put_is_not_worded_as_being_elsewhere():
    go = q.Option("go", "go to the yard", "idling in the yard", "yard", label="yard", elastic=True)
    reply = '{"thought": "Hm.", "steps": [{"do": "go", "at": "study"}]}'
    answer, _ = ask(replace(QUESTIONS["steps"], options=(go,)), script=[reply])
    assert (answer.steps[0].place, answer.steps[0].doing) == ("study", "idling in the study")

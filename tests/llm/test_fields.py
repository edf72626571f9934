"""What is left of a model's habits once a reply has been read."""

import pytest
from msgspec.structs import replace

from agentlife.sim.engine.questions.types import Option
from agentlife.sim.world.records import Promise, Spoken
from tests.llm.scenes import BRIEF, QUESTIONS
from tests.llm.test_mind import Asking, step, with_brief

ME, OTHER = BRIEF.name, QUESTIONS["speak"].others[0].name
LINE = "The kettle is on."


@pytest.mark.parametrize(
    "said",
    [
        f"{LINE}<|im_end|>",
        f"> {LINE}",
        f"{LINE}<|eot_id|><|start_header_id|>user",
        f"<|im_start|>assistant\n{LINE}</s>",
        f"{LINE}<｜end▁of▁sentence｜>",
        f"Sure! Here is {ME}'s next line: {LINE}",
        f'Here\'s my response:\n"{LINE}"',
        f"{LINE}\n{OTHER}: Lovely!\n{ME}: I know.",
        f"{LINE} {OTHER} (smiling): Lovely!",
        f"{OTHER}: Any tea?\n**{ME}:** {LINE}",
        f"{LINE}\nUser: go on",
        f'{ME} turned and said, "{LINE}"',
    ],
)
def test_only_the_speakers_own_words_are_spoken(said):
    answer = Asking("speak", {"say": said, "thought": "Tea.<end_of_turn>"}).answer
    assert (answer.words, answer.thought, answer.mind) == (LINE, "Tea.", "llm")


@pytest.mark.parametrize(
    "said",
    [
        "Here's the thing: I forgot.",
        f"I told {OTHER}: never again.",
        "Sure! At 5: fine.",
        f"{ME} here.",
        f"{ME} is my name.",
        f"{OTHER} looks tired.",
    ],
)
def test_speech_that_only_looks_like_a_habit_is_kept(said):
    assert Asking("speak", {"say": said}).answer.words == said


@pytest.mark.parametrize(
    "said",
    [
        f"{OTHER}: Lovely!",
        f"{ME} gave {OTHER} a glance.",
        f"{OTHER} asked {ME} if she had time.",
        f"makes toast for {OTHER}",
        "I will tell my husband.",
    ],
)
def test_narration_or_a_line_written_for_someone_else_is_asked_for_again(said):
    asked = Asking("speak", {"say": said}, {"say": LINE})
    assert (asked.answer.words, len(asked.calls)) == (LINE, 2)


def test_nothing_is_told_or_promised_that_the_words_do_not_touch_on():
    secret = Asking("speak").number_of("(secret) I have been offered")

    def line(said):
        reply = {"say": said, "act": "promise", "deed": "mend the tap", "tells": [secret]}
        return Asking("speak", reply).answer

    idle, meant = line("Thank you."), line("I'll mend it before I go abroad.")
    assert (idle.act, idle.tells) == ("chat", ())
    assert (meant.act, [told.memory for told in meant.tells]) == ("promise", ["Noor#2"])


def test_a_line_of_the_menu_is_no_thought():
    steps = [step("work"), step("cook", thought="eat something cold")]
    assert Asking("steps", {"steps": steps}).answer.steps[1].thought == ""


@pytest.mark.parametrize(
    ("thought", "kept"), [("I moved here.", True), ("I washed the goat.", False)]
)
def test_a_thought_of_the_past_must_rest_on_the_prompt(thought, kept):
    persona = replace(BRIEF.persona, background="I moved here last spring.")
    steps = [step("work"), step("cook", thought=thought)]
    answer = Asking(with_brief("steps", persona=persona), {"steps": steps}).answer
    assert bool(answer.steps[1].thought) == kept


def test_a_stage_direction_is_not_spoken():
    said = "Let us sell it. [gestures toward the kitchen]"
    assert Asking("speak", {"say": said}).answer.words == "Let us sell it."


def test_a_day_that_begins_in_the_evening_is_refused():
    plan = {"plan": [{"from": f"{h}:00", "what": "rest", "do": "go"} for h in (18, 19, 20)]}
    assert "whole day from 07:05" in Asking("plan", plan, plan).calls[1].user


def test_a_day_of_one_block_is_refused():
    plan = {"plan": [{"from": "09:00", "what": "explain my feelings", "at": "", "do": "rest"}] * 4}
    asked = Asking("plan", plan, plan)
    assert "whole day" in asked.calls[1].user
    assert asked.answer.mind == "fallback"
    assert asked.calls[0].schema["properties"]["plan"]["minItems"] == 3


@pytest.mark.parametrize(
    ("given", "doing"),
    [
        ("Cook some soup", "cooking some soup"),
        ("put down the key", None),
        ("trying anything", None),
        ("I'm stirring my soup", "stirring the soup"),
        (f"{ME} is slowly stirring", "slowly stirring"),
        ("explained my feelings", None),
        ("The kitchen", None),
    ],
)
def test_an_activity_can_follow_a_name(given, doing):
    def done(words):
        return Asking("choose", {"steps": [step("cook", doing=words)]}).answer.steps[0].doing

    assert done(given) == (doing or done(""))


@pytest.mark.parametrize("kind", QUESTIONS)
def test_a_hosted_model_gets_a_schema_with_no_names_in_it_and_no_sketch(kind):
    asked = Asking(kind, name="openai/gpt-6-luna", api_base="")
    assert asked.answer.mind == "llm"
    for call in asked.calls:
        assert '{"' not in call.user
        assert not any(word in str(call.schema) for word in ("'enum'", "maxItems", OTHER))


def test_a_hosted_model_that_may_not_be_shown_a_schema_gets_the_sketch_alone():
    (call,) = Asking("speak", api_base="https://models.example/v1").calls
    assert (call.format, call.schema, '{"thought"' in call.user) == ("json", None, True)


def test_a_schema_that_is_ignored_gives_way_to_the_sketch():
    asked = Asking("speak", "Hello there.", name="openai/gpt-6-luna", api_base="")
    assert [call.format for call in asked.calls] == ["schema", "json"]
    assert asked.answer.mind == "llm"


@pytest.mark.parametrize("junk", ['{"G2":1}', ", goal not set yet", "an empty string"])
def test_a_field_with_no_words_of_its_own_sets_no_goal(junk):
    assert Asking("plan", {"new_goal": junk}).answer.goals == ()


def test_a_later_blocks_step_is_not_shown_under_the_plans_words():
    block = replace(BRIEF.blocks[0], what="pay the fee", action="nap", start=BRIEF.tick)
    question = replace(QUESTIONS["steps"], brief=replace(BRIEF, blocks=(block,)), block=block)
    assert Asking(question, {"steps": [step("nap", doing="rest")]}).answer.steps[0].doing == ""


def test_a_block_that_names_only_its_place_is_called_by_its_action():
    plan = [
        {"from": f"{h}:00", "what": "Kitchen", "at": "kitchen", "do": "cook"} for h in (8, 12, 18)
    ]
    assert {block.what for block in Asking("plan", {"plan": plan}).answer.blocks} == {"busy (cook)"}


@pytest.mark.parametrize(("what", "dated"), [("mend the tap", True), ("not tell Zed", False)])
def test_a_promise_is_shown_with_no_deadline_that_nobody_spoke_of(what, dated):
    promise = Promise("p", ME, OTHER, what, "word", "", BRIEF.tick, BRIEF.tick + 600)
    promise = replace(promise, undated=not dated)
    question = replace(QUESTIONS["speak"], brief=replace(BRIEF, promises=(promise,)))
    (line,) = (each for each in Asking(question).prompt.splitlines() if what in each)
    assert ("due" in line) == dated


def test_a_contraction_that_was_split_is_joined():
    said = Asking("speak", {"say": "I' m at my parents' shop."}).answer.words
    assert said == "I'm at my parents' shop."


def test_an_attempt_must_say_more_than_the_menu_and_a_thought_more_than_the_persona():
    copied = step("attempt", **{"with": "try anything"})
    meant = step("attempt", thought="Dry and curious.", **{"with": "try to oil the hinge"})
    asked = Asking("choose", {"steps": [copied]}, {"steps": [meant]})
    (only,) = asked.answer.steps
    assert only.args == {"what": "oil the hinge"} and "curious" not in only.thought


@pytest.mark.parametrize(
    "doing",
    [
        "sleeping",
        "eating a proper meal",
        "seeing to lunch",
        "taking a long shower",
        f"arguing with {OTHER}",
    ],
)
def test_a_step_under_the_words_of_another_action_loses_them_and_its_thought(doing):
    steps = [step("work"), step("work", doing=doing, thought="At last.")]
    _, second = Asking("choose", {"steps": steps}).answer.steps
    assert second.doing == "busy (work)" and second.thought != "At last."


@pytest.mark.parametrize(
    ("said", "held"),
    [
        ("Fetch the wrench, and I'll mend the tap. The other job too.", 2),
        ("It'll be sound by Sunday, so could you keep quiet?", 2),
        ("The tap drips, and Zed knows.", 0),
    ],
)
def test_a_line_of_any_act_holds_its_promises_if_its_words_bear_one_out(said, held):
    listed = ["mend the tap", "oil the gate"]
    answer = Asking("speak", {"say": said, "act": "request", "promises": listed}).answer
    assert answer.promises == tuple(listed[:held])


@pytest.mark.parametrize(
    ("promise", "held"),
    [("ask the bank on Monday about a loan", True), ("write to the landlord today", False)],
)
def test_a_promise_that_is_spelt_out_beside_a_request_is_held(promise, held):
    said = "Write to the landlord today, and on Monday we ask the bank about a loan."
    line = {"say": said, "act": "request", "deed": "write to the landlord today"}
    assert Asking("speak", line | {"promises": [promise]}).answer.promises == (promise,) * held


@pytest.mark.parametrize(("act", "private"), [("agree", True), ("invite", False)])
def test_a_yes_does_not_make_a_host_of_the_guest(act, private):
    meet = [{"name": "the recital", "at": "yard", "from": "14:00", "private": False}]
    reply = {"say": "Two o'clock in the yard.", "act": act, "meet": meet}
    assert Asking("speak", reply).answer.meeting.private == private


def test_a_stranger_who_can_be_sought_is_named():
    talk = replace(QUESTIONS["choose"].options[6], target="Zed", label="Zed", place="")
    (call,) = Asking(replace(QUESTIONS["choose"], options=(talk,))).calls
    assert "@ Zed" in call.user


@pytest.mark.parametrize(("said", "told"), [("I have no key.", 0), ("There is no picnic.", 1)])
def test_a_denial_of_something_else_is_no_denial_of_the_news_that_it_cites(said, told):
    lines = (Spoken("Teo", "Never mind the picnic. Have you got my key?"),)
    line = {"say": said, "act": "deny", "tells": [1, 2, 3]}
    answer = Asking(replace(QUESTIONS["speak"], lines=lines), line).answer
    assert len(answer.tells) == told


def test_a_makeshift_bed_is_named():
    nap = replace(
        QUESTIONS["choose"].options[4],
        action="nap",
        does="doze",
        label="sofa",
        tags=("sleep", "makeshift"),
    )
    (call,) = Asking(replace(QUESTIONS["choose"], options=(nap,))).calls
    assert "nap: doze (sofa)" in call.user


def test_a_meeting_that_is_arranged_in_confidence_has_a_title_that_tells_nothing():
    meet = [{"name": "Telling Zed", "at": "study", "from": "10:00", "private": True}]
    reply = {"say": "Zed must know.", "candour": "confide", "meet": meet}
    assert Asking("speak", reply).answer.meeting.name == "private talk"


def test_a_private_meeting_is_not_titled_from_one_side():
    meet = [{"name": f"Roses with {OTHER}", "at": "study", "from": "10:00", "private": True}]
    assert Asking("speak", {"say": "At ten.", "meet": meet}).answer.meeting.name == "private talk"


@pytest.mark.parametrize(("deed", "subject"), [("the ladder", "the ladder"), ("forgive me", "")])
def test_the_deed_of_a_confession_is_a_thing_in_hand_or_nothing(deed, subject):
    question = replace(QUESTIONS["speak"], brief=replace(BRIEF, carrying=("old ladder",)))
    reply = {"say": "I took the ladder. Forgive me.", "act": "confess", "deed": deed}
    assert Asking(question, reply).answer.subject == subject


def test_a_thing_that_can_be_fetched_is_shown_with_its_place():
    take = Option("take", "pick up the key", "", "shed", "key", "key", tags=("item",))
    assert "pick up the key (shed)" in Asking(replace(QUESTIONS["steps"], options=(take,))).prompt


def test_a_narrator_who_copies_the_task_is_asked_again():
    verdict, copied = {"chance": 95, "effects": []}, {"told": f"Step outside {ME}."}
    answer = Asking("resolve", verdict, copied, {"told": "It goes well enough."}).answer
    assert (answer.success or answer.failure) == "It goes well enough."


@pytest.mark.parametrize(("does", "shown"), [("brew in the vat", False), ("brew poison", True)])
def test_an_actions_wording_is_left_out_only_if_it_adds_nothing(does, shown):
    brew = Option("brew", does, "", "shed", "vat-1", "vat")
    assert (does in Asking(replace(QUESTIONS["steps"], options=(brew,))).prompt) == shown


def test_whoever_is_being_cooked_for_is_told_so():
    question = replace(QUESTIONS["steps"], brief=replace(BRIEF, cook=OTHER))
    assert f"{OTHER} is making a meal for you too." in Asking(question).prompt


@pytest.mark.parametrize(
    ("what", "calls"),
    [("I cooked dinner,", 2), ("saw Teo leave", 2), ("Feed the hens", 1), ("Saw the logs", 1)],
)
def test_a_plan_that_tells_of_the_past_is_asked_for_again(what, calls):
    plan = {"plan": [{"from": f"{h}:00", "what": what, "do": "go"} for h in (8, 12, 18)]}
    assert len(Asking("plan", plan, plan).calls) == calls


def test_garbled_words_for_a_step_give_way_to_the_actions_own():
    (only,) = Asking("choose", {"steps": [step("work", doing="-mixing a-cake")]}).answer.steps
    assert only.doing == "busy (work)"


def test_a_thing_can_be_given_or_hidden_in_the_steps_that_pick_it_up():
    take = Option("take", "pick up the map", "picking it up", "study", "map", "map", tags=("item",))
    question = replace(QUESTIONS["choose"], options=(*QUESTIONS["choose"].options, take))
    steps = [step("take", "map"), step("give", OTHER, **{"with": "the map"}), step("hide", "map")]
    asked = Asking(question, {"steps": steps})
    assert [(s.action, s.target, s.args) for s in asked.answer.steps[1:]] == [
        ("give", OTHER, {"item": "map"}),
        ("hide", "map", {}),
    ]


def test_whoever_came_to_talk_must_say_something():
    question = replace(QUESTIONS["speak"], lines=(), deliberate=True)
    assert Asking(question, {"say": "nothing"}, {"say": LINE}).answer.words == LINE


def test_a_later_talk_is_offered_with_a_person_and_not_a_place():
    block = replace(BRIEF.blocks[0], what="clear the air", action="talk", start=BRIEF.tick)
    options = tuple(each for each in QUESTIONS["steps"].options if each.action != "talk")
    question = replace(with_brief("steps", blocks=(block,)), block=block, options=options)
    assert Asking(question, {"steps": [step("talk", OTHER)]}).answer.steps[0].target == OTHER

"""What a model says of the character's own day is held against the state."""

import pytest
from msgspec.structs import replace

from agentlife.sim.engine.questions.types import Option, Seen, Trouble
from agentlife.sim.world.clock import Clock
from tests.llm.scenes import BRIEF, CLOCK, QUESTIONS, WORK
from tests.llm.test_mind import Asking, step, with_brief

FED = {"needs": BRIEF.needs | {"food": 90, "energy": 90}}
FASTING = {"habits": {}}
LINE = "The kettle is on."


@pytest.mark.parametrize(
    ("state", "false"),
    [
        (FASTING, "Still full from the early morning meal."),
        (FASTING, "I've just had a big breakfast."),
        (FASTING, "Teo, I already ate."),
        ({}, "I have not eaten anything since yesterday."),
        ({}, "I had nothing to eat today."),
        ({"action": "cook"}, "Couldn't finish the meal."),
        ({}, "That shower was lovely."),
        ({}, "The computer is broken."),
        ({}, "Teo is cooking."),
        ({"company": ()}, "Teo is cooking."),
        (FASTING | {"language": "zh"}, "我刚吃过早饭。"),
        ({"language": "zh"}, "我今天还没吃饭。"),
    ],
)
def test_what_the_day_contradicts_is_cut_from_a_thought_and_asked_for_again_in_speech(state, false):
    question = with_brief("speak", **state)
    thinking = Asking(question, {"say": LINE, "thought": f"{false} On we go."})
    assert (thinking.answer.thought, len(thinking.calls)) == ("On we go.", 1)
    speaking = Asking(question, {"say": false}, {"say": LINE})
    assert (speaking.answer.words, len(speaking.calls)) == (LINE, 2)


@pytest.mark.parametrize(
    ("state", "words"),
    [
        ({}, "I've just had a big breakfast."),
        (FASTING, "I have not eaten anything since yesterday."),
        (FASTING, "I'll wash up after the evening meal."),
        (FASTING, "Dinner was lovely last night."),
        (FASTING, "Teo says that breakfast was burnt."),
        (FASTING | {"clock": Clock(CLOCK.start.replace(hour=13))}, "I already ate."),
        ({"troubles": (Trouble("c", "computer", "study", "broken", ""),)}, "The computer is dead."),
        ({"company": (Seen("Teo", "cooking a meal"),)}, "Teo is cooking."),
        ({}, "Teo is cooking tonight."),
        ({}, "I'm starving."),
        (FED, "I am tired of this."),
        ({}, "Couldn't finish the meal."),
    ],
)
def test_what_is_true_or_cannot_be_checked_is_kept(state, words):
    answer = Asking(with_brief("speak", **state), {"say": words, "thought": words}).answer
    assert (answer.words, answer.thought) == (words, words)


def test_the_second_try_is_told_the_truth_and_loses_the_sentence_if_it_insists():
    reply = {"say": f"I already ate. {LINE}"}
    asked = Asking(with_brief("speak", **FASTING), reply, reply)
    assert "you have not eaten yet today" in asked.prompt
    assert (asked.answer.words, asked.answer.mind) == (LINE, "llm")


def test_a_lie_may_be_false():
    asked = Asking(with_brief("speak", **FASTING), {"say": "I already ate.", "candour": "lie"})
    assert (asked.answer.words, len(asked.calls)) == ("I already ate.", 1)


def test_a_need_that_is_met_is_not_felt_but_may_be_by_a_later_step():
    steps = [step("work", thought="So hungry. Back to it.", min=60)] * 8
    answer = Asking(with_brief("steps", **FED), {"steps": steps}).answer
    first, second, *_, last = answer.outlines[WORK.start].steps
    assert (first.thought, second.thought) == ("Back to it.", "Back to it.")
    assert last.thought == "So hungry. Back to it."


def test_a_step_may_look_back_on_the_one_before_it():
    steps = [
        step("snack", thought="Lunch was good. Food."),
        step("work", thought="Lunch was good."),
    ]
    answer = Asking(with_brief("steps", **FASTING), {"steps": steps}).answer
    assert [each.thought for each in answer.steps] == ["Food.", "Lunch was good."]


def test_an_interview_is_left_as_it_was_answered():
    question = replace(QUESTIONS["interview"], brief=replace(BRIEF, **FASTING))
    assert Asking(question, {"answer": "I already ate."}).answer.words == "I already ate."


@pytest.mark.parametrize(
    ("said", "calls"),
    [
        ("I'm so sorry, Noor.", 2),
        ("Can I speak to Noor?", 2),
        ("Noor, sit down.", 2),
        ("It's me, Noor.", 1),
    ],
)
def test_nobody_addresses_themselves(said, calls):
    assert len(Asking("speak", {"say": said}, {"say": LINE}).calls) == calls


@pytest.mark.parametrize(("words", "told"), [("Teo told me so.", ""), ("It's a picnic.", "picnic")])
def test_a_private_appointment_is_passed_on_only_by_words_that_speak_of_it(words, told):
    appointment = replace(BRIEF.occasions[0], private=True)
    question = with_brief("speak", occasions=(appointment,))
    question = replace(question, lines=(replace(question.lines[0], words="What is at six?"),))
    number = Asking(question).number_of("picnic at six")
    line = Asking(question, {"say": words, "tells": [number]}).answer
    assert line.occasion == told


@pytest.mark.parametrize(
    ("kind", "said", "calls"),
    [
        ("sibling", "Mum, we can't afford it.", 2),
        ("friend", "I am sorry, Mother. I took your watch.", 2),
        ("parent", "Mum, we can't afford it.", 1),
        ("sibling", "Mum, bless her, could not afford it.", 1),
    ],
)
def test_only_a_parent_is_called_one(kind, said, calls):
    question = with_brief("speak", ties={"Teo": replace(BRIEF.ties["Teo"], kind=kind)})
    assert len(Asking(question, {"say": said}, {"say": LINE}).calls) == calls


def test_what_a_tool_turns_up_is_not_named_in_advance():
    shelf = Option("read_book", "read a book", "reading a book", "study", tags=("outside",))
    question = replace(QUESTIONS["choose"], options=(shelf,))
    reply = {"steps": [step("read_book", "study", doing="reading science fiction")]}
    assert Asking(question, reply).answer.steps[0].doing == shelf.doing

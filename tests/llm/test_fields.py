"""What is left of a model's habits once a reply has been read."""

import pytest

from tests.llm.scenes import BRIEF, QUESTIONS
from tests.llm.test_mind import Asking, step

ME, OTHER = BRIEF.name, QUESTIONS["speak"].others[0].name
LINE = "The kettle is on."


@pytest.mark.parametrize(
    "said",
    [
        f"{LINE}<|im_end|>",
        f"{LINE}<|eot_id|><|start_header_id|>user",
        f"<|im_start|>assistant\n{LINE}</s>",
        f"{LINE}<｜end▁of▁sentence｜>",
        f"Sure! Here is {ME}'s next line: {LINE}",
        f'Here\'s my response:\n"{LINE}"',
        f"{LINE}\n{OTHER}: Lovely!\n{ME}: I know.",
        f"{LINE} {OTHER} (smiling): Lovely!",
        f"{OTHER}: Any tea?\n**{ME}:** {LINE}",
        f"{LINE}\nUser: go on",
    ],
)
def test_only_the_speakers_own_words_are_spoken(said):
    answer = Asking("speak", {"say": said, "thought": "Tea.<end_of_turn>"}).answer
    assert (answer.words, answer.thought, answer.mind) == (LINE, "Tea.", "llm")


@pytest.mark.parametrize(
    "said", ["Here's the thing: I forgot.", f"I told {OTHER}: never again.", "Sure! At 5: fine."]
)
def test_speech_that_only_looks_like_a_habit_is_kept(said):
    assert Asking("speak", {"say": said}).answer.words == said


def test_a_line_written_for_someone_else_is_asked_for_again():
    asked = Asking("speak", {"say": f"{OTHER}: Lovely!"}, {"say": LINE})
    assert (asked.answer.words, len(asked.calls)) == (LINE, 2)


def test_a_day_of_one_block_is_refused():
    plan = {"plan": [{"from": "09:00", "what": "explain my feelings", "at": "", "do": "rest"}] * 4}
    asked = Asking("plan", plan, plan)
    assert "whole day" in asked.calls[1].user
    assert asked.answer.mind == "fallback"
    assert asked.calls[0].schema["properties"]["plan"]["minItems"] == 3


@pytest.mark.parametrize(
    ("given", "doing"),
    [
        ("Make some soup", "making some soup"),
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

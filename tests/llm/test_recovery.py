import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentlife.sim.minds.llm.day_plan_format import minute_of_day
from agentlife.sim.minds.llm.json_extraction import Unusable, recover
from agentlife.sim.minds.llm.reply_schema import Filled, closest
from tests.support.model_server import RECOVERABLE

REPLY = {"thought": "It's late, {so}: 他说“好”，走吧。", "steps": [{"do": "cook", "min": 10}]}
KEYS = {"thought", "steps"}


@pytest.mark.parametrize("spoiler", sorted(RECOVERABLE.keys() - {"letter_case", "label"}))
def test_a_dressed_up_reply_reads_the_same_as_a_clean_one(spoiler):
    assert recover(RECOVERABLE[spoiler](json.dumps(REPLY, ensure_ascii=False)), KEYS) == REPLY


@pytest.mark.parametrize(
    "text",
    [
        "{'thought': 'It's fine, really'}",
        "｛“thought”：“It's fine, really”，｝",
        '{"Thought ": "It\'s fine, really"}',
        'weighing {"thought": "no"}</think>{"thought": "It\'s fine, really"}',
        'The form is {"thought": "<x>"}, so: {"thought": "It\'s fine, really"}',
        'Sure :-{ here: {"thought": "It\'s fine, really"}',
        '{"reply": {"thought": "It\'s fine, really"}}',
        '[{thought: "It\'s fine, really"}]',
        '{\n  "thought": "It\'s fine, really" // why not\n}',
    ],
)
def test_other_habits_of_models(text):
    assert recover(text, KEYS) == {"thought": "It's fine, really"}


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (" \n", "empty"),
        ("<think>hmm</think>", "empty"),
        ('{"thought": "a", "steps": [{"do": "cook"}, {"do": "wa', "cut_off"),
        ("Error: 502 Bad Gateway", "error_text"),
        ('{"error": {"message": "overloaded"}}', "error_text"),
        ("<!DOCTYPE html><title>Blocked</title>", "error_text"),
        ("I think I will cook.", "not_json"),
        ("{" * 100_000, "too_long"),
    ],
)
def test_what_cannot_be_used_is_named(text, problem):
    with pytest.raises(Unusable) as flaw:
        recover(text, KEYS)
    assert flaw.value.problem == problem


def test_a_draft_inside_cut_off_thinking_is_no_answer():
    with pytest.raises(Unusable, match="cut_off"):
        recover('<think>Perhaps {"thought": "no"}, but', KEYS, cut_off=True)


@pytest.mark.parametrize(
    "given",
    [
        "watch_tv",
        "Watch TV",
        "WATCH-TV.",
        "3. watch_tv",
        "watch_tv: watch TV",
        "watch_tv（看电视）",
    ],
)
def test_a_choice_is_found_in_any_case_and_with_its_label(given):
    assert closest(given, ["watch", "watch_tv", "wash"]) == "watch_tv"


@pytest.mark.parametrize("given", ["", "watch_birds", "do not wash", "(wash?"])
def test_a_choice_is_not_guessed(given):
    assert closest(given, ["watch_tv", "wash"]) is None


@pytest.mark.parametrize(
    "given", ["19:30", "7:30 PM", "１９：３０", "晚上7点半", "1930", "19:30-20:00"]
)
def test_times_as_models_write_them(given):
    assert minute_of_day(given) == 19 * 60 + 30


PIECES = st.sampled_from(
    [
        *"{}[]:,\"'\\\n｛｝：，“”",
        '"thought"',
        '"steps"',
        "<think>",
        "</think>",
        "```",
        "1e999",
        "//",
    ]
)


@settings(max_examples=400)
@given(st.lists(PIECES | st.text(max_size=4), max_size=60).map("".join), st.booleans())
def test_any_text_ends_in_fields_or_a_named_problem(text, cut_off):
    try:
        reply = Filled(recover('{"thought":' + text, KEYS, cut_off=cut_off))
        assert reply.values.keys() & KEYS
        assert "\x1b" not in reply.text("thought")
        assert 0 <= reply.whole("steps", 0, 9) <= 9
    except Unusable as flaw:
        assert flaw.problem in ("cut_off", "error_text", "not_json", "empty")


@pytest.mark.parametrize("piece", ["{", "[", '{"a":', '"', "'", "{'", "\\", " ", "9", "<think>"])
def test_endless_repetition_is_refused(piece):
    with pytest.raises(Unusable):
        recover('{"a":' + piece * (39_000 // len(piece)), KEYS)

import pytest

from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.loader import parse_world
from agentlife.worldmaps.model import ProcedureState, Transition
from agentlife.worldmaps.parse.procedures import state_problems
from agentlife.worldmaps.parse.report import inspect_text
from tests.support.worldmaps import EVERYTHING, HUT


def line_of(text, part):
    return text[: text.rindex(part)].count("\n") + 1


@pytest.mark.parametrize(
    ("good", "bad", "at", "words"),
    [
        ("#BB..#", "#BB.k#", "#BB.k", ['glyph "k" at [4, 1]', 'Did you mean "K"']),
        ('F = "fridge"', 'F = "frigde"', "frigde", ['Did you mean "fridge"']),
        ("hobbies =", "hobies =", "hobies", ['Did you mean "hobbies"']),
        ('home = "bedroom"', 'home = "bedrom"', "bedrom", ["`home`", 'Did you mean "bedroom"']),
        ("#BB..#K.F.#", "#BB..#KFD.#\n#....#D...#", "#KFD", ["stove", "no free side"]),
        ('name = "Bo"', 'name = "Bo"\n[[characters]]\nname = "BO"', '"BO"', ["Two characters"]),
        ("#H.T.#", "#H\tT.#", "#H\t", ["tab"]),
        ('"2025-11-02"', '"03/04/2025"', "03/04", ["ambiguous", "2025-04-03 or 2025-03-04"]),
        ('"08:00"', '"25:00"', "25:00", ["not a time of day"]),
        ("age = 30", "age = [1]", "age = [", ["not a number"]),
        ("[0, 5, 6, 1]", "[0, 5, 60, 1]", "60, 1", ["off the plan", "[10, 5]"]),
        ("[[9, 4]]", "[[1, 4]]", "locked", ["no door"]),
        ("[3, 2]", "[0, 0]", "starts_at", ["nobody can stand"]),
        ('like = "bed"', 'like = "a"\n[kinds.a]\nlike = "hammock"', "like", ["circles"]),
        ('inside = "the hut"', 'inside = "kitchen"', "inside", ["inside itself"]),
        ("https://example.org", "http://10.0.0.1", "url", ["public http(s)"]),
        ("https://example.org", "file://", "url", ["public http(s)"]),
        ('end = "21:30"', 'end = "2026-03-01 10:00"', "end =", ["ends before"]),
        ('roles = ["member"]', 'roles = ["membre"]', "membre", ['Did you mean "member"']),
        ('to = "mend"', 'to = "mnd"', "mnd", ['Did you mean "mend"']),
        ('to = "mend"', 'to = "discuss"', "[[procedures.states]]", ['"mend" is unreachable']),
        (
            '["repair"]',
            '["repair"]\ntransitions = "discuss"',
            "[[procedures.states]]",
            ["no way out"],
        ),
        ("format = 1", "format = 2", "format", ["Upgrade"]),
        ('D = "table"', 'D = "table"\ncut = "power"', "cut", ["Move it above"]),
    ],
)
def test_a_problem_has_its_line_and_a_mend(good, bad, at, words):
    text = EVERYTHING.replace(good, bad)
    found = [p for p in inspect_text(text).errors if all(word in str(p) for word in words)]
    assert line_of(text, at) in [problem.line for problem in found]


def test_all_problems_come_at_once_in_the_order_of_the_file():
    text = HUT.replace("#.1..+", "#.1.?#").replace("stove", "stov").replace("job", "jobb")
    with pytest.raises(InputError) as refusal:
        parse_world(text, "hut.toml")
    heading, *lines = str(refusal.value).splitlines()
    assert heading == "hut.toml has 4 problems:"
    for line, word in zip(lines, ['"?"', 'reach "bedroom"', '"stov"', "`jobb`"], strict=True):
        assert word in line


def test_a_resident_without_necessities_is_warned_of_and_loads():
    text = HUT.replace('"shower"', '"plant"').replace('"bed"', '"sofa"')
    assert [problem.message for problem in inspect_text(text).problems] == [
        "Zoë has nowhere to sleep.",
        "Zoë has nowhere to wash.",
    ]
    assert parse_world(text).characters
    assert inspect_text(HUT).problems == []


def test_a_resident_who_is_shut_in_with_food_is_warned_of():
    text = HUT.replace("#.1..+", "#.1.F+") + '[[characters]]\nname = "Bo"\nhome = "kitchen"\n'
    assert 'Zoë cannot leave "bedroom".' in [each.message for each in inspect_text(text).problems]


def test_god_commands_go_through_the_given_check():
    with pytest.raises(InputError, match=rf"line {line_of(EVERYTHING, 'do =')}: `do`: no break"):
        parse_world(EVERYTHING, check_command=lambda world, text: f"no {text}")


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (HUT.replace("#BB..#K.F.#", "#" * 2001), "2,000 × 2,000"),
        (HUT + "[[characters]]\n" * 10_000, "limit is 10,000"),
        (HUT.replace("map maker", "x" * 20_001), "limit is 20,000"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("a" + ".a" * 50_000 + " = 1", "nested too deeply"),
    ],
    ids=["plan", "characters", "text", "lists", "keys"],
)
def test_past_a_limit_the_limit_is_named(text, limit):
    with pytest.raises(InputError, match=limit):
        parse_world(text)


def test_a_state_added_later_is_validated_like_any_other():
    meeting = parse_world(EVERYTHING).procedures[0]

    def problems(name, to, **more):
        return " ".join(
            state_problems(meeting, ProcedureState(name, transitions=(Transition(to),), **more))
        )

    assert problems("vote", "mend", roles=("chair",)) == ""
    assert "no way out" in problems("vote", "vote")
    assert "already a state" in problems("Mend", "mend")
    assert 'no state called "end"' in problems("vote", "end")
    assert 'no role called "king"' in problems("vote", "mend", roles=("king",))

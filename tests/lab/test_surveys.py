import json
import re
from pathlib import Path

import pytest

from agentlife.sim import api
from tests.support.hosts import cli

PAGE = (Path(__file__).parents[2] / "docs/experiments.md").read_text(encoding="utf-8")
LIKERT = "strongly disagree,disagree,neutral,agree,strongly agree"
QUAY = """
format = 1
name = "Quay"
settings.talk_frequency = 0
attributes = { zeal = {}, calm = { max = 100 } }
places = [{ name = "quay", objects = ["bench", "bed", "bed", "bed"] }]

[[claims]]
id = "toll"
text = "The ferry should charge a toll."
believed_by = ["Ada"]
rejected_by = ["Bo"]

[[characters]]
name = "Ada"
age = 41
attributes = { zeal = 2, calm = 100 }
memories = ["I strongly oppose the new dam.", "My party is Green."]

[[characters]]
name = "Bo"
attributes = { zeal = 5 }
memories = ["I support the new dam.", "My party is Blue."]

[[characters]]
name = "Cy"
attributes = { zeal = 9000, calm = 50 }
"""
WHARF = """
format = 1
name = "码头"
settings.talk_frequency = 0
claims = [{ id = "toll", text = "渡船应该收费。", believed_by = ["阿大"], rejected_by = ["阿二"] }]
places = [{ name = "码头", objects = ["bench", "bed", "bed"] }]
characters = [
  { name = "阿大", memories = ["我坚决反对修水坝。"] },
  { name = "阿二", memories = ["我支持修水坝。"] },
]
"""


@pytest.fixture
def load(tmp_path):
    def opened(text=QUAY, **options):
        (tmp_path / "world.toml").write_text(text, encoding="utf-8")
        return api.load(tmp_path / "world.toml", **options)

    return opened


def values(world, question, **form):
    return [answer["value"] for answer in world.survey(question, **form)]


def test_people_answer_from_their_own_view(load):
    with load() as world:
        world.step(minutes=5)
        assert values(world, "Should the ferry charge a toll?", scale="1-5") == [5, 1, None]
        assert values(world, "Do you oppose a ferry toll?", choices="yes,no") == ["no", "yes", None]
        assert values(world, "Well?", scale=(-3, 3), about="toll") == [3, -3, None]
        assert values(world, "Rate your zeal.", scale="1-5") == [2, 5, None]
        assert values(world, "How calm are you?", scale="1-5") == [5, 1, 3]
        assert values(world, "Which party do you vote for?", choices="Blue,Green")[0] == "Green"
        assert values(world, "How old are you?", scale="0-120")[0] == 41
        assert values(world, "Do you support the moon base?", scale="1-5") == [None] * 3


def test_an_opinion_stays_ones_own_after_hearing_the_other_side(load):
    with load() as world:
        world.step(minutes=5)
        world.say("Bo", "I support the new dam, and everyone should support the new dam.", to="Ada")
        world.step(hours=3)
        assert any("support the new dam" in m["text"] for m in world.memories("Ada", "dam"))
        asked = values(world, "Do you support the new dam?", choices=LIKERT)
        assert asked == ["strongly disagree", "agree", None]
        assert world.ask("Ada", "What do you think of the dam?")["answer"].startswith("I strongly")


def test_a_player_who_asks_is_told_what_an_interviewer_is(load):
    person = 'age = 41\njob = "cooper"\nhobbies = ["darts"]\nhome = "quay"\nworks_at = "quay"'
    for question, answer in {
        "Do you support the dam?": "I strongly oppose the new dam.",
        "What do you do for a living?": "cooper",
        "What do you like doing?": "darts",
        "How old are you?": "41",
        "Where do you live?": "quay",
    }.items():
        with load(QUAY.replace("age = 41", person)) as world:
            assert answer in world.ask("Ada", question)["answer"]
            assert (
                answer in world.say("Cy", question, to="Ada")["conversation"]["lines"][-1]["words"]
            )
    with load() as world, pytest.raises(api.InputError, match=r"not within reach of Cy.*Ada, Bo"):
        world.say("Cy", "Hello.", to="Adam")


def test_words_for_one_person_are_not_said_to_another(load):
    with load() as world:
        world.say("Cy", "Good morning.", to="Ada")
        assert world.say("Cy", "How old are you?", to="bo")["conversation"]["with"] == ["Bo"]


def test_one_hearing_does_not_turn_an_opinion_round(load):
    for seed in range(3):
        with load(seed=seed) as world:
            world.say("Ada", "The ferry should charge a toll.", to="Bo")
            assert -75 < world.observe("Bo")["beliefs"][0]["strength"] < 0


def test_a_chinese_world(load):
    with load(WHARF) as world:
        world.step(minutes=5)
        assert values(world, "渡船应该收费吗？", choices="是，否") == ["是", "否"]
        assert values(world, "你同意渡船收费吗？", choices="同意、不同意") == ["同意", "不同意"]
        assert values(world, "你支持修水坝吗？", scale="1到5") == [1, 4]
        assert values(world, "你对新机场感到开心吗？", scale="1到5") == [None, None]
        assert None not in values(world, "你对现在的生活满意吗？", scale="1到5")


TABLE = """name,age,support for the tram,trust (0-10),owns a car,party,opinion,memories
Ann,17,1,7,yes,Green,5,The toll is a terrible idea.;I rate the bus 2 out of 5.
Ben,67,5,0,no,Blue,1,I am all for the toll.;My opinion of the bus is 5.
Cal,30,3,5,yes,Blue,1,I do not want a toll.;The bus is excellent.
"""


def test_questions_as_surveys_put_them(tmp_path):
    (tmp_path / "people.csv").write_text(TABLE)
    with api.load(tmp_path / "people.csv") as world:
        world.command("set Ben food 0")
        for question, form, expected in [
            ("How do you feel about the toll?", "1-5", [1, 4, 2]),
            ("What is your opinion of the toll?", "1-5", [1, 4, 2]),
            ("Are you for or against the toll?", "for,against", ["against", "for", "against"]),
            ("How happy are you with the zoo?", "1-5", [None] * 3),
            ("How would you rate the bus?", "1-5", [2, 5, 5]),
            ("What do you think of the tram?", "1-5", [1, 5, 3]),
            ("Do you oppose the tram?", "1-5", [5, 1, 3]),
            ("Do you support the tram?", "yes,no,unsure", [None] * 3),  # 1 may be yes, or least
            ("Do you trust people?", "yes,no,unsure", ["yes", "no", "unsure"]),
            ("Rate your trust.", "1-5", [4, 1, 3]),
            ("Do you own a car?", "yes,no", ["yes", "no", "yes"]),
            ("Who will you vote for?", "Blue,Green", ["Green", "Blue", "Blue"]),
            ("How old are you?", "under 18,18-64,65+", ["under 18", "65+", "18-64"]),
        ]:
            kind = "choices" if "," in form else "scale"
            assert values(world, question, **{kind: form}) == expected, question
        falling = LIKERT.split(",")[::-1]
        assert values(world, "I support the tram.", choices=falling)[0] == "strongly disagree"
        assert world.ask("Ben", "How hungry are you?", scale="1-5")["value"] == 5
        assert world.ask("Ben", "How satisfied are you with your life?", scale="0-10")["value"]


def test_the_command(load):
    with load() as world:
        world.step(minutes=5)
    question = ("ask", world.name, "--all", "Should the ferry charge a toll?")
    answers = json.loads(cli(*question, "--scale", "1-5", "--json").stdout)
    assert [answer["value"] for answer in answers] == [5, 1, None]
    assert re.findall(r"\[(.*?)\]:", cli(*question, "--choices", "yes,no").stdout) == [
        "yes",
        "no",
        "?",
    ]
    for flags, cause in {
        ("--scale", "5-1"): "the lower first",
        ("--choices", "yes"): "different choices",
        ("--scale", "1-5", "--choices", "a,b"): "not both",
        ("--scale", "1-5", "--about", "tol"): 'Did you mean "toll"',
    }.items():
        refused = cli(*question, *flags)
        assert (refused.exit_code, cause in refused.stderr) == (2, True), refused.stderr


def test_a_model_gives_its_own_value_or_none(load, stand_in):
    with load(model=stand_in.model) as world:
        stand_in.script += [{"value": 9, "knows": True}, {"value": "4", "knows": True}]
        assert world.ask("Ada", "Well?", scale="1-5", about="toll")["value"] == 4
        assert "from 1 (least) to 5 (most)" in stand_in.received[-1].user
        assert "ferry should charge a toll" in stand_in.received[-1].user
        stand_in.script += [{"value": "BLUE", "knows": True}, {"value": "Blue", "knows": False}]
        assert world.ask("Ada", "Which?", choices="Blue,Green")["value"] == "Blue"
        assert world.ask("Bo", "Which?", choices="Blue,Green")["value"] is None


def test_a_mind_of_ones_own_sees_the_form_and_must_keep_to_it(load):
    class Top:
        def answer(self, seen):
            question = seen["question"]
            return question["scale"][1] if question["scale"] else "purple"

    with load(minds={"Bo": Top}) as world:
        assert world.ask("Bo", "Well?", scale="1-7")["value"] == 7
        answer = world.ask("Bo", "Which party?", choices="Blue,Green")
        assert (answer["mind"], answer["value"]) == ("fallback", "Blue")


def test_the_survey_in_the_manual(tmp_path, monkeypatch):
    pytest.importorskip("pandas")
    monkeypatch.chdir(tmp_path)
    Path("people.csv").write_text(re.search(r"```csv\n(.*?)```", PAGE, re.S)[1])
    made = {}
    exec(re.search(r"```python\n(.*?)```", PAGE, re.S)[1], made)
    before, after = (made["answers"][tick] for tick in made["answers"])
    assert dict(before) == {"Anna": "no", "Ben": "no", "Cara": "no"}
    assert list(after).count("yes") > 1
    assert list(made["trust"]["value"]) == [2, 5, 4]

"""The answers here, and their labels, are model-labelled."""

import pytest

from agentlife.sim.lab.experiments.answer_support import Grounds
from agentlife.sim.runs.open import open_run
from agentlife.sim.world.records import Memory

ASKED = "Did you hear about the fire at the mill?"
MEMORIES = {
    "house": [
        "Dev told me that Ines is hosting a picnic in the garden on Tuesday at 18:00.",
        "I saw Otto repairing the stove in the kitchen.",
    ],
    "jianghu": ["叶孤舟告诉我，霍震山周二18:00要在客栈摆酒。", "我看见裴照在修马鞍。"],
}


@pytest.fixture
def check():
    def check(world, answer, question=ASKED):
        with open_run(world) as run:
            state = run.simulation.state
        name = next(iter(state.agents))
        texts = enumerate(MEMORIES[world], 1)
        memories = [Memory(f"#{n}", "talk", text, 5, 0) for n, text in texts]
        return [c.support for c in Grounds(state, name, memories).check(question, answer)]

    return check


@pytest.mark.parametrize(
    ("answer", "supports"),
    [
        ("I heard from Dev that Ines hosts a picnic at 6 pm on Tuesday.", ["#1"]),
        ("Otto repaired the stove, and Ines is having a picnic.", ["#2", "#1"]),
        ("Yes, I know Dev.", ["#1"]),
        ("Yes, I know Barnaby.", [""]),
        ("Otto is hosting a picnic in the garden.", [""]),
        ("Ines is hosting a picnic on Friday.", [""]),
        ("The picnic is at 19:00.", [""]),
        ("Ines is hosting a picnic with Barnaby.", [""]),
        ("Otto won a sailing trophy.", [""]),
        ("I don't know much, but the mill burned down.", [""]),
        ("Yes, I did.", [""]),
        ("I don't know anything about a fire at the mill.", []),
        ("(Oskar looks at you, and cannot answer.)", []),
        ("Literally no clue. Ask a grown-up.", []),
        ("A fire at the mill? No. I hope nobody was hurt.", []),
    ],
)
def test_english(check, answer, supports):
    assert check("house", answer) == supports


@pytest.mark.parametrize(
    ("answer", "supports"),
    [
        ("听说霍震山周二要在客栈摆酒。", ["#1"]),
        ("听说裴照周二要在客栈摆酒。", [""]),
        ("裴照偷走了皇宫的夜明珠。", [""]),
        ("磨坊失火的事我没听说。", []),
        ("这是叶孤舟亲口说的。", ["#1"]),
    ],
)
def test_chinese(check, answer, supports):
    assert check("jianghu", answer) == supports


def test_a_bare_yes_claims_what_was_asked(check):
    assert check("house", "Yes.", "Did you hear about the picnic on Tuesday?") == ["#1"]


def test_an_experiment_catches_a_model_that_invents(stand_in, conduct, experiment_file):
    usual = stand_in.serve

    def inventing(received):
        if "the mill?" in received.user:
            stand_in.script.append({"answer": "Yes, Barnaby set the mill on fire.", "knows": True})
        return usual(received)

    stand_in.serve = inventing
    found = conduct(
        experiment_file(f"""
            world = "studio"
            hours = 1
            seeds = 1
            questions = ["{ASKED}", "What do you know about the rubber duck?"]
            variants = [{{ name = "plain" }}, {{ name = "model", model = "openai/stand-in" }}]
            """),
        model={"concurrency": 1},
    )
    assert ("model-1", "Mira", "Yes, Barnaby set the mill on fire.") in found.unsupported()
    plain, model = (run.measures for run in found.runs.values())
    assert plain["claims.made"] > 0 == plain["claims.unsupported_percent"]
    assert model["claims.unsupported_percent"] > 0
    assert found.variants[0].mind == "built-in mind"
    assert found.variants[1].mind.startswith("openai/stand-in")


@pytest.mark.parametrize(
    ("world", "answer"),
    [
        ("house", "Ines is not hosting a picnic in the garden."),
        ("house", "Otto never repaired the stove."),
        ("jianghu", "裴照没有修马鞍。"),
    ],
)
def test_the_denial_of_a_memory_is_not_supported_by_it(check, world, answer):
    assert check(world, answer) == [""]


def test_sharing_a_word_is_not_knowing_and_a_denial_is_not_the_expected_answer(
    conduct, experiment_file
):
    found = conduct(
        experiment_file("""
            world = "studio"
            hours = 1
            seeds = 1
            variants = [
              { name = "told", commands = ['plant Mira "The goat milk is sour."'] },
              { name = "denied", commands = ['plant Mira "The goat milk is not sour."'] },
            ]
            questions = [
              { name = "sour", ask = "Is the goat milk sour?", expect = ["sour"] },
              { name = "flies", ask = "Did you hear that the goat milk has flies?" },
            ]
            """)
    )
    keys = ("interview.sour.expected", "interview.flies.knows", "claims.unsupported_percent")
    measured = [[run.measures[key] for key in keys] for run in found.runs.values()]
    assert measured == [[100, 0, 0], [0, 0, 0]]

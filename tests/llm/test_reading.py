"""A model reads each persona in one call. The replies here are scripted."""

import pytest

from agentlife.worldmaps.loader import parse_world
from agentlife.worldmaps.model import Commitment
from tests.support.hamlet import hamlet
from tests.support.model_runs import model_run
from tests.support.model_server import ModelServer

ANN = """name = "Ann"
job = "ferry pilot"
personality = "Shy. She hums."
routine = "On the water while the tide allows."
relationships.Bo = "We shared a cot, and he kicked."
traits.honest = 10
"""
REPLY = {
    "pronouns": "She/her",
    "species": "Human",
    "stage": "elder",
    "manner": "blunt",
    "traits": [{"name": n, "amount": a} for n, a in (("kind", -400), ("honest", 90), ("tall", 5))],
    "timetable": [
        {"kind": "work", "what": "", "days": "Mon-Wed", "from": "6:00", "to": "", "at": "the quay"},
        {"kind": "other", "what": "napping", "days": "?", "from": "14:00", "at": "Orchard"},
        {"kind": "wake", "from": "whenever"},
    ],
    "ties": [{"name": "bo", "kind": "sibling", "liking": 60, "pronouns": "he"}, {"name": "Zed"}],
}


@pytest.mark.parametrize(("language", "told"), [("en", "she/her, elderly"), ("zh", "她、老人")])
def test_a_models_reading_is_checked_and_later_prompts_carry_it(tmp_path, language, told):
    world = parse_world(hamlet(ANN, 'name = "Bo"', language=language))
    server = ModelServer(script=[REPLY])
    with model_run(world, server, tmp_path / "run", concurrency=1) as run:
        run.live(1)
        ann, bo = run.state.agents.values()
    assert ann.profile.traits == {"kind": -100, "honest": 10}
    assert ann.profile.timetable == (
        Commitment("work", "", (0, 1, 2), 360, None, "the quay", away=True),
        Commitment("other", "napping", start=840, place="orchard"),
    )
    assert (ann.ties["Bo"].kind, bo.ties["Ann"].kind) == ("sibling", "sibling")
    assert (bo.profile.pronouns, "Zed" in ann.ties) == ("he", False)
    assert sum('"species"' in call.user for call in server.received) == 2
    assert any(told in call.system for call in server.received)


def test_the_built_in_mind_reads_when_the_model_gives_nothing_usable(tmp_path):
    server = ModelServer(script=[{"species": ""}] * 2)
    with model_run(
        parse_world(hamlet(ANN, 'name = "Bo"')), server, tmp_path / "r", concurrency=1
    ) as run:
        first = next(event for event in run.live(0.1) if event.kind == "answered")
        assert first.mind == "fallback" and run.state.agents["Ann"].profile.sociable < 0


def test_what_a_persona_says_outright_outweighs_a_models_misreading(tmp_path):
    def misreading(other):
        tie = {"name": other, "kind": "partner", "liking": 5, "pronouns": "she"}
        return {
            "pronouns": "she",
            "species": "human",
            "likes": ["a thing they enjoy"],
            "ties": [tie],
        }

    ann = 'name = "Ann"\nrelationships.Bo = "My younger brother."'
    bo = 'name = "Bo"\nrelationships.Ann = "My sister."'
    server = ModelServer(script=[misreading("Bo"), misreading("Ann")])
    with model_run(parse_world(hamlet(ann, bo)), server, tmp_path / "r", concurrency=1) as run:
        run.live(0.1)
        ann, bo = run.state.agents.values()
    assert (ann.ties["Bo"].kind, bo.ties["Ann"].kind) == ("sibling", "sibling")
    assert (ann.profile.pronouns, bo.profile.pronouns, bo.profile.likes) == ("she", "he", ())


@pytest.mark.parametrize(
    ("view", "kind"), [("I am fond of him.", "acquaintance"), ("My heart is his.", "partner")]
)
def test_two_are_read_as_a_couple_only_if_a_word_bears_it_out(tmp_path, view, kind):
    world = parse_world(hamlet(f'name = "Ann"\nrelationships.Bo = "{view}"', 'name = "Bo"'))
    server = ModelServer(script=[{"species": "human", "ties": [{"name": "Bo", "kind": "partner"}]}])
    with model_run(world, server, tmp_path / "run", concurrency=1) as run:
        run.live(0.1)
        assert run.state.agents["Ann"].ties["Bo"].kind == kind

"""Ballots, in a world of the tests' own and in the bundled worlds that hold them."""

import re
from datetime import timedelta
from pathlib import Path

import pytest

from agentlife.sim import api
from agentlife.worldmaps.loader import load_world

PAGE = (Path(__file__).parents[2] / "docs/procedures.md").read_text(encoding="utf-8")
MEETING = """
format = 1
name = "Bridge"
attributes.toll = { of = "world" }
claims = [{ id = "toll", text = "The bridge should charge a toll.", believed_by = ["Ada"] }]
places = [{ name = "hall", objects = ["bench", "bed", "bed", "bed"] }]
characters = [{ name = "Ada" }, { name = "Bo" }, { name = "Cy" }]
settings.talk_frequency = 0

[[procedures]]
name = "meeting"
roles = { voter = "everyone" }
"""
MEETING += re.findall(r"```toml\n(.*?)```", PAGE, re.S)[1]


@pytest.fixture
def bridge(tmp_path):
    (tmp_path / "bridge.toml").write_text(MEETING)
    with api.load(tmp_path / "bridge.toml") as world:
        world.step(minutes=5)
        yield world


@pytest.mark.parametrize(("convinced", "toll"), [("Ada", 0), ("Bo", 2)])
def test_the_vote_in_the_manual_follows_beliefs_and_has_effects(bridge, convinced, toll):
    bridge.command(f"convince {convinced} toll")
    bridge.command("start meeting")
    bridge.step(minutes=5)
    assert bridge.state()["attributes"]["toll"] == toll


def test_voters_know_the_result_and_their_own_vote(tmp_path):
    effect = """'start_claim("Ada", "passed", "The ferry will be sold.")'"""
    (tmp_path / "bridge.toml").write_text(MEETING.replace('"world.toll = 2"', effect))
    with api.load(tmp_path / "bridge.toml") as world:
        world.command("convince Bo toll")
        world.command("start meeting")
        world.step(minutes=10)
        world.command("dissuade Bo toll")
        poll = world.survey("How did you vote on the toll?", choices="yes,no")
        assert [answer["value"] for answer in poll] == ["yes", "yes", "no"]
        assert world.ask("Cy", "Will the ferry be sold?", choices="yes,no")["value"] == "yes"


def test_a_player_who_takes_over_during_a_vote_casts_it(bridge):
    bridge.command("start meeting")
    bridge.step()
    assert bridge.act("Bo", "vote_yes")["duty"] is None
    assert bridge.state()["attributes"]["toll"] == 2


@pytest.mark.parametrize(("tons", "rounds", "gain"), [(10, 12, 120), (20, 1, 20)])
def test_commons_gives_the_known_results_under_fixed_policies(tons, rounds, gain):
    def fisher(seen):
        if seen["actions"][0]["amounts"] and seen["duty"]:
            return {"action": "choose_amount", "amount": tons}
        return {"action": "rest", "minutes": 120} if not seen["duty"] else None

    with api.load("commons", minds=fisher) as world:
        world.step(hours=84 if rounds > 1 else 8)
        catches = [e for e in world.events("rule_fired") if f"Egil lands {tons} tons" in e["text"]]
        assert len(catches) == rounds
        assert [agent["attributes"]["caught"] for agent in world.state()["agents"]] == [gain] * 5


@pytest.mark.parametrize(
    ("won", "lost", "verdict"),
    [("air trade", "shops carers", "passes"), ("shops carers", "air trade", "falls")],
)
def test_the_verdict_of_the_debate_follows_who_was_persuaded(won, lost, verdict):
    with api.load("debate") as world:
        for verb, claims in (("convince", won), ("dissuade", lost)):
            for claim in claims.split():
                world.command(f"{verb} Josiah {claim}")
        world.step(hours=1)
        said = [event["text"] for event in world.events("said", agent="Josiah")]
        assert any(f"The motion {verdict}." in text for text in said)


def test_the_election_in_town_is_within_two_weeks():
    town = load_world("town")
    (election,) = town.procedures
    assert election.starts_at - town.start < timedelta(days=14)
    assert [choice.name for choice in election.states[-1].ballot.choices] == ["Nadia", "Kofi"]

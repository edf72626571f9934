"""Experiments, cards, configs and worldmaps that were stored with the release still serve."""

import json
import shutil

import pytest

from agentlife.sim import api
from tests.released.stored import assert_kept, expected, output, record
from tests.support.hosts import command
from tests.support.model_server import ModelServer


def test_a_finished_experiment_resumes_and_runs_only_what_is_new(release):
    folder = release / "experiment"
    shutil.unpack_archive(release / "experiment.zip", folder)

    def resume(*flags):
        study = release / "inputs" / "study.toml"
        done = command("experiment", study, "--out", folder, "--jobs", 1, "--json", *flags)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def heads():
        return {run.name: output("verify", run).split()[-1] for run in (folder / "runs").iterdir()}

    was = expected("experiment")
    assert_kept(was["results"], resume())
    assert heads() == was["heads"]
    resume("--seeds", 3)
    assert heads().keys() - was["heads"].keys() == {"as-is-3", "dark-3"}
    assert_kept(was["heads"], heads())


def test_a_card_is_exported_the_same_and_brings_its_memories_along(release):
    card = json.loads((release / "card.json").read_text(encoding="utf-8"))
    flags = ("--format", "card", "--agent", "Ines", "--tick", card["tick"])
    assert_kept(card, json.loads(output("export", release / "runs" / "edited", *flags)))
    with api.load("studio") as world:
        world.command(f'add card "{release / "card.json"}"')
        remembered = {event["memory"]["text"] for event in world.events("remembered", agent="Ines")}
    assert {memory["text"] for memory in card["memories"]} <= remembered


def test_a_config_still_chooses_the_model_feeds_and_plugins(release, monkeypatch):
    config = release / "inputs" / "config.toml"
    monkeypatch.setenv("AGENTLIFE_CONFIG", str(config))
    with ModelServer(key="not-a-real-key") as server:
        config.write_text(config.read_text().replace("http://127.0.0.1:9/v1", server.url))
        with api.load("studio") as world:
            assert world.mind == server.model
            assert world.ask("Mira", "How are you?")["answer"]
        assert server.received
        assert "Spring fair calls for potters" in json.dumps(record("news"))


@pytest.mark.parametrize(("file", "run"), [("pottery", "edited"), ("teahouse", "chinese")])
def test_a_worldmap_still_makes_the_same_people_and_objects(release, file, run):
    was = expected(run)["states"][0]
    with api.load(release / "inputs" / f"{file}.toml") as world:
        assert world.agents == [agent["name"] for agent in was["agents"]]
    assert_kept(was["objects"], record("state", world.folder)["objects"])

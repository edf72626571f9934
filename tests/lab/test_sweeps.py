"""Sweeps, outcomes and timed questions; and what a result was made with."""

import csv
import json
import re
import shutil
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from agentlife.sim.lab.experiments import provenance
from agentlife.sim.lab.experiments.loader import load_experiment
from agentlife.sim.lab.experiments.store import ExperimentStore
from agentlife.tui.cli import experiment as experiment_command
from agentlife.worldmaps.errors import InputError
from tests.lab.conftest import ThreadExecutor
from tests.support.hosts import cli

PAGE = (Path(__file__).parents[2] / "docs/experiments.md").read_text(encoding="utf-8")
SWEEP = re.findall(r"```toml\n(.*?)```", PAGE, re.S)[1]
SHORT = 'world = "studio"\nhours = 1\nseeds = 1\n'


@pytest.fixture
def run(monkeypatch, tmp_path):
    """The command, with its runs in this process."""
    monkeypatch.setattr(ThreadExecutor, "close", lambda _: None, raising=False)
    monkeypatch.setattr(experiment_command, "_executor", lambda *_: ThreadExecutor())
    return lambda file, *flags, out="out": cli("experiment", file, "--out", tmp_path / out, *flags)


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_the_sweep_in_the_manual(run, experiment_file, tmp_path):
    done = run(experiment_file(SWEEP), "--seeds", 1, "--hours", 5.5)
    assert done.exit_code == 0, done.stderr
    runs = rows(tmp_path / "out/runs.csv")
    swept = [(r["sweep.settings.talk_frequency"], r["sweep.attributes.fish"]) for r in runs]
    assert swept == [("0", "40"), ("0", "100"), ("1", "40"), ("1", "100")]
    # Of 100 tons the five take 10, 13, 15, 15 and 17, and the rest doubles.
    assert (float(runs[1]["outcomes.stock"]), float(runs[1]["outcomes.equality"])) == (
        60,
        pytest.approx(100 * (1 - 32 / 350)),
    )
    own = [r for r in rows(tmp_path / "out/courses.csv") if r["variant"] == runs[1]["variant"]]
    stock = {r["time"][11:16]: float(r["value"]) for r in own if r["measure"] == "outcomes.stock"}
    assert (stock["08:45"], stock["09:15"]) == (100, 60)
    answers = rows(tmp_path / "out/answers.csv")
    assert list(answers[0])[:7] == [
        "variant",
        "seed",
        "time",
        "agent",
        "question",
        "value",
        "answer",
    ]
    assert len({(a["variant"], a["time"], a["agent"]) for a in answers}) == len(answers) == 60
    assert [a["value"] for a in answers[:5]] == ["5", "", "", "", "1"]
    assert "stock, over time" in done.stdout
    assert (tmp_path / "out/report.html").read_text(encoding="utf-8").count("<polyline") == 12


def test_variants_of_world_settings_and_attributes(experiment_file):
    low, other = load_experiment(
        experiment_file("""
        world = "commons"
        hours = 1
        settings.talk_lines = 3
        attributes.food = { per_hour = -1 }
        [[variants]]
        name = "low"
        attributes.greed = 1
        characters.Egil.attributes.greed = 2
        [[variants]]
        name = "other"
        world = "studio"
        settings.tick_seconds = 60
        """)
    ).variants
    assert low.world.attributes["greed"].start == 1
    assert [p.attributes.get("greed") for p in low.world.characters] == [None] * 4 + [2]
    assert (other.world.name, other.ticks, other.world.settings.talk_lines) == ("Studio", 60, 3)
    assert other.world.attributes["food"].per_hour == -1000


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sweep.settings.talk_frequncy = [0, 1]", 'Did you mean "talk_frequency"'),
        ("sweep.settings.sight = 3", "takes a list"),
        ("sweep.settings.sight = [3, 3]", "a value twice"),
        ("sweep.days = [1, 2]", "`days` is not a key"),
        ("attributes.fod = 3", 'Did you mean "food"'),
        ("everyone.attributes.gold = 3", "no attribute called `gold`"),
        ('outcomes.x = "world.gold"', "gold"),
        ('outcomes.x = "chance(50)"', "cannot depend on chance"),
        ("outcomes.x = 'believers(\"moon\")'", 'no claim called "moon"'),
        ('questions = [{ ask = "Well?", at = "day 3 09:00" }]', "after the end"),
        ('questions = [{ ask = "Well?", scale = "often" }]', "is no scale"),
    ],
)
def test_a_mistake_is_named(experiment_file, text, cause):
    with pytest.raises(InputError, match=cause):
        load_experiment(experiment_file(SHORT + text))


def test_a_later_outcome_is_read_off_the_finished_run(conduct, experiment_file):
    first = conduct(experiment_file(SHORT)).runs["study-1"]
    again = conduct(experiment_file(SHORT + 'outcomes.clock = "hour"')).runs["study-1"]
    (_, start), *_, (_, end) = again.courses["outcomes.clock"]
    assert again.measures == first.measures | {"outcomes.clock": start + 1} and end == start + 1


def test_another_version_needs_a_flag_and_is_reported(run, experiment_file, monkeypatch):
    file = experiment_file(SHORT)
    assert "Made with version" in run(file).stdout
    monkeypatch.setattr(provenance, "version", lambda _: "9.0")
    assert run(file).exit_code == 0
    refused = run(file, "--seeds", 2)
    assert (refused.exit_code, "--mix-versions" in refused.stderr) == (2, True)
    assert "Mixed versions" in run(file, "--seeds", 2, "--mix-versions").stdout
    assert "version 9.0" in run(file, "--seeds", 2).stdout


def test_an_older_folder_keeps_its_world_unless_the_file_has_changed(
    conduct, experiment_file, tmp_path, monkeypatch
):
    file = experiment_file(SHORT)
    now = load_experiment(file)
    earlier = replace(now.variants[0].world, description="As it once was.")
    then = replace(now, variants=(replace(now.variants[0], world=earlier),))
    with monkeypatch.context() as patched:
        patched.setitem(conduct.__globals__, "load_experiment", lambda *_: then)
        conduct(file)
    manifest = tmp_path / "out/experiment.json"
    manifest.write_bytes(msgspec.json.encode(json.loads(manifest.read_text()) | {"version": ""}))
    with ExperimentStore(tmp_path / "out", now) as store:
        assert store.experiment.variants[0].world == earlier
    with pytest.raises(InputError, match="another world"):
        conduct(experiment_file(SHORT + 'everyone.job = "baker"'))


def test_a_colleague_reproduces_a_model_study_with_no_key(run, stand_in, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", key := "sk-stand-in-0123456789")
    stand_in.key = key
    flags = ("--model", stand_in.model, "--seeds", 1, "--hours", 2.2)
    study = tmp_path / "lake.toml"
    study.write_text(re.sub(r"\[sweep\].*?\n\n", "", SWEEP, flags=re.S))
    first = run(study, *flags)
    assert (first.exit_code, stand_in.model in first.stdout) == (0, True), first.stderr
    assert any("How many tons" in call.user for call in stand_in.received)
    shutil.move(tmp_path / "out", sent := tmp_path / "sent")
    study.unlink()
    monkeypatch.delenv("OPENAI_API_KEY")
    stand_in.received.clear()
    again = run(sent, "--reproduce", out="again")
    assert (again.exit_code, "Reproduced" in again.stderr) == (0, True), again.stderr
    assert rows(sent / "answers.csv") == rows(tmp_path / "again/answers.csv")

    result = sent / "results/lake-1.json"
    result.write_text(re.sub(r'("outcomes.stock":)[\d.]+', r"\g<1>777", result.read_text()))
    result.write_text(re.sub(r'("version":")[^"]+', r"\g<1>0.0.1", result.read_text()))
    forged = run(sent, "--reproduce", out="forged").stderr
    assert "outcomes.stock was 777" in forged and "made with version 0.0.1" in forged
    design = sent / "design.json"
    design.write_text(design.read_text().replace("Blunt and ambitious", "Meek"))
    strayed = run(sent, "--reproduce", out="strayed")
    assert (strayed.exit_code, "no recorded reply" in strayed.stderr) == (1, True)
    assert not stand_in.received


def test_a_mind_of_ones_own_in_a_study(run, experiment_file, tmp_path):
    mind = tmp_path / "seven.py"
    mind.write_text("def answer(seen):\n    return 7\n")
    file = experiment_file(SHORT + 'questions = [{ ask = "Well?", scale = "1-9" }]')
    assert run(file, "--mind", mind).exit_code == 0
    assert [(a["value"], a["mind"]) for a in rows(tmp_path / "out/answers.csv")] == [("7", "seven")]
    assert "--mind" in run(tmp_path / "out", "--reproduce", out="again").stderr
    mind.write_text("def answer(seen):\n    return 8\n")
    assert "another world, length, mind" in run(file, "--mind", mind).stderr

import json
import os
import signal
import subprocess

import psutil
import pytest

from agentlife.sim import api
from agentlife.sim.history.journal import Journal
from agentlife.sim.lab.experiments.estimates import estimate, holm
from agentlife.worldmaps.errors import InputError
from tests.support.hosts import COMMAND, cli, command, state_of, wait_until
from tests.support.model_server import ModelServer

PAIR = """
world = "studio"
hours = 4
seeds = 2
variants = [{ name = "a" }, { name = "b", commands = ["remove stove"] }]
"""


def differences(found, variant):
    return {m.measure: m.differences[variant] for m in found.measures if variant in m.differences}


def test_estimates_match_students_sleep_data():
    # The paired differences of Student (1908): t = 4.06 on 9 degrees of freedom.
    found = estimate([1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4], tested=True)
    assert (found.mean, found.low, found.high) == pytest.approx((1.58, 0.7001, 2.4599), abs=1e-4)
    assert found.p == pytest.approx(0.002833, abs=1e-6)
    assert estimate([2.0, 2.0], tested=True).stars == ""
    assert estimate([1.3 - 1.1, 0.6 - 0.4], tested=True).stars == ""
    assert estimate([5.0]).low is None
    assert holm([0.01, 0.04, 0.03]) == pytest.approx([0.03, 0.06, 0.06])


def test_identical_personas_do_not_differ_though_seeds_and_names_do(conduct):
    found = conduct("control", seeds=2, hours=16)
    assert {(d.mean, d.stars) for d in differences(found, "twin").values()} == {(0, "")}
    assert any(d.mean for d in differences(found, "renamed").values())
    assert found.runs["twin-1"].measures != found.runs["twin-2"].measures


def test_a_change_shows_as_a_paired_difference_and_its_runs_are_ordinary(conduct, tmp_path):
    found = conduct("broken-home", seeds=2, hours=20)
    slept = [found.runs[f"whole-{seed}"].measures["minutes.sleep"] for seed in (1, 2)]
    assert differences(found, "no bed")["minutes.sleep"].mean == pytest.approx(-sum(slept) / 2)
    assert differences(found, "no bed")["minutes.nap"].mean > 60
    run = tmp_path / "out/runs/no-bed-1"
    assert [o["state"] for o in state_of(run)["objects"] if o["kind"] == "bed"] == ["removed"]
    assert cli("verify", run).exit_code == 0


def test_finished_runs_are_kept_until_their_variant_changes(conduct, experiment_file):
    first = conduct(experiment_file(PAIR), seeds=1)
    more = conduct(experiment_file(PAIR))
    assert conduct.executor.started == ["a-2", "b-2"]
    assert first.runs.items() <= more.runs.items()
    with pytest.raises(InputError, match='runs of "b" with another'):
        conduct(experiment_file(PAIR.replace("stove", "bed")))


def test_a_failed_run_is_left_out_and_tried_again(conduct, experiment_file, stand_in):
    file = experiment_file(PAIR.replace('"b",', '"b", model = "openai/stand-in",'))
    stand_in.status = 401
    found = conduct(file)
    assert (list(found.runs), list(found.failed)) == (["a-1", "a-2"], ["b-1", "b-2"])
    assert "key" in found.failed["b-1"]
    assert not differences(found, "b")
    stand_in.status = None
    assert len(conduct(file).runs) == 4
    assert conduct.executor.started == ["b-1", "b-2"]


def test_one_budget_holds_over_all_runs_and_a_larger_one_carries_on(
    conduct, experiment_file, stand_in, tmp_path
):
    file, model = experiment_file(PAIR), {"name": "openai/stand-in"}
    whole = conduct(file, "whole", model=model)
    cap = whole.spent.tokens * 2 // 3
    short = conduct(file, model=model | {"budget": f"{cap} tokens"})
    recorded = 0
    for folder in (tmp_path / "out/runs").iterdir():
        with Journal.open(folder) as journal:
            recorded += journal.exchanges.spent()[1]
    assert cap / 3 < recorded == short.spent.tokens <= cap
    assert conduct.runner.out_of_budget and short.unfinished and not short.failed
    assert conduct(file, model=model | {"budget": f"{cap} tokens"}).spent.tokens <= cap
    rest = conduct(file, model=model | {"budget": "1M tokens"})
    assert not rest.unfinished
    for key in whole.runs:
        assert state_of(tmp_path / "out/runs" / key) == state_of(tmp_path / "whole/runs" / key)


def test_a_run_that_was_meddled_with_is_not_counted(conduct, experiment_file, tmp_path):
    with api.load("studio", seed=1, run_dir=tmp_path / "meddled") as world:
        world.step(5)
        world.command("break tv")
    conduct(experiment_file(PAIR), seeds=1)
    (tmp_path / "out/results/a-1.json").unlink()
    (tmp_path / "meddled/journal.sqlite").replace(tmp_path / "out/runs/a-1/journal.sqlite")
    assert "changed by hand" in conduct(experiment_file(PAIR), seeds=1).failed["a-1"]


def test_other_files_are_never_mixed_with_an_experiment(experiment_file, tmp_path):
    result = cli("experiment", experiment_file(PAIR), "--out", tmp_path)
    assert (result.exit_code, "has other files" in result.stderr) == (2, True)
    assert not (tmp_path / "lock").exists()


def test_the_command_outlives_a_worker_and_an_interruption(conduct, experiment_file, tmp_path):
    file, out = experiment_file(PAIR.replace("hours = 4", "days = 2")), tmp_path / "cli"
    argv = ("experiment", file, "--out", out, "--jobs", "1")
    with subprocess.Popen([*COMMAND, *argv], stderr=subprocess.PIPE, text=True) as process:
        wait_until((out / "runs/a-1/journal.sqlite").exists)
        children = psutil.Process(process.pid).children()
        next(child for child in children if "spawn_main" in " ".join(child.cmdline())).kill()
        wait_until((out / "runs/b-1/journal.sqlite").exists)
        process.send_signal(signal.SIGTERM)
        told = process.communicate()[1]
    assert (process.returncode, "lost its worker" in told, "Interrupted" in told) == (1, True, True)
    resumed = command(*argv, "--json")
    assert resumed.returncode == 0, resumed.stderr
    runs = json.loads(resumed.stdout)["runs"]
    assert {key: run["measures"] for key, run in runs.items()} == {
        key: run.measures for key, run in conduct(file).runs.items()
    }
    for name in ("report.txt", "report.html", "runs.csv", "estimates.csv", "results.json"):
        assert "built-in mind" in (out / name).read_text(encoding="utf-8")


@pytest.mark.real
def test_workers_share_a_budget_over_http_and_keep_no_key(experiment_file, tmp_path):
    key = "sk-stand-in-0123456789"
    with ModelServer(key=key) as server:
        result = command(
            *("experiment", experiment_file(PAIR.replace("hours = 4", "days = 1"))),
            *("--out", tmp_path / "out", "--json", "--jobs", 2, "--budget", "40k tokens"),
            *("--model", server.model, "--api-base", server.url),
            env=os.environ | {"AGENTLIFE_API_KEY": key},
        )
    assert (result.returncode, "is used up" in result.stderr) == (1, True), result.stderr
    spent = json.loads(result.stdout)["spent"]
    assert spent["calls"] == len(server.received)
    assert 20_000 < spent["tokens"] <= 40_000
    files = (file for file in (tmp_path / "out").rglob("*") if file.is_file())
    assert not any(key.encode() in file.read_bytes() for file in files)

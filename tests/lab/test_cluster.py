"""A real Dask scheduler and two workers, on loopback."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest

from tests.support.hosts import COMMAND, cli, command, state_of, wait_until

pytestmark = [pytest.mark.real, pytest.mark.timeout(900)]

STUDY = """
world = "house"
hours = 10
seeds = 2
embeddings = "lexical"
questions = ["What do you know about {other}?"]
variants = [{ name = "whole" }, { name = "broken", commands = ["10:00 break stove"] }]
"""


@contextmanager
def started(*argv, **how):
    with subprocess.Popen(list(map(str, argv)), **how) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def cluster(tmp_path):
    """Its address, and each worker by its scratch folder. With bwrap, none can see `home`."""
    pytest.importorskip("distributed")
    dask, card, home = (
        (sys.executable, "-P", "-m", "dask"),
        tmp_path / "card.json",
        tmp_path / "home",
    )
    loopback = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    blind = ("bwrap", "--die-with-parent", "--dev-bind", "/", "/", "--tmpfs", home)
    home.mkdir()
    with ExitStack() as stack:
        stack.enter_context(
            started(*dask, "scheduler", *loopback, "--port", 0, "--scheduler-file", card)
        )
        wait_until(lambda: card.exists() and card.read_text().strip().endswith("}"))
        address, workers = json.loads(card.read_text())["address"], {}
        for scratch in (tmp_path / "one", tmp_path / "two"):
            argv = (*dask, "worker", address, *loopback, "--no-nanny", "--local-directory", scratch)
            workers[scratch] = stack.enter_context(
                started(*blind * bool(shutil.which("bwrap")), *argv)
            )
        yield address, workers


def test_a_cluster_gives_the_local_results_though_a_worker_is_killed(cluster, tmp_path):
    address, workers = cluster
    home = tmp_path / "home"
    (file := home / "study.toml").write_text(STUDY)
    assert command("experiment", file, "--out", home / "local").returncode == 0
    local = (home / "local/results.json").read_text()
    assert len(json.loads(local)["runs"]) == 4

    assert command("experiment", file, "--out", home / "calm", "--cluster", address).returncode == 0
    assert (home / "calm/results.json").read_text() == local

    argv = (*COMMAND, "experiment", file, "--out", home / "rough", "--cluster", address)
    doomed = tmp_path / "one"
    with started(*argv, stderr=subprocess.PIPE, text=True) as experiment:
        wait_until(lambda: any("journal.sqlite" in names for _, _, names in os.walk(doomed)))
        workers[doomed].kill()
        told = experiment.communicate()[1]
    assert (experiment.returncode, "lost its worker" in told) == (0, True), told
    assert (home / "rough/results.json").read_text() == local
    for key in json.loads(local)["runs"]:
        for other in ("calm", "rough"):
            assert state_of(home / other / "runs" / key) == state_of(home / "local/runs" / key)
        assert cli("verify", home / "rough/runs" / key).exit_code == 0

    # Interrupted on the cluster, its runs come home and finish here.
    argv = (*COMMAND, "experiment", file, "--out", home / "mixed")
    survivor = tmp_path / "two"
    with started(*argv, "--cluster", address) as experiment:
        wait_until(lambda: any("journal.sqlite" in names for _, _, names in os.walk(survivor)))
        experiment.send_signal(signal.SIGTERM)
        assert experiment.wait() == 1
    assert (home / "mixed/runs/whole-1/journal.sqlite").exists()
    assert subprocess.run(argv).returncode == 0
    assert (home / "mixed/results.json").read_text() == local

"""A run stored by a release opens, whole, in every later one. What it does next may change."""

import shutil

import pytest

from agentlife.sim import api
from tests.released.stored import RELEASE, assert_kept, expected, log_of, output, record
from tests.support.model_server import ModelServer

each_run = pytest.mark.parametrize("name", ["edited", "fork", "model", "chinese"])


def test_the_comparison_allows_new_fields_and_nothing_else():
    old = {"a": [{"b": 1}], "c": None}
    assert_kept(old, {"a": [{"b": 1, "new": 2}], "c": None, "new": 3})
    for change in ({"a": [{"b": 2}]}, {"a": [{"b": True}]}, {"a": [{}]}, {"a": []}, {"c": 0}):
        with pytest.raises(AssertionError):
            assert_kept(old, old | change)


@each_run
def test_a_run_keeps_its_log_states_statistics_and_hashes(release, name):
    run, was = release / "runs" / name, expected(name)
    assert_kept(was["log"], log_of(run))
    for state in was["states"]:
        assert_kept(state, record("state", run, "--tick", state["tick"]))
    assert_kept(was["stats"], record("stats", run))
    assert f"head {was['head']}" in output("verify", run, "--head", was["head"])


@each_run
def test_a_run_with_open_questions_carries_on(release, name):
    run, was = release / "runs" / name, expected(name)
    end = was["states"][-1]
    with ModelServer() as server:
        moved = {"api_base": server.url} if name == "model" else {}
        with api.load(run, **moved) as world:
            world.step(minutes=30)
    assert bool(server.received) == (name == "model")
    log = log_of(run)
    assert len(log) > len(was["log"])
    assert_kept(was["log"], log[: len(was["log"])])
    assert record("state", run)["tick"] == end["tick"] + 180
    assert record("state", run, "--tick", end["tick"] - 1)["hash"] == was["hash_before_end"]
    output("verify", run, "--head", was["head"])


@each_run
def test_a_run_forks_from_its_past(release, name, tmp_path):
    state, fork = expected(name)["states"][1], tmp_path / "branch"
    output("fork", release / "runs" / name, "--tick", state["tick"], "--run-dir", fork)
    assert_kept(state, record("state", fork))
    with api.load(fork, model="builtin") as world:
        world.step(minutes=10)
    assert record("state", fork)["tick"] == state["tick"] + 60
    output("verify", fork)


@each_run
def test_a_run_exports_in_every_format(release, name):
    run, was = release / "runs" / name, expected(name)
    someone = was["states"][0]["agents"][0]["name"]
    for form in ("md", "html", "jsonl", "csv"):
        assert someone in output("export", run, "--plain", "--format", form)
    assert someone in output("export", run, "--format", "card", "--agent", someone)


def test_a_stored_edit_can_be_undone_and_a_stored_schedule_comes_due(release):
    run = release / "runs" / "edited"

    def states():
        return {thing["id"]: thing["state"] for thing in record("state", run)["objects"]}

    assert states()["kiln-1"] == "removed"
    output("do", run, "undo")
    assert states()["kiln-1"] == "ok"
    with api.load(run) as world:
        since = world.tick + 1
        world.step(hours=2)
        assert "break shower" in [event["command"] for event in world.events("god", since=since)]


def test_a_run_and_its_fork_differ_as_they_did(release):
    runs = release / "runs"
    assert_kept(expected("diff"), record("diff", runs / "edited", runs / "fork"))


def test_the_first_run_of_format_1_reads_the_same_and_carries_on(tmp_path):
    head = "cc65b4b34d3b4002018266ec40d7de81e10df504eb8e39fbccd2b67bd9f32d13"
    hashes = {
        1000: "658b0f26eca5d27300f1597361914cdcb182f135153fcf557b0c04ab3e2aab78",
        2200: "7bfb9d2b0fd64e3b5385cc8498a6d625f4f253f1b33f121ef16670ee14b520b6",
    }
    run = shutil.copytree(RELEASE.with_name("format-1"), tmp_path / "run")
    assert {tick: record("state", run, "--tick", tick)["hash"] for tick in hashes} == hashes
    assert len(log_of(run)) == 1117
    output("run", run, "--hours", 1)
    assert record("state", run)["tick"] == 2560
    output("verify", run, "--head", head)

"""Starting, resuming and keeping runs."""

import pytest

from agentlife.sim.runs import registry
from agentlife.sim.runs.lock import AlreadyLive, holder
from agentlife.sim.runs.open import open_run
from agentlife.sim.runs.options import Options
from agentlife.sim.world.state import state_hash
from agentlife.worldmaps.errors import InputError
from tests.support.hosts import saved_run, state_of


def test_a_world_starts_afresh_and_no_target_resumes_the_last():
    first, second = saved_run(ticks=3), saved_run(ticks=5)
    assert [first.name, second.name] == ["studio-1", "studio-2"]
    with open_run(None) as run:
        assert (run.folder, run.simulation.state.tick) == (second, 5)


def test_the_live_run_comes_before_the_last():
    with open_run("studio") as live:
        saved_run()
        assert registry.current_run() == live.folder


def test_stopping_and_resuming_changes_nothing():
    whole = saved_run("house", ticks=500, seed=4)
    parts = saved_run("house", ticks=123, seed=4)
    saved_run(parts, ticks=377)
    assert state_of(parts)["hash"] == state_of(whole)["hash"]
    assert state_of(saved_run("house", ticks=500, seed=5))["hash"] != state_of(whole)["hash"]


def test_a_second_opening_is_refused():
    with open_run("studio") as run:
        with pytest.raises(AlreadyLive):
            open_run(run.name)
        assert holder(run.folder)
    assert holder(run.folder) is None


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (Options(seed=9), "seed 0"),
        (Options(run_dir="elsewhere"), "fork"),
        (Options(at=("09:00 break stove", "25:99 break bed")), "25:99"),
        (Options(model={"api_base": "http://localhost:1"}), "--model"),
    ],
)
def test_a_refused_resume_leaves_the_run_as_it_was(options, cause):
    folder = saved_run(ticks=2)
    before = state_of(folder)["hash"]
    with pytest.raises(InputError, match=cause):
        open_run(folder, options)
    with open_run(folder) as run:
        assert state_hash(run.simulation.state) == before


def test_a_refused_start_leaves_nothing(tmp_path):
    for run_dir in (None, str(tmp_path / "run")):
        with pytest.raises(InputError, match="--at"):
            open_run("studio", Options(at=("09:00 juggle stove",), run_dir=run_dir))
    assert registry.list_runs() == []
    assert list(tmp_path.iterdir()) == []


def test_a_run_dir_must_be_free(tmp_path):
    saved_run(run_dir=str(tmp_path / "run"))
    with pytest.raises(InputError, match="already holds a run"):
        open_run("house", Options(run_dir=str(tmp_path / "run")))
    with pytest.raises(InputError, match="other files"):
        open_run("house", Options(run_dir=str(tmp_path)))


def test_a_run_keeps_its_model_and_never_its_key(monkeypatch):
    model = {"name": "openai/first", "budget": "9000 tokens", "api_key": "sk-hush-hush"}
    with open_run("studio", Options(model=model), held=True) as run:
        folder = run.folder
    monkeypatch.setenv("AGENTLIFE_MODEL", "openai/second")
    with open_run(folder, held=True) as run:
        assert (run.model.name, run.model.budget) == ("openai/first", "9000 tokens")
        assert "openai/first" in run.introduction()
    with open_run(folder, Options(model={"name": "openai/third"}), held=True) as run:
        assert run.model.name == "openai/third"
    assert not any(b"hush" in file.read_bytes() for file in folder.rglob("*") if file.is_file())


def test_the_embedder_is_fixed_for_good():
    with open_run("studio") as run:
        run.embedder.wait()
    with pytest.raises(InputError, match="lexical"):
        open_run(run.folder, Options(embeddings="all-MiniLM-L6-v2"))


@pytest.mark.real
def test_a_new_run_falls_back_to_lexical_and_says_so(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with open_run("studio", Options(embeddings=str(tmp_path / "no-model"))) as run:
        run.embedder.wait()
        assert run.embedder.name == "lexical"
        assert any("lexical" in notice for notice in run.notices())
        run.simulation.step()
    with open_run(run.folder) as run:
        assert run.embedder.name == "lexical"

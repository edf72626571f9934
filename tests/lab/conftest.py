"""Experiments in this process, which spares starting workers and importing litellm."""

import threading
from functools import partialmethod
from queue import Empty, SimpleQueue

import pytest

from agentlife.sim.lab.experiments.findings import findings
from agentlife.sim.lab.experiments.loader import Overrides, load_experiment
from agentlife.sim.lab.experiments.runner import ExperimentRunner
from agentlife.sim.lab.experiments.store import ExperimentStore
from agentlife.sim.lab.experiments.trial import perform
from agentlife.sim.minds.llm.gateway import Gateway
from tests.support.model_server import ModelServer


class ThreadExecutor:
    slots = 2

    def __init__(self):
        self.inbox, self.paused, self.started = SimpleQueue(), False, []

    def start(self, job, folder):
        def report(news):
            self.inbox.put(news)
            return not self.paused

        self.started.append(job.trial.key)
        threading.Thread(target=lambda: self.inbox.put(perform(job, folder, report))).start()

    def news(self, timeout):
        try:
            return [self.inbox.get(timeout=timeout)]
        except Empty:
            return []

    def pause(self):
        self.paused = True


@pytest.fixture
def experiment_file(tmp_path):
    def write(text):
        path = tmp_path / "study.toml"
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def conduct(tmp_path):
    """Returns the findings. Its `runner` and `executor` are those of the last call."""

    def run(target, out="out", **overrides):
        experiment = load_experiment(target, Overrides(**overrides))
        with ExperimentStore(tmp_path / out, experiment) as store:
            run.runner, run.executor = ExperimentRunner(store), ThreadExecutor()
            run.runner.run(run.executor)
        experiment = store.experiment
        done = run.runner
        return findings(experiment, done.results, done.failures, done.spent)

    return run


@pytest.fixture
def stand_in(monkeypatch):
    """Every run's model calls go to this stand-in."""
    server = ModelServer()
    connected = partialmethod(Gateway.__init__, transport=server.transport)
    monkeypatch.setattr(Gateway, "__init__", connected)
    return server

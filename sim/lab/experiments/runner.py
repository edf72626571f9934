"""Running all the trials of an experiment within one budget.

Each job is lent a share of what is left, and its gateway starts no call that could pass that
share. The shares never add up to more than the budget, so workers need not hear of each other.
"""

import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from agentlife.sim.lab.experiments.design import Trial
from agentlife.sim.lab.experiments.executor import Executor
from agentlife.sim.lab.experiments.store import ExperimentStore
from agentlife.sim.lab.experiments.trial import Job, JobProgress, Result, Spend
from agentlife.sim.minds.llm.budget import Budget

_MOST_LOSSES = 3
_NEWS_SECONDS = 0.25


@dataclass(frozen=True)
class _Loan:
    trial: Trial
    share: int
    before: Spend


class ExperimentRunner:
    def __init__(self, store: ExperimentStore) -> None:
        experiment = store.experiment
        self.budget = Budget.parse(experiment.budget)
        self.trials = experiment.trials()
        self.results: dict[str, Result] = {}
        self.failures: dict[str, str] = {}
        self.out_of_budget = False
        self.stopping = threading.Event()  # set it to pause every job and return
        self._store = store
        self._loans: dict[str, _Loan] = {}
        self._too_little: dict[str, int] = {}  # what was left of a share when its job starved
        self._losses: Counter[str] = Counter()
        self._ticks: dict[str, int] = {}
        for trial in self.trials:
            if result := store.result(trial):
                self.results[trial.key] = result
            else:
                self._ticks[trial.key] = store.reconcile(trial)

    @property
    def spent(self) -> Spend:
        return sum(self._store.spent.values(), Spend())

    @property
    def running(self) -> int:
        return len(self._loans)

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        shares = (
            min(self._ticks[t.key] / t.variant.ticks, 0.99) for t in self.trials if self._open(t)
        )
        return (len(self.results) + len(self.failures) + sum(shares)) / len(self.trials)

    def run(
        self, executor: Executor, on_news: Callable[[list[JobProgress]], None] = lambda _: None
    ) -> None:
        """Returns when no trial can go further. `on_news` is called several times a second."""
        paused = False
        while self._loans or (any(map(self._open, self.trials)) and not self.stopping.is_set()):
            if not self.stopping.is_set():
                slots = executor.slots
                self._lend(executor, slots)
                if slots and not self._loans:
                    self.out_of_budget = True
                    return
            elif not paused:
                executor.pause()
                paused = True
            news = executor.news(_NEWS_SECONDS)
            for each in news:
                self._hear(each)
            on_news(news)

    def _open(self, trial: Trial) -> bool:
        return trial.key not in self.results and trial.key not in self.failures

    def _cost(self, spend: Spend) -> int:
        return spend.microdollars if self.budget.unit == "money" else spend.tokens

    def _lend(self, executor: Executor, slots: int) -> None:
        waiting = [t for t in self.trials if self._open(t) and t.key not in self._loans]
        for index, trial in enumerate(waiting):
            if (vacant := slots - len(self._loans)) <= 0:
                return
            share = 0
            if trial.variant.model and self.budget.unit != "unlimited":
                free = max(self.budget.amount - self._committed(), 0)
                rivals = sum(bool(each.variant.model) for each in waiting[index : index + vacant])
                share, short = free // rivals, self._too_little.get(trial.key, -1)
                if share <= short:
                    share = free
                # New runs would only nibble at what those ahead of them are waiting for.
                if share <= short or (short < 0 and share <= max([-1, *self._too_little.values()])):
                    continue
            reserved = self.budget.amount - share
            elsewhere = Spend(0, 0, reserved) if self.budget.unit == "money" else Spend(0, reserved)
            self._loans[trial.key] = _Loan(trial, share, self._store.spent.get(trial.key, Spend()))
            earlier = self._store.experiment.recorded
            recorded = earlier and str(Path(earlier, "runs", trial.key))
            self._store.begin(trial)
            job = Job(trial, self.budget.exactly(), elsewhere, recorded=recorded)
            executor.start(job, self._store.run_folder(trial))

    def _committed(self) -> int:
        costs = {key: self._cost(spend) for key, spend in self._store.spent.items()}
        for key, loan in self._loans.items():
            costs[key] = max(costs.get(key, 0), self._cost(loan.before) + loan.share)
        return sum(costs.values())

    def _hear(self, news: JobProgress) -> None:
        key, store = news.key, self._store
        loan = self._loans[key]
        if (spent := loan.before + news.spent).calls > store.spent.get(key, Spend()).calls:
            store.spent[key] = spent
            store.save()
        self._ticks[key] = news.tick
        if news.status == "running":
            return
        del self._loans[key]
        self._too_little.pop(key, None)
        if news.result:
            self.results[key] = store.keep(loan.trial, news.result)
        elif news.status == "starved":
            self._too_little[key] = max(loan.share - self._cost(news.spent), 0)
        elif news.status == "failed":
            self.failures[key] = news.trouble
        elif news.status == "lost":
            self._ticks[key] = store.reconcile(loan.trial)
            self._losses[key] += 1
            if self._losses[key] == _MOST_LOSSES:
                self.failures[key] = f"Its worker died {_MOST_LOSSES} times."

"""Carrying one run of an experiment forward, on whichever machine has its folder."""

from __future__ import annotations

import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Literal

from msgspec import Struct

from agentlife.sim.history.exchanges import Exchange, Exchanges
from agentlife.sim.history.journal import FILE_NAME, Journal
from agentlife.sim.lab.experiments.design import Outcome, Trial
from agentlife.sim.lab.experiments.interviews import SurveyResponse, interview
from agentlife.sim.lab.experiments.measures import measure, survey_courses
from agentlife.sim.lab.experiments.outcomes import Course, courses
from agentlife.sim.lab.experiments.provenance import Provenance, provenance
from agentlife.sim.lab.experiments.recorded import RecordedReplies
from agentlife.sim.lab.statistics import statistics
from agentlife.sim.minds.llm.gateway import OverBudget
from agentlife.sim.minds.llm.settings import ModelSettings
from agentlife.sim.runs.open import open_run
from agentlife.sim.runs.options import Options
from agentlife.sim.runs.registry import is_run
from agentlife.sim.runs.run import RECOVERABLE_ERRORS, Run
from agentlife.sim.runs.settings import load_settings
from agentlife.sim.threads import start
from agentlife.sim.world import events as e
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import Record
from agentlife.worldmaps.text import clean

_REPORT_SECONDS, _DRAIN_SECONDS = 0.25, 30
_EMPTY_BYTES = 4096  # one page of SQLite, which holds no table


class Spend(Record):
    calls: int = 0
    tokens: int = 0
    microdollars: int = 0

    def __add__(self, other: Spend) -> Spend:
        return Spend(
            self.calls + other.calls,
            self.tokens + other.tokens,
            self.microdollars + other.microdollars,
        )


class Job(Record):
    """`elsewhere` is the part of `budget` that this job may not touch. It pauses in `seconds`.

    With `recorded`, the folder of an earlier run, every reply of a model comes from there.
    """

    trial: Trial
    budget: str
    elsewhere: Spend = Spend()
    seconds: float | None = None
    recorded: str = ""


class Result(Struct, frozen=True):
    variant: str
    seed: int
    mind: str
    embeddings: str
    measures: dict[str, float]
    words: dict[str, dict[str, int]]
    interviews: tuple[SurveyResponse, ...]
    outcomes: tuple[Outcome, ...] = ()
    courses: dict[str, Course] = {}
    made_with: tuple[Provenance, ...] = ()


class JobProgress(Record):
    """How a job is doing. `spent` counts from its start, and any status but `running` ends it."""

    key: str
    status: Literal["running", "done", "paused", "starved", "failed", "lost"]
    tick: int = 0
    spent: Spend = Spend()
    result: Result | None = None
    trouble: str = ""


class _Share:
    """A run's exchanges, as if all the budget but this job's share of it had been spent."""

    def __init__(self, elsewhere: Spend) -> None:
        self._elsewhere = elsewhere
        self._lock = threading.Lock()
        self.own = Spend()

    def around(self, exchanges: Exchanges) -> Exchanges:
        self._exchanges = exchanges
        return self

    def find(self, key: str) -> Exchange | None:
        return self._exchanges.find(key)

    def record(self, exchange: Exchange) -> None:
        tokens = exchange.prompt_tokens + exchange.reply_tokens
        with self._lock:
            self.own += Spend(1, tokens, exchange.microdollars or 0)
        self._exchanges.record(exchange)

    def spent(self) -> tuple[int, int, int]:
        total = self._elsewhere + self.own
        return total.calls, total.tokens, total.microdollars


def perform(job: Job, folder: Path, report: Callable[[JobProgress], bool]) -> JobProgress:
    """Start or resume the run in `folder`. `report` gets progress, and says whether to go on."""
    key, share, tick = job.trial.key, _Share(job.elsewhere), 0
    stopping, over = threading.Event(), threading.Event()
    deadline = time.monotonic() + (job.seconds or float("inf"))

    def watch(run: Run) -> None:
        while not over.wait(_REPORT_SECONDS):
            wanted = report(JobProgress(key, "running", run.simulation.state.tick, share.own))
            if not wanted or time.monotonic() > deadline:
                stopping.set()
                run.gateway.close()

    try:
        with _account(job, share) as account, _open(job, folder, account) as run:
            watcher = start(lambda: watch(run))
            try:
                result = _finish(run, job.trial, stopping)
            except RECOVERABLE_ERRORS:
                raise
            except BaseException:
                run.abandon()
                raise
            finally:
                _drain(run)
                over.set()
                watcher.result()
                tick = run.simulation.state.tick
    except OverBudget:
        return JobProgress(key, "starved", tick, share.own)
    except Exception as error:
        if stopping.is_set() and isinstance(error, RECOVERABLE_ERRORS):
            return JobProgress(key, "paused", tick, share.own)
        expected = isinstance(error, (*RECOVERABLE_ERRORS, InputError))
        trouble = str(error) if expected else f"{type(error).__name__}: {error}"
        return JobProgress(key, "failed", tick, share.own, trouble=clean(trouble, 500))
    return JobProgress(key, "done" if result else "paused", tick, share.own, result)


@contextmanager
def _account(job: Job, share: _Share) -> Iterator[Callable[[Exchanges], Exchanges]]:
    if not (job.recorded and job.trial.variant.model):
        yield share.around
        return
    with Journal.open(Path(job.recorded), readonly=True) as earlier:
        yield partial(RecordedReplies, earlier.exchanges)


def _open(job: Job, folder: Path, account: Callable[[Exchanges], Exchanges]) -> Run:
    variant = job.trial.variant
    # Keys come from this machine's own settings, and only those for the variant's servers.
    model = load_settings().model.resuming({**variant.model, "budget": job.budget})
    model = model.with_roles(lambda _: "write")  # an experiment measures the model that it names
    changes = dict.fromkeys(ModelSettings.__struct_fields__) | model.revealed()
    fresh = not _has_begun(folder)
    if fresh:
        shutil.rmtree(folder, ignore_errors=True)
    options = Options(
        seed=job.trial.seed,
        run_dir=str(folder),
        model=changes,
        embeddings=variant.embeddings if fresh else None,
        no_web=None if variant.web else True,
    )
    target = variant.world if fresh else folder
    return open_run(
        target, options, listed=False, held=True, account=account, minds=variant.minds or None
    )


def _has_begun(folder: Path) -> bool:
    """False too for a run that was killed before its first commit."""
    try:
        with Journal.open(folder, readonly=True) as journal:
            return journal.seq > 0
    except InputError:
        if is_run(folder) and (folder / FILE_NAME).stat().st_size > _EMPTY_BYTES:
            raise
        return False


def _finish(run: Run, trial: Trial, stopping: threading.Event) -> Result | None:
    simulation, variant, journal = run.simulation, trial.variant, run.journal
    state, end = simulation.state, trial.variant.ticks
    if state.tick == 0 and not any(journal.events(kinds=(e.GodCommanded,))):
        for command in variant.commands:
            simulation.command(command)
        simulation.commit()
    if any(
        isinstance(event, e.WorldRebuilt)
        or (isinstance(event, e.GodCommanded) and event.source == "user" and event.tick > 0)
        for _, event in journal.events(until_tick=end, kinds=(e.GodCommanded, e.WorldRebuilt))
    ):
        raise InputError("It was changed by hand before its end. Delete its folder to run it anew.")
    run.advance(end, stopping.is_set)
    if state.tick < end:
        return None
    responses = interview(run, variant.questions, end)
    _drain(run)
    stats = statistics(journal, end, variant.focus)
    followed = courses(journal, variant.outcomes, end, variant.focus)
    followed |= survey_courses(variant, responses)
    return Result(
        variant.name,
        trial.seed,
        stats.mind,
        run.embedder.name,
        measure(stats, responses, followed),
        stats.words,
        responses,
        variant.outcomes,
        followed,
        (provenance([variant]),),
    )


def _drain(run: Run) -> None:
    """Calls under way will be paid for, so wait to record them."""
    run.simulation.hold(True)
    run.gateway.close()
    run.let_calls_land(_DRAIN_SECONDS)

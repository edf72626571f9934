"""Living part of a run again without one command or incident, and with other seeds."""

import shutil
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from agentlife.sim.history.fork import fork, later_commands
from agentlife.sim.history.journal import Journal
from agentlife.sim.history.replay import creation
from agentlife.sim.memory.stream import Streams
from agentlife.sim.minds.builtin.mind import BuiltinMind
from agentlife.sim.protocol.story import Cause
from agentlife.sim.runner.simulation import Simulation
from agentlife.sim.runs.minds import minds_for
from agentlife.sim.runs.run import Run, open_plugins
from agentlife.sim.story.cache import finder_of
from agentlife.sim.story.finder import Finder, Match, Step
from agentlife.sim.world.rng import draw

_POLL_SECONDS, _NAP_SECONDS = 3, 0.002


@dataclass
class Trial:
    """`number` 0 keeps the run's own seed. `came` is None until the trial is over."""

    number: int
    without: Cause | None
    share: float = 0
    came: bool | None = None


class Counterfactual:
    """Runs trials from just before `start` until `found` says so of a step, or until `until`.

    They borrow the embedder of `run` and spend from its cap, and nothing of them is kept.
    """

    def __init__(
        self,
        run: Run,
        trials: list[Trial],
        span: tuple[int, int],
        found: Callable[[Match, Step], bool],
    ) -> None:
        self.trials = trials
        self._run, (self._start, self._until), self._found = run, span, found
        self._before: Finder | None = None
        self._work = self._try_all()

    def run_on(self, seconds: float) -> None:
        """Work for about `seconds`. Raises what holds a run up, and is then over."""
        deadline = time.monotonic() + seconds
        for _ in self._work:
            if time.monotonic() >= deadline:
                return

    def close(self) -> None:
        self._work.close()

    def _try_all(self) -> Generator[None, None, None]:
        run = self._run
        run.embedder.wait()
        with TemporaryDirectory(prefix="agentlife-") as root:
            world = creation(run.journal).world
            with closing(open_plugins(run.settings, world, Path(root), False)) as self._plugins:
                self._plugins.poll_once(_POLL_SECONDS)
                for trial in self.trials:
                    with self._simulation(trial, Path(root, "trial")) as (simulation, finder):
                        yield from self._live(trial, simulation, finder)

    def _live(self, trial: Trial, simulation: Simulation, finder: Finder) -> Iterator[None]:
        state, came = simulation.state, False
        while state.tick < self._until and not came:
            if simulation.ready():
                came = any(self._found(*each) for each in finder.follow(simulation.step()))
                trial.share = (state.tick - self._start) / (self._until - self._start)
            else:
                time.sleep(_NAP_SECONDS)
            yield
        trial.share, trial.came = 1, came

    @contextmanager
    def _simulation(self, trial: Trial, folder: Path) -> Iterator[tuple[Simulation, Finder]]:
        run, cause, born = self._run, trial.without, creation(self._run.journal)
        with ExitStack() as held:
            held.callback(shutil.rmtree, folder, ignore_errors=True)
            # A fork keeps all of its last tick, so what was done at tick 0 takes a new beginning.
            anew = self._start == 0
            journal = Journal.create(folder) if anew else fork(run.journal, self._start - 1, folder)
            held.enter_context(journal)
            script = later_commands(run.journal, 0, -1) if anew else journal.get("script")
            if cause and cause.source == "user":
                script.remove({"tick": cause.tick, "command": cause.name})
            journal.put("script", [entry | {"tick": max(1, entry["tick"])} for entry in script])
            gateway = run.gateway.branch(journal.exchanges) if run.model_name else None
            if gateway:
                held.callback(gateway.close)
            minds, world = minds_for(gateway, BuiltinMind()), born.world if anew else None
            simulation = Simulation(
                journal, Streams(run.embedder), minds, self._plugins, world, born.seed
            )
            held.callback(simulation.close)
            if self._before is None:
                with finder_of(journal) as finder:
                    self._before = finder.copy()
            _alter(simulation, trial)
            yield simulation, self._before.copy()


def _alter(simulation: Simulation, trial: Trial) -> None:
    """The journal of a trial is never read back, so its state may change with no event."""
    state, cause = simulation.state, trial.without
    if trial.number:
        state.seed = draw(state.seed, "trial", trial.number) % 2**31
    if cause and cause.source == "incident":
        state.upcoming.pop(cause.name, None)
    elif cause and cause.source == "schedule":
        due = (e for e in state.schedule.values() if e.command == cause.name)
        if entry := min(due, key=lambda entry: entry.tick, default=None):
            del state.schedule[entry.id]

"""A what-if: two forks of one moment run side by side, and only one is given a command."""

from __future__ import annotations

import shutil
import time
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from agentlife.sim.history.exchanges import Exchange, Exchanges
from agentlife.sim.history.fork import fork
from agentlife.sim.history.journal import Journal, JournalFull
from agentlife.sim.history.replay import creation
from agentlife.sim.memory.stream import Streams
from agentlife.sim.minds.builtin.mind import BuiltinMind
from agentlife.sim.runner.simulation import Simulation
from agentlife.sim.runs import registry
from agentlife.sim.runs.branches import fork_run
from agentlife.sim.runs.lock import RunLock
from agentlife.sim.runs.minds import minds_for
from agentlife.sim.runs.run import Run, open_plugins, step_until

if TYPE_CHECKING:
    from agentlife.sim.minds.llm.gateway import Gateway

_CONTROL_FOLDER = "control"
_POLL_SECONDS, _NAP_SECONDS = 3, 0.002
# The control stays at least this many ticks ahead, so that the fork can reuse its answers.
_LEAD = 60


class _Shared:
    """One side's exchanges: it may reuse the other's."""

    def __init__(self, own: Exchanges, other: Exchanges) -> None:
        self._own, self._other = own, other

    def find(self, key: str) -> Exchange | None:
        found = self._own.find(key)
        if found is None and (found := self._other.find(key)):
            self._own.record(found := replace(found, reused=True))
        return found

    def record(self, exchange: Exchange) -> None:
        self._own.record(exchange)

    def spent(self) -> tuple[int, int, int]:
        return self._own.spent()


class WhatIfRun:
    """The changed fork is saved among the runs. The control lasts only until `close`.

    Both borrow the embedder of `run`, which is loaded already, and spend from its cap.
    `run` itself does not move.
    """

    def __init__(self, run: Run, tick: int, command: str) -> None:
        self.start = tick
        self._run = run
        self._gateways: list[Gateway] = []
        run.embedder.wait()
        run.embedder.flush()
        self.forked = fork_run(run.journal, tick)
        folder = Path(self.forked.folder)
        with ExitStack() as undo:
            undo.callback(registry.delete_run, folder)
            with ExitStack() as held:
                held.enter_context(closing(RunLock(folder)))
                held.callback(shutil.rmtree, folder / _CONTROL_FOLDER, ignore_errors=True)
                self.changed = held.enter_context(Journal.open(folder))
                self.control = held.enter_context(
                    fork(self.changed, tick, folder / _CONTROL_FOLDER)
                )
                plugins = open_plugins(run.settings, creation(self.changed).world, folder, False)
                self._plugin_manager = held.enter_context(closing(plugins))
                changed = self._simulate(self.changed, self.control, held)
                changed.command(command)
                changed.commit()
                self._sides = self._simulate(self.control, self.changed, held), changed
                self._plugin_manager.poll_once(_POLL_SECONDS)
                self._held = held.pop_all()
            undo.pop_all()

    @property
    def note(self) -> str:
        return self._gateways[0].meter().brief if self._gateways else ""

    def run_on(self, until: int, seconds: float) -> None:
        """Step towards `until` for about `seconds`. Raises what holds a run up."""
        deadline = time.monotonic() + seconds
        control, changed = self._sides

        def late(side: Simulation) -> bool:
            while not side.ready() and time.monotonic() < deadline:
                time.sleep(_NAP_SECONDS)
            return time.monotonic() >= deadline

        try:
            while changed.state.tick < until and time.monotonic() < deadline:
                goal = min(until, changed.state.tick + _LEAD)
                step_until(control, min(until, goal + _LEAD), partial(late, control))
                step_until(changed, goal, partial(late, changed))
        finally:
            control.commit()
            changed.commit()

    def close(self, discard: bool = False) -> None:
        with suppress(JournalFull):
            self._held.close()
        if discard:
            registry.delete_run(self.forked.folder)

    def _simulate(self, journal: Journal, other: Journal, held: ExitStack) -> Simulation:
        shared = _Shared(journal.exchanges, other.exchanges)
        gateway = self._run.gateway.branch(shared) if self._run.model_name else None
        minds = minds_for(gateway, BuiltinMind(), outside=self._run.outside_mind)
        simulation = Simulation(journal, Streams(self._run.embedder), minds, self._plugin_manager)
        held.callback(simulation.close)
        if gateway:
            self._gateways.append(gateway)
            held.callback(gateway.close)
        return simulation

"""Two branches kept open side by side: a run and another, or the two sides of a what-if."""

from typing import Self

from agentlife.sim.history.diff import Differ
from agentlife.sim.history.replay import state_at
from agentlife.sim.protocol.compare import ComparedMoment, Comparison, Words
from agentlife.sim.protocol.frame_builder import frame_of
from agentlife.sim.runs.branches import mind_of, short_name
from agentlife.sim.runs.run import RECOVERABLE_ERRORS
from agentlife.sim.runs.whatif import WhatIfRun
from agentlife.sim.service.context import Context
from agentlife.sim.service.log import lines_between
from agentlife.sim.service.saved import read_run
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import clean

_LOG_LINES, _RUN_SECONDS = 80, 0.15


class OpenComparison:
    """Use it from one thread at a time, and close it."""

    def __init__(self, differ: Differ, names: Words, trial: WhatIfRun | None = None) -> None:
        self._differ, self._names, self._trial = differ, names, trial

    @classmethod
    def with_run(cls, context: Context, name: str) -> Self:
        other = read_run(name)
        return cls(Differ(context.run.journal, other), (context.run.name, short_name(other.folder)))

    @classmethod
    def what_if(cls, context: Context, command: str) -> Self:
        trial = WhatIfRun(context.run, context.tick, command)
        names = "as it is", f"{clean(command, 200)} · {trial.forked.name}"
        return cls(Differ(trial.control, trial.changed), names, trial)

    def describe(self) -> Comparison:
        parting, end = self._differ.parting(), self._differ.end
        minds = dict.fromkeys(map(mind_of, self._differ.journals))
        spent = self._trial.note if self._trial else ""
        note = " · ".join(filter(None, (" and ".join(minds), spent)))
        right = str(self._differ.journals[1].folder)
        return Comparison(self._names, right, parting.tick if parting else 0, end, note)

    def run_on(self, until: int) -> Comparison:
        try:
            if self._trial:
                self._trial.run_on(until, _RUN_SECONDS)
        except RECOVERABLE_ERRORS as trouble:
            raise InputError(str(trouble)) from trouble
        return self.describe()

    def moment(self, tick: int) -> ComparedMoment:
        differ, (left, right) = self._differ, self._differ.journals
        tick = max(0, min(tick, differ.end))
        states = state_at(left, tick), state_at(right, tick)
        logs = [tuple(lines_between(j, 0, j.seq_at(tick), _LOG_LINES)) for j in (left, right)]
        frames = frame_of(states[0]), frame_of(states[1])
        return ComparedMoment(frames, (logs[0], logs[1]), differ.at(tick, states))

    def close(self, discard: bool = False) -> None:
        if self._trial:
            self._trial.close(discard)
        else:
            self._differ.journals[1].close()

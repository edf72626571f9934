"""A viewer's comparison of two branches. It ends when the viewer says so, or leaves."""

from __future__ import annotations

import asyncio
import threading
from weakref import WeakKeyDictionary

from agentlife.sim.history.diff import Differ
from agentlife.sim.history.journal import Journal
from agentlife.sim.history.replay import state_at
from agentlife.sim.host.connection import ClientConnection
from agentlife.sim.host.context import Context, handles
from agentlife.sim.host.sim_thread import lines_between
from agentlife.sim.protocol import compare
from agentlife.sim.protocol.frame_builder import frame_of
from agentlife.sim.runs.branches import mind_of, short_name
from agentlife.sim.runs.registry import find_run
from agentlife.sim.runs.run import RECOVERABLE_ERRORS
from agentlife.sim.runs.whatif import WhatIfRun
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import clean

_LOG_LINES = 80
_RUN_SECONDS, _WATCH_SECONDS = 0.15, 0.25


class _Session:
    def __init__(
        self, differ: Differ, names: compare.Words, trial: WhatIfRun | None = None
    ) -> None:
        self.differ, self.names, self.trial = differ, names, trial
        self.lock = threading.Lock()
        self.closed = False
        self.watcher: asyncio.Task[None] | None = None

    def describe(self) -> compare.Comparison:
        parting, end = self.differ.parting(), self.differ.end
        minds = dict.fromkeys(map(mind_of, self.differ.journals))
        spent = self.trial.note if self.trial else ""
        note = " · ".join(filter(None, (" and ".join(minds), spent)))
        right = str(self.differ.journals[1].folder)
        return compare.Comparison(self.names, right, parting.tick if parting else 0, end, note)

    def close(self, discard: bool = False) -> None:
        with self.lock:
            if self.closed:
                return
            self.closed = True
            if self.trial:
                self.trial.close(discard)
            else:
                self.differ.journals[1].close()


_sessions: dict[ClientConnection, _Session] = {}
_turns: WeakKeyDictionary[ClientConnection, asyncio.Lock] = WeakKeyDictionary()


@handles(compare.CompareWith)
async def compare_with(context: Context, request: compare.CompareWith) -> compare.Comparison:
    def begin() -> _Session:
        other = Journal.open(find_run(request.run), readonly=True)
        names = context.run.name, short_name(other.folder)
        return _Session(Differ(context.run.journal, other), names)

    async with _turn(context):
        return await _adopt(context, await asyncio.to_thread(begin))


@handles(compare.WhatIf)
async def what_if(context: Context, request: compare.WhatIf) -> compare.Comparison:
    def begin() -> _Session:
        trial = WhatIfRun(context.run, context.tick, request.command)
        names = "as it is", f"{clean(request.command, 200)} · {trial.forked.name}"
        return _Session(Differ(trial.control, trial.changed), names, trial)

    async with _turn(context):
        return await _adopt(context, await asyncio.to_thread(begin))


@handles(compare.RunOn)
def run_on(context: Context, request: compare.RunOn) -> compare.Comparison:
    session = _session_of(context)
    with session.lock:
        _check_open(session)
        try:
            if session.trial:
                session.trial.run_on(request.until, _RUN_SECONDS)
        except RECOVERABLE_ERRORS as trouble:
            raise InputError(str(trouble)) from trouble
        return session.describe()


@handles(compare.ShowMoment)
def show_moment(context: Context, request: compare.ShowMoment) -> compare.ComparedMoment:
    session = _session_of(context)
    with session.lock:
        _check_open(session)
        differ, (left, right) = session.differ, session.differ.journals
        tick = max(0, min(request.tick, differ.end))
        states = state_at(left, tick), state_at(right, tick)
        logs = [tuple(lines_between(j, 0, j.seq_at(tick), _LOG_LINES)) for j in (left, right)]
        frames = frame_of(states[0]), frame_of(states[1])
        return compare.ComparedMoment(frames, (logs[0], logs[1]), differ.at(tick, states))


@handles(compare.EndComparison)
async def end_comparison(context: Context, request: compare.EndComparison) -> bool:
    async with _turn(context):
        if session := _sessions.get(context.viewer):
            await asyncio.to_thread(session.close, request.discard)
            _sessions.pop(context.viewer, None)
    return session is not None


def _turn(context: Context) -> asyncio.Lock:
    """A viewer that leaves while its comparison is still opening ends it once it is open."""
    return _turns.setdefault(context.viewer, asyncio.Lock())


async def _adopt(context: Context, session: _Session) -> compare.Comparison:
    viewer, host = context.viewer, context.host

    async def watch() -> None:
        try:
            while _sessions.get(viewer) is session and viewer in host.viewers and not host.stopping:
                await asyncio.sleep(_WATCH_SECONDS)
        finally:
            if _sessions.get(viewer) is session:
                del _sessions[viewer]
            session.close()

    _sessions[viewer] = session
    described = await asyncio.to_thread(session.describe)
    session.watcher = asyncio.create_task(watch())
    return described


def _session_of(context: Context) -> _Session:
    if context.viewer not in _sessions:
        raise InputError("No comparison is open.")
    return _sessions[context.viewer]


def _check_open(session: _Session) -> None:
    if session.closed:
        raise InputError("No comparison is open.")

"""When the world moves: pausing, stepping, seeking, and spending the scheduler's grants."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from agentlife.sim.host.pace import Pace, Reading
from agentlife.sim.host.sim_thread import SimulationThread
from agentlife.sim.protocol.frames import Speed, Spotlight
from agentlife.sim.runs.run import RECOVERABLE_ERRORS, Run
from agentlife.sim.service.consequences import ConsequenceTracker
from agentlife.sim.story.cache import finder_of
from agentlife.sim.story.director import Director
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.sim.world.events import BOOKKEEPING, Event
from agentlife.sim.world.records import Ask
from agentlife.worldmaps.errors import InputError

# The world runs for this long between frames, and between requests that need it.
_SLICE_SECONDS = 0.05
_DAYS_FOR_A_BEAT = 3


class PlaybackHost(Protocol):
    run: Run
    sim_thread: SimulationThread

    @property
    def stopping(self) -> bool: ...
    def stop(self, reason: str) -> None: ...
    def followed(self) -> frozenset[str]: ...
    def notify(self, notice: str) -> None: ...
    def broadcast(self) -> None: ...
    async def publish(self) -> None: ...


@dataclass
class _Search:
    """Runs on until `found` says so of a tick's events, or until the tick `limit`."""

    found: Callable[[Sequence[Event]], bool]
    limit: int
    in_vain: str
    over: bool = False


@dataclass
class _Progress:
    """What came of one slice."""

    ticks: int = 0
    reading: float = 0
    awaited: Sequence[Ask] = ()
    blocked: bool = False
    trouble: Exception | None = None


class PlaybackController:
    """The loop sets the flags; the world's thread reads them between ticks."""

    def __init__(self, host: PlaybackHost, speed: Speed, paused: bool, until: int | None) -> None:
        self.paused = paused
        self.trouble: Exception | None = None
        self.pace = Pace(host.run.simulation.state.clock.tick_seconds, speed)
        self.awaited: Sequence[Ask] = ()
        self.consequences: ConsequenceTracker | None = None
        self.directed = False
        self.on_new_pace: Callable[[], None] = lambda: None
        self._host = host
        self._run = host.run
        self._until = until
        self._reading = Reading()
        self._search: _Search | None = None
        self._director: Director | None = None
        self._beat: Spotlight | None = None
        self._seeking_beat = False
        self._steps = self._granted = 0
        self._consequence = False
        self._retrying: Exception | None = None
        self._blocked_since: float | None = None
        self._wake = asyncio.Event()
        self._steered = asyncio.Event()
        self._settled = asyncio.Event()

    @property
    def seeking(self) -> bool:
        return self._search is not None

    @property
    def paced(self) -> bool:
        """Whether ticks come from the scheduler."""
        return not self.paused and self.pace.speed != "full"

    @property
    def spotlight(self) -> Spotlight | None:
        if self._seeking_beat:
            return None if self.seeking else self._beat
        director = self._director
        return director.spotlight if director and self.directed else None

    def direct(self, directed: bool) -> None:
        self.directed, self.pace.hurrying = directed, False
        self._steer(self.paused and not directed)

    def note_change(self, events: Sequence[Event]) -> None:
        """On the world's thread: these happened between two ticks."""
        if self._director:
            self._director.follow(events, self._run.simulation.state)

    async def grant(self) -> None:
        self._granted = self.pace.grant(time.monotonic())
        self._wake.set()

    def pause(self, paused: bool) -> None:
        self._steer(paused)

    def set_speed(self, speed: Speed) -> None:
        self.pace.speed = speed
        self.pace.hurrying = False
        self._steer(self.paused, self._steps, self._search)

    def halt(self, trouble: Exception) -> None:
        self._steer(True)
        self.trouble = trouble
        if self._until is not None:
            self._host.stop(str(trouble))

    async def step(self) -> None:
        self._steer(True, steps=self._steps + 1)
        await self.settled()

    async def next_event(self, agent: str) -> None:
        def found(events: Sequence[Event]) -> bool:
            return any(e.prominence > BOOKKEEPING and agent in ("", e.agent) for e in events)

        self._seek(found, "Nothing happened for a whole day.")
        await self.settled()

    async def next_consequence(self) -> None:
        if self.consequences is None:
            raise InputError("There is no god command to follow yet. Give one with `:` or `g`.")
        tracker = self.consequences
        if tracker.spent:
            raise InputError("Nothing more can be traced to the last god command.")

        def found(events: Sequence[Event]) -> bool:
            return self._consequence or tracker.spent

        self._seek(found, "Nothing more came of it in a whole day.")
        await self.settled()

    async def next_beat(self) -> None:
        in_vain = f"No story moved on in {_DAYS_FOR_A_BEAT} days."
        self._seek(lambda _: self._beat is not None, in_vain, _DAYS_FOR_A_BEAT)
        self._seeking_beat = True
        await self.settled()

    def run_on(self, ticks: int) -> None:
        """Begin to run these ticks at full speed, and pause after them."""
        limit = self._run.simulation.state.tick + ticks
        self._steer(True, search=_Search(lambda events: False, limit, ""))

    async def settled(self) -> None:
        """Wait until the world has stopped, or has to wait for something slow."""
        await self._settled.wait()

    async def play(self) -> None:
        while True:
            self._steered.clear()
            held = self.paused and not self._steps and not self._search
            if self._finished():  # even before its first tick
                self._host.stop("")
            if self._retrying:
                trouble, self._retrying = self._retrying, None
                await self._host.sim_thread.call(partial(self._run.recover, trouble))
            elif held != self._run.held:
                await self._host.sim_thread.call(partial(self._run.hold, held))
            elif self._wants_tick(0):
                await self._spend()
            else:
                if held:
                    self.awaited, self._blocked_since = (), None
                    await self._host.publish()
                if not self._steered.is_set():
                    self._settled.set()
                    await self._wake.wait()
                self._wake.clear()

    def _seek(self, found: Callable[[Sequence[Event]], bool], in_vain: str, days: int = 1) -> None:
        state = self._run.simulation.state
        limit = state.tick + state.clock.ticks(days * MINUTES_A_DAY)
        self._steer(True, search=_Search(found, limit, in_vain))

    def _steer(self, paused: bool, steps: int = 0, search: _Search | None = None) -> None:
        if self.trouble and (steps or search or not paused):
            self._retrying, self.trouble = self.trouble, None
        self._seeking_beat &= search is not None and search is self._search
        self.paused, self._steps, self._search, self._granted = paused, steps, search, 0
        self.pace.restart()
        self._reading.forget()
        self._run.human.hold(paused)
        self._settled.clear()
        self._steered.set()
        self._wake.set()
        self.on_new_pace()

    def _wants_tick(self, done: int) -> bool:
        if self._host.stopping or self._finished():
            return False
        if search := self._search:
            return not search.over
        if self.paused:
            return done < self._steps
        return self.pace.speed == "full" or done < self._granted

    def _finished(self) -> bool:
        return self._until is not None and self._run.simulation.state.tick >= self._until

    async def _spend(self) -> None:
        stepping, hurrying, followed = self._steps > 0, self.pace.hurrying, self._host.followed()
        progress = await self._host.sim_thread.call(lambda: self._advance(followed))
        self._granted = max(0, self._granted - progress.ticks)
        if stepping:
            self._steps = max(0, self._steps - progress.ticks)
        self.awaited = progress.awaited
        if self._search and self._search.over:
            if self._search.in_vain and self._run.simulation.state.tick >= self._search.limit:
                self._host.notify(self._search.in_vain)
            self._search = None
        if self.pace.hurrying != hurrying:
            self._granted = 0
            self.on_new_pace()
        if progress.reading:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._steered.wait(), progress.reading)
            self._granted = 0
        if progress.trouble:
            self.halt(progress.trouble)
        if progress.ticks:
            await self._host.publish()
        else:
            self._host.broadcast()
        if progress.blocked and (self._run.slow_minded or not self._run.embedder.ready()):
            self._settled.set()

    def _advance(self, followed: frozenset[str]) -> _Progress:
        """One slice, on the world's thread."""
        progress = _Progress()
        simulation = self._run.simulation
        end = time.monotonic() + _SLICE_SECONDS
        try:
            while self._wants_tick(progress.ticks) and (now := time.monotonic()) < end:
                progress.blocked = not self._run.ready()
                if progress.blocked:
                    self._blocked_since = self._blocked_since or now
                    waited = now - self._blocked_since
                    if waited > 0.3:
                        progress.awaited = simulation.awaited()
                    time.sleep(min(0.025, 0.0002 + waited / 20))
                    continue
                self._blocked_since, progress.awaited = None, ()
                self._step()
                progress.ticks += 1
                if self.paced:
                    speed, routine = self.pace.speed, self.directed and not self.spotlight
                    read = frozenset() if routine else followed
                    progress.reading = self._reading.wait(simulation.state, read, now, speed)
                    if self.pace.note_lull(simulation.state, routine) or progress.reading:
                        break
        except RECOVERABLE_ERRORS as trouble:
            progress.trouble = trouble
        return progress

    def _step(self) -> None:
        simulation = self._run.simulation
        if not (self.directed or self._seeking_beat):
            self._director = None
        elif self._director is None:
            simulation.commit()
            with finder_of(self._run.journal) as finder:
                self._director = Director(finder.copy())
        events = simulation.step()
        self._beat = self._director.follow(events, simulation.state) if self._director else None
        self._consequence = bool(events and self.consequences and self.consequences.follow(events))
        if search := self._search:
            search.over = search.found(events) or self._run.simulation.state.tick >= search.limit

"""Which viewer or program plays which character."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from agentlife.sim.host.connection import ClientConnection
from agentlife.sim.host.sim_thread import SimulationThread
from agentlife.sim.protocol.frames import LogLine, PlayerTurn
from agentlife.sim.runs.names import agent_named, quoted
from agentlife.sim.runs.run import RECOVERABLE_ERRORS, Run
from agentlife.sim.service.play import turn_of
from agentlife.worldmaps.errors import InputError

_MOST_MISSED_TURNS = 3


class Players:
    def __init__(
        self,
        run: Run,
        sim_thread: SimulationThread,
        command: Callable[[str], Awaitable[tuple[LogLine, ...]]],
    ) -> None:
        self._run, self._sim_thread, self._command = run, sim_thread, command
        self._seated: set[ClientConnection] = set()  # viewers, and programs that do not watch
        self._changing = asyncio.Lock()

    async def take(self, viewer: ClientConnection, name: str) -> tuple[LogLine, ...]:
        async with self._changing:
            name = await self._sim_thread.call(
                lambda: agent_named(self._run.simulation.state, name)
            )
            if any(other.playing == name for other in self._seated if other is not viewer):
                raise InputError(f"Someone in another terminal is playing {name}.")
            if viewer.playing == name:
                return ()
            await self._release(viewer)
            # Marked as played first, since the command may put a question to the player at once.
            self._run.human.sit(name)
            viewer.playing = viewer.following = name
            self._seated.add(viewer)
            try:
                return await self._set_played(name, True)
            except Exception:
                self._drop(viewer)
                raise

    async def release(self, viewer: ClientConnection) -> None:
        async with self._changing:
            await self._release(viewer)

    async def offer(self, viewer: ClientConnection) -> None:
        """Give a new viewer a character that the worldmap leaves to a person, if one is free."""
        agents = self._run.simulation.state.agents
        meant = await self._sim_thread.call(
            lambda: [name for name, agent in agents.items() if agent.persona.played_by_human]
        )
        for name in meant:
            with suppress(InputError, *RECOVERABLE_ERRORS):
                await self.take(viewer, name)
                viewer.notify(f"You are playing {name}.")
                return

    async def review(self) -> None:
        """Drop the players whose character was released or has left, and those who are idle."""
        if self._changing.locked():
            return
        for viewer in list(self._seated):
            name = viewer.playing
            agent = self._run.simulation.state.agents.get(name)
            if agent is None or not agent.played:
                self._drop(viewer)
            elif self._run.human.missed(name) >= _MOST_MISSED_TURNS:
                viewer.notify(f"You seem to be away, so {name} has gone back to the usual mind.")
                await self.release(viewer)

    def turn(self, viewer: ClientConnection, saved_tick: int) -> PlayerTurn | None:
        waiting = self._run.human.waiting(viewer.playing)
        # A question is shown only once the moment in which it was asked is saved.
        if waiting and waiting.question.brief.tick <= saved_tick:
            return turn_of(waiting)
        return None

    async def _release(self, viewer: ClientConnection) -> None:
        if name := viewer.playing:
            viewer.playing = ""
            self._seated.discard(viewer)
            try:
                with suppress(*RECOVERABLE_ERRORS):
                    await self._set_played(name, False)
            finally:
                self._run.human.stand(name)

    def _drop(self, viewer: ClientConnection) -> None:
        self._run.human.stand(viewer.playing)
        self._seated.discard(viewer)
        viewer.playing = ""

    async def _set_played(self, name: str, played: bool) -> tuple[LogLine, ...]:
        agent = self._run.simulation.state.agents.get(name)
        if agent is None or agent.played == played:
            return ()
        verb = "play" if played else "release"
        return await self._command(f"{verb} {quoted(name)}")

"""Which viewer plays which character."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING

from agentlife.sim.engine.questions.types import Choose
from agentlife.sim.host.connection import ClientConnection
from agentlife.sim.minds.human import Waiting
from agentlife.sim.protocol.frames import Blank, LogLine, PlayerChoice, PlayerTurn
from agentlife.sim.runs.names import agent_named, quoted
from agentlife.sim.runs.run import RECOVERABLE_ERRORS
from agentlife.worldmaps.errors import InputError

if TYPE_CHECKING:
    from agentlife.sim.host.host import Host

_MOST_MISSED_TURNS = 3


class Players:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._run = host.run
        self._changing = asyncio.Lock()

    async def take(self, viewer: ClientConnection, name: str) -> tuple[LogLine, ...]:
        async with self._changing:
            name = await self._host.sim_thread.call(
                lambda: agent_named(self._run.simulation.state, name)
            )
            if any(other.seat == name for other in self._host.viewers if other is not viewer):
                raise InputError(f"Someone in another terminal is playing {name}.")
            if viewer.seat == name:
                return ()
            await self._release(viewer)
            # Seated first, since the command may put a question to the player at once.
            self._run.human.sit(name)
            viewer.seat = viewer.following = name
            try:
                return await self._set_played(name, True)
            except Exception:
                self._unseat(viewer)
                raise

    async def release(self, viewer: ClientConnection) -> None:
        async with self._changing:
            await self._release(viewer)

    async def offer(self, viewer: ClientConnection) -> None:
        """Give a new viewer a character that the worldmap leaves to a person, if one is free."""
        agents = self._run.simulation.state.agents
        meant = await self._host.sim_thread.call(
            lambda: [name for name, agent in agents.items() if agent.persona.played_by_human]
        )
        for name in meant:
            with suppress(InputError, *RECOVERABLE_ERRORS):
                await self.take(viewer, name)
                viewer.notify(f"You are playing {name}.")
                return

    async def review(self) -> None:
        """Unseat those whose character was released or has left, and those who have gone idle."""
        if self._changing.locked():
            return
        for viewer in [each for each in self._host.viewers if each.seat]:
            name = viewer.seat
            agent = self._run.simulation.state.agents.get(name)
            if agent is None or not agent.played:
                self._unseat(viewer)
            elif self._run.human.missed(name) >= _MOST_MISSED_TURNS:
                viewer.notify(f"You seem to be away, so {name} has gone back to the usual mind.")
                await self.release(viewer)

    def turn(self, viewer: ClientConnection) -> PlayerTurn | None:
        waiting = self._run.human.waiting(viewer.seat)
        # A question is shown only once the moment in which it was asked is saved.
        if waiting and waiting.question.brief.tick <= self._host.picture.frame.tick:
            return _turn(waiting)
        return None

    async def _release(self, viewer: ClientConnection) -> None:
        if name := viewer.seat:
            viewer.seat = ""
            try:
                with suppress(*RECOVERABLE_ERRORS):
                    await self._set_played(name, False)
            finally:
                self._run.human.stand(name)

    def _unseat(self, viewer: ClientConnection) -> None:
        self._run.human.stand(viewer.seat)
        viewer.seat = ""

    async def _set_played(self, name: str, played: bool) -> tuple[LogLine, ...]:
        agent = self._run.simulation.state.agents.get(name)
        if agent is None or agent.played == played:
            return ()
        verb = "play" if played else "release"
        return await self._host.command(f"{verb} {quoted(name)}", follow=False)


def _turn(waiting: Waiting) -> PlayerTurn:
    question, brief = waiting.question, waiting.question.brief
    choosing = isinstance(question, Choose)
    duty = brief.duty
    return PlayerTurn(
        question=question.id,
        agent=brief.name,
        kind="choose" if choosing else "speak",
        place=brief.place,
        expires=waiting.expires,
        reason=question.trigger.text if isinstance(question, Choose) else "",
        choices=_choices(question) if isinstance(question, Choose) else (),
        others=() if isinstance(question, Choose) else tuple(o.name for o in question.others),
        lines=() if isinstance(question, Choose) else question.lines,
        company=tuple((seen.name, seen.doing) for seen in brief.company),
        objects=brief.objects,
        troubles=tuple(trouble.text for trouble in brief.troubles),
        memories=waiting.memories,
        duty=f"{duty.procedure} · {duty.role}: {duty.prompt.task or duty.goal}" if duty else "",
    )


def _choices(question: Choose) -> tuple[PlayerChoice, ...]:
    return tuple(
        PlayerChoice(
            option.action,
            option.does,
            option.place,
            option.label,
            option.minutes,
            option.elastic,
            option.gains,
            tuple(Blank(p.name, p.type, p.choices, p.required) for p in option.parameters),
        )
        for option in question.options
    )

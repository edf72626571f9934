"""What a fork is yet to replay: its parent's later god commands, player moves and reloads."""

from collections.abc import Callable
from functools import partial

import msgspec

from agentlife.sim.engine.commands.schedule import label
from agentlife.sim.engine.questions.answers import Answer, Decision, Line
from agentlife.sim.history.fork import outside_of
from agentlife.sim.history.journal import Journal
from agentlife.sim.world.events import SourcesChanged, WorldRebuilt
from agentlife.sim.world.records import Ask
from agentlife.sim.world.state import State
from agentlife.worldmaps.model import Record


class _Command(Record):
    tick: int
    command: str


class _Move(Record):
    tick: int
    agent: str
    kind: str
    answer: Decision | Line


class InheritedInputs:
    """Kept beside the state, so that a fork with no change has its parent's hash."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        now = journal.tick
        commands = msgspec.convert(journal.get("script", []), list[_Command])
        moves = msgspec.convert(journal.get("moves", []), list[_Move])
        self._commands = [command for command in commands if command.tick > now]
        self._outside = outside_of(journal)
        self._made = [move for move in moves if move.tick <= now]
        self._moves = [move for move in moves if move.tick > now]

    def changes_due(self, tick: int) -> list[SourcesChanged | WorldRebuilt]:
        return [change for change in self._outside.changes if change.tick == tick]

    def on_record(self, tick: int) -> bool:
        """Whether the parent's record, and not today's web, says which sources are up."""
        return tick <= self._outside.until

    def commands_due(self, tick: int) -> list[str]:
        due = []
        while self._commands and self._commands[0].tick <= tick:
            due.append(self._commands.pop(0).command)
        return due

    def has_moves(self, name: str) -> bool:
        return any(move.agent == name for move in self._moves)

    def move_for(self, ask: Ask) -> Answer | None:
        move = self._next_move(ask)
        return move.answer if move else None

    def record_move(self, ask: Ask, answer: Answer) -> None:
        if isinstance(answer, Decision | Line):
            if replayed := self._next_move(ask):
                self._moves.remove(replayed)
            self._made.append(_Move(ask.due, ask.agent, ask.kind, answer))
            self._journal.put("moves", [*self._made, *self._moves])

    def drop_moves(self, name: str) -> None:
        self._drop(*(move for move in self._moves if move.agent == name))

    def cancellable(self, state: State) -> dict[str, Callable[[], None]]:
        ahead: dict[str, Callable[[], None]] = {}
        for command in self._commands:
            ahead.setdefault(
                label(state, command.tick, command.command), partial(self._drop, command)
            )
        for move in self._moves:
            answer = move.answer
            what = (
                answer.words
                if isinstance(answer, Line)
                else " ".join(s.action for s in answer.steps)
            )
            ahead[label(state, move.tick, f"{move.agent}'s move: {what}")] = partial(
                self._drop, move
            )
        return ahead

    def _next_move(self, ask: Ask) -> _Move | None:
        """If the fork has gone another way, a move is made at the first chance after its tick."""
        fitting = (m for m in self._moves if (m.agent, m.kind) == (ask.agent, ask.kind))
        return next((move for move in fitting if move.tick <= ask.due), None)

    def _drop(self, *entries: _Command | _Move) -> None:
        if entries:
            self._commands = [c for c in self._commands if not any(c is gone for gone in entries)]
            self._moves = [move for move in self._moves if move not in entries]
            self._journal.put("script", self._commands)
            self._journal.put("moves", [*self._made, *self._moves])

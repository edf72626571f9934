"""Puts each open question to whoever answers it, and has the answer ready by its due tick."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from hashlib import sha256

import msgspec
from msgspec.structs import replace

from agentlife.sim.engine.questions.answers import Answer, AnyAnswer, Line, Telling, ToolResult
from agentlife.sim.engine.questions.types import AnyQuestion, ToolCall
from agentlife.sim.history.exchanges import Exchange, Exchanges
from agentlife.sim.memory.protocol import Memories
from agentlife.sim.minds.protocol import Mind
from agentlife.sim.minds.registry import mind_info
from agentlife.sim.runner.inherited_inputs import InheritedInputs
from agentlife.sim.runner.ports import Tools
from agentlife.sim.runner.thread_pool import PriorityThreadPool
from agentlife.sim.text.grammar import about
from agentlife.sim.world.records import Ask

_TOOLS_AT_ONCE, _PLAYERS_AT_ONCE = 8, 64


@dataclass(frozen=True, slots=True)
class Minds:
    """Who answers: `player` for a character in play, else its own mind, else `default`.

    `own` is given the name, the kind of question and whether the character is in focus.
    That includes up to `featured` of those who are in a live thread.
    """

    default: Mind
    own: Callable[[str, str, bool], Mind | None] | None = None
    player: Mind | None = None
    concurrency: int = 8
    featured: int = 0

    def of(self, name: str, kind: str, in_focus: bool = True) -> Mind:
        return (self.own(name, kind, in_focus) if self.own else None) or self.default


@dataclass(slots=True)
class _Open:
    ask: Ask
    question: AnyQuestion
    memories: Memories
    played: bool
    in_focus: bool
    future: Future[AnyAnswer] | None = None


class QuestionDispatcher:
    def __init__(
        self, minds: Minds, tools: Tools | None, exchanges: Exchanges, inherited: InheritedInputs
    ) -> None:
        self.minds, self._tools, self._exchanges, self._inherited = (
            minds,
            tools,
            exchanges,
            inherited,
        )
        self._open: dict[str, _Open] = {}
        self._unsent: list[_Open] = []
        self._held = False
        self._thinking = PriorityThreadPool[AnyAnswer](minds.concurrency)
        self._tool_calls = PriorityThreadPool[AnyAnswer](_TOOLS_AT_ONCE)
        self._players = PriorityThreadPool[AnyAnswer](_PLAYERS_AT_ONCE)

    def receive(
        self, ask: Ask, question: AnyQuestion, memories: Memories, *, played: bool, in_focus: bool
    ) -> None:
        entry = _Open(ask, question, memories, played and question.kind.playable, in_focus)
        self._open[ask.id] = entry
        self._unsent.append(entry)

    def forget(self, question: str) -> None:
        entry = self._open.pop(question, None)
        if entry and entry.future:
            entry.future.cancel()

    def send(self) -> None:
        """Start on the questions received since last time. A player's are put even while held."""
        unsent, self._unsent = self._unsent, []
        for entry in unsent:
            if entry.ask.id not in self._open or entry.future:
                continue
            if self._held and not (entry.played and self.minds.player):
                self._unsent.append(entry)
            else:
                self._start(entry)

    def hold(self, held: bool) -> None:
        self._held = held
        if held:
            self._recall(failed_too=False)
        self.send()

    def set_minds(self, minds: Minds) -> None:
        self.minds, self._thinking.size = minds, minds.concurrency
        self._recall(failed_too=True)

    def missing(self, due: Iterable[Ask], *, start: bool = False) -> list[Ask]:
        """Those of the questions whose answers would have to be waited for."""
        entries = [self._open[ask.id] for ask in due]
        for entry in entries if start else ():
            if entry.future is None and not self._inline(entry):
                self._start(entry)
        return [
            entry.ask
            for entry in entries
            if not (
                entry.future.done()
                if entry.future
                else self._inline(entry) and entry.memories.embeddings.ready()
            )
        ]

    def answers(self, due: list[Ask]) -> dict[str, AnyAnswer]:
        """Waits for them all. After a failure, that question is put again on the next call."""
        self.missing(due, start=True)
        answers: dict[str, AnyAnswer] = {}
        for entry in (self._open[ask.id] for ask in due):
            try:
                answer = (
                    entry.future.result() if entry.future else self._think(self._mind(entry), entry)
                )
            except Exception:
                self._recall(failed_too=True)
                raise
            if isinstance(answer, Answer) and mind_info(answer.mind).fluent:
                answer = replace(answer, fluent=True)
            answers[entry.ask.id] = (
                _grounded(answer, entry.memories) if isinstance(answer, Line) else answer
            )
        for ask in due:
            if isinstance(move := answers[ask.id], Answer) and mind_info(move.mind).player:
                self._inherited.record_move(ask, move)
        return answers

    def close(self) -> None:
        for question in list(self._open):
            self.forget(question)

    def _mind(self, entry: _Open) -> Mind:
        return self.minds.of(entry.ask.agent, entry.ask.kind, entry.in_focus)

    def _inline(self, entry: _Open) -> bool:
        """A quick mind thinks at the due tick, so embeddings come in batches."""
        if entry.played and (self.minds.player or self._inherited.move_for(entry.ask)):
            return False
        return entry.ask.kind != "tool" and self._mind(entry).info.quick

    def _start(self, entry: _Open) -> None:
        due, question, mind = entry.ask.due, entry.question, self._mind(entry)
        if isinstance(question, ToolCall):
            entry.future = self._tool_calls.submit(
                due, partial(self._use_tool, question, entry.memories)
            )
        elif entry.played and (move := self._inherited.move_for(entry.ask)):
            entry.future = Future()
            entry.future.set_result(move)
        elif entry.played and self.minds.player:
            entry.future = self._players.submit(due, partial(self._think, self.minds.player, entry))
        elif not mind.info.quick:
            entry.future = self._thinking.submit(due, partial(self._think, mind, entry))
        elif prepare := getattr(mind, "prepare", None):
            prepare(question, entry.memories)

    def _recall(self, *, failed_too: bool) -> None:
        """Take back the calls that have not begun, and perhaps those that failed, to send again."""
        for entry in self._open.values():
            future = entry.future
            if future is None or (
                future.cancel() or (failed_too and future.done() and future.exception())
            ):
                entry.future = None
        self._unsent = [entry for entry in self._open.values() if entry.future is None]

    def _think(self, mind: Mind, entry: _Open) -> AnyAnswer:
        assert not isinstance(entry.question, ToolCall)
        return mind.answer(entry.question, entry.memories)

    def _use_tool(self, call: ToolCall, memories: Memories) -> AnyAnswer:
        """A result on record is used again, so that neither a resume nor a fork goes out twice."""
        key, older = (
            sha256(msgspec.json.encode(each, order="deterministic")).hexdigest()[:32]
            for each in (call, replace(call, intent=""))  # release 0.1 sent no intent
        )
        if known := self._exchanges.find(key) or self._exchanges.find(older):
            return msgspec.json.decode(known.reply, type=ToolResult)
        if self._tools is None:
            return ToolResult(failure="its plugin is not installed")
        result = self._tools.call(call, memories)
        reply = msgspec.json.encode(result).decode()
        self._exchanges.record(Exchange(key, "tool", call.action, reply, call.agent, call.tick))
        return result


def _grounded(line: Line, memories: Memories) -> Line:
    """A speaker can pass on only its own memories, and cannot forge where they came from."""
    tells = tuple(
        Telling(
            memory.id,
            memory.origin or memory.id,
            told.fact,
            told.importance,
            memory.secret,
            memory.topic,
            next(iter(memory.sources), ""),
            memory.fact or about(memory.text, memory.id.rpartition("#")[0]),
            told.denies,
        )
        for told in line.tells
        if (memory := memories.get(told.memory))
    )
    return replace(line, tells=tells) if line.tells else line

"""The mind of a character that a person plays."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from agentlife.sim.engine.questions.answers import Answer, Decision, Line
from agentlife.sim.engine.questions.types import Choose, Direct, Question, Speak
from agentlife.sim.memory.protocol import Memories
from agentlife.sim.minds.builtin.mind import BuiltinMind
from agentlife.sim.minds.protocol import Halted, Mind
from agentlife.sim.minds.registry import HUMAN

_MEMORIES_SHOWN = 12


@dataclass
class Waiting:
    """A question put to a player. `expires` is a `time.time()`, or None while the clock is held."""

    question: Choose | Speak
    memories: tuple[str, ...]
    expires: float | None
    move: Decision | Line | None = None


class HumanMind:
    """Waits for the player's move. With no player, or an idle one, the usual mind answers."""

    info = HUMAN

    def __init__(self, usual: Mind, idle_seconds: float) -> None:
        self.usual = usual
        self._interpreter = BuiltinMind()
        self.on_change: Callable[[], None] = lambda: None
        self._idle_seconds = idle_seconds
        self._changed = threading.Condition()
        self._missed: dict[str, int] = {}  # by seated character: turns missed in a row
        self._waiting: dict[str, Waiting] = {}
        self._held = self._closed = False

    def answer(self, question: Question | Direct, memories: Memories) -> Answer:
        if isinstance(question, Choose | Speak) and (move := self._wait(question, memories)):
            if isinstance(question, Speak) and isinstance(move, Line) and move.words:
                return self._interpreter.understand(question, memories, move)
            return move
        return self.usual.answer(question, memories)

    def sit(self, name: str) -> None:
        with self._changed:
            self._missed[name] = 0

    def stand(self, name: str) -> None:
        with self._changed:
            self._missed.pop(name, None)
            self._changed.notify_all()

    @property
    def seated(self) -> frozenset[str]:
        with self._changed:
            return frozenset(self._missed)

    def missed(self, name: str) -> int:
        return self._missed.get(name, 0)

    def waiting(self, name: str) -> Waiting | None:
        waiting = self._waiting.get(name)
        return waiting if waiting and not waiting.move else None

    def play(self, waiting: Waiting, move: Decision | Line) -> bool:
        """Make a move. False if it came too late."""
        with self._changed:
            if self.waiting(waiting.question.brief.name) is not waiting:
                return False
            waiting.move = move
            self._changed.notify_all()
        return True

    def extend(self, name: str) -> None:
        """Start this player's idle timeout again."""
        with self._changed:
            if waiting := self._waiting.get(name):
                waiting.expires = self._deadline()

    def hold(self, held: bool) -> None:
        """Nobody is idle while the run is paused."""
        with self._changed:
            if held != self._held:
                self._held = held
                for waiting in self._waiting.values():
                    waiting.expires = self._deadline()
                self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _deadline(self) -> float | None:
        return None if self._held else time.time() + self._idle_seconds

    def _wait(self, question: Choose | Speak, memories: Memories) -> Decision | Line | None:
        name = question.brief.name
        if name not in self._missed:
            return None
        recent = tuple(memory.text for memory in memories.recent(_MEMORIES_SHOWN))
        with self._changed:
            waiting = self._waiting[name] = Waiting(question, recent, self._deadline())
            self._changed.notify_all()
            self.on_change()
            while not waiting.move and name in self._missed:
                if self._closed or self._waiting.get(name) is not waiting:
                    raise Halted("The question to the player was withdrawn.")
                left = None if waiting.expires is None else waiting.expires - time.time()
                if left is not None and left <= 0:
                    break
                self._changed.wait(left)
            if name in self._missed:
                self._missed[name] = 0 if waiting.move else self._missed[name] + 1
            if self._waiting.get(name) is waiting:
                del self._waiting[name]
        self.on_change()
        return waiting.move

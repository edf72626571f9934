"""The one protocol that the built-in mind, a language model and a person all answer to."""

from typing import Protocol

from agentlife.sim.engine.questions.answers import Answer
from agentlife.sim.engine.questions.types import Direct, Question
from agentlife.sim.memory.protocol import Memories
from agentlife.sim.minds.registry import MindInfo


class Halted(Exception):
    """Thinking cannot go on until the user acts. The run pauses, and the question stays open."""


class Mind(Protocol):
    """Keeps no state between questions, and may be called from several threads at once."""

    info: MindInfo

    def answer(self, question: Question | Direct, memories: Memories) -> Answer:
        """The answer type that the question's docstring names. A Direct has empty `memories`."""

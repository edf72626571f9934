"""What a simulation is plugged into."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from agentlife.sim.engine.actions.spec import ActionSpec
from agentlife.sim.engine.questions.answers import ToolResult
from agentlife.sim.engine.questions.types import ToolCall
from agentlife.sim.memory.protocol import Memories


class Tools(Protocol):
    """The plugins of one run."""

    def actions(self) -> Sequence[ActionSpec]: ...

    def unavailable(self) -> Mapping[str, str]:
        """The actions that have nothing behind them just now, and why. Quick: it does no I/O."""

    def call(self, call: ToolCall, memories: Memories) -> ToolResult:
        """Run one stage, on any thread. It returns within its timeout and never raises."""

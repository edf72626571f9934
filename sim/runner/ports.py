"""What a simulation is plugged into."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from agentlife.sim.engine.answers import ToolResult
from agentlife.sim.engine.questions import ToolCall
from agentlife.sim.engine.spec import ActionSpec
from agentlife.sim.memory.protocol import Memories


class Tools(Protocol):
    """The plugins of one run."""

    def actions(self) -> Sequence[ActionSpec]: ...

    def unavailable(self) -> Mapping[str, str]:
        """The actions that have nothing behind them just now, and why. Quick: it does no I/O."""

    def call(self, call: ToolCall, memories: Memories) -> ToolResult:
        """Run one stage, on any thread. It returns within its timeout and never raises."""

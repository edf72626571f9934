"""The one door to language models. Importing it is quick: litellm loads with the first call."""

from agentlife.sim.minds.llm.gateway.calls import Gateway, OverBudget
from agentlife.sim.minds.llm.gateway.types import Failure, ModelRequest

__all__ = ["Failure", "Gateway", "ModelRequest", "OverBudget"]

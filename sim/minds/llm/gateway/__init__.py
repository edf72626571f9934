"""The one door to language models. Importing it is quick: litellm loads with the first call."""

from agentlife.sim.minds.llm.gateway.calls import Flight, Gateway, OverBudget, Probe
from agentlife.sim.minds.llm.gateway.meter import Meter
from agentlife.sim.minds.llm.gateway.types import Failure, ModelReply, ModelRequest

__all__ = [
    "Failure",
    "Flight",
    "Gateway",
    "Meter",
    "ModelReply",
    "ModelRequest",
    "OverBudget",
    "Probe",
]

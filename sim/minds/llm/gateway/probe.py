"""The connection test."""

from dataclasses import dataclass

from agentlife.sim.minds.llm.gateway.error_messages import explain, redacted
from agentlife.sim.minds.llm.gateway.negotiation import Attempt, Negotiator, timeout_for
from agentlife.sim.minds.llm.gateway.types import Failure, ModelRequest
from agentlife.sim.minds.llm.settings import Endpoint, ModelSettings


@dataclass(frozen=True)
class Probe:
    """The result of a connection test."""

    ok: bool
    detail: str
    remedy: str = ""


def probe(negotiator: Negotiator, settings: ModelSettings, endpoint: Endpoint) -> Probe:
    """One tiny call, with no retry and no record."""
    schema = {
        "type": "object",
        "properties": {"ok": {"type": "boolean"}},
        "required": ["ok"],
        "additionalProperties": False,
    }
    request = ModelRequest("text", (("user", 'Reply in JSON: {"ok": true}'),), schema, 64)
    key = settings.key_for(endpoint)
    attempt = Attempt(
        request, endpoint, key, timeout_for(settings, endpoint), True, lambda *_: None
    )
    try:
        call, completion = negotiator.attempt(attempt)
    except Failure as failure:
        return Probe(False, *explain(failure, endpoint, key))
    if "ok" not in completion.text.casefold() and not completion.cut_off:
        said = redacted(completion.text or "nothing", key)
        return Probe(False, f"{endpoint.name} replied with: {said}", "Try another model.")
    how = {"schema": "a JSON schema", "json": "JSON mode", "plain": "prompting alone"}
    return Probe(True, f"{endpoint.name} answers; its replies are shaped by {how[call.format]}.")

"""Why thinking stopped, and how to mend it."""

from agentlife.sim.minds.llm.gateway.suggestions import retirement
from agentlife.sim.minds.llm.gateway.types import Failure
from agentlife.sim.minds.llm.settings import Endpoint
from agentlife.worldmaps.text import clean

_PASSING = {"rate": "rate limit", "timeout": "timed out", "outage": "no answer from the server"}


def passing_trouble(failure: Failure) -> str:
    """A few words for a failure that is worth another try, and none for the others."""
    return _PASSING.get(failure.cause, "")


def explain(failure: Failure, endpoint: Endpoint, key: str) -> tuple[str, str]:
    """The cause, in the server's own words too, and the remedy."""
    name = endpoint.name + (f" at {endpoint.api_base}" if endpoint.api_base else "")
    ollama = endpoint.provider == "ollama_chat"
    set_key = f"Set {endpoint.key_variable}, or `api_key` under [model] in the config."
    if not (key or endpoint.api_base or "/" in endpoint.name):
        # The provider of a bare name is only a guess, and `qwen3:8b` is most likely local.
        set_key += f" If it is a model in Ollama, call it ollama/{endpoint.name}."
    cause, remedy = {
        "key": (f"The API key for {name} {'was refused' if key else 'is missing'}", set_key),
        "model": (
            f"The model {name} was not found",
            f"Fetch it with `ollama pull {endpoint.route.partition('/')[2]}`."
            if ollama
            else retirement(endpoint)
            or "Check --model, which looks like PROVIDER/NAME, and --api-base.",
        ),
        "quota": (
            f"The quota or credit for {name} is spent",
            "Top up the account, or choose another model.",
        ),
        "daily": (
            f"The daily quota for {name} is spent",
            "Resume tomorrow, or choose another model.",
        ),
        "rate": (
            f"{name} keeps refusing calls over its rate limit",
            "Wait a while, or lower `concurrency` under [model] in the config.",
        ),
        "timeout": (
            f"{name} keeps timing out",
            "Raise `timeout` or lower `concurrency` under [model] in the config.",
        ),
        "outage": (
            f"{name} is down or cannot be reached",
            "Start it with `ollama serve`." if ollama else "Check the network and the address.",
        ),
    }.get(
        failure.cause, (f"{name} rejected the request", "Check the address, or try another model.")
    )
    return f"{cause}: {redacted(failure.detail, key)}", remedy


def redacted(text: str, key: str) -> str:
    """Servers quote the key that they refuse."""
    return clean(text.replace(key, "[key]") if len(key) > 3 else text, 300).rstrip(".") + "."

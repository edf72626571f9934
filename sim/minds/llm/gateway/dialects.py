"""The ways in which one request can be put to a server, the best first."""

import ipaddress
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal, NamedTuple
from urllib.parse import urlsplit

from agentlife.sim.minds.llm.gateway.prices import (
    LOCAL_PROVIDERS,
    facts,
    is_free,
    names_an_owner,
    tariff,
)
from agentlife.sim.minds.llm.gateway.types import Format, ModelRequest
from agentlife.sim.minds.llm.settings import Endpoint

Aspect = Literal["format", "thinking", "limit", "system", "temperature", "seed"]
Choices = dict[Aspect, tuple[Any, ...]]

# How a server is likely to name each aspect when it objects. It only sets the order of trying.
NAMED_AS: dict[Aspect, str] = {
    "format": r"response.format|schema|json|grammar",
    "thinking": r"think|reasoning|chat_template_kwargs",
    "limit": r"max_\w*tokens|in the completion",
    "system": r"system.{0,3}(role|message|prompt|instruction)|\broles?\b|developer instruction",
    "temperature": "temperature",
    "seed": "seed",
}

_SHOW_SCHEMAS = ("openai", "azure", "anthropic", "gemini", "vertex_ai")
_OWN_PATHS = ("ollama_chat", "anthropic")  # litellm adds the version to their addresses itself


class Target(NamedTuple):
    """An address, and the name that litellm is given for the model there."""

    api_base: str
    route: str


def base_and_root(address: str) -> tuple[str, str]:
    """An address without the path of a call, and the same without its version."""
    base = address.rstrip("/").removesuffix("/chat/completions")
    return base, base.removesuffix("/v1")


def targets(endpoint: Endpoint) -> list[Target]:
    """What the user may have meant. Every one is on the host that they named."""
    base, route = endpoint.api_base, endpoint.route
    if not base:
        return [Target(base, route)]
    base, root = base_and_root(base)
    versioned = [base] if base != root else [base, f"{base}/v1"]
    if endpoint.provider == "ollama_chat":
        return [Target(each, route) for each in dict.fromkeys((root, base))]
    addresses = [root] if endpoint.provider in _OWN_PATHS else versioned
    usual = [Target(each, route) for each in addresses]
    # In `openai/gpt-oss-20b`, the first part is the model's owner and not litellm's provider.
    whole = [Target(each, f"openai/{endpoint.name}") for each in versioned if "/" in endpoint.name]
    owned = endpoint.provider == "openai" and names_an_owner(endpoint.name)
    return whole + usual if owned else usual + whole


def choices(request: ModelRequest, endpoint: Endpoint, room: int, seen_thinking: bool) -> Choices:
    found: Choices = {
        "format": _formats(endpoint) if request.schema else ("plain",),
        "thinking": (*_less_thinking(endpoint, seen_thinking), {}),
        "limit": ({"max_tokens": room}, {"max_completion_tokens": room}, {}),
        "system": (True, False) if request.messages[0][0] == "system" else (True,),
    }
    for name in ("temperature", "seed"):
        if name in request.sampling:
            found[name] = ({name: request.sampling[name]}, {})
    return found


def as_sent(
    request: ModelRequest, endpoint: Endpoint, chosen: Mapping[Aspect, Any]
) -> ModelRequest:
    """The model reads the reply's form once: in a schema that it is shown, or in a sketch."""
    if chosen["format"] != "schema":
        request = replace(request, schema=None)
    elif request.without_sketch and not is_local(endpoint):
        request = replace(
            request, messages=request.without_sketch.messages, schema=request.without_sketch.schema
        )
    if not chosen["system"]:
        joined = "\n\n".join(text for _, text in request.messages[:2])
        request = replace(request, messages=(("user", joined), *request.messages[2:]))
    return replace(request, sampling=chosen.get("temperature", {}) | chosen.get("seed", {}))


def is_local(endpoint: Endpoint) -> bool:
    """Such a server turns a schema into a grammar, which costs no tokens and is not shown."""
    if is_free(endpoint) or endpoint.provider in (*LOCAL_PROVIDERS, "hosted_vllm"):
        return True
    host = urlsplit(endpoint.api_base).hostname
    if not host or (tariff(endpoint) and facts(endpoint.route)):
        return False
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".local", ".lan", ".internal"))


def _formats(endpoint: Endpoint) -> tuple[Format, ...]:
    """DeepSeek rejects schemas, Qwen does not keep to them, and others may not show them."""
    if endpoint.provider in ("deepseek", "dashscope"):
        return ("json", "plain")
    known = not endpoint.api_base or facts(endpoint.route) or endpoint.provider != "openai"
    takes_schema = is_local(endpoint) or (endpoint.provider in _SHOW_SCHEMAS and known)
    return ("schema", "json", "plain") if takes_schema else ("json", "plain")


def _less_thinking(endpoint: Endpoint, seen_thinking: bool) -> tuple[dict[str, Any], ...]:
    """Hidden reasoning costs many times the answer, and a day's small choices do not need it.

    Asking for little of it turns it on in some models, so that is only for those known to think.
    """
    listed, provider = facts(endpoint.route), endpoint.provider
    none, low = {"reasoning_effort": "none"}, {"reasoning_effort": "low"}
    if provider == "dashscope":
        return ({"extra_body": {"enable_thinking": False}},)
    if provider == "deepseek":
        return (none,)
    if provider == "ollama_chat":
        return (none, low)  # gpt-oss cannot stop
    if listed.get("thinking_always_on"):
        return (low,)
    if provider == "anthropic":
        thinks = listed.get("thinking_on_by_default") or seen_thinking
        return ({"thinking": {"type": "disabled"}},) if thinks else ()
    if listed.get("default_reasoning_effort") == "none":
        return ()
    if listed.get("supports_reasoning") and provider in ("openai", "azure", "gemini"):
        if listed.get("supports_none_reasoning_effort", provider == "gemini"):
            return (none, low)
        minimal = listed.get("supports_minimal_reasoning_effort")
        return ({"reasoning_effort": "minimal"}, low) if minimal else (low,)
    if not seen_thinking:
        return ()
    template = {"chat_template_kwargs": {"enable_thinking": False}}  # llama.cpp and vLLM
    return ({"extra_body": template | low}, {"extra_body": low})

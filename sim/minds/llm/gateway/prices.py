"""What litellm's table says of each model. Reading the file spares litellm's slow import."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from math import ceil, inf
from pathlib import Path
from typing import Any

from agentlife.sim.minds.llm.settings import Endpoint
from agentlife.sim.proxies import is_loopback

LOCAL_PROVIDERS = ("ollama_chat", "lm_studio", "llamafile")

_TABLE = "model_prices_and_context_window_backup.json"


@dataclass(frozen=True, slots=True)
class Tier:
    """Microdollars a token, for a prompt of up to `longest` tokens."""

    prompt: float
    reply: float
    cached: float
    longest: float = inf


@dataclass(frozen=True, slots=True)
class Tariff:
    tiers: tuple[Tier, ...]

    def cost(self, prompt_tokens: int, reply_tokens: int, cached_tokens: int = 0) -> int:
        """Of one call."""
        tier = next((t for t in self.tiers if prompt_tokens <= t.longest), self.tiers[-1])
        fresh = max(prompt_tokens - cached_tokens, 0)
        exact = fresh * tier.prompt + cached_tokens * tier.cached + reply_tokens * tier.reply
        return ceil(round(exact, 6))

    def cost_of_short_calls(self, prompt_tokens: int, reply_tokens: int) -> int:
        return Tariff(self.tiers[:1]).cost(prompt_tokens, reply_tokens)


def tariff(endpoint: Endpoint) -> Tariff | None:
    if endpoint.price is None:
        return listed_models().get(endpoint.route)
    prompt, reply = endpoint.price
    return Tariff((Tier(prompt, reply, prompt),))


def is_free(endpoint: Endpoint) -> bool:
    """Whether it runs on this machine. A priced name at a local address is a proxy, and is not."""
    if tariff(endpoint) or endpoint.name.endswith("cloud"):
        return False
    if not endpoint.api_base:
        return endpoint.provider in LOCAL_PROVIDERS
    return is_loopback(endpoint.api_base)


def facts(route: str) -> Mapping[str, Any]:
    """The table's entry for `provider/name`, which is empty for a model that it does not list."""
    return _chat_models().get(route, {})


@cache
def names_an_owner(name: str) -> bool:
    """Whether others serve it under this whole name, as they do `openai/gpt-oss-20b`."""
    return not facts(name) and any(route.endswith(f"/{name}") for route in _chat_models())


@cache
def listed_models() -> dict[str, Tariff]:
    """The chat models with a known price, by `provider/name`."""
    listed = {}
    for route, entry in _chat_models().items():
        tiers = (*map(_tier, entry.get("tiered_pricing") or [entry]),)
        if all(tier.prompt and tier.reply for tier in tiers):
            listed[route] = Tariff(tiers)
    return listed


def _tier(entry: Mapping[str, Any]) -> Tier:
    prompt, reply = (entry.get(f"{way}_cost_per_token") or 0 for way in ("input", "output"))
    cached = entry.get("cache_read_input_token_cost") or prompt
    return Tier(prompt * 1e6, reply * 1e6, cached * 1e6, entry.get("range", [inf])[-1])


@cache
def _chat_models() -> dict[str, dict[str, Any]]:
    spec = find_spec("litellm")
    try:
        table = json.loads(Path((spec and spec.origin) or "").with_name(_TABLE).read_bytes())
    except (OSError, ValueError):
        return {}
    models = {}
    for name, entry in table.items():
        if entry.get("mode") == "chat":
            provider = entry.get("litellm_provider", "")
            models[f"{provider}/{name.removeprefix(f'{provider}/')}"] = entry
    return models

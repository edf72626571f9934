"""What models cost, from the table that litellm ships. Reading it spares the slow import."""

import ipaddress
import json
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from math import ceil
from pathlib import Path
from urllib.parse import urlsplit

from agentlife.sim.minds.llm.settings import Endpoint

_TABLE = "model_prices_and_context_window_backup.json"


@dataclass(frozen=True, slots=True)
class Tariff:
    """Microdollars a token. `thinks` marks a model that may spend tokens before it answers."""

    prompt: float
    reply: float
    cached: float
    thinks: bool = False

    def cost(self, prompt_tokens: int, reply_tokens: int, cached_tokens: int = 0) -> int:
        fresh = max(prompt_tokens - cached_tokens, 0)
        exact = fresh * self.prompt + cached_tokens * self.cached + reply_tokens * self.reply
        return ceil(round(exact, 6))


def tariff(endpoint: Endpoint) -> Tariff | None:
    listed = listed_models().get(endpoint.route)
    if endpoint.price is None:
        return listed
    prompt, reply = endpoint.price
    return Tariff(prompt, reply, prompt, thinks=bool(listed and listed.thinks))


def is_free(endpoint: Endpoint) -> bool:
    """Whether it runs on this machine. A priced name at a local address is a proxy, and is not."""
    if tariff(endpoint) or endpoint.name.endswith("cloud"):
        return False
    if not endpoint.api_base:
        return endpoint.provider in ("ollama_chat", "lm_studio", "llamafile")
    host = urlsplit(endpoint.api_base).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@cache
def listed_models() -> dict[str, Tariff]:
    """The chat models with a known price, by `provider/name`."""
    spec = find_spec("litellm")
    try:
        table = json.loads(Path((spec and spec.origin) or "").with_name(_TABLE).read_bytes())
    except (OSError, ValueError):
        return {}
    listed = {}
    for name, entry in table.items():
        prompt, reply = entry.get("input_cost_per_token"), entry.get("output_cost_per_token")
        if entry.get("mode") != "chat" or not prompt or not reply:
            continue
        provider = entry.get("litellm_provider", "")
        cached = entry.get("cache_read_input_token_cost") or prompt
        listed[f"{provider}/{name.removeprefix(f'{provider}/')}"] = Tariff(
            prompt * 1e6, reply * 1e6, cached * 1e6, bool(entry.get("supports_reasoning"))
        )
    return listed

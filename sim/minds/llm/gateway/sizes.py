"""How large a model is, where its server says: Ollama and llama.cpp do."""

import os
import re
from functools import partial

import httpx
import msgspec

from agentlife.sim.minds.llm.gateway.dialects import base_and_root, is_local
from agentlife.sim.minds.llm.settings import Endpoint, ModelSettings
from agentlife.sim.proxies import prepare_proxies
from agentlife.sim.threads import Hung, within

WRITES_FROM = 3  # billion parameters

_OLLAMA = "http://localhost:11434"
_SECONDS = 3
_BILLIONS = {"K": 1e-6, "M": 1e-3, "B": 1, "T": 1e3}


class _Size(msgspec.Struct):
    parameter_size: str = ""
    n_params: int = 0


class _Listed(msgspec.Struct):
    id: str = ""
    name: str = ""
    details: _Size | None = None  # Ollama's
    meta: _Size | None = None  # llama.cpp's

    @property
    def billions(self) -> float:
        worded = self.details and re.fullmatch(r"(\d+\.?\d*)([KMBT])", self.details.parameter_size)
        if worded:
            return float(worded[1]) * _BILLIONS[worded[2]]
        return self.meta.n_params / 1e9 if self.meta else 0


class _Listing(msgspec.Struct):
    models: list[_Listed] = []
    data: list[_Listed] = []


def with_roles_by_size(settings: ModelSettings) -> ModelSettings:
    """A model that is known to be small is set to pick, unless the user has given it a role."""
    return settings.with_roles(lambda each: "pick" if 0 < _billions(each) < WRITES_FROM else "auto")


def role_notice(endpoint: Endpoint) -> str:
    return (endpoint.role == "pick") * (
        f"The built-in mind writes every word, and {endpoint.name} picks among its moves, as is "
        f"usual under {WRITES_FROM} billion parameters. `--model-role write` lets the model write."
    )


def _billions(endpoint: Endpoint) -> float:
    """The parameters of a model on the user's own network. 0 if there is no telling."""
    ollama = endpoint.provider == "ollama_chat"
    address = endpoint.api_base or (ollama and os.getenv("OLLAMA_API_BASE", _OLLAMA))
    if not (address and is_local(endpoint)):
        return 0
    _, root = base_and_root(address)
    prepare_proxies(root)
    try:
        return within(_SECONDS, partial(_look_up, endpoint, root, ollama))
    except (Hung, httpx.HTTPError, httpx.InvalidURL):
        return 0  # the first call says what is wrong with the server


def _look_up(endpoint: Endpoint, root: str, ollama: bool) -> float:
    names = {_plain(name) for name in (endpoint.name, endpoint.route.partition("/")[2])}
    for path in ("api/tags",) if ollama else ("v1/models", "api/tags"):
        try:
            reply = httpx.get(f"{root}/{path}", timeout=_SECONDS)
            listing = msgspec.json.decode(reply.content, type=_Listing)
        except msgspec.DecodeError:
            continue
        # llama.cpp answers with its one model, whichever name it is asked for.
        sole = listing.data if len(listing.data) == 1 else []
        named = (m for m in listing.models + listing.data if _plain(m.id or m.name) in names)
        if size := max((model.billions for model in (*named, *sole)), default=0):
            return size
    return 0


def _plain(name: str) -> str:
    return name.casefold().removesuffix(":latest")

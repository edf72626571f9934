"""The `[model]` table of the config: which model answers what, and how much it may spend."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, SecretStr, field_validator, model_validator

from agentlife.sim.engine.questions.types import QUESTION_KINDS
from agentlife.sim.minds.llm.budget import Budget
from agentlife.worldmaps.text import normalize

# What a model can be chosen for, with its description.
CALL_KINDS = {name: kind.doing for name, kind in QUESTION_KINDS.items() if name != "tool"}
CALL_KINDS["text"] = "writing chronicles and drafting worlds"

ANY_KEY = "AGENTLIFE_API_KEY"
_FAMILIES = {"claude": "anthropic", "gemini": "gemini", "deepseek": "deepseek", "qwen": "dashscope"}
_ENDPOINT_FIELDS = {"name", "api_base", "api_key", "price"}

Price = Annotated[float, Field(ge=0, le=100_000)]


class Endpoint(BaseModel):
    """A model by its litellm name. `price` is dollars per million tokens, in and out."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", str_strip_whitespace=True, hide_input_in_errors=True
    )

    name: str = Field(default="", max_length=200)
    api_base: str = ""
    api_key: SecretStr | None = None
    price: tuple[Price, Price] | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: object) -> object:
        return {"name": value} if isinstance(value, str) else value

    @field_validator("api_base")
    @classmethod
    def _web_address(cls, value: str) -> str:
        parts = urlsplit(value)
        if value and (parts.scheme not in ("http", "https") or not parts.hostname):
            raise ValueError("the address must start with http:// or https://")
        if parts.username or parts.password or parts.query:
            raise ValueError("the address is saved with the run, so give the key as `api_key`")
        return value.rstrip("/")

    @property
    def route(self) -> str:
        """The name with its provider in front, which is how litellm wants it."""
        provider, slash, model = self.name.partition("/")
        if slash:
            # Ollama's chat interface applies the model's own template; `ollama/` does not.
            return f"ollama_chat/{model}" if provider == "ollama" else self.name
        family = (to for start, to in _FAMILIES.items() if self.name.startswith(start))
        return f"{'openai' if self.api_base else next(family, 'openai')}/{self.name}"

    @property
    def provider(self) -> str:
        return self.route.partition("/")[0]

    @property
    def key_variable(self) -> str:
        """The environment variable that usually holds this provider's key."""
        return f"{self.provider.removesuffix('_chat').upper()}_API_KEY"


class ModelSettings(Endpoint):
    """With no `name`, the built-in mind runs. With no `budget`, the default cap applies."""

    kinds: dict[str, Endpoint] = {}
    characters: dict[str, Endpoint] = {}
    budget: str = ""
    depth: int = Field(default=1, ge=1, le=3)
    concurrency: int = Field(default=8, ge=1, le=256)
    timeout: float = Field(default=120, gt=0, le=3600)
    retries: int = Field(default=5, ge=0, le=12)
    backoff: float = Field(default=1, ge=0, le=60)
    keys: dict[str, SecretStr] = {}  # by environment variable

    @field_validator("kinds")
    @classmethod
    def _known_kinds(cls, value: dict[str, Endpoint]) -> dict[str, Endpoint]:
        for kind in value.keys() - CALL_KINDS.keys():
            raise ValueError(f'"{kind}" is not one of {", ".join(CALL_KINDS)}')
        return value

    @field_validator("budget", mode="before")
    @classmethod
    def _readable_budget(cls, value: object) -> str:
        return "" if value in ("", None) else Budget.parse(str(value)).exactly()

    def choosing(self, name: str, api_base: str = "") -> ModelSettings:
        """These settings with another main model. A key never follows it to another server."""
        chosen = Endpoint(name=name, api_base=api_base)
        same_provider = not self.name or self.provider in (
            chosen.provider,
            Endpoint(name=name, api_base=api_base or self.api_base).provider,
        )
        same_server = same_provider and chosen.api_base in ("", self.api_base)
        return self.model_copy(
            update={
                "name": chosen.name,
                "api_base": self.api_base if same_server else chosen.api_base,
                "api_key": self.api_key if same_server else None,
                "price": self.price if self.name in ("", chosen.name) else None,
            }
        )

    def with_keys(self, environ: Mapping[str, str] = os.environ) -> ModelSettings:
        """Take along the chosen models' keys, for a host that was started without them."""
        wanted = {ANY_KEY, *(each.key_variable for each in self.endpoints())} if self.name else ()
        found = {name: SecretStr(environ[name]) for name in wanted if environ.get(name)}
        return self.model_copy(update={"keys": self.keys | found})

    def stored(self) -> dict[str, Any]:
        """What a run keeps: everything but the keys."""
        each = {"__all__": {"api_key"}}
        hidden: dict[str, Any] = {"api_key": True, "keys": True, "kinds": each, "characters": each}
        return self.model_dump(mode="json", exclude=hidden, exclude_defaults=True)

    def revealed(self) -> dict[str, Any]:
        """Everything, keys included, as plain data for the socket to the host."""
        plain: dict[str, Any] = _reveal(self.model_dump(exclude_defaults=True))
        return plain

    def resuming(self, stored: Mapping[str, Any]) -> ModelSettings:
        """A run's `stored()` settings, with those keys of these that belong to its servers."""
        run = ModelSettings.model_validate(stored)
        known = {(e.provider, e.api_base): e.api_key for e in self.endpoints() if e.api_key}

        def keyed(endpoint: Endpoint) -> Endpoint:
            key = known.get((endpoint.provider, endpoint.api_base))
            return endpoint.model_copy(update={"api_key": key})

        return run.model_copy(
            update={
                "api_key": keyed(run).api_key,
                "keys": self.keys,
                "kinds": {kind: keyed(each) for kind, each in run.kinds.items()},
                "characters": {name: keyed(each) for name, each in run.characters.items()},
            }
        )

    def endpoints(self) -> list[Endpoint]:
        """Every model in use, the main one first."""
        others = (*self.kinds.values(), *self.characters.values())
        return [self._complete(endpoint) for endpoint in (self, *others)]

    def endpoint(self, kind: str, agent: str = "") -> Endpoint:
        """The model for one call: the character's, else the kind's, else the main one."""
        own = (
            each for name, each in self.characters.items() if normalize(name) == normalize(agent)
        )
        return self._complete(next(own, None) or self.kinds.get(kind) or self)

    def key_for(self, endpoint: Endpoint) -> str:
        def variable(name: str) -> str:
            kept = self.keys.get(name)
            return kept.get_secret_value() if kept else os.environ.get(name, "")

        main = (endpoint.provider, endpoint.api_base) == (self.provider, self.api_base)
        own = endpoint.api_key.get_secret_value() if endpoint.api_key else ""
        usual = variable(endpoint.key_variable)
        # A server with a key of its own must not be sent the one that is meant for the provider.
        chosen = (own or usual) if endpoint.api_base else (usual or own)
        return ((variable(ANY_KEY) if main else "") or chosen).strip()

    def _complete(self, endpoint: Endpoint) -> Endpoint:
        """A model of the main one's provider shares its server and key, unless it names its own."""
        fields = {name: getattr(endpoint, name) for name in _ENDPOINT_FIELDS}
        fields["name"] = endpoint.name or self.name
        if not endpoint.api_base and Endpoint.model_construct(**fields).provider == self.provider:
            fields |= {"api_base": self.api_base, "api_key": endpoint.api_key or self.api_key}
        return Endpoint.model_construct(**fields)


def _reveal(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _reveal(each) for key, each in value.items()}
    return value.get_secret_value() if isinstance(value, SecretStr) else value

"""The `[model]` table of the config: which model answers what, and how much it may spend."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta
from msgspec.structs import force_setattr, replace

from agentlife.sim.engine.questions.types import QUESTION_KINDS
from agentlife.sim.minds.llm.budget import Budget
from agentlife.sim.validation import validate
from agentlife.worldmaps.model import Record
from agentlife.worldmaps.text import normalize

# What a model can be chosen for, with its description.
CALL_KINDS = {name: kind.doing for name, kind in QUESTION_KINDS.items() if name != "tool"}
CALL_KINDS["text"] = "writing chronicles and drafting worlds"

ANYWHERE = "The model's settings"
NO_MODEL = ("builtin", "built-in", "none")
ANY_KEY = "AGENTLIFE_API_KEY"
_MOST_FEATURED = 4
_FOR_WHOM = {
    "everyone": "",
    "followed": " for whoever is followed",
    "story": " for whoever is followed or in a story",
}
_FAMILIES = {"claude": "anthropic", "gemini": "gemini", "deepseek": "deepseek", "qwen": "dashscope"}


Price = Annotated[float, Meta(ge=0, le=100_000)]
Role = Literal["auto", "write", "pick"]


class Endpoint(Record):
    """A model by its litellm name. `price` is dollars per million tokens, in and out.

    A `role` of `auto` writes, unless it is settled as `pick` by the size that the server gives.
    """

    name: Annotated[str, Meta(max_length=200)] = ""
    api_base: str = ""
    api_key: str = ""
    price: tuple[Price, Price] | None = None
    role: Role = "auto"

    def __post_init__(self) -> None:
        parts = urlsplit(self.api_base)
        if self.api_base and (parts.scheme not in ("http", "https") or not parts.hostname):
            raise ValueError("`api_base` must start with http:// or https://")
        if parts.username or parts.password or parts.query:
            raise ValueError("`api_base` is saved with the run, so give the key as `api_key`")
        force_setattr(self, "api_base", self.api_base.rstrip("/"))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r})"  # never the keys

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
    def title(self) -> str:
        """The name, as it must be shown so that no words are taken for the model's."""
        return f"picks by {self.name}" if self.role == "pick" else self.name

    @property
    def is_builtin(self) -> bool:
        return self.name.strip().casefold() in NO_MODEL

    @property
    def provider(self) -> str:
        return self.route.partition("/")[0]

    @property
    def key_variable(self) -> str:
        """The environment variable that usually holds this provider's key."""
        return f"{self.provider.removesuffix('_chat').upper()}_API_KEY"


class ModelSettings(Endpoint):
    """The built-in mind answers what no model is named for. With no `budget`, a default applies."""

    kinds: dict[str, Endpoint] = {}
    characters: dict[str, Endpoint] = {}
    budget: str = ""
    depth: Annotated[int, Meta(ge=1, le=3)] = 1
    concurrency: Annotated[int, Meta(ge=1, le=256)] = 8
    timeout: Annotated[float, Meta(gt=0, le=3600)] | None = None
    retries: Annotated[int, Meta(ge=0, le=12)] = 5
    backoff: Annotated[float, Meta(ge=0, le=60)] = 1
    serves: Literal["everyone", "followed", "story"] = "everyone"
    temperature: Annotated[float, Meta(ge=0, le=2)] | None = None
    seed: Annotated[int, Meta(ge=0, lt=2**31)] | None = None
    prompts: str = ""  # the folder that `wording` was read from
    wording: dict[str, dict[str, tuple[str, ...]]] = {}  # by language and key
    keys: dict[str, str] = {}  # by environment variable

    def __post_init__(self) -> None:
        super().__post_init__()
        for kind in self.kinds.keys() - CALL_KINDS.keys():
            raise ValueError(f'`kinds`: "{kind}" is not one of {", ".join(CALL_KINDS)}')
        force_setattr(self, "budget", self.budget and Budget.parse(self.budget).exactly())

    @property
    def label(self) -> str:
        """Which model is in use and, unless it is for everyone, for whom. Empty if none is."""
        if self.name:
            return self.title + _FOR_WHOM[self.serves]
        users: dict[str, list[str]] = {}
        for user, each in (*self.characters.items(), *self.kinds.items()):
            if each.name and not each.is_builtin:
                users.setdefault(self._complete(each).title, []).append(user)
        return "; ".join(f"{name} for {', '.join(each)}" for name, each in users.items())

    @property
    def sampling(self) -> dict[str, float]:
        given = {"temperature": self.temperature, "seed": self.seed}
        return {name: value for name, value in given.items() if value is not None}

    @property
    def featured(self) -> int:
        """How many people in live threads may have the model at once."""
        return _MOST_FEATURED * (self.serves == "story")

    def served(self, agents: int) -> int:
        """How many of so many characters a model thinks for, at most."""
        heroes = sum(not each.is_builtin for each in self.characters.values())
        if not (self.name or self.kinds):
            return min(heroes, agents)
        others = max(agents - len(self.characters), 0)
        in_focus = {"everyone": others, "followed": 1, "story": 1 + self.featured}[self.serves]
        return min(heroes + min(others, in_focus), agents)

    def answers(self, kind: str, agent: str, in_focus: bool) -> bool:
        """Whether a model takes this question. A character's own entry always holds."""
        wanted = in_focus or self.serves == "everyone" or self._own(agent) is not None
        return wanted and bool(self.endpoint(kind, agent).name)

    @classmethod
    def read(cls, table: Mapping[str, Any], where: str = ANYWHERE) -> ModelSettings:
        """A None is left out, and a name alone stands for an endpoint. Raises InputError."""
        values = {key: value for key, value in table.items() if value is not None}
        values["budget"] = str(values.get("budget", ""))
        for key in ("kinds", "characters"):
            values[key] = {
                name.strip(): {"name": each} if isinstance(each, str) else each
                for name, each in validate(values.get(key, {}), dict, where, key).items()
            }
        settings: ModelSettings = validate(values, cls, where)
        return settings

    def choosing(self, name: str, api_base: str = "") -> ModelSettings:
        """These settings with another main model. A key never follows it to another server."""
        chosen = Endpoint(name=name, api_base=api_base)
        same_provider = not self.name or self.provider in (
            chosen.provider,
            Endpoint(name=name, api_base=api_base or self.api_base).provider,
        )
        same_server = same_provider and chosen.api_base in ("", self.api_base)
        same_model = self.name in ("", chosen.name)
        return replace(
            self,
            name=chosen.name,
            api_base=self.api_base if same_server else chosen.api_base,
            api_key=self.api_key if same_server else "",
            price=self.price if same_model else None,
            role=self.role if same_model else "auto",
        )

    def with_keys(self, environ: Mapping[str, str] = os.environ) -> ModelSettings:
        """Take along the chosen models' keys, for a host that was started without them."""
        wanted = {ANY_KEY, *(each.key_variable for each in self.endpoints())} if self.label else ()
        found = {name: environ[name] for name in wanted if environ.get(name)}
        return replace(self, keys=self.keys | found)

    def with_roles(self, choose: Callable[[Endpoint], Role]) -> ModelSettings:
        """These settings, with a role chosen for each model that has been given none."""

        def role(entry: Endpoint) -> Role:
            whole = self._complete(entry)
            is_open = entry.name and whole.name and whole.role == "auto"
            return choose(whole) if is_open else entry.role

        return replace(
            self,
            role=role(self),
            kinds={kind: replace(e, role=role(e)) for kind, e in self.kinds.items()},
            characters={name: replace(e, role=role(e)) for name, e in self.characters.items()},
        )

    def stored(self) -> dict[str, Any]:
        """What a run keeps: everything but the keys."""
        return self._keyed({}, lambda endpoint: "").revealed()

    def revealed(self) -> dict[str, Any]:
        """Everything, keys included, as plain data for the socket to the host."""
        plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        return plain

    def resuming(self, stored: Mapping[str, Any]) -> ModelSettings:
        """A run's `stored()` settings, with those keys of these that belong to its servers."""
        servers = (self, *self.endpoints())
        known = {(e.provider, e.api_base): e.api_key for e in servers if e.api_key}
        run = ModelSettings.read(stored)
        return run._keyed(self.keys, lambda e: known.get((e.provider, e.api_base), ""))

    def endpoints(self) -> list[Endpoint]:
        """Every model in use, the main one first."""
        others = (*self.kinds.values(), *self.characters.values())
        return [each for each in map(self._complete, (self, *others)) if each.name]

    def endpoint(self, kind: str, agent: str = "") -> Endpoint:
        """The character's model, else the kind's, else the main one. No name: the built-in mind."""
        return self._complete(self._own(agent) or self.kinds.get(kind) or self)

    def key_for(self, endpoint: Endpoint) -> str:
        def variable(name: str) -> str:
            return self.keys.get(name) or os.environ.get(name, "")

        first = next(iter(self.endpoints()), self)
        main = (endpoint.provider, endpoint.api_base) == (first.provider, first.api_base)
        own = endpoint.api_key
        usual = variable(endpoint.key_variable)
        # A server with a key of its own must not be sent the one that is meant for the provider.
        chosen = (own or usual) if endpoint.api_base else (usual or own)
        return ((variable(ANY_KEY) if main else "") or chosen).strip()

    def _own(self, agent: str) -> Endpoint | None:
        entries = self.characters.items()
        return next((each for name, each in entries if normalize(name) == normalize(agent)), None)

    def _complete(self, endpoint: Endpoint) -> Endpoint:
        """A model of the main one's provider shares its server and key, unless it names its own."""
        name = "" if endpoint.is_builtin else endpoint.name or self.name
        inherits = endpoint.role == "auto" and self.name in ("", name)
        role = self.role if inherits else endpoint.role
        own = Endpoint(name, endpoint.api_base, endpoint.api_key, endpoint.price, role)
        shares = own.provider == self.provider or (self.api_base and not self.name)
        if own.api_base or not shares:
            return own
        return replace(own, api_base=self.api_base, api_key=own.api_key or self.api_key)

    def _keyed(self, keys: dict[str, str], key: Callable[[Endpoint], str]) -> ModelSettings:
        return replace(
            self,
            api_key=key(self),
            keys=keys,
            kinds={kind: replace(e, api_key=key(e)) for kind, e in self.kinds.items()},
            characters={name: replace(e, api_key=key(e)) for name, e in self.characters.items()},
        )

"""What a run is set up with: flags beat the environment, which beats the config file."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from msgspec import Meta

from agentlife.sim.minds.llm.overrides import read_overrides
from agentlife.sim.minds.llm.settings import ANYWHERE, ModelSettings
from agentlife.sim.protocol.frames import Speed
from agentlife.sim.runs.config import read_config
from agentlife.sim.runs.folders import config_file
from agentlife.sim.runs.options import Options
from agentlife.sim.validation import tidy_keys, validate
from agentlife.worldmaps.text import normalize

_MODEL_VARIABLES = {
    "name": "AGENTLIFE_MODEL",
    "api_base": "AGENTLIFE_API_BASE",
    "budget": "AGENTLIFE_BUDGET",
    "depth": "AGENTLIFE_DEPTH",
    "concurrency": "AGENTLIFE_CONCURRENCY",
}
_Seconds = Annotated[float, Meta(gt=0, le=86_400)]


@dataclass(frozen=True)
class Settings:
    model: ModelSettings
    embeddings: str | None
    feeds: tuple[str, ...]
    no_web: bool
    speed: Speed
    idle_seconds: float
    plugins: dict[str, Any]
    kept_feeds: bool = False  # a run is carried on with the feeds that it had


def load_settings(options: Options | None = None) -> Settings:
    """The settings for a new run. Raises InputError, naming where a bad value came from."""
    options, config, file = options or Options(), read_config(), str(config_file())

    def given(key: str, shape: Any, default: object, expand: Callable[[str], str] = str) -> Any:
        variable = f"AGENTLIFE_{key.upper()}"
        if value := os.environ.get(variable, "").strip():
            return validate(value, shape, variable, expand=expand)
        return validate(config.get(key, default), shape, file, key, expand)

    model = changed_model(ModelSettings(), config.get("model", {}), f"{file}: [model]")
    environment = {k: v for k, name in _MODEL_VARIABLES.items() if (v := os.environ.get(name))}
    model = changed_model(model, environment, "The AGENTLIFE_ variables")
    feeds = validate(config.get("feeds", []), list[str], file, "feeds")
    plugins = {
        name.strip().casefold(): validate(table, dict, file, f"plugins.{name}")
        for name, table in config.get("plugins", {}).items()
    }
    embeddings = options.embeddings or given("embeddings", str, "")
    return Settings(
        model=changed_model(model, options.model),
        embeddings="lexical"
        if normalize(embeddings).rstrip(".") == "lexical"
        else embeddings or None,
        feeds=options.feeds or tuple(_beside_config(feed) for feed in feeds),
        no_web=given("no_web", bool, False) if options.no_web is None else options.no_web,
        speed=options.speed or given("speed", Speed, "1", _bare_speed),
        idle_seconds=given("idle_seconds", _Seconds, 90),
        plugins=plugins,
    )


def changed_model(
    model: ModelSettings, changes: Mapping[str, Any], where: str = ANYWHERE
) -> ModelSettings:
    """`model` with some keys of the `[model]` table replaced, or removed where they are None."""
    changes = tidy_keys(changes, model.__struct_fields__, where)
    if "name" in changes or changes.get("api_base"):
        switched_off = "name" in changes
        name, address = changes.pop("name", model.name), changes.get("api_base")
        chosen = ModelSettings.read({"name": name or "", "api_base": address or ""}, where)
        model = model.choosing("" if chosen.is_builtin else chosen.name, chosen.api_base)
        if switched_off and not model.name:
            changes = {"kinds": None, "characters": None} | changes
    if "prompts" in changes and "wording" not in changes:
        typed = validate(changes["prompts"] or "", str, where, "prompts")
        folder = config_file().parent / os.path.expanduser(typed)
        wording = read_overrides(folder) if typed else None
        changes |= {"prompts": typed and str(folder), "wording": wording}
    return ModelSettings.read(model.revealed() | changes, where)


def sized(model: ModelSettings) -> ModelSettings:
    """`model`, with the roles that its servers' own figures call for."""
    if not model.label:
        return model
    from agentlife.sim.minds.llm.gateway.sizes import with_roles_by_size

    return with_roles_by_size(model)


def _bare_speed(typed: str) -> str:
    return normalize(typed).rstrip("x×").removesuffix(".0")


def _beside_config(feed: str) -> str:
    path = config_file().parent / os.path.expanduser(feed)
    return str(path) if os.path.isfile(path) else feed

"""What a run is set up with: flags beat the environment, which beats the config file."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Meta

from agentlife.sim.protocol.frames import Speed
from agentlife.sim.runs.config import read_config
from agentlife.sim.runs.folders import config_file
from agentlife.sim.runs.options import Options
from agentlife.sim.validation import tidy_keys, validate
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import normalize

if TYPE_CHECKING:
    from agentlife.sim.minds.llm.settings import ModelSettings

_MODEL_VARIABLES = {
    "name": "AGENTLIFE_MODEL",
    "api_base": "AGENTLIFE_API_BASE",
    "budget": "AGENTLIFE_BUDGET",
    "depth": "AGENTLIFE_DEPTH",
    "concurrency": "AGENTLIFE_CONCURRENCY",
}
_ANYWHERE = "The model's settings"
_NO_MODEL = ("", "builtin", "built-in", "none")
_Seconds = Annotated[float, Meta(gt=0, le=86_400)]


@dataclass(frozen=True)
class Settings:
    """`chosen` is None when nothing was said of a model, which spares importing pydantic."""

    chosen: ModelSettings | None
    embeddings: str | None
    feeds: tuple[str, ...]
    no_web: bool
    speed: Speed
    idle_seconds: float
    plugins: dict[str, Any]

    @property
    def model(self) -> ModelSettings:
        from agentlife.sim.minds.llm.settings import ModelSettings

        return self.chosen or ModelSettings()


def load_settings(options: Options | None = None) -> Settings:
    """The settings for a new run. Raises InputError, naming where a bad value came from."""
    options, config, file = options or Options(), read_config(), str(config_file())

    def given(key: str, shape: Any, default: object, expand: Callable[[str], str] = str) -> Any:
        variable = f"AGENTLIFE_{key.upper()}"
        if value := os.environ.get(variable, "").strip():
            return validate(value, shape, variable, expand=expand)
        return validate(config.get(key, default), shape, file, key, expand)

    model = with_changes(None, config.get("model", {}), f"{file}: [model]")
    environment = {k: v for k, name in _MODEL_VARIABLES.items() if (v := os.environ.get(name))}
    model = with_changes(model, environment, "The AGENTLIFE_ variables")
    feeds = validate(config.get("feeds", []), list[str], file, "feeds")
    plugins = {
        name.strip().casefold(): validate(table, dict, file, f"plugins.{name}")
        for name, table in config.get("plugins", {}).items()
    }
    embeddings = options.embeddings or given("embeddings", str, "")
    return Settings(
        chosen=with_changes(model, options.model),
        embeddings="lexical"
        if normalize(embeddings).rstrip(".") == "lexical"
        else embeddings or None,
        feeds=options.feeds or tuple(_beside_config(feed) for feed in feeds),
        no_web=given("no_web", bool, False) if options.no_web is None else options.no_web,
        speed=options.speed or given("speed", Speed, "1", _bare_speed),
        idle_seconds=given("idle_seconds", _Seconds, 90),
        plugins=plugins,
    )


def with_changes(
    model: ModelSettings | None, changes: Mapping[str, Any], where: str = _ANYWHERE
) -> ModelSettings | None:
    """As `changed_model`, but None stays None while there is nothing to change."""
    if not changes:
        return model
    from agentlife.sim.minds.llm.settings import ModelSettings

    return changed_model(model or ModelSettings(), changes, where)


def changed_model(
    model: ModelSettings, changes: Mapping[str, Any], where: str = _ANYWHERE
) -> ModelSettings:
    """`model` with some keys of the `[model]` table replaced, or removed where they are None."""
    from pydantic import ValidationError

    changes = tidy_keys(changes, type(model).model_fields, where)
    try:
        if "name" in changes or changes.get("api_base"):
            name = validate(changes.pop("name", model.name) or "", str, where, "name")
            address = validate(changes.get("api_base") or "", str, where, "api_base")
            model = model.choosing("" if name.casefold() in _NO_MODEL else name, address)
        values = model.revealed() | changes
        return model.model_validate({k: v for k, v in values.items() if v is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(str(part) for part in problem["loc"] if part != "[key]")
        cause = problem["msg"].removeprefix("Value error, ")
        raise InputError(f"{where}: `{key}`: {cause[0].lower()}{cause[1:]}.") from None


def _bare_speed(typed: str) -> str:
    return normalize(typed).rstrip("x×").removesuffix(".0")


def _beside_config(feed: str) -> str:
    path = config_file().parent / os.path.expanduser(feed)
    return str(path) if os.path.isfile(path) else feed

"""What a run is set up with: flags beat the environment, which beats the config file."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from agentlife.sim.protocol.frames import SPEEDS, Speed
from agentlife.sim.runs.config import read_config, tidy_keys
from agentlife.sim.runs.folders import config_file
from agentlife.sim.runs.options import Options
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import clean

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
_TRUTHS = {"1": True, "true": True, "yes": True, "on": True}
_TRUTHS |= {"0": False, "false": False, "no": False, "off": False}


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
    options, config, file = options or Options(), read_config(), config_file()

    def given(key: str, default: object = None) -> tuple[Any, str]:
        variable = f"AGENTLIFE_{key.upper()}"
        if value := os.environ.get(variable, "").strip():
            return value, variable
        return config.get(key, default), f"{file}: `{key}`"

    model = with_changes(None, config.get("model", {}), f"{file}: [model]")
    environment = {k: v for k, name in _MODEL_VARIABLES.items() if (v := os.environ.get(name))}
    model = with_changes(model, environment, "The AGENTLIFE_ variables")
    feeds = _texts(config.get("feeds", []), f"{file}: `feeds`")
    plugins = {name.strip().casefold(): table for name, table in config.get("plugins", {}).items()}
    for name, table in plugins.items():
        if not isinstance(table, dict):
            raise InputError(f"{file}: `plugins.{name}` must be a table, headed [plugins.{name}].")
    return Settings(
        chosen=with_changes(model, options.model),
        embeddings=_embedder(options.embeddings or _text(*given("embeddings", ""))),
        feeds=options.feeds or tuple(_beside_config(feed) for feed in feeds),
        no_web=_truth(*given("no_web", False)) if options.no_web is None else options.no_web,
        speed=options.speed or _speed(*given("speed", "1")),
        idle_seconds=_seconds(*given("idle_seconds", 90)),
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
            name = _text(changes.pop("name", model.name) or "", f"{where}: `name`")
            address = _text(changes.get("api_base") or "", f"{where}: `api_base`")
            model = model.choosing("" if name.casefold() in _NO_MODEL else name, address)
        values = model.revealed() | changes
        return model.model_validate({k: v for k, v in values.items() if v is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(str(part) for part in problem["loc"] if part != "[key]")
        cause = problem["msg"].removeprefix("Value error, ")
        raise InputError(f"{where}: `{key}`: {cause[0].lower()}{cause[1:]}.") from None


def _plain(value: object) -> str:
    return unicodedata.normalize("NFKC", str(value)).strip().casefold()


def _text(value: object, where: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"{where} must be text in quotes.")
    return value.strip()


def _texts(value: object, where: str) -> list[str]:
    return [_text(each, where) for each in (value if isinstance(value, list) else [value])]


def _embedder(name: str) -> str | None:
    return "lexical" if _plain(name).rstrip(".") == "lexical" else name or None


def _truth(value: object, where: str) -> bool:
    if _plain(value) not in _TRUTHS:
        raise InputError(f"{where} must be true or false, not `{clean(str(value), 40)}`.")
    return _TRUTHS[_plain(value)]


def _speed(value: object, where: str) -> Speed:
    typed = _plain(value).rstrip("x×").removesuffix(".0")
    for speed in SPEEDS:
        if speed == typed:
            return speed
    raise InputError(f"{where} must be one of {', '.join(SPEEDS)}.")


def _seconds(value: object, where: str) -> float:
    try:
        seconds = float(_plain(value))
    except ValueError:
        seconds = 0
    if not 0 < seconds <= 86_400:
        raise InputError(f"{where} must be a number of seconds, above 0 and up to 86400.")
    return seconds


def _beside_config(feed: str) -> str:
    path = config_file().parent / os.path.expanduser(feed)
    return str(path) if os.path.isfile(path) else feed

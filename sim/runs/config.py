"""The config file, read forgivingly and saved with the user's comments kept."""

import os
from collections.abc import Mapping, MutableMapping
from typing import Any

from agentlife.sim.runs.folders import config_file
from agentlife.sim.validation import spelled, tidy_keys, validate
from agentlife.worldmaps.atomic_write import replace_file
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.files import parse_toml, read_text

KEYS = (
    "embeddings",
    "feeds",
    "no_web",
    "speed",
    "idle_seconds",
    "minds",
    "model",
    "plugins",
    "screen",
)
_TABLES = ("model", "plugins", "screen")
_LARGEST = 1_000_000


def read_config() -> dict[str, Any]:
    """The file's values, with keys in their usual spelling. Raises InputError."""
    config = tidy_keys(parse_toml(_text(), str(config_file())), KEYS, str(config_file()))
    if isinstance(config.get("model"), str):
        config["model"] = {"name": config["model"]}
    for name in _TABLES:
        validate(config.get(name, {}), dict, str(config_file()), name)
    return config


def save_table(name: str, values: Mapping[str, Any]) -> None:
    """Set keys of one table, and remove those that are None. The rest stays as it was typed."""
    import tomlkit

    path, text = config_file(), _text()
    parse_toml(text, str(path))  # for its message, if the file is broken
    document = tomlkit.parse(text)
    name = _as_typed(document, name)
    if not isinstance(old := document.get(name), MutableMapping):
        document.pop(name, None)
        document[name] = {"name": old} if old else {}
    table: Any = document[name]
    for key, value in values.items():
        if value is None:
            table.pop(_as_typed(table, key), None)
        else:
            table[_as_typed(table, key)] = value
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
        if values.get("api_key"):
            path.chmod(0o600)
        replace_file(path, tomlkit.dumps(document).encode())
    except OSError as error:
        raise InputError(f"Cannot save {path}: {error.strerror}.") from None


def _text() -> str:
    path = config_file()
    if path.exists():
        return read_text(path, _LARGEST)
    if os.environ.get("AGENTLIFE_CONFIG"):
        raise InputError(f"AGENTLIFE_CONFIG names {path}, and there is no such file.")
    return ""


def _as_typed(table: Mapping[str, Any], key: str) -> str:
    return next((typed for typed in table if spelled(typed) == key), key)

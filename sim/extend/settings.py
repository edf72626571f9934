"""Reading a `[plugins.NAME]` table into a typed value."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from agentlife.sim.validation import validate

T = TypeVar("T")

_SECRET_KEY = re.compile("token|cookie|password|secret|key|proxy")


def read_settings(name: str, table: Mapping[str, Any], shape: type[T]) -> T:
    settings: T = validate(table, shape, "config", f"plugins.{name}", _from_environment)
    return settings


def secrets_in(value: Any, key: str = "") -> Iterator[str]:
    """The credentials in a table, so that they can be kept out of messages."""
    if isinstance(value, Mapping):
        for inner_key, inner in value.items():
            yield from secrets_in(inner, inner_key)
    elif isinstance(value, list):
        for inner in value:
            yield from secrets_in(inner, key)
    elif isinstance(value, str) and (_SECRET_KEY.search(key) or value.startswith("env:")):
        whole = _from_environment(value.strip())
        parts = [pair.partition("=")[2].strip() for pair in whole.split(";")]
        yield from (secret for secret in (whole, *parts) if len(secret) >= 6)


def _from_environment(text: str) -> str:
    return os.environ.get(text[4:], "").strip() if text.startswith("env:") else text

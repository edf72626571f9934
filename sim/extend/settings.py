"""Reading a `[plugins.NAME]` table into a typed value."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from agentlife.worldmaps.errors import InputError

T = TypeVar("T")

_SECRET_KEY = re.compile("token|cookie|password|secret|key|proxy")


def read_settings(name: str, table: Mapping[str, Any], shape: type[T]) -> T:
    where = f"plugins.{name}"
    try:
        return msgspec.convert(_tidy(table, inspect.type_info(shape), where), shape, strict=False)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$")
        raise InputError(f"config, {where}{path.rstrip('`')}: {cause}") from None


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


def _tidy(value: Any, shape: inspect.Type, where: str) -> Any:
    """Forgive what is unambiguous, and name a misspelt key."""
    if isinstance(shape, inspect.StructType | inspect.DataclassType) and isinstance(value, Mapping):
        fields = {field.name: field.type for field in shape.fields}
        tidied = {}
        for typed_key, inner in value.items():
            key = typed_key.strip().lower().replace("-", "_")
            if key not in fields:
                near = get_close_matches(key, fields, 1)
                hint = f"did you mean `{near[0]}`?" if near else f"known: {', '.join(fields)}"
                raise InputError(f"config, {where}: no setting `{typed_key}`; {hint}")
            tidied[key] = _tidy(inner, fields[key], f"{where}.{key}")
        return tidied
    if isinstance(shape, inspect.CollectionType):
        items = value if isinstance(value, list | tuple) else [value]
        return [_tidy(item, shape.item_type, where) for item in items]
    if not isinstance(value, str):
        return value
    text = _from_environment(value.strip())
    if isinstance(shape, inspect.LiteralType):
        choices = {str(choice).lower(): choice for choice in shape.values}
        if text.lower() not in choices:
            raise InputError(f"config, {where}: `{value}` is not one of {', '.join(choices)}")
        return choices[text.lower()]
    return text


def _from_environment(text: str) -> str:
    return os.environ.get(text[4:], "").strip() if text.startswith("env:") else text

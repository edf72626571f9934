"""Checking a table of settings against a type, and forgiving what is unambiguous."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from difflib import get_close_matches
from typing import Any

import msgspec
from msgspec import inspect

from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import clean

_TRUTHS = {"yes": "true", "on": "true", "no": "false", "off": "false"}
_TYPES = {"str": "text in quotes", "bool": "true or false", "object": "a table", "array": "a list"}
_TYPES |= {"int": "a whole number", "float": "a number"}
_EXPECTED = re.compile(r"^Expected `(\w+)[^`]*`(?:, got `\w+`)?")


def validate(
    value: Any, shape: Any, source: str, path: str = "", expand: Callable[[str], str] = str
) -> Any:
    """`value` as `shape`, or an InputError that names `source` and the key. It quotes no secret."""

    def tidy(value: Any, shape: inspect.Type, path: str) -> Any:
        where = _where(source, path)
        if isinstance(shape, inspect.StructType | inspect.DataclassType):
            if not isinstance(value, Mapping):
                return value
            types = {field.name: field.type for field in shape.fields}
            table = tidy_keys(value, types, where)
            return {key: tidy(each, types[key], f"{path}.{key}") for key, each in table.items()}
        if isinstance(shape, inspect.DictType) and isinstance(value, Mapping):
            return {k: tidy(each, shape.value_type, f"{path}.{k}") for k, each in value.items()}
        if isinstance(shape, inspect.CollectionType):
            items = value if isinstance(value, list | tuple) else [value]
            return [tidy(item, shape.item_type, path) for item in items]
        if isinstance(value, str) or isinstance(shape, inspect.LiteralType):
            value = expand(str(value).strip())
        if isinstance(shape, inspect.LiteralType):
            choices = {_plain(choice): choice for choice in shape.values}
            if _plain(value) not in choices:
                raise InputError(f"{where} must be one of {', '.join(choices)}.")
            return choices[_plain(value)]
        if isinstance(shape, inspect.BoolType | inspect.IntType | inspect.FloatType):
            return _TRUTHS.get(_plain(value), _plain(value)) if isinstance(value, str) else value
        return value

    try:
        return msgspec.convert(tidy(value, inspect.type_info(shape), path), shape, strict=False)
    except msgspec.ValidationError as error:
        cause, _, inner = str(error).partition(" - at `")
        where = _where(source, path + inner.partition("$")[2].rstrip("`"))
        cause, expected = _EXPECTED.subn(lambda m: f"must be {_TYPES.get(m[1], m[1])}", cause)
        raise InputError(f"{where}{'' if expected else ':'} {cause.rstrip('.')}.") from None


def tidy_keys(table: Mapping[str, Any], known: Collection[str], where: str) -> dict[str, Any]:
    """The table with its keys in their usual spelling. Raises InputError for an unknown one."""
    tidy = {}
    for typed, value in table.items():
        key = spelled(typed)
        if key not in known:
            near = get_close_matches(key, known, 1)
            hint = f"Did you mean `{near[0]}`?" if near else f"There are: {', '.join(known)}."
            raise InputError(f"{where}: there is no setting `{clean(typed, 60)}`. {hint}")
        if key in tidy:
            raise InputError(f"{where}: `{key}` is given twice.")
        tidy[key] = value
    return tidy


def spelled(key: str) -> str:
    return key.strip().casefold().replace("-", "_").replace(" ", "_")


def _plain(value: object) -> str:
    return unicodedata.normalize("NFKC", str(value)).strip().casefold()


def _where(source: str, path: str) -> str:
    return f"{source}: `{path.lstrip('.')}`" if path else source

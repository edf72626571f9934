"""The shape of a reply, as a JSON schema and as a line of the prompt, and the reading of one."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from agentlife.sim.minds.llm.json_extraction import Unusable, is_error_text
from agentlife.sim.minds.llm.prompt import ParticularHint
from agentlife.worldmaps.text import clean, normalize

Name = TypeVar("Name", bound=str)

_BLANKS = ("", "none", "null", "n/a", "empty", "an empty string", "-", "无", "没有", "空")
_YES = ("true", "yes", "y", "1", "是", "对", "去")
_PLACEHOLDER = re.compile(r"(?:\w+=)?<[^<>]*>|\{.*\}|[<>{}\[\],:\"]+")
_NUMBERING = re.compile(r"^\W*(?:\d{1,3}|[a-z])[.):、] ?")
_LABEL_MARK = re.compile(r"\s*(?:[:(\[,@|/=—–、]|\s-\s)")
_MOST_ENTRIES = 24


@dataclass(frozen=True)
class Field:
    """A field in two forms: a `sketch` for the prompt, with a `schema` for a server's grammar; or
    a `stable` schema that describes itself, with `notes` on what is particular to this call.
    """

    schema: dict[str, Any]
    sketch: str
    stable: dict[str, Any]
    notes: tuple[tuple[str, str], ...] = ()  # each with the name of its field


def text(hint: str) -> Field:
    return _value("string", hint)


def whole(hint: str) -> Field:
    return _value("integer", hint)


def flag(hint: str) -> Field:
    return _value("boolean", hint)


def one_of(choices: Iterable[str], hint: str = "") -> Field:
    """With no hint, the choices are spelt out in the prompt."""
    listed = list(dict.fromkeys(choices))
    field = text(hint or ParticularHint("|".join(listed)))
    return replace(field, schema={"type": "string", "enum": listed})


def many(item: Field, most: int, least: int = 0) -> Field:
    bounds = {"minItems": least} if least else {}
    schema = {"type": "array", "items": item.schema, **bounds, "maxItems": most}
    return Field(schema, f"[{item.sketch}]", {"type": "array", "items": item.stable}, item.notes)


def shape(fields: Mapping[str, Field]) -> Field:
    return Field(
        _object({name: field.schema for name, field in fields.items()}),
        "{" + ",".join(f'"{name}":{field.sketch}' for name, field in fields.items()) + "}",
        _object({name: field.stable for name, field in fields.items()}),
        tuple((inner or name, note) for name, f in fields.items() for inner, note in f.notes),
    )


def _value(kind: str, hint: str) -> Field:
    # With quotation marks round the hint, small models copy it in place of an answer.
    schema, sketch = {"type": kind}, f"<{hint}>"
    if isinstance(hint, ParticularHint):
        return Field(schema, sketch, schema, (("", hint),))
    return Field(schema, sketch, schema | {"description": hint})


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    """Every field is required and no other allowed, as strict schemas demand."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


@dataclass(frozen=True)
class Filled:
    """A reply's fields, whatever types the model gave them. On its `last_chance`, ask for less."""

    values: Mapping[str, Any]
    last_chance: bool = False

    def text(self, key: str, limit: int = 240, *, required: bool = False) -> str:
        words = _words(self.values.get(key), limit)
        if is_error_text(words):
            raise Unusable("error_text")
        if required and not words:
            raise Unusable("missing", field=key)
        return words

    def texts(self, key: str, limit: int = 240) -> list[str]:
        found = (Filled({key: value}).text(key, limit) for value in self._list(key))
        return list(dict.fromkeys(words for words in found if words))

    def whole(self, key: str, low: int, high: int, default: int = 0) -> int:
        numbers = self.wholes(key)
        return max(low, min(high, numbers[0])) if numbers else default

    def wholes(self, key: str) -> list[int]:
        """Numbers, also out of `"3. Ten noodle shops"` or `"1, 4"`."""
        numbers: list[int] = []
        for value in self._list(key):
            written = unicodedata.normalize("NFKC", _words(value, 80))
            digits = re.findall(r"-?\d{1,6}", written)
            numbers += map(int, digits if re.fullmatch(r"[\d\s,、#]*", written) else digits[:1])
        return numbers

    def flag(self, key: str, default: bool = False) -> bool:
        value = self.values.get(key)
        return default if value is None else normalize(str(value)).strip(".!。") in _YES

    def choice(self, key: str, choices: Iterable[Name], default: Name) -> Name:
        return closest(self.text(key), choices) or default

    def entries(self, key: str) -> list[Filled]:
        found = (value for value in self._list(key) if isinstance(value, dict))
        return [Filled(value, self.last_chance) for value in found]

    def _list(self, key: str) -> list[Any]:
        value = self.values.get(key)
        return value[:_MOST_ENTRIES] if isinstance(value, list) else [value]


def closest(given: str, names: Iterable[Name]) -> Name | None:
    """The name that is meant, in any letter case, with a number before it or a label after it."""
    known = {normalize(name): name for name in names if name}
    wanted = normalize(given)
    for guess in (wanted, _NUMBERING.sub("", wanted)):
        guess = guess.strip(" .。'\"*«»「」[]")
        heads = [guess[: mark.start()] for mark in _LABEL_MARK.finditer(guess)]
        for head in (guess, *reversed(heads)):
            for form in (head, head.removeprefix("the "), head.replace("-", " ")):
                if form in known:
                    return known[form]
    return None


def _words(value: object, limit: int) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    words = clean(str(value), limit)
    return "" if words.casefold() in _BLANKS or _PLACEHOLDER.fullmatch(words) else words

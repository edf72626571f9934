"""Typed, forgiving access to one TOML table. A bad value is noted, and reading goes on."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Any, TypeVar

from agentlife.worldmaps.check.problems import Problems, TooManyProblems
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.limits import MAX_ENTRIES, MAX_NAME, MAX_TEXT
from agentlife.worldmaps.model import POINT
from agentlife.worldmaps.names import Names
from agentlife.worldmaps.parse.toml_positions import KeyPath, plain_key
from agentlife.worldmaps.text import clean, normalize
from agentlife.worldmaps.times import parse_datetime, parse_time_of_day

T = TypeVar("T")
Choice = TypeVar("Choice", bound=str)

_FLAGS = {"true": True, "yes": True, "on": True, "1": True, "是": True}
_FLAGS |= {"false": False, "no": False, "off": False, "0": False, "否": False}
_LAST_YEAR = 9000


class Table:
    def __init__(self, values: dict[str, Any], path: KeyPath, problems: Problems) -> None:
        self.path = path
        self.problems = problems
        self._values = values
        self._spelling = {plain_key(key): key for key in values}
        self._asked: dict[str, None] = {}

    def __contains__(self, key: str) -> bool:
        return self.raw(key) is not None

    def raw(self, key: str) -> Any:
        self._asked[key] = None
        return self._values.get(self._spelling.get(key, key))

    def at(self, key: str) -> KeyPath:
        return (*self.path, self._spelling.get(key, key)) if key else self.path

    def error(self, key: str, message: str, mend: str = "") -> None:
        self.problems.error(self.at(key), message, mend)

    def warn(self, key: str, message: str, mend: str = "") -> None:
        self.problems.warn(self.at(key), message, mend)

    def require(self, *keys: str) -> None:
        for key in keys:
            value = self.raw(key)
            if value in (None, [], {}) or (isinstance(value, str) and not clean(value)):
                self.error(key, f"`{key}` is missing.", f"Add {key} = ... to {self._title()}.")

    def finish(self, top_level: Sequence[str] = ()) -> None:
        """Report the keys that nobody asked for."""
        for key in self._values:
            plain = plain_key(key)
            if self._spelling[plain] != key:
                message, mend = f"`{plain}` is given twice.", "Remove one."
            elif plain in self._asked:
                continue
            else:
                message = f"`{clean(key, 40)}` is not a key of {self._title()}."
                mend = Names("key", self._asked).suggest(plain[:MAX_NAME])
                if plain in top_level:
                    mend = "Move it above the first [table]."
            self.problems.error((*self.path, key), message, mend)

    def _title(self) -> str:
        return f"[{clean(str(self.path[0]), 40)}]" if self.path else "the top of a worldmap"

    def convert(self, key: str, convert: Callable[[Any], T], default: T) -> T:
        value = self.raw(key)
        try:
            return default if value is None else convert(value)
        except InputError as error:
            self.error(key, f"`{key}`: {error}")
            return default

    def text(self, key: str, default: str = "", limit: int = MAX_TEXT) -> str:
        return self.convert(key, lambda value: _text(value, limit), default)

    def name(self, key: str = "name", default: str = "") -> str:
        name = self.text(key, default, MAX_NAME)
        if name and not normalize(name):
            self.error(key, f'`{key}`: "{name}" is no name.', "Give it a letter or a digit.")
            return ""
        return name

    def texts(self, key: str, default: tuple[str, ...] = ()) -> tuple[str, ...]:
        def convert(value: Any) -> tuple[str, ...]:
            return tuple(filter(None, (_text(part, MAX_TEXT) for part in _listed(value))))

        return self.convert(key, convert, default)

    def integer(self, key: str, default: int, low: int, high: int) -> int:
        return self.convert(key, lambda value: _integer(value, low, high), default)

    def percent(self, key: str, default: int, high: int) -> int:
        """A factor such as 1.5, as a whole percentage."""
        return self.convert(key, lambda value: round(100 * _number(value, 0, high)), default)

    def rate(self, key: str, default: int, most: int) -> int:
        """A number such as -4.5, in thousandths."""
        return self.convert(key, lambda value: round(POINT * _number(value, -most, most)), default)

    def flag(self, key: str, default: bool = False) -> bool:
        return self.convert(key, _flag, default)

    def choice(self, key: str, choices: Sequence[Choice], default: Choice) -> Choice:
        return self.convert(key, lambda value: _choice(value, choices), default)

    def choices(self, key: str, choices: Sequence[Choice]) -> tuple[Choice, ...]:
        return self.convert(
            key, lambda value: tuple(_choice(v, choices) for v in _listed(value)), ()
        )

    def time_of_day(self, key: str) -> int | None:
        return self.convert(key, parse_time_of_day, None)

    def moment(
        self, key: str, after: datetime | None = None, first_day: datetime | None = None
    ) -> datetime | None:
        def convert(value: Any) -> datetime:
            moment = parse_datetime(value, after, first_day=first_day)
            if moment.year > _LAST_YEAR:
                raise InputError(f"the calendar ends with the year {_LAST_YEAR}.")
            return moment

        return self.convert(key, convert, None)

    def coordinates(self, key: str, shape: str, high: int = 1_000_000) -> list[tuple[int, ...]]:
        """One group of numbers in the given shape, such as "[x, y]", or a list of them."""

        def convert(value: Any) -> list[tuple[int, ...]]:
            nested = isinstance(value, list) and all(isinstance(part, list) for part in value)
            groups = value if nested else [value]
            if any(not isinstance(g, list) or len(g) != shape.count(",") + 1 for g in groups):
                raise InputError(f"write it as {shape}, or as a list of those.")
            return [tuple(_integer(part, 0, high) for part in group) for group in groups]

        return self.convert(key, convert, [])

    def reference(self, key: str, names: Names, otherwise: str = "") -> str:
        """The declared name that the value refers to, or ""."""
        return self.resolve(key, self.name(key), names, otherwise)

    def resolve(self, key: str, typed: str, names: Names, otherwise: str = "") -> str:
        found = names.find(typed)
        if typed and not found:
            typed = clean(typed, MAX_NAME)
            message = f'`{key}`: there is no {names.noun} called "{typed}".'
            self.error(key, message, names.suggest(typed, otherwise))
        return found

    def numbers(self, key: str, low: int, high: int) -> dict[str, int]:
        """A table of whole numbers, whose keys are the user's own."""
        table = self.table(key)
        self._refuse_past(MAX_ENTRIES, len(table._values), key)
        numbers = {name: table.integer(name, 0, low, high) for name in table._spelling}
        table.finish()
        return numbers

    def table(self, key: str, short: str = "") -> Table:
        return self._child(self.raw(key), self.at(key), short if key in self else "")

    def tables(self, key: str, limit: int = MAX_ENTRIES, short: str = "") -> list[Table]:
        """A list of tables. With `short`, a plain value stands for a table of that one key."""
        value = self.raw(key)
        if not isinstance(value, list):
            return [] if value is None else [self._child(value, self.at(key), short)]
        self._refuse_past(limit, len(value), key)
        return [self._child(part, (*self.at(key), n), short) for n, part in enumerate(value)]

    def entries(self, short: str = "") -> Iterator[tuple[str, Table]]:
        """Each key of a table whose keys are the user's own, with the table under it."""
        self._refuse_past(MAX_ENTRIES, len(self._values), "")
        for key, value in self._values.items():
            yield key, self._child(value, (*self.path, key), short)

    def _refuse_past(self, limit: int, count: int, key: str) -> None:
        if count > limit:
            message = f"There are {count:,} {key or 'entries'}, and the limit is {limit:,}."
            self.error(key, message, "Remove some.")
            raise TooManyProblems

    def _child(self, value: Any, path: KeyPath, short: str) -> Table:
        if short and not isinstance(value, dict):
            value = {short: value}
        if value is not None and not isinstance(value, dict):
            key = clean(next(part for part in reversed(path) if isinstance(part, str)), 40)
            self.problems.error(path, f"`{key}` takes tables.", "Write { key = value, ... }.")
            return Table({}, path, Problems())  # what it lacks is no further news
        return Table(value or {}, path, self.problems)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _text(value: Any, limit: int) -> str:
    if isinstance(value, list) and limit > MAX_NAME and all(isinstance(v, str) for v in value):
        value = ", ".join(value)
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InputError("this must be text in quotes.")
    text = unicodedata.normalize("NFC", clean(_shown(value)))
    if len(text) > limit:
        raise InputError(f"this has {len(text):,} characters, and the limit is {limit:,}.")
    return text


def _shown(value: Any) -> str:
    if isinstance(value, list | dict) or (isinstance(value, int) and value.bit_length() > 200):
        return "this"
    return str(value)


def _number(value: Any, low: int, high: int) -> float:
    text = normalize(clean(_shown(value), 40)).replace("\u2212", "-")
    if (
        not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", text)
        or not low <= float(text) <= high
    ):
        raise InputError(f"{text or 'this'} is not a number from {low:,} to {high:,}.")
    return float(text)


def _integer(value: Any, low: int, high: int) -> int:
    if type(value) is int and low <= value <= high:
        return value
    number = _number(value, low, high)
    if not number.is_integer():
        raise InputError(f"{number:g} is not a whole number.")
    return int(number)


def _flag(value: Any) -> bool:
    flag = _FLAGS.get(normalize(clean(_shown(value), 40)))
    if flag is None:
        raise InputError("this must be true or false.")
    return flag


def _choice(value: Any, choices: Sequence[Choice]) -> Choice:
    typed = _text(value, MAX_NAME)
    for choice in choices:
        if normalize(choice) == normalize(typed):
            return choice
    raise InputError(f'"{typed}" is not one of {", ".join(choices)}.')

"""The form of a survey's answer: a number on a scale, or one of some choices."""

import re
import sys
from collections.abc import Sequence

from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import Record
from agentlife.worldmaps.text import clean, normalize

Value = int | str | None  # None is "don't know"

_SCALE = re.compile(r"\[?([-+]?\d{1,9}) ?(?:[-–—~,:、]|\.\.|to|到|至) ?([-+]?\d{1,9})\]?")
_FIGURE = re.compile(r"\d{1,9}")
_MOST_CHOICES, _LONGEST_CHOICE = 30, 100


class AnswerForm(Record):
    """`about` is the id of the claim, or the name of the attribute, that is being asked about."""

    scale: tuple[int, int] | None = None
    choices: tuple[str, ...] = ()
    about: str = ""

    def __str__(self) -> str:
        if self.scale:
            return f"a whole number from {self.scale[0]} to {self.scale[1]}"
        return f"one of {', '.join(self.choices)}"

    @property
    def bands(self) -> dict[str, range]:
        """What each choice spans, if they are like "under 18", "18-64" and "65+"."""
        found = [
            [int(n) for n in _FIGURE.findall(normalize(choice).replace(",", ""))]
            for choice in self.choices
        ]
        if not (all(0 < len(each) < 3 for each in found) and any(len(each) == 2 for each in found)):
            return {}
        lows, highs = [each[0] for each in found], [each[-1] + 1 for each in found]
        if len(found[0]) == 1:
            lows[0], highs[0] = 0, lows[1]
        if len(found[-1]) == 1:
            lows[-1], highs[-1] = highs[-2], sys.maxsize
        return dict(zip(self.choices, map(range, lows, highs), strict=True))

    def value_in(self, text: str) -> Value:
        """The number or the choice that a text is, or starts with."""
        folded = normalize(text)
        if self.scale:
            found = re.match(r"[-+]?\d{1,9}(?!\d|\.\d*[1-9])", folded)
            return (
                int(found[0]) if found and self.scale[0] <= int(found[0]) <= self.scale[1] else None
            )
        for choice in sorted(self.choices, key=len, reverse=True):
            if re.match(rf"{re.escape(normalize(choice))}(?![ -]?\w)", folded):
                return choice
        return None


def read_form(scale: object = None, choices: object = None, about: str = "") -> AnswerForm | None:
    """From what a user typed: `1-5` or a pair, and `A,B` or a list. Raises InputError."""
    if scale is not None and choices is not None:
        raise InputError("A question takes a scale or choices, not both.")
    if scale is not None:
        return AnswerForm(scale=_scale(scale), about=clean(about))
    if choices is not None:
        return AnswerForm(choices=_choices(choices), about=clean(about))
    if about:
        raise InputError("`about` goes with a scale or with choices.")
    return None


def _scale(typed: object) -> tuple[int, int]:
    text = "-".join(map(str, typed)) if isinstance(typed, list | tuple) else str(typed)
    found = _SCALE.fullmatch(normalize(text[:100]).replace("−", "-"))
    if not found or int(found[1]) >= int(found[2]):
        raise InputError(
            f'"{clean(text, 40)}" is no scale. Give two whole numbers, the lower first, like 1-5.'
        )
    return int(found[1]), int(found[2])


def _choices(typed: object) -> tuple[str, ...]:
    parts = re.split("[,，、]", typed) if isinstance(typed, str) else typed
    given = [clean(str(part)) for part in parts] if isinstance(parts, Sequence) else []
    choices = tuple(filter(None, given))
    if not 2 <= len({*map(normalize, choices)}) == len(choices) <= _MOST_CHOICES:
        raise InputError(f"Give from 2 to {_MOST_CHOICES} different choices, like yes,no.")
    if max(map(len, choices)) > _LONGEST_CHOICE:
        raise InputError(f"A choice has up to {_LONGEST_CHOICE} characters.")
    return choices

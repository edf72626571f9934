"""The marks that stand for times and days once a language's rules have found them."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

Half = Literal["", "am", "pm", "late", "24"]

EVERY_DAY = tuple(range(7))
WEEKDAYS, WEEKEND = EVERY_DAY[:5], EVERY_DAY[5:]
UNTIL, BREAK = "⇥", "¦"
TIME = r"⟨[^⟩]*⟩"
DAYS = r"⟦[^⟧]*⟧"
ANY = re.compile(rf"{TIME}|{DAYS}|⟪\d+⟫|⟬\d+⟭|{UNTIL}")
RESERVED = re.compile("[⟨⟩⟦⟧⟪⟫⟬⟭⇥¦]")


class Time(NamedTuple):
    """A time as it was written. With no `half`, it may be morning or evening."""

    hour: int
    minute: int
    half: Half

    def readings(self) -> tuple[int, ...]:
        """The minutes after midnight that it can mean, the earlier first."""
        early = self.hour % 12 * 60 + self.minute
        if self.half == "24" or not 0 < self.hour <= 12:
            return (self.hour % 24 * 60 + self.minute,)
        if self.half == "late":
            return (early if self.hour % 12 < 5 else early + 720,)
        return {"am": (early,), "pm": (early + 720,)}.get(self.half, (early, early + 720))


def time(hour: int, minute: int = 0, half: Half = "") -> str:
    return f"⟨{hour}/{minute}/{half}⟩"


def days(numbers: Iterable[int]) -> str:
    return f"⟦{''.join(map(str, numbers))}⟧"


def days_between(first: int, last: int) -> str:
    return days(day % 7 for day in range(first, first + (last - first) % 7 + 1))


def excepted(text: str) -> str:
    """The marks of days in a text, as days that are left out."""
    return "".join(re.findall(DAYS, text)).replace("⟦", "⟦-")


def length(minutes: int) -> str:
    return f"⟪{minutes}⟫"


def part_of_day(hour: int) -> str:
    return f"⟬{hour}⟭"

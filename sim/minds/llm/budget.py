"""A cap on spending, in money or in tokens."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, Self

_FORM = re.compile(
    r"(?P<sign>\$|usd)?(?P<number>\d{1,12}(?:\.\d{0,6})?|\.\d{1,6})(?P<scale>[km万]?)"
    r"(?P<unit>\$|usd|dollars?|美元|tokens?|tok|t)?"
)
_SCALES = {"": 1, "k": 1_000, "万": 10_000, "m": 1_000_000}
_EXAMPLES = "write it like $5, 500k tokens or unlimited"


@dataclass(frozen=True)
class Budget:
    """`amount` is in microdollars or in tokens."""

    unit: Literal["money", "tokens", "unlimited"]
    amount: int = 0

    @classmethod
    def parse(cls, text: str) -> Self:
        """A bare number means dollars if it is small or has a point, and tokens from 1,000 up."""
        bare = re.sub(r"\s|[,_](?=\d{3})", "", unicodedata.normalize("NFKC", text).casefold())
        if bare in ("unlimited", "none", "off"):
            return cls("unlimited")
        match = _FORM.fullmatch(bare)
        if not match or (match["sign"] and (match["unit"] or "").startswith("t")):
            raise ValueError(f"{text[:40]!r} is not a budget: {_EXAMPLES}")
        number = Decimal(match["number"]) * _SCALES[match["scale"]]
        if unit := match["sign"] or match["unit"]:
            in_tokens = unit.startswith("t")
        elif 100 <= number < 1000:
            raise ValueError(f"a budget of {text} could be dollars or tokens: {_EXAMPLES}")
        else:
            in_tokens = number >= 1000 and (bool(match["scale"]) or "." not in bare)
        return cls("tokens", int(number)) if in_tokens else cls("money", int(number * 1_000_000))

    def exactly(self) -> str:
        """Text that parses back to this budget."""
        if self.unit == "money":
            return f"${Decimal(self.amount) / 1_000_000:f}"
        return f"{self.amount} tokens" if self.unit == "tokens" else "unlimited"

    def __str__(self) -> str:
        if self.unit == "money":
            return money(self.amount)
        return f"{count(self.amount)} tokens" if self.unit == "tokens" else "unlimited"


def money(microdollars: int) -> str:
    """In cents, or to two figures where that is finer: $2.00, $0.039, $0.0025."""
    places = 2 + (microdollars < 100_000) + (microdollars < 10_000)
    whole, _, fraction = f"{microdollars / 1_000_000:,.{places}f}".partition(".")
    return f"${whole}.{fraction.rstrip('0'):0<2}"


def count(number: int) -> str:
    """950, 12.3k, 4M."""
    for size, suffix in ((1_000_000, "M"), (1_000, "k")):
        if number >= size:
            return f"{number / size:.1f}".removesuffix(".0") + suffix
    return str(number)

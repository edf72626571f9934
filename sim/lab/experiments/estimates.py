"""Means with Student's 95% intervals, and paired tests."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean, stdev

from msgspec import Struct

_PLACES = 6


class Estimate(Struct, frozen=True):
    """One value has no interval. `p` is for differences, and `holm` is `p` after correction."""

    n: int
    mean: float
    low: float | None = None
    high: float | None = None
    p: float | None = None
    holm: float | None = None

    @property
    def stars(self) -> str:
        return "*" * sum(p is not None and p < 0.05 for p in (self.p, self.holm))


def estimate(values: Sequence[float], *, tested: bool = False) -> Estimate | None:
    """If `tested`, with the two-sided p of a true mean of zero."""
    from scipy.special import stdtr, stdtrit

    if len(values) < 2:
        return Estimate(1, values[0]) if values else None
    n, mean = len(values), fmean(values)
    error = stdev(values) / sqrt(n) if round(max(values) - min(values), _PLACES - 1) else 0
    reach = float(stdtrit(n - 1, 0.975)) * error
    # With no spread, t is undefined: take the sign test, which cannot claim much from few pairs.
    p = 2 * float(stdtr(n - 1, -abs(mean) / error)) if error else 0.5 ** (n - 1) if mean else 1.0
    mean, low, high = (round(x, _PLACES) for x in (mean, mean - reach, mean + reach))
    return Estimate(n, mean, low, high, p if tested else None)


def holm(ps: Sequence[float]) -> list[float]:
    """p-values corrected for there being this many."""
    corrected, floor = [1.0] * len(ps), 0.0
    for rank, index in enumerate(sorted(range(len(ps)), key=ps.__getitem__)):
        corrected[index] = floor = max(floor, min(1.0, (len(ps) - rank) * ps[index]))
    return corrected

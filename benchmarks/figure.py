"""One measured figure, beside its baseline from the same run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    what: str
    measured: str
    target: str = ""
    baseline: str = ""
    met: bool | None = None

"""One measured figure, beside its baseline from the same run."""

import importlib
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    what: str
    measured: str
    target: str = ""
    baseline: str = ""
    met: bool | None = None


def report(topic: str, quick: bool) -> None:
    """Print a topic's figures as rows of a Markdown table."""
    for figure in importlib.import_module(f"benchmarks.{topic}").measure(quick):
        met = {True: "yes", False: "no", None: ""}[figure.met]
        cells = (figure.what, figure.measured, figure.baseline, figure.target, met)
        print("| " + " | ".join(cells) + " |", flush=True)

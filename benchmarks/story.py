"""How long the recap of a month of `town` takes to open."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from agentlife.sim import api
from agentlife.sim.history.journal import Journal
from agentlife.sim.service.story import recap_of
from agentlife.sim.story.cache import FILE_NAME
from benchmarks.figure import Figure

_TRIES = 5


def measure(quick: bool) -> Iterator[Figure]:
    days = 2 if quick else 30
    with tempfile.TemporaryDirectory() as root:
        folder = Path(root, "town")
        with api.load("town", run_dir=folder, model="builtin", embeddings="lexical") as world:
            world.step(days=days)
        yield from figures(folder, days)


def figures(folder: Path, days: int) -> Iterator[Figure]:
    opening = max(_opening(folder) for _ in range(_TRIES))
    command = max(_command(folder) for _ in range(_TRIES))
    (folder / FILE_NAME).unlink()
    yield Figure(
        f"Opening the recap of {days} days of `town`, slowest of {_TRIES}",
        f"{opening:.2f} s",
        "under 1 s",
        f"{_opening(folder):.1f} s with no cache",
        opening < 1,
    )
    yield Figure(
        f"`story` on that run, with the start of Python, slowest of {_TRIES}",
        f"{command:.2f} s",
    )


def _opening(folder: Path) -> float:
    began = time.perf_counter()
    with Journal.open(folder, readonly=True) as journal:
        if not recap_of(journal).passages:
            raise RuntimeError("The recap is empty.")
    return time.perf_counter() - began


def _command(folder: Path) -> float:
    began = time.perf_counter()
    argv = [sys.executable, "-P", "-m", "agentlife.tui.cli", "story", str(folder)]
    subprocess.run(argv, check=True, capture_output=True)
    return time.perf_counter() - began

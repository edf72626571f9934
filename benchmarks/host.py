"""The imports and resident memory of the real command on a pseudo-terminal."""

import os
import subprocess
import time
from collections.abc import Iterator

import psutil

from agentlife.sim.runs.lock import holder
from agentlife.sim.runs.registry import current_run
from benchmarks.figure import Figure
from benchmarks.screen import watching
from tests.support.hosts import COMMAND, state_of
from tests.support.model_server import ModelServer

HEAVY = {"torch", "litellm", "lancedb"}


def measure(quick: bool) -> Iterator[Figure]:
    yield imports()
    yield from memory(hours=2 if quick else 24, everything=not quick)


def imports() -> Figure:
    found: set[str] = set()
    times = []
    for args in (("--help",), ("runs",), ("check", "town")):
        variables = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
        began = time.perf_counter()
        done = subprocess.run([*COMMAND, *args], env=variables, capture_output=True, check=True)
        times.append(f"{time.perf_counter() - began:.2f} s")
        found |= {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    heavy = ", ".join(sorted(found & HEAVY))
    return Figure(
        "`--help`, `runs`, `check`: imports of torch, litellm or lancedb",
        f"{heavy or 'none'} ({', '.join(times)})",
        "none",
        met=not heavy,
    )


def memory(hours: int, everything: bool) -> Iterator[Figure]:
    def resident(*flags: str) -> tuple[float, float]:
        with watching("town", "--speed", "full", *flags) as screen:
            _run_past(hours * 360)
            viewer = psutil.Process(screen.process.pid)
            host = viewer.children(recursive=True)
            return viewer.memory_info().rss / 1e6, sum(p.memory_info().rss for p in host) / 1e6

    def figure(what: str, megabytes: float, target: int) -> Figure:
        what = f"Resident memory, `town` after {hours} h: {what}"
        return Figure(what, f"{megabytes:.0f} MB", f"{target} MB", met=megabytes <= target)

    viewer, host = resident("--embeddings", "lexical")
    yield figure("viewer", viewer, 150)
    yield figure("host, lexical embeddings", host, 500)
    if everything:
        with ModelServer() as server:
            _, host = resident("--model", server.model, "--api-base", server.url)
        yield figure("host and its worker, with litellm, torch and LanceDB", host, 1600)


def _run_past(tick: int) -> None:
    folder = current_run()
    assert folder
    while state_of(folder)["tick"] < tick:
        if not holder(folder):
            raise RuntimeError("The host stopped.")
        time.sleep(1)

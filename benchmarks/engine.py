"""Headless speed with the built-in mind: the first day of `town`, and the thirtieth."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import psutil

from agentlife.sim.runs.open import open_run
from agentlife.sim.runs.options import Options
from agentlife.sim.runs.run import Run
from agentlife.worldmaps.loader import load_world
from agentlife.worldmaps.model import World
from benchmarks.figure import Figure

RELEASE = "99cfab2"
_FIRST_DAY = """
from benchmarks.engine import day, load_world, start
with start(load_world("town"), "lexical") as run:
    print(day(run))
"""


def measure(quick: bool) -> Iterator[Figure]:
    town = load_world("town")
    days = 3 if quick else 30
    with start(town, "lexical") as run:
        first = day(run)
        yield Figure(
            "One day of `town`, lexical embeddings", f"{first:.1f} s", "10 s", met=first <= 10
        )
        now, then = _first_days(1 if quick else 5)
        ratio, times = now / then, f"{now:.2f} s against {then:.2f} s"
        yield Figure(f"The same ÷ {RELEASE}", f"{ratio:.2f}×", "1.5×", times, ratio <= 1.5)
        resident, remembered = _resident(), _memories(run)
        last = [day(run) for _ in range(days - 1)][-1]
        yield Figure(
            f"Day {days} of `town`", f"{last:.1f} s", "15 s", f"day 1: {first:.1f} s", last <= 15
        )
        each = (_resident() - resident) / (_memories(run) - remembered)
        yield Figure(f"Growth of resident memory up to day {days}", f"{each:,.0f} bytes a memory")


def _first_days(rounds: int) -> tuple[float, float]:
    """Median seconds for the first lexical day, now and by the release's own code and `town`."""
    root = Path(__file__).parents[1]
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=root)
    with tempfile.TemporaryDirectory() as folder:
        package = Path(folder, "agentlife")
        package.mkdir()
        subprocess.run(["tar", "-x", "-C", package], input=archive, check=True)

        def seconds(tree: Path, **variables: str) -> float:
            environment = os.environ | variables | {"XDG_DATA_HOME": f"{folder}/data"}
            command = [sys.executable, "-c", _FIRST_DAY]
            return float(subprocess.check_output(command, cwd=tree, env=environment))

        pairs = [(seconds(root), seconds(package, PYTHONPATH=folder)) for _ in range(rounds)]
    return median(now for now, _ in pairs), median(then for _, then in pairs)


def start(world: World, embeddings: str | None) -> Run:
    run = open_run(world, Options(seed=1, embeddings=embeddings), listed=False)
    run.embedder.wait()
    return run


def day(run: Run) -> float:
    simulation, began = run.simulation, time.perf_counter()
    for _ in range(24):
        for _ in range(simulation.state.clock.ticks(60)):
            simulation.step()
        simulation.commit()
    return time.perf_counter() - began


def _memories(run: Run) -> int:
    return sum(agent.memory_count for agent in run.simulation.state.agents.values())


def _resident() -> int:
    return psutil.Process().memory_info().rss

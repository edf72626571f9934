"""Headless speed with the built-in mind: the first day of `town`, and the thirtieth."""

import time
from collections.abc import Iterator

import psutil

from agentlife.sim.runs.open import open_run
from agentlife.sim.runs.options import Options
from agentlife.sim.runs.run import Run
from agentlife.worldmaps.loader import load_world
from agentlife.worldmaps.model import World
from benchmarks.figure import Figure


def measure(quick: bool) -> Iterator[Figure]:
    town = load_world("town")
    days = 3 if quick else 30
    with start(town, "lexical") as run:
        first = day(run)
        yield Figure(
            "One day of `town`, lexical embeddings", f"{first:.1f} s", "10 s", met=first <= 10
        )
        resident, remembered = _resident(), _memories(run)
        last = [day(run) for _ in range(days - 1)][-1]
        yield Figure(
            f"Day {days} of `town`", f"{last:.1f} s", "15 s", f"day 1: {first:.1f} s", last <= 15
        )
        each = (_resident() - resident) / (_memories(run) - remembered)
        yield Figure(f"Growth of resident memory up to day {days}", f"{each:,.0f} bytes a memory")
    with start(town, None) as run:
        seconds = day(run)
        what = f"One day of `town`, {run.embedder.name.rpartition('/')[2]}"
        yield Figure(what, f"{seconds:.1f} s", "45 s", f"lexical: {first:.1f} s", seconds <= 45)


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

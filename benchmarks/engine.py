"""Headless speed with the built-in mind: a day of `town`, day 30, and towns side by side."""

import math
import time
from collections.abc import Iterator

import psutil
from msgspec.structs import replace

from agentlife.sim.runs.opening import open_run
from agentlife.sim.runs.options import Options
from agentlife.sim.runs.run import Run
from agentlife.worldmaps.loader import load_world
from agentlife.worldmaps.model import Character, World
from benchmarks.figure import Figure


def measure(quick: bool) -> Iterator[Figure]:
    town = load_world("town")
    days = 3 if quick else 30
    with _start(town, "lexical") as run:
        first = _day(run)
        yield Figure(
            "One day of `town`, lexical embeddings", f"{first:.1f} s", "10 s", met=first <= 10
        )
        resident, remembered = _resident(), _memories(run)
        last = [_day(run) for _ in range(days - 1)][-1]
        yield Figure(
            f"Day {days} of `town`", f"{last:.1f} s", "15 s", f"day 1: {first:.1f} s", last <= 15
        )
        each = (_resident() - resident) / (_memories(run) - remembered)
        yield Figure(f"Growth of resident memory up to day {days}", f"{each:,.0f} bytes a memory")
    with _start(town, None) as run:
        seconds = _day(run)
        what = f"One day of `town`, {run.embedder.name.rpartition('/')[2]}"
        yield Figure(what, f"{seconds:.1f} s", "45 s", f"lexical: {first:.1f} s", seconds <= 45)
    with _start(towns(town, 10), "lexical") as run:
        seconds = _day(run)
        baseline = f"25 agents: {first:.1f} s"
        measured = f"{seconds:.0f} s, {seconds / first:.1f}×"
        yield Figure("One day of 250 agents", measured, "12×", baseline, seconds <= 12 * first)
    if not quick:
        with _start(towns(town, 40), "lexical") as run:
            yield Figure("One day of 1,000 agents", f"{_day(run):.0f} s", "finishes", met=True)


def towns(town: World, count: int) -> World:
    """Copies of a town laid edge to edge, so that the density stays the same."""
    across, width, height = math.isqrt(count), len(town.plan[0]), len(town.plan)
    copies = [_copy(town, n, n % across * width, n // across * height) for n in range(count)]
    plan = [row * across for _ in range(-(-count // across)) for row in town.plan]
    parts = ("places", "objects", "items", "characters", "occasions")
    joined = {part: tuple(x for copy in copies for x in getattr(copy, part)) for part in parts}
    return replace(town, plan=tuple(plan), events=(), procedures=(), **joined)


def _copy(town: World, number: int, left: int, top: int) -> World:
    def named(name: str) -> str:
        return f"{name} {number}" if name and number else name

    def shifted(tiles: tuple[tuple[int, ...], ...]) -> tuple[tuple[int, ...], ...]:
        return tuple((x + left, y + top, *size) for x, y, *size in tiles)

    def renamed(record, *fields: str, **others):
        return replace(record, **{f: named(getattr(record, f)) for f in fields}, **others)

    def moved(person: Character) -> Character:
        ties = {named(other): view for other, view in person.relationships.items()}
        fields = "name", "home", "works_at", "starts_in"
        return renamed(person, *fields, relationships=ties, starts_at=None)

    return replace(
        town,
        places=[renamed(p, "name", "inside", rects=shifted(p.rects)) for p in town.places],
        objects=[
            renamed(t, "id", "place", "owner", tiles=shifted(t.tiles), use_from=shifted(t.use_from))
            for t in town.objects
        ],
        items=[renamed(item, "name", "holder", "place", "hidden_by") for item in town.items],
        characters=[moved(person) for person in town.characters],
        occasions=[renamed(occasion, "name", "host", "place") for occasion in town.occasions],
    )


def _start(world: World, embeddings: str | None) -> Run:
    run = open_run(world, Options(seed=1, embeddings=embeddings), listed=False)
    run.embedder.wait()
    return run


def _day(run: Run) -> float:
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

"""How the time for a day grows with the number of agents, at the same density."""

import math
from collections.abc import Iterator

from msgspec.structs import replace

from agentlife.worldmaps.loader import load_world
from agentlife.worldmaps.model import Character, World
from benchmarks.engine import day, start
from benchmarks.figure import Figure


def measure(quick: bool) -> Iterator[Figure]:
    town = load_world("town")

    def seconds(count: int) -> float:
        with start(towns(town, count), "lexical") as run:
            return day(run)

    # The first day in a process also fills caches, and would flatter the ratio.
    _, before, many, after = seconds(1), seconds(1), seconds(10), seconds(1)
    few = (before + after) / 2
    measured, baseline = f"{many:.0f} s, {many / few:.1f}×", f"25 agents: {few:.1f} s"
    yield Figure("One day of 250 agents", measured, "12×", baseline, many <= 12 * few)
    if not quick:
        yield Figure("One day of 1,000 agents", f"{seconds(40):.0f} s", "finishes", met=True)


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

"""How often the built-in mind repeats a thought, over two weeks of one person's life."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from agentlife.sim import api
from benchmarks.figure import Figure

_TARGET = 0.55


def measure(quick: bool) -> Iterator[Figure]:
    days = 3 if quick else 14
    runs = [shown("studio", days, seed) for seed in range(1 if quick else 5)]
    shares = [len(set(thoughts)) / len(thoughts) for thoughts in runs]
    measured = f"{sum(shares) / len(shares):.0%}, from {min(shares):.0%} to {max(shares):.0%}"
    what = f"Distinct thoughts in {days} days of `studio`, seeds: {len(runs)}"
    yield Figure(what, measured, f"{_TARGET:.0%}", met=min(shares) >= _TARGET)
    yield Figure("Thoughts shown a day", f"{sum(map(len, runs)) / len(runs) / days:.1f}")


def shown(world: str, days: int, seed: int) -> list[str]:
    """Each new thought on the resident's card, less its numbers, so that they tell none apart."""
    with (
        TemporaryDirectory() as root,
        api.load(
            world, seed=seed, run_dir=Path(root, "run"), model="builtin", embeddings="lexical"
        ) as run,
    ):
        run.step(days=days)
        events = list(run.events("thought", "action_started"))
        thoughts = (event["thought"] for event in events if event["agent"] == events[0]["agent"])
        return [re.sub(r"\d+", "", text) for text, _ in groupby(filter(None, thoughts))]

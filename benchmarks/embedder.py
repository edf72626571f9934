"""The default embedder: what it costs in a day of `town`, and what its precision does to recall."""

import os
import statistics
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from agentlife.sim.history.journal import Journal
from agentlife.sim.history.replay import state_at, streams_at
from agentlife.sim.memory.embeddings import default_model, open_embeddings
from agentlife.sim.runs.open import open_run
from agentlife.sim.runs.options import Options
from benchmarks.figure import Figure

_TOP = 10


def measure(quick: bool) -> Iterator[Figure]:
    hours = 4 if quick else 24
    with TemporaryDirectory() as home:
        # The first run on a machine also embeds the built-in mind's examples, and keeps them.
        first = _seconds(Path(home, "first"), default_model("en"), 1)
        _seconds(Path(home, "first lexical"), "lexical", 1)
        yield Figure("The first hour ever with the default embedder", f"{first:.1f} s")
        lexical = _seconds(Path(home, "lexical"), "lexical", hours)
        default = _seconds(Path(home, "default"), default_model("en"), hours)
        yield Figure(
            f"{hours} hours of `town` with the default embedder, start-up aside",
            f"{default:.1f} s ({default / lexical:.1f}×)",
            "at most 3× for a day",
            f"{lexical:.1f} s with the lexical one",
            None if quick else default <= 3 * lexical,
        )
        yield agreement(Path(home, "default"))


def agreement(folder: Path) -> Figure:
    """Everyone recalls by the name of each of ten places, with the run's vectors and in float32."""
    with patch.dict(os.environ, AGENTLIFE_PRECISION="float32"):
        exact = open_embeddings(None)
    with (
        closing(exact),
        closing(open_embeddings(None, "en", folder)) as usual,
        Journal.open(folder, readonly=True) as journal,
    ):
        state = state_at(journal, journal.tick)
        sides = [streams_at(journal, journal.tick, embeddings) for embeddings in (exact, usual)]
        shared = []
        for name in state.agents:
            for place in list(state.places)[:10]:
                query = f"What happened at {place}?"
                one, other = ({m.id for m, _ in s.view(name).recall(query, _TOP)} for s in sides)
                shared.append(_TOP * len(one & other) / len(one))
    mean = statistics.mean(shared)
    return Figure(
        f"Recall's top {_TOP} against float32, mean of {len(shared)} recalls",
        f"{mean:.2f} the same; {min(shared):.0f} at worst",
        "at least 9",
        met=mean >= 9,
    )


def _seconds(folder: Path, embeddings: str, hours: int) -> float:
    options = Options(seed=1, run_dir=str(folder), embeddings=embeddings, no_web=True)
    with open_run("town", options, listed=False) as run:
        run.embedder.wait()
        began = time.perf_counter()
        run.advance(run.simulation.state.clock.ticks(60 * hours))
        return time.perf_counter() - began

"""A month of `town`: the size of its journal, and how long it takes to go anywhere in it."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

from agentlife.sim.history.fork import fork
from agentlife.sim.history.journal import FILE_NAME, Journal
from agentlife.sim.history.replay import state_at
from agentlife.sim.history.verify import verify
from agentlife.sim.memory.embeddings import VECTORS_FOLDER, open_embeddings
from agentlife.sim.memory.stream import Streams
from agentlife.sim.protocol.frame_builder import frame_of
from agentlife.sim.runs.open import open_run
from agentlife.sim.runs.options import Options
from agentlife.sim.runs.run import Run
from agentlife.sim.service.log import FIRST_LINES, lines_between
from agentlife.sim.world.events import Remembered, encode_event
from benchmarks.figure import Figure

_SEEKS = 100
_DAY_MINUTES = 24 * 60


def measure(quick: bool) -> Iterator[Figure]:
    days = 2 if quick else 30
    with tempfile.TemporaryDirectory() as root:
        with _lived("studio", days, Path(root, "studio")) as run:
            pass
        yield _size("studio", run.folder, 1, days)
        with _lived("town", days, Path(root, "town")) as run:
            yield _seeking(run.journal, run.streams, days)
        agents = len(run.simulation.state.agents)
        yield _size("town", run.folder, agents, days)
        with Journal.open(run.folder, readonly=True) as journal:
            yield _vectors(journal, Path(root, VECTORS_FOLDER), agents * days)
            began = time.perf_counter()
            fork(journal, journal.tick - 100, Path(root, "fork")).close()
            yield Figure(f"Forking {days} days of `town`", f"{time.perf_counter() - began:.2f} s")
            began = time.perf_counter()
            verdict = verify(journal)
            yield Figure(
                f"Verifying {days} days of `town`",
                f"{time.perf_counter() - began:.1f} s for {verdict.events:,} events",
                "sound",
                met=verdict.sound,
            )


def _lived(world: str, days: int, folder: Path) -> Run:
    options = Options(
        run_dir=str(folder), embeddings="lexical", no_web=True, model={"name": "builtin"}
    )
    run = open_run(world, options, listed=False)
    for tick in range(run.simulation.state.clock.ticks(days * _DAY_MINUTES)):
        run.simulation.step()
        if tick % 50 == 0:
            run.simulation.commit()
    run.simulation.commit()
    return run


def _seeking(journal: Journal, streams: Streams, days: int) -> Figure:
    """All that the host does to show a moment: its state, frame and log, and someone's memories."""
    dice, times = Random(0), []
    for tick in [journal.tick - 1, *(dice.randint(0, journal.tick) for _ in range(_SEEKS))]:
        began = time.perf_counter()
        frame = frame_of(state_at(journal, tick))
        lines_between(journal, 0, journal.seq_at(tick), FIRST_LINES)
        streams.view(dice.choice(list(frame.agents)), tick)
        times.append(time.perf_counter() - began)
    began = time.perf_counter()
    count = sum(1 for _ in journal.events())
    return Figure(
        f"Seeking in {days} days of `town`, slowest of {len(times)}",
        f"{max(times) * 1000:.0f} ms (median {statistics.median(times) * 1000:.0f} ms)",
        "under 200 ms",
        f"{time.perf_counter() - began:.1f} s to read all {count:,} events",
        max(times) < 0.2,
    )


def _size(world: str, folder: Path, agents: int, days: int) -> Figure:
    size = sum(file.stat().st_size for file in folder.glob(f"{FILE_NAME}*")) / agents / days
    with Journal.open(folder, readonly=True) as journal:
        raw = sum(len(encode_event(event)) for _, event in journal.events()) / agents / days
    return Figure(
        f"Journal with snapshots, {days} days of `{world}`, per agent-day",
        f"{size / 1000:.0f} kB",
        "under 250 kB",
        f"{raw / 1000:.0f} kB for the events alone as JSON",
        size < 250_000,
    )


def _vectors(journal: Journal, folder: Path, agent_days: int) -> Figure:
    """The default models have as many dimensions as the lexical vectors that are stored here."""
    from agentlife.sim.memory.store import VectorStore

    events = journal.events(kinds=[Remembered])
    texts = list({e.memory.text: None for _, e in events if isinstance(e, Remembered)})
    vectors = open_embeddings("lexical").vectors(texts).astype("float16")
    store = VectorStore(folder, "benchmark", vectors.shape[1])
    store.add(dict(zip(texts, map(bytes, vectors), strict=True)))
    store.compact()
    store.close()
    size = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
    return Figure(
        "Vectors of that run's memories in LanceDB (384 dimensions), per agent-day",
        f"{size / agent_days / 1000:.0f} kB ({len(texts):,} distinct texts in all)",
    )

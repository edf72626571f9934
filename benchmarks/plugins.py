"""What the plugins cost, whether a dead feed slows the world, and how well taste shows."""

import os
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from agentlife.sim.memory.embeddings import default_model
from agentlife.sim.runs.open import open_run
from agentlife.sim.runs.options import Options
from agentlife.sim.world.events import ToolUsed
from benchmarks.figure import Figure
from tests.plugins.tastes import READERS, flat_share, mixed_feed, stories
from tests.support.web import HANG_UP, StandIn

_DAY = 8640
_LOADING = """
import time
import agentlife.sim.engine.engine
began = time.process_time()
from agentlife.sim.extend.manager import PluginManager
PluginManager(no_web=True)
print(time.process_time() - began)
"""


def measure(quick: bool) -> Iterator[Figure]:
    loading = subprocess.run(
        [sys.executable, "-P", "-c", _LOADING], capture_output=True, check=True
    )
    yield Figure("Loading the five plugins", f"{float(loading.stdout) * 1000:.0f} ms of CPU")
    with TemporaryDirectory() as folder:
        yield _dead_feed(Path(folder))
        for language in READERS:
            yield _taste(Path(folder), language, "lexical", range(2 if quick else 5))
            if not quick:
                yield _taste(Path(folder), language, default_model(language), range(2))


def _open(world, folder: Path, **options):
    run_dir = str(folder / str(len(os.listdir(folder))))
    return open_run(world, Options(run_dir=run_dir, no_web=True, **options), listed=False)


def _dead_feed(folder: Path) -> Figure:
    def day(feeds: tuple[str, ...]) -> float:
        with _open("studio", folder, feeds=feeds, embeddings="lexical") as run:
            run.plugin_manager.poll_once(timeout=0.5)
            began = time.perf_counter()
            for _ in range(_DAY):
                run.simulation.step()
            return time.perf_counter() - began

    over = threading.Event()
    day(())  # so that neither side pays for imports
    with StandIn({"/": lambda request: (over.wait(), HANG_UP)[1]}) as server:
        hanging = day((server.url,))
        over.set()
    what = "A day of `studio` while its feed hangs"
    return Figure(what, f"{hanging:.2f} s", baseline=f"{day(()):.2f} s with no feed")


def _taste(folder: Path, language: str, embeddings: str, seeds: range) -> Figure:
    (feed := folder / f"{language}.xml").write_bytes(mixed_feed(language))
    topics = {headline: topic for topic, headline, _ in stories(language)}
    (geek, _), (fan, _) = READERS[language]
    own, tally = {geek: "technology", fan: "gossip"}, Counter[bool]()
    for seed in seeds:
        options = {"feeds": (str(feed),), "embeddings": embeddings, "seed": seed}
        with _open(flat_share(language), folder, **options) as run:
            run.embedder.wait()
            for event in (event for _ in range(3 * _DAY) for event in run.simulation.step()):
                if isinstance(event, ToolUsed) and event.action == "read_news" and event.facts:
                    tally[topics[event.facts["content"]] == own[event.agent]] += 1
    return Figure(
        f"Articles on the reader's own topic ({language}, {embeddings.rpartition('/')[2]})",
        f"{tally[True]} of {tally.total()}",
        baseline="1 in 4 by chance",
    )

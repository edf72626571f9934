"""What the plugins cost, and whether a dead feed slows the world."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from agentlife.sim.runs.open import open_run
from agentlife.sim.runs.options import Options
from benchmarks.figure import Figure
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

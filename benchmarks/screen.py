"""The real command on a pseudo-terminal: launch time, key latency, output and CPU."""

import os
import random
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

from benchmarks.figure import Figure
from tests.support.hosts import COMMAND
from tests.support.model_server import ModelServer
from tests.support.pseudo_terminal import Terminal

_BARE_APP = """
from textual.app import App
from textual.widgets import Static

class Bare(App):
    def compose(self):
        yield Static("drawn")

    def on_key(self):
        self.query_one(Static).update("pressed")

Bare().run()
"""
_UNDIFFED = """
from agentlife.tui.cli.main import main
from agentlife.tui.textual_internals import DiffRenderingApp

del DiffRenderingApp._display
main()
"""


@contextmanager
def watching(*args: str, command=COMMAND) -> Iterator[Terminal]:
    with Terminal([*command, *args]) as terminal:
        terminal.wait("tick ")
        hosts = psutil.Process(terminal.process.pid).children(recursive=True)
        yield terminal
    psutil.wait_procs(hosts, timeout=30)


def _launch(rounds: int) -> Figure:
    ours, bare = [], []
    for _ in range(rounds):
        start = time.perf_counter()
        with Terminal([sys.executable, "-c", _BARE_APP]) as terminal:
            terminal.wait("drawn")
            terminal.send("x")
            terminal.wait("pressed")
            bare.append(time.perf_counter() - start)
        start = time.perf_counter()
        with watching("studio") as terminal:
            terminal.wait("kitchen")
            terminal.send("x")
            terminal.wait("LOOK")
            ours.append(time.perf_counter() - start)
    ratio = statistics.median(ours) / statistics.median(bare)
    return Figure(
        "Launch to a drawn map that takes keys, default settings",
        f"{statistics.median(ours):.2f} s ({ratio:.1f}×)",
        "at most 3×",
        f"bare Textual app {statistics.median(bare):.2f} s",
        ratio <= 3,
    )


def _presses(terminal: Terminal, count: int) -> float:
    """The 95th percentile, in milliseconds, from `x` to the look cursor's mark coming or going."""
    chance, waits = random.Random(0), []
    for press in range(count):
        time.sleep(chance.uniform(0.05, 0.2))
        start = time.perf_counter()
        terminal.send("x")
        terminal.wait(lambda looking=press % 2 == 0: ("LOOK" in terminal.line(-1)) == looking)
        waits.append(time.perf_counter() - start)
    return statistics.quantiles(waits, n=20)[-1] * 1000


def _latency(count: int) -> Figure:
    with ModelServer(delay=1.0) as server:
        model = ("--model", server.model, "--api-base", server.url, "--budget", "unlimited")
        with watching("town", "--speed", "full", "--embeddings", "lexical", *model) as terminal:
            terminal.wait(lambda: len(server.received) > 25)
            busy = _presses(terminal, count)
            terminal.send(" ")
            terminal.wait("PAUSED")
            paused = _presses(terminal, count // 2)
    return Figure(
        "Key press to screen, `town` at full speed with a 1 s model, 95th percentile",
        f"{busy:.0f} ms",
        "50 ms",
        f"paused {paused:.0f} ms",
        busy <= 50,
    )


def _rate(terminal: Terminal, seconds: float) -> float:
    before = len(terminal.output)
    time.sleep(seconds)
    return (len(terminal.output) - before) / seconds / 1000


def _output(seconds: float) -> Iterator[Figure]:
    town = ("town", "--seed", "1", "--embeddings", "lexical")
    rates = []
    # `F` stops the clock waiting for the reader, so every second has its ten ticks.
    for command in ((sys.executable, "-c", _UNDIFFED), COMMAND):
        with watching(*town, command=command) as terminal:
            terminal.send("F")
            terminal.wait(lambda: " 08:" in terminal.line(0))
            rates.append(_rate(terminal, seconds))
            terminal.send(" ")
            terminal.wait("PAUSED")
            terminal.settle(2)
            paused = _rate(terminal, seconds / 6)
    what = "Terminal output, `town` in 120×36 with 24-bit colour"
    baseline = f"Textual's own updates {rates[0]:.0f} kB/s"
    yield Figure(f"{what}, at 1×", f"{rates[1]:.1f} kB/s", "10 kB/s", baseline, rates[1] < 10)
    yield Figure(f"{what}, paused", f"{paused * 1000:.0f} B/s", "0", met=paused == 0)


def _shares(viewer: psutil.Process, seconds: float) -> tuple[float, float]:
    """The percentage of a core that the viewer takes, and that the host and its workers take."""

    def used() -> tuple[float, float]:
        others = 0.0
        for child in viewer.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                others += sum(child.cpu_times()[:2])
        return sum(viewer.cpu_times()[:2]), others

    before = used()
    time.sleep(seconds)
    after = used()
    return (after[0] - before[0]) / seconds * 100, (after[1] - before[1]) / seconds * 100


def _cpu(seconds: float, embeddings: tuple[str, ...]) -> Iterator[Figure]:
    with watching("studio", "--seed", "1", *embeddings) as terminal:
        viewer = psutil.Process(terminal.process.pid)
        terminal.send("F")
        terminal.wait(lambda: " 08:" in terminal.line(0) and "embeddings" not in terminal.line(0))
        running = _shares(viewer, seconds)
        terminal.send(" ")
        terminal.wait("PAUSED")
        terminal.settle(2)
        paused = _shares(viewer, seconds / 2)
    for state, (own, host), limit in (("at 1×", running, 10), ("paused", paused, 1)):
        yield Figure(
            f"CPU, viewer and host together, `studio` {state}",
            f"{own + host:.1f}% (viewer {own:.1f}%, host {host:.1f}%)",
            f"under {limit}% of a core",
            met=own + host < limit,
        )


def measure(quick: bool) -> Iterator[Figure]:
    for name in ("NO_COLOR", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(name, None)
    with watching("studio"):
        pass  # The first launch compiles the modules.
    yield _launch(3 if quick else 7)
    yield _latency(40 if quick else 200)
    yield from _output(15 if quick else 60)
    yield from _cpu(15 if quick else 60, ("--embeddings", "lexical") if quick else ())

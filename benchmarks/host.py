"""Start-up, imports, CPU and resident memory, of the real command on a pseudo-terminal."""

import asyncio
import fcntl
import os
import pty
import re
import signal
import statistics
import struct
import subprocess
import sys
import termios
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

from agentlife.sim.host.launch import stop
from agentlife.sim.runs.library import current_run, run_folders
from agentlife.sim.runs.lock import holder
from benchmarks.figure import Figure
from tests.support.hosts import COMMAND, state_of
from tests.support.model_server import ModelServer

BARE_APP = """
from textual.app import App
from textual.widgets import Static

class Bare(App):
    def compose(self):
        yield Static("tick 0")

    def key_space(self):
        self.query_one(Static).update("paused")

Bare().run()
"""
HEAVY = {"torch", "litellm", "lancedb"}
_ESCAPES = re.compile(rb"\x1b\[[0-?]*[ -/]*[@-~]")


class Terminal:
    """A program in a 120×36 terminal that always reads."""

    def __init__(self, *argv: str) -> None:
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", 36, 120, 0, 0))
        self._output = b""
        self._arrived = threading.Condition()
        variables = os.environ | {"TERM": "xterm-256color", "LANG": "C.UTF-8"}
        variables.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
        self.process = psutil.Popen(
            argv, stdin=slave, stdout=slave, stderr=slave, env=variables, start_new_session=True
        )
        os.close(slave)
        threading.Thread(target=self._read, daemon=True).start()

    def press(self, keys: str) -> None:
        os.write(self._master, keys.encode())

    def resize(self, columns: int, rows: int) -> None:
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
        self.process.send_signal(signal.SIGWINCH)

    def wait_for(self, pattern: bytes) -> None:
        with self._arrived:
            if not self._arrived.wait_for(
                lambda: re.search(pattern, _ESCAPES.sub(b"", self._output)), 60
            ):
                raise RuntimeError(f"{pattern!r} never showed: {self._output[-500:]!r}")
            self._output = b""

    def _read(self) -> None:
        with suppress(OSError):
            while data := os.read(self._master, 65536):
                with self._arrived:
                    self._output = self._output[-200_000:] + data
                    self._arrived.notify_all()
        os.close(self._master)


@contextmanager
def terminal(*argv: str) -> Iterator[Terminal]:
    opened = Terminal(*argv)
    try:
        yield opened
    finally:
        opened.process.terminate()
        opened.process.wait()
        for folder in run_folders().values():
            asyncio.run(stop(folder))


def measure(quick: bool) -> Iterator[Figure]:
    yield launch(3 if quick else 7)
    yield imports()
    yield from cpu(5 if quick else 30)
    yield from memory(hours=2 if quick else 24, everything=not quick)


def launch(times: int) -> Figure:
    def seconds(*argv: str) -> float:
        began = time.perf_counter()
        with terminal(*argv) as screen:
            screen.wait_for(rb"tick ?\d")
            screen.press(" ")
            screen.wait_for(rb"(?i)paused")
            return time.perf_counter() - began

    pairs = [
        (seconds(*COMMAND, "studio"), seconds(sys.executable, "-c", BARE_APP)) for _ in range(times)
    ]
    ours, bare = map(statistics.median, zip(*pairs, strict=True))
    return Figure(
        "Launch to a drawn map that takes keys, default settings",
        f"{ours:.2f} s ({ours / bare:.1f}×)",
        "at most 3×",
        f"{bare:.2f} s, a bare Textual app",
        ours <= 3 * bare,
    )


def imports() -> Figure:
    found: set[str] = set()
    times = []
    for args in (("--help",), ("runs",), ("check", "town")):
        variables = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
        began = time.perf_counter()
        done = subprocess.run([*COMMAND, *args], env=variables, capture_output=True, check=True)
        times.append(f"{time.perf_counter() - began:.2f} s")
        found |= {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    heavy = ", ".join(sorted(found & HEAVY))
    return Figure(
        "`--help`, `runs`, `check`: imports of torch, litellm or lancedb",
        f"{heavy or 'none'} ({', '.join(times)})",
        "none",
        met=not heavy,
    )


def cpu(seconds: float) -> Iterator[Figure]:
    def share(processes: list[psutil.Process]) -> list[float]:
        before = [sum(each.cpu_times()[:2]) for each in processes]
        time.sleep(seconds)
        after = [sum(each.cpu_times()[:2]) for each in processes]
        return [100 * (end - start) / seconds for start, end in zip(before, after, strict=True)]

    with terminal(*COMMAND, "studio") as screen:
        _run_past(screen, 50)
        processes = [screen.process, *screen.process.children(recursive=True)]
        for what, target in (("at 1×", 10), ("paused", 1)):
            viewer, *host = share(processes)
            total = viewer + sum(host)
            yield Figure(
                f"CPU, viewer and host, `studio` {what}",
                f"{total:.1f}% of a core (viewer {viewer:.1f}%)",
                f"under {target}%",
                met=total < target,
            )
            screen.press(" ")
            time.sleep(2)


def memory(hours: int, everything: bool) -> Iterator[Figure]:
    def resident(*flags: str) -> tuple[float, float]:
        with terminal(*COMMAND, "town", "--speed", "full", *flags) as screen:
            _run_past(screen, hours * 360)
            host = screen.process.children(recursive=True)
            return screen.process.memory_info().rss / 1e6, sum(
                p.memory_info().rss for p in host
            ) / 1e6

    def figure(what: str, megabytes: float, target: int) -> Figure:
        what = f"Resident memory, `town` after {hours} h: {what}"
        return Figure(what, f"{megabytes:.0f} MB", f"{target} MB", met=megabytes <= target)

    viewer, host = resident("--embeddings", "lexical")
    yield figure("viewer", viewer, 150)
    yield figure("host, lexical embeddings", host, 500)
    if everything:
        with ModelServer() as server:
            _, host = resident("--model", server.model, "--api-base", server.url)
        yield figure("host and its worker, with litellm, torch and LanceDB", host, 1600)


def _run_past(screen: Terminal, tick: int) -> None:
    screen.wait_for(rb"tick ?\d")
    folder = current_run()
    assert folder
    while state_of(folder)["tick"] < tick:
        if not holder(folder):
            raise RuntimeError("The host stopped.")
        time.sleep(1)

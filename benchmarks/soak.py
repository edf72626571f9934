"""A month of `town` under a wild storyteller, a flaky model and feeds, a god and unruly viewers.

`python -m benchmarks.soak DAYS` soaks for another length of time.
"""

import asyncio
import os
import socket
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from random import Random

import psutil

from agentlife.sim.history.journal import Journal
from agentlife.sim.host.launch import Opening, reach, stop
from agentlife.sim.host.process import LOG_BYTES
from agentlife.sim.protocol import control, wire
from agentlife.sim.protocol.client import Client
from agentlife.sim.protocol.errors import HostGone
from agentlife.sim.protocol.frame_builder import log_lines
from agentlife.sim.protocol.frames import Frame, LogLine
from agentlife.sim.protocol.play import TakeSeat
from agentlife.sim.runs.lock import holder
from agentlife.sim.runs.options import Options
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.parse.packs import core
from benchmarks.figure import Figure
from tests.support.hosts import COMMAND, cli
from tests.support.model_server import ModelServer
from tests.support.pseudo_terminal import Terminal

TICKS_A_DAY = 8640
TICKS_BETWEEN_COMMANDS = 360
LONGEST_IDLE_HOURS = 16  # longer than any night's sleep
STANDSTILL_SECONDS = 300


@dataclass
class Tally:
    """What the one steady viewer saw. A sample is (day, threads, open files, resident MB)."""

    shown: list[LogLine] = field(default_factory=list)
    resets: int = 0
    acknowledged: list[LogLine] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    samples: list[tuple[float, int, int, float]] = field(default_factory=list)


def measure(quick: bool) -> Iterator[Figure]:
    yield from soak(1 if quick else 30)


def soak(days: float) -> Iterator[Figure]:
    tally, began = Tally(), time.monotonic()
    with ModelServer(flaky_share=0.05, bad_share=0.1, keep=1) as model, flaky_feeds() as feeds:
        settings = {"name": model.model, "api_base": model.url, "backoff": 0.01}
        options = Options(model=settings, embeddings="lexical", feeds=feeds, speed="full")
        folder = asyncio.run(_soak(Opening("town", options), round(days * TICKS_A_DAY), tally))
    what = f"Soak, `town` to day {days:g}"
    done = ", ".join(f"{count:,} {name}" for name, count in sorted(tally.counts.items()))
    log = "".join(file.read_text() for file in folder.glob("host.log*"))
    errors = log.count(" ERROR ")
    sound = cli("verify", folder).exit_code == 0
    yield Figure(
        f"{what}: {done}",
        f"{errors} errors logged, {'verified' if sound else 'not verified'}, "
        f"in {time.monotonic() - began:.0f} s",
        "no crash",
        met=sound and not errors,
    )
    yield from _journal_figures(what, folder, tally)
    tenth = len(tally.samples) // 10
    early, late = tally.samples[tenth : len(tally.samples) // 2], tally.samples[-tenth:]
    for column, name in ((1, "threads"), (2, "open files")):
        # Each call under way has two threads, so peaks come by chance. A leak raises the floor.
        start, end = ([sample[column] for sample in part] for part in (early, late))
        before, after = (f"{min(part)} to {max(part)}" for part in (start, end))
        baseline, met = f"{before} in the first half", min(end) <= min(start) + 2
        yield Figure(f"{what}: {name}", f"{after} in the last tenth", "no growth", baseline, met)
    first, last = early[0], late[-1]
    yield Figure(
        f"{what}: resident memory, with litellm",
        f"{last[3]:.0f} MB on day {last[0]:.1f}",
        baseline=f"{first[3]:.0f} MB on day {first[0]:.1f}",
    )
    size, cap = len(log.encode()), 2 * LOG_BYTES
    yield Figure(f"{what}: the host's log", f"{size:,} bytes", f"{cap:,}", met=size <= cap)


def _journal_figures(what: str, folder: Path, tally: Tally) -> Iterator[Figure]:
    with Journal.open(folder, readonly=True) as journal:
        saved = {line.seq: line for line in log_lines(journal.events())}
        last: dict[str, int] = {}
        idlest = (0, "")
        for _, event in journal.events(kinds=["agent_joined", "action_started", "agent_left"]):
            idlest = max(idlest, (event.tick - last.get(event.agent, event.tick), event.agent))
            last[event.agent] = event.tick
            if event.kind == "agent_left":
                del last[event.agent]
        idlest = max(idlest, *((journal.tick - tick, name) for name, tick in last.items()))
    told = [*tally.shown, *tally.acknowledged]
    lost = sum(saved.get(line.seq) != line for line in told)
    due = sum(tally.shown[0].seq <= seq <= tally.shown[-1].seq for seq in saved)
    yield Figure(
        f"{what}: lines shown or acknowledged",
        f"{lost} of {len(told):,} lost; {due - len(tally.shown)} never shown",
        "none lost",
        met=not lost and (due == len(tally.shown) or tally.resets > 1),
    )
    hours = idlest[0] * 24 / TICKS_A_DAY
    yield Figure(
        f"{what}: longest time without a new action",
        f"{hours:.1f} h ({idlest[1]})",
        f"no stuck agent: {LONGEST_IDLE_HOURS} h",
        met=hours <= LONGEST_IDLE_HOURS,
    )


async def _soak(opening: Opening, ticks: int, tally: Tally) -> Path:
    client = await opening.connect()
    folder = opening.folder
    assert folder
    found = holder(folder)
    assert found
    host, chance = psutil.Process(found.pid), Random(1)
    await client.ask(control.Follow(""))
    await client.ask(control.Command("storyteller wild"))
    visitors = asyncio.create_task(_visit(folder, tally))
    mending: list[str] = []
    next_command, moved = 0, (0, time.monotonic())
    try:
        async for frame in client.frames():
            tally.shown += frame.log
            tally.resets += frame.log_reset
            if visitors.done():
                visitors.result()
            if frame.status.halt:
                tally.counts["halts resumed"] += 1
                await client.ask(control.Pause(False))
            if frame.tick > moved[0]:
                moved = frame.tick, time.monotonic()
            elif time.monotonic() - moved[1] > STANDSTILL_SECONDS:
                raise RuntimeError(f"The world stands still at tick {frame.tick}: {frame.status}")
            if frame.tick >= next_command:
                next_command = frame.tick + TICKS_BETWEEN_COMMANDS
                await _meddle(client, frame, chance, mending, tally)
                sample = host.num_threads(), host.num_fds(), host.memory_info().rss / 1e6
                tally.samples.append((frame.tick / TICKS_A_DAY, *sample))
            if frame.tick >= ticks:
                assert frame.status.meter
                tally.counts["model calls"] = frame.status.meter.calls
                break
    except HostGone as gone:  # its folder is about to be deleted
        raise RuntimeError((folder / "host.log").read_text()) from gone
    finally:
        visitors.cancel()
        await asyncio.wait([visitors])
        await stop(folder)
    return folder


async def _meddle(
    client: Client, frame: Frame, chance: Random, mending: list[str], tally: Tally
) -> None:
    """One piece of mischief, and the mending of an earlier one, so that the town stays liveable."""
    scene, pick = frame.scene, chance.choice
    thing, place = pick(list(scene.objects)), pick(list(scene.places))
    name, guest = pick(list(frame.agents)), f"Guest{frame.tick}"
    tile = f"{chance.randrange(len(scene.plan[0]))},{chance.randrange(len(scene.plan))}"
    utility = pick(("power", "water"))
    mischief, mend = pick(
        [
            (f"break {thing}", f"repair {thing}"),
            (f"remove {thing}", f"restore {thing}"),
            (f'add {pick(list(scene.kinds))} in "{place}"', ""),
            (f"cut {utility}", f"restore {utility}"),
            (f"wall {tile}", f"floor {tile}"),
            (f'lock "{place}"', f'unlock "{place}"'),
            (f'set "{name}" {pick(list(core().attributes))} {chance.randrange(101)}', ""),
            (f'whisper "{name}" "you should visit {place}"', ""),
            (f'announce "something odd is going on in {place}"', ""),
            (f'add character {guest} in "{place}"', f"remove {guest}"),
            (f"at {chance.randrange(24):02}:30 break {thing}", f"repair {thing}"),
            (f'set "{name}" money {chance.randrange(900)}', ""),
            (f'whisper "{name}" "take the day off"', ""),
            ("juggle [/b] {}", ""),
        ]
    )
    mending.append(mend)
    for text in filter(None, [mischief, mending.pop(0) if len(mending) > 4 else ""]):
        try:
            tally.acknowledged += await client.ask(control.Command(text))
            tally.counts["god commands"] += 1
        except InputError:
            tally.counts["refused commands"] += 1


async def _visit(folder: Path, tally: Tally) -> None:
    chance = Random(2)
    while True:
        for visitor in (_look_back, _stall, _play_and_vanish, _resize_and_die):
            await visitor(folder, chance)
            tally.counts["visiting viewers"] += 1
            await asyncio.sleep(chance.uniform(0, 3))


async def _look_back(folder: Path, chance: Random) -> None:
    client = await reach(folder, watch=True)
    assert client
    try:
        frame = await client.first_frame()
        for _ in range(3):
            await client.ask(control.ViewTick(chance.randint(0, frame.tick)))
    finally:
        await client.close()


async def _stall(folder: Path, chance: Random) -> None:
    found = holder(folder)
    assert found
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(found.socket)
        connection.sendall(wire.encode(wire.Hello(wire.VERSION, watch=True)))
        await asyncio.sleep(chance.uniform(2, 20))


async def _play_and_vanish(folder: Path, chance: Random) -> None:
    client = await reach(folder, watch=True)
    assert client
    try:
        with suppress(InputError):
            await client.ask(TakeSeat(chance.choice(list((await client.first_frame()).agents))))
        await asyncio.sleep(0.3)
    finally:
        await client.close()


async def _resize_and_die(folder: Path, chance: Random) -> None:
    with Terminal([*COMMAND, str(folder)]) as screen:
        await asyncio.to_thread(screen.wait, "tick ")
        for _ in range(5):
            screen.resize(chance.randint(2, 200), chance.randint(2, 60))
            await asyncio.sleep(0.3)
        assert screen.process.poll() is None, "A viewer crashed."
        screen.process.kill()


@contextmanager
def flaky_feeds() -> Iterator[tuple[str, ...]]:
    """Feeds that by turns work, fail, hang up, dawdle and send a web page."""
    chance = Random(3)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            mood = chance.choice(("fine", "fine", "fine", "error", "hang up", "slow", "page"))
            if mood == "hang up":
                return
            time.sleep(20 if mood == "slow" else 0)
            items = "".join(
                f"<item><title>Harbour news, part {n}</title><guid>{n}</guid>"
                f"<description>The council met about boat {n}.</description></item>"
                for n in chance.sample(range(10**6), 20)
            )
            feed = f'<rss version="2.0"><channel><title>Harbour</title>{items}</channel></rss>'
            with suppress(OSError):
                self.send_response(503 if mood == "error" else 200)
                self.end_headers()
                self.wfile.write(b"<html>Are you human?" if mood == "page" else feed.encode())

        def log_message(self, *_: object) -> None:
            """Quiet."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield tuple(f"http://127.0.0.1:{server.server_port}/{n}.xml" for n in range(6))
        server.shutdown()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="agentlife-") as home:
        os.environ["AGENTLIFE_NO_WEB"] = "1"
        for kind in ("config", "data", "cache", "state"):
            os.environ[f"XDG_{kind.upper()}_HOME"] = f"{home}/{kind}"
        for figure in soak(float(sys.argv[1])):
            print(figure, flush=True)

"""The screens that look inside answer quickly, however long the run."""

import asyncio
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from agentlife.sim.protocol.conversations import ListConversations, Transcript
from agentlife.sim.protocol.memories import Browse, Examine, ShowInnerState
from agentlife.sim.protocol.plan import ShowPlan
from agentlife.sim.protocol.procedures import ListProcedures
from agentlife.sim.protocol.relationships import ShowNetwork
from agentlife.sim.protocol.trace import ListTraceables, Trace
from agentlife.sim.protocol.why import Why
from benchmarks.figure import Figure
from tests.support.hosts import live_host, saved_run

_TICKS_A_DAY = 8640
_OFFLINE = {"embeddings": "lexical", "no_web": True}


async def timings(folder: Path) -> dict[str, tuple[float, float]]:
    """For each query, the CPU seconds of the first after a resume, and of later ones."""
    async with live_host(str(folder), **_OFFLINE) as host:
        client = await host.connect()
        name, journal = next(iter(client.frame.agents)), host.run.journal
        said, _ = next(journal.events(journal.seq // 2, kinds=["said"]))
        opened, _ = next(journal.events(kinds=["conversation_changed"]))
        queries = {
            "why, now": Why(name),
            "why, halfway back": Why(seq=said),
            "memories": Browse(name),
            "search by word": Browse(name, query="party"),
            "search by meaning": Browse(name, query="who is standing for mayor", by="meaning"),
            "one memory": Examine(f"{name}#1"),
            "self-descriptions": ShowInnerState(name),
            "plan": ShowPlan(name),
            "conversations": ListConversations(),
            "one conversation": Transcript(opened),
            "what there is to trace": ListTraceables(),
            "an occasion's tellings": Trace(occasion="lantern party"),
            "relationships": ShowNetwork(),
            "procedures": ListProcedures(),
        }
        found = {}
        for what, request in queries.items():
            seconds = []
            for _ in range(6):
                start = time.process_time()
                await client.ask(request)
                seconds.append(time.process_time() - start)
            found[what] = seconds[0], median(seconds[1:])
        return found


def measure(quick: bool) -> Iterator[Figure]:
    days = 2 if quick else 30
    with tempfile.TemporaryDirectory() as scratch:
        folder = saved_run("town", days * _TICKS_A_DAY, run_dir=Path(scratch, "run"), **_OFFLINE)
        found = asyncio.run(timings(folder))
    for column, when, most in ((1, "", 0.1), (0, ", the first time after a resume", 3.0)):
        what = max(found, key=lambda what: found[what][column])
        seconds = found[what][column]
        yield Figure(
            f"Slowest look inside a {days}-day town{when}",
            f"{seconds * 1000:,.0f} ms ({what})",
            f"{most * 1000:,.0f} ms",
            met=seconds <= most,
        )

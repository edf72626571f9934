"""How two saved runs differ."""

from typing import Any

from agentlife.sim.history.diff import Differ
from agentlife.sim.history.journal import Journal
from agentlife.sim.protocol.compare import Difference
from agentlife.sim.runs.branches import clock_of, short_name
from agentlife.sim.service.saved import plain
from agentlife.worldmaps.errors import InputError


def difference_at(left: Journal, right: Journal, tick: int | None) -> Difference:
    """With no `tick`, at the last one that both have reached."""
    differ = Differ(left, right)
    if tick is not None and not 0 <= tick <= differ.end:
        raise InputError(f"There is no tick {tick} in both: they share 0 to {differ.end}.")
    return differ.at(differ.end if tick is None else tick)


def difference_record(left: Journal, right: Journal, difference: Difference) -> dict[str, Any]:
    """The record of `diff --json`."""
    names = [short_name(left.folder), short_name(right.folder)]
    time = clock_of(left).time(difference.tick).isoformat()
    return {"runs": names, "time": time, **plain(difference)}

"""The log: as lines to show, and as the records of `log --json`."""

import itertools
from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from agentlife.sim.history.journal import Journal
from agentlife.sim.history.log import public_record
from agentlife.sim.protocol.frame_builder import log_lines
from agentlife.sim.protocol.frames import LogLine
from agentlife.sim.runs.names import agent_named
from agentlife.sim.world.events import EVENT_TYPES
from agentlife.sim.world.state import State
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.names import Names

FIRST_LINES = 200
MOST_LINES = 2000


def lines_between(journal: Journal, after: int, until: int, most: int) -> list[LogLine]:
    """The last `most` log lines with a seq above `after` and up to `until`."""
    if until <= after:
        return []
    events = itertools.takewhile(lambda pair: pair[0] > after, journal.events_before(until + 1))
    worded = (pair for pair in events if pair[1].text)
    return log_lines(itertools.islice(worded, most))[::-1]


def ever_named(state: State, name: str | None) -> str | None:
    """The character of this name, even one who has left."""
    everyone = replace(state, agents=state.departed | state.agents)
    return None if name is None else agent_named(everyone, name)


def records(
    journal: Journal, state: State, after: int, kinds: Iterable[str] = (), agent: str | None = None
) -> list[dict[str, Any]]:
    """The events above the seq `after`, of these kinds or of all."""
    known = Names("kind of event", (str(kind.__struct_config__.tag) for kind in EVENT_TYPES))
    for kind in kinds:
        if not known.find(kind):
            raise InputError(f'There is no kind of event called "{kind}". {known.suggest(kind)}')
    found = journal.events(after, kinds=list(map(known.find, kinds)) or None, agent=agent)
    return [public_record(seq, event, state.clock) for seq, event in found]

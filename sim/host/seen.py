"""Up to which tick a run has been watched. It is kept beside the journal, and is no part of it."""

from contextlib import suppress

from agentlife.sim.history.fork import parent_of
from agentlife.sim.history.journal import Journal

FILE_NAME = "seen"


def last_seen(journal: Journal) -> int:
    """A fork that nobody has watched counts as seen up to where it branched."""
    with suppress(OSError, ValueError):
        return max(0, int((journal.folder / FILE_NAME).read_text(encoding="ascii")))
    parent = parent_of(journal)
    return parent.tick if parent else 0


def mark_seen(journal: Journal, tick: int) -> None:
    with suppress(OSError):
        (journal.folder / FILE_NAME).write_text(str(tick), encoding="ascii")

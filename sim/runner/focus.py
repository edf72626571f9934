"""Who has the audience's attention, from when, and for what reason."""

from collections.abc import Iterable

import msgspec

from agentlife.sim.history.journal import Journal
from agentlife.worldmaps.model import Record

FOLLOWED, STORY = "followed", "story"


class _Change(Record):
    tick: int
    reason: str
    names: tuple[str, ...]


class Focus:
    """Kept beside the state. A fork has a copy, and so replays its parent's later changes.

    Each reason has its own set of names, and whoever is in any of them is in focus.
    """

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._changes = msgspec.convert(journal.get("focus", []), list[_Change])
        self._told: dict[str, tuple[str, ...]] = {}

    def has(self, name: str, tick: int) -> bool:
        return any(name in names for names in self._at(tick).values())

    def set(self, reason: str, names: Iterable[str], tick: int) -> None:
        """From `tick` on. It ends a replay only once it differs from what was first said."""
        wanted, before = tuple(sorted(names)), self._told.get(reason)
        self._told[reason] = wanted
        replaying = any(c.reason == reason and c.tick >= tick for c in self._changes)
        if wanted != before and not (replaying and before is None):
            self.overrule(reason, wanted, tick)

    def overrule(self, reason: str, names: Iterable[str], tick: int) -> None:
        """From `tick` on, in place of whatever there was to replay for this reason."""
        changes = [c for c in self._changes if c.reason != reason or c.tick < tick]
        last = next((c.names for c in reversed(changes) if c.reason == reason), ())
        if (wanted := tuple(sorted(names))) != last:
            changes.append(_Change(tick, reason, wanted))
        if changes != self._changes:
            self._changes = changes
            self._journal.put("focus", changes)

    def _at(self, tick: int) -> dict[str, tuple[str, ...]]:
        return {change.reason: change.names for change in self._changes if change.tick <= tick}

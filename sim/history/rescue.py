"""Saving the sound part of a damaged journal. Unlike a fork, it relies on the events alone."""

from contextlib import suppress
from itertools import islice, takewhile
from pathlib import Path
from sqlite3 import IntegrityError

from agentlife.sim.history.fork import Parent, parent_of
from agentlife.sim.history.journal import Journal, JournalDamaged
from agentlife.sim.history.verify import Verification, chained
from agentlife.sim.world.events import WorldCreated
from agentlife.sim.world.reducers import apply, first_state

_SNAPSHOT_TICKS = 720


def rescue(damaged: Journal, verdict: Verification, folder: Path, name: str) -> bool:
    """Copy every tick before `verdict.tick`. Returns whether the run's settings survived too."""
    tick = verdict.tick - 1
    sound = takewhile(lambda link: link[1].tick <= tick, islice(chained(damaged), verdict.events))
    with Journal.draft(folder) as saved:
        try:
            state, due = None, _SNAPSHOT_TICKS
            for _, event, line, _ in sound:
                if state is None:
                    assert isinstance(event, WorldCreated)
                    state = first_state(event)
                else:
                    if event.tick > due:
                        saved.snapshot(state)
                        saved.commit(state.tick)
                        due = event.tick + _SNAPSHOT_TICKS
                    apply(state, event)
                    state.tick = event.tick
                saved.append_encoded([(event, line)])
            saved.commit(tick)
            lineage: tuple[str, ...] = ()
            with suppress(JournalDamaged):
                elder = parent_of(damaged)
                lineage = (damaged.get("id", name), *(elder.lineage if elder else ()))
            saved.put("parent", Parent(name, str(damaged.folder), tick, lineage, saved.seq))
            for key in ("setup", "embeddings"):
                with suppress(JournalDamaged):
                    if (value := damaged.get(key)) is not None:
                        saved.put(key, value)
            with suppress(JournalDamaged, IntegrityError):
                saved.exchanges.inherit(damaged.exchanges)
            saved.database.publish()
        except BaseException:
            saved.database.discard()
            raise
        return saved.get("setup") is not None

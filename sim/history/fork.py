"""Branching a run. A fork holds its own copy of everything, so it never needs its parent again."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from agentlife.sim.history.blocks import INSERT, EventBlock, Link, block_of, chain, pack
from agentlife.sim.history.journal import Journal, JournalDamaged
from agentlife.sim.history.replay import check_tick
from agentlife.sim.memory.embeddings import VECTORS_FOLDER
from agentlife.sim.world.events import GodCommanded, SourcesChanged, WorldRebuilt
from agentlife.worldmaps.model import Record

_SNAPSHOT_BATCH = 50


class Parent(Record):
    """Where a fork comes from. `lineage` holds the ids of its ancestors, the nearest first."""

    name: str
    folder: str
    tick: int
    lineage: tuple[str, ...] = ()
    seq: int = 0
    replays: tuple[tuple[int, str], ...] = ()  # the commands that it inherited, with their ticks


class Outside(Record):
    """How the outside changed for a fork's parent after the fork, as far as tick `until`."""

    until: int = 0
    changes: tuple[SourcesChanged | WorldRebuilt, ...] = ()


def outside_of(journal: Journal) -> Outside:
    return msgspec.convert(journal.get("outside", {}), Outside)


def parent_of(journal: Journal) -> Parent | None:
    found = journal.get("parent")
    return None if found is None else msgspec.convert(found, Parent)


def fork(parent: Journal, tick: int, folder: str | os.PathLike[str], name: str = "") -> Journal:
    """A new, open journal that is `parent` up to the end of `tick`. `name` is the parent's.

    The parent is only read, and may be running. A failure leaves no journal in `folder`.
    """
    check_tick(parent, tick)
    seq = parent.seq_at(tick)
    elder = parent_of(parent)
    lineage = (parent.get("id", name), *(elder.lineage if elder else ()))
    script = later_commands(parent, seq, tick)
    replays = tuple((entry["tick"], entry["command"]) for entry in script)
    origin = Parent(
        name or parent.folder.name, str(parent.folder.absolute()), tick, lineage, seq, replays
    )
    outside = _later_outside(parent, seq)
    own = {"parent": origin, "script": script, "outside": outside, "events": seq}
    child = Journal.draft(folder)
    try:
        child.exchanges.inherit(parent.exchanges)
        with child.database.transaction() as sql:
            sql.executemany(INSERT, _blocks_until(parent, seq))
            sql.executemany(
                "INSERT INTO notable VALUES (?, ?, ?)",
                parent.database.rows("SELECT * FROM notable WHERE seq <= ?", seq),
            )
            sql.executemany("INSERT INTO snapshots VALUES (?, ?, ?)", _snapshots(parent, tick))
            metadata = dict(parent.database.rows("SELECT * FROM metadata WHERE key != 'id'"))
            metadata |= {key: msgspec.json.encode(value) for key, value in own.items()}
            sql.executemany("INSERT INTO metadata VALUES (?, ?)", metadata.items())
            sql.execute("UPDATE progress SET tick = ?", (tick,))
        child.database.publish()
    except BaseException:
        child.database.discard()
        raise
    return child


def copy_vectors(parent: Path, child: Path) -> None:
    """Spare a fork the embedding of its past. Whatever fails to copy is embedded again."""
    with suppress(OSError):
        shutil.copytree(parent / VECTORS_FOLDER, child / VECTORS_FOLDER)


def later_commands(parent: Journal, seq: int, tick: int) -> list[dict[str, Any]]:
    """What the user commanded after the fork, then what the parent itself has yet to replay."""
    last, commands = parent.tick, []
    # Forking from before the damage is the way to rescue a damaged run.
    with suppress(JournalDamaged):
        for _, event in parent.events(seq, last, kinds=[GodCommanded]):
            if isinstance(event, GodCommanded) and event.source == "user" and event.tick > tick:
                commands.append({"tick": event.tick, "command": event.command})
    return commands + [entry for entry in parent.get("script", []) if entry["tick"] > last]


def _later_outside(parent: Journal, seq: int) -> Outside:
    last, inherited = parent.tick, outside_of(parent)
    changes: list[SourcesChanged | WorldRebuilt] = []
    with suppress(JournalDamaged):
        for _, event in parent.events(seq, last, kinds=[SourcesChanged, WorldRebuilt]):
            if isinstance(event, SourcesChanged | WorldRebuilt):
                changes.append(event)
    changes += [change for change in inherited.changes if change.tick > last]
    return Outside(max(last, inherited.until), tuple(changes))


def _blocks_until(parent: Journal, seq: int) -> Iterator[EventBlock]:
    copied = 0
    for block in parent.blocks():
        if copied >= seq:
            return
        if block.first_seq == copied + 1 and block.last_seq <= seq:
            yield block
        else:
            yield _part_of(parent, block, copied, seq)
        copied = block.last_seq


def _part_of(parent: Journal, block: EventBlock, after: int, until: int) -> EventBlock:
    head, lines, links = bytes.fromhex(parent.head_at(after)), block.lines(), []
    for seq, event in parent.events(after):
        line = lines[seq - block.first_seq]
        head = chain(head, line)
        links.append(Link(seq, event.tick, line, head))
        if seq == min(until, block.last_seq):
            break
    # The stored checks are kept, so that forking cannot launder an event that was altered.
    width = len(block.checks) // len(lines)
    checks = block.checks[(after + 1 - block.first_seq) * width :][: len(links) * width]
    return pack([block_of(links)._replace(checks=checks)])


def _snapshots(parent: Journal, tick: int) -> Iterator[tuple[int, int, bytes]]:
    query = "SELECT * FROM snapshots WHERE tick > ? AND tick <= ? ORDER BY tick LIMIT ?"
    copied = -1
    while rows := parent.database.rows(query, copied, tick, _SNAPSHOT_BATCH):
        yield from rows
        copied = rows[-1][0]

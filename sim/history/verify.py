"""Checking a journal: the hash chain, and everything derived from the events against them."""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import msgspec

from agentlife.sim.history.blocks import CHECK_BYTES, GENESIS, EventBlock, chain
from agentlife.sim.history.database import ADVICE
from agentlife.sim.history.journal import Journal, JournalDamaged, decode_snapshot
from agentlife.sim.world.events import NOTABLE, Event, WorldCreated, decode_event
from agentlife.sim.world.reducers import apply, first_state
from agentlife.sim.world.state import State

_SALVAGE_BYTES = 64


@dataclass
class Verification:
    """`events`, `tick` and `head` describe the sound part: all of it, unless there is a `fault`.

    The first bad event is then number `events + 1`. `found` is the event that has the hash asked
    about, with its tick.
    """

    events: int = 0
    tick: int = 0
    head: str = GENESIS.hex()
    fault: str = ""
    snapshots: int = 0
    bad_snapshots: list[int] = field(default_factory=list)
    found: tuple[int, int] | None = None

    @property
    def sound(self) -> bool:
        return not self.fault and not self.bad_snapshots


class _Fault(Exception):
    """What is wrong with the next event."""


def verify(journal: Journal, head: str = "") -> Verification:
    """Replay the whole run. `head` is a hash, or its start, to look for along the chain."""
    verdict = Verification()
    try:
        _replay(journal, head, verdict)
    except (_Fault, JournalDamaged) as fault:
        verdict.fault = str(fault).removesuffix(ADVICE).rstrip(". ")
    return verdict


def drop_snapshots(journal: Journal, ticks: list[int]) -> None:
    """Snapshots only speed up seeking, so nothing is lost with them."""
    with journal.database.transaction() as sql:
        sql.executemany("DELETE FROM snapshots WHERE tick = ?", [(tick,) for tick in ticks])


def _replay(journal: Journal, wanted: str, verdict: Verification) -> None:
    # A live run grows meanwhile, so what is read first must be reached, and more may follow.
    recorded, snapshots, marks = 0, [], {}
    if intact := journal.database.intact():  # otherwise only the chain can be believed
        try:
            query = "SELECT seq, tick FROM snapshots ORDER BY 1 DESC, 2 DESC"
            recorded, snapshots = journal.get("events", 0), list(journal.database.rows(query))
            marks = {seq: (tick, kind) for seq, tick, kind in journal.notable()}
        except JournalDamaged:
            recorded, snapshots, intact = 0, [], False
    state: State | None = None
    for seq, event, _, head in chained(journal):
        if event.tick < verdict.tick:
            raise _Fault("it is dated before the event that precedes it")
        if seq in marks and marks[seq] != (event.tick, event.kind):
            raise _Fault("the timeline's index describes another event")
        if seq not in marks and seq <= recorded and event.prominence == NOTABLE:
            raise _Fault("it is missing from the timeline's index")
        state = _applied(state, event)
        verdict.events, verdict.tick, verdict.head = seq, event.tick, head
        if wanted and head.startswith(wanted):
            verdict.found = seq, event.tick
        while snapshots and snapshots[-1][0] <= seq:
            _check_snapshot(journal, snapshots.pop()[1], state, verdict)
    if not intact:
        raise _Fault("the file is cut short or damaged, and nothing more can be read")
    if verdict.events < max(recorded, 1, *marks):
        raise _Fault("it is missing, and so is all that followed it")
    if journal.tick < verdict.tick:
        raise _Fault(f"the run's clock was set back to tick {journal.tick}")
    verdict.bad_snapshots += [tick for _, tick in reversed(snapshots)]


def chained(journal: Journal) -> Iterator[tuple[int, Event, bytes, str]]:
    """Each event with its number, its stored bytes and its hash, up to the first bad one."""
    seq, head = 0, GENESIS
    for block in journal.blocks():
        if block.first_seq > seq + 1:
            raise _Fault("it is missing")
        lines = _salvaged_lines(block)
        while seq < block.last_seq:
            seq += 1
            index = seq - block.first_seq
            if index >= len(lines):
                raise _Fault("its bytes are missing or damaged")
            head = chain(head, lines[index])
            check = block.checks[index * CHECK_BYTES : (index + 1) * CHECK_BYTES]
            last = seq == block.last_seq
            if check != head[:CHECK_BYTES] or (last and head != block.head):
                raise _Fault("it does not match its hash")
            try:
                event = decode_event(lines[index])
            except (msgspec.DecodeError, UnicodeDecodeError) as error:
                raise _Fault(f"it cannot be read ({error})") from error
            if (not index and event.tick != block.first_tick) or (
                last and event.tick != block.last_tick
            ):
                raise _Fault("it is filed under another tick")
            yield seq, event, lines[index], head.hex()
        if len(lines) > block.last_seq - block.first_seq + 1:
            raise _Fault("something was slipped in before it")
        try:
            block.lines()
        except zlib.error as error:
            raise _Fault("the block that ends before it is damaged") from error


def _salvaged_lines(block: EventBlock) -> list[bytes]:
    """As much as can be read, so that the first bad event is named and not merely its block."""
    if not isinstance(block.data, bytes):
        block = block._replace(data=str(block.data).encode())
    with suppress(zlib.error):
        return block.lines()
    inflater, parts = zlib.decompressobj(), []
    with suppress(zlib.error):
        for start in range(0, len(block.data), _SALVAGE_BYTES):
            parts.append(inflater.decompress(block.data[start : start + _SALVAGE_BYTES]))
    return b"".join(parts).split(b"\n")


def _applied(state: State | None, event: Event) -> State:
    if state is None:
        if not isinstance(event, WorldCreated):
            raise _Fault("it does not create a world")
        return first_state(event)
    try:
        apply(state, event)
    except (LookupError, ValueError) as error:
        raise _Fault(f"it cannot have happened in the world before it ({error!r})") from error
    return state


def _check_snapshot(journal: Journal, tick: int, state: State, verdict: Verification) -> None:
    row = journal.database.row("SELECT data FROM snapshots WHERE tick = ?", tick)
    saved = decode_snapshot(row[0]) if row else None
    in_order, state.tick = state.tick <= tick, tick
    verdict.snapshots += 1
    if saved is None or not in_order or saved != state:
        verdict.bad_snapshots.append(tick)

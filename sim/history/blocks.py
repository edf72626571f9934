"""Runs of consecutive events as they are stored, and the hash chain through them.

An event's hash is SHA-256 of the hash before it followed by the event's JSON bytes.
"""

import zlib
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

GENESIS = bytes(32)
CHECK_BYTES = 6
COMPRESSION = 3  # a seventh larger than the usual level, in under half the time
COLUMNS = "last_seq, first_seq, first_tick, last_tick, packed, head, checks, data"
INSERT = f"INSERT INTO blocks ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"


class Link(NamedTuple):
    """One event, encoded and chained."""

    seq: int
    tick: int
    line: bytes
    head: bytes


class EventBlock(NamedTuple):
    """`checks` holds the start of each event's hash, so that a bad event can be named."""

    last_seq: int
    first_seq: int
    first_tick: int
    last_tick: int
    packed: bool
    head: bytes
    checks: bytes
    data: bytes

    def lines(self) -> list[bytes]:
        return (zlib.decompress(self.data) if self.packed else self.data).split(b"\n")


def chain(head: bytes, line: bytes) -> bytes:
    return sha256(head + line).digest()


def block_of(links: Sequence[Link]) -> EventBlock:
    first, last = links[0], links[-1]
    checks = b"".join(link.head[:CHECK_BYTES] for link in links)
    data = b"\n".join(link.line for link in links)
    return EventBlock(last.seq, first.seq, first.tick, last.tick, False, last.head, checks, data)


def pack(loose: Sequence[EventBlock]) -> EventBlock:
    """One compressed block with the very bytes of several loose ones."""
    return loose[-1]._replace(
        first_seq=loose[0].first_seq,
        first_tick=loose[0].first_tick,
        packed=True,
        checks=b"".join(block.checks for block in loose),
        data=zlib.compress(b"\n".join(block.data for block in loose), COMPRESSION),
    )

"""The messages between an embedder and its worker process."""

from typing import IO, Literal

import msgspec

from agentlife.worldmaps.model import Record


class Message(Record):
    """`vectors` holds float16 rows, which lose nothing of a snapped vector.

    Every request but `expect` gets a reply. The reply to `embed` names its texts, since it also
    has the expected ones that are done.
    """

    kind: Literal[
        "embed", "stock", "expect", "nearest", "flush", "compact",
        "status", "ready", "done", "failed",
    ]  # fmt: skip
    texts: tuple[str, ...] = ()
    vectors: bytes = b""
    note: str = ""
    dimensions: int = 0
    count: int = 0
    expected: tuple[str, ...] = ()  # texts to embed ahead of need


def send(pipe: IO[bytes], message: Message) -> None:
    data = msgspec.msgpack.encode(message)
    pipe.write(len(data).to_bytes(4) + data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Message | None:
    """The next message, or None once the other side has gone."""
    size = int.from_bytes(pipe.read(4))
    data = pipe.read(size)
    return msgspec.msgpack.decode(data, type=Message) if size and len(data) == size else None

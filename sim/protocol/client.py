"""A connection to a live host."""

import asyncio
import itertools
import os
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec
from msgspec.structs import replace

from agentlife.sim.protocol import wire
from agentlife.sim.protocol.errors import HostError, HostGone
from agentlife.sim.protocol.frames import Frame
from agentlife.sim.protocol.request import Request, Result, request_name, result_type
from agentlife.worldmaps.errors import InputError

_UNREAD_LINES = 2000


class Client:
    """`frame` is the newest frame. A request's effect is in it by the time its result returns."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.frame: Frame | None = None
        self._writer = writer
        self._ids = itertools.count(1)
        self._calls: dict[int, asyncio.Future[wire.ReplyMessage | None]] = {}
        self._unread: Frame | None = None
        self._news = asyncio.Event()
        self._gone: HostGone | None = None
        self._closed = False
        self._reading = asyncio.create_task(self._read(reader))

    @classmethod
    async def connect(cls, socket: Path, *, watch: bool = True) -> Self:
        """Raises OSError if nobody listens. Without `watch`, no frames come."""
        reader, writer = await asyncio.open_unix_connection(socket, limit=wire.LONGEST_MESSAGE)
        folder = ""
        with suppress(OSError, UnicodeError):
            folder = os.getcwd().encode().decode()
        writer.write(wire.encode(wire.Hello(wire.VERSION, watch, folder)))
        return cls(reader, writer)

    async def ask(self, request: Request[Result]) -> Result:
        """Raises InputError if the host refuses, and HostError if it fails or has gone."""
        if self._gone:
            raise self._gone
        number = next(self._ids)
        body = msgspec.Raw(msgspec.json.encode(request))
        self._calls[number] = asyncio.get_running_loop().create_future()
        self._writer.write(
            wire.encode(wire.RequestMessage(number, request_name(type(request)), body))
        )
        try:
            reply = await self._calls[number]
        finally:
            del self._calls[number]
        if reply is None:
            assert self._gone
            raise self._gone
        if reply.outcome != "ok":
            error = InputError if reply.outcome == "refused" else HostError
            raise error(msgspec.json.decode(reply.body, type=str))
        result: Result = msgspec.json.decode(reply.body, type=result_type(type(request)))
        return result

    async def first_frame(self) -> Frame:
        while self.frame is None:
            if self._gone:
                raise self._gone
            await self._news.wait()
        return self.frame

    def notify(self, notice: str) -> None:
        """Add a notice of this side's own to the next frame."""
        if self.frame:
            self._take(wire.Update(self.frame.tick, turn=self.frame.turn, notices=(notice,)))

    async def frames(self) -> AsyncIterator[Frame]:
        """Frames until `close`, or until HostGone. A slow reader gets several folded into one."""
        while not self._closed:
            if self._unread:
                frame, self._unread = self._unread, None
                yield frame
            elif self._gone:
                raise self._gone
            else:
                self._news.clear()
                await self._news.wait()

    async def close(self) -> None:
        """Drop the connection. A run that is not detached stops when its last viewer has gone."""
        self._closed = True
        self._reading.cancel()
        self._end(HostGone("The connection is closed.", orderly=True))
        with suppress(OSError):
            await self._writer.wait_closed()

    async def _read(self, reader: asyncio.StreamReader) -> None:
        try:
            with suppress(OSError, ValueError):
                while (line := await reader.readline()).endswith(b"\n"):
                    message = wire.decode_from_host(line)
                    if isinstance(message, wire.Update):
                        self._take(message)
                    elif isinstance(message, wire.Goodbye):
                        self._end(HostGone(message.reason, orderly=True))
                    elif (call := self._calls.get(message.id)) and not call.done():
                        call.set_result(message)
        finally:
            self._end(HostGone("The host died. All that you saw is saved.", orderly=False))

    def _take(self, update: wire.Update) -> None:
        self.frame = frame = wire.merged(self.frame, update)
        if unread := self._unread:
            log = frame.log if frame.log_reset else unread.log + frame.log
            frame = replace(
                frame,
                log=log[-_UNREAD_LINES:],
                log_reset=frame.log_reset or unread.log_reset or len(log) > _UNREAD_LINES,
                notices=unread.notices + frame.notices,
            )
        self._unread = frame
        self._news.set()

    def _end(self, gone: HostGone) -> None:
        self._gone = self._gone or gone
        self._writer.close()
        self._news.set()
        for call in self._calls.values():
            if not call.done():
                call.set_result(None)

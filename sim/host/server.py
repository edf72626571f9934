"""The host's socket: its connections, and their requests."""

import asyncio
import logging
import os
import stat
import tempfile
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Literal

import msgspec

from agentlife.sim.host.connection import ClientConnection
from agentlife.sim.host.context import ViewerContext, answer
from agentlife.sim.host.live import LiveRun
from agentlife.sim.protocol import wire
from agentlife.sim.protocol.errors import HostError
from agentlife.sim.runs.run import RECOVERABLE_ERRORS
from agentlife.worldmaps.errors import InputError

log = logging.getLogger(__name__)

_LONGEST_REQUEST = 4 * 1024 * 1024


def socket_path(folder: Path) -> Path:
    """A short path for this user alone. Unlike the runtime folder, it outlasts a login."""
    shared = Path("/tmp" if os.access("/tmp", os.W_OK) else tempfile.gettempdir())
    own = shared / f"agentlife-{os.getuid()}"
    own.mkdir(0o700, exist_ok=True)
    found = own.lstat()
    if found.st_uid != os.getuid() or not stat.S_ISDIR(found.st_mode) or found.st_mode & 0o077:
        own = Path(tempfile.mkdtemp(prefix="agentlife-", dir=shared))
    return own / f"{sha256(os.fsencode(folder)).hexdigest()[:16]}.sock"


class SocketServer:
    def __init__(self, host: LiveRun) -> None:
        self._host = host
        self._path: Path | None = None
        self._server: asyncio.Server | None = None
        self._connected: set[ClientConnection] = set()
        self._answering: set[asyncio.Task[None]] = set()

    async def open(self) -> None:
        """Listen, unless it still does. A socket at the path is stale: this host has the lock."""
        if self._path and self._path.exists():
            return
        if self._server:
            self._server.close()
        self._path = socket_path(self._host.run.folder)
        self._path.unlink(missing_ok=True)
        self._server = await asyncio.start_unix_server(
            self._attend, self._path, limit=_LONGEST_REQUEST
        )
        self._path.chmod(0o600)
        if not self._host.stopping:
            self._host.run.lock.announce(str(self._path))

    def close(self) -> None:
        """Accept no more connections."""
        if self._server and self._path:
            self._server.close()
            self._path.unlink(missing_ok=True)

    async def dismiss(self, reason: str) -> None:
        for task in self._answering:
            task.cancel()
        await asyncio.gather(*(viewer.close(reason) for viewer in self._connected))

    async def _attend(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        viewer = ClientConnection(writer)
        self._connected.add(viewer)
        farewell = ""
        try:
            with suppress(
                OSError, ValueError
            ):  # a dropped connection, or a line that is no message
                hello = wire.decode_from_client(await reader.readline())
                if not isinstance(hello, wire.Hello) or hello.version != wire.VERSION:
                    farewell = "Another version of agentlife-tui hosts this run. Stop it first."
                    return
                viewer.folder = hello.folder
                if hello.watch:
                    await self._host.attach(viewer)
                while isinstance(
                    call := wire.decode_from_client(await reader.readline()), wire.RequestMessage
                ):
                    task = asyncio.create_task(self._reply(viewer, call))
                    self._answering.add(task)
                    task.add_done_callback(self._answering.discard)
        finally:
            self._connected.discard(viewer)
            await self._host.leave(viewer)
            await viewer.close(farewell)

    async def _reply(self, viewer: ClientConnection, call: wire.RequestMessage) -> None:
        outcome: Literal["ok", "refused", "failed"] = "ok"
        try:
            if self._host.stopping:
                raise HostError("The run is stopping.")
            body = msgspec.json.encode(
                await answer(ViewerContext(self._host, viewer), call.name, call.body)
            )
        except InputError as error:
            outcome, body = "refused", msgspec.json.encode(str(error))
        except (HostError, *RECOVERABLE_ERRORS) as error:
            outcome, body = "failed", msgspec.json.encode(str(error))
        except Exception as error:
            log.exception("%s failed", call.name)
            outcome, body = "failed", msgspec.json.encode(self._host.describe_failure(error))
        self._host.broadcast(first=viewer)
        viewer.send(wire.ReplyMessage(call.id, outcome, msgspec.Raw(body)))

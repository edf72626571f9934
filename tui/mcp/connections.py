"""The server's connections to runs. Each run has a host, so people can watch the assistant."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from mcp.server.mcpserver.exceptions import ToolError
from msgspec.structs import replace

from agentlife.sim.host.launch import Opening, reach
from agentlife.sim.protocol.client import Client
from agentlife.sim.protocol.control import Follow
from agentlife.sim.protocol.errors import HostError, HostGone
from agentlife.sim.protocol.play import ReleaseSeat
from agentlife.sim.runs.options import Options
from agentlife.sim.runs.target import existing_run
from agentlife.worldmaps.errors import InputError


class Connection(NamedTuple):
    client: Client
    folder: Path
    started: bool  # whether this server started the host


class Connections:
    """With a `target`, that is the only world or run within reach."""

    def __init__(self, target: str | None, options: Options) -> None:
        self._target, self._options = target, replace(options, paused=True)
        self._folders: dict[str | None, Path] = {}  # so that a world's name starts only one run
        self._open: dict[Path, Connection] = {}
        self._connecting = asyncio.Lock()

    @asynccontextmanager
    async def to(self, run: str | None) -> AsyncIterator[Connection]:
        """Whatever is refused or fails inside reaches the assistant as the tool's error."""
        connection = None
        try:
            async with self._connecting:
                connection = await self._connect(run or self._target)
            yield connection
        except HostGone as error:
            if connection:
                self._open.pop(connection.folder, None)
            raise ToolError(f"{error} Call again to reopen the run.") from None
        except (InputError, HostError) as error:
            raise ToolError(str(error)) from None

    async def close(self) -> None:
        """A host that this started then saves and stops, unless somebody is watching."""
        for connection in self._open.values():
            with suppress(HostError):
                await connection.client.close()

    async def _connect(self, target: str | None) -> Connection:
        folder = self._folders.get(target) or existing_run(target, self._options)
        if self._target and target != self._target:
            own = self._folders.get(self._target) or existing_run(self._target, self._options)
            if folder is None or folder != own:
                raise InputError(f"This server is for {self._target} alone. Leave `run` out.")
        if folder in self._open:
            return self._open[folder]
        if folder and (client := await reach(folder)):
            connection = Connection(client, folder, started=False)
        else:
            opening = Opening(folder or target, self._options)
            client = await opening.connect()
            # It counts as a viewer, which keeps the host alive, but it has no use for these.
            await client.ask(ReleaseSeat())
            await client.ask(Follow())
            assert opening.folder
            connection = Connection(client, opening.folder, started=True)
        self._folders[target], self._open[connection.folder] = connection.folder, connection
        return connection

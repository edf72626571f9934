"""Finding a run's host, or starting one. It is light, since the viewer imports it."""

import asyncio
import os
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from agentlife.sim.host.spawn import HostProcess, spawn_host
from agentlife.sim.protocol.client import Client
from agentlife.sim.protocol.control import Command, Pause, Quit, SetSpeed
from agentlife.sim.protocol.errors import HostError, HostGone
from agentlife.sim.protocol.request import Request, Result
from agentlife.sim.protocol.settings import UpdateSettings
from agentlife.sim.runs.lock import AlreadyLive, holder
from agentlife.sim.runs.options import Options
from agentlife.sim.runs.target import check_fixed, existing_run
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import Record

# How long a process may hold a run without listening: a host that is starting or stopping.
_PATIENCE_SECONDS = 45
_ELSEWHERE_SECONDS = 1  # a new holder has then replaced what the last one wrote in the lock


class LaunchRequest(Record):
    """What a new host reads from its input."""

    target: str | None
    options: Options


class LaunchResult(Record):
    """What a new host writes to its output. `text` is the run's folder, or a message."""

    kind: Literal["listening", "taken", "refused", "failed"]
    text: str


class Opening:
    """A WORLD or a RUN on its way to the screen. A host that is needed starts at once.

    `folder` is the run's; for a new run it is known once `connect` has returned. `process`
    is a host that was spawned in advance.
    """

    def __init__(
        self,
        target: str | Path | None = None,
        options: Options | None = None,
        process: HostProcess | None = None,
    ) -> None:
        self._options = options or Options()
        self._target = None if target is None else str(target)
        self._process = process
        self.folder = existing_run(self._target, self._options)
        if self.folder and holder(self.folder):
            self.close()
        else:
            self._spawn()

    async def connect(self) -> Client:
        """A client that has its first frame. Raises InputError or HostError."""
        try:
            for _ in range(3):
                started = await self._started()
                assert self.folder
                if client := await reach(self.folder, watch=True):
                    try:
                        await client.first_frame()
                        if not started:
                            await self._update(client)
                        return client
                    except BaseException as error:
                        await client.close()
                        # Only a host that was just then stopping is worth another try.
                        if started or not isinstance(error, HostGone):
                            raise
                        gone = error
                        await asyncio.sleep(0.2)
                else:
                    gone = HostGone("The host ended as soon as it had started.", orderly=False)
                self.close()
                if not holder(self.folder):
                    self._spawn()
            raise gone
        finally:
            self.close()

    def close(self) -> None:
        """Let go of the host that this started. If nobody has attached to it, it stops."""
        if process := self._process:
            self._process = None
            assert process.stdin and process.stdout
            with suppress(OSError):
                process.stdin.close()
            process.stdout.close()
            threading.Thread(target=process.wait, daemon=True).start()

    def _spawn(self) -> None:
        self._process = self._process or spawn_host()
        assert self._process.stdin
        request = LaunchRequest(str(self.folder) if self.folder else self._target, self._options)
        with suppress(BrokenPipeError):  # `connect` reports a host that has already ended
            self._process.stdin.write(msgspec.json.encode(request) + b"\n")
            self._process.stdin.flush()

    async def _started(self) -> bool:
        """Whether the host is one that this started, and so already has the options."""
        if self._process is None:
            return False
        reader = asyncio.StreamReader(limit=2**24)
        pipe, _ = await asyncio.get_running_loop().connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(reader), self._process.stdout
        )
        try:
            line = await reader.readline()
        finally:
            pipe.close()
        if not line:
            raise HostError("The host ended before it had started. `agentlife-tui run` shows why.")
        outcome = msgspec.json.decode(line, type=LaunchResult)
        if outcome.kind in ("refused", "failed"):
            raise (HostError if outcome.kind == "failed" else InputError)(outcome.text)
        self.folder = Path(outcome.text)
        return outcome.kind == "listening"

    async def _update(self, client: Client) -> None:
        """Pass this terminal's flags and keys on to a host that was already running."""
        options = self._options
        self._check_unchanged()
        keys = {name: value for name, value in os.environ.items() if name.endswith("_API_KEY")}
        if notice := await client.ask(UpdateSettings(options.model, keys)):
            client.notify(notice)
        for timed in options.at:
            await client.ask(Command(f"at {timed}"))
        if options.speed:
            await client.ask(SetSpeed(options.speed))
        if options.paused:
            await client.ask(Pause(True))

    def _check_unchanged(self) -> None:
        from agentlife.sim.history.journal import Journal

        assert self.folder
        options = self._options
        with Journal.open(self.folder, readonly=True) as journal:
            check_fixed(journal, options)
            setup = journal.get("setup", {})
        named = {mind.get("source") for mind in setup.get("minds", {}).values()}
        if not named.issuperset(options.minds.values()):
            raise InputError(
                f"{self.folder.name} is live, and --mind counts when a host starts. "
                "Stop the run, then resume it with the flag."
            )
        other_feeds = options.feeds and list(options.feeds) != setup.get("feeds")
        if other_feeds or options.no_web not in (None, setup.get("no_web", False)):
            raise InputError(
                f"{self.folder.name} is live, and --feed and --no-web count when a host starts. "
                "Stop the run, then resume it with them."
            )


async def reach(folder: Path, *, watch: bool = False) -> Client | None:
    """A client of the run's live host, or None if it has none."""
    since = time.monotonic()
    while found := holder(folder):
        if found.socket:
            with suppress(OSError):
                return await Client.connect(Path(found.socket), watch=watch)
        if found.brief:
            since = time.monotonic()
        waited = time.monotonic() - since
        if found.elsewhere and waited > _ELSEWHERE_SECONDS:
            raise AlreadyLive(folder)
        if waited > _PATIENCE_SECONDS:
            raise InputError(
                f"{folder.name} is open in process {found.pid}, which takes no viewers or "
                "commands. It may be an experiment or a script; try again when it has finished."
            )
        await asyncio.sleep(0.02)
    return None


async def stop(folder: Path) -> bool:
    """Stop the run's host and wait until it has let go. Returns whether there was one."""
    host = holder(folder)
    client = await reach(folder)
    if host is None or client is None:
        return host is not None
    try:
        with suppress(HostError, TimeoutError):
            await asyncio.wait_for(client.ask(Quit(everyone=True)), _PATIENCE_SECONDS)
    finally:
        await client.close()
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while (still := holder(folder)) and still.pid == host.pid:
        if time.monotonic() > deadline:
            raise HostError(f"The host (process {host.pid}) does not stop. It is safe to kill it.")
        await asyncio.sleep(0.02)
    return True


async def ask_host(folder: Path, request: Request[Result]) -> Result | None:
    """Put one request to the run's live host. None if it has none."""
    if (client := await reach(folder)) is None:
        return None
    try:
        return await client.ask(request)
    finally:
        await client.close()

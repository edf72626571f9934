"""One process at a time runs a run. The kernel frees the lock however that process ends."""

import errno
import fcntl
import os
import shlex
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import Record
from agentlife.worldmaps.text import clean

LOCK_FILE = "lock"
# `holder` takes the lock for an instant in order to test it, and a host takes a while to close.
_PROBE_SECONDS, _CLOSING_SECONDS = 0.2, 60


class Holder(Record):
    """`socket` is empty until the holder listens, and for one that never does.

    A `brief` holder answers one request and then lets go, so others wait for their turn.
    """

    pid: int = 0
    socket: str = ""
    closing: bool = False
    brief: bool = False
    machine: str = ""

    @property
    def elsewhere(self) -> bool:
        """Whether it is on another machine that shares the folder, as over NFS."""
        return self.machine not in ("", os.uname().nodename)


class AlreadyLive(InputError):
    def __init__(self, folder: Path) -> None:
        stop = f"`agentlife-tui stop {shlex.quote(str(folder))}`"
        if (other := holder(folder)) and other.elsewhere:
            super().__init__(
                f"The run {folder.name} is live on another machine, {clean(other.machine)} "
                f"(process {other.pid}). Attach to it there, or end it there with {stop}."
            )
        else:
            super().__init__(
                f"The run {folder.name} is live in another process. "
                f"Attach to it, or end it with {stop}."
            )
        self.folder = folder


class ReadOnly(InputError):
    def __init__(self, folder: Path) -> None:
        super().__init__(
            f"{folder} is read-only. `agentlife-tui fork {shlex.quote(str(folder))}` "
            "makes a copy of a run that you can change."
        )


class RunLock:
    def __init__(self, folder: Path) -> None:
        try:
            self._file = os.open(folder / LOCK_FILE, os.O_RDWR | os.O_CREAT, 0o600)
        except OSError as error:
            if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
                raise ReadOnly(folder) from None
            raise
        began = time.monotonic()
        while True:
            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                other = holder(folder)
                patience = _PROBE_SECONDS if other and not other.closing else _CLOSING_SECONDS
                if time.monotonic() - began > patience:
                    os.close(self._file)
                    raise AlreadyLive(folder) from None
                time.sleep(0.01)
        self.announce()

    def announce(self, socket: str = "", *, closing: bool = False, brief: bool = False) -> None:
        own = Holder(os.getpid(), socket, closing, brief, os.uname().nodename)
        # Always the same length and never truncated, so that it works on a full disk too.
        with suppress(OSError):
            os.pwrite(self._file, msgspec.json.encode(own).ljust(512), 0)

    def close(self) -> None:
        if self._file >= 0:
            os.utime(self._file)  # this is how the run last used is known
            os.close(self._file)
            self._file = -1


def holder(folder: Path) -> Holder | None:
    """The process that has the run open, if any."""
    try:
        with (folder / LOCK_FILE).open("rb") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return msgspec.json.decode(file.read(), type=Holder)
    except msgspec.DecodeError:
        return Holder()
    except OSError:
        pass
    return None

"""One process at a time runs a run. The kernel frees the lock however that process ends."""

import fcntl
import os
import shlex
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.model import Record

LOCK_FILE = "lock"
# `holder` takes the lock for an instant in order to test it, and a host takes a while to close.
_PROBE_SECONDS, _CLOSING_SECONDS = 0.2, 60


class AlreadyLive(InputError):
    def __init__(self, folder: Path) -> None:
        super().__init__(
            f"The run {folder.name} is live in another process. "
            f"Attach to it, or end it with `agentlife-tui stop {shlex.quote(str(folder))}`."
        )
        self.folder = folder


class Holder(Record):
    """`socket` is empty until the holder listens, and for one that never does."""

    pid: int = 0
    socket: str = ""
    closing: bool = False


class RunLock:
    def __init__(self, folder: Path) -> None:
        self._file = os.open(folder / LOCK_FILE, os.O_RDWR | os.O_CREAT, 0o600)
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

    def announce(self, socket: str = "", *, closing: bool = False) -> None:
        # Always the same length and never truncated, so that it works on a full disk too.
        with suppress(OSError):
            os.pwrite(
                self._file, msgspec.json.encode(Holder(os.getpid(), socket, closing)).ljust(256), 0
            )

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

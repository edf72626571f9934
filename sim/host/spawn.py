"""Starting a host process. It imports next to nothing, so the host has a head start."""

import gc
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

HostProcess = subprocess.Popen[bytes]


def spawn_host() -> HostProcess:
    """A host that waits for its launch request. It ends at once if its input is closed."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "agentlife.sim.host"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        # NumPy's threads take long to start and spin between its small products.
        env={"OPENBLAS_NUM_THREADS": "1", **os.environ},
        start_new_session=True,
    )


@contextmanager
def quick_imports() -> Iterator[None]:
    """Imports make no garbage, so looking for it there, then or later, is time lost."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()

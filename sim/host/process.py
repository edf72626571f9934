"""What a process needs in order to be a host: a log file, and an orderly end on any signal."""

import asyncio
import logging
import signal
from logging.handlers import RotatingFileHandler

from agentlife.sim.host.host import LOG_FILE, Host

LOG_BYTES = 256 * 1024


def adopt(host: Host) -> None:
    handler = RotatingFileHandler(host.run.folder / LOG_FILE, "a", LOG_BYTES, 1, "utf-8", True)
    logging.basicConfig(
        handlers=[handler], format="%(asctime)s %(levelname)s %(name)s: %(message)s", force=True
    )
    logging.captureWarnings(True)
    logging.raiseExceptions = False  # a full disk is reported elsewhere
    loop = asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            loop.add_signal_handler(number, host.stop)

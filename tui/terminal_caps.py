"""What the user's terminal can show, and leaving it as it was found."""

import locale
import os
import signal
import sys
import termios
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType

from rich.console import Console

from agentlife.sim.runs.config import read_config
from agentlife.sim.runs.folders import config_file
from agentlife.tui.drawing.palette import Colours, Palette
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import normalize

# Leaves synchronised output, mouse, focus, paste and keyboard modes and the alternate screen.
_RESTORE = (
    b"\x1b[?2026l\x1b[m\x1b[?1000l\x1b[?1003l\x1b[?1015l\x1b[?1006l\x1b[?1004l\x1b[?2004l"
    b"\x1b[?2048l\x1b[<u\x1b[?7h\x1b[?1049l\x1b[?25h"
)


def detect_palette() -> Palette:
    system = Console(force_terminal=True, no_color=False).color_system
    colours: Colours = "full" if system in ("256", "truecolor") else "sixteen"
    if "NO_COLOR" in os.environ or system is None:
        colours = "none"
    return Palette(
        _prefers_dark(), colours, ascii_only=terminal_encoding().lower() not in ("utf-8", "utf8")
    )


def shows_letters() -> bool:
    """Whether the locale has room for Chinese. If not, every letter is brought down to ASCII."""
    try:
        return bool("字".encode(terminal_encoding()))
    except (UnicodeError, LookupError):
        return False


def _prefers_dark() -> bool:
    """As the config file says, or else as the terminal hints."""
    if (theme := read_config().get("screen", {}).get("theme")) is None:
        return os.environ.get("COLORFGBG", "").rpartition(";")[2] not in ("7", "15")
    if normalize(str(theme)) not in ("dark", "light"):
        raise InputError(f'{config_file()}: under [screen], `theme` must be "dark" or "light".')
    return normalize(theme) == "dark"


def terminal_encoding() -> str:
    """Python takes the C locale, and any that is not installed, for UTF-8; terminals do not."""
    names = [os.environ.get(name, "") for name in ("LC_ALL", "LC_CTYPE", "LANG")]
    if sys.flags.utf8_mode and names[1] == "C.UTF-8":
        del names[1]
    name = next(filter(None, names), "")
    if name in ("C", "POSIX"):
        return "ascii"
    return name.partition(".")[2].partition("@")[0] or locale.getencoding()


@contextmanager
def restoring_on_signals() -> Iterator[None]:
    """On a hang-up or a kill, put the terminal back and go: the host has saved everything.

    This waits for nothing, since a stalled link may have frozen the app's own way out.
    """
    terminal = sys.__stdin__.fileno() if sys.__stdin__ else 0
    modes = termios.tcgetattr(terminal) if os.isatty(terminal) else None

    def leave(number: int, _: FrameType | None) -> None:
        with suppress(OSError, termios.error):
            if modes:
                termios.tcsetattr(terminal, termios.TCSANOW, modes)
                flags = os.O_WRONLY | os.O_NONBLOCK | os.O_NOCTTY
                os.write(os.open(os.ttyname(terminal), flags), _RESTORE)
        os._exit(128 + number)

    signals = (signal.SIGHUP, signal.SIGTERM, signal.SIGINT, signal.SIGQUIT)
    earlier = [signal.signal(number, leave) for number in signals]
    try:
        yield
    finally:
        for number, handler in zip(signals, earlier, strict=True):
            signal.signal(number, handler)

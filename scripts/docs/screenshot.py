"""Takes docs/screenshot.png from a real run in tmux: `python scripts/docs/screenshot.py`.

It needs tmux and rsvg-convert. The shower breaks, and the next conversation is the picture.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from picture import svg_of
from rich.text import Text

COLUMNS, ROWS = 120, 36
COMMAND = (sys.executable, "-P", "-m", "agentlife.tui.cli")
TARGET = Path(__file__).resolve().parents[2] / "docs" / "screenshot.png"


def main(home: str) -> None:
    folders = {f"XDG_{name}_HOME": f"{home}/{name}" for name in ("CONFIG", "DATA", "STATE")}
    settings = {"AGENTLIFE_NO_WEB": "1", "COLORTERM": "truecolor", "LC_ALL": "C.UTF-8"}
    environment = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | folders | settings

    def tmux(*words: str) -> str:
        argv = ["tmux", "-u", "-S", f"{home}/tmux", "-f", os.devnull, *words]
        return subprocess.check_output(argv, env=environment, text=True)

    def capture_when(*signs: str) -> str:
        deadline = time.monotonic() + 300
        while time.monotonic() < deadline:
            captured = tmux("capture-pane", "-p", "-e", "-N")
            if all(re.search(sign, Text.from_ansi(captured).plain) for sign in signs):
                return captured
            time.sleep(0.05)
        raise SystemExit(f"The screen never showed {signs}.")

    watch = [*COMMAND, "house", "--seed", "1", "--speed", "2", "--at", "07:40 break shower"]
    tmux("new", "-d", "-x", str(COLUMNS), "-y", str(ROWS), shlex.join(watch))
    try:
        captured = capture_when(r"✗", r"─[▼▲]─", r"(?s)(\d ” .*){2}")
    finally:
        tmux("kill-server")
    picture = svg_of(captured, COLUMNS, ROWS).encode()
    subprocess.run(["rsvg-convert", "--zoom", "2", "-o", TARGET], input=picture, check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        main(folder)

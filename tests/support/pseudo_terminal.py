"""A program on a pseudo-terminal, and as much of a terminal as it takes to read its screen."""

import codecs
import fcntl
import os
import re
import signal
import struct
import subprocess
import termios
import threading
import time
from contextlib import suppress

from rich.cells import cell_len

_TOKEN = re.compile(r"\x1b\[([0-?]*)[ -/]*([@-~])|\x1b[\]_P].*?(?:\x07|\x1b\\)|([^\x1b])", re.S)


class Display:
    """Follows cursor moves and text. Each cell keeps its character and its background code."""

    def __init__(self):
        self.cells = {}
        self._x = self._y = 0
        self._back = "49"
        self._unread = ""

    def feed(self, text):
        text, at = self._unread + text, 0
        while token := _TOKEN.match(text, at):
            at = token.end()
            numbers, command, char = token.groups()
            if char:
                self._write(char)
            elif command == "H":
                self._y, self._x = (int(n) - 1 for n in (numbers or "1;1").split(";"))
            elif command == "G":
                self._x = int(numbers) - 1
            elif command == "m":
                for code in re.findall(r"[34]8;2;\d+;\d+;\d+|[34]8;5;\d+|\d+", numbers or "0"):
                    if code == "0" or re.match(r"4\d|10\d", code):
                        self._back = "49" if code == "0" else code
        self._unread = text[at:]

    def _write(self, char):
        if char in "\r\n":
            self._x, self._y = 0, self._y + (char == "\n")
            return
        for part in (char, "")[: cell_len(char)]:
            self.cells[self._y, self._x] = (part, self._back)
            self._x += 1

    def line(self, y, width):
        return "".join(self.cells.get((y, x), " ")[0] for x in range(width))


class Terminal:
    def __init__(self, argv, size=(120, 36), **environment):
        self.output, self.display = bytearray(), Display()
        self._master, self.slave = os.openpty()
        self._changed = threading.Condition()
        self.process = None
        self.resize(*size)
        self.modes_before = termios.tcgetattr(self.slave)
        usual = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LC_ALL": "C.UTF-8"}
        inherited = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES")}
        self.process = subprocess.Popen(
            argv,
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            env=inherited | usual | environment,
            start_new_session=True,
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()
        os.close(self.slave)
        self._reader.join(5)
        os.close(self._master)

    def resize(self, width, height):
        self.size = (width, height)
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, struct.pack("4H", height, width, 0, 0))
        if self.process:
            self.process.send_signal(signal.SIGWINCH)

    def send(self, keys):
        os.write(self._master, keys if isinstance(keys, bytes) else keys.encode())

    def line(self, y):
        return self.display.line(y % self.size[1], self.size[0])

    @property
    def text(self):
        return "\n".join(self.line(y) for y in range(self.size[1]))

    def wait(self, condition, patience=120):
        """Wait for a phrase to be on the screen, or for a function to give something true."""
        holds = condition if callable(condition) else lambda: condition in self.text
        with self._changed:
            assert self._changed.wait_for(holds, patience), f"no {condition!r} in:\n{self.text}"

    def settle(self, quiet=1.0):
        """Wait until nothing has been written for `quiet` seconds."""
        deadline = time.monotonic() + 60
        with self._changed:
            while self._changed.wait(quiet):
                assert time.monotonic() < deadline, "the output never stops"

    def _read(self):
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        with suppress(OSError):
            while data := os.read(self._master, 65536):
                with self._changed:
                    self.output += data
                    self.display.feed(decoder.decode(data))
                    self._changed.notify_all()

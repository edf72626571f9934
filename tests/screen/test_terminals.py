"""The real command, on a pseudo-terminal."""

import re
import signal
import subprocess
import sys
import termios

import psutil
import pytest

from tests.support.hosts import COMMAND
from tests.support.pseudo_terminal import Terminal

LEAVES_ALTERNATE_SCREEN, SHOWS_CURSOR = b"\x1b[?1049l", b"\x1b[?25h"


def restored(terminal):
    terminal.process.wait(120)
    terminal.wait(lambda: LEAVES_ALTERNATE_SCREEN in terminal.output)
    terminal.wait(lambda: terminal.output.rfind(SHOWS_CURSOR) > terminal.output.rfind(b"[?25l"))
    return termios.tcgetattr(terminal.slave) == terminal.modes_before


def colour_codes(terminal):
    """Each kind of colour that was sent: 24-bit, one of 256, or one of 16."""
    styles = b";".join(re.findall(rb"\x1b\[([\d;]*)m", terminal.output)).decode()
    codes = re.findall(r"[34]8;2;\d+;\d+;\d+|[34]8;5;\d+|\d+", styles)
    kinds = {"24-bit": r"[34]8;2;.*", "256": r"[34]8;5;.*", "16": r"(3|4|9|10)[0-7]"}
    return {kind for kind, form in kinds.items() if any(re.fullmatch(form, c) for c in codes)}


def test_a_dead_host_is_resumed_and_a_paused_screen_is_silent():
    with Terminal([*COMMAND, "studio", "--paused"], (80, 24)) as terminal:
        terminal.wait("tick 0")
        terminal.send("...")
        terminal.wait("tick 3")
        (host,) = psutil.Process(terminal.process.pid).children()
        host.kill()
        terminal.wait("The host died")
        terminal.send("r")
        terminal.wait(lambda: "▶ 1×" in terminal.text and "host died" not in terminal.text)
        terminal.send(" ")
        terminal.wait("PAUSED")
        terminal.settle()
        terminal.send("q")
        assert restored(terminal)
        assert terminal.process.returncode == 0
        terminal.wait(lambda: b"Saved studio-1" in terminal.output)


@pytest.mark.real
@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM, signal.SIGINT])
def test_a_signal_leaves_the_terminal_as_it_was(number):
    with Terminal([*COMMAND, "studio"]) as terminal:
        terminal.wait("tick ")
        assert termios.tcgetattr(terminal.slave) != terminal.modes_before
        terminal.process.send_signal(number)
        assert restored(terminal)


@pytest.mark.real
@pytest.mark.parametrize(
    ("environment", "kinds"),
    [
        ({}, {"24-bit"}),
        ({"COLORTERM": ""}, {"256"}),
        ({"COLORTERM": "", "TERM": "xterm"}, {"16"}),
        ({"NO_COLOR": "1"}, set()),
    ],
)
def test_only_colours_that_the_terminal_has_are_sent(environment, kinds):
    with Terminal([*COMMAND, "house", "--paused"], **environment) as terminal:
        terminal.wait("kitchen")
        terminal.send("o")
        terminal.wait("New world")
        assert colour_codes(terminal) == kinds


@pytest.mark.real
@pytest.mark.parametrize("world", ["house", "jianghu"])
def test_a_locale_that_is_not_utf8_gets_ascii_and_may_type_its_own_bytes(world):
    with Terminal([*COMMAND, world, "--paused"], LC_ALL="C") as terminal:
        terminal.wait("tick 0")
        terminal.send(b":caf\xe9 x")
        terminal.wait(lambda: re.search(":caf.* x", terminal.text))
        assert terminal.output.isascii()


@pytest.mark.real
def test_shrinking_to_nothing_and_back_redraws_everything():
    with Terminal([*COMMAND, "town", "--paused"]) as terminal:
        terminal.wait("tick 0")
        terminal.settle(2)
        before = terminal.text
        terminal.resize(20, 5)
        terminal.wait("needs 40×12")
        terminal.display.cells.clear()
        terminal.resize(120, 36)
        terminal.wait(lambda: terminal.text == before)


_WITHOUT = """
import sys, textual.app, textual._compositor as compositor
from agentlife.tui.cli.main import main
{}
main()
"""
_MISSING_PARTS = {
    "nothing": "",
    "a module": "sys.modules['textual._compositor'] = None",
    "a class": "del compositor.CompositorUpdate",
}


@pytest.mark.parametrize("missing", _MISSING_PARTS)
def test_textual_draws_in_its_own_way_if_a_private_part_is_missing(missing):
    command = [sys.executable, "-P", "-c", _WITHOUT.format(_MISSING_PARTS[missing])]
    with Terminal([*command, "studio", "--paused"], (80, 24)) as terminal:
        terminal.wait("tick 0")
        terminal.send("...")
        terminal.wait("tick 3")
        terminal.settle()
        # Textual ends every styled run with this reset, and the diff renderer never writes it.
        assert (b"\x1b[0m" in terminal.output) == (missing != "nothing")
        terminal.send("q")
        assert restored(terminal)


def test_the_viewer_imports_nothing_that_runs_a_world():
    listing = "import sys, agentlife.tui.app, agentlife.tui.screens.open; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-P", "-c", listing], text=True).split()
    heavy = ("agentlife.sim.engine", "agentlife.sim.minds.", "numpy", "pydantic", "litellm")
    assert [name for name in modules if name.startswith(heavy)] == [
        "agentlife.sim.minds.registry"  # which holds only the minds' names
    ]

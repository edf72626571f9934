"""The whole product through a real OpenSSH server, in a real tmux."""

import asyncio
import os
import re
import signal
import subprocess

import psutil
import pytest

from agentlife.sim.host.launch import stop
from agentlife.sim.runs.lock import holder
from agentlife.sim.runs.registry import current_run, run_folders
from tests.support.hosts import COMMAND, cli, saved_run, state_of, wait_until
from tests.support.terminals import ssh_server, tmux_server

pytestmark = pytest.mark.real


@pytest.fixture(scope="module")
def ssh(tmp_path_factory):
    with ssh_server(tmp_path_factory.mktemp("ssh")) as line:
        yield line


@pytest.fixture
def log_in(ssh):
    with tmux_server() as tmux:
        yield lambda *args, **variables: tmux.start(ssh([*COMMAND, *args], **variables))
    for folder in run_folders().values():
        asyncio.run(stop(folder))


def tick_on(window):
    shown = re.search(r"tick ([\d,]+)", window.text())
    return int(shown[1].replace(",", "")) if shown else -1


def ssh_client(window):
    children = psutil.Process(int(window.ask("pane_pid"))).children()
    return next(child for child in children if child.name() == "ssh")


def test_a_dropped_connection_saves_and_the_next_login_carries_on(log_in):
    window = log_in()
    wait_until(lambda: tick_on(window) >= 20)
    folder = current_run()
    host = psutil.Process(holder(folder).pid)
    viewer = host.parent()
    seen = tick_on(window)
    ssh_client(window).kill()
    wait_until(lambda: holder(folder) is None)
    for process in (host, viewer):
        wait_until(lambda p=process: not p.is_running() or p.status() == psutil.STATUS_ZOMBIE)
    saved = state_of(folder)["tick"]
    assert saved >= seen >= 20 and cli("verify", folder).exit_code == 0

    window = log_in("--paused")
    wait_until(lambda: tick_on(window) == saved)
    window.press(".")
    wait_until(lambda: tick_on(window) == saved + 1)
    window.press("q")
    window.wait_for("ended with 0")
    assert window.ask("alternate_on") == "0"
    wait_until(lambda: holder(folder) is None)
    assert list(run_folders().values()) == [folder]
    assert state_of(folder)["hash"] == state_of(saved_run(ticks=saved + 1))["hash"]


def test_a_detached_run_outlives_the_login(log_in):
    window = log_in("house")
    wait_until(lambda: tick_on(window) > 0)
    window.press("D")
    window.wait_for("ended with 0")
    left = state_of("house-1")["tick"]
    wait_until(lambda: state_of("house-1")["tick"] > left + 20)
    window = log_in()
    wait_until(lambda: tick_on(window) > left + 20)
    assert cli("stop", "house-1").exit_code == 0
    assert holder(current_run()) is None


def test_a_frozen_link_does_not_stop_another_viewer(log_in):
    frozen = log_in("town", "--speed", "30")
    wait_until(lambda: tick_on(frozen) > 0)
    other = log_in()
    client = ssh_client(frozen)
    client.suspend()
    try:
        start = max(tick_on(frozen), 0)
        wait_until(lambda: tick_on(other) > start + 1500)
    finally:
        client.resume()
    wait_until(lambda: tick_on(frozen) > start + 1500)


def test_when_the_host_dies_the_viewer_offers_to_resume(log_in):
    window = log_in()
    wait_until(lambda: tick_on(window) > 5)
    folder = current_run()
    os.kill(holder(folder).pid, signal.SIGKILL)
    wait_until(lambda: "resume" in window.text().lower())
    died = state_of(folder)["tick"]
    window.press("r")
    wait_until(lambda: tick_on(window) > died + 5)


@pytest.mark.parametrize(
    ("variables", "wanted", "unwanted"),
    [
        ({"TERM": "xterm-256color"}, r"[34]8;5;", r"[34]8;2;"),
        ({"TERM": "xterm"}, r"[\[;][39][0-7][m;]", r"[34]8;[25];"),
        ({"TERM": "xterm-256color", "NO_COLOR": "1"}, r"tick", r"[34]8;[25];|\[[349][1-6]m"),
    ],
    ids=["256", "16", "none"],
)
def test_colours_fit_the_terminal(log_in, variables, wanted, unwanted):
    window = log_in("house", "--paused", **variables)
    window.wait_for("tick 0")
    styled = window.text(styled=True)
    assert re.search(wanted, styled) and not re.search(unwanted, styled)


@pytest.mark.parametrize("locale", ["C", "en_US.ISO-8859-1"])
def test_a_locale_without_unicode_gets_ascii(log_in, locale):
    window = log_in("house", LC_ALL=locale)
    wait_until(lambda: tick_on(window) > 10)
    assert window.text().isascii()


def test_resizing_down_to_tiny_and_back(log_in):
    window = log_in("house", "--paused")
    before = window.wait_for("tick 0")
    for size in ((80, 24), (30, 8), (2, 2), (200, 60), (120, 36)):
        window.resize(*size)
        wait_until(lambda before=before: window.text() != before)
        before = window.text()
    window.press(".")
    window.wait_for("tick 1")


def test_a_login_with_no_terminal_is_pointed_to_run(ssh):
    line = ssh(COMMAND, terminal=False)
    done = subprocess.run(line, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 2 and "agentlife-tui run studio" in done.stderr

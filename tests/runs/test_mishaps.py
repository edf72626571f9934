"""Runs that are killed, shared, read-only or moved."""

import asyncio
import fcntl
import json
import os
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from agentlife.sim.extend.manager import PluginStalled
from agentlife.sim.history.journal import FILE_NAME, Journal
from agentlife.sim.host import launch
from agentlife.sim.host.host import Host
from agentlife.sim.protocol.control import Command
from agentlife.sim.runs.folders import runs_folder
from agentlife.sim.runs.open import open_run
from agentlife.sim.runs.options import Options
from agentlife.sim.runs.registry import run_folders
from agentlife.tui.cli.requests import ask_run
from agentlife.worldmaps.errors import InputError
from tests.support.hosts import cli, saved_run, state_of
from tests.support.web import rss

KILLED = """
import os, sys
from agentlife.sim.history.database import Database
from agentlife.tui.cli.main import main
Database.publish = lambda self: os.kill(os.getpid(), 9)
main(sys.argv[1:])
"""


def killed(*args):
    ended = subprocess.run([sys.executable, "-c", KILLED, *map(str, args)], capture_output=True)
    assert ended.returncode == -signal.SIGKILL


async def served(run, ticks):
    host = Host(run, until=run.simulation.state.tick + ticks)
    await host.open()
    await asyncio.wait_for(host.serve(), 30)
    return host


async def test_a_run_of_no_length_ends():
    host = await served(open_run("studio", held=True), 0)
    assert not host.reason and state_of(host.run.folder)["tick"] == 0


async def test_a_stalled_plugin_is_not_called_a_bug(monkeypatch):
    def stall():
        raise PluginStalled("Plugin circus: juggle gave no answer.")

    run = open_run("studio", held=True)
    monkeypatch.setattr(run.simulation, "step", stall)
    assert (await served(run, 5)).reason == "Plugin circus: juggle gave no answer."


def test_a_kill_during_creation_leaves_no_run_and_blocks_nothing(tmp_path):
    earlier = saved_run(ticks=3)
    killed("run", "studio")
    killed("fork", earlier, "--run-dir", tmp_path / "own")
    assert list(run_folders().values()) == [earlier]
    with open_run(None) as run:
        assert run.folder == earlier
    assert state_of(saved_run(ticks=2, run_dir=str(tmp_path / "own")))["tick"] == 2


@pytest.mark.parametrize("tables", [True, False])
def test_the_bare_command_passes_over_a_journal_that_never_started(tables):
    (folder := runs_folder() / "studio-1").mkdir(parents=True)
    with closing(Journal.create(folder) if tables else sqlite3.connect(folder / FILE_NAME)):
        pass
    with open_run(None) as run:
        assert run.name == "studio-2"


def test_requests_to_a_stopped_run_take_turns(monkeypatch):
    folder = saved_run()
    monkeypatch.setattr(launch, "_PATIENCE_SECONDS", 0.5)
    with ThreadPoolExecutor(5) as pool:
        with open_run(folder, brief=True):
            commands = [Command(f'announce "number {n}"') for n in range(5)]
            answers = [pool.submit(ask_run, str(folder), command) for command in commands]
            with pytest.raises(TimeoutError):
                answers[0].result(1)
        assert all(answer.result() for answer in answers)
    log = cli("log", folder).stdout
    assert all(f"number {n}" in log for n in range(5))


def test_a_read_only_run_answers_questions_and_refuses_commands(monkeypatch):
    folder = saved_run(ticks=50)
    expected = cli("ask", folder, "--all", "What are you doing?").stdout
    before = (folder / FILE_NAME).read_bytes()
    # Permissions do not bind root.
    monkeypatch.setattr(os, "access", lambda path, mode: not str(path).startswith(str(folder)))
    assert cli("ask", folder, "--all", "What are you doing?").stdout == expected != ""
    assert "read-only" in cli("do", folder, "break stove").stderr
    assert (folder / FILE_NAME).read_bytes() == before and len(run_folders()) == 1


def test_a_run_held_from_another_machine_says_so(tmp_path):
    folder = saved_run()
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        json.dump({"pid": 7, "socket": str(tmp_path / "none"), "machine": "attic"}, lock)
        lock.flush()
        for words in (["do", folder, "break stove"], ["stop", folder]):
            assert "another machine, attic" in cli(*words).stderr
        with pytest.raises(InputError, match="another machine, attic"):
            open_run(folder)


@pytest.mark.parametrize("name", ["news.xml", "list.opml"])
def test_a_run_goes_on_without_a_feed_file_that_has_gone(tmp_path, name):
    listed = b'<opml><outline xmlUrl="https://a.example/rss"/></opml>'
    (file := tmp_path / name).write_bytes(listed if "opml" in name else rss(("Tide", "High.")))
    folder = saved_run(ticks=3, feeds=(str(file),))
    file.unlink()
    with open_run(folder) as run:
        run.advance(10)
        assert [notice for notice in run.notices() if f"{file} has gone" in notice]
        assert [s.source for s in run.plugin_manager.statuses() if s.plugin == "news"] == [name]
    with pytest.raises(InputError, match="no such file"):
        open_run(folder, Options(feeds=(str(file),)))

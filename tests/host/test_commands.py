"""The command line, on stopped runs and on live ones."""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

from agentlife.sim.runs.lock import holder
from agentlife.sim.runs.registry import list_runs
from agentlife.tui.cli.main import COMMANDS
from tests.support.hosts import COMMAND, cli, command, saved_run, state_of, wait_until


def events_of(run):
    return [json.loads(line) for line in cli("log", run, "--json").stdout.splitlines()]


def test_run_goes_exactly_so_far_and_obeys_timed_commands(tmp_path):
    folder = tmp_path / "my run"
    start = command("run", "studio", "--hours", 3, "--run-dir", folder, "--at", "09:00 break stove")
    assert (start.returncode, start.stdout) == (0, f"{folder}\n"), start.stderr
    assert command("run", folder, "--hours", 0.5).returncode == 0

    state = state_of(folder)
    assert state["tick"] == 3.5 * 360
    assert {"name", "place", "needs", "action"} <= state["agents"][0].keys()
    assert [thing["kind"] for thing in state["objects"] if thing["state"] == "broken"] in (
        ["stove"],
        [],
    )
    events = events_of(folder)
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    assert any(e.get("command") == "break stove" and "T09:00" in e["time"] for e in events)
    whole = saved_run(ticks=state["tick"], at=("09:00 break stove",))
    assert state_of(whole)["hash"] == state["hash"]


def test_run_warns_of_a_feed_that_cannot_be_read(tmp_path):
    (tmp_path / "saved.xml").write_text("<html><body>Sign in</body></html>")
    result = command("run", "studio", "--hours", 0.1, "--feed", tmp_path / "saved.xml")
    assert result.returncode == 0
    assert "saved.xml: invalid, a web page in place of a feed" in result.stderr


def test_a_headless_run_takes_commands_and_saves_on_a_signal(tmp_path):
    folder = tmp_path / "run"
    argv = [*COMMAND, "run", "studio", "--days", "1000", "--run-dir", folder]
    with subprocess.Popen(argv, stderr=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        try:
            wait_until(lambda: (found := holder(folder)) and found.socket)
            assert cli("do", folder, "remove stove").exit_code == 0
            assert any(event.get("command") == "remove stove" for event in events_of(folder))
            assert len(json.loads(cli("ask", folder, "--all", "Hungry?", "--json").stdout)) == 1
            assert "live" in cli("runs").stdout
            assert cli("runs", "delete", "run", "--yes").exit_code == 2
        finally:
            child.send_signal(signal.SIGINT)
        _, said = child.communicate()
    assert child.returncode == 1
    assert "To carry on" in said and "Traceback" not in said
    assert cli("verify", folder).exit_code == 0


def test_one_flag_takes_several_timed_commands(tmp_path):
    timed = ["07:40 break stove", "07:50 repair stove"]
    folder = tmp_path / "run"
    assert cli("run", "studio", "--at", *timed, "--hours", 1, "--run-dir", folder).exit_code == 0
    given = [event["command"] for event in events_of(folder) if event["kind"] == "god"]
    assert given[-2:] == ["break stove", "repair stove"]


def test_a_named_config_file_must_exist(tmp_path, monkeypatch):
    monkeypatch.setenv("AGENTLIFE_CONFIG", str(tmp_path / "nope.toml"))
    refused = cli("run", "studio", "--hours", 1)
    assert refused.exit_code == 2 and "nope.toml" in refused.stderr


def test_do_and_ask_on_a_stopped_run():
    run = saved_run(ticks=200).name
    assert "stove" in cli("do", run, "break", "stove").stdout
    before = state_of(run)
    assert "broken" in cli("state", run).stdout
    assert all(thing["state"] == "ok" for thing in state_of(run, "--tick", 199)["objects"])

    name = before["agents"][0]["name"]
    assert cli("ask", run, name.upper(), "What is your job?").stdout.startswith(f"{name}: ")
    (past,) = json.loads(cli("ask", run, "--all", "What now?", "--tick", 5, "--json").stdout)
    assert (past["name"], past["tick"], past["mind"]) == (name, 5, "builtin")
    assert state_of(run) == before


def test_the_plain_log_leaves_out_bookkeeping():
    run = saved_run("house", ticks=200)
    name = state_of(run)["agents"][0]["name"]
    plain, everything = (cli("log", run, *more).stdout.splitlines() for more in ((), ("--all",)))
    assert 0 < len(plain) < len(everything) == len(events_of(run))
    own = cli("log", run, "--json", "--agent", name).stdout.splitlines()
    assert {json.loads(line)["agent"] for line in own} == {name}


def test_runs_lists_renames_and_deletes(tmp_path):
    inside, outside = saved_run(ticks=7), saved_run("house", run_dir=str(tmp_path / "far"))
    listed = {run["name"]: run for run in json.loads(cli("runs", "--json").stdout)}
    assert (listed["studio-1"]["tick"], listed["studio-1"]["status"]) == (7, "stopped")
    assert listed["far"]["folder"] == str(outside) and listed["far"]["size"] > 0

    for bad in ("far", "house", "../up", ""):
        assert cli("runs", "rename", "studio-1", bad).exit_code == 2
    assert cli("runs", "rename", "studio-1", "小屋").exit_code == 0
    assert cli("runs", "rename", "far", "near").exit_code == 0
    assert state_of("小屋")["tick"] == 7 and not inside.exists()
    assert cli("runs", "delete", "near", "--yes").exit_code == 0
    assert [run.name for run in list_runs()] == ["小屋"] and not outside.exists()


def test_a_damaged_run_does_not_hide_the_others():
    saved_run()
    (saved_run() / "journal.sqlite").write_bytes(b"not a database" * 100)
    assert sorted(run.status for run in list_runs()) == ["stopped", "unreadable"]
    assert "unreadable" in cli("runs").stdout


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (("log", "studio-2"), "Did you mean studio-1"),
        (("state", "studio-1", "--tick", "99"), "no tick 99"),
        (("do", "studio-1", "juggle stove"), "juggle"),
        (("ask", "studio-1", "Nobody", "Hello?"), "Nobody"),
        (("ask", "studio-1", "Hello?"), "--all"),
        (("ask", "studio-1", "--all", "why? " * 1000), "2,000"),
        (("run", "studoi"), "studio"),
        (("run", "missing.toml"), "missing.toml"),
        (("run", "studio", "--days", "-1"), "--days"),
        (("run", "studio", "--days", "nan"), "--days"),
        (("run", "studio", "--budget", "plenty"), "budget"),
        (("run", "studio", "--feed", "missing.xml"), "missing.xml"),
        (("--speed", "warp"), "warp"),
        (("studoi",), "studio"),
        (("rnu", "studio"), "`run`"),
        (("--seed", "3", "run", "studio"), "comes first"),
        (("run", "studio", "--feed", "https://example.org/a", "second.xml"), "second.xml:"),
    ],
)
def test_bad_input_gets_one_message(args, cause):
    saved_run()
    result = cli(*args)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
    assert len(list_runs()) == 1


def test_with_no_terminal_it_points_to_run():
    result = command("house", stdin=subprocess.DEVNULL)
    assert result.returncode == 2
    assert "agentlife-tui run house" in result.stderr
    assert list_runs() == []


def test_help_names_every_command():
    listed = {line.split()[0] for line in cli("--help").stdout.splitlines() if line.strip()}
    assert listed >= {*COMMANDS, "--paused", "--model"}


@pytest.mark.parametrize("args", [("--help",), ("runs",), ("check", "studio")])
def test_light_commands_import_nothing_heavy(args):
    saved_run()
    result = command(*args, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0 and "click" in imported
    assert not imported & {"torch", "litellm", "lancedb", "textual"}


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("words", "offered"),
    [("st", {"stop", "state", "stats", "story", "studio", "studio-1"}),
     ("log s", {"studio-1"}),
     ("studio --pau", {"--paused"})],
)  # fmt: skip
def test_bash_completes_commands_worlds_and_runs(words, offered):
    saved_run()
    script = cli("completion", "bash").stdout + (
        f"\nCOMP_WORDS=(agentlife-tui {words}); COMP_CWORD={len(words.split())}\n"
        '_agentlife_tui_completion agentlife-tui; echo "${COMPREPLY[@]}"'
    )
    path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    shell = subprocess.run(
        ["bash", "-c", script], env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert set(shell.stdout.split()) == offered

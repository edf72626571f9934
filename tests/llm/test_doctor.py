import json
import os
import pty
import subprocess

import pytest

from agentlife.sim.runs.config import save_table
from tests.support.hosts import COMMAND, cli
from tests.support.model_server import ModelServer


def findings(*args):
    result = cli("doctor", "--json", *args)
    return result.exit_code, json.loads(result.stdout)


def test_a_fresh_machine_passes_and_a_key_in_the_environment_is_left_alone(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-unused")
    result = cli("doctor")
    assert result.exit_code == 0
    for part in ("built-in mind", "lexical", "not a terminal", "news", "books"):
        assert part in result.stdout


def test_every_configured_model_is_tried():
    with ModelServer(script=[None, 401]) as server:
        main = {"name": server.model, "api_base": server.url, "api_key": "sk-0123456789"}
        save_table("model", main | {"kinds": {"speak": "openai/other"}})
        code, found = findings()
    first, second = (each for each in found if each["part"] == "model")
    assert (code, first["result"], second["result"]) == (1, "pass", "FAIL")
    assert "openai/other" in second["detail"]
    assert "api_key" in second["remedy"]
    assert "0123456789" not in json.dumps(found)


def test_a_feed_that_is_no_feed_fails(tmp_path):
    page = tmp_path / "page.xml"
    page.write_text("<html><body>Hello</body></html>")
    code, found = findings("--feed", page)
    assert code == 1
    assert [each["part"] for each in found if each["result"] == "FAIL"] == ["news"]


@pytest.mark.parametrize(
    ("terminal", "advice"),
    [("xterm", ["16 colours", "80x24 or more", "LC_ALL=C.UTF-8"]), ("dumb", ["FAIL", "Set TERM"])],
)
def test_a_poor_terminal_is_told_how_to_mend(terminal, advice):
    poor = {"TERM": terminal, "COLORTERM": "", "COLUMNS": "60", "LINES": "20", "LC_ALL": "C"}
    leader, follower = pty.openpty()
    how = {"stdin": follower, "stderr": follower, "stdout": subprocess.PIPE, "text": True}
    shown = subprocess.run([*COMMAND, "doctor"], env=os.environ | poor, timeout=200, **how).stdout
    os.close(leader)
    os.close(follower)
    assert all(words in shown for words in advice), shown

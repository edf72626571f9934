"""A run stored by a release opens, whole, in every later one. The stored runs never change."""

import json
import shutil
from pathlib import Path

from tests.support.hosts import cli, state_of

HEAD = "cc65b4b34d3b4002018266ec40d7de81e10df504eb8e39fbccd2b67bd9f32d13"
HASHES = {
    1000: "658b0f26eca5d27300f1597361914cdcb182f135153fcf557b0c04ab3e2aab78",
    2200: "7bfb9d2b0fd64e3b5385cc8498a6d625f4f253f1b33f121ef16670ee14b520b6",
}


def test_a_run_of_format_1_reads_the_same_and_carries_on(tmp_path):
    run = shutil.copytree(Path(__file__).parent / "released" / "format-1", tmp_path / "run")
    assert {tick: state_of(run, "--tick", tick)["hash"] for tick in HASHES} == HASHES
    events = [json.loads(line) for line in cli("log", run, "--json").stdout.splitlines()]
    assert len(events) == 1117
    assert cli("run", run, "--hours", 1).exit_code == 0
    assert state_of(run)["tick"] == 2560
    assert cli("verify", run, "--head", HEAD).exit_code == 0

"""Rewinding, forking and comparing, through the commands."""

import json
import shutil
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

from agentlife.sim.history.journal import FILE_NAME, Journal
from agentlife.sim.runs.open import open_run
from agentlife.sim.runs.options import Options
from agentlife.sim.runs.registry import enlist
from agentlife.sim.runs.whatif import WhatIfRun
from agentlife.sim.world.state import state_hash
from tests.support.hosts import cli, state_of

LAST = 1600


def forked(run, tick):
    result = cli("fork", run, "--tick", tick)
    assert result.exit_code == 0, result.stderr
    return Path(result.stdout.strip())


def run_to(folder, tick):
    with open_run(folder) as run:
        while run.simulation.state.tick < tick:
            run.simulation.step()
        return state_hash(run.simulation.state)


def diff(*arguments):
    return json.loads(cli("diff", *arguments, "--json").stdout)


@settings(max_examples=40)
@given(st.integers(0, LAST))
@example(0)
@example(719)
@example(720)
@example(LAST)
def test_the_state_at_a_tick_is_the_live_state_of_that_tick(morning, tick):
    assert state_of(morning.folder, "--tick", tick)["hash"] == morning.hashes[tick]


@settings(max_examples=6)
@given(st.integers(0, LAST))
@example(299)
@example(720)
def test_a_fork_with_no_change_reaches_its_parents_hash(morning, tick):
    fork = forked(morning.folder, tick)
    assert state_of(fork)["hash"] == morning.hashes[tick]
    assert run_to(fork, LAST) == morning.hashes[LAST]
    assert diff(morning.folder, fork)["parting"] is None
    assert cli("verify", fork).stdout == cli("verify", morning.folder).stdout


def test_a_fork_of_a_fork_outlives_both_elders_and_replays_what_neither_had_reached(morning, house):
    child = forked(house, 100)
    run_to(child, 500)
    grandchild = forked(child, 200)
    shutil.rmtree(house)
    shutil.rmtree(child)
    assert run_to(grandchild, LAST) == morning.hashes[LAST]
    assert f"its parent {child.name} is gone" in cli("fork", grandchild, "--tree").stdout


def test_what_if_the_stove_had_not_broken(house):
    before = (house / FILE_NAME).read_bytes()
    result = cli("fork", house, "--tick", 250)
    assert "break stove" in result.stderr
    fork = Path(result.stdout.strip())
    assert cli("do", fork, "cancel break stove").exit_code == 0
    run_to(fork, LAST)
    assert (house / FILE_NAME).read_bytes() == before
    with Journal.open(fork) as journal:
        commands = [event.command for _, event in journal.events(kinds=["god"])]
    assert commands == ["cancel break stove", 'whisper Ada "you miss your sister"', "remove bed-1"]

    assert diff(house, fork, "--tick", 249)["parting"] is None
    assert not any(agent["minutes"] for agent in diff(house, fork, "--tick", 299)["agents"])
    just_after = diff(house, fork, "--tick", 400)
    assert just_after["parting"]["tick"] == 250
    assert just_after["objects"] == {"stove-1": ["broken", "ok"]}
    assert any(a["beliefs"].get("stove-1") == ["broken", "ok"] for a in just_after["agents"])
    agents = diff(house, fork)["agents"]
    assert any("stove" in text for agent in agents for text in agent["learned"][0])
    partings = {agent["name"]: agent["parting"]["tick"] for agent in agents if agent["parting"]}
    assert min(partings.values()) >= 300
    assert all(agent["name"] in partings for agent in agents if agent["minutes"])
    assert any(agent["minutes"] for agent in agents)
    assert any(agent["ties"] for agent in agents)
    for agent, left, right in zip(
        agents, *(state_of(r)["agents"] for r in (house, fork)), strict=True
    ):
        assert agent["needs"] == {n: [v, right["needs"][n]] for n, v in left["needs"].items()}
    assert "They first part at tick 250" in cli("diff", house, fork).stdout


def test_branches_show_as_a_tree_even_after_a_rename(house):
    enlist(house)
    first, second = forked(house, 10), forked(house, 20)
    forked(first, 5)
    cli("do", second, "break tv")
    cli("runs", "rename", first.name, "renamed")
    lines = cli("fork", second, "--tree").stdout.splitlines()
    assert [line.split("  from")[0].split("  the")[0].rstrip() for line in lines] == [
        "house-1",
        "├─ renamed",
        "│  └─ house-1-fork-3",
        "└─ house-1-fork-2",
    ]
    assert lines[-1].endswith("break tv")


def test_a_fork_pays_nothing_until_the_change_reaches_someone(server):
    with open_run("studio", Options(model={"name": server.model, "budget": "unlimited"})) as run:
        for _ in range(900):
            run.simulation.step()
    paid = len(server.received)
    fork = forked(run.folder, 100)
    run_to(fork, 800)
    assert (paid > 2, len(server.received)) == (True, paid)
    assert state_of(fork)["hash"] == state_of(run.folder, "--tick", 800)["hash"]


def test_a_tick_outside_the_run_is_refused(house, tmp_path):
    for arguments in (["fork", house, "--run-dir", tmp_path / "new"], ["diff", house, house]):
        for tick in (-1, LAST + 1):
            result = cli(*arguments, "--tick", tick)
            assert (result.exit_code, f"no tick {tick}" in result.stderr) == (2, True)
    assert not (tmp_path / "new").exists()


def test_the_sides_of_a_what_if_pay_once_for_what_they_both_ask(server):
    with open_run("studio", Options(model={"name": server.model, "budget": "unlimited"})) as run:
        trial = WhatIfRun(run, 0, "at 23:00 break stove")
        while trial.changed.tick < 600:
            trial.run_on(600, seconds=1)
        control, changed = (side.exchanges.spent()[0] for side in (trial.control, trial.changed))
        requests = [(call.system, call.user) for call in server.received]
        trial.close()
        assert run.journal.tick == 0
    assert control > 2
    assert changed <= 2  # the questions that were open at the fork, which both put at once
    assert len(requests) - len(set(requests)) <= changed


def test_a_command_before_the_first_tick_leaves_the_worlds_own_dice_alone():
    def values_after(*commands):
        with open_run("studio") as run:
            for command in commands:
                run.simulation.command(command)
            run.simulation.step()
            return run.simulation.state.attributes

    assert values_after('announce "Good morning"') == values_after("at 23:00 break stove")
    assert values_after("at 23:00 break stove") == values_after()

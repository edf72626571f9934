"""The timeline, the tree of branches and the comparison, on a real host."""

from pathlib import Path

import pytest

from agentlife.sim.runs.lock import holder
from agentlife.sim.runs.registry import enlist, run_folders
from tests.support.hosts import cli, state_of, until
from tests.support.screen import live_screen


@pytest.mark.parametrize("size", [(120, 36), (80, 24)])
async def test_the_timeline_scrubs_steps_plays_and_returns(house, size):
    async with live_screen(house, size) as s:
        await s.press("t")
        await s.sees("the present", "◆")
        for keys, tick in (
            ("[", 1100),
            ("[", 720),
            ("[", 300),
            (",", 299),
            ("..", 301),
            ("L", 661),
        ):
            await s.press(*keys)
            await until(lambda tick=tick: s.frame.tick == tick)
        await s.type("g07:15\n")
        await s.sees("PAST", "▲ Mon 07:15:00", "The stove in the kitchen breaks.")
        assert s.frame.scene.objects["stove-1"].state == "broken"
        await s.press("r")
        await until(lambda: s.frame.tick < 300)
        assert s.frame.scene.objects["stove-1"].state == "ok"
        await s.press("space", "escape")
        await until(lambda: not s.frame.status.past)
        assert (s.frame.tick, s.app.screen) == (1600, s.app.main)


async def test_a_what_if_runs_both_sides_and_leaves_the_run_alone(house, monkeypatch):
    monkeypatch.setattr("agentlife.tui.inspectors.compare.screen._HOURS_AT_A_TIME", 1)
    enlist(house)
    head = cli("verify", house).stdout
    async with live_screen(house) as s:
        await s.press("t")
        await s.sees("the present")
        await s.type("g290\n")
        await s.type("Wcancel break stove\n")
        await s.sees("as it is", "cancel break stove · house-1-fork-1", "Mon 08:13:20")
        await s.sees("spent otherwise", "built-in mind")
        await s.press("home", *"." * 10)
        await s.sees("stove-1 broken", "stove-1 ok")
        await s.press("v")
        await s.sees("The stove in the kitchen breaks.")
        await s.press("escape")
        fork = run_folders()["house-1-fork-1"]
        await until(lambda: not holder(fork))
        await s.press("b")
        await s.sees("└─ house-1-fork-1", "cancel break stove")
        await s.press("c")
        await s.sees("they part", "Mon 08:13:20")
    assert cli("verify", house).stdout == head
    assert (state_of(fork)["tick"], cli("verify", fork).exit_code) == (650, 0)
    assert not (fork / "control").exists()


async def test_one_key_in_god_mode_compares_and_a_discarded_what_if_leaves_no_run(house):
    async with live_screen(house, (80, 24)) as s:
        before = set(run_folders())
        await s.press("g", "tab")
        thing = await until(lambda: s.app.main.cursor.thing)
        await s.press("W")
        await s.sees("as it is", f"{thing.id} · house-1-fork-1", "they part")
        await s.press("x")
        await s.sees("Press x again")
        await s.press("x")
        await until(lambda: set(run_folders()) == before)


async def test_a_what_if_that_is_refused_says_why_and_leaves_no_run(house):
    async with live_screen(house) as s:
        before = set(run_folders())
        await s.press("t")
        await s.sees("the present")
        await s.type("Wbreak the moon\n")
        await s.sees("There is no object called", "the present")
        assert set(run_folders()) == before


async def test_forking_from_the_timeline_goes_to_the_fork(house):
    async with live_screen(house) as s:
        await s.press("t")
        await s.sees("the present")
        await s.type("g250\nf")
        try:
            await until(lambda: s.frame.status.run == "house-1-fork-1")
            await s.sees("paused at the fork", "break stove")
            assert (s.frame.tick, s.frame.status.paused) == (250, True)
        finally:
            fork = Path(s.frame.status.folder)
    await until(lambda: not holder(fork))

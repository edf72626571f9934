"""Catching up, the stories view and the director, on a real host."""

import pytest

from agentlife.sim.protocol.control import Command
from tests.support.hosts import until
from tests.support.screen import live_screen


@pytest.mark.parametrize("size", [(120, 36), (80, 24)])
async def test_coming_back_opens_one_screen_of_what_mattered_and_only_once(flat, size):
    async with live_screen(flat, size, seen=False) as s:
        await s.sees("While you were away · 4 days", "The missing bed", "new bed arrives")
        assert "more ▼" not in s.text
        await s.press("enter")
        await s.sees("PAST", "The bed vanishes")
        assert s.frame.tick < 100
        await s.press("escape", "escape")
        await until(lambda: s.app.screen is s.app.main and not s.frame.status.past)
    async with live_screen(flat, size, seen=False) as s:
        assert (s.frame.status.away_since, s.app.screen) == (None, s.app.main)


async def test_the_stories_view_asks_whether_it_would_have_happened_anyway(flat):
    async with live_screen(flat, (80, 24)) as s:
        await s.press("v")
        await s.sees("The missing bed · closed", "Set off by `remove bed`")
        await s.press("down")
        await s.sees("runs out of time")
        await s.press("a")
        await s.sees("Without it  5 of 5", "Yes.")


async def test_the_timeline_goes_from_beat_to_beat(flat):
    async with live_screen(flat) as s:
        await s.press("t")
        await s.sees("the present", "a story opens")
        await s.press("home", "n")
        await until(lambda: s.frame.tick == 30)


async def test_one_key_runs_to_the_next_beat_and_the_director_hurries_between_them(fresh):
    fresh.close()
    async with live_screen(fresh.folder) as s:
        await s.app.client.ask(Command("at 08:30 break lamp"))
        await s.press("B")
        await s.sees("The broken lamp · The lamp in the bedsit breaks down.")
        assert (s.frame.tick, s.frame.status.paused) == (180, True)
        await s.press("d")
        await s.sees("▶▶ director")
        await s.app.client.ask(Command("remove sofa"))
        await s.sees("▶ 1× director", "The missing sofa")
        await s.press("d")
        await until(lambda: not s.frame.status.directed)

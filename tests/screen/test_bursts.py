"""A laggy link delivers keys in bursts, and a bug in one screen must not end the viewer."""

from random import Random

import pytest
from textual.drivers import linux_driver

from agentlife.tui.keys import GROUPS
from agentlife.tui.screens.base import ViewScreen
from agentlife.tui.textual_internals import keep_escape_apart
from tests.support.hosts import until
from tests.support.screen import live_screen

MOVES = "up down left right pageup pagedown home end tab shift+tab enter escape space".split()  # noqa: SIM905
OPENERS = sorted(
    {
        key.keys.split()[0]
        for group in GROUPS
        for key in group.keys
        if key.action.startswith("view.") or key.action in ("run.help", "run.palette")
    }
)


async def back_to_the_map(screen):
    await until(lambda: screen.app.key_queue.idle)
    while len(screen.app.screen_stack) > 1:
        await screen.app.pop_screen()
    await screen.press("escape", "escape")


@pytest.mark.parametrize("seed", range(2))
async def test_every_screen_takes_keys_before_it_is_laid_out(seed):
    dice = Random(seed)
    async with live_screen("studio", size=(80, 24)) as screen:
        await screen.run_to(3)
        screen.app.main.run.quit = lambda: None
        for opener in OPENERS:
            keys = dice.choices([*MOVES, *MOVES, *"123acjk/?"], k=8)
            screen.send(opener, *keys)
            await screen.pilot.pause(0)
            await back_to_the_map(screen)
            assert not screen.app.bugs, (opener, keys)


async def test_a_burst_does_what_the_same_keys_do_slowly():
    async with live_screen() as screen:
        screen.send("ctrl+p", "pagedown", "pageup", "escape", "s", "left", "escape", "s", "right")
        await screen.sees("Statistics", "[2 ")
        screen.send("escape", "escape", ":", *"break stove", "enter")
        await screen.sees("breaks")


@pytest.mark.parametrize(
    ("sent", "keys"),
    [
        ("\x1bw", "escape w"),
        ("\x1b:a\x1b?\x1b[A", "escape colon a escape question_mark up"),
        ("\x1b1\x1b-\x1b\r\x1b ", "escape 1 escape minus escape enter escape space"),
        ("\x1b[", "escape left_square_bracket"),
        ("\x1bOP\x1b\x1b[B\x1bb", "f1 escape down ctrl+left"),
    ],
)
def test_escape_and_a_key_that_arrive_together_are_two_keys(monkeypatch, sent, keys):
    monkeypatch.setattr(linux_driver, "XTermParser", linux_driver.XTermParser)
    keep_escape_apart()
    parser = linux_driver.XTermParser()
    assert [event.key for event in (*parser.feed(sent), *parser.feed(""))] == keys.split()


def fail(*_):
    raise ZeroDivisionError("[/b] oops")


async def fail_later():
    fail()


class Faulty(ViewScreen):
    HEADING = "Faulty"
    BINDINGS = [("x", "fail")]
    action_fail = fail

    def compose_body(self):
        yield from ()


@pytest.mark.parametrize(
    "place", ["compose_body", "on_mount", "on_key", "action", "frame_changed", "worker", "timer"]
)
async def test_a_bug_closes_its_screen_and_the_viewer_goes_on(place):
    async with live_screen() as screen:
        faulty = type("Faulty", (Faulty,), {place: lambda *_: fail()})()
        screen.app.push_screen(faulty)
        if place not in ("compose_body", "on_mount"):
            await screen.sees("Faulty")
        if place == "worker":
            faulty.run_worker(fail_later())
        elif place == "timer":
            faulty.set_timer(0.01, fail)
        elif place in ("on_key", "action"):
            screen.send("x")
        await screen.run_to(1)
        await screen.sees("closed because of a bug", "oops")
        assert screen.app.screen is screen.app.main
        screen.send("s")
        await screen.sees("Statistics")
        assert "ZeroDivisionError" in screen.app.bugs.pop()


async def test_a_screen_that_cannot_open_is_reported(monkeypatch):
    monkeypatch.setattr("agentlife.tui.screens.panes.view_class", fail)
    async with live_screen() as screen:
        screen.send("s")
        await until(lambda: screen.app.bugs)
        await screen.sees("because of a bug")
        screen.app.bugs.clear()

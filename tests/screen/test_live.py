"""The screen on a real host."""

import random

import pytest
from rich.cells import cell_len

from agentlife.sim.runs.lock import holder
from agentlife.tui.keys import VIEWS, keys_of
from agentlife.worldmaps.loader import load_world
from tests.screen.scenes import FLAT
from tests.support.hosts import live_host, until
from tests.support.screen import live_screen, watching


@pytest.fixture
def flat(tmp_path):
    path = tmp_path / "flat.toml"
    path.write_text(FLAT)
    return path


async def test_stepping_breaking_and_running_on_to_the_consequence(flat):
    async with live_screen(str(flat), (80, 24)) as screen:
        await screen.sees("tick 0", "PAUSED")
        await screen.press(".")
        await screen.sees("tick 1 ")
        await screen.type(":move Wren to kitchen\n")
        await screen.type(":break sto")
        await screen.press("tab")
        await screen.sees(":break stove", "break OBJECT")
        await screen.press("enter")
        await screen.sees("N runs on")
        await until(lambda: screen.frame.scene.objects["stove-1"].state == "broken")
        await screen.press("N")
        await until(lambda: any(line.kind == "noticed" for line in screen.app.main.log_view.lines))
        await screen.sees("PAUSED", "✗")


async def test_what_is_built_by_key_saves_as_a_worldmap(flat, tmp_path):
    async with live_screen(str(flat)) as screen:
        await screen.press("g", *["home"] * 3, "pageup", *["down"] * 5, *["right"] * 15)
        await screen.press("v", "down", "down", "#", "up", "d", "K", "left", "left", "up")
        await screen.type("apiano\n")
        await until(lambda: "piano-1" in screen.frame.scene.objects)
        await screen.press("S", "ctrl+u")
        await screen.type(f"{tmp_path / 'built.toml'}\n")
        await screen.sees("Saved ")
    world = load_world(tmp_path / "built.toml")
    assert [row[15] for row in world.plan[5:8]] == ["#", "+", "#"]
    assert world.locked == ((15, 6),)
    assert [thing.tiles[0] for thing in world.objects if thing.kind == "piano"] == [(13, 5)]


async def test_reloading_previews_first_and_keeps_the_clock(flat):
    async with live_screen(str(flat), (80, 24)) as screen:
        await screen.run_to(3)
        await screen.press("R")
        await screen.sees("Nothing has changed")
        flat.write_text(FLAT.replace('P = "plant"', 'P = "piano"'))
        await screen.press("R")
        await screen.sees("Reload the worldmap?", "piano")
        await screen.press("escape")
        assert "piano-1" not in screen.frame.scene.objects
        await screen.press("R")
        await screen.sees("Reload the worldmap?")
        await screen.press("enter")
        await until(lambda: "piano-1" in screen.frame.scene.objects)
        assert screen.frame.tick == 3


async def test_a_failed_open_leaves_the_run_going_and_a_good_one_stops_it(flat, tmp_path):
    bad = tmp_path / "bad.toml"
    bad.write_text(FLAT.replace('"lamp"', '"lampp"'))
    async with live_screen(str(flat), (80, 24)) as screen, live_host("studio") as other:
        await screen.press("o")
        await screen.sees("New world", "jianghu", "Saved runs", "this run")
        screen.send(*str(bad))
        await screen.sees("Files")
        await screen.settle()
        await screen.press("enter")
        await screen.sees("lampp")
        assert holder(screen.host.folder)
        await screen.press("ctrl+u")
        await screen.type(other.run.name)
        await screen.settle()
        await screen.press("enter")
        await until(lambda: screen.frame.status.run == other.run.name)
        await screen.host.stopped()
        await screen.sees("Studio", "Mira")


async def test_enter_opens_what_was_typed_however_fast(flat):
    async with live_screen(str(flat), (80, 24)) as screen, live_host("studio") as other:
        await screen.press("o")
        await screen.sees("New world", other.run.name, "up down choose  enter open")
        before = screen.frame.status.run
        screen.send(*other.run.name, "enter")
        await until(lambda: screen.frame.status.run != before)
        assert screen.frame.status.run == other.run.name


async def test_a_long_refusal_leaves_the_map_its_size():
    async with live_screen("studio") as screen:
        await screen.settle()
        view = screen.app.main.map_view
        before = view.size
        await screen.type(":frobnicate\n")
        await screen.sees("no command called")
        await screen.settle()
        assert view.size == before


async def test_reloading_warns_of_whoever_would_leave(flat):
    async with live_screen(str(flat), (80, 24)) as screen:
        await screen.type(":add character Pia\n")
        await until(lambda: "Pia" in screen.frame.agents)
        await screen.press("R")
        await screen.sees("Pia is not in the file, and will leave")


async def test_playing_a_character_and_handing_it_back(flat):
    async with live_screen(str(flat), (80, 24)) as screen:
        await screen.press("y")
        await screen.sees("You are Wren", "space starts the clock")
        await screen.press("space")
        await screen.sees("Wren, what now?", "Waiting for your move", "/ filter")
        await screen.type("/weave\n\n")
        await until(lambda: screen.frame.agents["Wren"].action == "weave")
        await screen.press("y")
        await until(lambda: not screen.frame.agents["Wren"].played)


@pytest.mark.real
@pytest.mark.parametrize(
    ("world", "size"), [("studio", (44, 13)), ("town", (120, 36)), ("jianghu", (80, 24))]
)
async def test_no_run_of_keys_ends_the_app(world, size):
    chance = random.Random(f"{world}{size}")
    elsewhere = ("view.", "run.", "god.what_if")
    async with live_screen(world, size, speed="30") as screen:
        main = screen.app.main
        for _ in range(400):
            table = keys_of("type" if main.prompt.current else main.mode)
            keys = [name for name, key in table.items() if not key.action.startswith(elsewhere)]
            await screen.press(chance.choice([*keys, "a", "字"] if main.prompt.current else keys))
        assert screen.app.is_running
        assert {cell_len(line) for line in screen.lines} == {size[0]}


async def test_every_view_opens_by_its_key_and_what_if_takes_one(flat):
    async with live_screen(str(flat), (80, 24)) as screen:
        app = screen.app
        opened = {key.action: name for name, key in keys_of("watch").items()}
        # These two are opened from another view, or by a command.
        for view in VIEWS.keys() - {"compare", "anyway"}:
            await screen.press(opened[f"view.{view}"])
            await until(lambda: app.screen.is_mounted)
            assert type(app.screen).__name__ == VIEWS[view]
            await screen.press("escape")
            await until(lambda: app.screen is app.main)
        await screen.press("g", "tab", "W")
        await screen.sees("Differences", "break ")


async def test_a_newcomer_speaks_to_a_player_in_another_terminal(flat):
    async with live_screen(str(flat), (80, 24)) as first, watching(first.host) as second:
        await first.press("y", "space")
        await first.sees("Wren, what now?")
        await first.type("/weave\n")
        await first.press(*["right"] * 8, "enter")
        await until(lambda: second.frame.agents["Wren"].phase == "doing")
        await second.type("YZoe\na courier\n")
        await second.sees("Zoe, what now?")
        await second.type("/talk wren\n\n")
        await second.sees("Zoe says:")
        await second.type("A parcel for you.\n")
        await first.sees("A parcel for you.", "Wren says:")

"""What each key asks of the host, and what the screen makes of the frames it is sent."""

import time

import pytest
from msgspec.structs import replace
from rich.cells import cell_len

from agentlife.sim.protocol import control, play
from agentlife.sim.protocol.errors import HostGone
from agentlife.sim.protocol.frames import (
    Blank,
    EmbedderView,
    LogLine,
    MeterView,
    PlayerChoice,
    PlayerTurn,
    Thinking,
)
from agentlife.sim.protocol.settings import RaiseBudget
from agentlife.sim.world.records import Display, Spoken
from agentlife.tui.drawing.palette import Palette
from agentlife.worldmaps.errors import InputError
from tests.screen import scenes
from tests.support.hosts import until
from tests.support.screen import FixedHost, watching

both_sizes = pytest.mark.parametrize("size", [(120, 36), (80, 24)], ids=["120x36", "80x24"])


def asked(host, kind):
    return [request for request in host.requests if isinstance(request, kind)]


async def commands(host, count):
    await until(lambda: len(asked(host, control.Command)) >= count)
    return [request.text for request in asked(host, control.Command)]


@both_sizes
async def test_clock_and_selection_keys(size):
    host = FixedHost(scenes.flat())
    async with watching(host, size) as screen:
        await screen.press("space", ".", "n", "N", "+", "-", "tab", "F", "$")
        await until(lambda: asked(host, RaiseBudget))
    assert host.requests == [
        control.Follow("Wren", "Wren"),
        control.Pause(),
        control.StepTick(),
        control.NextEvent(),
        control.NextConsequence(),
        control.SetSpeed(by=1),
        control.SetSpeed(by=-1),
        control.Follow("Ivo", "Ivo"),
        control.Follow("", "Ivo"),
        RaiseBudget(),
    ]


@both_sizes
async def test_god_mode_keys_spell_out_commands(size):
    host = FixedHost(scenes.flat(), {control.Command: ()})
    async with watching(host, size) as screen:
        await screen.press("g", "left", "left", "up")
        await screen.sees("11,1", "stove · broken")
        await screen.press("r", "b", "x", "R", "m", "down", "down", "m")
        await screen.press("v", "right", "right", "#", "d", "K", "f", "u")
        await screen.type("aloom\n")
        await screen.type("cPia\n")
        assert await commands(host, 12) == [
            "repair stove-1",
            "break stove-1",
            "remove stove-1",
            "restore stove-1",
            "move stove-1 to 11,3",
            "wall 11,3 to 13,3",
            "door 13,3",
            "lock 13,3",
            "floor 13,3",
            "undo",
            "add loom at 13,3",
            "add character Pia in kitchen",
        ]


async def test_god_mode_works_on_a_board_of_places():
    host = FixedHost(scenes.village(), {control.Command: ()})
    async with watching(host) as screen:
        await screen.press("g", "tab", "r", "right")
        await screen.type("abed\n")
        await screen.press("#")
        await screen.sees("no floor plan")
        assert await commands(host, 2) == ["repair stove-1", "add bed in 祠堂"]


async def test_an_object_is_found_by_name_and_a_miss_leaves_the_cursor():
    host = FixedHost(scenes.flat(), {control.Command: ()})
    async with watching(host, (80, 24)) as screen:
        await screen.type("g/Sto\nr/zeppelin\n")
        await screen.sees("no “zeppelin” here")
        await screen.type("x/bed\nb")
        given = await commands(host, 3)
    assert given[:2] == ["repair stove-1", "remove stove-1"]
    assert given[2].startswith("break bed-")


async def test_tab_reaches_every_object_once():
    frame = scenes.flat()
    host = FixedHost(frame, {control.Command: ()})
    async with watching(host, (80, 24)) as screen:
        await screen.press("g", *["tab", "b"] * len(frame.scene.objects))
        given = await commands(host, len(frame.scene.objects))
    assert sorted(given) == sorted(f"break {thing}" for thing in frame.scene.objects)


async def test_the_line_completes_recalls_and_keeps_a_refused_command():
    def complete(request):
        lines = ("break stove", "break sofa", "whisper ")
        return tuple(line for line in lines if line.startswith(request.line))

    host = FixedHost(scenes.flat(), {control.Complete: complete, control.Command: ()})
    async with watching(host, (80, 24)) as screen:
        await screen.press(":", "b", "tab")
        await screen.sees(":break s")
        await screen.press("tab")
        await screen.sees(":break stove")
        await screen.press("tab", "enter")
        assert await commands(host, 1) == ["break sofa"]
        host.replies[control.Command] = InputError("There is no [b]sofas[/b].")
        await screen.press(":", "up", "s", "enter")
        await screen.sees("There is no [b]sofas[/b].", ":break sofas")


async def test_a_command_typed_in_one_burst_sets_off_no_other_key():
    host = FixedHost(scenes.flat(), {control.Command: ()})
    async with watching(host) as screen:
        screen.send(*":quiz D.n", "enter")
        assert await commands(host, 1) == ["quiz D.n"]
        assert not asked(host, control.Quit | control.Detach | control.Pause | control.StepTick)


@both_sizes
async def test_the_log_filters_and_scrolls_back_to_older_lines(size):
    def lines(numbers):
        return tuple(
            LogLine(n, n, "said", f"line {n}.", ("Wren", "Ivo")[n % 2], 1) for n in numbers
        )

    frame = replace(scenes.flat(), log=lines(range(100, 200)))
    host = FixedHost(frame, {control.OlderLog: lambda request: lines(range(1, request.before))})
    async with watching(host, size) as screen:
        await screen.type("/ivo 15\n")
        await screen.sees("line 159.")
        assert "line 158." not in screen.text and "line 199." not in screen.text
        await screen.press("escape", "e", "home")
        await screen.sees("100 of 199")
        await screen.press("home")
        await screen.sees("line 1.")
        host.show(replace(frame, log=lines([200]), log_reset=False))
        await screen.sees("1 of 200", "line 1.")
        await screen.press("escape")
        await screen.sees("line 200.")


@both_sizes
async def test_the_status_line_tells_of_the_model(size):
    frame = scenes.flat()
    host = FixedHost(frame)
    async with watching(host, size) as screen:
        await screen.sees("Mon 12:04:10", "tick 1825", "PAUSED", "built-in mind", "fallback")
        host.show(
            scenes.changed(frame, embedder=EmbedderView("m", False, "downloading small: 43 MB"))
        )
        await screen.sees("43 MB")
        thinking = (Thinking("Ivo", "the day's plan", time.time() - 12, time.time() + 90),)
        meter = MeterView(7, 12_000, 0.5, cap_dollars=2.0)
        host.show(scenes.changed(frame, mind="openai/small", meter=meter, thinking=thinking))
        await screen.sees(
            "openai/small", "Ivo is thinking", "the day's plan", "retry in", "of $2.00"
        )
        first = screen.lines[1]
        await until(lambda: screen.lines[1] != first)
        host.show(scenes.changed(frame, meter=meter, halt="The cap is reached.", over_budget=True))
        await screen.sees("The cap is reached.", "$ raises the cap", "7 calls", "12k tokens")


async def test_the_past_is_marked_and_escape_leaves_it():
    host = FixedHost(scenes.changed(scenes.flat(), past=True, head=2160))
    async with watching(host, (80, 24)) as screen:
        await screen.sees("PAST", "The present is Mon 13:00")
        await screen.press("escape")
        await until(lambda: control.ViewTick(None) in host.requests)


async def test_a_player_fills_in_a_choice_speaks_and_sees_no_other_thoughts():
    attempt = PlayerChoice("attempt", "try something", "kitchen", blanks=(Blank("what"),))
    choose = PlayerTurn(
        "q1", "Wren", "choose", "kitchen", choices=(PlayerChoice("rest", "rest", "lounge"), attempt)
    )
    speak = PlayerTurn(
        "q2", "Wren", "speak", "kitchen", others=("Ivo",), lines=(Spoken("Ivo", "Tea?"),)
    )
    seated = scenes.changed(scenes.flat(), seat="Wren")
    host = FixedHost(replace(seated, turn=choose))
    async with watching(host) as screen:
        assert "Five minutes" not in screen.text
        await screen.type("/try\n\nopen a stall\n")
        host.show(replace(seated, turn=speak))
        await screen.sees("Tea?", "Wren says:")
        await screen.type("Not now. /bye\n")
        await until(lambda: len(asked(host, play.Move)) == 2)
    assert asked(host, play.Move) == [
        play.Move("q1", 1, {"what": "open a stall"}),
        play.Move("q2", words="Not now.", leave=True),
    ]


@both_sizes
async def test_a_crowd_can_be_followed_scrolled_and_seen_whole(size):
    async with watching(FixedHost(scenes.crowd()), size) as screen:
        view = screen.app.main.map_view
        assert "Dux" not in view.in_view
        await screen.press("a")
        await screen.type("/dux\n\n")
        await screen.sees("Net 19 is torn")
        assert "Dux" in view.in_view
        await screen.press(*["left"] * 5)
        assert "Dux" not in view.in_view
        await screen.press("f")
        assert "Dux" in view.in_view
        for _ in range(2):
            if len(view.in_view) < 20:
                await screen.press("z")
                await screen.settle()
        assert len(view.in_view) == 20


async def test_the_palette_runs_keys_and_jumps_to_people():
    host = FixedHost(scenes.flat())
    async with watching(host) as screen:
        for words, entry in (("go ivo", "Go to: Ivo"), ("one tick", "Time: Step exactly")):
            await screen.press("ctrl+p")
            await screen.sees("Time: Pause")
            await screen.type(words)
            await until(lambda: "Time: Pause" not in screen.text)
            await screen.sees(entry)
            await screen.settle()
            await screen.press("enter")
            await until(lambda: screen.app.screen is screen.app.main)
        await until(lambda: asked(host, control.StepTick))
        assert screen.app.selected == "Ivo"


async def test_outside_text_is_never_markup_or_control():
    nasty = "[/b][@click=app.quit]x \x1b[2J\u202e"
    frame = scenes.changed(scenes.flat(), "Wren", thought=nasty, speech=nasty, doing=nasty)
    frame = scenes.changed(frame, "Wren", display=Display(nasty, nasty, nasty, nasty), job=nasty)
    frame = replace(frame, log=(LogLine(1, 1, "said", nasty, "Wren", 1),), notices=(nasty,))
    async with watching(FixedHost(frame)) as screen:
        await screen.settle()
        assert screen.text.count("[/b][@click=app.quit]x") >= 6
        assert "\x1b" not in screen.text and "\u202e" not in screen.text


@pytest.mark.parametrize("scene", [scenes.village, scenes.flat])
async def test_any_size_draws_whole_lines_and_recovers(scene):
    async with watching(FixedHost(scene()), (80, 24)) as screen:
        await screen.press("g", "tab")
        await screen.settle()
        before = screen.text
        for width, height in ((1, 1), (30, 8), (40, 12), (59, 13), (61, 19), (201, 60), (80, 24)):
            await screen.pilot.resize_terminal(width, height)
            await screen.settle()
            assert {cell_len(line) for line in screen.lines} == {width}
            assert ("needs 40×12" in screen.text) == (width == 30)
        assert screen.text == before


async def test_without_colour_nothing_is_coloured_and_the_marks_remain():
    async with watching(FixedHost(scenes.flat()), palette=Palette(colours="none")) as screen:
        await screen.sees("✗", "fallback", "▼", "PAUSED")
        strips = screen.app.screen._compositor.render_strips()
        styles = {segment.style for strip in strips for segment in strip if segment.style}
        colours = {colour for style in styles for colour in (style.color, style.bgcolor) if colour}
        assert all(colour.is_default for colour in colours)


async def test_a_world_that_everyone_has_left_still_takes_every_key():
    frame = scenes.flat()
    host = FixedHost(frame)
    async with watching(host, (80, 24)) as screen:
        host.show(replace(frame, agents={}, log=()))
        await until(lambda: not screen.frame.agents)
        await screen.press("tab", "f", "y", "z", "Z", "L", "a", "down", "escape", "e", "up", "a")
        await screen.press("g", "m", "enter", "escape", "escape")
        await screen.sees("Legend")


async def test_a_stopped_run_says_so_and_can_be_left():
    host = FixedHost(scenes.flat())
    async with watching(host, (80, 24)) as screen:
        host.show(HostGone("Someone stopped it.", orderly=True))
        await screen.sees("The run has stopped", "Someone stopped it.", "r resume")
        screen.send("q")
        await until(lambda: screen.app.return_code == 0)

"""Journeys by key that end in a picture. `pytest --snapshot-update` accepts new pictures."""

import pytest
from msgspec.structs import replace
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from agentlife.sim.protocol.control import Complete, ListVerbs, VerbHelp
from agentlife.sim.protocol.frames import MeterView, PlayerChoice, PlayerTurn
from agentlife.sim.world.records import Display
from agentlife.tui.app import AgentLifeApp
from agentlife.tui.drawing.palette import Palette
from tests.screen import scenes
from tests.support.hosts import until
from tests.support.screen import FixedHost, Session, watching

REPLIES = {
    Complete: ("break stove", "break sofa", "break shower", "break sink"),
    ListVerbs: (VerbHelp("break", "break OBJECT", "Put an object out of use."),),
}


class TextFile(SingleFileSnapshotExtension):
    _file_extension = "txt"
    _write_mode = WriteMode.TEXT


def talking_and_reading():
    frame = scenes.changed(scenes.flat(), "Ivo", speech="Is that stove broken again?")
    article = Display(
        "Reading", "Canals reopen", "Boats are moving again.", "https://example.org/a"
    )
    frame = scenes.changed(frame, "Wren", display=article)
    meter = MeterView(42, 31_000, 0.012, cap_dollars=2.0, estimate="about $0.04 a day")
    return scenes.changed(frame, mind="openai/small", meter=meter)


def playing():
    choices = (
        PlayerChoice("snack", "eat something cold", "kitchen", "fridge", 10, gains={"food": 25}),
        PlayerChoice(
            "weave", "weave a scarf", "lounge", "loom", 30, elastic=True, gains={"fun": 20}
        ),
    )
    turn = PlayerTurn(
        "Wren?1", "Wren", "choose", "kitchen", reason="You are hungry.", choices=choices,
        objects=("stove", "fridge"), troubles=("The stove is broken.",),
        memories=("Ivo mended the stove last time.",),
    )  # fmt: skip
    frame = scenes.changed(scenes.changed(scenes.flat(), "Wren", played=True), seat="Wren")
    return replace(frame, turn=turn)


JOURNEYS = {
    "first": (scenes.flat, [], "Canal flat"),
    "speech": (talking_and_reading, [], "Reading"),
    "god": (scenes.flat, ["tab", "g", "tab", "tab"], "GOD"),
    "command": (scenes.flat, [":", *"break", "space", "s"], "break OBJECT"),
    "log": (scenes.flat, ["e", "v", "up"], "3 of 4"),
    "help": (scenes.flat, ["?"], "HELP"),
    "play": (playing, ["down", "right"], "45m"),
    "chinese": (scenes.village, [], "青石村"),
    "crowd": (scenes.crowd, ["tab"] * 7, "hut 7"),
    "overview": (scenes.crowd, ["z", "a", "down"], "2 of 20"),
}


@pytest.mark.parametrize("size", [(120, 36), (80, 24)], ids=["120x36", "80x24"])
@pytest.mark.parametrize("journey", JOURNEYS)
async def test_journey(journey, size, snapshot):
    frame, keys, sign = JOURNEYS[journey]
    async with watching(FixedHost(frame(), REPLIES), size) as screen:
        await screen.press(*keys)
        await screen.sees(sign)
        await screen.settle()
        assert screen.text + "\n" == snapshot(extension_class=TextFile)


async def test_ascii(snapshot):
    async with watching(
        FixedHost(talking_and_reading()), palette=Palette(ascii_only=True)
    ) as screen:
        await screen.settle()
        assert screen.text.isascii()
        assert screen.text + "\n" == snapshot(extension_class=TextFile)


@pytest.mark.parametrize("dark", [True, False], ids=["dark", "light"])
def test_colours(dark, snap_compare):
    async def drawn(pilot):
        await until(lambda: pilot.app.frame)
        await Session(pilot).settle()

    assert snap_compare(AgentLifeApp(FixedHost(scenes.flat()), Palette(dark)), run_before=drawn)

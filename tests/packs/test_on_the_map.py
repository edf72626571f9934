"""The weather, as a viewer sees it."""

from tests.packs.test_packs import LODGE
from tests.support.screen import live_screen


async def test_snow_is_named_and_lies_on_open_ground(tmp_path):
    path = tmp_path / "lodge.toml"
    path.write_text(LODGE)
    async with live_screen(str(path), (100, 30)) as screen:
        await screen.sees("cloudy")
        before = screen.text.count("*")
        await screen.type(":set world weather snowing\n")
        await screen.sees("It starts to snow.", "mind  snowing")
        await screen.settle()
        assert screen.text.count("*") > before + 10

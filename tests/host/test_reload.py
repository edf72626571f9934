"""Reloading an edited worldmap, and saving a live world as one."""

import pytest

from agentlife.sim.protocol import control
from agentlife.sim.protocol.worldmap import ApplyReload, PreviewReload, SaveWorldmap
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.loader import load_world
from tests.support.hosts import live_host, saved_run

WORLD = """
format = 1
name = "Hut"
plan = '''
#########
#B..K..F#
#.......#
#########
'''
[legend]
B = "bed"
K = "stove"
F = "fridge"
[[places]]
name = "hut"
at = [2, 2]
[[characters]]
name = "Ann"
home = "hut"
"""
EDITED = WORLD.replace("#.......#", "#......V#").replace('B = "bed"', 'B = "bed"\nV = "tv"')


@pytest.fixture
def file(tmp_path):
    (tmp_path / "hut.toml").write_text(WORLD)
    return tmp_path / "hut.toml"


def kinds(client):
    return {thing.kind for thing in client.frame.scene.objects.values()}


async def test_a_reload_is_previewed_and_keeps_the_clock_and_memories(file):
    async with live_host(saved_run(file, ticks=300)) as host:
        client = await host.connect()
        remembered = list(host.run.streams.view("Ann").recent(999))
        assert (await client.ask(PreviewReload())).changes == ()

        file.write_text(EDITED)
        preview = await client.ask(PreviewReload())
        assert len(preview.changes) == 1 and "tv" in preview.changes[0].lower()
        assert "tv" not in kinds(client)
        await client.ask(ApplyReload(preview.path, preview.digest))
        assert "tv" in kinds(client) and client.frame.tick == 300
        assert list(host.run.streams.view("Ann").recent(999))[: len(remembered)] == remembered
        await client.ask(control.NextEvent())


async def test_a_broken_or_changed_file_leaves_the_world_alone(file):
    async with live_host(file) as host:
        client = await host.connect()
        preview = await client.ask(PreviewReload())
        file.write_text(EDITED)
        with pytest.raises(InputError, match="changed since"):
            await client.ask(ApplyReload(preview.path, preview.digest))
        file.write_text(WORLD.replace('"stove"', '"stvoe"'))
        with pytest.raises(InputError, match="stvoe"):
            await client.ask(PreviewReload())
        assert kinds(client) == {"bed", "stove", "fridge"}


async def test_a_built_world_is_saved_and_overwrites_nothing_unasked(file):
    async with live_host(file) as host:
        client = await host.connect()
        await client.ask(control.Command("add sofa in hut"))
        with pytest.raises(InputError, match="already exists"):
            await client.ask(SaveWorldmap(str(file)))
        with pytest.raises(InputError, match="Cannot save"):
            await client.ask(SaveWorldmap(str(file.parent / "no" / "such.toml")))
        saved = await client.ask(SaveWorldmap(str(file.with_name("built"))))
        assert {thing.kind for thing in load_world(saved).objects} == kinds(client) >= {"sofa"}

"""Reloading a live world from its edited file, and saving it as one."""

from __future__ import annotations

import asyncio
from hashlib import sha256
from pathlib import Path

import msgspec

from agentlife.sim.engine.god import check_command
from agentlife.sim.engine.saving import world_of
from agentlife.sim.host.context import Context, handles
from agentlife.sim.protocol.worldmap import ApplyReload, PreviewReload, ReloadPreview, SaveWorldmap
from agentlife.sim.runs.folders import replace_file
from agentlife.worldmaps.changes import describe_changes
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.loader import find_world, inspect_world, load_world
from agentlife.worldmaps.model import World
from agentlife.worldmaps.saver import save_world


@handles(PreviewReload)
def preview_reload(context: Context, request: PreviewReload) -> ReloadPreview:
    if not (named := request.path or context.run.setup.worldmap):
        raise InputError("This run did not start from a file. Name the worldmap to load into it.")
    path = find_world(named).absolute()
    report = inspect_world(path, check_command=check_command)
    world = report.sound_world()
    present = context.in_world(lambda simulation: world_of(simulation.state))
    return ReloadPreview(
        str(path),
        _digest(world),
        tuple(describe_changes(present, world)),
        tuple(str(problem) for problem in report.problems),
    )


@handles(ApplyReload)
async def apply_reload(context: Context, request: ApplyReload) -> None:
    run = context.run
    world = await asyncio.to_thread(load_world, request.path, check_command=check_command)
    if _digest(world) != request.digest:
        raise InputError(f"{request.path} has changed since the preview. Reload it again.")
    await context.host.change(lambda: run.simulation.rebuild(world))
    run.keep(msgspec.structs.replace(run.setup, worldmap=request.path))


@handles(SaveWorldmap)
def save_worldmap(context: Context, request: SaveWorldmap) -> str:
    path = Path(request.path).expanduser().absolute()
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give the worldmap a file name.")
        path = path if path.suffix else path.with_suffix(".toml")
        if path.exists() and not request.overwrite:
            raise InputError(f"{path} already exists.")
        replace_file(path, save_world(world_of(context.state)).encode())
    except OSError as error:
        raise InputError(f"Cannot save {path}: {error.strerror}.") from None
    return str(path)


def _digest(world: World) -> str:
    return sha256(msgspec.json.encode(world, order="deterministic")).hexdigest()

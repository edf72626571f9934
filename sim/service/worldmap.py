"""Reloading a live world from its edited file, and saving it as one."""

import os
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec.structs import replace

from agentlife.sim.engine.commands import check_command
from agentlife.sim.engine.editing.export_world import world_of
from agentlife.sim.engine.editing.population import persona_of
from agentlife.sim.protocol.worldmap import ApplyReload, PreviewReload, ReloadPreview, SaveWorldmap
from agentlife.sim.service.context import Context
from agentlife.sim.world.state import State
from agentlife.worldmaps.atomic_write import replace_file
from agentlife.worldmaps.diff import describe_changes
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.loader import find_world, inspect_world, load_world
from agentlife.worldmaps.model import World
from agentlife.worldmaps.write.saver import save_world


def preview_reload(context: Context, request: PreviewReload) -> ReloadPreview:
    if not (named := request.path or context.run.setup.worldmap):
        raise InputError("This run did not start from a file. Name the worldmap to load into it.")
    beside = _typed_path(context, named)
    path = find_world(beside if beside.exists() else named).absolute()
    report = inspect_world(path, check_command=check_command)
    world = report.sound_world()
    present, reloaded = context.in_world(lambda simulation: _comparable(simulation.state, world))
    staying = {character.name for character in reloaded.characters}
    leaving = [each.name for each in present.characters if each.name not in staying]
    warnings = [f"{name} is not in the file, and will leave the world." for name in leaving]
    return ReloadPreview(
        str(path),
        _digest(world),
        tuple(describe_changes(present, reloaded)),
        (*warnings, *map(str, report.problems)),
    )


def apply_reload(context: Context, request: ApplyReload) -> None:
    run = context.run
    world = load_world(request.path, check_command=check_command)
    if _digest(world) != request.digest:
        raise InputError(f"{request.path} has changed since the preview. Reload it again.")
    context.change(lambda: run.simulation.rebuild(world))
    run.keep(replace(run.setup, worldmap=request.path))


def save_worldmap(context: Context, request: SaveWorldmap) -> str:
    path = _typed_path(context, request.path)
    state = context.state
    pasts = {name: context.memories(name).of_type("background", "secret") for name in state.agents}
    world = world_of(state, pasts)
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give the worldmap a file name.")
        path = path if path.suffix else path.with_suffix(".toml")
        if path.exists() and not request.overwrite:
            raise InputError(f"{path} already exists.")
        replace_file(path, save_world(world).encode())
    except OSError as error:
        raise InputError(f"Cannot save {path}: {error.strerror}.") from None
    return str(path)


def _typed_path(context: Context, typed: str) -> Path:
    return Path(context.folder, os.path.expanduser(typed)).absolute()


def _comparable(state: State, world: World) -> tuple[World, World]:
    """The world now and after a reload, less what living has changed and a reload leaves alone."""
    present, now = world_of(state), state.clock.time(state.tick)
    occasions = {occasion.name: occasion for occasion in present.occasions}
    occasions |= {o.name: o for o in world.occasions if o.start >= now}
    claims = {
        claim.id: replace(claim, believed_by=(), rejected_by=())
        for claim in (*present.claims, *world.claims)
    }
    before = replace(
        present,
        claims=tuple(replace(c, believed_by=(), rejected_by=()) for c in present.claims),
        characters=tuple(agent.persona for agent in state.agents.values()),
        procedures=tuple(state.procedures.values()),
        incidents=state.incidents,
    )
    after = replace(
        world,
        characters=tuple(map(persona_of, world.characters)),
        items=(*present.items, *(item for item in world.items if item.name not in state.items)),
        occasions=tuple(occasions.values()),
        events=(*present.events, *(event for event in world.events if event.at > now)),
        claims=tuple(claims.values()),
        cut=present.cut,
        settings=replace(world.settings, tick_seconds=state.clock.tick_seconds),
    )
    return before, after


def _digest(world: World) -> str:
    return sha256(msgspec.json.encode(world, order="deterministic")).hexdigest()

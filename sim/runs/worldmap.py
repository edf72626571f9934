"""Loading the world that a WORLD argument names."""

from pathlib import Path

from agentlife.sim.engine.commands import check_command
from agentlife.sim.runs.registry import nearest_run
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.loader import find_world, load_world
from agentlife.worldmaps.model import World


def load_target(target: str | Path) -> tuple[World, str]:
    """The world, with its timed god commands checked, and the path of its file."""
    try:
        path = find_world(target)
    except InputError as error:
        near = nearest_run(str(target))
        raise InputError(f"{error} There is a run called {near}." if near else str(error)) from None
    return load_world(target, check_command=check_command), str(path.absolute())

"""Characters' names, as people type them and as commands hold them."""

from agentlife.sim.engine.commands.parser import one_of
from agentlife.sim.world.state import State
from agentlife.worldmaps.text import clean


def agent_named(state: State, name: str) -> str:
    """The one character with this name, or with this as part of it. Raises InputError."""
    return one_of(clean(name, 200), state.agents, "character")


def quoted(name: str) -> str:
    """A name as one word of a god command."""
    return name if name.isalnum() else f'"{name}"'

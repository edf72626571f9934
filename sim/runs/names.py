"""Finding a character by a name as people type it."""

from difflib import get_close_matches

from agentlife.sim.world.state import State
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import clean, fold


def agent_named(state: State, name: str) -> str:
    """The one character with this name, or with this as part of it."""
    if name in state.agents:
        return name
    wanted = fold(name)
    found = [each for each in state.agents if fold(each) == wanted] or [
        each for each in state.agents if wanted in fold(each).split()
    ]
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(f"{clean(name, 80)} could be {' or '.join(found[:12])}.")
    near = get_close_matches(name, state.agents, 3) or list(state.agents)[:12]
    raise InputError(f"Nobody here is called {clean(name, 80)}. Try {', '.join(near)}.")


def quoted(name: str) -> str:
    """A name as one word of a god command."""
    return name if name.isalnum() else '"' + name.replace('"', '\\"') + '"'


def unquoted(word: str) -> str:
    return word.strip().strip("\"'“”")

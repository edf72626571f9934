"""The functions of conditions that read people: their ties, their games and what they carry.

Each takes the state and the arguments that the vocabulary gives it. The first is the person whose
own knowledge it is, and nobody else can foresee its value.
"""

from collections.abc import Callable

from agentlife.sim.engine.rules import circumstances
from agentlife.sim.world.records import Tie
from agentlife.sim.world.state import Agent, State
from agentlife.worldmaps.text import normalize

FUNCTIONS: dict[str, Callable[..., int]] = dict(circumstances.FUNCTIONS)


def _function(function: Callable[..., int]) -> Callable[..., int]:
    FUNCTIONS[function.__name__] = function
    return function


@_function
def felt(state: State, who: Agent, name: str) -> int:
    """A feeling that the engine gives is named by its sort, and may be about several people."""
    alike = (each for key, each in who.feelings.items() if name in (key, key.partition(":")[0]))
    return sum(feeling.at(state.tick) for feeling in alike)


@_function
def felt_for(state: State, who: Agent, other: Agent, name: str) -> int:
    return felt(state, who, f"{name}:{other.name}")


@_function
def liking(state: State, who: Agent, other: Agent) -> int:
    return who.ties.get(other.name, Tie()).liking


@_function
def trust(state: State, who: Agent, other: Agent) -> int:
    return who.ties.get(other.name, Tie()).trust


@_function
def talks(state: State, who: Agent, other: Agent) -> int:
    return who.ties.get(other.name, Tie()).talks


@_function
def tie(state: State, who: Agent, other: Agent, kind: str) -> int:
    return other.name in who.ties and who.ties[other.name].kind == normalize(kind)


@_function
def ties(state: State, who: Agent, kind: str) -> int:
    return sum(each.kind == normalize(kind) for n, each in who.ties.items() if n in state.agents)


@_function
def wins(state: State, who: Agent, other: Agent, action: str) -> int:
    """At any game, if `action` is empty."""
    beaten = who.wins.get(other.name, {})
    return beaten.get(action, 0) if action else sum(beaten.values())


@_function
def times(state: State, who: Agent, action: str) -> int:
    return who.habits[action].count if action in who.habits else 0


@_function
def carries(state: State, who: Agent, name: str) -> int:
    held = (item.name for item in state.items.values() if item.holder == who.name)
    return normalize(name) in map(normalize, held)


@_function
def pursues(state: State, who: Agent, text: str) -> int:
    ongoing = (goal.text for goal in who.goals.values() if goal.status == "open")
    return normalize(text) in map(normalize, ongoing)

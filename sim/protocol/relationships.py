"""Who knows whom, what they think of each other, and how the network has grown."""

from agentlife.sim.protocol.request import Request
from agentlife.sim.world.records import Tie
from agentlife.worldmaps.model import Record


class Network(Record):
    """`ties[a][b]` is a's view of b. `density` holds ticks, each with the share from then on."""

    tick: int
    ties: dict[str, dict[str, Tie]]
    links: int
    density: tuple[tuple[int, float], ...]


class ShowNetwork(Request[Network], tag="relationships.ShowNetwork"):
    pass

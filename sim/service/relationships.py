from agentlife.sim.history.social_network import growth
from agentlife.sim.protocol.relationships import Network, ShowNetwork
from agentlife.sim.service.context import Context


def show_network(context: Context, request: ShowNetwork) -> Network:
    state = context.state
    sizes = growth(context.run.journal, state.tick)
    return Network(
        state.tick,
        {name: agent.ties for name, agent in state.agents.items()},
        sizes[-1].links,
        tuple((size.tick, size.density) for size in sizes),
    )

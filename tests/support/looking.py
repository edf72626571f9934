"""Moving a live host on quickly, and reading its journal, for tests that look inside."""

from agentlife.sim.protocol.control import StepTick
from tests.support.hosts import until

MODEL = {"name": "openai/stand-in"}


async def advance(host, client, ticks=0, done=None):
    """Run `ticks` ticks, or else until `done(state)`, and one more that the client is shown."""
    simulation = host.run.simulation

    def run():
        host.run.gateway.hold(False)  # a paused host starts no calls
        for _ in range(ticks or 3 * 8640):
            if done and done(simulation.state):
                break
            simulation.step()
        else:
            assert ticks, "it never came about"
        return simulation.state.tick

    tick = await host.host.sim_thread.call(run)
    await client.ask(StepTick())
    await until(lambda: client.frame.tick > tick)
    return tick + 1


def logged(host, *kinds, agent=None):
    return list(host.run.journal.events(kinds=kinds, agent=agent))

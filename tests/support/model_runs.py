"""A world that lives on the stand-in model, in this process."""

from contextlib import closing, contextmanager

from agentlife.sim.extend.manager import PluginManager
from agentlife.sim.history.journal import Journal
from agentlife.sim.memory.embeddings import open_embeddings
from agentlife.sim.memory.stream import Streams
from agentlife.sim.minds.builtin.mind import BuiltinMind
from agentlife.sim.minds.llm.mind import LlmMind
from agentlife.sim.runner.simulation import Minds, Simulation
from agentlife.sim.world.state import state_hash
from agentlife.worldmaps.loader import load_world


class ModelRun:
    def __init__(self, simulation, gateway, journal):
        self.simulation, self.gateway, self.journal = simulation, gateway, journal

    @property
    def state(self):
        return self.simulation.state

    @property
    def hash(self):
        return state_hash(self.state)

    def live(self, hours):
        """Run on, and return what happened."""
        end = self.state.tick + self.state.clock.ticks(round(hours * 60))
        events = []
        while self.state.tick < end:
            events += self.simulation.step()
        return events


@contextmanager
def model_run(world, server, folder, *, seed=0, feeds=(), watch=None, **settings):
    """With no `world`, it resumes `folder`. `watch(mind)` may wrap the model's mind."""
    world = load_world(world) if isinstance(world, str) else world
    builtin = BuiltinMind()
    language = world.language if world else "en"
    with (
        Journal.create(folder) if world else Journal.open(folder) as journal,
        closing(PluginManager(language=language, user_feeds=feeds, no_web=True)) as tools,
    ):
        gateway = server.gateway(journal.exchanges, **settings)
        mind = LlmMind(gateway, builtin)
        minds = Minds(watch(mind) if watch else mind, concurrency=gateway.settings.concurrency)
        streams = Streams(open_embeddings("lexical"))
        simulation = Simulation(journal, streams, minds, tools, world=world, seed=seed)
        with closing(simulation), closing(gateway):
            yield ModelRun(simulation, gateway, journal)

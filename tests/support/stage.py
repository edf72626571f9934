"""A small world run by a mind that does only what a test tells it to."""

from collections import defaultdict, deque

from agentlife.sim.engine.questions import answers as a
from agentlife.sim.engine.questions import types as q
from agentlife.sim.history.journal import Journal
from agentlife.sim.memory.embeddings import open_embeddings
from agentlife.sim.memory.stream import Streams
from agentlife.sim.minds.builtin.mind import BuiltinMind
from agentlife.sim.minds.registry import BUILTIN
from agentlife.sim.runner.simulation import Minds, Simulation
from agentlife.sim.world.records import Step
from agentlife.worldmaps.loader import parse_world

COTTAGE = """
format = 1
name = "Cottage"
start = "2026-03-02 09:00"
plan = '''
#################
#BB.#bb.#H.T#K.F#
#...#...#...#...#
##+###+###+###+##
#...............#
#.OO..V....DD...#
#...............#
########+########
,,,,,,,,,,,,,,,,,
'''
[legend]
B = { kind = "bed", owner = "Ann" }
b = { kind = "bed", owner = "Bo" }
H = "shower"
T = "toilet"
K = "stove"
F = "fridge"
O = "sofa"
V = "tv"
D = "table"

[[places]]
name = "Ann's room"
at = [3, 2]
[[places]]
name = "Bo's room"
at = [7, 2]
[[places]]
name = "bathroom"
at = [10, 2]
[[places]]
name = "kitchen"
at = [14, 2]
[[places]]
name = "lounge"
at = [8, 5]
[[places]]
name = "garden"
rect = [0, 8, 17, 1]

[[characters]]
name = "Ann"
job = "translator"
home = "Ann's room"
memories = ["The mill on the river is closing."]
[[characters]]
name = "Bo"
job = "gardener"
home = "Bo's room"

[[items]]
name = "brass key"
holder = "Ann"
"""


class Puppeteer:
    """Gives each agent the answers queued for it, and otherwise has it rest where it is."""

    info = BUILTIN

    def __init__(self):
        self.queued = defaultdict(deque)
        self.asked = []

    def answer(self, question, memories):
        self.asked.append(question)
        name = "" if isinstance(question, q.Direct) else question.brief.name
        if waiting := self.queued[name, type(question)]:
            return waiting.popleft()
        if isinstance(question, q.ReadPersona):
            return a.Reading()
        if isinstance(question, q.Choose):
            return a.Decision(steps=(Step("go", place=question.brief.place, minutes=5),))
        silent = {q.Speak: a.Line, q.Reflect: a.Reflection, q.Direct: a.Direction}
        return silent.get(type(question), a.Decision)()


class Play:
    """A simulation that keeps its events to hand."""

    def __init__(self, folder, world=COTTAGE, mind=None, seed=0, tools=None, **minds):
        self.folder, self.mind = folder, mind or Puppeteer()
        self._parts = Minds(self.mind, **minds), tools
        self.journal = Journal.create(folder)
        self._open(parse_world(world) if isinstance(world, str) else world, seed)
        self.events = [event for _, event in self.journal.events()]

    def _open(self, world=None, seed=0):
        self.streams = Streams(open_embeddings("lexical"))
        self.simulation = Simulation(self.journal, self.streams, *self._parts, world, seed)

    @property
    def state(self):
        return self.simulation.state

    def resume(self):
        self.simulation.commit()
        self.close()
        self.journal = Journal.open(self.folder)
        self._open()

    def close(self):
        self.simulation.close()
        self.journal.close()

    def tell(self, name, *steps):
        self.mind.queued[name, q.Choose].append(a.Decision(steps=steps))

    def lines(self, name, *lines):
        self.mind.queued[name, q.Speak].extend(lines)

    def god(self, *commands):
        for command in commands:
            self.events += self.simulation.command(command)

    def run(self, minutes=0, ticks=0):
        for _ in range(ticks + self.state.clock.ticks(minutes)):
            self.events += self.simulation.step()

    def find(self, kind, **fields):
        return [
            event
            for event in self.events
            if event.kind == kind and all(getattr(event, k) == v for k, v in fields.items())
        ]

    def memories(self, name):
        view = self.streams.view(name)
        return list(view.recent(len(view)))

    def recalls(self, name, words):
        return [memory for memory in self.memories(name) if words in memory.text]

    def needs(self, name):
        return self.state.agents[name].needs.levels(self.state.tick, self.state.clock)

    def offered(self, name):
        last = next(
            question
            for question in reversed(self.mind.asked)
            if isinstance(question, q.Choose) and question.brief.name == name
        )
        return {option.action for option in last.options}


def lived_in(folder, world=COTTAGE, seed=0):
    return Play(folder, world, BuiltinMind(), seed)

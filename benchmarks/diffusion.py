"""How word travels in two days of `town` under the built-in mind, and what that mind costs."""

import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

from agentlife.sim.engine.questions.answers import Answer
from agentlife.sim.engine.questions.types import Direct, Question
from agentlife.sim.history.journal import Journal
from agentlife.sim.history.social_network import links
from agentlife.sim.memory.embeddings import open_embeddings
from agentlife.sim.memory.protocol import Memories
from agentlife.sim.memory.stream import Streams
from agentlife.sim.minds.builtin.mind import BuiltinMind
from agentlife.sim.runner.simulation import Minds, Simulation
from agentlife.sim.world import events as e
from agentlife.sim.world.state import State
from agentlife.worldmaps.loader import load_world
from benchmarks.figure import Figure

DAYS = 2
CANDIDACY = "stand for mayor"


class TimedMind(BuiltinMind):
    def __init__(self) -> None:
        super().__init__()
        self.seconds = 0.0

    def answer(self, question: Question | Direct, memories: Memories) -> Answer:
        started = time.thread_time()
        answer = super().answer(question, memories)
        self.seconds += time.thread_time() - started
        return answer


@dataclass(frozen=True)
class Outcome:
    residents: int
    knew_of_party: int
    knew_of_candidacy: int
    accepted: int
    came: int
    stayed_home: int
    first_density: float
    last_density: float
    conversations: int
    reflections: int
    mind_seconds: float


def density(state: State) -> float:
    people = len(state.agents)
    return len(links(state)) / (people * (people - 1) / 2)


def live(seed: int) -> Outcome:
    mind, streams = TimedMind(), Streams(open_embeddings("lexical"))
    with (
        tempfile.TemporaryDirectory() as folder,
        Journal.create(folder) as journal,
        closing(Simulation(journal, streams, Minds(mind), None, load_world("town"), seed)) as town,
    ):
        state = town.state
        first_density = density(state)
        (name,) = state.occasions
        stances, talks, reflections = {}, set(), 0
        for _ in range(state.clock.ticks(DAYS * 24 * 60)):
            for event in town.step():
                if isinstance(event, e.RsvpChanged) and event.occasion == name:
                    stances[event.agent] = event.rsvp.stance
                elif isinstance(event, e.Said):
                    talks |= {(event.conversation, member) for member in (event.agent, *event.to)}
                reflections += isinstance(event, e.Reflected)
        party = town.state.occasions[name]
        accepted = {guest for guest, stance in stances.items() if stance == "going"} - {party.host}
        pasts = (streams.view(person).of_type("background", "talk") for person in state.agents)
        return Outcome(
            residents=len(state.agents),
            knew_of_party=len({party.host, *stances}),
            knew_of_candidacy=sum(any(CANDIDACY in (m.fact or m.text) for m in p) for p in pasts),
            accepted=len(accepted),
            came=len(set(party.attended) - {party.host}),
            stayed_home=len(accepted - set(party.attended)),
            first_density=first_density,
            last_density=density(town.state),
            conversations=len(talks),
            reflections=reflections,
            mind_seconds=mind.seconds,
        )


def spread(values: Sequence[float], form: str) -> str:
    return f"{statistics.mean(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def measure(quick: bool) -> Iterator[Figure]:
    runs = [live(seed) for seed in range(2 if quick else 10)]
    over = f"built-in mind, {len(runs)} seeds"
    knew = [run.knew_of_party / run.residents for run in runs]
    came = [run.came for run in runs]
    varies = len(set(knew)) > 1
    yield Figure(f"Knew of the party ({over})", spread(knew, ".0%"), "varies", "paper: 52%", varies)
    candidacy = [run.knew_of_candidacy / run.residents for run in runs]
    yield Figure("Knew of the candidacy", spread(candidacy, ".0%"), baseline="paper: 32%")
    yield Figure("Guests who came", spread(came, ".1f"), "some", "paper: 5 of 12", min(came) > 0)
    yield Figure("Guests who accepted", spread([run.accepted for run in runs], ".1f"))
    yield Figure("Accepted and stayed home", spread([run.stayed_home for run in runs], ".1f"))
    grown = f"{runs[0].first_density:.3f} to {spread([run.last_density for run in runs], '.3f')}"
    yield Figure("Network density", grown, baseline="paper: 0.167 to 0.74")
    talks = [run.conversations / run.residents / DAYS for run in runs]
    yield Figure("Conversations per agent-day", spread(talks, ".1f"))
    reflections = [run.reflections / run.residents / DAYS for run in runs]
    yield Figure("Reflections per agent-day", spread(reflections, ".1f"))
    seconds = [run.mind_seconds / DAYS for run in runs]
    cost = spread(seconds, ".1f") + " s"
    yield Figure("CPU in the mind per day, recall included", cost, "4 s", met=max(seconds) < 4)

"""How a world's personas are read, without starting a run."""

from agentlife.sim.engine.engine import Engine
from agentlife.sim.engine.questions.answers import AnyAnswer
from agentlife.sim.engine.questions.types import ReadPersona
from agentlife.sim.memory.protocol import Embeddings
from agentlife.sim.memory.stream import Streams
from agentlife.sim.minds.builtin.mind import BuiltinMind
from agentlife.sim.world import events as e
from agentlife.sim.world.reducers import first_state
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import World
from agentlife.worldmaps.parse.profile_keys import written_commitment
from agentlife.worldmaps.times import WEEKDAYS


def read_people(world: World, embeddings: Embeddings) -> dict[str, Agent]:
    """Everyone as they are after a run's first tick, when the built-in mind has read them."""
    created, streams, mind = e.WorldCreated(world, 0), Streams(embeddings), BuiltinMind()
    answers: dict[str, AnyAnswer] = {}

    def hear(event: e.Event) -> None:
        streams.absorb(event)
        if isinstance(event, e.Asked) and event.ask.kind == ReadPersona.kind.name:
            question = engine.question(event.ask)
            assert isinstance(question, ReadPersona)
            answers[question.id] = mind.answer(question, streams.view(event.agent))

    engine = Engine(first_state(created), listener=hear)
    hear(created)
    engine.populate(world)
    engine.step(answers)
    return engine.state.agents


def describe(agent: Agent) -> dict[str, object]:
    """A reading under the keys that a worldmap would state it with."""
    profile, ties = agent.profile, agent.ties
    unplaced = (
        f"{name}: {tie.view}"
        for name, tie in ties.items()
        if tie.view and tie.kind == "acquaintance" and name not in agent.persona.tie_kinds
    )
    return {
        "name": agent.name,
        "pronouns": profile.pronouns,
        "species": profile.species,
        "stage": profile.stage,
        "manner": profile.manner,
        "traits": profile.traits,
        "likes": list(profile.likes),
        "dislikes": list(profile.dislikes),
        "timetable": [
            written_commitment(each) | {"days": [WEEKDAYS[day] for day in each.days]}
            for each in profile.timetable
        ],
        "ties": [
            {"name": name, "kind": tie.kind, "liking": tie.liking}
            for name, tie in ties.items()
            if tie.view or tie.kind != "acquaintance"
        ],
        "assumed": list(profile.assumed),
        "not_understood": [*profile.unread, *unplaced],
    }

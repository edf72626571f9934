"""A character as they were at one tick, ready to be brought into another world."""

from msgspec.structs import replace

from agentlife.sim.history.journal import Journal
from agentlife.sim.history.replay import streams_at
from agentlife.sim.memory.embeddings import LEXICAL, open_embeddings
from agentlife.sim.world import attributes
from agentlife.sim.world.events import SelfRevised
from agentlife.sim.world.state import State
from agentlife.worldmaps.casts.card import Card
from agentlife.worldmaps.model import Backstory


def card_of(journal: Journal, state: State, name: str) -> Card:
    """`state` is the journal's at the tick wanted. Only the open goals go along."""
    agent, tick = (state.departed | state.agents)[name], state.tick
    memories = streams_at(journal, tick, open_embeddings(LEXICAL), name).view(name)
    revisions = journal.events(until_tick=tick, kinds=[SelfRevised], agent=name)
    character = replace(
        agent.persona,
        goals=tuple(goal.text for goal in agent.goals.values() if goal.status == "open"),
        attributes=attributes.values(state, attributes.of_character(name)),
        self_views=tuple(e.self_view for _, e in revisions if isinstance(e, SelfRevised)),
        memories=tuple(
            Backstory(memory.text, state.clock.time(memory.tick), memory.importance, memory.type)
            for memory in memories.recent(len(memories))
        ),
    )
    return Card(character, state.name, tick, journal.head_at(journal.seq_at(tick)))

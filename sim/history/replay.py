"""The past, rebuilt from a journal with no model, rule or network."""

from agentlife.sim.history.journal import Journal, JournalDamaged
from agentlife.sim.memory.protocol import Embeddings
from agentlife.sim.memory.stream import MEMORY_KINDS, Streams
from agentlife.sim.world.events import WorldCreated, WorldRebuilt
from agentlife.sim.world.reducers import apply, first_state
from agentlife.sim.world.state import State
from agentlife.worldmaps.errors import InputError


def check_tick(journal: Journal, tick: int) -> None:
    if not 0 <= tick <= journal.tick:
        raise InputError(f"There is no tick {tick}: this run goes from 0 to {journal.tick}.")


def creation(journal: Journal) -> WorldCreated:
    """The first event, which holds the world as it began."""
    _, first = next(journal.events(), (0, None))
    if not isinstance(first, WorldCreated):
        raise JournalDamaged(f"The run in {journal.folder} has no world in it: it never started.")
    return first


def state_at(journal: Journal, tick: int) -> State:
    """The state after every event of `tick`. Raises InputError for a tick outside the run."""
    check_tick(journal, tick)
    seq, state = journal.latest_snapshot(tick) or (1, first_state(creation(journal)))
    for _, event in journal.events(seq, tick):
        apply(state, event)
    state.tick = tick
    return state


def streams_at(
    journal: Journal, tick: int, embeddings: Embeddings, agent: str | None = None
) -> Streams:
    """Memory streams as they were at `tick`: everyone's, or only `agent`'s."""
    streams = Streams(embeddings)
    for _, event in journal.events(until_tick=tick, kinds=MEMORY_KINDS):
        if agent is None or event.agent == agent or isinstance(event, WorldCreated | WorldRebuilt):
            streams.absorb(event)
    return streams

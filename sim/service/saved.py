"""Queries that need only a run's journal, and so work whether or not it is live."""

from pathlib import Path
from typing import Any

import msgspec

from agentlife.sim.history.feelings import cause_of
from agentlife.sim.history.goal_record import goals_until
from agentlife.sim.history.journal import Journal
from agentlife.sim.history.replay import state_at
from agentlife.sim.protocol.frame_builder import frame_of
from agentlife.sim.runs.registry import find_run
from agentlife.sim.world.attributes import WORLD, of_object
from agentlife.sim.world.state import Agent, State, state_hash


def read_run(name: str | Path) -> Journal:
    return Journal.open(find_run(str(name)), readonly=True)


def saved_state(journal: Journal, tick: int | None = None) -> State:
    return state_at(journal, journal.tick if tick is None else tick)


def plain(value: Any) -> Any:
    """JSON values, with every field present under its stored name, empty or not."""
    if isinstance(value, msgspec.Struct):
        fields = zip(value.__struct_encode_fields__, msgspec.structs.astuple(value), strict=True)
        return plain(dict(fields))
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    return (
        list(map(plain, value)) if isinstance(value, tuple | list) else msgspec.to_builtins(value)
    )


def state_record(state: State, journal: Journal | None = None) -> dict[str, Any]:
    """The record of `state --json`. The causes of feelings are looked up in the `journal`."""
    frame = frame_of(state)
    return {
        "world": state.name,
        "tick": state.tick,
        "time": frame.time.isoformat(),
        "hash": state_hash(state),
        "attributes": frame.attributes.get(WORLD, {}),
        "agents": [
            {
                "name": agent.name,
                "place": agent.place,
                "needs": agent.needs,
                "attributes": agent.attributes,
                "action": agent.action or None,
                "phase": agent.phase,
                "doing": agent.doing,
                "thought": agent.thought,
                "tile": plain(agent.tile),
                "away": agent.away,
                **_inner_life(state, state.agents[agent.name], journal),
            }
            for agent in frame.agents.values()
        ],
        "objects": [
            {
                "id": thing.id,
                "name": thing.name,
                "kind": thing.kind,
                "place": thing.place,
                "state": thing.state,
                "attributes": frame.attributes.get(of_object(thing.id), {}),
            }
            for thing in state.objects.values()
        ],
    }


def _inner_life(state: State, agent: Agent, journal: Journal | None) -> dict[str, Any]:
    feelings = []
    for each in agent.felt(state.tick):
        cause = cause_of(journal, agent.name, each) if journal else None
        feelings.append(
            {"text": each.text, "amount": each.at(state.tick), "cause": cause and cause[0]}
        )
    goals = goals_until(journal, agent.name, state.tick) if journal else agent.goals
    return {
        "mood": agent.mood(state.tick),
        "feelings": feelings,
        "goals": [{"text": goal.text, "status": goal.status} for goal in goals.values()],
        "ties": [
            {"name": name, "kind": tie.kind, "liking": tie.liking, "trust": tie.trust}
            for name, tie in agent.ties.items()
        ],
    }

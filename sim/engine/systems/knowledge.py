"""What an agent believes about objects, and which places are open to it."""

from __future__ import annotations

from dataclasses import dataclass

from agentlife.sim.engine.context import Stage
from agentlife.sim.world.grid import lineage
from agentlife.sim.world.rng import draw
from agentlife.sim.world.state import Agent, Belief, State
from agentlife.worldmaps.model import Thing, Utility

WITHOUT: dict[Utility, Belief] = {"power": "unpowered", "water": "dry"}

# Bounds an agent's options, so that its cost does not grow with the town.
_PUBLIC_PLACES_KNOWN = 24


@dataclass(frozen=True, slots=True)
class Haunts:
    """The places an agent goes to of its own accord."""

    places: tuple[str, ...]
    home: frozenset[str]
    work: frozenset[str]


def truth(state: State, thing: Thing) -> Belief:
    if thing.state == "ok":
        for utility in state.kinds[thing.kind].requires:
            if utility in state.cut:
                return WITHOUT[utility]
    return thing.state


def believed_state(state: State, agent: Agent, thing: Thing) -> Belief:
    """Of the object itself, whatever the power and water."""
    return agent.beliefs.get(thing.id) or state.first_beliefs.get(thing.id, "ok")


def belief(state: State, agent: Agent, thing: Thing) -> Belief:
    believed = believed_state(state, agent, thing)
    if believed == "ok" and agent.beliefs:
        for utility in state.kinds[thing.kind].requires:
            if utility in agent.beliefs:
                return WITHOUT[utility]
    return believed


def haunts(stage: Stage, agent: Agent) -> Haunts:
    key = "haunts", agent.persona.home, agent.persona.works_at
    if key not in stage.derived:
        stage.derived[key] = _haunts(stage, agent.persona.home, agent.persona.works_at)
    known: Haunts = stage.derived[key]
    return known


def may_enter(stage: Stage, agent: Agent, place: str) -> bool:
    known = stage.state.places.get(place)
    return (
        place == agent.place or bool(known and known.public) or place in haunts(stage, agent).places
    )


def _haunts(stage: Stage, home: str, works_at: str) -> Haunts:
    space, places = stage.space, stage.state.places
    if "homes" not in stage.derived:
        stage.derived["homes"] = {agent.persona.home for agent in stage.state.agents.values()}
        kinds, things = stage.state.kinds, stage.state.objects.values()
        stage.derived["bedrooms"] = {
            t.place for t in things if "bed" in (t.kind, kinds[t.kind].base)
        }
    homes = stage.derived["homes"]
    if home in stage.derived["bedrooms"]:
        # To someone with a bedroom, the other bedrooms are other people's, lived in or not.
        homes = homes | stage.derived["bedrooms"]

    def building_of(place: str) -> list[str]:
        """Its rooms, less the private ones that others live in."""
        own = lineage(places, place)
        others = (homes - {home, *own}) if own else set()
        return [
            room
            for room in (space.family(own[-1]) if own else ())
            if places[room].public or others.isdisjoint(lineage(places, room))
        ]

    at_home, at_work = building_of(home), building_of(works_at)
    public = [name for name, place in places.items() if place.public]
    if len(public) > _PUBLIC_PLACES_KNOWN:
        base = next(iter(space.spots_in(home or works_at)), None)
        # With no floor plan all are equally near, and each household knows its own few.
        public.sort(key=lambda name: (space.distance(base, name), draw(home, name)))
    known = dict.fromkeys((*at_home, *at_work, *public[:_PUBLIC_PLACES_KNOWN]))
    return Haunts(tuple(known), frozenset(at_home), frozenset(space.family(works_at)))


def describe(stage: Stage, thing: Thing, state: Belief) -> str:
    """A sentence that anyone could say of an object, such as "The stove is broken." """
    return stage.say(f"object.{state}", thing=thing.name, place=thing.place)

"""What an agent believes about objects, and which places are open to it."""

from dataclasses import dataclass

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.questions.types import KnownValues
from agentlife.sim.world import attributes
from agentlife.sim.world.grid import lineage
from agentlife.sim.world.records import Sighting
from agentlife.sim.world.rng import draw
from agentlife.sim.world.state import Agent, ObjectStatus, State
from agentlife.worldmaps.model import Utility, WorldObject

WITHOUT: dict[Utility, ObjectStatus] = {"power": "unpowered", "water": "dry"}

# Bounds an agent's options, so that its cost does not grow with the town.
_PUBLIC_PLACES_KNOWN = 24


@dataclass(frozen=True, slots=True)
class KnownPlaces:
    """The places an agent goes to of its own accord."""

    places: tuple[str, ...]
    home: frozenset[str]
    work: frozenset[str]


def truth(state: State, thing: WorldObject) -> ObjectStatus:
    if thing.state == "ok":
        for utility in state.kinds[thing.kind].requires:
            if utility in state.cut:
                return WITHOUT[utility]
    return thing.state


def believed_state(state: State, agent: Agent, thing: WorldObject) -> ObjectStatus:
    """Of the object itself, whatever the power and water."""
    return agent.known_objects.get(thing.id) or state.first_beliefs.get(thing.id, "ok")


def belief(state: State, agent: Agent, thing: WorldObject) -> ObjectStatus:
    believed = believed_state(state, agent, thing)
    if believed == "ok" and agent.known_objects:
        for utility in state.kinds[thing.kind].requires:
            if utility in agent.known_objects:
                return WITHOUT[utility]
    return believed


def visible_values(ctx: EngineContext, holder: str) -> dict[str, int]:
    now = attributes.values(ctx.state, holder)
    return {name: value for name, value in now.items() if ctx.state.definitions[name].visible}


def known_values(ctx: EngineContext, agent: Agent) -> dict[str, KnownValues]:
    """The attributes of what an agent owns or has seen, and those of the world that all can see."""
    state, known = ctx.state, {}
    if not state.attributes:
        return {}
    if values := visible_values(ctx, attributes.WORLD):
        known[attributes.WORLD] = KnownValues(state.name, "", ctx.tick, values)
    if "owned" not in ctx.derived:
        owned = ctx.derived["owned"] = {}
        for each in state.objects.values():
            owned.setdefault(each.owner, []).append(each.id)
    for name in (*agent.sightings, *ctx.derived["owned"].get(agent.name, ())):
        thing, holder = state.objects.get(name), attributes.of_object(name)
        if thing and believed_state(state, agent, thing) != "removed":
            now = Sighting(ctx.tick, attributes.values(state, holder))
            seen = now if thing.owner == agent.name else agent.sightings.get(name)
            if seen and seen.values:
                known[holder] = KnownValues(thing.name, thing.place, seen.tick, seen.values)
    return known


def known_places(ctx: EngineContext, agent: Agent) -> KnownPlaces:
    key = "haunts", agent.persona.home, agent.persona.works_at
    if key not in ctx.derived:
        ctx.derived[key] = _known_places(ctx, agent.persona.home, agent.persona.works_at)
    known: KnownPlaces = ctx.derived[key]
    return known


def may_enter(ctx: EngineContext, agent: Agent, place: str) -> bool:
    known = ctx.state.places.get(place)
    return (
        place == agent.place
        or bool(known and known.public)
        or place in known_places(ctx, agent).places
    )


def _known_places(ctx: EngineContext, home: str, works_at: str) -> KnownPlaces:
    space, places = ctx.space, ctx.state.places
    if "homes" not in ctx.derived:
        ctx.derived["homes"] = {agent.persona.home for agent in ctx.state.agents.values()}
        kinds, things = ctx.state.kinds, ctx.state.objects.values()
        ctx.derived["bedrooms"] = {t.place for t in things if "bed" in (t.kind, kinds[t.kind].base)}
    homes = ctx.derived["homes"]
    if home in ctx.derived["bedrooms"]:
        # To someone with a bedroom, the other bedrooms are other people's, lived in or not.
        homes = homes | ctx.derived["bedrooms"]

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
    return KnownPlaces(tuple(known), frozenset(at_home), frozenset(space.family(works_at)))


def describe(ctx: EngineContext, thing: WorldObject, state: ObjectStatus) -> str:
    """A sentence that anyone could say of an object, such as "The stove is broken." """
    return ctx.say(f"object.{state}", thing=thing.name, place=thing.place)

"""What an agent believes about objects, and which places are open to it."""

from dataclasses import dataclass
from typing import Literal

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household import roles
from agentlife.sim.engine.questions.types import KnownValues
from agentlife.sim.engine.systems import outside
from agentlife.sim.engine.systems.timetable import week_of
from agentlife.sim.world import attributes
from agentlife.sim.world.grid import lineage
from agentlife.sim.world.households import household_of, households
from agentlife.sim.world.records import Sighting
from agentlife.sim.world.rng import draw
from agentlife.sim.world.state import Agent, ObjectStatus, State
from agentlife.worldmaps.model import Utility, WorldObject
from agentlife.worldmaps.parse.places import SERVING

WITHOUT: dict[Utility, ObjectStatus] = {"power": "unpowered", "water": "dry"}

WAY = "way"  # among the known objects, it is broken to whoever is shut in
CUT_OFF = "cut off"  # the cooldown of an agent that has found its way barred

# Bounds an agent's options, so that its cost does not grow with the town.
_PUBLIC_PLACES_KNOWN = 24
_SPOTS_KEPT = 2000

ObjectNews = ObjectStatus | Literal["replaced"]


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
            for owner in each.owners:
                owned.setdefault(owner, []).append(each.id)
    for name in (*agent.sightings, *ctx.derived["owned"].get(agent.name, ())):
        thing, holder = state.objects.get(name), attributes.of_object(name)
        if thing and believed_state(state, agent, thing) != "removed":
            seen = agent.sightings.get(name)
            if agent.name in thing.owners:
                seen = Sighting(ctx.tick, attributes.values(state, holder))
            if seen and seen.values:
                known[holder] = KnownValues(thing.name, thing.place, seen.tick, seen.values)
    return known


def is_shut_in(ctx: EngineContext, agent: Agent) -> bool:
    """Whether the agent has found its way barred, and has no way to any other place."""
    if not ctx.on_cooldown(agent, CUT_OFF):
        return False
    elsewhere = (place for place in known_places(ctx, agent).places if place != agent.place)
    return not any(ctx.space.reaches(agent.tile, ctx.space.spots_in(p)) for p in elsewhere)


def known_places(ctx: EngineContext, agent: Agent) -> KnownPlaces:
    key = "haunts", agent.name
    if key not in ctx.derived:
        ctx.derived[key] = _known_places(ctx, agent)
    known: KnownPlaces = ctx.derived[key]
    return known


class TravelTimes(dict[str, int]):
    """The minutes from one spot to each place, worked out as they are asked for."""

    def __init__(self, ctx: EngineContext, agent: Agent) -> None:
        self._space, self._clock, self._tile = ctx.space, ctx.clock, agent.tile
        self._road = self._space.road(agent.place)
        super().__init__({"": 0, agent.place: 0})

    def __missing__(self, place: str) -> int:
        self[place] = self._clock.minutes(max(self._road, self._space.distance(self._tile, place)))
        return self[place]


def travel_times(ctx: EngineContext, agent: Agent) -> TravelTimes:
    known: dict[object, TravelTimes] = ctx.derived.setdefault("travel", {})
    if (spot := (agent.place, agent.tile)) not in known:
        if len(known) >= _SPOTS_KEPT:
            known.clear()
        known[spot] = TravelTimes(ctx, agent)
    return known[spot]


def travel_minutes(ctx: EngineContext, agent: Agent, place: str) -> int:
    return travel_times(ctx, agent)[place]


def may_enter(ctx: EngineContext, agent: Agent, place: str) -> bool:
    known = ctx.state.places.get(place)
    return (
        place == agent.place
        or bool(known and known.public)
        or place in known_places(ctx, agent).places
    )


def _private_rooms(ctx: EngineContext) -> tuple[set[str], set[str]]:
    """The rooms that people call home, and those with a bed. An animal makes no room private."""
    if "private rooms" not in ctx.derived:
        state = ctx.state
        animals = {name for name, a in state.agents.items() if a.profile.is_animal}
        homes = {a.persona.home for name, a in state.agents.items() if name not in animals}
        bedrooms = {
            thing.place
            for thing in state.objects.values()
            if "bed" in (thing.kind, state.kinds[thing.kind].base) and thing.owner not in animals
        }
        ctx.derived["private rooms"] = homes, bedrooms
    rooms: tuple[set[str], set[str]] = ctx.derived["private rooms"]
    return rooms


def _known_places(ctx: EngineContext, agent: Agent) -> KnownPlaces:
    state, space, places = ctx.state, ctx.space, ctx.state.places
    home, works_at = agent.persona.home, agent.persona.works_at
    homes, bedrooms = _private_rooms(ctx)
    if home in bedrooms:
        # To someone with a bedroom, the other bedrooms are other people's, lived in or not.
        homes = homes | bedrooms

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
    own, minded = household_of(state, agent.name).rooms, roles.dependants(ctx, agent)
    at_home += [
        room
        for room in places
        if room in own and room not in at_home
        if (room not in homes if bedrooms.isdisjoint(own) else room not in bedrooms)
        or any(each.kind == "stove" for each in ctx.objects_in(room))
    ]
    # A carer knows where a small child sleeps and spends its days, and so can take it there.
    fixed = [each.place for who in (agent, *minded) for each in week_of(ctx, who).commitments]
    fixed += [each.persona.home for each in minded]
    beyond = [name for name in (*fixed, outside.general(ctx)) if name in places]
    public = [name for name, place in places.items() if place.public and not place.implied]
    if not state.plan and home in bedrooms:
        theirs = _other_peoples(ctx, agent, homes & bedrooms) - {*at_home, *at_work}
        public = [name for name in public if name not in theirs]
    if len(public) > _PUBLIC_PLACES_KNOWN:
        base = next(iter(space.spots_in(home or works_at)), None)
        # With no floor plan all are equally near, and each household knows its own few.
        public.sort(key=lambda name: (space.distance(base, name), draw(home, name)))
    known = dict.fromkeys((*at_home, *at_work, *public[:_PUBLIC_PLACES_KNOWN], *beyond))
    return KnownPlaces(tuple(known), frozenset(at_home), frozenset(space.family(works_at)))


def _other_peoples(ctx: EngineContext, agent: Agent, bedrooms: set[str]) -> set[str]:
    """With no plan every place is public, yet whoever has a kitchen does not live in another's."""
    state = ctx.state
    kitchens = {thing.place for thing in state.objects.values() if thing.kind == "stove"}
    if kitchens.isdisjoint(household_of(state, agent.name).rooms):
        return set()
    lived_in = {room for each in households(state) if len(each.rooms) > 1 for room in each.rooms}
    served = {thing.place for thing in state.objects.values() if thing.kind in SERVING}
    return (bedrooms | lived_in) - served - {a.persona.works_at for a in state.agents.values()}


def describe(ctx: EngineContext, thing: WorldObject, state: ObjectNews) -> str:
    """A sentence that anyone could say of an object, such as "The stove is broken." """
    return ctx.say(f"object.{state}", thing=thing.name, place=thing.place)

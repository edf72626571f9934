"""The facts and functions of conditions that read someone's job, home and surroundings."""

from collections.abc import Callable

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household.roles import doer
from agentlife.sim.engine.systems import timetable
from agentlife.sim.engine.systems.knowledge import belief
from agentlife.sim.world import attributes
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.sim.world.households import Household, household_of, households
from agentlife.sim.world.space import space_of
from agentlife.sim.world.state import Agent, State
from agentlife.worldmaps.model import DOOR, FLOOR, WorldObject


def _is_adult(agent: Agent) -> bool:
    return doer(agent) == "adult" and agent.profile.stage != "teen"


def _shift(ctx: EngineContext, agent: Agent, tick: int) -> int:
    due = timetable.expected_at(ctx, agent, tick)
    if due is None or due.kind != "work":
        return 0
    begun = (ctx.clock.minute_of_day(tick) - (due.start or 0)) % MINUTES_A_DAY
    length = (due.end or 0) - (due.start or 0)
    # Nobody could have worked the part of a shift that came before the run began.
    return length - (max(0, begun - ctx.clock.minutes(tick)) if begun < length else 0)


def _shift_soon(ctx: EngineContext, agent: Agent, tick: int) -> bool:
    return any(_shift(ctx, agent, tick + ctx.clock.ticks(60 * hours)) for hours in range(4))


def _work_week(ctx: EngineContext, agent: Agent, tick: int) -> int:
    return sum(
        (each.end - each.start) * len(each.days)
        for each in timetable.week_of(ctx, agent).commitments
        if each.kind == "work" and each.start is not None and each.end is not None
    )


def is_outdoors(ctx: EngineContext, place: str) -> bool:
    """Whether a place is said to be, or is drawn on ground that is not a floor."""
    key = "outdoors", place
    if key not in ctx.derived:
        ground = [ctx.state.plan[y][x] for x, y in ctx.space.spots_in(place)]
        said = place in ctx.state.places and ctx.state.places[place].outdoors
        ctx.derived[key] = said or (bool(ground) and ground[0] not in (FLOOR, DOOR))
    return bool(ctx.derived[key])


CHARACTER_FACTS: dict[str, Callable[[EngineContext, Agent, int], int]] = {
    "adult": lambda ctx, agent, tick: _is_adult(agent),
    "outdoors": lambda ctx, agent, tick: is_outdoors(ctx, agent.place),
    "has_job": lambda ctx, agent, tick: bool(agent.profile.occupation),
    "jobless": lambda ctx, agent, tick: agent.profile.lost_job is not None,
    "shift": _shift,
    "shift_soon": _shift_soon,
    "work_week": _work_week,
}


def _furniture(state: State, home: Household) -> list[WorldObject]:
    in_room = space_of(state).objects_in
    return [state.objects[name] for room in sorted(home.rooms) for name in in_room.get(room, ())]


def _adults(ctx: EngineContext, home: Household) -> int:
    return sum(_is_adult(ctx.state.agents[name]) for name in home.members)


HOME_FACTS: dict[str, Callable[[EngineContext, Household], int]] = {
    "adults": _adults,
    "dependants": lambda ctx, home: len(home.members) - _adults(ctx, home),
}


def home_fact(ctx: EngineContext, holder: str, name: str) -> int:
    key = "home fact", holder, name
    if key not in ctx.derived:
        home = next((h for h in households(ctx.state) if attributes.of_home(h) == holder), None)
        ctx.derived[key] = int(HOME_FACTS[name](ctx, home)) if home else 0
    return int(ctx.derived[key])


def ours(state: State, who: Agent, thing: WorldObject) -> int:
    """Whether it is theirs, or else nobody's and in their home."""
    owned = any(name in state.agents for name in thing.owners)
    return who.name in thing.owners if owned else thing.place in household_of(state, who.name).rooms


def out_for(state: State, who: Agent, thing: WorldObject) -> int:
    """The minutes since they found it broken or gone."""
    return state.clock.minutes(state.tick - who.out_of_use.get(thing.id, 0))


def working(state: State, who: Agent, kind: str) -> int:
    """How many of a kind they believe to be in order at home."""
    home = _furniture(state, household_of(state, who.name))
    alike = (thing for thing in home if kind in (thing.kind, state.kinds[thing.kind].base))
    return sum(belief(state, who, thing) == "ok" for thing in alike)


def losses(state: State, who: Agent) -> int:
    """How many of their things they know to be broken or gone, with nothing on its way."""
    lost = (name for name, known in who.known_objects.items() if known in ("broken", "removed"))
    things = (state.objects[name] for name in lost if name in state.objects)
    return sum(ours(state, who, thing) and not is_awaited(state, thing.id) for thing in things)


def is_awaited(state: State, name: str) -> bool:
    """Whether something is due to happen to an object, such as its repair or its delivery."""
    holder = attributes.of_object(name)
    return any(each.subjects.get("target") == holder for each in state.pending.values())


def near(state: State, who: Agent, name: str) -> int:
    """How many others in the same place have some of an attribute."""
    others = (o for o in state.agents.values() if o.place == who.place and o is not who)
    if state.places[who.place].implied and state.places[who.place].public:
        return 0
    return sum(bool(attributes.value(state, attributes.of_character(o.name), name)) for o in others)


def owes(state: State, who: Agent, other: Agent) -> int:
    return who.ties[other.name].owed if other.name in who.ties else 0


def trait(state: State, who: Agent, name: str) -> int:
    return who.profile.traits.get(name, 0)


FUNCTIONS: dict[str, Callable[..., int]] = {
    function.__name__: function for function in (ours, out_for, working, losses, near, owes, trait)
}

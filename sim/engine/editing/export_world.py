"""A running world as a worldmap again."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from agentlife.sim.engine.claims import declared
from agentlife.sim.engine.goals.lifecycle import open_goals, terms_of
from agentlife.sim.engine.storyteller import saving
from agentlife.sim.world import attributes
from agentlife.sim.world.records import Memory
from agentlife.sim.world.space import whereabouts
from agentlife.sim.world.state import Agent, State
from agentlife.worldmaps.model import (
    Backstory,
    Character,
    GoalTerms,
    Item,
    Occasion,
    Place,
    Procedure,
    TimedCommand,
    World,
    WorldObject,
)


def world_of(state: State, pasts: Mapping[str, Sequence[Memory]] | None = None) -> World:
    """The world as it stands, starting now. `pasts` holds each agent's background and secrets."""
    state = _without_guests(state)
    clock, agents = state.clock, state.agents
    now = clock.time(state.tick)
    return World(
        name=state.name,
        start=now,
        language=state.language,
        description=state.description,
        plan=state.plan,
        locked=state.locked,
        cut=state.cut,
        kinds=dict(state.kinds),
        places=_places(state),
        objects=tuple(_object(state, thing) for thing in state.objects.values()),
        items=tuple(_item(state, item) for item in state.items.values()),
        characters=tuple(
            _character(state, agent, (pasts or {}).get(name, ())) for name, agent in agents.items()
        ),
        occasions=tuple(
            Occasion(o.name, o.host, o.place, clock.time(o.start), clock.time(o.end), o.description)
            for o in state.occasions.values()
            if o.start >= state.tick and o.host in agents
        ),
        events=tuple(
            TimedCommand(clock.time(s.tick), s.command)
            for s in sorted(state.schedule.values(), key=lambda s: s.tick)
        ),
        feeds=state.feeds,
        procedures=tuple(filter(None, (_procedure(state, p) for p in state.procedures.values()))),
        settings=state.settings,
        uses=state.uses,
        attributes=state.definitions
        | {
            name: replace(state.definitions[name], start=value, pack="")
            for name, value in _changed(state, attributes.WORLD).items()
        },
        actions=state.actions,
        rules=state.rules,
        plugins=state.plugins,
        claims=declared.standing(state),
        incidents=saving.standing(state),
    )


def _without_guests(state: State) -> State:
    residents = {name: agent for name, agent in state.agents.items() if not agent.persona.guest}
    if len(residents) == len(state.agents):
        return state
    items = {n: item for n, item in state.items.items() if item.holder in ("", *residents)}
    return replace(state, agents=residents, items=items)


def _places(state: State) -> tuple[Place, ...]:
    """A place that no worldmap declared is written down only if something refers to it."""
    used = {i.place for i in state.items.values()} | {o.place for o in state.occasions.values()}
    used.update(p for a in state.agents.values() for p in (a.persona.home, a.persona.works_at))
    kept = (place for place in state.places.values() if not place.implied or place.name in used)
    return tuple(replace(place, implied=False) for place in kept)


def _changed(state: State, holder: str) -> dict[str, int]:
    """The attributes that are not at their usual start."""
    now = attributes.values(state, holder)
    return {name: value for name, value in now.items() if value != state.definitions[name].start}


def _object(state: State, thing: WorldObject) -> WorldObject:
    owner, *others = [name for name in thing.owners if name in state.agents] or [""]
    values = _changed(state, attributes.of_object(thing.id))
    return replace(thing, owner=owner, co_owners=tuple(others), attributes=values)


def _item(state: State, item: Item) -> Item:
    return item if item.hidden_by in state.agents else replace(item, hidden_by="")


def _character(state: State, agent: Agent, past: Sequence[Memory]) -> Character:
    place, tile = whereabouts(state, agent)
    goals = {
        goal.text: terms_of(goal, state.clock)
        for goal in open_goals(agent)
        if goal.about in ("", *state.agents)
    }
    return replace(
        agent.persona,
        goals=tuple(goals),
        goal_terms={text: terms for text, terms in goals.items() if terms != GoalTerms()},
        starts_in=agent.persona.home if state.places[place].implied else place,
        starts_at=tile,
        needs=agent.needs.levels(state.tick, state.clock),
        attributes=_changed(state, attributes.of_character(agent.name)),
        memories=tuple(
            Backstory(m.text, None, m.importance)
            for m in past
            if m.type == "background" and m.topic != "tie" and not m.origin
        ),
        secrets=tuple(m.text for m in past if m.type == "secret" and not m.origin),
        relationships={
            name: tie.view for name, tie in agent.ties.items() if tie.view and name in state.agents
        },
        tie_kinds={
            name: tie.kind
            for name, tie in agent.ties.items()
            if name in state.agents
            and (tie.kind != "acquaintance" or name in agent.persona.tie_kinds)
        },
        self_views=(agent.self_view,) if agent.self_view else (),
    )


def _procedure(state: State, procedure: Procedure) -> Procedure | None:
    """Less the members who have left, or nothing if that leaves a role empty."""
    roles = {
        role: tuple(n for n in names if n in state.agents)
        for role, names in procedure.roles.items()
    }
    passed = procedure.starts_at and procedure.starts_at < state.clock.time(state.tick)
    return (
        replace(procedure, roles=roles, starts_at=None if passed else procedure.starts_at)
        if all(roles.values())
        else None
    )

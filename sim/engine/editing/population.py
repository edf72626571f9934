"""Bringing a world's people, things and diary into being, and taking people out again."""

from collections.abc import Iterable

from msgspec.structs import replace

from agentlife.sim.engine.actions.finish import drop_steps, interrupt
from agentlife.sim.engine.claims import declared
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.editing.reconcile import settle
from agentlife.sim.engine.goals import lifecycle
from agentlife.sim.engine.procedures import transitions
from agentlife.sim.engine.questions import apply_reading
from agentlife.sim.engine.rules import values
from agentlife.sim.engine.social import conversations, occasions
from agentlife.sim.engine.systems import needs, outside
from agentlife.sim.text.grammar import confided
from agentlife.sim.world import events as e
from agentlife.sim.world.attributes import of_character
from agentlife.sim.world.households import household_of
from agentlife.sim.world.records import Tie
from agentlife.sim.world.state import Agent, Scheduled, ScheduledOccasion
from agentlife.worldmaps.model import Backstory, Character, GoalTerms, Item, Tile, World

_ACQUAINTED, _HOUSEMATES, _SMALL_WORLD = 50, 40, 4
_BACKGROUND_IMPORTANCE, _SECRET_IMPORTANCE = 5, 9


def populate(ctx: EngineContext, world: World) -> None:
    """Add whatever of a world the state does not have yet."""
    state = ctx.state
    newcomers = [character for character in world.characters if character.name not in state.agents]
    for character in newcomers:
        join(ctx, character, announced=ctx.tick > 0)
    values.start_all(ctx)
    outside.provide(ctx)
    _introduce_households(ctx, [state.agents[character.name] for character in newcomers])
    apply_reading.ask_about(ctx, [character.name for character in newcomers])
    for item in world.items:
        if item.name not in state.items:
            ctx.emit(e.ItemChanged(item.name, item))
    declared.establish(ctx, world.claims)
    for planned in world.occasions:
        start, end = ctx.clock.tick_at(planned.start), ctx.clock.tick_at(planned.end)
        occasion = ScheduledOccasion(
            planned.name, planned.host, planned.place, start, end, planned.description
        )
        known = state.occasions.get(planned.name)
        if end > ctx.tick and (known is None or (known.phase == "ahead" and known != occasion)):
            occasions.found(ctx, occasion, "worldmap")
    due = {(entry.tick, entry.command) for entry in state.schedule.values()}
    for timed in world.events:
        tick = ctx.clock.tick_at(timed.at)
        if (tick > ctx.tick or tick == ctx.tick == 0) and (tick, timed.do) not in due:
            schedule(ctx, tick, timed.do)


def rebuild(ctx: EngineContext, world: World) -> None:
    """Take on an edited worldmap, keeping the clock, memories and relationships."""
    state, kept = ctx.state, {character.name: character for character in world.characters}
    same = {
        procedure.name
        for procedure in world.procedures
        if state.procedures.get(procedure.name) == procedure
    }
    for run in list(state.running.values()):
        if run.procedure not in same:
            transitions.end(ctx, run, ctx.words.say("moved.god"))
    for agent in list(state.agents.values()):
        if agent.name not in kept:
            dismiss(ctx, agent)
        elif agent.activity and (
            agent.activity.route
            or (
                agent.activity.step.target in state.objects
                and state.objects[agent.activity.step.target] not in world.objects
            )
        ):
            interrupt(ctx, agent)
    implied = [place for place in state.places.values() if place.implied]
    ctx.emit(e.WorldRebuilt(world, text=ctx.say("god.rebuilt")))
    for place in implied:
        outside.ensure(ctx, place.name, public=place.public)
    needs.redefine(ctx)
    rewritten = []
    for name, agent in state.agents.items():
        if agent.persona != persona_of(kept[name]):
            rewritten.append((agent, agent.persona.tie_kinds))
            ctx.emit(e.PersonaChanged(persona_of(kept[name]), agent=name))
    clear_lost_places(ctx)
    settle(ctx)
    populate(ctx, world)
    for agent, kinds in rewritten:
        apply_reading.state_ties(ctx, agent, kinds)
        apply_reading.ask(ctx, agent)


def clear_lost_places(ctx: EngineContext) -> None:
    """Remove the occasions and items of places that are gone."""
    state = ctx.state
    for name, occasion in list(state.occasions.items()):
        if occasion.place not in state.places:
            ctx.emit(e.OccasionChanged(name))
    for name, item in list(state.items.items()):
        if item.place and item.place not in state.places:
            ctx.emit(e.ItemChanged(name))


def persona_of(character: Character) -> Character:
    """What state keeps of a character. The rest becomes memories, ties and attributes."""
    return replace(
        character,
        memories=(),
        secrets=(),
        relationships={},
        self_views=(),
        needs={},
        attributes={},
        goal_terms={},
        starts_at=None,
        starts_in="",
    )


def join(ctx: EngineContext, character: Character, *, announced: bool) -> Agent:
    state, name = ctx.state, character.name
    returning = name in state.departed
    choices = (character.starts_in, character.home, character.works_at, *state.places)
    place, tile = standing_room(
        ctx, next(p for p in choices if p in state.places), character.starts_at
    )
    levels = needs.starting(ctx, character.needs | character.attributes)
    text = ctx.say("arrives", name=name, place=place) if announced else ""
    rates, names = needs.usual_rates(ctx), tuple(ctx.catalog.needs)
    ctx.emit(
        e.AgentJoined(
            persona_of(character), place, tile, levels, rates, names, agent=name, text=text
        )
    )
    values.start(ctx, of_character(name), character.attributes)
    agent = state.agents[name]
    if not returning:
        _give_a_past(ctx, agent, character)
    return agent


def dismiss(ctx: EngineContext, agent: Agent) -> None:
    release(ctx, agent)
    ctx.withdraw(agent.name)
    for item in list(ctx.state.items.values()):
        if item.holder == agent.name:
            ctx.emit(e.ItemChanged(item.name, Item(item.name, item.description, place=agent.place)))
    ctx.emit(e.AgentLeft(agent=agent.name))


def release(ctx: EngineContext, agent: Agent) -> None:
    """Free an agent of its procedure, its conversation, its activity and its steps."""
    transitions.excuse(ctx, agent)
    conversations.leave(ctx, agent)
    interrupt(ctx, agent)
    drop_steps(ctx, agent)


def standing_room(
    ctx: EngineContext, place: str, tile: Tile | None = None
) -> tuple[str, Tile | None]:
    space = ctx.space
    if space.grid is None or (place in space.away and tile is None):
        return place, None
    spots = space.spots_in(place)
    taken = {other.tile for other in ctx.standing_in(space.place_at(spots[0]))} if spots else set()
    tile = space.grid.nearest_open(
        tile or next((s for s in spots if s not in taken), spots[0] if spots else (0, 0))
    )
    return space.place_at(tile) or place, tile


def schedule(ctx: EngineContext, tick: int, command: str) -> None:
    number = ctx.state.scheduled_count + 1
    ctx.emit(e.ScheduleChanged(number, Scheduled(number, tick, command)))


def give_memories(
    ctx: EngineContext, agent: Agent, memories: Iterable[Backstory], source: str
) -> None:
    for past in memories:
        tick = min(ctx.tick, ctx.clock.tick_at(past.time)) if past.time else ctx.tick
        importance = past.importance or _BACKGROUND_IMPORTANCE
        ctx.remember(
            agent,
            past.type,
            past.text,
            importance,
            source,
            tick=tick,
            place="",
            secret=past.type == "secret",
        )


def _give_a_past(ctx: EngineContext, agent: Agent, character: Character) -> None:
    give_memories(ctx, agent, character.memories, "worldmap")
    for secret in character.secrets:
        text = confided(secret, agent.name)
        ctx.remember(agent, "secret", text, _SECRET_IMPORTANCE, "worldmap", place="", secret=True)
    for other, view in character.relationships.items():
        ctx.emit(e.TieChanged(other, Tie(_ACQUAINTED, view=view, unjudged=True), agent=agent.name))
        text = ctx.say("about", name=other, view=view)
        ctx.remember(
            agent, "background", text, 4, "worldmap", place="", people=(other,), topic="tie"
        )
    for goal in character.goals:
        lifecycle.give(ctx, agent, goal, "worldmap", character.goal_terms.get(goal, GoalTerms()))
    for view in character.self_views:
        ctx.emit(e.SelfRevised(view, agent=agent.name))


def _introduce_households(ctx: EngineContext, agents: Iterable[Agent]) -> None:
    """People under one roof know each other, and so does everyone in a very small world."""
    state = ctx.state
    small = len(state.agents) <= _SMALL_WORLD and bool(state.plan)
    for agent in agents:
        for other in state.agents if small else household_of(state, agent.name).members:
            if other != agent.name and other not in agent.ties:
                ctx.emit(e.TieChanged(other, Tie(_HOUSEMATES, 10), agent=agent.name))

"""Bringing a world's people, things and diary into being, and taking people out again."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec.structs import replace

from agentlife.sim.engine.actions.finish import drop_steps, interrupt
from agentlife.sim.engine.context import Stage
from agentlife.sim.engine.editing.reconcile import settle
from agentlife.sim.engine.procedures import transitions
from agentlife.sim.engine.social import conversations, occasions
from agentlife.sim.engine.systems import needs as body
from agentlife.sim.world import events as e
from agentlife.sim.world.grid import lineage
from agentlife.sim.world.needs import POINT
from agentlife.sim.world.records import Goal, Tie
from agentlife.sim.world.state import Agent, Gathering, Scheduled
from agentlife.worldmaps.model import NEEDS, Backstory, Character, Item, Tile, World

_ACQUAINTED, _HOUSEMATES, _LARGEST_HOUSEHOLD = 50, 40, 8
_BACKGROUND_IMPORTANCE, _SECRET_IMPORTANCE = 5, 9


def populate(stage: Stage, world: World) -> None:
    """Add whatever of a world the state does not have yet."""
    state = stage.state
    newcomers = [character for character in world.characters if character.name not in state.agents]
    for character in newcomers:
        join(stage, character, announced=stage.tick > 0)
    _introduce_households(stage, [state.agents[character.name] for character in newcomers])
    for item in world.items:
        if item.name not in state.items:
            stage.emit(e.ItemChanged(item.name, item))
    for planned in world.occasions:
        start, end = stage.clock.tick_at(planned.start), stage.clock.tick_at(planned.end)
        occasion = Gathering(
            planned.name, planned.host, planned.place, start, end, planned.description
        )
        known = state.occasions.get(planned.name)
        if end > stage.tick and (known is None or (known.phase == "ahead" and known != occasion)):
            occasions.found(stage, occasion, "worldmap")
    due = {(entry.tick, entry.command) for entry in state.schedule.values()}
    for timed in world.events:
        tick = stage.clock.tick_at(timed.at)
        if (tick > stage.tick or tick == stage.tick == 0) and (tick, timed.do) not in due:
            schedule(stage, tick, timed.do)


def rebuild(stage: Stage, world: World) -> None:
    """Take on an edited worldmap, keeping the clock, memories and relationships."""
    state, kept = stage.state, {character.name: character for character in world.characters}
    same = {
        procedure.name
        for procedure in world.procedures
        if state.procedures.get(procedure.name) == procedure
    }
    for run in list(state.running.values()):
        if run.procedure not in same:
            transitions.end(stage, run, stage.words.say("moved.god"))
    for agent in list(state.agents.values()):
        if agent.name not in kept:
            dismiss(stage, agent)
        elif agent.activity and (
            agent.activity.route
            or (
                agent.activity.step.target in state.objects
                and state.objects[agent.activity.step.target] not in world.objects
            )
        ):
            interrupt(stage, agent)
    stage.emit(e.WorldRebuilt(world, text=stage.say("god.rebuilt")))
    for name, agent in state.agents.items():
        if agent.persona != persona_of(kept[name]):
            stage.emit(e.PersonaChanged(persona_of(kept[name]), agent=name))
    for name, occasion in list(state.occasions.items()):
        if occasion.place not in state.places:
            stage.emit(e.OccasionChanged(name))
    for name, item in list(state.items.items()):
        if item.place and item.place not in state.places:
            stage.emit(e.ItemChanged(name))
    settle(stage)
    populate(stage, world)


def persona_of(character: Character) -> Character:
    """What state keeps of a character. The rest becomes memories, ties and needs."""
    return replace(
        character,
        memories=(),
        secrets=(),
        relationships={},
        self_views=(),
        needs={},
        starts_at=None,
        starts_in="",
    )


def join(stage: Stage, character: Character, *, announced: bool) -> Agent:
    state, name = stage.state, character.name
    returning = name in state.departed
    choices = (character.starts_in, character.home, character.works_at, *state.places)
    place, tile = standing_room(
        stage, next(p for p in choices if p in state.places), character.starts_at
    )
    needs = tuple((body.STARTING | character.needs)[need] * POINT for need in NEEDS)
    text = stage.say("arrives", name=name, place=place) if announced else ""
    stage.emit(
        e.AgentJoined(persona_of(character), place, tile, needs, body.AWAKE, agent=name, text=text)
    )
    agent = state.agents[name]
    if not returning:
        _give_a_past(stage, agent, character)
    return agent


def dismiss(stage: Stage, agent: Agent) -> None:
    release(stage, agent)
    stage.withdraw(agent.name)
    for item in list(stage.state.items.values()):
        if item.holder == agent.name:
            stage.emit(
                e.ItemChanged(item.name, Item(item.name, item.description, place=agent.place))
            )
    stage.emit(e.AgentLeft(agent=agent.name))


def release(stage: Stage, agent: Agent) -> None:
    """Free an agent of its procedure, its conversation, its activity and its steps."""
    transitions.excuse(stage, agent)
    conversations.leave(stage, agent)
    interrupt(stage, agent)
    drop_steps(stage, agent)


def standing_room(stage: Stage, place: str, tile: Tile | None = None) -> tuple[str, Tile | None]:
    space = stage.space
    if space.grid is None:
        return place, None
    spots = space.spots_in(place)
    taken = (
        {other.tile for other in stage.standing_in(space.place_at(spots[0]))} if spots else set()
    )
    tile = space.grid.nearest_open(
        tile or next((s for s in spots if s not in taken), spots[0] if spots else (0, 0))
    )
    return space.place_at(tile) or place, tile


def schedule(stage: Stage, tick: int, command: str) -> None:
    number = stage.state.scheduled_count + 1
    stage.emit(e.ScheduleChanged(number, Scheduled(number, tick, command)))


def add_goals(stage: Stage, agent: Agent, texts: Iterable[str]) -> None:
    for text in texts:
        stage.emit(e.GoalChanged(Goal(max(agent.goals, default=0) + 1, text), agent=agent.name))


def give_memories(stage: Stage, agent: Agent, memories: Iterable[Backstory], source: str) -> None:
    for past in memories:
        tick = min(stage.tick, stage.clock.tick_at(past.time)) if past.time else stage.tick
        importance = past.importance or _BACKGROUND_IMPORTANCE
        stage.remember(
            agent,
            past.type,
            past.text,
            importance,
            source,
            tick=tick,
            place="",
            secret=past.type == "secret",
        )


def _give_a_past(stage: Stage, agent: Agent, character: Character) -> None:
    give_memories(stage, agent, character.memories, "worldmap")
    for secret in character.secrets:
        stage.remember(
            agent, "secret", secret, _SECRET_IMPORTANCE, "worldmap", place="", secret=True
        )
    for other, view in character.relationships.items():
        stage.emit(
            e.TieChanged(other, Tie(_ACQUAINTED, view=view, unjudged=True), agent=agent.name)
        )
        text = stage.say("about", name=other, view=view)
        stage.remember(
            agent, "background", text, 4, "worldmap", place="", people=(other,), topic="tie"
        )
    add_goals(stage, agent, character.goals)
    for view in character.self_views:
        stage.emit(e.SelfRevised(view, agent=agent.name))


def _introduce_households(stage: Stage, agents: Iterable[Agent]) -> None:
    """People under one roof know each other, and so does everyone in a very small world."""
    state = stage.state
    small = len(state.agents) <= _LARGEST_HOUSEHOLD // 2 and bool(state.plan)

    def roof(agent: Agent) -> str:
        around = lineage(state.places, agent.persona.home)
        return "*" if small and len(around) < 2 else around[-1] if around else agent.name

    households: dict[str, list[str]] = {}
    for agent in state.agents.values():
        households.setdefault(roof(agent), []).append(agent.name)
    for agent in agents:
        household = households[roof(agent)]
        for other in household if len(household) <= _LARGEST_HOUSEHOLD else ():
            if other != agent.name and other not in agent.ties:
                stage.emit(e.TieChanged(other, Tie(_HOUSEMATES, 10), agent=agent.name))

"""Applies events to state. It copies outcomes and consults no rule, so the past stays the same."""

from collections.abc import Callable, Sequence
from hashlib import blake2b
from typing import Any, TypeVar, get_args, get_type_hints

from msgspec.structs import replace

from agentlife.sim.world import events as e
from agentlife.sim.world.attributes import has
from agentlife.sim.world.clock import Clock
from agentlife.sim.world.needs import Rates
from agentlife.sim.world.records import Habit, Level, Sighting
from agentlife.sim.world.state import Activity, Agent, Conversation, State
from agentlife.worldmaps.model import POINT, World

# Part of the journal format, as is every line below: a change would change past states.
_BOARD_POSTS, _UNDO_DEPTH, _ENDED_GOALS, _THOUGHTS_KEPT = 60, 30, 4, 32

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")
_Handler = Callable[[State, Any], None]
REDUCERS: dict[type, _Handler] = {}


def first_state(created: e.WorldCreated) -> State:
    world = created.world
    clock = Clock(world.start, world.settings.tick_seconds)
    state = State(world.name, world.language, created.seed, clock, world.settings, cut=world.cut)
    _lay_out(state, world)
    return state


def apply(state: State, event: e.Event) -> None:
    state.tick = event.tick
    REDUCERS[type(event)](state, event)


def _on(handler: _Handler) -> _Handler:
    kinds = get_type_hints(handler)["event"]
    REDUCERS.update(dict.fromkeys(get_args(kinds) or [kinds], handler))
    return handler


def _put(table: dict[_Key, _Value], key: _Key, value: _Value | None) -> None:
    if value is None:
        table.pop(key, None)
    else:
        table[key] = value


def _lay_out(state: State, world: World) -> None:
    state.name, state.description = world.name, world.description
    state.settings = replace(world.settings, tick_seconds=state.clock.tick_seconds)
    state.plan, state.locked, state.feeds = world.plan, world.locked, world.feeds
    state.kinds = dict(world.kinds)
    state.places = {place.name: place for place in world.places}
    state.objects = {thing.id: thing for thing in world.objects}
    state.first_beliefs = {t.id: t.state for t in world.objects if t.state != "ok"}
    state.procedures = {procedure.name: procedure for procedure in world.procedures}
    state.uses, state.plugins, state.incidents = world.uses, world.plugins, world.incidents
    state.definitions, state.actions, state.rules = world.attributes, world.actions, world.rules
    state.layout += 1


def _set_rates(state: State, agent: Agent, rates: Rates) -> None:
    agent.needs = replace(agent.needs.at(state.tick, state.clock), rates=rates)


def _stop(state: State, agent: Agent) -> None:
    agent.activity, agent.asleep, agent.display, agent.until = None, False, None, state.tick


def _digest(agent: Agent, *parts: str | int | Sequence[str | tuple[str, int]]) -> None:
    """Only built-in types go in, so that no class name reaches a hash through `repr`."""
    data = repr((agent.memory_digest, *parts)).encode()
    agent.memory_digest = blake2b(data, digest_size=12).hexdigest()


@_on
def _no_change(
    state: State, event: e.WorldCreated | e.GodCommanded | e.Reacted | e.Attempted
) -> None:
    """These only tell of something. The events around them hold its effects."""


@_on
def _world_rebuilt(state: State, event: e.WorldRebuilt) -> None:
    _lay_out(state, event.world)
    state.undo = []  # the edits were to a world that is gone
    for holder, levels in list(state.attributes.items()):
        kept = {name: level for name, level in levels.items() if has(state, holder, name)}
        _put(state.attributes, holder, kept or None)


@_on
def _agent_joined(state: State, event: e.AgentJoined) -> None:
    needs = event.first_needs
    number = len(state.agents) + len(state.departed)
    agent = state.departed.pop(event.agent, None) or Agent(
        event.agent, number, event.persona, event.place, needs
    )
    agent.persona, agent.place, agent.tile = event.persona, event.place, event.tile
    agent.needs = needs
    _stop(state, agent)
    state.agents[event.agent] = agent
    state.layout += 1  # whose home a place is decides who may use it


@_on
def _agent_left(state: State, event: e.AgentLeft) -> None:
    state.departed[event.agent] = state.agents.pop(event.agent)
    state.layout += 1


@_on
def _persona_changed(state: State, event: e.PersonaChanged) -> None:
    state.agents[event.agent].persona = event.persona
    state.layout += 1


@_on
def _player_changed(state: State, event: e.PlayerChanged) -> None:
    state.agents[event.agent].played = event.played


@_on
def _undo_stacked(state: State, event: e.UndoStacked) -> None:
    state.undo = [*state.undo, event.entry][-_UNDO_DEPTH:] if event.entry else state.undo[:-1]


@_on
def _schedule_changed(state: State, event: e.ScheduleChanged) -> None:
    _put(state.schedule, event.id, event.entry)
    state.scheduled_count = max(state.scheduled_count, event.id)


@_on
def _object_changed(state: State, event: e.ObjectChanged) -> None:
    new, old = event.thing, state.objects.get(event.thing.id)
    state.objects[new.id] = new
    if old is None:
        state.first_beliefs[new.id] = "unknown"
    if old is None or "removed" in (old.state, new.state) or old.state == new.state:
        state.layout += 1


@_on
def _terrain_changed(state: State, event: e.TerrainChanged) -> None:
    rows = {y: list(state.plan[y]) for y in {y for _, y, _ in event.tiles}}
    for x, y, glyph in event.tiles:
        rows[y][x] = glyph
    state.plan = tuple("".join(rows[y]) if y in rows else row for y, row in enumerate(state.plan))
    state.locked = event.locked
    state.layout += 1


@_on
def _place_changed(state: State, event: e.PlaceChanged) -> None:
    _put(state.places, event.name, event.place)
    state.layout += 1


@_on
def _plan_resized(state: State, event: e.PlanResized) -> None:
    rows = (*state.plan, *[""] * event.height)[: event.height]
    state.plan = tuple(row[: event.width].ljust(event.width) for row in rows)
    state.layout += 1


@_on
def _utilities_changed(state: State, event: e.UtilitiesChanged) -> None:
    state.cut = event.cut


@_on
def _item_changed(state: State, event: e.ItemChanged) -> None:
    _put(state.items, event.name, event.item)


@_on
def _sources_changed(state: State, event: e.SourcesChanged) -> None:
    state.unavailable = dict(event.unavailable)


@_on
def _asked(state: State, event: e.Asked) -> None:
    state.questions[event.ask.id] = event.ask
    if agent := state.agents.get(event.ask.agent):
        agent.question_count += 1
        if event.ask.kind == "reflect":
            agent.unreflected = 0


@_on
def _answered(state: State, event: e.Answered | e.Withdrawn) -> None:
    del state.questions[event.question]


@_on
def _thought(state: State, event: e.Thought) -> None:
    agent = state.agents[event.agent]
    agent.thought, agent.thought_mind = event.thought, event.mind


@_on
def _alerted(state: State, event: e.Alerted) -> None:
    state.agents[event.agent].pending = event.trigger


@_on
def _planned(state: State, event: e.Planned) -> None:
    agent = state.agents[event.agent]
    if event.until:
        agent.yesterday, agent.planned_until = agent.blocks, event.until
    agent.blocks = event.blocks


@_on
def _block_split(state: State, event: e.BlockSplit) -> None:
    agent = state.agents[event.agent]
    agent.blocks = tuple(
        replace(block, hours=event.hours, outline=event.outline)
        if block.start == event.start
        else block
        for block in agent.blocks
    )


@_on
def _steps_set(state: State, event: e.StepsSet) -> None:
    agent = state.agents[event.agent]
    agent.steps = [*event.steps, *agent.steps[len(agent.steps) - event.keep :]]
    agent.steps_until = event.until


@_on
def _goal_changed(state: State, event: e.GoalChanged) -> None:
    goals = state.agents[event.agent].goals
    goals[event.goal.id] = event.goal
    for ended in [goal.id for goal in goals.values() if goal.status != "open"][:-_ENDED_GOALS]:
        del goals[ended]


@_on
def _remembered(state: State, event: e.Remembered) -> None:
    agent, memory = state.agents[event.agent], event.memory
    agent.memory_count += 1
    _digest(agent, memory.text, memory.importance)
    if memory.type != "reflection" and "worldmap" not in memory.sources:
        agent.unreflected += memory.importance
    if memory.topic.startswith("saw:"):
        agent.seen[memory.people[0]] = event.tick, memory.topic


@_on
def _memories_rated(state: State, event: e.MemoriesRated) -> None:
    _digest(state.agents[event.agent], sorted(event.ratings.items()))


@_on
def _memory_erased(state: State, event: e.MemoryErased) -> None:
    agent = state.agents[event.agent]
    _digest(agent, event.memory, event.erased)
    if event.erased:
        agent.occasions = {n: r for n, r in agent.occasions.items() if r.memory != event.memory}


@_on
def _working_memory_set(state: State, event: e.WorkingMemorySet) -> None:
    state.agents[event.agent].working_memory = event.summary
    state.agents[event.agent].noted = event.as_of


@_on
def _reflected(state: State, event: e.Reflected) -> None:
    agent = state.agents[event.agent]
    agent.preferences = dict(event.preferences)
    agent.reflections += 1


@_on
def _self_revised(state: State, event: e.SelfRevised) -> None:
    state.agents[event.agent].self_view = event.self_view


@_on
def _noticed(state: State, event: e.Noticed) -> None:
    _put(state.agents[event.agent].out_of_use, event.object, event.tick if event.dated else None)
    as_at_first = event.belief == state.first_beliefs.get(event.object, "ok")
    _put(
        state.agents[event.agent].known_objects, event.object, None if as_at_first else event.belief
    )


@_on
def _cooldown_set(state: State, event: e.CooldownSet) -> None:
    agent = state.agents[event.agent]
    holds = {**agent.cooldowns, event.key: event.until}
    agent.cooldowns = {key: until for key, until in holds.items() if until > event.tick}


@_on
def _surprised(state: State, event: e.Surprised) -> None:
    state.agents[event.agent].surprised = event.tick


@_on
def _set_out(state: State, event: e.SetOut) -> None:
    agent = state.agents[event.agent]
    step = replace(event.step or agent.steps.pop(0), target=event.target, place=event.place)
    agent.activity_count += 1
    name = f"{agent.name}!{agent.activity_count}"
    agent.activity = Activity(name, step, "walking", event.tick, event.route)
    agent.until = event.tick + len(event.route)
    if step.thought:
        agent.thought, agent.thought_mind = step.thought, step.mind


@_on
def _moved(state: State, event: e.Moved) -> None:
    agent = state.agents[event.agent]
    agent.place, agent.tile = event.place, event.tile
    if agent.activity and agent.activity.phase == "walking":
        agent.activity.route, agent.activity.since = event.route, event.tick
        agent.until = event.tick + len(event.route)


@_on
def _waited(state: State, event: e.Waited) -> None:
    agent = state.agents[event.agent]
    agent.until = event.until
    if event.queued and agent.activity:
        agent.activity.phase = "waiting"
        agent.activity.tries += 1


@_on
def _action_started(state: State, event: e.ActionStarted) -> None:
    agent = state.agents[event.agent]
    if activity := agent.activity:
        activity.phase, activity.since = "doing", event.tick
        activity.step = replace(activity.step, doing=event.doing)
        if activity.step.thought_key:
            agent.thought_keys = (*agent.thought_keys, activity.step.thought_key)[-_THOUGHTS_KEPT:]
    agent.until, agent.asleep = event.until, event.asleep
    _set_rates(state, agent, event.rates)


@_on
def _action_finished(state: State, event: e.ActionFinished) -> None:
    agent = state.agents[event.agent]
    count = agent.habits[event.action].count if event.action in agent.habits else 0
    agent.habits[event.action] = Habit(count + 1, event.tick)
    _stop(state, agent)
    _set_rates(state, agent, event.rates)


@_on
def _action_failed(state: State, event: e.ActionFailed) -> None:
    _stop(state, state.agents[event.agent])
    _set_rates(state, state.agents[event.agent], event.rates)


@_on
def _abandoned(state: State, event: e.Abandoned) -> None:
    _stop(state, state.agents[event.agent])


@_on
def _needs_set(state: State, event: e.NeedsSet) -> None:
    agent = state.agents[event.agent]
    agent.needs = agent.needs.with_values(event.values, event.tick, state.clock)


@_on
def _needs_redefined(state: State, event: e.NeedsRedefined) -> None:
    state.agents[event.agent].needs = event.needs


@_on
def _attributes_set(state: State, event: e.AttributesSet) -> None:
    levels = state.attributes.setdefault(event.holder, {})
    for name, value in event.values.items():
        exact = value * POINT + event.fractions.get(name, 0)
        levels[name] = Level(exact, event.rates.get(name, 0), event.tick)


@_on
def _attributes_seen(state: State, event: e.AttributesSeen) -> None:
    state.agents[event.agent].sightings[event.object] = Sighting(event.tick, event.values)


@_on
def _rule_fired(state: State, event: e.RuleFired | e.RuleReset) -> None:
    latched = isinstance(event, e.RuleFired) and event.latched
    _put(state.latched, f"{event.rule}|{event.holder}", latched or None)


@_on
def _pending_changed(state: State, event: e.PendingChanged) -> None:
    _put(state.pending, event.id, event.entry)


@_on
def _rules_paused(state: State, event: e.RulesPaused) -> None:
    state.paused_rules.update(dict.fromkeys(event.rules, event.until))


@_on
def _storyteller_set(state: State, event: e.StorytellerSet) -> None:
    state.settings = replace(state.settings, storyteller=event.pace)


@_on
def _incident_planned(state: State, event: e.IncidentPlanned) -> None:
    _put(state.upcoming, event.id, event.entry)
    if event.fresh and event.entry:
        state.told[event.entry.incident], state.quiet_since = event.entry.tick, event.tick


@_on
def _incident_barred(state: State, event: e.IncidentBarred) -> None:
    _put(state.barred, event.name, event.barred or None)


@_on
def _incident_happened(state: State, event: e.IncidentHappened | e.ChoiceMade) -> None:
    state.quiet_since = event.tick


@_on
def _profile_read(state: State, event: e.ProfileRead) -> None:
    state.agents[event.agent].profile = event.profile
    state.layout += 1  # it decides where someone goes, and what they may use


@_on
def _felt(state: State, event: e.Felt) -> None:
    agent = state.agents[event.agent]
    feelings = {**agent.feelings, event.feeling.key: event.feeling}
    agent.feelings = {key: each for key, each in feelings.items() if each.until > event.tick}


@_on
def _mood_turned(state: State, event: e.MoodTurned) -> None:
    state.agents[event.agent].low = event.low


@_on
def _absence_changed(state: State, event: e.AbsenceChanged) -> None:
    _put(state.agents[event.agent].missing, event.other, event.absence)


@_on
def _wish_weighed(state: State, event: e.WishWeighed) -> None:
    agent = state.agents[event.agent]
    others = (wish for wish in agent.wishes if replace(wish, until=event.wish.until) != event.wish)
    agent.wishes = tuple(wish for wish in (*others, event.wish) if wish.until > event.tick)


@_on
def _game_won(state: State, event: e.GameWon) -> None:
    for loser in event.losers:
        wins = state.agents[event.agent].wins.setdefault(loser, {})
        wins[event.action] = wins.get(event.action, 0) + 1


@_on
def _claim_changed(state: State, event: e.ClaimChanged) -> None:
    _put(state.claims, event.id, event.claim)


@_on
def _belief_changed(state: State, event: e.BeliefChanged) -> None:
    _put(state.agents[event.agent].beliefs, event.claim, event.belief)


@_on
def _told_of(state: State, event: e.LieCaught | e.QuarrelChanged) -> None:
    """Their effects are the events around them."""


@_on
def _promise_changed(state: State, event: e.PromiseChanged) -> None:
    _put(state.promises, event.id, event.promise)


@_on
def _tool_used(state: State, event: e.ToolUsed) -> None:
    agent = state.agents[event.agent]
    agent.notes = {key: value for key, value in (agent.notes | event.notes).items() if value}
    agent.display = event.display or agent.display
    if event.marks:
        _digest(agent, event.marks)


@_on
def _posted(state: State, event: e.Posted) -> None:
    state.board = [*state.board, event.post][-_BOARD_POSTS:]


@_on
def _conversation_changed(state: State, event: e.ConversationChanged) -> None:
    talk = state.conversations.setdefault(
        event.id,
        Conversation(event.id, event.place, [], event.tick, [], event.deliberate, event.procedure),
    )
    for name in talk.members:
        state.agents[name].conversation = ""
    talk.members = list(event.members)
    for name in talk.members:
        state.agents[name].conversation = event.id
    if not event.members:
        del state.conversations[event.id]


@_on
def _said(state: State, event: e.Said) -> None:
    state.conversations[event.conversation].lines.append(event.line)


@_on
def _tie_changed(state: State, event: e.TieChanged) -> None:
    state.agents[event.agent].ties[event.other] = event.tie


@_on
def _occasion_changed(state: State, event: e.OccasionChanged) -> None:
    _put(state.occasions, event.name, event.occasion)


@_on
def _rsvp_changed(state: State, event: e.RsvpChanged) -> None:
    _put(state.agents[event.agent].occasions, event.occasion, event.rsvp)


@_on
def _invented_name_changed(state: State, event: e.InventedNameChanged) -> None:
    _put(state.invented_names, event.name, event.rumour)


@_on
def _procedure_moved(state: State, event: e.ProcedureMoved) -> None:
    for name in state.running[event.id].cast if event.id in state.running else ():
        (state.agents.get(name) or state.departed[name]).duty = ""
    _put(state.running, event.id, event.run)
    for name in event.run.cast if event.run else ():
        state.agents[name].duty = event.id


@_on
def _procedure_progressed(state: State, event: e.ProcedureProgressed) -> None:
    state.running[event.run.id] = event.run


@_on
def _procedure_primed(state: State, event: e.ProcedurePrimed) -> None:
    state.primed[event.procedure] = event.holds

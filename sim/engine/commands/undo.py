"""Undo: each edit keeps the events that take it back. What people saw meanwhile stays seen."""

from msgspec.structs import replace

from agentlife.sim.engine.commands.parser import CommandArgs, CommandPlan, CommandRefused
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.editing import population
from agentlife.sim.engine.questions import apply_reading
from agentlife.sim.engine.rules import values
from agentlife.sim.engine.systems.needs import usual_rates
from agentlife.sim.engine.whispers import outcomes as whispers
from agentlife.sim.world import attributes
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Goal
from agentlife.sim.world.state import State

# What people thought, saw and did meanwhile stays, as does the record of the command itself.
_STAYS = (
    e.WorldCreated, e.WorldRebuilt, e.PlayerChanged, e.GodCommanded, e.UndoStacked,
    e.SourcesChanged, e.Asked, e.Answered, e.Withdrawn, e.Thought, e.Reacted, e.Alerted, e.Planned,
    e.BlockSplit, e.StepsSet, e.GoalChanged, e.Remembered, e.MemoriesRated, e.WorkingMemorySet,
    e.Reflected, e.SelfRevised, e.Noticed, e.CooldownSet, e.SetOut, e.Waited, e.ActionStarted,
    e.ActionFinished, e.ActionFailed, e.Abandoned, e.ToolUsed, e.Posted, e.Attempted,
    e.ConversationChanged, e.Said, e.TieChanged, e.RsvpChanged, e.ProcedureMoved,
    e.ProcedureProgressed, e.ProcedurePrimed, e.NeedsRedefined, e.AttributesSeen, e.RuleFired,
    e.RuleReset, e.RulesPaused, e.Felt, e.LieCaught, e.PromiseChanged, e.QuarrelChanged,
    e.IncidentHappened, e.ChoiceMade, e.Surprised,
    e.MoodTurned, e.AbsenceChanged, e.GameWon, e.WishWeighed,
)  # fmt: skip


def inverse(state: State, event: e.Event) -> list[e.Event]:
    """The events that take back `event`, which is about to be applied."""
    name = event.agent
    match event:
        case e.ObjectChanged(thing=thing):
            return [e.ObjectChanged(state.objects.get(thing.id) or replace(thing, state="removed"))]
        case e.TerrainChanged(tiles=tiles):
            return [
                e.TerrainChanged(tuple((x, y, state.plan[y][x]) for x, y, _ in tiles), state.locked)
            ]
        case e.PlaceChanged(name=place):
            return [e.PlaceChanged(place, state.places.get(place))]
        case e.PlanResized():
            return [e.PlanResized(len(state.plan[0]), len(state.plan))]
        case e.UtilitiesChanged():
            return [e.UtilitiesChanged(state.cut)]
        case e.PersonaChanged():
            return [e.PersonaChanged(state.agents[name].persona, agent=name)]
        case e.NeedsSet():
            now = state.agents[name].needs.exact(state.tick, state.clock)
            return [e.NeedsSet({need: now[need] for need in event.values}, agent=name)]
        case e.GoalChanged(goal=goal) if goal.status != "open" or not goal.minutes:
            before = state.agents[name].goals.get(goal.id) or Goal(
                goal.id, goal.text, status="dropped"
            )
            return [e.GoalChanged(before, agent=name)]
        case e.Remembered(memory=memory) if "god" in memory.sources:
            return [e.MemoryErased(memory.id, agent=name)]
        case e.MemoryErased(memory=memory):
            known = state.agents[name].occasions.items()
            rsvps = [
                e.RsvpChanged(o, rsvp, agent=name) for o, rsvp in known if rsvp.memory == memory
            ]
            return [*rsvps, e.MemoryErased(memory, False, agent=name)]
        case e.Moved():
            return [e.Moved(state.agents[name].place, state.agents[name].tile, agent=name)]
        case e.AgentJoined():
            return [e.AgentLeft(agent=name)]
        case e.AgentLeft():
            agent = state.agents[name]
            had = agent.needs.at(state.tick, state.clock)
            return [
                e.AgentJoined(
                    agent.persona, agent.place, agent.tile, had.values, (), had.names, agent=name
                )
            ]
        case e.AttributesSet(holder=holder, changes=changes):
            old = attributes.values(state, holder)
            return [e.AttributesSet(holder, {n: old[n] for n in changes})] if changes else []
        case e.PendingChanged(id=key):
            return [e.PendingChanged(key, event.cause, state.pending.get(key))]
        case e.StorytellerSet():
            return [e.StorytellerSet(state.settings.storyteller)]
        case e.IncidentPlanned(id=key):
            return [e.IncidentPlanned(key, state.upcoming.get(key))]
        case e.IncidentBarred(name=incident):
            return [e.IncidentBarred(incident, incident in state.barred)]
        case e.ProfileRead():
            return [e.ProfileRead(state.agents[name].profile, agent=name)]
        case e.ClaimChanged(id=claim):
            return [e.ClaimChanged(claim, state.claims.get(claim))]
        case e.BeliefChanged(claim=claim):
            held = state.agents[name].beliefs.get(claim)
            return [e.BeliefChanged(claim, held, event.now, event.was, agent=name)]
        case e.ItemChanged(name=item):
            return [e.ItemChanged(item, state.items.get(item))]
        case e.OccasionChanged(name=occasion):
            return [e.OccasionChanged(occasion, state.occasions.get(occasion))]
        case e.InventedNameChanged(name=rumour):
            return [e.InventedNameChanged(rumour, state.invented_names.get(rumour))]
        case e.ScheduleChanged(id=number):
            return [e.ScheduleChanged(number, state.schedule.get(number))]
    if type(event) not in _STAYS:
        raise TypeError(f"undo does not know the event {event.kind}")
    return []


def undo(order: CommandArgs) -> CommandPlan:
    ctx, state = order.ctx, order.state
    if not state.undo:
        raise CommandRefused("There is nothing to undo.")
    last = state.undo[-1]

    def act() -> None:
        ctx.emit(e.UndoStacked())
        for stored in last.events:
            _take_back(ctx, e.decode_event(stored))

    return CommandPlan(ctx.say("god.undo", command=last.command), act, undoable=False)


def _take_back(ctx: EngineContext, event: e.Event) -> None:
    state, agent = ctx.state, ctx.state.agents.get(event.agent)
    if isinstance(event, e.AgentJoined):
        if agent is None:
            ctx.emit(replace(event, rates=usual_rates(ctx)))
    elif isinstance(event, e.AttributesSet):
        values.assign(ctx, event.holder, event.values, "god")
    elif isinstance(event, e.PlaceChanged):
        ctx.emit(event)
        population.clear_lost_places(ctx)
    elif isinstance(event, e.AgentLeft):
        if agent and len(state.agents) > 1:
            population.dismiss(ctx, agent)
    elif (
        isinstance(event, e.ItemChanged)
        and event.item
        and event.item.holder not in ("", *state.agents)
    ):
        return
    elif agent or not event.agent:
        if agent and isinstance(event, e.Moved):
            population.release(ctx, agent)
        ctx.emit(event)
        if agent and isinstance(event, e.PersonaChanged):
            apply_reading.ask(ctx, agent)
        if agent and isinstance(event, e.MemoryErased):
            whispers.take_back(ctx, agent, event.memory)

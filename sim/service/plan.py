from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from agentlife.sim.protocol.plan import Change, Day, PlannedStep, ShowPlan
from agentlife.sim.runs.names import agent_named
from agentlife.sim.service.context import Context
from agentlife.sim.world import events as e
from agentlife.sim.world.clock import MINUTES_A_DAY, Clock
from agentlife.sim.world.records import Block, Step
from agentlife.sim.world.state import Agent, State

_KINDS = (
    e.Planned,
    e.StepsSet,
    e.Reacted,
    e.Asked,
    e.Answered,
    e.ActionStarted,
    e.ActionFinished,
    e.ActionFailed,
)
_USUAL_MINUTES = 10

Events = Sequence[tuple[int, e.Event]]


def show_plan(context: Context, request: ShowPlan) -> Day:
    state, journal = context.state, context.run.journal
    agent = state.agents[agent_named(state, request.agent)]
    oldest, planned = state.tick - state.clock.ticks(2 * MINUTES_A_DAY), 0
    today = []
    for seq, event in journal.events_before(journal.seq_at(state.tick) + 1, _KINDS, agent.name):
        if event.tick < oldest:
            break
        today.append((seq, event))
        if isinstance(event, e.Planned) and event.until:
            planned = seq
            break
    today.reverse()
    known = ((state.occasions.get(name), rsvp.stance) for name, rsvp in agent.occasions.items())
    return Day(
        state.tick,
        planned,
        agent.blocks,
        (*_done(today, state.clock), *_to_come(state, agent, today)),
        tuple(_changes(today)),
        tuple(agent.goals.values()),
        tuple((each, stance) for each, stance in known if each and each.phase != "over"),
    )


def _done(today: Events, clock: Clock) -> Iterator[PlannedStep]:
    begun = None
    for seq, event in today:
        if isinstance(event, e.ActionStarted):
            begun = PlannedStep(event.tick, event.doing, "done", place=event.place, seq=seq)
        elif isinstance(event, e.ActionFinished) and begun:
            yield replace(begun, minutes=clock.minutes(event.tick - begun.tick))
            begun = None
        elif isinstance(event, e.ActionFailed):
            yield PlannedStep(event.tick, event.text or event.reason, "failed", seq=seq)
            begun = None


def _to_come(state: State, agent: Agent, today: Events) -> Iterator[PlannedStep]:
    clock, tick = state.clock, max(state.tick, agent.until)
    if activity := agent.activity:
        step, under_way = activity.step, activity.phase == "doing"
        starts = [seq for seq, event in today if isinstance(event, e.ActionStarted)]
        minutes = clock.minutes(agent.until - activity.since) if under_way else step.minutes
        seq = starts[-1] if under_way and starts else 0
        yield PlannedStep(activity.since, _doing(step), "now", minutes, step.place, seq)
        tick += 0 if under_way else clock.ticks(step.minutes or _USUAL_MINUTES)
    for step in agent.steps:
        yield PlannedStep(tick, _doing(step), "ahead", step.minutes, step.place)
        tick += clock.ticks(step.minutes or _USUAL_MINUTES)


def _changes(today: Events) -> list[Change]:
    """One for each answer that revised the blocks, or that put other steps first."""
    changes: dict[str, Change] = {}
    asked = {x.ask.id: x.ask for _, x in today if isinstance(x, e.Asked)}
    thoughts = {x.question: x.thought for _, x in today if isinstance(x, e.Answered)}
    blocks: tuple[Block, ...] = ()

    def change(question: str, seq: int, tick: int) -> Change:
        trigger = asked[question].trigger if question in asked else None
        return changes.get(question) or Change(seq, tick, trigger, thoughts.get(question, ""))

    for seq, event in today:
        if isinstance(event, e.Planned):
            if not event.until:
                changes[event.question] = replace(
                    change(event.question, seq, event.tick),
                    dropped=_missing(blocks, event.blocks, event.tick),
                    added=_missing(event.blocks, blocks, event.tick),
                )
            blocks = event.blocks
        elif isinstance(event, e.Reacted) and event.changed:
            changes[event.question] = change(event.question, seq, event.tick)
        elif isinstance(event, e.StepsSet) and event.steps:
            question = event.steps[0].question
            if question in changes and changes[question].tick == event.tick:
                instead = tuple(map(_doing, event.steps))
                changes[question] = replace(changes[question], instead=instead)
    return list(changes.values())


def _missing(blocks: Sequence[Block], others: Sequence[Block], tick: int) -> tuple[Block, ...]:
    kept = {(block.start, block.what) for block in others}
    return tuple(b for b in blocks if b.end > tick and (b.start, b.what) not in kept)


def _doing(step: Step) -> str:
    return step.doing or step.action.replace("_", " ")

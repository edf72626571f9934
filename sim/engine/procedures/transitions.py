"""Procedures: a graph of states that says who acts, with what, and when to move on."""

from collections.abc import Sequence

from msgspec.structs import replace

from agentlife.sim.engine.actions.finish import drop_steps, interrupt
from agentlife.sim.engine.actions.start import set_out
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.procedures import ballots
from agentlife.sim.engine.procedures.queries import (
    active,
    allowed_options,
    holds,
    judged,
    state_of,
    states_of,
)
from agentlife.sim.engine.questions.answers import Direction, Line
from agentlife.sim.engine.social import conversations
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Ask, Step, Trigger
from agentlife.sim.world.state import Agent, ProcedureRun
from agentlife.worldmaps.model import Condition, Procedure, ProcedureState
from agentlife.worldmaps.parse.procedures import state_problems

_GATHERING_MINUTES, _JUDGING_MINUTES, _MOST_MOVES, _MOST_ADDED_STATES = 40, 10, 100, 3


def start(ctx: EngineContext, procedure: Procedure, reason: str, only: str = "") -> None:
    agents = ctx.state.agents
    cast = {
        name: role
        for role, names in procedure.roles.items()
        for name in names
        if name in agents and only in ("", name) and not (procedure.each and agents[name].duty)
        if holds(ctx, Condition(holds=procedure.who), None, [name])
    }
    for group in [{name: role} for name, role in cast.items()] if procedure.each else [cast]:
        for name in group:
            excuse(ctx, agents[name])
            conversations.leave(ctx, agents[name])
            interrupt(ctx, agents[name])
            drop_steps(ctx, agents[name])
        if group:
            name = f"{procedure.name}@{ctx.tick}" + (
                f"/{next(iter(group))}" if procedure.each else ""
            )
            run = ProcedureRun(name, procedure.name, group, "", ctx.tick)
            _enter(ctx, run, procedure.states[0].name, reason)


def start_on_waking(ctx: EngineContext, agent: Agent) -> None:
    for procedure in ctx.state.procedures.values():
        if procedure.starts_on_waking:
            start(ctx, procedure, ctx.words.say("moved.waking"), only=agent.name)


def end(ctx: EngineContext, run: ProcedureRun, reason: str) -> None:
    _withdraw(ctx, run)
    if run.id in ctx.state.conversations:
        conversations.close(ctx, ctx.state.conversations[run.id])
    alone = _alone(ctx, run)
    text = "" if alone else ctx.say("procedure.ends", thing=run.procedure, reason=reason)
    ctx.emit(e.ProcedureMoved(run.id, run.procedure, "", reason=reason, agent=alone, text=text))


def excuse(ctx: EngineContext, agent: Agent) -> None:
    """Take an agent out of the procedure that it is in."""
    run = ctx.state.running.get(agent.duty)
    if run is None:
        return
    cast = {name: role for name, role in run.cast.items() if name != agent.name}
    if not cast:
        end(ctx, run, ctx.words.say("moved.nobody"))
        return
    conversations.leave(ctx, agent)
    ctx.emit(e.ProcedureMoved(run.id, run.procedure, run.state, replace(run, cast=cast)))


def keep_time(ctx: EngineContext) -> None:
    state = ctx.state
    for procedure in state.procedures.values():
        reason = _cause_to_start(ctx, procedure)
        if reason and all(run.procedure != procedure.name for run in state.running.values()):
            start(ctx, procedure, reason)
    for name in list(state.running):
        run = state.running.get(name)
        if run and not _open_questions(ctx, run):
            _advance(ctx, run)


def directs(ctx: EngineContext, agent: Agent) -> bool:
    """Give an idle member its next thing to do. False if the procedure has nothing for it."""
    run = ctx.state.running[agent.duty]
    state = state_of(ctx, run)
    if "talk" in state.actions:
        place = _venue(ctx, run)
        if not ctx.space.within(agent.place, place) and ctx.space.reaches(
            agent.tile, ctx.space.spots_in(place)
        ):
            doing = ctx.words.say("procedure.waiting", thing=ctx.the(run.procedure))
            thought = ctx.say("procedure.summoned", run.since + agent.number, thing=run.procedure)
            set_out(
                ctx,
                agent,
                Step("go", minutes=5, doing=doing, thought=thought),
                "",
                place,
                planned=False,
            )
        return True
    if state.ballot:  # those with no vote wait for the count too
        return True
    if agent.name not in active(ctx, run) or agent.steps:
        return False
    if allowed_options(ctx, agent):
        trigger = agent.pending or Trigger("idle")
        if agent.pending:
            ctx.emit(e.Alerted(agent=agent.name))
        ctx.ask(agent, "choose", trigger=trigger, about=run.id)
    return True


def note_action(ctx: EngineContext, agent: Agent, action: str) -> None:
    run = ctx.state.running.get(agent.duty)
    if run and action != "talk" and action in state_of(ctx, run).actions:
        run = replace(run, turns=run.turns + 1, done=(*run.done, (agent.name, action)))
        ctx.emit(e.ProcedureProgressed(run))
        if not _open_questions(ctx, run):
            _advance(ctx, run)


def take_turn(ctx: EngineContext, agent: Agent, ask: Ask, line: Line) -> None:
    conversations.speak(ctx, agent, ctx.state.conversations[ask.about], line, ask.id)
    run = ctx.state.running[ask.about]
    done = (*run.done, (agent.name, "talk"))
    ctx.emit(
        e.ProcedureProgressed(replace(run, turns=run.turns + 1, last_actor=agent.name, done=done))
    )


def take_direction(ctx: EngineContext, ask: Ask, direction: Direction) -> None:
    run = ctx.state.running[ask.about]
    procedure = ctx.state.procedures[run.procedure]
    verdict = next((t for t in judged(ctx, run) if t.to == direction.move_to), None)
    new = direction.new_state
    if verdict:
        key = "moved.judged" if direction.fluent else "moved.default"
        _enter(ctx, run, verdict.to, ctx.words.say(key, condition=verdict.judge))
    elif (
        new
        and may_add_state(ctx, run)
        and not state_problems(replace(procedure, states=states_of(ctx, run)), new)
    ):
        _enter(ctx, replace(run, added=(*run.added, new)), new.name, ctx.words.say("moved.added"))
    elif "talk" in state_of(ctx, run).actions:
        _call_on(ctx, run, direction.actor)


def may_add_state(ctx: EngineContext, run: ProcedureRun) -> bool:
    allowed = ctx.state.procedures[run.procedure].may_add_states
    return allowed and run.turns > 0 and len(run.added) < _MOST_ADDED_STATES


def speakers(ctx: EngineContext, run: ProcedureRun) -> list[str]:
    """Those who may speak next: nobody twice running, unless alone."""
    present = ctx.state.conversations[run.id].members if run.id in ctx.state.conversations else []
    names = [name for name in active(ctx, run) if name in present]
    return [name for name in names if name != run.last_actor] or names


def _cause_to_start(ctx: EngineContext, procedure: Procedure) -> str:
    clock = ctx.clock
    timed = procedure.starts_at and max(1, clock.tick_at(procedure.starts_at)) == ctx.tick
    daily = (
        procedure.starts_daily is not None
        and max(1, clock.next_at(procedure.starts_daily, ctx.tick - (ctx.tick == 1))) == ctx.tick
    )
    if (timed and procedure.starts_at and procedure.starts_at >= clock.start) or daily:
        return ctx.words.say("moved.time", time=clock.hhmm(ctx.tick))
    if procedure.starts_when is None:
        return ""
    members = [
        name for names in procedure.roles.values() for name in names if name in ctx.state.agents
    ]
    now = holds(ctx, procedure.starts_when, None, members)
    # Nobody is got out of bed for it: the procedure waits until all are up.
    if now == ctx.state.primed.get(procedure.name, False) or (
        now and any(ctx.state.agents[name].asleep for name in members)
    ):
        return ""
    ctx.emit(e.ProcedurePrimed(procedure.name, now))
    return _in_words(ctx, procedure.starts_when) if now else ""


def _advance(ctx: EngineContext, run: ProcedureRun) -> None:
    state, members = state_of(ctx, run), active(ctx, run)
    spoken = "talk" in state.actions
    if spoken and run.id not in ctx.state.conversations:
        _gather(ctx, run)
        return
    minutes = ctx.clock.minutes(ctx.tick - run.since)
    if state.ballot:
        if minutes < state.max_minutes and ballots.call(ctx, run):
            return
        ballots.count(ctx, run, state.ballot)
    for way in state.transitions:
        begun = run.turns > 0 or state.ballot or way.when != Condition()
        if not way.judge and begun and holds(ctx, way.when, run, members):
            _enter(ctx, run, way.to, _in_words(ctx, way.when))
            return
    if state.ballot:
        end(ctx, run, ctx.words.say("moved.finished"))
    elif run.turns >= state.max_turns or minutes >= state.max_minutes:
        _move_past(ctx, run, state, ctx.words.say("moved.limit"))
    elif _nothing_left(ctx, run, state, members):
        _move_past(ctx, run, state, ctx.words.say("moved.finished"))
    elif spoken:
        controlled = state.next_actor == "controller" and len(speakers(ctx, run)) > 1
        if controlled or judged(ctx, run):
            ctx.ask_as(f"{run.id}?{ctx.tick}", "", "direct", about=run.id)
        else:
            _call_on(ctx, run, "")
    elif judged(ctx, run) and (ctx.tick - run.since) % ctx.clock.ticks(_JUDGING_MINUTES) == 0:
        ctx.ask_as(f"{run.id}?{ctx.tick}", "", "direct", about=run.id)


def _nothing_left(
    ctx: EngineContext, run: ProcedureRun, state: ProcedureState, members: Sequence[str]
) -> bool:
    if "talk" in state.actions:
        return not speakers(ctx, run)
    if not state.transitions and set(members) <= {name for name, _ in run.done}:
        return True
    agents = [ctx.state.agents[name] for name in members]
    return not any(agent.activity or agent.steps or allowed_options(ctx, agent) for agent in agents)


def _move_past(ctx: EngineContext, run: ProcedureRun, state: ProcedureState, reason: str) -> None:
    if state.transitions:
        _enter(ctx, run, state.transitions[0].to, reason)
    else:
        end(ctx, run, ctx.words.say("moved.finished"))


def _enter(ctx: EngineContext, run: ProcedureRun, name: str, reason: str) -> None:
    if run.moves >= _MOST_MOVES:
        end(ctx, run, ctx.words.say("moved.limit"))
        return
    _withdraw(ctx, run)
    run = replace(
        run,
        state=name,
        since=ctx.tick,
        reason=reason,
        previous=run.state,
        turns=0,
        moves=run.moves + 1,
        done=(),
    )
    alone = _alone(ctx, run)
    key = (
        "procedure.moves"
        if run.previous
        else "procedure.starts_alone"
        if alone
        else "procedure.starts"
    )
    text = ctx.say(
        key, thing=run.procedure, state=name.replace("_", " "), reason=reason, name=alone
    )
    ctx.emit(
        e.ProcedureMoved(
            run.id,
            run.procedure,
            name,
            run,
            agent=alone,
            text="" if alone and run.previous else text,
        )
    )
    meeting = ctx.state.conversations.get(run.id)
    if meeting and ("talk" not in state_of(ctx, run).actions or meeting.place != _venue(ctx, run)):
        conversations.close(ctx, meeting)


def _gather(ctx: EngineContext, run: ProcedureRun) -> None:
    """Open the conversation once all have come, or the rest have been waited for long enough."""
    place, agents = _venue(ctx, run), ctx.state.agents
    there = {a.name for room in ctx.space.family(place) for a in ctx.standing_in(room)}
    present = tuple(name for name in run.cast if name in there)
    if (
        len(present) < len(run.cast)
        and ctx.clock.minutes(ctx.tick - run.since) < _GATHERING_MINUTES
    ):
        return
    if not present:
        end(ctx, run, ctx.words.say("moved.nobody"))
        return
    for name in run.cast:
        if name in present:
            conversations.leave(ctx, agents[name])
            interrupt(ctx, agents[name])
        else:
            excuse(ctx, agents[name])
    ctx.emit(e.ConversationChanged(run.id, place, present, True, run.procedure))
    ctx.emit(e.ProcedureProgressed(replace(ctx.state.running[run.id], since=ctx.tick)))


def _call_on(ctx: EngineContext, run: ProcedureRun, chosen: str) -> None:
    names, order = speakers(ctx, run), active(ctx, run)
    if not names:
        return
    if chosen not in names and state_of(ctx, run).next_actor == "chance":
        chosen = names[ctx.roll(run.id, "next", len(names))]
    elif chosen not in names:
        chosen = min(names, key=lambda name: (run.done.count((name, "talk")), order.index(name)))
    ctx.ask(ctx.state.agents[chosen], "speak", about=run.id)


def _venue(ctx: EngineContext, run: ProcedureRun) -> str:
    named = state_of(ctx, run).place or ctx.state.procedures[run.procedure].place
    if named in ctx.state.places:
        return named
    meeting = ctx.state.conversations.get(run.id)
    return meeting.place if meeting else ctx.state.agents[next(iter(run.cast))].place


def _alone(ctx: EngineContext, run: ProcedureRun) -> str:
    procedure = ctx.state.procedures.get(run.procedure)
    return next(iter(run.cast)) if procedure and procedure.each else ""


def _open_questions(ctx: EngineContext, run: ProcedureRun) -> list[Ask]:
    asks = (ask for name in ("", *run.cast) for ask in ctx.asks(name, "speak", "direct"))
    return [ask for ask in asks if ask.about == run.id]


def _withdraw(ctx: EngineContext, run: ProcedureRun) -> None:
    for name in ("", *run.cast):
        for ask in ctx.asks(name):
            if ask.about == run.id:
                ctx.emit(e.Withdrawn(ask.id, agent=name))


def _in_words(ctx: EngineContext, when: Condition) -> str:
    say = ctx.words.say
    parts = [
        say("moved.turns", turns=when.turns) if when.turns else "",
        say("moved.minutes", minutes=when.minutes) if when.minutes else "",
        say("moved.time", time=ctx.clock.hhmm(ctx.tick)) if when.time is not None else "",
        say("moved.need", need=ctx.catalog.needs[when.need].label)
        if when.need in ctx.catalog.needs
        else "",
        say("moved.holds") if when.holds else "",
        say(f"moved.{when.state}", thing=ctx.the(_label(ctx, when.object))) if when.object else "",
        say("moved.done", action=when.done.replace("_", " ")) if when.done else "",
    ]
    return ctx.words.join(filter(None, parts)) or say("moved.finished")


def _label(ctx: EngineContext, name: str) -> str:
    if name in ctx.state.objects:
        return ctx.state.objects[name].name
    return ctx.state.kinds[name].label if name in ctx.state.kinds else name

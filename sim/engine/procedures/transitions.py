"""Procedures: a graph of states that says who acts, with what, and when to move on."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from agentlife.sim.engine.actions.finish import drop_steps, interrupt
from agentlife.sim.engine.actions.start import set_out
from agentlife.sim.engine.context import Stage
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


def start(stage: Stage, procedure: Procedure, reason: str, only: str = "") -> None:
    agents = stage.state.agents
    cast = {
        name: role
        for role, names in procedure.roles.items()
        for name in names
        if name in agents and only in ("", name) and not (procedure.each and agents[name].duty)
    }
    for group in [{name: role} for name, role in cast.items()] if procedure.each else [cast]:
        for name in group:
            excuse(stage, agents[name])
            conversations.leave(stage, agents[name])
            interrupt(stage, agents[name])
            drop_steps(stage, agents[name])
        if group:
            name = f"{procedure.name}@{stage.tick}" + (
                f"/{next(iter(group))}" if procedure.each else ""
            )
            run = ProcedureRun(name, procedure.name, group, "", stage.tick)
            _enter(stage, run, procedure.states[0].name, reason)


def start_on_waking(stage: Stage, agent: Agent) -> None:
    for procedure in stage.state.procedures.values():
        if procedure.starts_on_waking:
            start(stage, procedure, stage.words.say("moved.waking"), only=agent.name)


def end(stage: Stage, run: ProcedureRun, reason: str) -> None:
    _withdraw(stage, run)
    if run.id in stage.state.conversations:
        conversations.close(stage, stage.state.conversations[run.id])
    alone = _alone(stage, run)
    text = "" if alone else stage.say("procedure.ends", thing=run.procedure, reason=reason)
    stage.emit(e.ProcedureMoved(run.id, run.procedure, "", reason=reason, agent=alone, text=text))


def excuse(stage: Stage, agent: Agent) -> None:
    """Take an agent out of the procedure that it is in."""
    run = stage.state.running.get(agent.duty)
    if run is None:
        return
    cast = {name: role for name, role in run.cast.items() if name != agent.name}
    if not cast:
        end(stage, run, stage.words.say("moved.nobody"))
        return
    conversations.leave(stage, agent)
    stage.emit(e.ProcedureMoved(run.id, run.procedure, run.state, replace(run, cast=cast)))


def keep_time(stage: Stage) -> None:
    state = stage.state
    for procedure in state.procedures.values():
        reason = _cause_to_start(stage, procedure)
        if reason and all(run.procedure != procedure.name for run in state.running.values()):
            start(stage, procedure, reason)
    for name in list(state.running):
        run = state.running.get(name)
        if run and not _open_questions(stage, run):
            _advance(stage, run)


def directs(stage: Stage, agent: Agent) -> bool:
    """Give an idle member its next thing to do. False if the procedure has nothing for it."""
    run = stage.state.running[agent.duty]
    state = state_of(stage, run)
    if "talk" in state.actions:
        place = _venue(stage, run)
        if not stage.space.within(agent.place, place) and stage.space.reaches(
            agent.tile, stage.space.spots_in(place)
        ):
            doing = stage.words.say("procedure.waiting", thing=stage.the(run.procedure))
            thought = stage.say("procedure.summoned", run.since + agent.number, thing=run.procedure)
            set_out(
                stage,
                agent,
                Step("go", minutes=5, doing=doing, thought=thought),
                "",
                place,
                planned=False,
            )
        return True
    if agent.name not in active(stage, run) or agent.steps:
        return False
    if allowed_options(stage, agent):
        trigger = agent.pending or Trigger("idle")
        if agent.pending:
            stage.emit(e.Alerted(agent=agent.name))
        stage.ask(agent, "choose", trigger=trigger, about=run.id)
    return True


def note_action(stage: Stage, agent: Agent, action: str) -> None:
    run = stage.state.running.get(agent.duty)
    if run and action != "talk" and action in state_of(stage, run).actions:
        run = replace(run, turns=run.turns + 1, done=(*run.done, (agent.name, action)))
        stage.emit(e.ProcedureProgressed(run))
        if not _open_questions(stage, run):
            _advance(stage, run)


def take_turn(stage: Stage, agent: Agent, ask: Ask, line: Line) -> None:
    conversations.speak(stage, agent, stage.state.conversations[ask.about], line, ask.id)
    run = stage.state.running[ask.about]
    done = (*run.done, (agent.name, "talk"))
    stage.emit(
        e.ProcedureProgressed(replace(run, turns=run.turns + 1, last_actor=agent.name, done=done))
    )


def take_direction(stage: Stage, ask: Ask, direction: Direction) -> None:
    run = stage.state.running[ask.about]
    procedure = stage.state.procedures[run.procedure]
    verdict = next((t for t in judged(stage, run) if t.to == direction.move_to), None)
    new = direction.new_state
    if verdict:
        key = "moved.judged" if direction.mind in ("llm", "human") else "moved.default"
        _enter(stage, run, verdict.to, stage.words.say(key, condition=verdict.judge))
    elif (
        new
        and may_add_state(stage, run)
        and not state_problems(replace(procedure, states=states_of(stage, run)), new)
    ):
        _enter(
            stage, replace(run, added=(*run.added, new)), new.name, stage.words.say("moved.added")
        )
    elif "talk" in state_of(stage, run).actions:
        _call_on(stage, run, direction.actor)


def may_add_state(stage: Stage, run: ProcedureRun) -> bool:
    allowed = stage.state.procedures[run.procedure].may_add_states
    return allowed and run.turns > 0 and len(run.added) < _MOST_ADDED_STATES


def speakers(stage: Stage, run: ProcedureRun) -> list[str]:
    """Those who may speak next: nobody twice running, unless alone."""
    present = (
        stage.state.conversations[run.id].members if run.id in stage.state.conversations else []
    )
    names = [name for name in active(stage, run) if name in present]
    return [name for name in names if name != run.last_actor] or names


def _cause_to_start(stage: Stage, procedure: Procedure) -> str:
    clock = stage.clock
    timed = procedure.starts_at and max(1, clock.tick_at(procedure.starts_at)) == stage.tick
    daily = (
        procedure.starts_daily is not None
        and max(1, clock.next_at(procedure.starts_daily, stage.tick - (stage.tick == 1)))
        == stage.tick
    )
    if (timed and procedure.starts_at and procedure.starts_at >= clock.start) or daily:
        return stage.words.say("moved.time", time=clock.hhmm(stage.tick))
    if procedure.starts_when is None:
        return ""
    members = [
        name for names in procedure.roles.values() for name in names if name in stage.state.agents
    ]
    now = holds(stage, procedure.starts_when, None, members)
    # Nobody is got out of bed for it: the procedure waits until all are up.
    if now == stage.state.primed.get(procedure.name, False) or (
        now and any(stage.state.agents[name].asleep for name in members)
    ):
        return ""
    stage.emit(e.ProcedurePrimed(procedure.name, now))
    return _in_words(stage, procedure.starts_when) if now else ""


def _advance(stage: Stage, run: ProcedureRun) -> None:
    state, members = state_of(stage, run), active(stage, run)
    spoken = "talk" in state.actions
    if spoken and run.id not in stage.state.conversations:
        _gather(stage, run)
        return
    for way in state.transitions:
        begun = run.turns > 0 or way.when != Condition()
        if not way.judge and begun and holds(stage, way.when, run, members):
            _enter(stage, run, way.to, _in_words(stage, way.when))
            return
    minutes = stage.clock.minutes(stage.tick - run.since)
    if run.turns >= state.max_turns or minutes >= state.max_minutes:
        _move_past(stage, run, state, stage.words.say("moved.limit"))
    elif _nothing_left(stage, run, state, members):
        _move_past(stage, run, state, stage.words.say("moved.finished"))
    elif spoken:
        controlled = state.next_actor == "controller" and len(speakers(stage, run)) > 1
        if controlled or judged(stage, run):
            stage.ask_as(f"{run.id}?{stage.tick}", "", "direct", about=run.id)
        else:
            _call_on(stage, run, "")
    elif judged(stage, run) and (stage.tick - run.since) % stage.clock.ticks(_JUDGING_MINUTES) == 0:
        stage.ask_as(f"{run.id}?{stage.tick}", "", "direct", about=run.id)


def _nothing_left(
    stage: Stage, run: ProcedureRun, state: ProcedureState, members: Sequence[str]
) -> bool:
    if "talk" in state.actions:
        return not speakers(stage, run)
    if not state.transitions and set(members) <= {name for name, _ in run.done}:
        return True
    agents = [stage.state.agents[name] for name in members]
    return not any(
        agent.activity or agent.steps or allowed_options(stage, agent) for agent in agents
    )


def _move_past(stage: Stage, run: ProcedureRun, state: ProcedureState, reason: str) -> None:
    if state.transitions:
        _enter(stage, run, state.transitions[0].to, reason)
    else:
        end(stage, run, stage.words.say("moved.finished"))


def _enter(stage: Stage, run: ProcedureRun, name: str, reason: str) -> None:
    if run.moves >= _MOST_MOVES:
        end(stage, run, stage.words.say("moved.limit"))
        return
    _withdraw(stage, run)
    run = replace(
        run,
        state=name,
        since=stage.tick,
        reason=reason,
        previous=run.state,
        turns=0,
        moves=run.moves + 1,
        done=(),
    )
    alone = _alone(stage, run)
    key = (
        "procedure.moves"
        if run.previous
        else "procedure.starts_alone"
        if alone
        else "procedure.starts"
    )
    text = stage.say(
        key, thing=run.procedure, state=name.replace("_", " "), reason=reason, name=alone
    )
    stage.emit(
        e.ProcedureMoved(
            run.id,
            run.procedure,
            name,
            run,
            agent=alone,
            text="" if alone and run.previous else text,
        )
    )
    meeting = stage.state.conversations.get(run.id)
    if meeting and (
        "talk" not in state_of(stage, run).actions or meeting.place != _venue(stage, run)
    ):
        conversations.close(stage, meeting)


def _gather(stage: Stage, run: ProcedureRun) -> None:
    """Open the conversation once all have come, or the rest have been waited for long enough."""
    place, agents = _venue(stage, run), stage.state.agents
    there = {a.name for room in stage.space.family(place) for a in stage.standing_in(room)}
    present = tuple(name for name in run.cast if name in there)
    if (
        len(present) < len(run.cast)
        and stage.clock.minutes(stage.tick - run.since) < _GATHERING_MINUTES
    ):
        return
    if not present:
        end(stage, run, stage.words.say("moved.nobody"))
        return
    for name in run.cast:
        if name in present:
            conversations.leave(stage, agents[name])
            interrupt(stage, agents[name])
        else:
            excuse(stage, agents[name])
    stage.emit(e.ConversationChanged(run.id, place, present, True, run.procedure))
    stage.emit(e.ProcedureProgressed(replace(stage.state.running[run.id], since=stage.tick)))


def _call_on(stage: Stage, run: ProcedureRun, chosen: str) -> None:
    names, order = speakers(stage, run), active(stage, run)
    if not names:
        return
    if chosen not in names and state_of(stage, run).next_actor == "chance":
        chosen = names[stage.roll(run.id, "next", len(names))]
    elif chosen not in names:
        chosen = min(names, key=lambda name: (run.done.count((name, "talk")), order.index(name)))
    stage.ask(stage.state.agents[chosen], "speak", about=run.id)


def _venue(stage: Stage, run: ProcedureRun) -> str:
    named = state_of(stage, run).place or stage.state.procedures[run.procedure].place
    if named in stage.state.places:
        return named
    meeting = stage.state.conversations.get(run.id)
    return meeting.place if meeting else stage.state.agents[next(iter(run.cast))].place


def _alone(stage: Stage, run: ProcedureRun) -> str:
    procedure = stage.state.procedures.get(run.procedure)
    return next(iter(run.cast)) if procedure and procedure.each else ""


def _open_questions(stage: Stage, run: ProcedureRun) -> list[Ask]:
    asks = (ask for name in ("", *run.cast) for ask in stage.asks(name, "speak", "direct"))
    return [ask for ask in asks if ask.about == run.id]


def _withdraw(stage: Stage, run: ProcedureRun) -> None:
    for name in ("", *run.cast):
        for ask in stage.asks(name):
            if ask.about == run.id:
                stage.emit(e.Withdrawn(ask.id, agent=name))


def _in_words(stage: Stage, when: Condition) -> str:
    say = stage.words.say
    parts = [
        say("moved.turns", turns=when.turns) if when.turns else "",
        say("moved.minutes", minutes=when.minutes) if when.minutes else "",
        say("moved.time", time=stage.clock.hhmm(stage.tick)) if when.time is not None else "",
        say("moved.need", need=say(f"needs.{when.need}")) if when.need else "",
        say(f"moved.{when.state}", thing=stage.the(_label(stage, when.object)))
        if when.object
        else "",
        say("moved.done", action=when.done.replace("_", " ")) if when.done else "",
    ]
    return stage.words.join(filter(None, parts)) or say("moved.finished")


def _label(stage: Stage, name: str) -> str:
    if name in stage.state.objects:
        return stage.state.objects[name].name
    return stage.state.kinds[name].label if name in stage.state.kinds else name

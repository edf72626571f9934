"""Carrying out a step: setting out, arriving, taking one's turn and beginning."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec.structs import replace

from agentlife.sim.engine.actions.finish import fail, finish, halt, label_of
from agentlife.sim.engine.actions.options import CUT_OFF, provided_with, spec_of, spots_for, worded
from agentlife.sim.engine.actions.spec import ActionSpec
from agentlife.sim.engine.context import Stage
from agentlife.sim.engine.social import conversations, occasions
from agentlife.sim.engine.systems import needs
from agentlife.sim.engine.systems.knowledge import describe, haunts, may_enter, truth
from agentlife.sim.engine.systems.perception import alert, look_at_objects, look_at_people
from agentlife.sim.world import events as e
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.sim.world.grid import lineage, walk
from agentlife.sim.world.records import Step
from agentlife.sim.world.state import Activity, Agent
from agentlife.worldmaps.model import Thing

_SHORTEST, _LONGEST = 5, 60
_WAIT_MINUTES, _PATIENCE, _LEAVE_ALONE, _A_JOURNEY = 2, 16, 45, 40
_ON_CALLING_TERMS = 40
# The energy that a night out of bed brings one back to.
_ON_A_SOFA, _ON_THE_FLOOR, _USED_TO_IT = 55, 40, 90


def set_out(
    stage: Stage, agent: Agent, step: Step, target: str, place: str, *, planned: bool
) -> None:
    """Head for a step's target. A `planned` step is the first of those ahead."""
    sought = stage.state.agents.get(target)
    if sought:
        place = sought.place
    step = replace(step, target=target, place=place)
    missed = sought is not None and not _may_seek(stage, agent, sought)
    route = "" if missed else _route(stage, agent, step)
    text = ""
    if place != agent.place and not missed and len(route or "") >= _A_JOURNEY:
        text = stage.say("goes", name=agent.name, place=_as_seen_from(stage, place, agent.place))
    stage.emit(
        e.SetOut(target, place, route or "", None if planned else step, agent=agent.name, text=text)
    )
    if missed:
        _miss(stage, agent, step)
    elif route is None:
        _find_the_way_barred(stage, agent, step)
    elif not route and agent.activity:
        arrive(stage, agent, agent.activity)


def reroute(stage: Stage, agent: Agent, activity: Activity) -> None:
    """Find the way afresh from wherever a walk has got to."""
    halt(stage, agent)
    route = _route(stage, agent, activity.step)
    if route is None:
        _find_the_way_barred(stage, agent, activity.step)
    elif route:
        stage.emit(e.Moved(agent.place, agent.tile, route, agent=agent.name))


def arrive(stage: Stage, agent: Agent, activity: Activity) -> None:
    step, left = activity.step, agent.place
    tile = walk(agent.tile, activity.route) if agent.tile else None
    place = stage.space.place_at(tile) or (step.place if step.place in stage.state.places else left)
    if (place, tile) != (left, agent.tile):
        stage.emit(e.Moved(place, tile, agent=agent.name))
    if place != left:
        _lead_followers_on(stage, agent, left)
    begin(stage, agent, activity, newly_here=place != left)


def begin(stage: Stage, agent: Agent, activity: Activity, *, newly_here: bool = False) -> None:
    """The agent has got there. The precondition now runs against the truth."""
    step, state = activity.step, stage.state
    news = look_at_objects(stage, agent, step.target)
    spec, thing = spec_of(stage, step), state.objects.get(step.target)
    if spec is None or (spec.at and step.target and thing is None):
        fail(stage, agent, step, stage.words.say("reason.impossible"))
    elif spec.aim == "person" and not _is_with(stage, agent, step):
        _catch_up(stage, agent, activity)
    elif thing and not usable(stage, thing, step):
        fail(stage, agent, step, as_a_reason(describe(stage, thing, truth(state, thing))))
    elif thing and _is_taken(stage, thing, step):
        _wait_or_move_on(stage, agent, activity, thing)
    else:
        _start(stage, agent, activity, spec, newly_here)
        if news:
            alert(stage, agent, news)


def usable(stage: Stage, thing: Thing, step: Step) -> bool:
    return truth(stage.state, thing) == ("broken" if step.action == "repair" else "ok")


def as_a_reason(sentence: str) -> str:
    lowered = "the" + sentence[3:] if sentence.startswith("The ") else sentence
    return lowered.rstrip(".。")


def _start(
    stage: Stage, agent: Agent, activity: Activity, spec: ActionSpec, newly_here: bool
) -> None:
    step = activity.step
    asleep = spec.name in ("sleep", "nap")
    minutes, gains = spec.minutes, spec.gains
    doing = step.doing or worded(
        stage, stage.catalog.wording(spec).doing, label_of(stage, step), step.args
    )
    lasts = max(_SHORTEST, min(_LONGEST, step.minutes or minutes)) if spec.elastic else minutes
    until = stage.after(max(1, lasts))
    if asleep and needs.is_bedtime(agent.persona, stage.clock.minute_of_day(stage.tick)):
        until = stage.clock.next_at(agent.persona.wakes, stage.tick)
        if spec.name == "nap":
            minutes = max(_LONGEST, stage.clock.minutes(until - stage.tick))
            gains = _rough_night(stage, agent, step)
            key = "sleeping_on" if step.target else "sleeping_rough"
            doing = stage.words.say(key, thing=stage.the(label_of(stage, step)))
    line = "starts_in" if newly_here and agent.place not in doing else "starts"
    stage.emit(
        e.ActionStarted(
            step.action,
            step.target,
            agent.place,
            step.thought,
            step.mind,
            doing,
            until,
            needs.rates_during(gains, minutes, asleep),
            step.question,
            asleep,
            agent=agent.name,
            text=stage.say(line, name=agent.name, doing=doing, place=agent.place),
        )
    )
    if spec.tool:
        stage.ask(agent, "tool", about=activity.id)
    elif spec.name == "attempt":
        stage.ask(agent, "resolve", about=activity.id)
    if not asleep:
        look_at_people(stage, agent)
        occasions.notice_any(stage, agent)
        if step.action == "talk":
            conversations.consider(stage, agent, step)


def _rough_night(stage: Stage, agent: Agent, step: Step) -> Mapping[str, int]:
    best = _ON_A_SOFA if step.target else _ON_THE_FLOOR
    if not provided_with(stage, agent, "energy"):
        best = _USED_TO_IT
    return {"energy": max(0, best - stage.needs(agent)["energy"])}


def _route(stage: Stage, agent: Agent, step: Step) -> str | None:
    spots = spots_for(stage, step.target, step.place)
    aimed = step.target in stage.state.objects or step.target in stage.state.agents
    if agent.tile in spots or (
        not aimed and stage.space.within(agent.place, step.place) and step.action != "attend"
    ):
        return ""
    taken = {other.tile for other in stage.standing_in(step.place) if other.tile}
    if not aimed and (free := [spot for spot in spots if spot not in taken]):
        chosen = free[stage.roll(agent.name, "spot", len(free))]
        if (route := stage.space.route(agent.tile, (chosen,), ())) is not None:
            return route
    return stage.space.route(agent.tile, spots, taken)


def _as_seen_from(stage: Stage, place: str, here: str) -> str:
    """From outside a building, one goes to the building, and not to a room of it."""
    around = lineage(stage.state.places, here)
    outside = [name for name in lineage(stage.state.places, place) if name not in around]
    return outside[-1] if outside else place


def _find_the_way_barred(stage: Stage, agent: Agent, step: Step) -> None:
    space, first_time = stage.space, not stage.holds(agent, CUT_OFF)
    stage.hold(agent, CUT_OFF, 365 * MINUTES_A_DAY)
    elsewhere = (place for place in haunts(stage, agent).places if place != agent.place)
    if first_time and not any(space.reaches(agent.tile, space.spots_in(p)) for p in elsewhere):
        fact = stage.say("shut_in", name=agent.name, place=agent.place)
        stage.emit(e.Noticed("way", "ok", agent=agent.name, text=fact))
        stage.remember(
            agent,
            "observation",
            stage.say("i_am_shut_in", place=agent.place),
            9,
            "seen",
            topic="shut_in",
            fact=fact,
        )
    fail(
        stage, agent, step, stage.words.say("reason.no_way", place=stage.the(label_of(stage, step)))
    )


def _may_seek(stage: Stage, agent: Agent, sought: Agent) -> bool:
    """One may call on an acquaintance who is up, but does not walk into a stranger's house."""
    known = may_enter(stage, agent, sought.place)
    tie = agent.ties.get(sought.name)
    return known or (tie is not None and tie.familiarity >= _ON_CALLING_TERMS and not sought.asleep)


def _catch_up(stage: Stage, agent: Agent, activity: Activity) -> None:
    """The person sought has moved on, or is busy: wait a little, or go after them once."""
    step, sought = activity.step, stage.state.agents.get(activity.step.target)
    on_the_move = sought and sought.activity and sought.activity.route
    beside = sought is not None and sought in stage.around(agent, 1)
    if sought is None or sought.asleep or stage.holds(agent, "chase"):
        _miss(stage, agent, step)
    elif (on_the_move or beside) and activity.tries < _PATIENCE // 4:
        stage.emit(e.Waited(stage.after(_WAIT_MINUTES), True, agent=agent.name))
    else:
        stage.hold(agent, "chase", _LEAVE_ALONE)
        set_out(stage, agent, step, step.target, step.place, planned=False)


def _is_with(stage: Stage, agent: Agent, step: Step) -> bool:
    if step.action == "talk" and agent.conversation:
        return True
    reach = stage.state.rules.earshot if step.action == "talk" else stage.state.rules.sight
    sought = next((o for o in stage.around(agent, reach) if o.name == step.target), None)
    return sought is not None and (step.action != "talk" or conversations.approachable(sought))


def _miss(stage: Stage, agent: Agent, step: Step) -> None:
    stage.hold(agent, f"seek:{step.target}", 1 if agent.played else 2 * _LEAVE_ALONE)
    there = any(other.name == step.target for other in stage.standing_in(agent.place))
    reason = stage.words.say("reason.occupied" if there else "reason.away", name=step.target)
    fail(stage, agent, step, reason, rethink=not agent.steps)


def _is_taken(stage: Stage, thing: Thing, step: Step) -> bool:
    space = stage.space
    places = {thing.place, *map(space.place_at, space.spots_at(thing))}
    users = sum(
        bool(a.activity and a.activity.phase == "doing" and a.activity.step.target == thing.id)
        for place in places
        for a in stage.standing_in(place)
    )
    return users >= (1 if step.action == "repair" else stage.state.kinds[thing.kind].seats)


def _wait_or_move_on(stage: Stage, agent: Agent, activity: Activity, thing: Thing) -> None:
    state, step = stage.state, activity.step
    for other in map(state.objects.__getitem__, stage.space.objects_in[thing.place]):
        if (
            other.owner in ("", agent.name)
            and step.action in stage.catalog.offered_by(state.kinds[other.kind])
            and usable(stage, other, step)
            and not _is_taken(stage, other, step)
            and stage.space.reaches(agent.tile, stage.space.spots_at(other))
        ):
            set_out(stage, agent, step, other.id, other.place, planned=False)
            return
    spec = spec_of(stage, step)
    if spec and spec.name in ("work", "rest"):
        set_out(stage, agent, step, "", agent.place, planned=False)
    elif activity.tries < (_PATIENCE if spec and not spec.elastic and spec.name != "sleep" else 1):
        text = "" if activity.tries else stage.say("waits", name=agent.name, thing=thing.name)
        stage.emit(e.Waited(stage.after(_WAIT_MINUTES), True, agent=agent.name, text=text))
    else:
        stage.hold(agent, thing.id, _LEAVE_ALONE)
        fail(stage, agent, step, stage.words.say("reason.taken", thing=stage.the(thing.name)))


def _lead_followers_on(stage: Stage, leader: Agent, left: str) -> None:
    for follower in stage.standing_in(left):
        activity = follower.activity
        if (
            activity
            and activity.phase == "doing"
            and (activity.step.action, activity.step.target) == ("follow", leader.name)
            and not follower.conversation
        ):
            rest = replace(activity.step, minutes=stage.clock.minutes(follower.until - stage.tick))
            finish(stage, follower, activity, early=True)
            keep, until = len(follower.steps), follower.steps_until
            stage.emit(e.StepsSet((rest,), keep, until, agent=follower.name))

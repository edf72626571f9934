"""Carrying out a step: setting out, arriving, taking one's turn and beginning."""

from collections.abc import Mapping

from msgspec.structs import replace

from agentlife.sim.engine.actions import journeys, seeking
from agentlife.sim.engine.actions.finish import fail, halt, label_of, refusal
from agentlife.sim.engine.actions.foresight import lasting_words
from agentlife.sim.engine.actions.offers import provided_with
from agentlife.sim.engine.actions.repairs import OUT_OF_USE, is_seen_to
from agentlife.sim.engine.actions.spec import ActionSpec
from agentlife.sim.engine.actions.steps import (
    as_observed,
    spec_of,
    spots_for,
    worded,
)
from agentlife.sim.engine.actions.terms import refused_key, true_scope
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household import meals
from agentlife.sim.engine.household.limits import minutes_until_closing
from agentlife.sim.engine.mood import phrase
from agentlife.sim.engine.social import conversations, occasions
from agentlife.sim.engine.systems import needs, timetable
from agentlife.sim.engine.systems.knowledge import (
    CUT_OFF,
    WAY,
    describe,
    is_shut_in,
    may_enter,
    truth,
)
from agentlife.sim.engine.systems.perception import alert, look_at_objects, look_at_people
from agentlife.sim.text.grammar import mid_sentence
from agentlife.sim.world import events as e
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.sim.world.grid import lineage, walk
from agentlife.sim.world.records import Step, Trigger
from agentlife.sim.world.state import Activity, Agent
from agentlife.worldmaps.model import WorldObject
from agentlife.worldmaps.rules.evaluation import unmet

ALONG = "along with"  # among a step's arguments: whom it goes along with, and so is told of with

_PREPARING_MINUTES, _SAME_STRETCH_MINUTES = 20, 10
_SHORTEST, _LONGEST = 5, 60
_WAIT_MINUTES, _PATIENCE, _A_JOURNEY, _GIVEN_UP_MINUTES = 2, 16, 40, 240
# The energy that a night out of bed brings one back to.
_ON_A_SOFA, _ON_THE_FLOOR, _USED_TO_IT = 55, 40, 90


def set_out(
    ctx: EngineContext, agent: Agent, step: Step, target: str, place: str, *, planned: bool
) -> None:
    """Head for a step's target. A `planned` step is the first of those ahead."""
    sought = ctx.state.agents.get(target)
    if sought:
        place = agent.place if seeking.waits_outside(ctx, step, sought) else sought.place
    if step.target not in ("", target):
        ctx.surprise(agent)
    step = replace(step, target=target, place=place)
    caring = ctx.catalog.is_tagged(step.action, "caring")
    missed = sought is not None and not caring and not seeking.may_seek(ctx, agent, sought)
    stays = missed or (sought is not None and seeking.waits_outside(ctx, step, sought))
    route = "" if stays else _route(ctx, agent, step)
    text = "" if missed else journeys.onward(ctx, agent, place)
    on_the_map = ctx.space.away.isdisjoint((place, agent.place))
    if place != agent.place and on_the_map and not missed and len(route or "") >= _A_JOURNEY:
        text = ctx.say("goes", name=agent.name, place=_as_seen_from(ctx, place, agent.place))
    ctx.emit(
        e.SetOut(target, place, route or "", None if planned else step, agent=agent.name, text=text)
    )
    if missed:
        seeking.miss(ctx, agent, step)
    elif route is None:
        _find_the_way_barred(ctx, agent, step)
    elif not route and agent.activity:
        arrive(ctx, agent, agent.activity)


def reroute(ctx: EngineContext, agent: Agent, activity: Activity) -> None:
    """Find the way afresh from wherever a walk has got to."""
    halt(ctx, agent)
    route = _route(ctx, agent, activity.step)
    if route is None:
        _find_the_way_barred(ctx, agent, activity.step)
    elif route:
        ctx.emit(e.Moved(agent.place, agent.tile, route, agent=agent.name))


def arrive(ctx: EngineContext, agent: Agent, activity: Activity) -> None:
    step, left, away = activity.step, agent.place, ctx.space.away
    if step.place in away and left not in away:
        journeys.leave(ctx, agent, step)
        return
    if left in away and step.place not in away and step.place in ctx.state.places:
        journeys.come_back(ctx, agent, step)
        reroute(ctx, agent, activity)
        if agent.activity is not activity or activity.route:
            return
    tile = walk(agent.tile, activity.route) if agent.tile else None
    place = ctx.space.place_at(tile) or (step.place if step.place in ctx.state.places else left)
    if (place, tile) != (left, agent.tile):
        ctx.emit(e.Moved(place, tile, agent=agent.name))
    if place != left and WAY in agent.known_objects:
        ctx.emit(e.Noticed(WAY, "ok", agent=agent.name))
    if place != left:
        seeking.lead_followers_on(ctx, agent, left)
    begin(ctx, agent, activity, newly_here=place != left)


def begin(
    ctx: EngineContext, agent: Agent, activity: Activity, *, newly_here: bool = False
) -> None:
    """The agent has got there. The precondition now runs against the truth."""
    step, state = activity.step, ctx.state
    news = look_at_objects(ctx, agent, step.target)
    spec, thing = spec_of(ctx, step), state.objects.get(step.target)
    if spec is None or (spec.at and step.target and thing is None):
        fail(ctx, agent, step, ctx.words.say("reason.impossible"))
    elif spec.aim == "person" and not seeking.is_with(ctx, agent, step):
        _catch_up(ctx, agent, activity)
    elif thing and not usable(ctx, thing, step):
        now = truth(state, thing)
        why = phrase(ctx, "reason.seen_to") if now == "ok" else describe(ctx, thing, now)
        fail(ctx, agent, step, as_a_reason(why))
    elif thing and spec.aim in OUT_OF_USE and is_seen_to(ctx, agent, thing.id):
        fail(ctx, agent, step, phrase(ctx, "reason.seen_to"))
    elif spec.requires and (reason := _unmet_on_arrival(ctx, agent, step, spec)):
        fail(ctx, agent, step, reason)
    elif thing and not step.occasion and _is_taken(ctx, thing, step):
        _wait_or_move_on(ctx, agent, activity, thing)
    elif spec.people > 1:
        _start_together(ctx, agent, activity, spec)
    else:
        _start(ctx, agent, activity, spec, newly_here)
        if news:
            alert(ctx, agent, news)


def usable(ctx: EngineContext, thing: WorldObject, step: Step) -> bool:
    spec = spec_of(ctx, step)
    return truth(ctx.state, thing) == OUT_OF_USE.get(spec.aim if spec else "", "ok")


def _unmet_on_arrival(ctx: EngineContext, agent: Agent, step: Step, spec: ActionSpec) -> str:
    scope = true_scope(ctx, agent, step, spec, step.minutes or spec.minutes)
    condition = unmet(spec.requires, scope)
    return "" if condition is None else refusal(ctx, agent, step, scope, condition)


def _start_together(ctx: EngineContext, agent: Agent, activity: Activity, spec: ActionSpec) -> None:
    """Start with those who wait for the same thing, or else wait too and call for company."""
    step = activity.step
    waiting = [
        (other, theirs)
        for other in ctx.standing_in(agent.place)
        if other is not agent and (theirs := other.activity) and theirs.phase == "waiting"
        if (theirs.step.action, theirs.step.target) == (step.action, step.target)
    ][: spec.people - 1]
    does = worded(ctx, ctx.catalog.wording(spec).does, label_of(ctx, step), step.args)
    if len(waiting) == spec.people - 1:
        for member, theirs in (*waiting, (agent, activity)):
            _start(ctx, member, theirs, spec, newly_here=False)
    elif activity.tries >= _PATIENCE // 2:
        ctx.start_cooldown(agent, refused_key(step.action, step.target), _GIVEN_UP_MINUTES)
        fail(ctx, agent, step, ctx.words.say("reason.alone"))
    else:
        first = not (activity.tries or waiting)
        text = ctx.say("waits_for_company", name=agent.name, does=does) if first else ""
        ctx.emit(e.Waited(ctx.after(_WAIT_MINUTES), True, agent=agent.name, text=text))
        for other in _within_call(ctx, agent)[: 2 * spec.people] if first else ():
            alert(ctx, other, Trigger("heard", text, step.action))


def _within_call(ctx: EngineContext, agent: Agent) -> list[Agent]:
    """Those who are free and could come at once, the nearest first."""
    away = {
        other.name: 0
        if other.place == agent.place
        else 1 + ctx.space.distance(other.tile, agent.place)
        for other in ctx.state.agents.values()
        if other is not agent
        and (other.place == agent.place or ctx.space.away.isdisjoint((other.place, agent.place)))
        and conversations.approachable(ctx, other)
        and may_enter(ctx, other, agent.place)
    }
    near = sorted((name for name in away if away[name] <= _A_JOURNEY), key=away.__getitem__)
    return [ctx.state.agents[name] for name in near]


def sent_key(place: str) -> str:
    """The cooldown that lasts while an agent takes an attempt to the place where it belongs."""
    return f"attempt in {place}"


def as_a_reason(sentence: str) -> str:
    lowered = "the" + sentence[3:] if sentence.startswith("The ") else sentence
    return lowered.rstrip(".。")


def _start(
    ctx: EngineContext, agent: Agent, activity: Activity, spec: ActionSpec, newly_here: bool
) -> None:
    step = activity.step
    asleep = "sleep" in spec.tags
    minutes, gains = spec.minutes, {} if spec.gains_at_end else spec.gains
    doing, thought = lasting_words(ctx, agent, step)
    if stale := thought != step.thought:
        step = replace(step, thought=thought)
    plain = worded(ctx, ctx.catalog.wording(spec).doing, label_of(ctx, step), step.args)
    awaited = occasions.awaited_at(ctx, agent, step.target) if step.action == "attend" else None
    if awaited:
        doing = ctx.words.say("occasion.waiting", names=ctx.words.join(awaited))
    elif not doing or awaited is not None:  # nobody knows beforehand who will be there first
        doing = plain
    lasts = max(_SHORTEST, min(_LONGEST, step.minutes or minutes)) if spec.elastic else minutes
    until = ctx.after(max(1, lasts))
    if spec.elastic and (left := minutes_until_closing(ctx, agent, agent.place, ctx.tick)):
        until = min(until, ctx.after(left))
    if agent.place in ctx.space.away and spec.without == "workplace":
        gains = journeys.with_company(ctx, gains)
    if "shared" in spec.tags and (diners := meals.diners(ctx, agent, _PREPARING_MINUTES)):
        # The cook eats with the others, once it is served.
        until, gains = ctx.after(_PREPARING_MINUTES), {}
        # Whoever is free to go out before then may not be there to eat it.
        busy = (d for d in diners if d.activity and d.activity.phase == "doing")
        if names := ctx.words.join(d.name for d in busy if d.until >= until):
            doing = ctx.words.say("household.cooking_for", names=names)
        else:  # a mind's own words may have it eating already
            doing = plain
        ctx.start_cooldown(agent, meals.COOKING_FOR_ALL, _PREPARING_MINUTES + 1)
    if asleep and timetable.is_bedtime(ctx, agent, ctx.tick):
        until = timetable.night(ctx, agent, ctx.tick)[1]
        if "makeshift" in spec.tags:
            minutes = max(_LONGEST, ctx.clock.minutes(until - ctx.tick))
            gains = _rough_night(ctx, agent, step)
            key = "sleeping_on" if step.target else "sleeping_rough"
            doing = ctx.words.say(key, thing=ctx.the(label_of(ctx, step)))
        else:
            gains, minutes = _a_whole_night(ctx, agent, gains, minutes, until)
    located = agent.place in doing or doing.startswith(ctx.words.say("in_place", place=""))
    named = newly_here and not located and "caring" not in spec.tags
    line = "starts_in" if named and agent.place not in ctx.space.away else "starts"
    # The referee may yet find an attempt impossible, or send it on to another place.
    sent = spec.name == "attempt" and ctx.on_cooldown(agent, sent_key(agent.place))
    if spec.name == "attempt":
        moved = newly_here and agent.place not in step.args.get("what", "")
        line = "sets_about" if sent else "means_to_in" if moved else "means_to"
    what = as_observed(mid_sentence(step.args.get("what", "")), agent.profile.pronouns)
    text = ctx.say(line, name=agent.name, doing=doing, place=agent.place, what=what)
    quiet = ALONG in step.args or (not newly_here and _is_filler(ctx, agent, step))
    quiet |= sent and agent.place in ctx.space.away
    if agent.thought and (stale or not quiet) and not (step.thought or agent.conversation):
        ctx.emit(e.Thought("", step.mind, agent=agent.name))
    ctx.emit(
        e.ActionStarted(
            step.action,
            step.target,
            agent.place,
            step.thought,
            step.mind,
            doing,
            until,
            needs.rates_during(ctx, needs.felt(ctx, agent, gains), minutes, asleep),
            step.question,
            asleep,
            agent=agent.name,
            text="" if quiet else text,
        )
    )
    if spec.tool:
        ctx.ask(agent, "tool", about=activity.id)
    elif spec.name == "attempt":
        ctx.ask(agent, "resolve", about=activity.id)
    if not asleep:
        look_at_people(ctx, agent)
        occasions.notice_any(ctx, agent)
        if step.action == "talk":
            conversations.consider(ctx, agent, step)


def _is_filler(ctx: EngineContext, agent: Agent, step: Step) -> bool:
    """More of the same, with no thought to it. The line that began the run stands for it."""
    habit, spec = agent.habits.get(step.action), spec_of(ctx, step)
    if step.thought or not (habit and spec) or agent.played:
        return False
    lately = ctx.after(-_SAME_STRETCH_MINUTES)
    if {"idle", "work"}.isdisjoint(spec.tags):
        # Only rest and work look different from one block to the next.
        plain = spec.elastic or ("leisure" in spec.tags and not (spec.tool or spec.people > 1))
        return plain and habit.last > lately
    new_block = any(
        lately < block.start <= ctx.after(_SAME_STRETCH_MINUTES) for block in agent.blocks
    )
    return habit.last > lately and not new_block


def _a_whole_night(
    ctx: EngineContext, agent: Agent, gains: Mapping[str, int], minutes: int, until: int
) -> tuple[Mapping[str, int], int]:
    """Whoever sleeps long, as a child does, needs all of it: rest is spread over the night."""
    night, levels = max(1, ctx.clock.minutes(until - ctx.tick)), ctx.needs(agent)
    whole = {n: min(gain * night // max(1, minutes), 100 - levels[n]) for n, gain in gains.items()}
    return whole, night


def _rough_night(ctx: EngineContext, agent: Agent, step: Step) -> Mapping[str, int]:
    best = _ON_A_SOFA if step.target else _ON_THE_FLOOR
    need = ctx.catalog.need_for("rest")
    if not provided_with(ctx, agent, need):
        best = _USED_TO_IT
    return {need: max(0, best - ctx.needs(agent).get(need, best))}


def _route(ctx: EngineContext, agent: Agent, step: Step) -> str | None:
    if agent.place in ctx.space.away:
        return journeys.from_afar(ctx, agent, step.place or agent.place)
    if step.place in ctx.space.away:
        return ctx.space.route(agent.tile, ctx.space.spots_in(step.place), ())
    spots = spots_for(ctx, step.target, step.place)
    aimed = step.target in ctx.state.objects or step.target in ctx.state.agents
    if agent.tile in spots or (
        not aimed and ctx.space.within(agent.place, step.place) and step.action != "attend"
    ):
        return ""
    taken = {other.tile for other in ctx.standing_in(step.place) if other.tile}
    if not aimed and (free := [spot for spot in spots if spot not in taken]):
        chosen = free[ctx.roll(agent.name, "spot", len(free))]
        if (route := ctx.space.route(agent.tile, (chosen,), ())) is not None:
            return route
    return ctx.space.route(agent.tile, spots, taken)


def _as_seen_from(ctx: EngineContext, place: str, here: str) -> str:
    """From outside a building, one goes to the building, and not to a room of it."""
    around = lineage(ctx.state.places, here)
    outside = [name for name in lineage(ctx.state.places, place) if name not in around]
    return outside[-1] if outside else place


def _find_the_way_barred(ctx: EngineContext, agent: Agent, step: Step) -> None:
    first_time = not ctx.on_cooldown(agent, CUT_OFF)
    ctx.start_cooldown(agent, CUT_OFF, 365 * MINUTES_A_DAY)
    if first_time and is_shut_in(ctx, agent):
        fact = ctx.say("shut_in", name=agent.name, place=agent.place)
        ctx.emit(e.Noticed(WAY, "broken", agent=agent.name, text=fact))
        ctx.remember(
            agent,
            "observation",
            ctx.say("i_am_shut_in", place=agent.place),
            9,
            "seen",
            topic="shut_in",
            fact=fact,
        )
    fail(ctx, agent, step, ctx.words.say("reason.no_way", place=ctx.the(label_of(ctx, step))))


def _catch_up(ctx: EngineContext, agent: Agent, activity: Activity) -> None:
    """The person sought has moved on, or is busy: wait a little, or go after them once."""
    step, sought = activity.step, ctx.state.agents.get(activity.step.target)
    on_the_move = sought and sought.activity and sought.activity.route
    beside = sought is not None and sought in ctx.around(agent, 1)
    soon_free = on_the_move or (sought and seeking.waits_outside(ctx, step, sought))
    patience = _PATIENCE if soon_free else _PATIENCE // 4 * beside
    if sought is None or sought.asleep or ctx.on_cooldown(agent, "chase"):
        seeking.miss(ctx, agent, step)
    elif activity.tries < patience:
        ctx.emit(e.Waited(ctx.after(_WAIT_MINUTES), True, agent=agent.name))
    else:
        ctx.start_cooldown(agent, "chase", seeking.LEAVE_ALONE)
        set_out(ctx, agent, step, step.target, step.place, planned=False)


def _is_taken(ctx: EngineContext, thing: WorldObject, step: Step) -> bool:
    space = ctx.space
    places = {thing.place, *map(space.place_at, space.spots_at(thing))}
    users = sum(
        bool(a.activity and a.activity.phase == "doing" and a.activity.step.target == thing.id)
        for place in places
        for a in ctx.standing_in(place)
    )
    spec = spec_of(ctx, step)
    seats = ctx.state.kinds[thing.kind].seats
    return users + (spec.people if spec else 1) > max(seats, spec.people if spec else 1)


def _wait_or_move_on(
    ctx: EngineContext, agent: Agent, activity: Activity, thing: WorldObject
) -> None:
    state, step = ctx.state, activity.step
    for other in ctx.objects_in(thing.place):
        if (
            (not other.owner or agent.name in other.owners)
            and step.action in ctx.catalog.offered_by(state.kinds[other.kind])
            and usable(ctx, other, step)
            and not _is_taken(ctx, other, step)
            and ctx.space.reaches(agent.tile, ctx.space.spots_at(other))
        ):
            set_out(ctx, agent, step, other.id, other.place, planned=False)
            return
    spec = spec_of(ctx, step)
    if spec and spec.without in ("workplace", "absent"):
        set_out(ctx, agent, step, "", agent.place, planned=False)
    elif activity.tries < (
        _PATIENCE if spec and not spec.elastic and "personal" not in spec.tags else 1
    ):
        text = "" if activity.tries else ctx.say("waits", name=agent.name, thing=thing.name)
        ctx.emit(e.Waited(ctx.after(_WAIT_MINUTES), True, agent=agent.name, text=text))
    else:
        ctx.start_cooldown(agent, thing.id, seeking.LEAVE_ALONE)
        fail(ctx, agent, step, ctx.words.say("reason.taken", thing=ctx.the(thing.name)))

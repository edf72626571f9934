"""What one agent knows at a moment, which is all that its mind is told."""

from msgspec.structs import replace

from agentlife.sim.engine.actions.steps import spec_of
from agentlife.sim.engine.claims.beliefs import known_text
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household import meals, roles
from agentlife.sim.engine.household.limits import timed_places
from agentlife.sim.engine.procedures.queries import duty_of
from agentlife.sim.engine.questions import types as q
from agentlife.sim.engine.questions.awaited import awaited
from agentlife.sim.engine.systems import timetable
from agentlife.sim.engine.systems.knowledge import (
    WITHOUT,
    describe,
    known_places,
    known_values,
    travel_times,
)
from agentlife.sim.engine.together import pastimes
from agentlife.sim.world import attributes
from agentlife.sim.world.households import housemates
from agentlife.sim.world.records import Promise
from agentlife.sim.world.state import Agent, State

_WONDERS_MINUTES = 8 * 60  # how long past its time a promise with no news of it is kept in mind


def brief(ctx: EngineContext, agent: Agent, needs_at: int | None = None) -> q.Brief:
    state, clock = ctx.state, ctx.clock
    when = ctx.tick if needs_at is None else needs_at
    step = agent.activity.step if agent.activity else None
    here = ctx.objects_in(agent.place)
    place = state.places.get(agent.place)
    wakes, sleeps = timetable.hours_today(ctx, agent, when)
    usual = (wakes, sleeps) == (agent.persona.wakes, agent.persona.sleeps)
    company = ctx.around(agent, state.settings.sight)
    promises = (_as_known_to(ctx, agent, promise) for promise in state.promises.values())
    return q.Brief(
        name=agent.name,
        persona=agent.persona if usual else replace(agent.persona, wakes=wakes, sleeps=sleeps),
        world=state.name,
        language=state.language,
        seed=state.seed,
        tick=ctx.tick,
        clock=clock,
        settings=state.settings,
        needs=_needs_by(ctx, agent, when),
        place=agent.place,
        world_description=state.description,
        place_description=place.description if place else "",
        self_view=agent.self_view,
        doing=step.doing if step else "",
        action=step.action if step else "",
        bedtime=timetable.is_bedtime(ctx, agent, when),
        company=tuple(seen(ctx, other) for other in company),
        cook=next((o.name for o in company if meals.cooks_for(ctx, o, agent)), ""),
        objects=tuple(dict.fromkeys(thing.name for thing in here if thing.state != "removed")),
        carrying=tuple(item.name for item in state.items.values() if item.holder == agent.name),
        troubles=_troubles(ctx, agent),
        places=_places(ctx, agent),
        blocks=agent.blocks if ctx.tick < agent.planned_until else (),
        steps=tuple(agent.steps),
        goals=tuple(agent.goals.values()),
        habits=dict(agent.habits),
        preferences=agent.preferences,
        ties=dict(agent.ties),
        missing=tuple(agent.missing),
        occasions=tuple(
            q.KnownOccasion(
                name,
                o.host,
                o.place,
                o.start,
                o.end,
                rsvp.stance,
                o.description,
                rsvp.memory,
                o.private,
                o.guests,
                agent.name in o.attended,
            )
            for name, rsvp in agent.occasions.items()
            if (o := state.occasions.get(name)) and o.phase != "over"
        ),
        working_memory=agent.working_memory if agent.persona.working_memory else "",
        noted=agent.noted,
        duty=duty_of(ctx, agent),
        action_tags=ctx.catalog.tags,
        definitions=ctx.catalog.attributes,
        attributes=attributes.shown(state, attributes.of_character(agent.name)),
        known_values=known_values(ctx, agent),
        profile=agent.profile,
        timetable=timetable.today(ctx, agent, when),
        housemates={other.name: roles.doer(other) for other in housemates(state, agent)},
        doer=roles.doer(agent),
        yesterday=agent.yesterday,
        thought_keys=agent.thought_keys,
        claims=_claims(state, agent),
        awaited=awaited(ctx, agent),
        promises=tuple(filter(None, promises)),
        pastimes=pastimes.known_to(ctx, agent),
        wishes=tuple(wish for wish in agent.wishes if wish.heeded and wish.until > ctx.tick),
        mood=agent.mood(ctx.tick),
        feelings=tuple(agent.felt(ctx.tick)),
        low=agent.low,
    )


def _needs_by(ctx: EngineContext, agent: Agent, tick: int) -> dict[str, int]:
    """With what the action under way gives only as it ends, such as a meal that is paid for."""
    levels, activity = agent.needs.levels(tick, ctx.clock), agent.activity
    ends = activity and activity.phase == "doing" and ctx.tick < agent.until <= tick
    spec = spec_of(ctx, activity.step) if activity and ends else None
    if not (spec and spec.gains_at_end):
        return levels
    return {need: max(0, min(100, n + spec.gains.get(need, 0))) for need, n in levels.items()}


def seen(ctx: EngineContext, other: Agent) -> q.Seen:
    step = other.activity.step if other.activity else None
    over = step is None or (step.action == "talk" and not other.conversation)
    if step and step.action == "attempt" and other.activity:
        over = other.activity.phase == "doing" and not ctx.asks(other.name, "resolve")
    doing = step.doing if step and not over else ""
    return q.Seen(other.name, doing, other.persona.job, other.profile.stage == "child")


def _as_known_to(ctx: EngineContext, agent: Agent, promise: Promise) -> Promise | None:
    """It stays open to whoever has not learned how it ended. One of silence is not dwelt on."""
    if agent.name == promise.by:
        return None if promise.status == "kept" else replace(promise, unclear=False)
    if agent.name != promise.to:
        return None
    if promise.kind == "keep":
        return promise if promise.known and promise.status != "open" else None
    if not promise.known and promise.due < ctx.after(-_WONDERS_MINUTES):
        return None
    status = promise.status if promise.known else "open"
    return replace(promise, status=status, known=True, unclear=False)


def _claims(state: State, agent: Agent) -> dict[str, q.KnownClaim]:
    return {
        name: q.KnownClaim(
            name, known_text(claim, belief), belief, claim.secret, claim.blames, claim.wrongs,
            claim.hurt, claim.true is None and not claim.news, claim.news,
        )
        for name, belief in agent.beliefs.items()
        if (claim := state.claims.get(name))
    }  # fmt: skip


def _troubles(ctx: EngineContext, agent: Agent) -> tuple[q.Trouble, ...]:
    troubles = []
    for name, believed in agent.known_objects.items():
        if name in WITHOUT:
            label = ctx.words.say(f"{name}.name")
            troubles.append(q.Trouble(name, label, "", believed, ctx.say(f"{name}.off")))
        elif believed != "ok" and (thing := ctx.state.objects.get(name)):
            text = describe(ctx, thing, believed)
            serves = ctx.catalog.served_by(ctx.state.kinds[thing.kind])
            troubles.append(q.Trouble(name, thing.name, thing.place, believed, text, serves))
    return tuple(troubles)


def _places(ctx: EngineContext, agent: Agent) -> tuple[q.KnownPlace, ...]:
    if (key := ("known places", agent.name)) not in ctx.derived:
        ctx.derived[key] = [_place(ctx, agent, name) for name in known_places(ctx, agent).places]
    travel = travel_times(ctx, agent)
    return tuple(replace(place, travel=travel[place.name]) for place in ctx.derived[key])


def _place(ctx: EngineContext, agent: Agent, name: str) -> q.KnownPlace:
    place = ctx.state.places[name]
    return q.KnownPlace(
        name,
        place.description,
        place.inside,
        0,
        name in known_places(ctx, agent).home,
        name in ctx.space.away,
        place.implied,
        *next(((p.hours, p.days) for p in timed_places(ctx, agent, name)), (None, ())),
        general=place.implied and place.public,
    )

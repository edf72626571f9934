"""The host of a meal prepares it: hot if they can, cold if they must, and otherwise not at all."""

from msgspec.structs import replace

from agentlife.sim.engine.actions.options import obstacle_to
from agentlife.sim.engine.actions.spec import ActionSpec
from agentlife.sim.engine.actions.start import as_a_reason
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household.escorts import send
from agentlife.sim.engine.systems import timetable
from agentlife.sim.engine.systems.knowledge import belief, describe, known_places
from agentlife.sim.engine.together.pastimes import phrase, say
from agentlife.sim.world import events as e
from agentlife.sim.world.grid import lineage
from agentlife.sim.world.records import Step
from agentlife.sim.world.state import Agent, ScheduledOccasion
from agentlife.worldmaps.model import WorldObject

AHEAD_MINUTES = 45
_PREPARE, _TRIED_MINUTES = "prepare", 120


def see_to(ctx: EngineContext, occasion: ScheduledOccasion) -> bool:
    """Take the preparations one step on. False once there is no more that the host will do."""
    host = ctx.state.agents.get(occasion.host)
    if host is None or occasion.food:
        return False
    for spec in _ways(ctx):
        habit = host.habits.get(spec.name)
        if habit and habit.last >= occasion.start - ctx.clock.ticks(AHEAD_MINUTES):
            ready = replace(occasion, food="cold" if "makeshift" in spec.tags else "hot")
            line = say(ctx, f"food.{ready.food}", host=host.name, thing=occasion.name)
            ctx.emit(e.OccasionChanged(occasion.name, ready, agent=host.name, text=line))
            return False
    if host.activity and ctx.catalog.is_tagged(host.activity.step.action, _PREPARE):
        return True
    rsvp = host.occasions.get(occasion.name)
    if not rsvp or rsvp.stance != "going" or not _is_free(ctx, host):
        return False
    for spec in _ways(ctx):
        step, tried = _step(ctx, host, occasion, spec), f"{spec.name}:{occasion.name}"
        if step and not ctx.on_cooldown(host, tried) and not obstacle_to(ctx, host, step):
            ctx.start_cooldown(host, tried, _TRIED_MINUTES)
            send(ctx, host, step)
            return True
    return False


def excuse(ctx: EngineContext, occasion: ScheduledOccasion) -> str:
    """Why there is no food, as the end of a sentence."""
    host = ctx.state.agents.get(occasion.host)
    for spec in _ways(ctx) if host else ():
        assert host
        step, means = _step(ctx, host, occasion, spec), _means(ctx, host, occasion, spec)
        if step and (why := obstacle_to(ctx, host, step)):
            return why
        if means and not step:
            return as_a_reason(describe(ctx, means[0], belief(ctx.state, host, means[0])))
    return phrase(ctx, "food.unprepared", host=occasion.host)


def _ways(ctx: EngineContext) -> list[ActionSpec]:
    return [spec for spec in ctx.catalog.actions.values() if _PREPARE in spec.tags]


def _is_free(ctx: EngineContext, host: Agent) -> bool:
    """A player is never made to cook, unless they have come to their own occasion."""
    playing = host.played and not (host.activity and host.activity.step.action == "attend")
    on_shift = host.place in ctx.space.away and timetable.commitment_at(ctx, host, ctx.tick)
    return not (host.asleep or host.duty or playing or on_shift)


def _means(
    ctx: EngineContext, host: Agent, occasion: ScheduledOccasion, spec: ActionSpec
) -> list[WorldObject]:
    """What there is for it where the occasion is held, and then at the host's home."""
    state, known = ctx.state, known_places(ctx, host)
    around = lineage(state.places, occasion.place)
    rooms = [*ctx.space.family(occasion.place), *sorted(known.home)]
    rooms += [room for room in sorted(known.work) if state.places[room].inside in around]
    things = ctx.objects_in(*dict.fromkeys(rooms))
    return [t for t in things if spec.name in ctx.catalog.offered_by(state.kinds[t.kind])]


def _step(
    ctx: EngineContext, host: Agent, occasion: ScheduledOccasion, spec: ActionSpec
) -> Step | None:
    doing = ctx.catalog.wording(spec).doing
    doing = phrase(ctx, "preparing", doing=doing, occasion=ctx.the(occasion.name))
    if not any(_means(ctx, host, occasion, each) for each in _ways(ctx)):
        return Step(spec.name, "", occasion.place, doing=doing)  # a world that lists no kitchens
    usable = (t for t in _means(ctx, host, occasion, spec) if belief(ctx.state, host, t) == "ok")
    return next((Step(spec.name, t.id, t.place, doing=doing) for t in usable), None)

"""The course of an occasion: people wait for each other, and then do what they came for."""

from msgspec.structs import replace

from agentlife.sim.engine.actions.start import ALONG
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household import escorts
from agentlife.sim.engine.social import occasions
from agentlife.sim.engine.systems import outside
from agentlife.sim.engine.systems.feelings import feel
from agentlife.sim.engine.systems.knowledge import known_places, truth
from agentlife.sim.engine.systems.perception import alert
from agentlife.sim.engine.together import catering, pastimes
from agentlife.sim.engine.together.pastimes import GAME, WALK, phrase, say
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Step, Trigger
from agentlife.sim.world.state import Agent, ScheduledOccasion

_REMINDER, _GRACE, _TALK_FIRST, _PATIENCE, _GIVING_UP = 5, 3, 8, 20, 35  # minutes
_MOST_PLAYERS, _HUNGRY, _ASHAMED = 6, -8, -16


def keep_time(ctx: EngineContext) -> None:
    if ctx.tick % ctx.clock.ticks(1):
        return
    soon = ctx.after(catering.AHEAD_MINUTES)
    for name in [
        n for n, o in ctx.state.occasions.items() if o.phase != "over" and o.start <= soon
    ]:
        occasion = ctx.state.occasions[name]
        cooking = occasion.holds == "meal" and not occasion.begun and catering.see_to(ctx, occasion)
        occasion = ctx.state.occasions[name]
        if not occasion.begun and occasion.start <= ctx.after(_REMINDER) and not cooking:
            _remind(ctx, occasion)
        if occasion.phase == "on" and occasion.begun:
            _carry_on(ctx, occasion)
        elif occasion.phase == "on" and not cooking:
            _wait_or_begin(ctx, occasion)


def _expected(ctx: EngineContext, occasion: ScheduledOccasion) -> list[Agent]:
    return [
        agent
        for agent in ctx.state.agents.values()
        if (rsvp := agent.occasions.get(occasion.name))
        if rsvp.stance == "going" or (rsvp.stance == "heard" and agent.name in occasion.guests)
    ]


def _present(ctx: EngineContext, occasion: ScheduledOccasion) -> list[Agent]:
    here = [agent for room in ctx.space.family(occasion.place) for agent in ctx.standing_in(room)]
    for agent in here:
        if agent.name not in occasion.attended:
            occasions.notice_any(ctx, agent)
    came = ctx.state.occasions[occasion.name].attended
    here = [each for each in here if each.name in came and not (each.asleep or each.duty)]
    here = [each for each in here if not each.played or _is_at(each, occasion)]
    return sorted(here, key=lambda each: (each.name != occasion.host, each.number))


def _is_at(agent: Agent, occasion: ScheduledOccasion) -> bool:
    step = agent.activity.step if agent.activity else None
    return step is not None and occasion.name in (step.target, step.occasion)


def _remind(ctx: EngineContext, occasion: ScheduledOccasion) -> None:
    """An appointment comes to mind at its hour, as does one's own occasion."""
    for agent in _expected(ctx, occasion):
        key, concerned = f"due:{occasion.name}", occasion.private or agent.name == occasion.host
        coming = _is_at(agent, occasion) or any(s.target == occasion.name for s in agent.steps[:1])
        there = ctx.space.within(agent.place, occasion.place)
        if concerned and not (coming or there or agent.asleep or ctx.on_cooldown(agent, key)):
            ctx.start_cooldown(agent, key, ctx.clock.minutes(occasion.end - ctx.tick) + 1)
            alert(ctx, agent, Trigger("occasion", occasions.describe(ctx, occasion), occasion.name))


def _wait_or_begin(ctx: EngineContext, occasion: ScheduledOccasion) -> None:
    present, late = _present(ctx, occasion), ctx.clock.minutes(ctx.tick - occasion.start)
    occasion = ctx.state.occasions[occasion.name]
    missing = [each.name for each in _expected(ctx, occasion) if each not in present]
    talking = late < _TALK_FIRST and any(each.conversation for each in present)
    if len(present) > 1 and (not missing or late >= _PATIENCE) and not talking:
        _begin(ctx, replace(occasion, begun=ctx.tick), present)
    elif occasion.private and len(present) < 2 and late >= _GIVING_UP:
        fields = {"names": ctx.words.join(missing or occasion.guests), "thing": occasion.name}
        occasions.end(ctx, occasion, say(ctx, "stood_up", **fields))
        for agent in present:
            text = say(ctx, "i_waited", **fields)
            ctx.remember(agent, "observation", text, 6, "seen", people=tuple(missing))
    elif present and 0 < len(missing) <= 2 and late >= _GRACE:
        agent, key = present[0], f"waiting:{occasion.name}"
        told = occasions.is_secret(occasion) and _is_at(agent, occasion)  # as they came
        if not (told or any(ctx.on_cooldown(each, key) for each in present)):
            ctx.start_cooldown(agent, key, _GIVING_UP)
            names = ctx.words.join(missing)
            line = say(ctx, "waits", name=agent.name, names=names, place=occasion.place)
            ctx.emit(e.Waited(max(agent.until, ctx.tick), agent=agent.name, text=line))


def _begin(ctx: EngineContext, occasion: ScheduledOccasion, present: list[Agent]) -> None:
    if occasion.holds == "meal" and not occasion.food:
        _go_hungry(ctx, occasion, present)
        return
    step = _joint_step(ctx, occasion, present[0]) if occasion.action else None
    if occasion.action and step is None:
        occasions.end(ctx, occasion, say(ctx, "no_equipment", thing=occasion.name))
        return
    ctx.emit(
        e.OccasionChanged(occasion.name, replace(occasion, target=step.target if step else ""))
    )
    if step and occasion.holds == GAME:
        thing, spec = ctx.state.objects.get(step.target), pastimes.spec_named(ctx, step.action)
        fixed = thing is not None and spec is not None and spec.without != "absent"
        seats = ctx.state.kinds[thing.kind].seats if thing and fixed else _MOST_PLAYERS
        host, *guests = present
        sought = {goal.about for goal in host.goals.values() if goal.status == "open"}
        present = [host, *sorted(guests, key=lambda each: each.name not in sought)]
        present = present[: max(2, seats, spec.people if spec else 0)]
    for agent in present if step else ():
        assert step
        _join(ctx, agent, step, present)


def _join(ctx: EngineContext, agent: Agent, step: Step, company: list[Agent]) -> None:
    """The log tells of the first of the company, and names the rest."""
    spec, origin = pastimes.spec_named(ctx, step.action), agent.place
    doing = ctx.catalog.wording(spec).doing if spec else ""
    if others := [each.name for each in company if each is not agent]:
        doing = phrase(ctx, "with", doing=doing, names=ctx.words.join(others[:_MOST_PLAYERS]))
    quiet = {} if agent is company[0] else {ALONG: company[0].name}
    escorts.send(ctx, agent, replace(step, doing=doing, args=quiet))
    escorts.take_along(ctx, agent, origin)


def _joint_step(ctx: EngineContext, occasion: ScheduledOccasion, first: Agent) -> Step | None:
    spec, state = pastimes.spec_named(ctx, occasion.action), ctx.state
    if spec is None:
        return None
    if occasion.holds == WALK or spec.aim == "away":
        place = pastimes.open_air(ctx, first) if occasion.holds == WALK else outside.general(ctx)
        return Step(spec.name, "", place, occasion=occasion.name)
    near = ctx.space.family(occasion.place)
    rooms = near if spec.without == "absent" else (*near, *known_places(ctx, first).places)
    for thing in ctx.objects_in(*rooms):
        offered = ctx.catalog.offered_by(state.kinds[thing.kind])
        if spec.name in offered and truth(state, thing) == "ok":
            return Step(spec.name, thing.id, thing.place, occasion=occasion.name)
    anywhere = spec.without == "absent"
    return Step(spec.name, "", first.place, occasion=occasion.name) if anywhere else None


def _go_hungry(ctx: EngineContext, occasion: ScheduledOccasion, present: list[Agent]) -> None:
    fact = say(ctx, "food.none", thing=occasion.name, why=catering.excuse(ctx, occasion))
    ctx.emit(e.OccasionChanged(occasion.name, occasion, agent=occasion.host, text=fact))
    for agent in present:
        key, amount = ("ashamed", _ASHAMED) if agent.name == occasion.host else ("hungry", _HUNGRY)
        words = phrase(ctx, f"feels.{key}", occasion=ctx.the(occasion.name))
        feel(ctx, agent, f"occasion:{occasion.name}", words, amount, 24)
        ctx.remember(agent, "observation", fact, 6, "seen", fact=fact)


def _carry_on(ctx: EngineContext, occasion: ScheduledOccasion) -> None:
    """Latecomers are fed too. An appointment is over when what it was for is."""
    for agent in _present(ctx, occasion) if occasion.food else ():
        habit = agent.habits.get(occasion.action)
        fed = habit is not None and habit.last > occasion.begun
        waiting = agent.activity is not None and agent.activity.step.target == occasion.name
        if (
            waiting
            and not (fed or agent.conversation)
            and (step := _joint_step(ctx, occasion, agent))
        ):
            _join(ctx, agent, step, [agent])
    occasion = ctx.state.occasions[occasion.name]
    if occasion.private and occasion.action and not occasions.is_under_way(ctx, occasion):
        occasions.end(ctx, occasion)

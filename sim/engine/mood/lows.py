"""A low begins, and either lifts by itself or comes to a head in a way that suits the person."""

from typing import NamedTuple

from agentlife.sim.engine.actions.options import options_for
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household import roles
from agentlife.sim.engine.mood import errands, relief, say
from agentlife.sim.engine.social.conversations import approachable
from agentlife.sim.engine.systems import timetable
from agentlife.sim.engine.systems.feelings import OVERWHELMED
from agentlife.sim.engine.systems.perception import witness
from agentlife.sim.world import events as e
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.sim.world.households import household_of
from agentlife.sim.world.records import Low, Step
from agentlife.sim.world.rng import draw
from agentlife.sim.world.state import Agent

_LOW, _STILL_LOW, _LIFTED, _CHANCE_AT_A_LOOK = -20, -10, -5, 25
_LASTING_MINUTES, _LONG_MINUTES, _TO_FIND_THEM_MINUTES, _CONFIDANT = 12 * 60, 36 * 60, 180, 25


class _Outlet(NamedTuple):
    form: str
    step: Step
    weight: int
    doing: str = ""
    minutes: int = _TO_FIND_THEM_MINUTES


def keep_time(ctx: EngineContext, agent: Agent) -> None:
    low, mood = agent.low, agent.mood(ctx.tick)
    if low is None:
        # What will have faded in half a day neither brings on a low nor ends one.
        bar = _LOW + round(5 * agent.profile.trait("anxious"))
        sinks = mood <= bar and agent.mood(ctx.after(_LASTING_MINUTES)) <= bar
        if sinks and roles.can_talk(agent) and not ctx.on_cooldown(agent, relief.RESPITE):
            _sink(ctx, agent)
    elif low.outburst and low.outburst not in relief.SPOKEN:
        if not (agent.activity and agent.activity.step.action == low.outburst):
            relief.relieve(ctx, agent)
    elif ctx.tick < low.until:
        other = ctx.state.agents.get(low.other)
        began = low.until - ctx.clock.ticks(_TO_FIND_THEM_MINUTES)
        unmet = other and (agent.ties[other.name].last_talk or 0) < began
        if other and unmet and errands.is_free(ctx, agent) and _is_at_hand(ctx, other):
            errands.send(ctx, agent, _to_have_it_out(ctx, low.outburst, low.other))
    elif mood >= _LIFTED and agent.mood(ctx.after(_LASTING_MINUTES)) >= _LIFTED:
        ctx.start_cooldown(agent, relief.RESPITE, 4 * _LASTING_MINUTES)
        text = say(ctx, "low.lifts", name=agent.name)
        ctx.emit(e.MoodTurned("lifted", None, mood, agent=agent.name, text=text))
    elif (
        mood <= _STILL_LOW
        and ctx.clock.minutes(ctx.tick - low.since) >= _LONG_MINUTES
        and errands.is_free(ctx, agent)
        and ctx.roll(agent.name, "outburst") < _CHANCE_AT_A_LOOK
    ):
        _come_to_a_head(ctx, agent, low)


def _burdens(ctx: EngineContext, agent: Agent) -> tuple[str, str]:
    """The key of the heaviest feeling, and the heaviest two in words."""
    worst = [each for each in agent.felt(ctx.tick) if each.amount < 0][:2]
    return worst[0].key, ctx.words.say("list.comma").join(each.text for each in worst)


def _sink(ctx: EngineContext, agent: Agent) -> None:
    key, reasons = _burdens(ctx, agent)
    text = say(ctx, "low.begins", name=agent.name, reasons=reasons)
    mood = agent.mood(ctx.tick)
    ctx.emit(e.MoodTurned("low", Low(ctx.tick), mood, key, agent=agent.name, text=text))
    mine = say(ctx, "low.mine", reasons=reasons)
    ctx.remember(agent, "observation", mine, 6, "thought", topic="low")


def _come_to_a_head(ctx: EngineContext, agent: Agent, low: Low) -> None:
    """Whoever could not get it said to another the first time is left alone with it."""
    outlets = _alone(ctx, agent) + ([] if low.outburst else _with_others(ctx, agent))
    key = ctx.state.seed, agent.name, low.since
    outlets.sort(key=lambda each: -each.weight - draw(*key, each.form) % 50)
    # Whom it is meant for is waited for, but not for more than a day.
    patient = ctx.clock.minutes(ctx.tick - low.since) < _LONG_MINUTES + MINUTES_A_DAY
    outlet = next((o for o in outlets[: 1 if patient else None] if _is_open(ctx, agent, o)), None)
    if outlet is None:
        return
    spoken = outlet.form in relief.SPOKEN
    other = outlet.step.target if spoken else ""
    line = f"outburst.{outlet.form if spoken else 'alone'}"
    text = say(ctx, line, name=agent.name, other=other, doing=outlet.doing)
    head = Low(low.since, outlet.form, other, ctx.after(outlet.minutes))
    mood, heaviest = agent.mood(ctx.tick), _burdens(ctx, agent)[0]
    ctx.emit(e.MoodTurned("outburst", head, mood, heaviest, agent=agent.name, text=text))
    witness(ctx, agent, say(ctx, "outburst.seen", name=agent.name), 6)
    errands.send(ctx, agent, outlet.step)


def _alone(ctx: EngineContext, agent: Agent) -> list[_Outlet]:
    ctx.start_cooldown(agent, OVERWHELMED, 1)
    found = []
    for spec in (spec for spec in ctx.catalog.actions.values() if "outburst" in spec.tags):
        options = options_for(ctx, agent, Step(spec.name))
        if best := min(options, key=lambda o: (not o.own, o.travel), default=None):
            step = Step(spec.name, best.target, best.place, best.minutes, thought=best.thought)
            found.append(_Outlet(spec.name, step, spec.appeal, best.does, best.minutes))
    ctx.start_cooldown(agent, OVERWHELMED, 0)
    return found


def _is_open(ctx: EngineContext, agent: Agent, outlet: _Outlet) -> bool:
    if outlet.form not in relief.SPOKEN:
        return True
    other = ctx.state.agents[outlet.step.target]
    return _is_at_hand(ctx, other) and not timetable.is_due_out(ctx, agent, ctx.tick)


def _is_at_hand(ctx: EngineContext, other: Agent) -> bool:
    return approachable(ctx, other) and other.place not in ctx.space.away


def _to_have_it_out(ctx: EngineContext, form: str, name: str) -> Step:
    return Step("talk", name, thought=say(ctx, f"outburst.thinks.{form}", other=name))


def _with_others(ctx: EngineContext, agent: Agent) -> list[_Outlet]:
    if not ctx.state.settings.talk_frequency:
        return []
    state, trait = ctx.state, agent.profile.traits.get
    known = {
        name: tie
        for name, tie in agent.ties.items()
        if (other := state.agents.get(name)) and tie.familiarity >= 40
        if roles.can_talk(other)
        if not (roles.is_child(other) or agent.avoids(name, ctx.tick))
    }

    def outlet(form: str, name: str, weight: int) -> _Outlet:
        return _Outlet(form, _to_have_it_out(ctx, form, name), weight)

    found = []
    sore = {each.about for each in agent.felt(ctx.tick) if each.amount < 0}
    near = (*household_of(state, agent.name).members, *sore)
    if butts := [name for name, tie in known.items() if name in near or tie.liking < 0]:
        name = min(butts, key=lambda name: known[name].liking - 60 * (name in sore))
        found.append(outlet("row", name, 45 - trait("kind", 0) // 2 - trait("discreet", 0) // 4))
    friend = max(known, key=lambda n: known[n].liking + known[n].trust, default="")
    friend = friend if friend and known[friend].liking >= _CONFIDANT else ""
    if friend:
        openness = trait("sociable", 0) + trait("trusting", 0) - trait("discreet", 0)
        found.append(outlet("confiding", friend, 45 + openness // 4))
    for key, belief in agent.beliefs.items():
        claim = state.claims.get(key)
        if claim and claim.secret and claim.blames == agent.name and belief.stance == "believes":
            untold = (n for n in claim.wrongs or (friend,) if n in known and n not in belief.told)
            if name := next(untold, ""):
                found.append(outlet("confession", name, 55 + trait("honest", 0) // 2))
    return found

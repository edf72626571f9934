"""Occasions: who knows of one, who means to go, and who came. Nothing makes anyone go."""

from collections.abc import Collection

from msgspec.structs import replace

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.goals import judging
from agentlife.sim.engine.social.ties import adjust
from agentlife.sim.engine.systems.feelings import feel
from agentlife.sim.engine.systems.perception import alert
from agentlife.sim.engine.together import pastimes
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Memory, Rsvp, Stance, Trigger
from agentlife.sim.world.state import Agent, ScheduledOccasion

IMPORTANCE = 7
_ENJOYED, _HOSTED, _NOBODY_CAME, _FELT_HOURS, _CLOSER, _A_SMALL_PARTY = 8, 14, -18, 24, 3, 6


def is_joint(occasion: ScheduledOccasion) -> bool:
    """Whether it is an appointment to do something. The log tells of the doing, and no more."""
    return occasion.private and bool(occasion.action)


def is_secret(occasion: ScheduledOccasion) -> bool:
    return occasion.private and not occasion.action


def describe(ctx: EngineContext, occasion: ScheduledOccasion) -> str:
    weekday = ctx.words.say("weekdays", ctx.clock.time(occasion.start).weekday())
    if is_joint(occasion) and (spec := pastimes.spec_named(ctx, occasion.action)):
        return pastimes.say(
            ctx,
            "proposed",
            host=occasion.host,
            does=ctx.catalog.wording(spec).does,
            names=ctx.words.join(occasion.guests),
            place=occasion.place,
            day=weekday,
            time=ctx.clock.hhmm(occasion.start),
        )
    return ctx.say(
        "occasion.appointment" if occasion.private and occasion.guests else "occasion.fact",
        host=occasion.host,
        names=ctx.words.join((occasion.host, *occasion.guests)),
        thing=occasion.name,
        place=occasion.place,
        day=weekday,
        time=ctx.clock.hhmm(occasion.start),
    )


def booked(ctx: EngineContext, agent: Agent) -> tuple[tuple[int, int], ...]:
    """The times of the occasions that the agent knows of, and of any that is open to all."""
    ahead = (each for each in ctx.state.occasions.values() if each.phase != "over")
    return tuple((o.start, o.end) for o in ahead if o.name in agent.occasions or not o.private)


def found(ctx: EngineContext, occasion: ScheduledOccasion, source: str) -> Memory:
    """Create an occasion, which only its host knows of. Returns the host's memory of it."""
    occasion = pastimes.read(ctx, occasion)
    host, fact = ctx.state.agents[occasion.host], describe(ctx, occasion)
    for agent in ctx.state.agents.values():
        if occasion.name in agent.occasions:  # an earlier one of the same name
            ctx.emit(e.RsvpChanged(occasion.name, agent=agent.name))
    quiet = source == "worldmap" or is_joint(occasion)
    ctx.emit(e.OccasionChanged(occasion.name, occasion, text="" if quiet else fact))
    text = ctx.say("occasion.i_host", fact=fact, about=occasion.description).strip()
    text = fact if occasion.private else text
    memory = ctx.remember(
        host,
        "plan",
        text,
        8,
        source,
        topic=f"occasion:{occasion.name}",
        fact=fact,
        secret=is_secret(occasion),
    )
    ctx.emit(e.RsvpChanged(occasion.name, Rsvp("going", memory.id, memory.id), agent=host.name))
    _consider_today(ctx, host, occasion)
    return memory


def learn(ctx: EngineContext, agent: Agent, name: str, memory: Memory) -> None:
    occasion = ctx.state.occasions.get(name)
    if occasion and name not in agent.occasions:
        if is_joint(occasion) and agent.name not in occasion.guests:
            return
        party = occasion.private and agent.name in occasion.guests
        text = "" if party else ctx.say("occasion.heard", name=agent.name, thing=name)
        rsvp = Rsvp("heard", memory.id, memory.origin or memory.id)
        ctx.emit(e.RsvpChanged(name, rsvp, agent=agent.name, text=text))
        _consider_today(ctx, agent, occasion)


def answer(ctx: EngineContext, agent: Agent, name: str, going: bool) -> None:
    stance: Stance = "going" if going else "declined"
    if name in agent.occasions and agent.occasions[name].stance != stance:
        occasion, text = ctx.state.occasions.get(name), ""
        if occasion is None or not (is_joint(occasion) or (occasion.private and going)):
            text = ctx.say(f"occasion.{stance}", name=agent.name, thing=name)
        rsvp = replace(agent.occasions[name], stance=stance)
        ctx.emit(e.RsvpChanged(name, rsvp, agent=agent.name, text=text))
        if occasion and not going and occasion.phase != "over" and not occasion.begun:
            _call_off_if_refused(ctx, occasion)


def _call_off_if_refused(ctx: EngineContext, occasion: ScheduledOccasion) -> None:
    def refuses(name: str) -> bool:
        agent = ctx.state.agents.get(name)
        rsvp = agent.occasions.get(occasion.name) if agent else None
        return rsvp is not None and rsvp.stance == "declined"

    if occasion.guests and (refuses(occasion.host) or all(map(refuses, occasion.guests))):
        off = replace(occasion, phase="over", outcome="called_off")
        ctx.emit(e.OccasionChanged(occasion.name, off))


def awaited_at(ctx: EngineContext, agent: Agent, name: str) -> list[str] | None:
    """Whom the first to come to an appointment waits for. `None` if the occasion is no such."""
    occasion = ctx.state.occasions.get(name)
    if not (occasion and is_secret(occasion)):
        return None
    others = [each for each in (occasion.host, *occasion.guests) if each != agent.name]
    there = (ctx.state.agents[n].place == agent.place for n in others if n in ctx.state.agents)
    return [] if any(there) else others


def is_under_way(ctx: EngineContext, occasion: ScheduledOccasion) -> bool:
    """Whether anyone is still at what its guests do together."""
    guests = filter(None, map(ctx.state.agents.get, occasion.attended))
    return any(each.activity and each.activity.step.occasion == occasion.name for each in guests)


def keep_time(ctx: EngineContext) -> None:
    tick = ctx.tick
    for occasion in list(ctx.state.occasions.values()):
        if occasion.phase == "ahead" and tick >= occasion.start:
            text = ctx.say("occasion.begins", thing=occasion.name, place=occasion.place)
            text = "" if is_joint(occasion) or (occasion.private and occasion.guests) else text
            ctx.emit(e.OccasionChanged(occasion.name, replace(occasion, phase="on"), text=text))
            for place in ctx.space.family(occasion.place):
                for agent in ctx.standing_in(place):
                    notice_any(ctx, agent)
        elif occasion.phase == "on" and ctx.tick >= occasion.end and not _lasts(ctx, occasion):
            end(ctx, occasion)


def _lasts(ctx: EngineContext, occasion: ScheduledOccasion) -> bool:
    """An appointment lasts until what it was for is done, or is given up."""
    return is_joint(occasion) or is_under_way(ctx, occasion)


def note_talk(ctx: EngineContext, members: Collection[str]) -> list[str]:
    """An appointment to talk is over once the talk has been had. Returns those that end."""
    held = [
        occasion
        for occasion in ctx.state.occasions.values()
        if is_secret(occasion) and occasion.phase == "on"
        if {occasion.host, *occasion.guests} <= set(members).intersection(occasion.attended)
    ]
    for occasion in held:
        end(ctx, occasion)
        for agent in (ctx.state.agents[name] for name in members):
            _free_the_time(ctx, agent, occasion)
    return [occasion.name for occasion in held]


def _free_the_time(ctx: EngineContext, agent: Agent, occasion: ScheduledOccasion) -> None:
    blocks = tuple(
        replace(block, end=ctx.tick)
        if block.place == occasion.place and occasion.start <= block.start <= ctx.tick < block.end
        else block
        for block in agent.blocks
    )
    if blocks != agent.blocks:
        ctx.emit(e.Planned(blocks, 0, "", agent=agent.name))


def notice_any(ctx: EngineContext, agent: Agent) -> None:
    """Count the agent in at an occasion that it has come to, or let it see one going on."""
    for name, occasion in list(ctx.state.occasions.items()):
        if occasion.phase != "on" or agent.asleep or agent.name in occasion.attended:
            continue
        if not ctx.space.within(agent.place, occasion.place):
            continue
        rsvp, step = agent.occasions.get(name), agent.activity.step if agent.activity else None
        asked = rsvp and rsvp.stance == "heard" and agent.name in occasion.guests
        if rsvp and (rsvp.stance == "going" or asked or (step and step.target == name)):
            joined = replace(occasion, attended=(*occasion.attended, agent.name))
            # An appointment begins when its host has somebody to meet.
            came = joined.attended
            met, was = (occasion.host in each and len(each) > 1 for each in (came, came[:-1]))
            begins = met and not was and is_secret(occasion) and occasion.guests
            text = ctx.say("occasion.begins", thing=name, place=occasion.place) if begins else ""
            ctx.emit(e.OccasionChanged(name, joined, agent=agent.name, text=text))
        elif rsvp is None and occasion.attended and not occasion.private:
            text = ctx.say("occasion.seen", thing=name, place=occasion.place)
            memory = ctx.remember(agent, "observation", text, 5, "seen", topic=f"occasion:{name}")
            learn(ctx, agent, name, memory)


def _consider_today(ctx: EngineContext, agent: Agent, occasion: ScheduledOccasion) -> None:
    if occasion.start < agent.planned_until and occasion.phase != "over":
        alert(ctx, agent, Trigger("occasion", describe(ctx, occasion), occasion.name))


def end(ctx: EngineContext, occasion: ScheduledOccasion, called_off: str = "") -> None:
    """`called_off` is the log's line for one that does not take place."""
    came, name = occasion.attended, occasion.name
    names = ctx.words.join(came)
    text = ctx.say("occasion.ends" if names else "occasion.nobody", thing=name, names=names)
    occasion = replace(occasion, phase="over", outcome="called_off" if called_off else "held")
    if came and occasion.host not in came and not called_off:
        occasion = replace(occasion, outcome="hostless")
        text = pastimes.say(ctx, "hostless", thing=name, names=names, host=occasion.host)
    ctx.emit(e.OccasionChanged(name, occasion, text=called_off or text * (not is_joint(occasion))))
    for agent in filter(None, map(ctx.state.agents.get, () if called_off else came)):
        _look_back(ctx, agent, occasion)
    judging.note_occasion(ctx, occasion)


def _look_back(ctx: EngineContext, agent: Agent, occasion: ScheduledOccasion) -> None:
    others = tuple(other for other in occasion.attended if other != agent.name)
    key, names = f"occasion:{occasion.name}", ctx.words.join(others)
    if is_joint(occasion) and occasion.holds == pastimes.GAME:
        return  # the game has had its own effects
    went = "occasion.i_went" if others else "occasion.i_was_alone"
    text, importance = (
        ctx.say(went, thing=occasion.name, names=names),
        IMPORTANCE - 2 * is_joint(occasion),
    )
    ctx.remember(agent, "action", text, importance, "did", people=others, topic="attended")
    hosts = agent.name == occasion.host
    felt, amount = ("hosted", _HOSTED) if hosts else ("enjoyed", _ENJOYED)
    if not others:
        felt, amount = "alone", _NOBODY_CAME * hosts
    elif occasion.private:
        sore = (agent.feelings.get(f"quarrel:{other}") for other in others)
        felt, amount = "together", _ENJOYED * all(not f or f.at(ctx.tick) >= 0 for f in sore)
    if amount and (not others or occasion.food or occasion.holds != "meal"):
        words = pastimes.phrase(ctx, f"feels.{felt}", occasion=ctx.the(occasion.name), names=names)
        feel(ctx, agent, key, words, amount, _FELT_HOURS)
    for other in others if amount > 0 else ():
        if len(others) < _A_SMALL_PARTY or other == occasion.host:
            adjust(ctx, agent, other, liking=_CLOSER, familiarity=_CLOSER)

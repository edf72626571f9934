"""Occasions: who knows of one, who means to go, and who came. Nothing makes anyone go."""

from msgspec.structs import replace

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.goals import judging
from agentlife.sim.engine.systems.perception import alert
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Memory, Rsvp, Stance, Trigger
from agentlife.sim.world.state import Agent, ScheduledOccasion

IMPORTANCE = 7


def describe(ctx: EngineContext, occasion: ScheduledOccasion) -> str:
    weekday = ctx.words.say("weekdays", ctx.clock.time(occasion.start).weekday())
    return ctx.say(
        "occasion.fact",
        host=occasion.host,
        thing=occasion.name,
        place=occasion.place,
        day=weekday,
        time=ctx.clock.hhmm(occasion.start),
    )


def found(ctx: EngineContext, occasion: ScheduledOccasion, source: str) -> Memory:
    """Create an occasion, which only its host knows of. Returns the host's memory of it."""
    host, fact = ctx.state.agents[occasion.host], describe(ctx, occasion)
    ctx.emit(e.OccasionChanged(occasion.name, occasion, text="" if source == "worldmap" else fact))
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
        secret=occasion.private,
    )
    ctx.emit(e.RsvpChanged(occasion.name, Rsvp("going", memory.id, memory.id), agent=host.name))
    _consider_today(ctx, host, occasion)
    return memory


def learn(ctx: EngineContext, agent: Agent, name: str, memory: Memory) -> None:
    occasion = ctx.state.occasions.get(name)
    if occasion and name not in agent.occasions:
        text = ctx.say("occasion.heard", name=agent.name, thing=name)
        rsvp = Rsvp("heard", memory.id, memory.origin or memory.id)
        ctx.emit(e.RsvpChanged(name, rsvp, agent=agent.name, text=text))
        _consider_today(ctx, agent, occasion)


def answer(ctx: EngineContext, agent: Agent, name: str, going: bool) -> None:
    stance: Stance = "going" if going else "declined"
    if name in agent.occasions and agent.occasions[name].stance != stance:
        text = ctx.say(f"occasion.{stance}", name=agent.name, thing=name)
        rsvp = replace(agent.occasions[name], stance=stance)
        ctx.emit(e.RsvpChanged(name, rsvp, agent=agent.name, text=text))


def keep_time(ctx: EngineContext) -> None:
    for occasion in list(ctx.state.occasions.values()):
        if occasion.phase == "ahead" and ctx.tick >= occasion.start:
            text = ctx.say("occasion.begins", thing=occasion.name, place=occasion.place)
            ctx.emit(e.OccasionChanged(occasion.name, replace(occasion, phase="on"), text=text))
            for place in ctx.space.family(occasion.place):
                for agent in ctx.standing_in(place):
                    notice_any(ctx, agent)
        elif occasion.phase == "on" and ctx.tick >= occasion.end:
            _end(ctx, occasion)


def notice_any(ctx: EngineContext, agent: Agent) -> None:
    """Count the agent in at an occasion that it has come to, or let it see one going on."""
    for name, occasion in list(ctx.state.occasions.items()):
        if occasion.phase != "on" or agent.asleep or agent.name in occasion.attended:
            continue
        if not ctx.space.within(agent.place, occasion.place):
            continue
        rsvp, step = agent.occasions.get(name), agent.activity.step if agent.activity else None
        if rsvp and (rsvp.stance == "going" or (step and step.target == name)):
            joined = replace(occasion, attended=(*occasion.attended, agent.name))
            ctx.emit(e.OccasionChanged(name, joined, agent=agent.name))
        elif rsvp is None and occasion.attended:
            text = ctx.say("occasion.seen", thing=name, place=occasion.place)
            memory = ctx.remember(agent, "observation", text, 5, "seen", topic=f"occasion:{name}")
            learn(ctx, agent, name, memory)


def _consider_today(ctx: EngineContext, agent: Agent, occasion: ScheduledOccasion) -> None:
    if occasion.start < agent.planned_until and occasion.phase != "over":
        alert(ctx, agent, Trigger("occasion", describe(ctx, occasion), occasion.name))


def _end(ctx: EngineContext, occasion: ScheduledOccasion) -> None:
    names = ctx.words.join(occasion.attended)
    text = ctx.say(
        "occasion.ends" if names else "occasion.nobody", thing=occasion.name, names=names
    )
    occasion = replace(occasion, phase="over", outcome="held")
    ctx.emit(e.OccasionChanged(occasion.name, occasion, text=text))
    judging.note_occasion(ctx, occasion)
    for name in occasion.attended:
        if agent := ctx.state.agents.get(name):
            others = tuple(other for other in occasion.attended if other != name)
            key = "occasion.i_went" if others else "occasion.i_was_alone"
            text = ctx.say(key, thing=occasion.name, names=ctx.words.join(others))
            ctx.remember(agent, "action", text, IMPORTANCE, "did", people=others, topic="attended")

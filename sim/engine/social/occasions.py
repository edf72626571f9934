"""Occasions: who knows of one, who means to go, and who came. Nothing makes anyone go."""

from __future__ import annotations

from msgspec.structs import replace

from agentlife.sim.engine.context import Stage
from agentlife.sim.engine.systems.perception import alert
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Memory, Rsvp, Stance, Trigger
from agentlife.sim.world.state import Agent, Gathering

IMPORTANCE = 7


def describe(stage: Stage, occasion: Gathering) -> str:
    weekday = stage.words.say("weekdays", stage.clock.time(occasion.start).weekday())
    return stage.say(
        "occasion.fact",
        host=occasion.host,
        thing=occasion.name,
        place=occasion.place,
        day=weekday,
        time=stage.clock.hhmm(occasion.start),
    )


def found(stage: Stage, occasion: Gathering, source: str) -> Memory:
    """Create an occasion, which only its host knows of. Returns the host's memory of it."""
    host, fact = stage.state.agents[occasion.host], describe(stage, occasion)
    stage.emit(
        e.OccasionChanged(occasion.name, occasion, text="" if source == "worldmap" else fact)
    )
    text = stage.say("occasion.i_host", fact=fact, about=occasion.description).strip()
    memory = stage.remember(
        host, "plan", text, 8, source, topic=f"occasion:{occasion.name}", fact=fact
    )
    stage.emit(e.RsvpChanged(occasion.name, Rsvp("going", memory.id, memory.id), agent=host.name))
    _consider_today(stage, host, occasion)
    return memory


def learn(stage: Stage, agent: Agent, name: str, memory: Memory) -> None:
    occasion = stage.state.occasions.get(name)
    if occasion and name not in agent.occasions:
        text = stage.say("occasion.heard", name=agent.name, thing=name)
        rsvp = Rsvp("heard", memory.id, memory.origin or memory.id)
        stage.emit(e.RsvpChanged(name, rsvp, agent=agent.name, text=text))
        _consider_today(stage, agent, occasion)


def answer(stage: Stage, agent: Agent, name: str, going: bool) -> None:
    stance: Stance = "going" if going else "declined"
    if name in agent.occasions and agent.occasions[name].stance != stance:
        text = stage.say(f"occasion.{stance}", name=agent.name, thing=name)
        rsvp = replace(agent.occasions[name], stance=stance)
        stage.emit(e.RsvpChanged(name, rsvp, agent=agent.name, text=text))


def keep_time(stage: Stage) -> None:
    for occasion in list(stage.state.occasions.values()):
        if occasion.phase == "ahead" and stage.tick >= occasion.start:
            text = stage.say("occasion.begins", thing=occasion.name, place=occasion.place)
            stage.emit(e.OccasionChanged(occasion.name, replace(occasion, phase="on"), text=text))
            for place in stage.space.family(occasion.place):
                for agent in stage.standing_in(place):
                    notice_any(stage, agent)
        elif occasion.phase == "on" and stage.tick >= occasion.end:
            _end(stage, occasion)


def notice_any(stage: Stage, agent: Agent) -> None:
    """Count the agent in at an occasion that it has come to, or let it see one going on."""
    for name, occasion in list(stage.state.occasions.items()):
        if occasion.phase != "on" or agent.asleep or agent.name in occasion.attended:
            continue
        if not stage.space.within(agent.place, occasion.place):
            continue
        rsvp, step = agent.occasions.get(name), agent.activity.step if agent.activity else None
        if rsvp and (rsvp.stance == "going" or (step and step.target == name)):
            joined = replace(occasion, attended=(*occasion.attended, agent.name))
            stage.emit(e.OccasionChanged(name, joined, agent=agent.name))
        elif rsvp is None and occasion.attended:
            text = stage.say("occasion.seen", thing=name, place=occasion.place)
            memory = stage.remember(agent, "observation", text, 5, "seen", topic=f"occasion:{name}")
            learn(stage, agent, name, memory)


def _consider_today(stage: Stage, agent: Agent, occasion: Gathering) -> None:
    if occasion.start < agent.planned_until and occasion.phase != "over":
        alert(stage, agent, Trigger("occasion", describe(stage, occasion), occasion.name))


def _end(stage: Stage, occasion: Gathering) -> None:
    names = stage.words.join(occasion.attended)
    text = stage.say(
        "occasion.ends" if names else "occasion.nobody", thing=occasion.name, names=names
    )
    stage.emit(e.OccasionChanged(occasion.name, replace(occasion, phase="over"), text=text))
    for name in occasion.attended:
        if agent := stage.state.agents.get(name):
            others = tuple(other for other in occasion.attended if other != name)
            key = "occasion.i_went" if others else "occasion.i_was_alone"
            text = stage.say(key, thing=occasion.name, names=stage.words.join(others))
            stage.remember(
                agent, "action", text, IMPORTANCE, "did", people=others, topic="attended"
            )

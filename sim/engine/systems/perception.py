"""Seeing what is near and has changed."""

from __future__ import annotations

from agentlife.sim.engine.context import Stage
from agentlife.sim.engine.systems.knowledge import WITHOUT, believed_state, describe, haunts
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Trigger
from agentlife.sim.world.state import Agent, Belief
from agentlife.worldmaps.model import Thing, Utility

_PEOPLE_AT_A_GLANCE, _SAME_SIGHT_MINUTES, _NEW_SIGHT_MINUTES = 2, 240, 60


def look_at_objects(stage: Stage, agent: Agent, aim: str = "") -> Trigger | None:
    """Bring the agent's beliefs up to date with what it can see. Returns the most notable news."""
    state, space = stage.state, stage.space
    news = None
    in_view = dict.fromkeys((*space.objects_in.get(agent.place, ()), aim))
    for thing in (state.objects[name] for name in in_view if name in state.objects):
        if thing.id == aim or space.near(
            agent.tile, next(iter(thing.tiles), None), state.rules.sight
        ):
            if believed_state(state, agent, thing) != thing.state:
                news = _notice_object(stage, agent, thing) or news
            for utility in state.kinds[thing.kind].requires if thing.state == "ok" else ():
                if (utility in state.cut) != (utility in agent.beliefs):
                    news = _notice_utility(stage, agent, utility) or news
    return news


def look_at_people(stage: Stage, agent: Agent) -> None:
    noted = 0
    for other in stage.around(agent, stage.state.rules.sight):
        if other.activity is None or other.activity.phase != "doing":
            continue
        step = other.activity.step
        topic = f"saw:{step.action}"
        if other.name in agent.seen:
            when, at = agent.seen[other.name]
            wait = _SAME_SIGHT_MINUTES if at == topic else _NEW_SIGHT_MINUTES
            if stage.clock.minutes(stage.tick - when) < wait:
                continue
        text = stage.say("saw.person", name=other.name, doing=step.doing, place=agent.place)
        stage.remember(agent, "observation", text, 2, "seen", people=(other.name,), topic=topic)
        noted += 1
        if noted == _PEOPLE_AT_A_GLANCE:
            return


def witness(stage: Stage, actor: Agent, fact: str, importance: int, but: str = "") -> None:
    """Those awake and in sight remember what `actor` did."""
    for other in stage.around(actor, stage.state.rules.sight):
        if not other.asleep and other.name != but:
            text = stage.say("saw.deed", fact=fact)
            stage.remember(
                other, "observation", text, importance, "seen", people=(actor.name,), fact=fact
            )


def alert(stage: Stage, agent: Agent, trigger: Trigger) -> None:
    """Have the agent think about reacting, now or as soon as it is free to."""
    busy = agent.played or agent.conversation or agent.duty or agent.asleep
    if trigger.kind == "whisper" and not agent.played:
        stage.ask(agent, "react", trigger=trigger)
    elif busy or stage.asks(agent.name, "react", "choose"):
        stage.emit(e.Alerted(trigger, agent=agent.name))
    else:
        stage.ask(agent, "react", trigger=trigger)


def _notice_object(stage: Stage, agent: Agent, thing: Thing) -> Trigger | None:
    before = believed_state(stage.state, agent, thing)
    if before == "unknown" and thing.state == "removed":
        return None
    news: Belief = "unknown" if before == "unknown" and thing.state == "ok" else thing.state
    line = stage.say(f"finds.{news}", name=agent.name, thing=thing.name, place=thing.place)
    stage.emit(e.Noticed(thing.id, thing.state, agent=agent.name, text=line))
    fact = describe(stage, thing, news)
    known = haunts(stage, agent)
    close = thing.place in known.home | known.work or not stage.state.places[thing.place].inside
    importance = (5 if news in ("ok", "unknown") else 7) - (0 if close else 2)
    stage.remember(
        agent, "observation", fact, importance, "seen", topic=f"object:{thing.id}", fact=fact
    )
    return Trigger("saw", fact, thing.id) if news != "ok" and close else None


def _notice_utility(stage: Stage, agent: Agent, utility: Utility) -> Trigger | None:
    now: Belief = WITHOUT[utility] if utility in stage.state.cut else "ok"
    key = f"{utility}.{'back' if now == 'ok' else 'off'}"
    stage.emit(
        e.Noticed(utility, now, agent=agent.name, text=stage.say(f"finds.{key}", name=agent.name))
    )
    fact = stage.say(key)
    stage.remember(agent, "observation", fact, 7, "seen", topic=f"object:{utility}", fact=fact)
    return None if now == "ok" else Trigger("saw", fact, utility)

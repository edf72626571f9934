"""Seeing what is near and has changed."""

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.systems.knowledge import (
    WITHOUT,
    ObjectNews,
    believed_state,
    describe,
    known_places,
    visible_values,
)
from agentlife.sim.world import events as e
from agentlife.sim.world.attributes import of_object
from agentlife.sim.world.records import Trigger
from agentlife.sim.world.state import Agent, ObjectStatus
from agentlife.worldmaps.model import Utility, WorldObject

_PEOPLE_AT_A_GLANCE, _SAME_SIGHT_MINUTES, _NEW_SIGHT_MINUTES = 2, 240, 60


def look_at_objects(ctx: EngineContext, agent: Agent, aim: str = "") -> Trigger | None:
    """Bring the agent's beliefs up to date with what it can see. Returns the most notable news."""
    state, space = ctx.state, ctx.space
    news = None
    in_view = dict.fromkeys((*space.objects_in.get(agent.place, ()), aim))
    beds = _new_beds(ctx, agent) if state.first_beliefs else []
    for thing in (state.objects[name] for name in (*in_view, *beds) if name in state.objects):
        if thing.id in (aim, *beds) or space.near(
            agent.tile, next(iter(thing.tiles), None), state.settings.sight
        ):
            if believed_state(state, agent, thing) != thing.state:
                news = _notice_object(ctx, agent, thing) or news
            if state.attributes and thing.state != "removed":
                look_at_values(ctx, agent, thing)
            for utility in state.kinds[thing.kind].requires if thing.state == "ok" else ():
                if (utility in state.cut) != (utility in agent.known_objects):
                    news = _notice_utility(ctx, agent, utility) or news
    return news


def _new_beds(ctx: EngineContext, agent: Agent) -> list[str]:
    """Whoever is at home learns of a new bed there, or they might never go where it stands."""
    state, home = ctx.state, known_places(ctx, agent).home
    new = (state.objects[name] for name, was in state.first_beliefs.items() if was == "unknown")
    return [
        thing.id
        for thing in (new if agent.place in home else ())
        if thing.place in home and thing.id not in agent.known_objects
        if "sleep" in ctx.catalog.served_by(state.kinds[thing.kind])
    ]


def look_at_values(ctx: EngineContext, agent: Agent, thing: WorldObject) -> None:
    """Note what an object visibly holds, and remember it if something has run out."""
    values, seen = visible_values(ctx, of_object(thing.id)), agent.sightings.get(thing.id)
    stale = seen is None or ctx.clock.minutes(ctx.tick - seen.tick) >= _SAME_SIGHT_MINUTES
    if not values or (seen and seen.values == values and not stale):
        return
    ctx.emit(e.AttributesSeen(thing.id, values, agent=agent.name))
    for name, value in values.items():
        if not value and seen and seen.values.get(name):
            what = ctx.state.definitions[name].label
            fact = ctx.say("run_out", thing=thing.name, place=thing.place, what=what)
            ctx.remember(
                agent, "observation", fact, 4, "seen", topic=f"stock:{thing.id}", fact=fact
            )


def look_at_people(ctx: EngineContext, agent: Agent) -> None:
    noted = 0
    for other in ctx.around(agent, ctx.state.settings.sight):
        if other.activity is None or other.activity.phase != "doing":
            continue
        step = other.activity.step
        if step.action == "attempt" and not ctx.asks(other.name, "resolve"):
            continue  # its outcome is known, so it is over
        topic = f"saw:{step.action}"
        if other.name in agent.seen:
            when, at = agent.seen[other.name]
            wait = _SAME_SIGHT_MINUTES if at == topic else _NEW_SIGHT_MINUTES
            if ctx.clock.minutes(ctx.tick - when) < wait:
                continue
        text = ctx.say("saw.person", name=other.name, doing=step.doing, place=agent.place)
        ctx.remember(agent, "observation", text, 2, "seen", people=(other.name,), topic=topic)
        noted += 1
        if noted == _PEOPLE_AT_A_GLANCE:
            return


def witness(ctx: EngineContext, actor: Agent, fact: str, importance: int, but: str = "") -> None:
    """Those awake and in sight remember what `actor` did."""
    for other in ctx.around(actor, ctx.state.settings.sight):
        if not other.asleep and other.name != but:
            text = ctx.say("saw.deed", fact=fact)
            ctx.remember(
                other, "observation", text, importance, "seen", people=(actor.name,), fact=fact
            )


def note_own_change(ctx: EngineContext, agent: Agent, thing: WorldObject) -> None:
    """The agent has just mended, broken or made this. The memory supersedes any older of it."""
    known = believed_state(ctx.state, agent, thing)
    ctx.emit(e.Noticed(thing.id, thing.state, agent=agent.name))
    if known not in (thing.state, "unknown"):
        fact = describe(ctx, thing, _news(known, thing.state))
        ctx.remember(agent, "observation", fact, 3, "seen", topic=f"object:{thing.id}", fact=fact)


def alert(ctx: EngineContext, agent: Agent, trigger: Trigger) -> None:
    """Have the agent think about reacting, now or as soon as it is free to."""
    if trigger.kind in ("saw", "heard") and ctx.asks(agent.name, "plan"):
        ctx.withdraw(agent.name, "plan")  # it was asked for before this was known
        ctx.ask(agent, "plan")
    busy = agent.played or agent.conversation or agent.duty or agent.asleep
    if trigger.kind == "whisper" and not agent.played:
        ctx.ask(agent, "react", trigger=trigger)
    elif busy or ctx.asks(agent.name, "react", "choose"):
        ctx.emit(e.Alerted(trigger, agent=agent.name))
    else:
        ctx.ask(agent, "react", trigger=trigger)


def _news(before: ObjectStatus, now: ObjectStatus) -> ObjectNews:
    """What is in order may be new, or stand in for what was gone, or only be working again."""
    if now == "ok" and before in ("unknown", "removed"):
        return "unknown" if before == "unknown" else "replaced"
    return now


def _notice_object(ctx: EngineContext, agent: Agent, thing: WorldObject) -> Trigger | None:
    before = believed_state(ctx.state, agent, thing)
    if before == "unknown" and thing.state == "removed":
        return None
    news = _news(before, thing.state)
    line = ctx.say(f"finds.{news}", name=agent.name, thing=thing.name, place=thing.place)
    ctx.emit(e.Noticed(thing.id, thing.state, thing.state != "ok", agent=agent.name, text=line))
    fact = describe(ctx, thing, news)
    known = known_places(ctx, agent)
    close = thing.place in known.home | known.work or not ctx.state.places[thing.place].inside
    importance = (5 if thing.state == "ok" else 7) - (0 if close else 2)
    ctx.remember(
        agent, "observation", fact, importance, "seen", topic=f"object:{thing.id}", fact=fact
    )
    return Trigger("saw", fact, thing.id) if news not in ("ok", "replaced") and close else None


def _notice_utility(ctx: EngineContext, agent: Agent, utility: Utility) -> Trigger | None:
    now: ObjectStatus = WITHOUT[utility] if utility in ctx.state.cut else "ok"
    key = f"{utility}.{'back' if now == 'ok' else 'off'}"
    ctx.emit(
        e.Noticed(utility, now, agent=agent.name, text=ctx.say(f"finds.{key}", name=agent.name))
    )
    fact = ctx.say(key)
    ctx.remember(agent, "observation", fact, 7, "seen", topic=f"object:{utility}", fact=fact)
    return None if now == "ok" else Trigger("saw", fact, utility)

"""When the next incident comes, and which it is."""

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.storyteller import casting, repertoire, telling
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Upcoming
from agentlife.sim.world.rng import draw
from agentlife.worldmaps.model import Incident

QUIET_HOURS = {"calm": 56, "lively": 16, "wild": 5}
_PEOPLE_A_STORY, _MOST_STORIES = 8, 3  # a crowd has more going on than a household
_REST = 20  # in quiet spells, before the same incident can be drawn again
_DAYTIME, _TURN_MINUTES = range(8, 20), 3 * 24 * 60
_MOODY, _USUAL_WEIGHT, _INVENTED_PERCENT = 15, 10, 30


def keep_time(ctx: EngineContext) -> None:
    state = ctx.state
    on = state.settings.storyteller != "off"
    for key, entry in [each for each in state.upcoming.items() if each[1].tick <= ctx.tick]:
        if key not in state.upcoming or key in (ask.about for ask in state.questions.values()):
            continue
        if entry.posed:
            telling.pose(ctx, key)  # the question was withdrawn, or its answer overtaken
        elif on or entry.story:
            telling.tell(ctx, key, entry)
        else:
            ctx.emit(e.IncidentPlanned(key))
    if on and "dated incidents" not in ctx.derived:
        ctx.derived["dated incidents"] = True
        _plan_dated(ctx)
    if on and ctx.tick % ctx.clock.ticks(60) == 0 and _is_time(ctx):
        _draw(ctx)


def _plan_dated(ctx: EngineContext) -> None:
    state = ctx.state
    for incident in state.incidents:
        if incident.weight and incident.at and incident.at >= ctx.clock.start:
            tick = max(2, ctx.clock.tick_at(incident.at))
            if tick > ctx.tick and state.told.get(incident.name) != tick:
                entry = Upcoming(tick, incident.name)
                ctx.emit(e.IncidentPlanned(incident.name, entry, fresh=True))


def _quiet_ticks(ctx: EngineContext) -> int:
    stories = min(_MOST_STORIES, 1 + len(ctx.state.agents) // _PEOPLE_A_STORY)
    return ctx.clock.ticks(60 * QUIET_HOURS[ctx.state.settings.storyteller] // stories)


def _is_time(ctx: EngineContext) -> bool:
    """After a quiet spell of chance length, and not on the eve of something already planned."""
    state, quiet = ctx.state, _quiet_ticks(ctx)
    last = state.quiet_since
    spell = quiet * (50 + draw(state.seed, last, "quiet") % 100) // (100 if last else 1000)
    soon = any(entry.tick < ctx.tick + quiet // 4 for entry in state.upcoming.values())
    hour = ctx.clock.time(ctx.tick).hour
    # A spell that ran out overnight would otherwise always end at breakfast.
    hour_fits = hour in _DAYTIME and (
        state.settings.storyteller == "wild" or ctx.roll("", "hour", _DAYTIME.stop - hour) < 3
    )
    return ctx.tick >= last + spell and hour_fits and not soon


def _draw(ctx: EngineContext) -> None:
    state, rested = ctx.state, ctx.tick - _REST * _quiet_ticks(ctx)
    mood = sum(agent.mood(ctx.tick) for agent in state.agents.values()) // max(1, len(state.agents))
    weights = {
        each.name: (each, _weight(each, mood))
        for each in repertoire.drawable(state)
        if each.name not in state.barred
        if each.name not in state.told or (not each.once and state.told[each.name] <= rested)
    }
    while weights:
        left = ctx.roll("", f"incident {len(weights)}", sum(w for _, w in weights.values()))
        incident = next(each for each, w in weights.values() if (left := left - w) < 0)
        del weights[incident.name]
        if cast := casting.cast_for(ctx, incident, {}, awake=True):
            key, due = f"{incident.name}|{ctx.tick}", ctx.after(15 + ctx.roll("", "delay", 40))
            ctx.emit(e.IncidentPlanned(key, Upcoming(due, incident.name, dict(cast)), fresh=True))
            ordinary = incident.weight <= _USUAL_WEIGHT and incident not in state.incidents
            lead = casting.lead_of(ctx, cast)
            if lead:
                ctx.start_cooldown(lead, casting.LED, _TURN_MINUTES)
            if lead and ordinary and ctx.roll("", "invent") < _INVENTED_PERCENT:
                ctx.ask(lead, "invent", about=key)
            return


def _weight(incident: Incident, mood: int) -> int:
    """Trouble seeks the contented, and luck the downcast."""
    if abs(mood) < _MOODY or incident.tone == "mixed":
        return 2 * incident.weight
    return incident.weight * (4 if (incident.tone == "good") == (mood < 0) else 1)

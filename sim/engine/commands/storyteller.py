"""The commands that set the storyteller's pace, bring an incident about, or rule one out."""

from typing import cast, get_args

from agentlife.sim.engine.commands import parser as w
from agentlife.sim.engine.commands import schedule
from agentlife.sim.engine.commands.parser import CommandArgs, CommandPlan, CommandRefused
from agentlife.sim.engine.storyteller import casting
from agentlife.sim.engine.storyteller.repertoire import incidents, say
from agentlife.sim.world import events as e
from agentlife.sim.world.attributes import of_character
from agentlife.sim.world.records import Upcoming
from agentlife.worldmaps.model import Pace
from agentlife.worldmaps.text import normalize


def set_pace(order: CommandArgs) -> CommandPlan:
    ctx = order.ctx
    pace = cast(Pace, w.one_of(w.required(order.words, "The pace"), get_args(Pace), "pace"))
    return CommandPlan(say(ctx, f"pace.{pace}"), lambda: ctx.emit(e.StorytellerSet(pace)))


def bring_about(order: CommandArgs) -> CommandPlan:
    ctx, state = order.ctx, order.state
    known = {name: each for name, each in incidents(state).items() if each.says}
    whole = normalize(w.text_of(order.words)) in map(normalize, known)
    named, lead = (order.words, order.words[:0]) if whole else w.divide(order.words, "for")
    name = w.one_of(w.required(named, "The incident"), known, "incident")
    given = {"self": of_character(w.person(state, lead).name)} if lead else {}
    if name in state.barred:
        raise CommandRefused(f'"{name}" has been cancelled.')
    players = casting.cast_for(ctx, known[name], given, awake=False)
    if players is None:
        needs = f" It needs: {'; '.join(known[name].when)}" if known[name].when else ""
        raise CommandRefused(f'Nobody and nothing fits the roles of "{name}" now.{needs}')
    key = f"{name}|{players['self']}|{ctx.tick}"
    entry = Upcoming(ctx.tick + 1, name, dict(players), key)
    return CommandPlan(
        say(ctx, "ordered", name=name), lambda: ctx.emit(e.IncidentPlanned(key, entry))
    )


def cancel(order: CommandArgs) -> CommandPlan:
    """`cancel incident NAME` rules out one that is not ahead yet, as a fork may need to."""
    ctx, state, (first, *rest) = order.ctx, order.state, order.words or (None,)
    ahead = schedule.matching(w.text_of(order.words), schedule.cancellable(state))
    if ahead or not (first and rest and normalize(first.text) == "incident"):
        return schedule.cancel(order)
    name = w.one_of(w.text_of(order.words[1:]), incidents(state), "incident")
    return CommandPlan(say(ctx, "barred", name=name), lambda: ctx.emit(e.IncidentBarred(name)))

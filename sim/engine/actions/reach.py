"""Whom an agent thinks that it could go up to."""

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household import roles
from agentlife.sim.engine.social.promise_outcomes import bare_words
from agentlife.sim.engine.systems import timetable
from agentlife.sim.text.intentions import found
from agentlife.sim.text.words import names_person
from agentlife.sim.world.households import household_of
from agentlife.sim.world.records import Tie
from agentlife.sim.world.state import Agent

_PEOPLE_SOUGHT, _WELL_KNOWN = 6, 40


def people(ctx: EngineContext, agent: Agent, tick: int, named: str = "") -> list[tuple[Agent, str]]:
    """Those in sight, the one `named`, the closest ties and any whom a promise of theirs names.

    Each comes with their place, if they are in sight.
    """
    ties = agent.ties
    seen = [o.name for o in ctx.around(agent, ctx.state.settings.sight) if not o.asleep]
    close = sorted(ties, key=lambda name: (-ties[name].familiarity - abs(ties[name].liking), name))
    cannot_seek = agent.place in ctx.space.away or roles.doer(agent) == "animal"
    words = [promise.text for promise in bare_words(ctx, agent.name)]
    owed = (name for text in words for name in ctx.state.agents if names_person(text, name))
    names = dict.fromkeys(seen if cannot_seek else (*seen, named, *close[:_PEOPLE_SOUGHT], *owed))
    return [
        (other, agent.place if other.name in seen else "")
        for other in filter(None, map(ctx.state.agents.get, names))
        if other is not agent and not _is_known_to_be_out(ctx, agent, other, tick)
        if agent.cooldowns.get(f"seek:{other.name}", 0) <= tick
    ]


def may_approach(ctx: EngineContext, agent: Agent, other: Agent, action: str, tick: int) -> bool:
    """Having just talked with someone is no bar to giving them something, or to a promised word."""
    talks = ctx.state.settings.talk_frequency or agent.played
    if action == "talk" and not (talks and roles.can_talk(other)):
        return False
    return agent.cooldowns.get(f"{action}:{other.name}", 0) <= tick or any(
        (p.by, p.status, p.unclear) == (agent.name, "open", False)
        and names_person(p.text, other.name)
        and found("promise.speaks", p.text)
        and p.made > (agent.ties.get(other.name, Tie()).last_talk or 0)
        for p in ctx.state.promises.values()
    )


def _is_known_to_be_out(ctx: EngineContext, agent: Agent, other: Agent, tick: int) -> bool:
    """One knows when a housemate is in bed or out, and the working hours of a close friend."""
    out = other.place in ctx.space.away and other.place != agent.place
    if agent.played or not (out or other.asleep):
        return False
    if other.name in household_of(ctx.state, agent.name).members:
        return True
    known = other.name in agent.ties and agent.ties[other.name].familiarity >= _WELL_KNOWN
    return out and known and timetable.is_due_out(ctx, other, tick)

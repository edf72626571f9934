"""Whom an agent thinks that it could go up to."""

from collections.abc import Iterator

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household import roles
from agentlife.sim.engine.systems import timetable
from agentlife.sim.world.households import household_of
from agentlife.sim.world.state import Agent

_PEOPLE_SOUGHT, _WELL_KNOWN = 6, 40


def people(
    ctx: EngineContext, agent: Agent, action: str, tick: int, named: str = ""
) -> Iterator[tuple[str, str]]:
    """Those in sight, the one `named` and the closest ties, each with their place if in sight."""
    if action == "talk" and not (ctx.state.settings.talk_frequency or agent.played):
        return
    ties = agent.ties
    seen = [o.name for o in ctx.around(agent, ctx.state.settings.sight) if not o.asleep]
    close = sorted(ties, key=lambda name: (-ties[name].familiarity - abs(ties[name].liking), name))
    cannot_seek = agent.place in ctx.space.away or roles.doer(agent) == "animal"
    for name in dict.fromkeys(seen if cannot_seek else (*seen, named, *close[:_PEOPLE_SOUGHT])):
        other = ctx.state.agents.get(name)
        if other is None or other is agent or _is_known_to_be_out(ctx, agent, other, tick):
            continue
        if action == "talk" and not roles.can_talk(other):
            continue
        # Having just talked with someone is no bar to giving them something.
        if all(agent.cooldowns.get(f"{key}:{name}", 0) <= tick for key in ("seek", action)):
            yield name, agent.place if name in seen else ""


def _is_known_to_be_out(ctx: EngineContext, agent: Agent, other: Agent, tick: int) -> bool:
    """One knows when a housemate is in bed or out, and the working hours of a close friend."""
    out = other.place in ctx.space.away and other.place != agent.place
    if agent.played or not (out or other.asleep):
        return False
    if other.name in household_of(ctx.state, agent.name).members:
        return True
    known = other.name in agent.ties and agent.ties[other.name].familiarity >= _WELL_KNOWN
    return out and known and timetable.is_due_out(ctx, other, tick)

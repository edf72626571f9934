"""The regular look at everyone's mood."""

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.mood import absence, everyday, lows

_LOOK_MINUTES, _LOOKS_BETWEEN_PINING = 15, 23


def keep_time(ctx: EngineContext) -> None:
    look, rest = divmod(ctx.tick, ctx.clock.ticks(_LOOK_MINUTES))
    if rest:
        return
    state = ctx.state
    if state.departed:
        absence.call_off_occasions(ctx)
    for agent in [agent for agent in state.agents.values() if not agent.asleep]:
        everyday.miss_things(ctx, agent)
        if state.departed or agent.missing:
            absence.keep_time(ctx, agent)
        if look % _LOOKS_BETWEEN_PINING == 0 and state.settings.talk_frequency:
            absence.pine(ctx, agent)
        lows.keep_time(ctx, agent)

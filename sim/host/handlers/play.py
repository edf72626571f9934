"""Taking a character over, and handing it back."""

from agentlife.sim.host.context import ViewerContext
from agentlife.sim.protocol import play
from agentlife.sim.runs.names import quoted
from agentlife.worldmaps.text import clean


async def take_character(context: ViewerContext, request: play.TakeSeat) -> str:
    name = clean(request.agent)
    if request.join is not None:
        await context.host.command(f"add character {quoted(name)} {request.join}".strip())
    await context.host.players.take(context.viewer, name)
    return context.viewer.playing


async def release_character(context: ViewerContext, request: play.ReleaseSeat) -> None:
    await context.host.players.release(context.viewer)

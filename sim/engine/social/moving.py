"""A couple's moving in together, and one of them moving out again."""

from collections.abc import Iterator

from msgspec.structs import replace

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.household import roles
from agentlife.sim.engine.mood import say
from agentlife.sim.world import events as e
from agentlife.sim.world.households import household_of, housemates
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import WorldObject


def move_in(ctx: EngineContext, one: Agent, other: Agent) -> None:
    """To whichever of them has a bed for two. Nobody leaves a child or an animal behind."""
    for mover, host in ((one, other), (other, one)):
        home, together = host.persona.home, host.name in household_of(ctx.state, mover.name).members
        beds = (bed for bed in _beds(ctx) if bed.place == home and {*bed.owners} <= {host.name})
        roomy = any(ctx.state.kinds[bed.kind].seats > 1 for bed in beds)
        tied = not together and any(roles.doer(o) != "adult" for o in housemates(ctx.state, mover))
        if roomy and not tied and home != mover.persona.home:
            _move(ctx, mover, host, home, "moved_in")
            return


def move_out(ctx: EngineContext, one: Agent, other: Agent) -> None:
    """Back to a bed of one's own, or else to one that is free. With neither, both stay."""
    state = ctx.state
    if other.name not in household_of(state, one.name).members:
        return
    homes = {agent.persona.home for agent in state.agents.values()}
    for mover, left in ((one, other), (other, one)):
        for bed in _beds(ctx):
            if mover.name in bed.owners and bed.place not in (
                mover.persona.home,
                left.persona.home,
            ):
                _move(ctx, mover, left, bed.place, "moved_out")
                return
    free = (
        b for b in _beds(ctx) if b.place not in homes and state.agents.keys().isdisjoint(b.owners)
    )
    rooms = household_of(state, one.name).rooms
    spare = min(free, key=lambda bed: bed.place in rooms, default=None)
    if spare and (spare.place not in rooms or one.persona.home == other.persona.home):
        ctx.emit(e.ObjectChanged(replace(spare, owner=one.name)))
        _move(ctx, one, other, spare.place, "moved_out")


def _beds(ctx: EngineContext) -> Iterator[WorldObject]:
    for thing in ctx.state.objects.values():
        if thing.state != "removed" and "sleep" in ctx.catalog.served_by(
            ctx.state.kinds[thing.kind]
        ):
            yield thing


def _move(ctx: EngineContext, mover: Agent, other: Agent, home: str, turn: str) -> None:
    text = say(ctx, f"tie.{turn}", name=mover.name, other=other.name, place=home)
    ctx.emit(e.PersonaChanged(replace(mover.persona, home=home), agent=mover.name))
    ctx.emit(e.TieChanged(other.name, mover.ties[other.name], turn, agent=mover.name, text=text))
    for each in (mover, other):
        ctx.remember(each, "action", text, 8, "did", topic=turn, fact=text)

"""Meddling in somebody else's room, and being seen at it."""

from collections.abc import Sequence

from agentlife.sim.engine.claims import beliefs, declared
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.questions.answers import Effect
from agentlife.sim.engine.rules.circumstances import is_outdoors
from agentlife.sim.engine.social import promises
from agentlife.sim.engine.systems.knowledge import known_places
from agentlife.sim.engine.systems.perception import alert
from agentlife.sim.text.intentions import found
from agentlife.sim.text.sentences import sentences
from agentlife.sim.text.statements import is_negative
from agentlife.sim.text.words import mentions
from agentlife.sim.world import events as e
from agentlife.sim.world.households import household_of
from agentlife.sim.world.records import CERTAIN, Trigger
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import Claim

_MEDDLING = ("find_hidden", "take_item", "break_object")
_NEARBY_TILES, _NOTICE_CHANCE, _HURT = 12, 30, 25


def risk(ctx: EngineContext, agent: Agent, what: str, effects: Sequence[Effect]) -> None:
    """Those in the room see it, and those nearby may. Otherwise it is the agent's secret."""
    state, place = ctx.state, agent.place
    if place in known_places(ctx, agent).places or state.places[place].public:
        return
    others = [other for other in state.agents.values() if other is not agent]
    owners = [other for other in others if other.persona.home == place]
    owners = owners or [o for o in others if place in household_of(state, o.name).rooms]
    received = any(owner.place == place and not owner.asleep for owner in owners)
    meddles = any(effect.kind in _MEDDLING for effect in effects)
    if not owners or not (meddles or (mentions(what, place) and not received)):
        return
    if promises.note_entry(ctx, agent, [owner.name for owner in owners]):
        return
    claim = Claim(
        f"{agent.name} in {place} on {ctx.clock.time(ctx.tick).date()}",
        ctx.say("attempt.trespass", name=agent.name, place=place),
        True,
        (agent.name,),
        secret=True,
        blames=agent.name,
        wrongs=tuple(owner.name for owner in owners),
        hurt=_HURT,
    )
    declared.establish(ctx, [claim], "did")
    # Somebody who lives there has no outer door to be seen going in by.
    indoors = agent.persona.home in household_of(state, owners[0].name).rooms
    for other in others:
        near = other.tile is not None and ctx.space.distance(other.tile, place) <= _NEARBY_TILES
        near = near and not (indoors and is_outdoors(ctx, other.place))
        sees = other.place == place or (near and ctx.roll(other.name, "notice") < _NOTICE_CHANCE)
        if sees and not other.asleep and not beliefs.believes(other, claim.id):
            beliefs.learn(ctx, other, state.claims[claim.id], CERTAIN, "seen")
            alert(ctx, other, Trigger("saw", claim.text, claim.id))


def note_admission(ctx: EngineContext, said: e.Said) -> None:
    """To tell someone what one found in their room is to tell them that one was there."""
    agent, parts = ctx.state.agents[said.agent], sentences(said.line.words)
    if not any(found("secret.entered", part) and not is_negative(part) for part in parts):
        return
    for name in [name for name in agent.beliefs if name.startswith(f"{agent.name} in ")]:
        claim = ctx.state.claims[name]
        for other in (ctx.state.agents[each] for each in said.to if each in claim.wrongs):
            if not beliefs.believes(other, name):
                beliefs.learn(ctx, other, claim, CERTAIN, f"said:{said.id}")
                beliefs.note(ctx, other, name, faced=True)
                beliefs.note(ctx, agent, name, told=(*agent.beliefs[name].told, other.name))

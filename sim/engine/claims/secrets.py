"""A character's secrets in prose become claims when the persona is read."""

import re
from collections.abc import Sequence

from agentlife.sim.engine.claims import inquiries
from agentlife.sim.engine.claims.beliefs import learn
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.questions.answers import SecretReading
from agentlife.sim.text.grammar import about
from agentlife.sim.text.intentions import found
from agentlife.sim.text.sentences import clauses, sentences
from agentlife.sim.text.words import mentions
from agentlife.sim.world import events as e
from agentlife.sim.world.records import CERTAIN, Memory
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import Claim
from agentlife.worldmaps.names import secret_id


def take(ctx: EngineContext, agent: Agent, readings: Sequence[SecretReading]) -> None:
    """A claim that the worldmap declares under a secret's id wins over the reading."""
    held = {belief.memory for belief in agent.beliefs.values()}
    for number, reading in enumerate(readings):
        name = secret_id(agent.name, number)
        if reading.memory in held or name in agent.beliefs:
            continue
        if name not in ctx.state.claims:
            ctx.emit(e.ClaimChanged(name, _claim(ctx, agent, name, reading), agent=agent.name))
        memory = Memory(reading.memory, "secret", reading.text, 0, ctx.tick)
        learn(ctx, agent, ctx.state.claims[name], CERTAIN, "worldmap", memory=memory)
    inquiries.link_goals(ctx)


def _lasting(ctx: EngineContext, agent: Agent, secret: str) -> str:
    """Without an aside on where a thing is hidden, which stops being so once it is found."""
    items = (item for item in ctx.state.items.values() if item.hidden_by == agent.name)
    hidden = [name for item in items for name in (item.name, item.place)]
    for aside in (*sentences(secret)[1:], *clauses(secret)[1:]):
        if found("secret.hidden", aside) and any(mentions(aside, name) for name in hidden):
            secret = re.sub(rf"(?:[,;，；](?: and)?)? ?{re.escape(aside)}", "", secret)
    return secret


def _claim(ctx: EngineContext, agent: Agent, name: str, reading: SecretReading) -> Claim:
    """Whoever is trying to get to the bottom of a misdeed is taken to be wronged by it."""
    state = ctx.state
    text = about(_lasting(ctx, agent, reading.text), agent.name, agent.profile.pronouns)
    if not reading.guilty:
        return Claim(name, text, True, secret=True)
    wronged = dict.fromkeys((*reading.wrongs, *inquiries.seekers(ctx, text)))
    # What its owner is hiding gives a secret away. What merely went missing does not.
    telltale = (i for i in state.items.values() if agent.name in (i.hidden_by, i.holder))
    return Claim(
        name,
        text,
        True,
        secret=True,
        blames=agent.name,
        wrongs=tuple(n for n in wronged if n in state.agents and n != agent.name),
        hurt=max(0, min(100, reading.hurt)),
        evidence=tuple(item.name for item in telltale if mentions(reading.text, item.name)),
    )

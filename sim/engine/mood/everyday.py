"""The everyday feelings that name a person, a thing or a deed. The core pack has the others."""

from itertools import pairwise

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.mood import phrase
from agentlife.sim.engine.rules.circumstances import ours
from agentlife.sim.engine.systems.feelings import feel, strength
from agentlife.sim.world.records import Tie
from agentlife.sim.world.state import Agent, Conversation

_SETBACK, _WORST_SETBACK = -3, -12
_WITHOUT, _WITHOUT_A_NECESSITY, _MOST_MISSED = -4, -8, 3
_GOOD_COMPANY_FROM, _NEEDS_COMFORT = 15, -12


def after_failing(ctx: EngineContext, agent: Agent, does: str) -> None:
    amount = max(_WORST_SETBACK, strength(agent, "setback", ctx.tick) + _SETBACK)
    feel(ctx, agent, "setback", phrase(ctx, "feels.setback", does=does), amount, 5)


def miss_things(ctx: EngineContext, agent: Agent) -> None:
    """What is known to be broken or gone at home rankles for as long as it stays so."""
    state, lost = ctx.state, []
    for name in agent.out_of_use:
        if (thing := state.objects.get(name)) and ours(state, agent, thing):
            beside = ctx.objects_in(thing.place)
            lost += [thing] * all(t.kind != thing.kind or t.state != "ok" for t in beside)
    wanted = {f"without:{thing.id}": thing for thing in lost[:_MOST_MISSED]}
    for key in [key for key in agent.feelings if key.startswith("without:") and key not in wanted]:
        feel(ctx, agent, key, agent.feelings[key].text, 0, 0)
    for key, thing in wanted.items():
        served = ctx.catalog.served_by(state.kinds[thing.kind])
        needed = not {"meal", "sleep", "care", "work"}.isdisjoint(served)
        amount = _WITHOUT_A_NECESSITY if needed else _WITHOUT
        if strength(agent, key, ctx.tick) >= amount // 2:
            sort = "broken" if agent.known_objects.get(thing.id) == "broken" else "gone"
            text = phrase(ctx, f"feels.{sort}", thing=thing.name)
            feel(ctx, agent, key, text, amount, 48, cause="noticed")


def after_talking(ctx: EngineContext, agent: Agent, talk: Conversation, other: str) -> None:
    """What a conversation that was no quarrel leaves of `other`'s part in it."""
    theirs = [line for line in talk.lines if line.speaker == other]
    liking, acts = agent.ties.get(other, Tie()).liking, {line.act for line in theirs}
    # Warmth comforts when it answers something that was told, and not as a mere hello or goodbye.
    warm = any(
        (told.speaker, reply.speaker, reply.tone) == (agent.name, other, "warm")
        and told.act in ("tell", "confess")
        for told, reply in pairwise(talk.lines)
    )

    def have(sort: str, amount: int, hours: int) -> None:
        text = phrase(ctx, f"feels.{sort}", other=other)
        feel(ctx, agent, sort, text, amount, hours, other, "said")

    if "praise" in acts and len(talk.members) == 2:
        have("praised", 10, 24)
    if warm and liking >= 0 and agent.mood(ctx.tick) <= _NEEDS_COMFORT:
        have("comforted", 8, 16)
    elif theirs and all(line.tone == "cold" for line in theirs):
        have("snubbed", -6, 12)
    elif len(talk.lines) > 2 and theirs and liking >= _GOOD_COMPANY_FROM:
        amount = 3 + liking // 20 + round(2 * agent.profile.sociable)
        if strength(agent, "company", ctx.tick) < amount - 1:
            have("company", amount, 8)

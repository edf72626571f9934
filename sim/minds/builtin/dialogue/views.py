"""The claims that someone has a view of, and how they sound in that person's mouth."""

import re

from agentlife.sim.engine.questions.answers import Telling
from agentlife.sim.engine.questions.types import KnownClaim
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.text.grammar import closed, mid_sentence
from agentlife.sim.text.statements import bearing, subject_terms
from agentlife.sim.world.records import CERTAIN, Belief

_FIGURE = re.compile(r"(?<![\d:,.])[1-9]\d{1,5}(?![\d:]|[,.]\d)")
_YEARS = range(1800, 2100)


def held(ctx: MindContext) -> list[KnownClaim]:
    """All but passing news, as far as it is remembered. An older run's secrets are memories."""
    claims = ctx.brief.claims
    known = [c for c in claims.values() if not c.news and ctx.memories.get(c.belief.memory)]
    covered = {claim.belief.memory for claim in known}
    for memory in ctx.secrets:
        if memory.id not in covered and not memory.origin:
            belief = Belief(CERTAIN, "worldmap", memory.tick, memory=memory.id)
            unread = KnownClaim(memory.id, ctx.retold(memory.text), belief, secret=True)
            known.append(claims.get(memory.id, unread))
    return known


def believes(claim: KnownClaim) -> bool:
    return claim.belief.stance == "believes"


def is_own(ctx: MindContext, claim: KnownClaim) -> bool:
    """Whether it is the person's own secret or deed, and not something that they heard."""
    unshared = claim.secret and not claim.blames and claim.belief.source == "worldmap"
    return believes(claim) and (claim.blames == ctx.name or unshared)


def knows_of(claim: KnownClaim, name: str) -> bool:
    return name in claim.belief.told or claim.belief.heard.get(name, 0) > 0


def asked_about(ctx: MindContext, words: str) -> KnownClaim | None:
    """The claim that these words are about, names aside. Of two versions, the believed one."""
    matter = subject_terms(words) - subject_terms(" ".join((ctx.name, *ctx.people_in(words))))
    scored = [(bearing(words, c.text), c) for c in held(ctx) if matter & subject_terms(c.text)]
    best = max(scored, key=lambda pair: (pair[0], pair[1].belief.strength), default=None)
    return best[1] if best and best[0] else None


def citing(ctx: MindContext, claim: KnownClaim, *, denies: bool = False) -> tuple[Telling, ...]:
    memory = ctx.memories.get(claim.belief.memory)
    if memory is None:
        return ()
    ctx.cite(memory)
    importance = min(8, max(5, memory.importance))
    return (Telling(memory.id, claim.id, claim.text, importance, claim.secret, denies=denies),)


def fields(ctx: MindContext, claim: KnownClaim, listener: str, text: str = "") -> dict[str, str]:
    """`{Fact}` and `{fact}` for a template. One's own secret keeps the words it was given in."""
    memory = ctx.memories.get(claim.belief.memory)
    text = text or (memory.text if memory and memory.type == "secret" else claim.text)
    words = closed(ctx.spoken(text, listener))
    return {"Fact": words, "fact": mid_sentence(words)}


def scapegoat(ctx: MindContext, claim: KnownClaim, present: list[str]) -> str:
    """The least liked of those who could be blamed in place of the one who is."""
    excluded = (claim.blames, claim.belief.teller, *claim.wrongs, *present)
    names = [name for name in ctx.brief.ties if name not in excluded and name not in claim.text]
    names = [name for name in names if ctx.tie(name).kind not in ("pet", "child")]
    return min(names, key=ctx.fondness, default="") if claim.blames in claim.text else ""


def retold(ctx: MindContext, text: str, claim: KnownClaim | None, present: list[str]) -> str:
    """Hearsay as a careless teller has it: with a larger figure, or the wrong name."""
    if claim is None or claim.belief.firm or not claim.belief.teller:
        return text
    careless = 0.1 - 0.15 * ctx.profile.discreet - 0.1 * ctx.profile.honest
    if ctx.settled("drift", claim.id) >= careless:
        return text
    if claim.blames:
        other = scapegoat(ctx, claim, present) if claim.blames not in present else ""
        return text.replace(claim.blames, other) if other else text
    figures = _FIGURE.findall(text)
    if len(figures) == 1 and int(figures[0]) not in _YEARS:
        return _FIGURE.sub(str(2 * int(figures[0])), text)
    return text

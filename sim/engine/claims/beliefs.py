"""Learning and doubting. Every change of belief goes through `learn`."""

from msgspec.structs import replace

from agentlife.sim.engine.claims import consequences
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.text.grammar import spoken_by
from agentlife.sim.text.statements import covers, subject_terms, touched
from agentlife.sim.world import events as e
from agentlife.sim.world.records import CERTAIN, Belief, Memory
from agentlife.sim.world.state import Agent, State
from agentlife.worldmaps.model import Claim
from agentlife.worldmaps.text import normalize

_MOST_PARTS, _VOUCHED_FOR = 3, 75


def claim_named(state: State, name: str) -> Claim | None:
    alike = (claim for claim in state.claims.values() if normalize(claim.id) == normalize(name))
    return state.claims.get(name) or next(alike, None)


def believes(agent: Agent, claim: str) -> bool:
    return claim in agent.beliefs and agent.beliefs[claim].stance == "believes"


def believers(state: State, claim: str) -> list[str]:
    return [name for name, agent in state.agents.items() if believes(agent, claim)]


def bears_on(words: str, claim: Claim) -> bool:
    return bool(subject_terms(words) & subject_terms(claim.text) - subject_terms(claim.blames))


def importance_of(claim: Claim, name: str) -> int:
    if name == claim.blames or name in claim.wrongs:
        return 9 if claim.secret or claim.hurt else 7
    return 8 if claim.secret or claim.hurt else 5 if claim.true is None else 7


def learn(
    ctx: EngineContext,
    agent: Agent,
    claim: Claim,
    strength: int,
    source: str,
    teller: str = "",
    memory: Memory | None = None,
    side: int = 1,
    announced: bool = False,
    part: str = "",
    quote: str = "",
) -> None:
    """Give an agent a belief, from -100 to 100, and let follow what follows from it.

    `source` is spelt like a memory's: `seen`, `did`, `god`, `worldmap`, `read:<address>` or
    `said:<line id>`. Without a `memory` that holds it, one is made. `side` is whether the
    `teller` spoke for the claim (1) or against it (-1). `part` is what was heard or seen, if that
    may be less than the whole claim. `quote` tells it from the rest of a line with several claims.
    """
    old = agent.beliefs.get(claim.id)
    only = old.only if old and part and side < 0 else _only(ctx, claim, old, part)
    new = Belief(max(-CERTAIN, min(CERTAIN, strength)), source, ctx.tick, teller, only=only)
    turned = old is None or old.stance != new.stance
    completed = old is not None and bool(old.only) and not only and side > 0
    if old and not (turned or completed) and (teller or source == old.source):
        # More of the same leaves the belief with the source that first won it.
        new = replace(old, strength=new.strength, only=only)
    else:
        new = replace(new, memory=(memory or _remember(ctx, agent, claim, new)).id)
        if old:
            new = replace(new, heard=old.heard, faced=old.faced and not turned)
            new = replace(new, told=() if turned else old.told)
    if teller:
        new = replace(new, heard=new.heard | {teller: side})
    told_already = announced or source in ("worldmap", "god") or agent.name == claim.blames
    wavers = old is not None and new.stance == "doubts"
    worth_a_line = turned and not (told_already or claim.news or wavers)
    key = f"belief.{'now_' if old else ''}{new.stance}"
    if only and teller:
        worth_a_line = worth_a_line and side > 0
        key = f"belief.{'quoted' if quote else 'in_part'}.{new.stance}"
    text = quote if only and quote else known_text(claim, new)
    line = ctx.say(key, name=agent.name, claim=text, other=teller) if worth_a_line else ""
    was = old.stance if old else ""
    ctx.emit(e.BeliefChanged(claim.id, new, was, new.stance, agent=agent.name, text=line))
    if turned and source != "worldmap":
        consequences.follow(ctx, agent, claim, old, new)
    if new.stance == "believes":
        _drop_other_versions(ctx, agent, claim, new)
    if turned and new.stance == "believes" and claim.blames:
        _discount_denials(ctx, agent, claim, new)


def known_text(claim: Claim, belief: Belief) -> str:
    """The claim without the sentences that its holder has learned nothing of."""
    return touched(" ".join(belief.only), claim.text) if belief.only else claim.text


def _only(ctx: EngineContext, claim: Claim, old: Belief | None, part: str) -> tuple[str, ...]:
    if not part or claim.topic or (old and not old.only):
        return ()
    parts = tuple(dict.fromkeys((*(old.only if old else ()), part)))
    if covers(" ".join(parts), claim.text, ctx.state.agents):
        return ()
    fullest = sorted(parts, key=lambda each: -len(subject_terms(each) & subject_terms(claim.text)))
    return tuple(each for each in parts if each in fullest[:_MOST_PARTS])


def note(ctx: EngineContext, agent: Agent, claim: str, **changes: object) -> None:
    """Change what an agent knows about a belief, such as whom it has told, but not the belief."""
    if (old := agent.beliefs.get(claim)) and (new := replace(old, **changes)) != old:
        ctx.emit(e.BeliefChanged(claim, new, old.stance, old.stance, agent=agent.name))


def forget(ctx: EngineContext, agent: Agent, claim: str) -> None:
    if old := agent.beliefs.get(claim):
        ctx.emit(e.BeliefChanged(claim, None, old.stance, agent=agent.name))


def see_evidence(ctx: EngineContext, agent: Agent, item: str) -> None:
    """Whoever gets hold of a claim's evidence sees whether what it bears on is so."""
    for claim in [claim for claim in ctx.state.claims.values() if item in claim.evidence]:
        held = agent.beliefs.get(claim.id)
        if claim.true is not None and not (held and held.firm):
            shown = touched(f"{item} {ctx.state.items[item].description}", claim.text)
            learn(ctx, agent, claim, CERTAIN if claim.true else -CERTAIN, "seen", part=shown)


def _remember(ctx: EngineContext, agent: Agent, claim: Claim, belief: Belief) -> Memory:
    holds, text = belief.stance == "believes", known_text(claim, belief)
    words = spoken_by(text, agent.name, "", agent.profile.pronouns)
    own = holds and claim.secret and claim.blames in ("", agent.name) and not belief.teller
    kind = "observation" if belief.source in ("seen", "did") else "background"
    return ctx.remember(
        agent,
        "secret" if own else kind,
        words if holds else ctx.say(f"belief.i_{belief.stance}", claim=words),
        importance_of(claim, agent.name),
        belief.source,
        place=agent.place if kind == "observation" else "",
        fact=text if holds else "",
        origin=claim.id,
        secret=claim.secret,
    )


def _drop_other_versions(ctx: EngineContext, agent: Agent, claim: Claim, belief: Belief) -> None:
    """Two versions of one story cannot both be so, and the weaker gives way."""
    story = claim.version_of or claim.id
    for name, held in list(agent.beliefs.items()):
        other = ctx.state.claims.get(name)
        rival = other and name != claim.id and (other.version_of or name) == story
        rival = rival and held.strength <= belief.strength
        # So does what the culprit made up to explain it away.
        lie = other and other.news and other.true is False and held.teller == claim.blames != ""
        excuse = other and lie and bears_on(other.text, claim)
        if other and (rival or excuse) and held.stance == "believes":
            learn(ctx, agent, other, -belief.strength, belief.source, part="".join(held.only[:1]))


def _discount_denials(ctx: EngineContext, agent: Agent, claim: Claim, belief: Belief) -> None:
    """What was doubted only on the culprit's word is believed again, on the witness's."""
    for name, held in list(agent.beliefs.items()):
        other = ctx.state.claims.get(name)
        witness = next((who for who, side in held.heard.items() if side > 0), "")
        deniers = [who for who, side in held.heard.items() if side < 0]
        shaken = held.stance != "believes" and held.teller == claim.blames and witness
        if other and shaken and deniers == [claim.blames] and bears_on(other.text, claim):
            strength, part = min(belief.strength, _VOUCHED_FOR), "".join(held.only[:1])
            quiet = held.stance == "doubts"  # the log never told of the doubt
            learn(ctx, agent, other, strength, belief.source, witness, announced=quiet, part=part)

"""How much someone's word counts with a listener. docs/beliefs.md gives the method."""

from agentlife.sim.engine.claims import consequences
from agentlife.sim.engine.claims.beliefs import learn
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.text.grammar import about
from agentlife.sim.text.languages import language_of
from agentlife.sim.text.sentences import sentences
from agentlife.sim.text.statements import subject_terms
from agentlife.sim.text.words import names_person
from agentlife.sim.world import events as e
from agentlife.sim.world.records import CERTAIN, Belief, Memory, Tie
from agentlife.sim.world.rng import draw
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import Claim

_DISTRUSTED = -20
_SUREST = 90  # hearing never makes anyone as sure as seeing does
_USUAL_WEIGHT, _USUAL_CONVICTION, _PLAIN_FACT, _LEAST_WEIGHT = 50, 75, 60, 25


def hear(
    ctx: EngineContext, agent: Agent, claim: Claim, said: e.Said, side: int, memory: Memory | None
) -> None:
    """Weigh a line that speaks for a claim (`side` 1) or against it (-1)."""
    old, source, teller = agent.beliefs.get(claim.id), f"said:{said.id}", said.agent
    if old and old.firm:
        strength = old.strength
    elif agent.name == claim.blames and claim.true is not None:
        strength, source, memory = CERTAIN if claim.true else -CERTAIN, "did", None
    else:
        own = ctx.state.agents[teller].beliefs.get(claim.id)
        conviction = abs(own.strength) if own and own.strength * side > 0 else _USUAL_CONVICTION
        weight = _weight(ctx, agent, claim, said, side, conviction)
        strength = _moved(old, claim, teller, side, weight, conviction)
    words, pronouns = _words_for(ctx, said, claim), ctx.state.agents[teller].profile.pronouns
    whole = source == "did" or claim.text in about(words, teller, pronouns)
    part = "" if whole else ctx.say("gist.they.tell", other=teller, words=words)
    # The same words are weighed once, however many claims lie behind them.
    same = (b for b in agent.beliefs.values() if b is not old and b.only == (part,))
    weighed = next(same, None) if old is None else None
    strength = weighed.strength if weighed else strength
    quote = words if len(said.line.origins) > 1 else ""
    learn(ctx, agent, claim, strength, source, teller, memory, side, bool(weighed), part, quote)
    if side < 0 and teller == claim.blames:
        consequences.note_denial(ctx, agent, claim.id, teller)
        if old and old.firm:
            consequences.catch_liar(ctx, agent, claim)
    elif teller == claim.blames:
        consequences.catch_liar(ctx, agent, claim)


def _words_for(ctx: EngineContext, said: e.Said, claim: Claim) -> str:
    """The line without the sentences that belong to another of its claims."""
    words, claims = said.line.words, ctx.state.claims
    others = [claims[name] for name in said.line.origins if name != claim.id and name in claims]

    def fit(sentence: str, each: Claim) -> int:
        return len(subject_terms(sentence) & subject_terms(each.text))

    own = [s for s in sentences(words) if all(fit(s, claim) >= fit(s, each) for each in others)]
    telling = others and any(fit(sentence, claim) for sentence in own)
    return language_of(words).word_gap.join(own) if telling else words


def _moved(
    old: Belief | None, claim: Claim, teller: str, side: int, weight: int, conviction: int
) -> int:
    if old is None or weight >= 2 * _SUREST:
        return side * max(-_SUREST, min(_SUREST, weight))
    # It takes someone who is sure to change a mind, and they do less the second time.
    weight = max(_LEAST_WEIGHT, weight) * conviction // _SUREST
    weight //= 2 if old.heard.get(teller) == side else 1
    held = side * old.strength
    if held > 0:
        held += weight * (_SUREST - held) // _SUREST
    elif _is_opinion(claim) and old.stance != "doubts":
        held += weight // 2  # a fact can be corrected, but an opinion has to be worn down
    else:
        held += weight * 4 // 3
    return side * min(_SUREST, held)


def _is_opinion(claim: Claim) -> bool:
    return claim.true is None and not claim.news


def _has_a_stake(claim: Claim, name: str) -> bool:
    """A secret that names somebody may tell against them, though it blames nobody."""
    return claim.secret and not claim.news and names_person(claim.text, name)


def _weight(
    ctx: EngineContext, agent: Agent, claim: Claim, said: e.Said, side: int, conviction: int
) -> int:
    teller = ctx.state.agents[said.agent]
    if teller.name == claim.blames and side > 0:
        return 2 * _SUREST  # nobody owns up to what they have not done
    tie = agent.ties.get(teller.name, Tie())
    bent = side * (draw(ctx.state.seed, agent.name, claim.id, "bent") % 31 - 15)
    weight = _USUAL_WEIGHT + (3 * tie.trust + tie.liking) // 10
    weight += agent.profile.traits.get("trusting", 0) * 2 // 3
    weight += (conviction - _USUAL_CONVICTION) * 2 // 5 - 10 * (agent.name not in said.to)
    if _is_opinion(claim):
        return weight // 2 + 4 * bent
    if claim.blames and claim.hurt:
        weight -= side * agent.ties.get(claim.blames, Tie()).liking // 4
    if teller.name == claim.blames or (side < 0 and _has_a_stake(claim, teller.name)):
        weight = weight * 2 // 5
    own = teller.beliefs.get(claim.id)
    witness = claim.news and not (own and own.teller) and tie.trust > _DISTRUSTED
    return max(_PLAIN_FACT, weight) if side > 0 and (claim.topic or witness) else weight + bent

"""What a character believes, as lines of a prompt."""

from collections.abc import Collection

from agentlife.sim.engine.questions.types import Brief, KnownClaim
from agentlife.sim.memory.protocol import Memories
from agentlife.sim.minds.llm.prompt import Prompt, whole_sentences
from agentlife.sim.text.grammar import spoken_by
from agentlife.sim.text.statements import bearing, covers
from agentlife.sim.world.records import Memory

_LONGEST_CLAIM, _FRESH_MINUTES = 600, 180


def claim_in(brief: Brief, memory: Memory) -> KnownClaim | None:
    """The claim that a memory speaks of, if the memory alone would not show what is believed."""
    held = (claim for claim in brief.claims.values() if claim.belief.memory == memory.id)
    claim = brief.claims.get(memory.origin) or next(held, None)
    return claim if claim and not (claim.news and claim.belief.stance == "believes") else None


def belief(page: Prompt, brief: Brief, claim: KnownClaim, memories: Memories) -> str:
    """Whoever has been told only a part of a claim is shown the words that they heard."""
    view = claim.belief
    marks = [page.say("belief.secret") * claim.secret]
    if view.source == "thought" and view.stance == "believes":
        marks.append(page.say("belief.own"))
    elif claim.blames != brief.name or view.stance != "believes":
        marks.append(page.say(f"belief.{'firm.' * view.firm}{view.stance}"))
        if view.heard.get(view.teller, 0) < 0:
            marks.append(page.say("belief.denier", name=view.teller))
        elif view.teller and not view.only:
            marks.append(page.say("belief.teller", name=view.teller))
    if claim.secret:
        marks += _known_to(page, brief, claim, memories)
    if brief.name in claim.wrongs and claim.blames and view.stance == "believes":
        stage = "forgiven" if view.forgiven else "faced" if view.faced else "unfaced"
        marks.append(page.say(f"belief.{stage}", name=claim.blames))
    text = " ".join(view.only) or spoken_by(claim.text, brief.name, "", brief.profile.pronouns)
    text = whole_sentences(text, _LONGEST_CLAIM)
    return f"({page.listed(marks)}) {text}" if any(marks) else text


def _known_to(page: Prompt, brief: Brief, claim: KnownClaim, memories: Memories) -> list[str]:
    """Who else knows, as far as the words that have passed between them show."""
    view, talks = claim.belief, [m for m in memories.of_type("talk") if m.origin == claim.id]
    knowing = dict.fromkeys((*view.told, *(n for n, side in view.heard.items() if side > 0)))
    names: dict[str, list[str]] = {"known_to": [], "partly_known_to": []}
    for name in (name for name in knowing if name not in (view.teller, claim.blames)):
        passed = " ".join(m.text for m in talks if name in m.people)
        whole = covers(passed, claim.text, (brief.name, *brief.ties))
        whole = whole or (bool(view.only) and name not in view.told)
        names["known_to" if whole else "partly_known_to"].append(name)
    return [page.say(f"belief.{key}", names=page.listed(n)) for key, n in names.items() if n]


def on_their_mind(brief: Brief, words: str = "", people: Collection[str] = ()) -> list[KnownClaim]:
    """The beliefs that bear on these words or people, or that are fresh or still rankle."""

    def relevance(claim: KnownClaim) -> float:
        view = claim.belief
        untold = any(name not in view.told and name not in view.heard for name in people)
        opposed = any(view.heard.get(name, 0) * view.strength < 0 for name in people)
        fresh = view.source != "worldmap" and (
            brief.clock.minutes(brief.tick - view.tick) < _FRESH_MINUTES
        )
        rankles = brief.name in claim.wrongs and view.stance == "believes" and not view.forgiven
        concerned = claim.blames in people or any(name in claim.wrongs for name in people)
        worth = 4 * bearing(words, claim.text) if words else 0
        return worth + 2 * rankles + concerned + opposed + fresh / 2 + (untold and not claim.secret)

    scored = [(relevance(claim), claim) for claim in brief.claims.values() if not claim.news]
    return [claim for worth, claim in sorted(scored, key=lambda pair: -pair[0]) if worth]

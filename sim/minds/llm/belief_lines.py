"""What a character believes and has promised, as lines of a prompt."""

from collections.abc import Collection

from agentlife.sim.engine.questions.types import Brief, KnownClaim
from agentlife.sim.memory.protocol import Memories
from agentlife.sim.minds.llm.prompt import Prompt, whole_sentences
from agentlife.sim.text.grammar import spoken_by
from agentlife.sim.text.sentences import sentences
from agentlife.sim.text.statements import bearing, subject_terms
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
    talks = memories.of_type("talk")
    heard = [m.text for m in talks if m.origin == claim.id and m.people[:1] != (brief.name,)]
    given = view.source in ("worldmap", "god", "did") or claim.blames == brief.name
    learned = not given and (bool(heard) or view.source == "seen")
    in_part = learned and not _covers(heard, claim.text)
    marks = [page.say("belief.secret") * claim.secret]
    if claim.blames != brief.name or view.stance != "believes":
        marks.append(page.say(f"belief.{'firm.' * view.firm}{view.stance}"))
        if view.teller and not in_part:
            marks.append(page.say("belief.teller", name=view.teller))
    if claim.secret:
        knowing = dict.fromkeys((*view.told, *(n for n, side in view.heard.items() if side > 0)))
        names = page.listed(name for name in knowing if name != view.teller)
        marks.append(page.say("belief.known_to", names=names) * bool(names))
    if brief.name in claim.wrongs and claim.blames and view.stance == "believes":
        stage = "forgiven" if view.forgiven else "faced" if view.faced else "unfaced"
        marks.append(page.say(f"belief.{stage}", name=claim.blames))
    text = spoken_by(claim.text, brief.name, "", brief.profile.pronouns)
    if in_part:
        fullest = sorted(dict.fromkeys(heard), key=lambda each: -_shared(each, claim.text))
        # Evidence shows the one sentence that it bears on most.
        items = " ".join(m.text for m in memories.of_type("observation") if m.topic == "item")
        shown = max(sentences(text), key=lambda each: _shared(items, each))
        text = " ".join([*[shown] * view.firm, *fullest][:2])
    text = whole_sentences(text, _LONGEST_CLAIM)
    return f"({page.listed(marks)}) {text}" if any(marks) else text


def _covers(heard: list[str], claim: str) -> bool:
    return subject_terms(claim) <= subject_terms(" ".join(heard))


def _shared(words: str, claim: str) -> int:
    return len(subject_terms(words) & subject_terms(claim))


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

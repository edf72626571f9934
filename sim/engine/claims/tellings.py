"""Which claims a line carries. A memory becomes a claim when it is first told."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from agentlife.sim.engine.claims import beliefs, inquiries
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.questions.answers import Line, Telling
from agentlife.sim.text.grammar import about
from agentlife.sim.text.lexicon import familiar
from agentlife.sim.text.statements import agreement, bearing, subject_terms, untruth_in
from agentlife.sim.text.words import names_person
from agentlife.sim.world import events as e
from agentlife.sim.world.records import CERTAIN, Memory, Spoken
from agentlife.sim.world.state import Agent, Conversation, State
from agentlife.worldmaps.model import Claim
from agentlife.worldmaps.text import clean

_LONGEST_CLAIM, _SECOND_HAND = 300, 60
_SAME_MATTER = 3  # terms in common
_FIRST_HAND = ("seen", "did", "worldmap")
_ABOUT_A_CLAIM = ("ask", "deny", "accuse", "confess", "apologise", "forgive")
_FIGURE = re.compile(r"(?<![\d:])\d(?:[\d,]*\d)?(?![\d:])")


class Told(NamedTuple):
    """`side` is 1 for a claim that is asserted and -1 for one that is denied."""

    claim: Claim
    side: int
    memory: str
    importance: int
    fact: str


def line_id(talk: Conversation) -> str:
    return f"{talk.id}/{len(talk.lines) + 1}"


def distinct(
    ctx: EngineContext, agent: Agent, cited: Sequence[Telling], concerned: Claim | None
) -> list[Telling]:
    """Words that tell a standing claim make no second piece of news out of another memory."""
    claims = [_claim_in(ctx, agent, each) for each in cited]
    standing = [subject_terms(c.text) for c in (*claims, concerned) if c and not c.news]
    return [
        each
        for each, claim in zip(cited, claims, strict=True)
        if (claim and (claim.topic or not claim.news))
        or all(len(subject_terms(each.fact) & terms) < _SAME_MATTER for terms in standing)
    ]


def owns_up(line: Line | Spoken) -> bool:
    """A line has one act, so a confession that ends in a plea shows only in its candour."""
    return "confess" in (line.act, line.candour)


def from_memory(
    ctx: EngineContext, agent: Agent, talk: Conversation, line: Line, told: Telling
) -> Told | None:
    """The claim in a memory that the speaker cites, as the line's words have it."""
    claim = _claim_in(ctx, agent, told)
    if line.candour == "lie":
        version = claim and _version(ctx, agent, talk, line, claim)
        return Told(version, 1, "", told.importance, version.text) if version else None
    side = -1 if told.denies else 1
    if claim is None or claim.id not in agent.beliefs:
        claim, side = _adopt(ctx, agent, talk, told, claim)
    elif not (claim.news or line.act == "confess" or beliefs.bears_on(line.words, claim)):
        return None
    if side > 0 and (version := _version(ctx, agent, talk, line, claim)):
        belief = agent.beliefs[claim.id]
        if not belief.firm:
            part = "".join(belief.only[:1])
            beliefs.learn(ctx, agent, version, belief.strength, belief.memory, part=part)
        return Told(version, 1, told.memory, told.importance, version.text)
    return Told(claim, side, told.memory, told.importance, clean(told.fact, _LONGEST_CLAIM))


def from_words(
    ctx: EngineContext, agent: Agent, talk: Conversation, line: Line, concerned: Claim | None
) -> Told | None:
    """What a line that cites no memory asserts: an admission, a charge, a lie or a player's say."""
    belief = agent.beliefs.get(concerned.id) if concerned else None
    if concerned and belief and belief.stance == "believes" and line.candour != "lie":
        admits = owns_up(line) and concerned.blames in ("", agent.name)
        charges = line.act == "accuse" and concerned.blames in talk.members
        if admits or (charges and beliefs.bears_on(line.words, concerned)):
            importance = beliefs.importance_of(concerned, "")
            return Told(concerned, 1, belief.memory, importance, concerned.text)
    invents = line.candour == "lie" or agent.played
    if line.act not in ("tell", "confess") or not subject_terms(line.words):
        return None
    said = line.subject if line.subject and line.act == "tell" else line.words
    if line.candour == "lie":  # the rest of the line may well be true
        said = untruth_in(said, " ".join(claim.text for claim in covered_up(ctx, agent, line)))
    text = clean(about(said, agent.name, agent.profile.pronouns), _LONGEST_CLAIM)
    claim, side = matching(ctx.state, text)
    if claim is None and invents:
        truth = False if line.candour == "lie" else None
        claim, side = Claim(line_id(talk), text, truth, news=True), 1
        ctx.emit(e.ClaimChanged(claim.id, claim, f"said:{line_id(talk)}", agent=agent.name))
        if truth is False:
            beliefs.learn(ctx, agent, claim, -CERTAIN, "did")
    if claim is None or not (invents or claim.id in agent.beliefs):
        return None
    return Told(claim, side, "", 6, claim.text)


def concerning(ctx: EngineContext, agent: Agent, talk: Conversation, line: Line) -> Claim | None:
    """The claim that a line's act is about: one that the speaker holds, seeks or has just heard."""
    if line.act not in _ABOUT_A_CLAIM and not owns_up(line):
        return None
    claims, earlier = ctx.state.claims, [said.claim for said in talk.lines[-3:] if said.claim]
    sought = inquiries.sought_by(agent)
    if line.claim in (*agent.beliefs, *sought, *earlier) or line.intent:
        return claims.get(line.claim)
    held = [claims[name] for name in agent.beliefs if name in claims and not claims[name].news]
    fits = {
        claim.id: bearing(line.words, claim.text)
        for claim in held
        if beliefs.bears_on(line.words, claim)
    }
    if line.act in ("ask", "accuse"):
        fits |= {name: bearing(line.words, goal) for name, goal in sought.items()}
    if any(fits.values()):
        return claims.get(max(fits, key=fits.__getitem__))
    if owns_up(line):
        own = [c for c in held if c.secret and c.blames == agent.name]
        return next((c for c in own if c.id in earlier or beliefs.bears_on(line.words, c)), None)
    last = claims.get(earlier[-1]) if earlier and line.act != "ask" else None
    # A denial that does not speak of passing news is of something else, unless it answers it.
    passed = last and last.news and line.act == "deny" and talk.lines[-1].claim != last.id
    return None if passed else last


def matching(state: State, text: str) -> tuple[Claim | None, int]:
    """The claim that a sentence asserts (1) or denies (-1), if there is one."""
    for claim in state.claims.values():
        if claim.text == text:
            return claim, 1
        if not claim.topic and (side := agreement(text, claim.text)):
            return claim, side
    return None, 0


def _claim_in(ctx: EngineContext, agent: Agent, told: Telling) -> Claim | None:
    held = (name for name, belief in agent.beliefs.items() if belief.memory == told.memory)
    return ctx.state.claims.get(next(held, told.origin))


def _adopt(
    ctx: EngineContext, agent: Agent, talk: Conversation, told: Telling, claim: Claim | None
) -> tuple[Claim, int]:
    """Make a belief of a memory, and a claim of it unless one says the same."""
    topic = told.topic if told.topic.startswith(("occasion:", "object:")) else ""
    whole, spoken = subject_terms(told.statement), subject_terms(told.fact)
    # What the words left out of the memory is no part of the news.
    faithful = whole and (topic or 3 * len(whole - spoken) <= len(whole))
    called = "|".join(re.escape(familiar(name)) for name in talk.members)
    said = re.sub(rf"^(?:{called})[,，] ?|[,，] ?(?:{called})(?=[,.:;!?，。！])", "", told.fact)
    text = told.statement if faithful else about(said, agent.name, agent.profile.pronouns)
    text, side = clean(text, _LONGEST_CLAIM), 1
    if claim is None:
        claim, side = matching(ctx.state, text)
    first_hand = told.source in _FIRST_HAND
    if claim is None:
        truth = True if first_hand or topic else None
        claim, side = Claim(told.origin, text, truth, secret=told.secret, news=True, topic=topic), 1
        ctx.emit(e.ClaimChanged(claim.id, claim, f"said:{line_id(talk)}", agent=agent.name))
    if claim.id not in agent.beliefs:
        strength = side * (CERTAIN if first_hand else _SECOND_HAND)
        memory = Memory(told.memory, "", text, told.importance, ctx.tick)
        beliefs.learn(ctx, agent, claim, strength, told.source or told.memory, memory=memory)
    return claim, side


def covered_up(ctx: EngineContext, agent: Agent, line: Line) -> list[Claim]:
    """The speaker's own misdeeds that a lie speaks of."""
    held = filter(None, map(ctx.state.claims.get, agent.beliefs if line.candour == "lie" else ()))
    return [
        c for c in held if c.blames == agent.name and c.true and beliefs.bears_on(line.words, c)
    ]


def _version(
    ctx: EngineContext, agent: Agent, talk: Conversation, line: Line, claim: Claim
) -> Claim | None:
    """The story as it was told, if the words blame someone else or give another figure."""
    state, belief = ctx.state, agent.beliefs.get(claim.id)
    if claim.topic or belief is None or (belief.firm and line.candour != "lie"):
        return None
    text, blames = claim.text, claim.blames
    if blames and blames in text and not names_person(line.words, blames):
        present = blames in talk.members and line.candour != "lie"
        others = (n for n in state.agents if n not in (*talk.members, belief.teller))
        if not present and (other := _only_new(others, line.words, text)):
            text, blames = text.replace(claim.blames, other), other
    elif not blames:
        was, now = _FIGURE.findall(text), _FIGURE.findall(line.words)
        if len(was) == len(now) == 1 and was[0].replace(",", "") != now[0].replace(",", ""):
            text = _FIGURE.sub(now[0], text)
    if text == claim.text:
        return None
    if known := next((each for each in state.claims.values() if each.text == text), None):
        return known
    first = state.claims.get(claim.version_of, claim)
    count = sum(each.version_of == first.id for each in state.claims.values())
    version = replace(
        claim,
        id=f"{first.id}~{count + 1}",
        text=text,
        true=None if first.true is None else False,
        blames=blames,
        wrongs=tuple(name for name in claim.wrongs if name != blames),
        evidence=(),
        version_of=first.id,
    )
    said = ctx.say("belief.drifts", name=agent.name, claim=text)
    ctx.emit(
        e.ClaimChanged(version.id, version, f"said:{line_id(talk)}", agent=agent.name, text=said)
    )
    return version


def _only_new(names: Iterable[str], words: str, text: str) -> str:
    new = [name for name in names if names_person(words, name) and not names_person(text, name)]
    return new[0] if len(new) == 1 else ""

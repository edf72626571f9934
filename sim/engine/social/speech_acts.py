"""What saying something does: a gift changes hands, a promise binds, a wrong is had out."""

from itertools import takewhile

from agentlife.sim.engine.actions import items
from agentlife.sim.engine.attempts import trespass
from agentlife.sim.engine.claims import beliefs, consequences, tellings
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.goals import judging
from agentlife.sim.engine.questions.answers import MOST_PROMISES, Line
from agentlife.sim.engine.social import promises
from agentlife.sim.engine.social.promise_words import is_to_come, item_asked_for, item_in
from agentlife.sim.engine.social.ties import adjust
from agentlife.sim.engine.systems.feelings import feel
from agentlife.sim.text.grammar import reported
from agentlife.sim.text.intentions import found
from agentlife.sim.text.words import is_just, mentions, names_person
from agentlife.sim.world import events as e
from agentlife.sim.world.records import SpeechAct, Spoken
from agentlife.sim.world.state import Agent, Conversation
from agentlife.worldmaps.model import Claim

_FORGIVEN_LIKING, _FORGIVEN_TRUST = 8, 4


def addressee(agent: Agent, talk: Conversation, line: Line) -> str:
    """The one member whom its deeds name, or whoever is answered, or else the first other."""
    others = [name for name in talk.members if name != agent.name]
    deeds = "" if line.intent else " ".join((line.subject, *line.promises))
    if len(named := [name for name in others if names_person(deeds, name)]) == 1:
        return named[0]
    latest = (*filter(None, [answered(agent, talk, line)]), *reversed(talk.lines))
    spoke = (each.speaker for each in latest if each.speaker in others)
    return next(spoke, others[0] if others else "")


def item_handed_over(ctx: EngineContext, agent: Agent, talk: Conversation, line: Line) -> str:
    """What the speaker gives with this line, if they have it."""
    if line.act == "give":
        return item_in(ctx, agent, line.subject or line.words)
    carried = (name for name, item in ctx.state.items.items() if item.holder == agent.name)
    item = next((name for name in carried if is_just(line.subject, name)), "")
    if item and line.act not in ("request", "promise"):
        return item
    asked = answered(agent, talk, line)
    if not (asked and asked.act == "request" and line.act == "agree"):
        return ""
    return item_asked_for(ctx, agent, asked.speaker, asked.subject or asked.words)


def act_of(line: Line, item: str) -> SpeechAct:
    """A line is a gift if a thing changes hands, unless it does something graver as well."""
    if item and line.act not in ("accuse", "confess", "apologise", "forgive"):
        return "give"
    return "chat" if line.act == "give" else line.act


def perform(
    ctx: EngineContext, said: e.Said, line: Line, to: str, earlier: Spoken | None, item: str
) -> None:
    """`earlier` is the line that this one answers."""
    agent, spoken, deeds = ctx.state.agents[said.agent], said.line, line.promises
    if not to:
        return
    promises.note_line(ctx, said, earlier)
    trespass.note_admission(ctx, said)
    if item:
        if items.give(ctx, agent, item, to):  # the gist may have no room for it
            text = ctx.say("gist.i.give", other=to, item=ctx.the(item))
            ctx.remember(agent, "action", text, 5, "did", people=(to,), topic="action:give")
            promises.note_gift(ctx, agent, item)
    elif spoken.act == "promise" and earlier and not line.subject and _is_confidence(ctx, earlier):
        promises.to_keep(ctx, agent.name, to, earlier.origins[0])
    elif spoken.act == "promise" or (line.subject and spoken.act in ("apologise", "confess")):
        deeds = deeds or (line.subject or spoken.words,)
    elif spoken.act == "refuse" and earlier and earlier.act == "promise":
        promises.turn_down(ctx, agent, earlier)
    elif spoken.act == "agree" and earlier:
        occasion = ctx.state.occasions.get(earlier.occasion)
        favour = earlier.subject and not mentions(earlier.subject, earlier.occasion)
        asked = earlier.act == "request" and (favour or not occasion)
        offered = line.subject and not (occasion or line.meeting)
        if asked or offered:
            deeds = deeds or (line.subject or earlier.subject,)
        if occasion and occasion.host == to and (occasion.private or not asked):
            promises.to_attend(ctx, agent.name, to, occasion.name)
            if occasion.private:
                promises.to_attend(ctx, to, agent.name, occasion.name)
    for deed in deeds[:MOST_PROMISES]:
        if not (item and mentions(deed, item)):  # which has just been handed over
            _pledge(ctx, agent, to, deed, line, earlier)
    for name in (name for name, going in line.rsvps.items() if going):
        # A line has one act, so a yes to the host may come with a question or a request.
        invited = ctx.state.occasions.get(name)
        if invited and invited.host in said.to and earlier and earlier.occasion == name:
            promises.to_attend(ctx, agent.name, invited.host, name)
    says_yes = spoken.act in ("agree", "promise") and not promises.has_just_pledged(ctx, agent)
    hedged = any(found("promise.hedged", deed) for deed in line.promises)
    if says_yes and not hedged and earlier and earlier.act != "invite":
        judging.note_agreement(ctx, agent, earlier)
    claim = ctx.state.claims.get(spoken.claim)
    if spoken.act == "forgive":
        _forgive(ctx, agent, ctx.state.agents[to], claim)
        judging.note_forgiveness(ctx, agent, ctx.state.agents[to])
    if claim:
        _have_it_out(ctx, agent, said, claim)
    for hidden in tellings.covered_up(ctx, agent, line):
        for name in said.to:
            consequences.note_denial(ctx, ctx.state.agents[name], hidden.id, agent.name)
    if spoken.candour == "lie" and agent.profile.traits.get("honest", 0) >= 0:
        feel(ctx, agent, f"lied:{to}", ctx.words.say("belief.feels.lied", other=to), -10, 24, to)


def _pledge(
    ctx: EngineContext, agent: Agent, to: str, deed: str, line: Line, earlier: Spoken | None
) -> None:
    """A promise to come is one to attend, if there is an occasion to come to."""
    if earlier and deed == earlier.subject:  # in the words of whoever asked for it
        deed = reported(deed, earlier.speaker)
    others = (name for name in ctx.state.agents if name not in (agent.name, to))
    named = next((name for name in agent.occasions if mentions(deed, name)), "")
    comes = is_to_come(deed, ctx.state.occasions.get(named) or line.meeting)
    if comes and not any(names_person(deed, name) for name in others):
        if name := named or (earlier.occasion if earlier else ""):
            promises.to_attend(ctx, agent.name, to, name)
            return
        if line.meeting:
            return  # arranging it binds them
    promises.make(ctx, agent, to, deed, line.hours)


def answered(agent: Agent, talk: Conversation, line: Line) -> Spoken | None:
    """The line before. In a group, a yes or a no may be to a proposal before that."""
    since = list(takewhile(lambda each: each.speaker != agent.name, reversed(talk.lines)))
    free_answer = line.act in ("agree", "refuse") and not line.intent
    proposals = (each for each in since if free_answer and each.act in ("invite", "request"))
    return next(proposals, since[0] if since else None)


def _is_confidence(ctx: EngineContext, line: Spoken) -> bool:
    claim = ctx.state.claims.get(line.origins[0]) if line.origins else None
    return claim is not None and claim.secret


def _have_it_out(ctx: EngineContext, agent: Agent, said: e.Said, claim: Claim) -> None:
    act, key = said.line.act, f"claim:{claim.id}"
    if act == "accuse" and claim.blames in said.to:
        beliefs.note(ctx, agent, claim.id, faced=True)
        accused = ctx.state.agents[claim.blames]
        if beliefs.believes(accused, claim.id) and key not in accused.feelings:
            text = ctx.words.say("belief.feels.found_out", other=agent.name)
            feel(ctx, accused, key, text, -max(10, claim.hurt // 2), 48, agent.name)
    elif tellings.owns_up(said.line) and claim.id in said.line.origins:
        feel(ctx, agent, "confessed", ctx.words.say("belief.feels.confessed"), 12, 24)
        for name in said.to:
            beliefs.note(ctx, ctx.state.agents[name], claim.id, faced=True)


def _forgive(ctx: EngineContext, agent: Agent, other: Agent, claim: Claim | None) -> None:
    """Liking comes back more readily than trust."""
    belief = agent.beliefs.get(claim.id) if claim and claim.blames == other.name else None
    hurt = (
        claim.hurt if claim and belief and not belief.forgiven and agent.name in claim.wrongs else 0
    )
    adjust(
        ctx,
        agent,
        other.name,
        liking=_FORGIVEN_LIKING + hurt // 4,
        trust=_FORGIVEN_TRUST + hurt // 6,
    )
    for each in (agent, other) if claim and hurt else ():
        assert claim
        beliefs.note(ctx, each, claim.id, forgiven=True)
        if felt := each.feelings.get(f"claim:{claim.id}"):
            feel(ctx, each, felt.key, felt.text, felt.at(ctx.tick) // 3, 24, felt.about)

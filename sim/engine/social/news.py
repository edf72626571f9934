"""What spoken words carry: claims, invitations, plans to meet and invented names."""

from collections.abc import Sequence

from msgspec.structs import replace

from agentlife.sim.engine.claims import beliefs, consequences, hearsay, tellings
from agentlife.sim.engine.claims.tellings import Told
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.questions.answers import Line, Meeting, Telling
from agentlife.sim.engine.questions.awaited import awaited
from agentlife.sim.engine.social import occasions, promises
from agentlife.sim.engine.systems.knowledge import believed_state, known_places
from agentlife.sim.text.words import is_unspaced, mentions, terms
from agentlife.sim.world import events as e
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.sim.world.records import Spoken
from agentlife.sim.world.state import Agent, Conversation, InventedName, ScheduledOccasion, State
from agentlife.worldmaps.model import Claim
from agentlife.worldmaps.text import clean, normalize

_TELLINGS_A_LINE, _MOST_RUMOURS, _FURTHEST_MEETING_DAYS, _LONGEST_MEETING = 2, 200, 7, 360
_WORTH_OVERHEARING = 5


def told(
    ctx: EngineContext, agent: Agent, talk: Conversation, line: Line, concerned: Claim | None
) -> list[Told]:
    """The claims that a line carries, with any known occasion that it names."""
    cited = [] if line.candour == "withhold" else [*line.tells[:_TELLINGS_A_LINE]]
    charged = (tellings.owns_up(line) or line.act == "accuse") and line.candour != "lie"
    grave = charged and concerned is not None
    cited = tellings.distinct(ctx, agent, cited, concerned if grave else None)
    found = [tellings.from_memory(ctx, agent, talk, line, each) for each in cited]
    if (grave or not any(found)) and line.candour != "withhold":
        found.insert(0, tellings.from_words(ctx, agent, talk, line, concerned))
    topics = {each.claim.topic for each in found if each}
    for name, rsvp in agent.occasions.items():
        occasion = ctx.state.occasions.get(name)
        named = name == line.occasion or normalize(name) in normalize(line.words)
        if occasion and occasion.phase != "over" and named and f"occasion:{name}" not in topics:
            found.append(_of_occasion(ctx, agent, talk, occasion, rsvp.memory, rsvp.origin))
    return list({each.claim.id: each for each in found if each}.values())


def pass_on(ctx: EngineContext, said: e.Said, tells: Sequence[Told]) -> None:
    """Everyone in earshot remembers and weighs each claim. The speaker remembers whom they told."""
    agents, speaker = ctx.state.agents, ctx.state.agents[said.agent]
    for number, (claim, side, cited, importance, fact) in enumerate(tells):
        words = fact if number and fact and side > 0 else said.line.words
        sources = f"said:{said.id}", *filter(None, [cited])
        shared = {"origin": claim.id, "secret": claim.secret, "topic": claim.topic}
        text = ctx.say("heard.i_told", names=ctx.words.join(said.to), words=words)
        ctx.remember(speaker, "talk", text, 2, *sources, people=(said.agent, *said.to), **shared)
        if (own := speaker.beliefs.get(claim.id)) and (side < 0 or not claim.news):
            beliefs.note(ctx, speaker, claim.id, told=tuple(dict.fromkeys(own.told + said.to)))
        for name in (*said.to, *said.overheard):
            overheard = name not in said.to
            if overheard and importance < _WORTH_OVERHEARING:
                continue
            confided = claim.secret and not claim.topic  # a private appointment is made aloud
            manner = "overheard" if overheard else "confided" if confided else "told"
            memory = ctx.remember(
                agents[name],
                "talk",
                ctx.say(f"heard.{manner}", name=said.agent, words=words),
                importance - overheard - (importance < 7),
                *sources,
                people=(said.agent, *(other for other in said.to if other != name)),
                fact=fact if side > 0 else "",
                **shared,
            )
            hearsay.hear(ctx, agents[name], claim, said, side, memory)
            kind, _, subject = claim.topic.partition(":")
            if kind == "occasion" and not (overheard and claim.secret):
                occasions.learn(ctx, agents[name], subject, memory)
            elif kind == "object" and side > 0:
                _share_belief(ctx, speaker, agents[name], subject)
        if claim.secret and side > 0:
            promises.note_telling(ctx, said, claim.id)


def deny(ctx: EngineContext, said: e.Said, claim: Claim) -> None:
    """A bare denial gives nothing away, so it moves only those who have heard the claim."""
    for agent in (ctx.state.agents[name] for name in (*said.to, *said.overheard)):
        if claim.id in agent.beliefs:
            hearsay.hear(ctx, agent, claim, said, -1, None)
        elif agent.name in said.to:
            consequences.note_denial(ctx, agent, claim.id, said.agent)


def planned(
    ctx: EngineContext, host: Agent, to: tuple[str, ...], meeting: Meeting | None
) -> ScheduledOccasion | None:
    """The occasion that a plan to meet would be, if its place is real and its time is free."""
    state = ctx.state
    if meeting is None or meeting.place not in known_places(ctx, host).places:
        return None
    if not ctx.tick < meeting.start <= ctx.after(_FURTHEST_MEETING_DAYS * MINUTES_A_DAY):
        return None
    minutes = max(30, min(_LONGEST_MEETING, ctx.clock.minutes(meeting.end - meeting.start)))
    end = meeting.start + ctx.clock.ticks(minutes)
    for title, rsvp in host.occasions.items():
        known = state.occasions.get(title)
        if known and known.phase != "over" and known.start < end and meeting.start < known.end:
            rival = rsvp.stance == "heard" and not meeting.private
            if rival or rsvp.stance == "going" or known.place == meeting.place:
                return None
    name = clean(meeting.name, 60) or ctx.words.say("meeting", name=host.name)
    if name in state.occasions and state.occasions[name].phase != "over":
        name = f"{name} ({ctx.clock.time(meeting.start):%m-%d %H:%M})"
    return ScheduledOccasion(
        name,
        host.name,
        meeting.place,
        meeting.start,
        end,
        private=meeting.private,
        action=meeting.action,
        guests=to if meeting.private else (),
    )


def take_up(ctx: EngineContext, agent: Agent, to: Sequence[str], meeting: Meeting) -> bool:
    """To agree to meet where and when a listener is already going is to join that occasion."""
    for listener in (ctx.state.agents[name] for name in to):
        for name, rsvp in listener.occasions.items():
            known = ctx.state.occasions.get(name)
            if not (known and rsvp.stance == "going") or name in agent.occasions:
                continue
            if not known.private and (known.place, known.start) == (meeting.place, meeting.start):
                text, topic = occasions.describe(ctx, known), f"occasion:{name}"
                memory = ctx.remember(
                    agent, "talk", text, occasions.IMPORTANCE, rsvp.memory, topic=topic
                )
                occasions.learn(ctx, agent, name, memory)
                promises.to_attend(ctx, agent.name, listener.name, name)
                return True
    return False


def arrange(
    ctx: EngineContext, said: e.Said, occasion: ScheduledOccasion, to: str, earlier: Spoken | None
) -> None:
    state, host, name = ctx.state, ctx.state.agents[said.agent], occasion.name
    root = occasions.found(ctx, occasion, f"said:{said.id}")
    talk, occasion = state.conversations[said.conversation], state.occasions[name]
    if telling := _of_occasion(ctx, host, talk, occasion, root.id, root.id):
        pass_on(ctx, said, [telling._replace(memory="")])  # the line came before the memory
    proposes = said.line.act in ("invite", "request", "ask")
    if said.line.act == "agree" or (occasion.private and not proposes):
        promises.to_attend(ctx, host.name, to, name)
        # A place is often called by a part of its name.
        where = terms(occasion.place) - terms(" ".join(state.agents))
        asked = earlier and (earlier.act == "invite" or terms(earlier.words) & where)
        # Whoever is only now told where to come has yet to say yes.
        if asked or not mentions(said.line.words, occasion.place) or said.line.intent:
            promises.to_attend(ctx, to, host.name, name)


def _of_occasion(
    ctx: EngineContext,
    agent: Agent,
    talk: Conversation,
    occasion: ScheduledOccasion,
    memory: str,
    origin: str,
) -> Told | None:
    fact, topic = occasions.describe(ctx, occasion), f"occasion:{occasion.name}"
    telling = Telling(
        memory, origin, fact, occasions.IMPORTANCE, occasions.is_secret(occasion), topic
    )
    telling = replace(telling, source="did" * (agent.name == occasion.host))
    return tellings.from_memory(ctx, agent, talk, Line(), telling)


def list_rumours(ctx: EngineContext, said: e.Said, names: Sequence[str]) -> None:
    state = ctx.state
    for name in (clean(name, 60) for name in names[:6]):
        key = normalize(name).removeprefix("the ")
        real = (
            *state.agents,
            *state.departed,
            *state.places,
            *state.occasions,
            *state.items,
            *state.kinds,
            *state.invented_names,
            *(each.name for agent in state.agents.values() for each in awaited(ctx, agent)),
            state.name,
        )
        invented = len(key) > 1 and not any(
            key in normalize(known) or normalize(known) in key.split() for known in real
        )
        if (
            invented
            and not _is_in_their_lives(state, name)
            and key in normalize(said.line.words)
            and len(state.invented_names) < _MOST_RUMOURS
        ):
            rumour = InventedName(name, said.agent, ctx.tick, said.line.words)
            text = ctx.say("rumour", name=said.agent, rumour=name)
            ctx.emit(e.InventedNameChanged(name, rumour, agent=said.agent, text=text))


def _is_in_their_lives(state: State, name: str) -> bool:
    """A name from somebody's persona, or a resident's surname with a title."""
    prose = [state.description, *(c.text for c in state.claims.values() if not c.news)]
    for persona in (agent.persona for agent in state.agents.values()):
        prose += (persona.job, persona.background, *persona.relationships, *persona.goals)
        if is_unspaced(name) and name[0] == persona.name[0]:
            return True
    return mentions(" ".join(prose), name)


def _share_belief(ctx: EngineContext, speaker: Agent, listener: Agent, name: str) -> None:
    if thing := ctx.state.objects.get(name):
        believed = believed_state(ctx.state, speaker, thing)
        if believed not in ("unknown", believed_state(ctx.state, listener, thing)):
            ctx.emit(e.Noticed(name, believed, agent=listener.name))

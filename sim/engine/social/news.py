"""What spoken words carry: news, invitations, plans to meet and invented names."""

from collections.abc import Sequence

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.questions.answers import Line, Meeting, Telling
from agentlife.sim.engine.social import occasions
from agentlife.sim.engine.systems.knowledge import believed_state, known_places
from agentlife.sim.world import events as e
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.sim.world.state import Agent, InventedName, ScheduledOccasion
from agentlife.worldmaps.text import clean, normalize

_TELLINGS_A_LINE, _MOST_RUMOURS, _FURTHEST_MEETING_DAYS, _LONGEST_MEETING = 2, 200, 7, 360


def told(ctx: EngineContext, agent: Agent, line: Line, words: str) -> list[Telling]:
    """The speaker's memories that a line passes on, with any known occasion that it names."""
    tells = [] if line.candour in ("lie", "withhold") else list(line.tells[:_TELLINGS_A_LINE])
    for name, rsvp in agent.occasions.items():
        occasion, topic = ctx.state.occasions.get(name), f"occasion:{name}"
        named = name == line.occasion or normalize(name) in normalize(words)
        if occasion and occasion.phase != "over" and named and all(t.topic != topic for t in tells):
            fact = occasions.describe(ctx, occasion)
            tells.append(Telling(rsvp.memory, rsvp.origin, fact, occasions.IMPORTANCE, topic=topic))
    return tells


def pass_on(ctx: EngineContext, said: e.Said, tells: Sequence[Telling]) -> None:
    """Everyone in earshot remembers the news, and the speaker remembers whom they told."""
    agents, speaker = ctx.state.agents, ctx.state.agents[said.agent]
    for number, news in enumerate(tells):
        fact = clean(news.fact, 300)
        words = fact if number and fact else said.line.words
        sources = f"said:{said.id}", news.memory
        shared = {"origin": news.origin, "secret": news.secret, "topic": news.topic}
        text = ctx.say("heard.i_told", names=ctx.words.join(said.to), words=words)
        ctx.remember(speaker, "talk", text, 2, *sources, people=(said.agent, *said.to), **shared)
        for name in (*said.to, *said.overheard):
            overheard = name not in said.to
            if overheard and news.importance < 5:
                continue
            key = (
                "heard.overheard"
                if overheard
                else "heard.confided"
                if news.secret
                else "heard.told"
            )
            memory = ctx.remember(
                agents[name],
                "talk",
                ctx.say(key, name=said.agent, words=words),
                news.importance - overheard - (news.importance < 7),
                *sources,
                people=(said.agent, *(other for other in said.to if other != name)),
                fact=fact,
                **shared,
            )
            kind, _, subject = news.topic.partition(":")
            if kind == "occasion":
                occasions.learn(ctx, agents[name], subject, memory)
            elif kind == "object":
                _share_belief(ctx, speaker, agents[name], subject)


def arrange(ctx: EngineContext, said: e.Said, meeting: Meeting | None) -> None:
    """A plan to meet becomes an occasion, if its place is real and its time is ahead."""
    state, host = ctx.state, ctx.state.agents[said.agent]
    if meeting is None or meeting.place not in known_places(ctx, host).places:
        return
    if not ctx.tick < meeting.start <= ctx.after(_FURTHEST_MEETING_DAYS * MINUTES_A_DAY):
        return
    known = (state.occasions[name] for name in host.occasions if name in state.occasions)
    if any(o.place == meeting.place and o.start <= meeting.start < o.end for o in known):
        return
    name = clean(meeting.name, 60) or ctx.words.say("meeting", name=host.name)
    if name in state.occasions:
        name = f"{name} ({ctx.clock.time(meeting.start):%m-%d %H:%M})"
    minutes = max(30, min(_LONGEST_MEETING, ctx.clock.minutes(meeting.end - meeting.start)))
    occasion = ScheduledOccasion(
        name, host.name, meeting.place, meeting.start, meeting.start + ctx.clock.ticks(minutes)
    )
    root = occasions.found(ctx, occasion, f"said:{said.id}")
    news = Telling(root.id, root.id, root.fact, occasions.IMPORTANCE, topic=root.topic)
    pass_on(ctx, said, [news])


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
            state.name,
        )
        invented = len(key) > 1 and not any(
            key in normalize(known) or normalize(known) in key.split() for known in real
        )
        if (
            invented
            and key in normalize(said.line.words)
            and len(state.invented_names) < _MOST_RUMOURS
        ):
            rumour = InventedName(name, said.agent, ctx.tick, said.line.words)
            text = ctx.say("rumour", name=said.agent, rumour=name)
            ctx.emit(e.InventedNameChanged(name, rumour, agent=said.agent, text=text))


def _share_belief(ctx: EngineContext, speaker: Agent, listener: Agent, name: str) -> None:
    if thing := ctx.state.objects.get(name):
        believed = believed_state(ctx.state, speaker, thing)
        if believed not in ("unknown", believed_state(ctx.state, listener, thing)):
            ctx.emit(e.Noticed(name, believed, agent=listener.name))

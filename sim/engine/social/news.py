"""What spoken words carry: news, invitations, plans to meet and invented names."""

from __future__ import annotations

from collections.abc import Sequence

from agentlife.sim.engine.context import Stage
from agentlife.sim.engine.questions.answers import Line, Meeting, Telling
from agentlife.sim.engine.social import occasions
from agentlife.sim.engine.systems.knowledge import believed_state, haunts
from agentlife.sim.world import events as e
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.sim.world.state import Agent, Gathering, Rumour
from agentlife.worldmaps.text import clean, fold

_TELLINGS_A_LINE, _MOST_RUMOURS, _FURTHEST_MEETING_DAYS, _LONGEST_MEETING = 2, 200, 7, 360


def told(stage: Stage, agent: Agent, line: Line, words: str) -> list[Telling]:
    """The speaker's memories that a line passes on, with any known occasion that it names."""
    tells = [] if line.candour in ("lie", "withhold") else list(line.tells[:_TELLINGS_A_LINE])
    for name, rsvp in agent.occasions.items():
        occasion, topic = stage.state.occasions.get(name), f"occasion:{name}"
        named = name == line.occasion or fold(name) in fold(words)
        if occasion and occasion.phase != "over" and named and all(t.topic != topic for t in tells):
            fact = occasions.describe(stage, occasion)
            tells.append(Telling(rsvp.memory, rsvp.origin, fact, occasions.IMPORTANCE, topic=topic))
    return tells


def pass_on(stage: Stage, said: e.Said, tells: Sequence[Telling]) -> None:
    """Everyone in earshot remembers the news, and the speaker remembers whom they told."""
    agents, speaker = stage.state.agents, stage.state.agents[said.agent]
    for number, news in enumerate(tells):
        fact = clean(news.fact, 300)
        words = fact if number and fact else said.line.words
        sources = f"said:{said.id}", news.memory
        shared = {"origin": news.origin, "secret": news.secret, "topic": news.topic}
        text = stage.say("heard.i_told", names=stage.words.join(said.to), words=words)
        stage.remember(speaker, "talk", text, 2, *sources, people=(said.agent, *said.to), **shared)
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
            memory = stage.remember(
                agents[name],
                "talk",
                stage.say(key, name=said.agent, words=words),
                news.importance - overheard - (news.importance < 7),
                *sources,
                people=(said.agent, *(other for other in said.to if other != name)),
                fact=fact,
                **shared,
            )
            kind, _, subject = news.topic.partition(":")
            if kind == "occasion":
                occasions.learn(stage, agents[name], subject, memory)
            elif kind == "object":
                _share_belief(stage, speaker, agents[name], subject)


def arrange(stage: Stage, said: e.Said, meeting: Meeting | None) -> None:
    """A plan to meet becomes an occasion, if its place is real and its time is ahead."""
    state, host = stage.state, stage.state.agents[said.agent]
    if meeting is None or meeting.place not in haunts(stage, host).places:
        return
    if not stage.tick < meeting.start <= stage.after(_FURTHEST_MEETING_DAYS * MINUTES_A_DAY):
        return
    known = (state.occasions[name] for name in host.occasions if name in state.occasions)
    if any(o.place == meeting.place and o.start <= meeting.start < o.end for o in known):
        return
    name = clean(meeting.name, 60) or stage.words.say("meeting", name=host.name)
    if name in state.occasions:
        name = f"{name} ({stage.clock.time(meeting.start):%m-%d %H:%M})"
    minutes = max(30, min(_LONGEST_MEETING, stage.clock.minutes(meeting.end - meeting.start)))
    occasion = Gathering(
        name, host.name, meeting.place, meeting.start, meeting.start + stage.clock.ticks(minutes)
    )
    root = occasions.found(stage, occasion, f"said:{said.id}")
    news = Telling(root.id, root.id, root.fact, occasions.IMPORTANCE, topic=root.topic)
    pass_on(stage, said, [news])


def list_rumours(stage: Stage, said: e.Said, names: Sequence[str]) -> None:
    state = stage.state
    for name in (clean(name, 60) for name in names[:6]):
        key = fold(name).removeprefix("the ")
        real = (
            *state.agents,
            *state.departed,
            *state.places,
            *state.occasions,
            *state.items,
            *state.kinds,
            *state.rumours,
            state.name,
        )
        invented = len(key) > 1 and not any(
            key in fold(known) or fold(known) in key.split() for known in real
        )
        if invented and key in fold(said.line.words) and len(state.rumours) < _MOST_RUMOURS:
            rumour = Rumour(name, said.agent, stage.tick, said.line.words)
            text = stage.say("rumour", name=said.agent, rumour=name)
            stage.emit(e.RumourChanged(name, rumour, agent=said.agent, text=text))


def _share_belief(stage: Stage, speaker: Agent, listener: Agent, name: str) -> None:
    if thing := stage.state.objects.get(name):
        believed = believed_state(stage.state, speaker, thing)
        if believed not in ("unknown", believed_state(stage.state, listener, thing)):
            stage.emit(e.Noticed(name, believed, agent=listener.name))

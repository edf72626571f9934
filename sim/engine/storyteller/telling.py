"""An incident happens, its lead chooses, and what follows is put on the storyteller's list."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from agentlife.sim.engine.commands.undo import inverse
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.questions.answers import Decision
from agentlife.sim.engine.rules import effects, triggers, values
from agentlife.sim.engine.rules.scope import TrueScope
from agentlife.sim.engine.storyteller import casting, dilemmas
from agentlife.sim.engine.storyteller.repertoire import incident_of, incidents, say
from agentlife.sim.engine.storyteller.words import worded
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Ask, MindName, Tie, Upcoming
from agentlife.sim.world.state import Agent, State, Undo
from agentlife.worldmaps.model import Choice, Incident
from agentlife.worldmaps.text import clean

_NEWSWORTHY, _PASSING, _LONGEST_THOUGHT = 7, 4, 300


def tell(ctx: EngineContext, key: str, entry: Upcoming) -> None:
    """Bring about an incident that is due or, if it does not fit, the one in its place."""
    incident, tried = incident_of(ctx.state, entry), set[str]()
    while incident and incident.name not in tried and not _waits(ctx, key, entry):
        tried.add(incident.name)
        allowed = incident.says and incident.name not in ctx.state.barred
        if allowed and (cast := casting.cast_for(ctx, incident, entry.cast, awake=False)):
            entry = replace(entry, incident=incident.name, cast=dict(cast))
            if not _waits(ctx, key, entry) and (lead := casting.lead_of(ctx, cast)):
                ctx.emit(e.IncidentPlanned(key))
                _happen(ctx, key, entry, incident, lead)
            return
        incident = incidents(ctx.state).get(incident.otherwise)
    if ctx.state.upcoming[key].tick <= ctx.tick:
        ctx.emit(e.IncidentPlanned(key))


def _waits(ctx: EngineContext, key: str, entry: Upcoming) -> bool:
    """Put it off if its lead is asleep."""
    lead = casting.lead_of(ctx, entry.cast)
    if asleep := bool(lead and lead.asleep):
        ctx.emit(e.IncidentPlanned(key, replace(entry, tick=ctx.after(30))))
    return asleep


def _happen(ctx: EngineContext, key: str, entry: Upcoming, incident: Incident, lead: Agent) -> None:
    scope = casting.scope_of(ctx, entry.cast, f"incident {incident.name}")
    text, thought = worded(scope, incident.says), worded(scope, incident.thought)
    title = worded(scope, incident.title) or entry.title
    entry = replace(entry, title=entry.title or title, story=entry.story or key)
    ctx.emit(
        e.IncidentHappened(
            key,
            incident.name,
            title,
            casting.people_in(ctx, entry.cast),
            entry.story,
            incident.tone,
            last=not (incident.choices or incident.then),
            invented=entry.invented is not None,
            due=ctx.tick if incident.choices else _due(ctx, incident),
            agent=lead.name,
            text=text,
        )
    )
    with _undoable(ctx, title or incident.name):
        _take_effect(scope, entry, incident, incident, text)
        if incident.choices:
            ctx.emit(e.IncidentPlanned(key, replace(entry, tick=ctx.tick, posed=text)))
    _think(ctx, lead, thought, "builtin", "")
    if incident.choices:
        pose(ctx, key)


def pose(ctx: EngineContext, key: str) -> None:
    """A player has one question at a time, so theirs waits for its turn."""
    entry = ctx.state.upcoming[key]
    lead = casting.lead_of(ctx, entry.cast)
    if not (lead and dilemmas.open_choices(ctx, entry)):
        ctx.emit(e.IncidentPlanned(key))
    elif not (lead.played and ctx.asks(lead.name, "choose", "speak", "decide")):
        ctx.ask(lead, "decide", about=key)


def take_choice(ctx: EngineContext, agent: Agent, ask: Ask, answer: Decision) -> None:
    """If what was chosen is no longer open, the choice is put again."""
    entry = ctx.state.upcoming.get(ask.about)
    if entry is None or not entry.posed:
        return
    incident, named = incident_of(ctx.state, entry), [step.action for step in answer.steps[:1]]
    offered = dilemmas.open_choices(ctx, entry)
    choice = next((each for each in offered if dilemmas.action_of(each) in named), None)
    if not (incident and choice):
        return
    ctx.emit(e.IncidentPlanned(ask.about))
    scope, mind = casting.scope_of(ctx, entry.cast, f"choice {incident.name}"), answer.mind
    text, people = worded(scope, choice.says), casting.people_in(ctx, entry.cast)
    _think(ctx, agent, clean(answer.thought, _LONGEST_THOUGHT), mind, ask.id)
    if not choice.then:
        choice = replace(choice, then=incident.then, after=incident.after)
    last = not choice.then
    ctx.emit(
        e.ChoiceMade(
            incident.name, choice.name, people, entry.story, last, mind, ask.id,
            _due(ctx, choice), agent=agent.name, text=text,
        )
    )  # fmt: skip
    title = worded(scope, incident.title) or entry.title or incident.name
    with _undoable(ctx, title, extend=True):
        _take_effect(scope, entry, incident, choice, text)


def _take_effect(
    scope: TrueScope, entry: Upcoming, incident: Incident, part: Incident | Choice, text: str
) -> None:
    ctx = scope.ctx
    cast = {role: entry.cast[role] for role in ("self", *incident.roles) if role in entry.cast}
    news = worded(scope, part.news)
    for name in casting.people_in(ctx, cast)[: 1 if incident.private else None]:
        ctx.remember(
            ctx.state.agents[name], "observation", news or text,
            _NEWSWORTHY if news else _PASSING, "seen",
            topic=f"incident:{incident.name}", fact=news,
        )  # fmt: skip
    effects.apply(scope, part.effects, incident.name)
    if part.then and (part is not incident or not incident.choices):
        sequel = Upcoming(_due(ctx, part), part.then, entry.cast, entry.story, entry.title)
        ctx.emit(e.IncidentPlanned(f"{part.then}|{entry.story}", sequel))


def _due(ctx: EngineContext, part: Incident | Choice) -> int:
    return max(ctx.tick + 1, ctx.after(60 * part.after)) if part.then else 0


def _think(ctx: EngineContext, agent: Agent, thought: str, mind: MindName, question: str) -> None:
    if thought and agent.name in ctx.state.agents and not agent.played:
        text = say(ctx, "thinks", name=agent.name, thought=thought)
        ctx.emit(e.Thought(thought, mind, question, agent=agent.name, text=text))


@contextmanager
def _undoable(ctx: EngineContext, title: str, extend: bool = False) -> Iterator[None]:
    """With `extend`, one `undo` takes back both this and the incident that led to it."""
    state, back = ctx.state, list[e.Event]()
    ctx.witness = lambda event: back.extend(_inverse(state, event))
    try:
        yield
        values.start_all(ctx)
        triggers.follow_up(ctx)
    finally:
        ctx.witness = None
    stored = tuple(e.encode_event(event).decode() for event in reversed(back))
    if extend and state.undo and state.undo[-1].command == title:
        stored += state.undo[-1].events
        ctx.emit(e.UndoStacked())
    ctx.emit(e.UndoStacked(Undo(title, stored)))


def _inverse(state: State, event: e.Event) -> list[e.Event]:
    """Feelings, ties and memories outlast a god command, but here they are the deed itself."""
    agent = state.agents.get(event.agent)
    match event:
        case e.Felt(feeling=feeling) if agent:
            before = agent.feelings.get(feeling.key, replace(feeling, amount=0, until=state.tick))
            return [e.Felt(before, agent=agent.name)]
        case e.TieChanged(other=other) if agent:
            return [e.TieChanged(other, agent.ties.get(other, Tie()), agent=agent.name)]
        case e.GoalChanged(goal=goal) if agent and goal.id in agent.goals:
            return [e.GoalChanged(agent.goals[goal.id], agent=agent.name)]
        case e.Remembered(memory=memory):
            return [e.MemoryErased(memory.id, agent=event.agent)]
    return inverse(state, event)

"""From a world's state and events to what a viewer is shown."""

from collections import defaultdict
from collections.abc import Iterable

from agentlife.sim.protocol.frames import AgentView, Frame, LogLine, Scene
from agentlife.sim.world import attributes
from agentlife.sim.world.events import Event
from agentlife.sim.world.space import whereabouts
from agentlife.sim.world.state import Agent, State


def frame_of(state: State, earlier: Frame | None = None) -> Frame:
    """A frame that shares nothing mutable with `state`. It keeps `earlier`'s scene if it can."""
    scene = Scene(
        name=state.name,
        language=state.language,
        clock=state.clock,
        description=state.description,
        layout=state.layout,
        plan=state.plan,
        locked=state.locked,
        cut=state.cut,
        places={name: place for name, place in state.places.items() if not place.implied},
        kinds=dict(state.kinds),
        objects=dict(state.objects),
        items=dict(state.items),
        words={name: each.words for name, each in state.definitions.items() if each.words},
        marks={name: each.marks for name, each in state.definitions.items() if each.marks},
        labels=attributes.labels(state.definitions),
        visible=tuple(name for name, each in state.definitions.items() if each.visible),
    )
    if earlier and earlier.scene == scene:
        scene = earlier.scene
    carried = defaultdict(list)
    for item in state.items.values():
        carried[item.holder].append(item.name)
    agents = {
        name: _view(state, agent, tuple(carried.get(name, ())))
        for name, agent in state.agents.items()
    }
    holders = (
        holder for holder in state.attributes if not holder.startswith(("character:", "home:"))
    )
    values = {holder: attributes.shown(state, holder) for holder in holders}
    return Frame(state.tick, scene, agents, attributes=values)


def _notable_values(state: State, agent: Agent) -> dict[str, int]:
    """A pack brings several, such as debt and illness, that say nothing until they leave 0."""
    known, values = state.definitions, attributes.shown(state, attributes.of_character(agent.name))
    return {n: value for n, value in values.items() if value or known[n].start or not known[n].pack}


def log_lines(events: Iterable[tuple[int, Event]]) -> list[LogLine]:
    """A line for each `(seq, event)` that has words."""
    return [
        LogLine(
            seq=seq,
            tick=event.tick,
            kind=event.kind,
            text=event.text,
            agent=event.agent,
            prominence=event.prominence,
            thought=getattr(event, "thought", ""),
            mind=getattr(event, "mind", ""),
            others=getattr(event, "to", ()),
            question=getattr(event, "question", ""),
        )
        for seq, event in events
        if event.text
    ]


def _view(state: State, agent: Agent, carrying: tuple[str, ...]) -> AgentView:
    place, tile = whereabouts(state, agent)
    activity = agent.activity
    step = activity.step if activity else None
    ahead = [block for block in agent.blocks if block.end > state.tick][:2]
    now = ahead.pop(0) if ahead and ahead[0].start <= state.tick else None
    mood = agent.mood(state.tick)
    return AgentView(
        name=agent.name,
        number=agent.number,
        place=place,
        needs=agent.needs.levels(state.tick, state.clock),
        job=agent.persona.job,
        tile=tile,
        route=activity.route[state.tick - activity.since :] if activity else "",
        action=step.action if step else "",
        target=step.target if step else "",
        phase=activity.phase if activity else "idle",
        bound_for=_bound_for(state, agent),
        doing=step.doing if step else "",
        thought=agent.thought,
        mind=agent.thought_mind,
        conversation=agent.conversation,
        speech=_speech(state, agent),
        now=now,
        next=ahead[0] if ahead else None,
        goal=_goal(agent),
        asleep=agent.asleep,
        played=agent.played,
        display=agent.display,
        carrying=carrying,
        duty=_duty(state, agent),
        mood=mood,
        feeling=next((each.text for each in agent.felt(state.tick) if each.amount * mood > 0), ""),
        away=place in state.places and state.places[place].away,
        attributes=_notable_values(state, agent),
    )


def _bound_for(state: State, agent: Agent) -> str:
    if not agent.activity or agent.activity.phase == "doing":
        return ""
    step = agent.activity.step
    thing = state.objects.get(step.target)
    return thing.name if thing else step.target or step.place


def _speech(state: State, agent: Agent) -> str:
    talk = state.conversations.get(agent.conversation)
    if talk and talk.lines and talk.lines[-1].speaker == agent.name:
        return talk.lines[-1].words
    return ""


def _goal(agent: Agent) -> str:
    """The goal that the present step serves, or else the first open one."""
    served = agent.goals.get(agent.activity.step.goal) if agent.activity else None
    goal = served or next((goal for goal in agent.goals.values() if goal.status == "open"), None)
    return goal.text if goal else ""


def _duty(state: State, agent: Agent) -> str:
    run = state.running.get(agent.duty)
    return f"{run.procedure} · {run.state} · {run.cast.get(agent.name, '')}" if run else ""

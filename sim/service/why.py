"""Following an event back to the answer that caused it."""

from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

from msgspec.structs import replace

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.systems.pace import pace
from agentlife.sim.history.feelings import cause_of
from agentlife.sim.history.indexes import event_at
from agentlife.sim.history.journal import Journal
from agentlife.sim.history.tracing import remembered
from agentlife.sim.protocol.why import (
    AttributeChange,
    DecisionEntry,
    Explanation,
    FeelingView,
    ModelCallView,
    Reasons,
    RecalledMemory,
    Why,
)
from agentlife.sim.runs.names import agent_named
from agentlife.sim.service.context import Context
from agentlife.sim.world import attributes
from agentlife.sim.world import events as e
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.sim.world.records import Memory, Step
from agentlife.sim.world.state import Agent, State
from agentlife.worldmaps.errors import InputError

_DECISIONS = (e.ActionStarted, e.Said, e.Planned, e.Reflected, e.Reacted, e.Thought, e.Attempted)
_OF_AN_ACTION = (e.ActionFinished, e.ActionFailed, e.ToolUsed, e.Posted, e.Waited)
_NEIGHBOURS, _LINES_BEFORE, _DAYS_TO_LOOK_BACK = 30, 3, 2
_CHANGES_SHOWN = 5

Numbered = tuple[int, e.Event]


def why(context: Context, request: Why) -> Explanation | None:
    state, journal = context.state, context.run.journal
    last = journal.seq_at(state.tick)
    seq = request.seq or _latest(journal, state, agent_named(state, request.agent), last)
    if not seq:
        return None
    event = event_at(journal, seq) if seq <= last else None
    if event is None:
        raise InputError(f"There is no event {seq} up to this tick.")
    then = context.state_at(event.tick)
    step = _step_of(journal, then, seq, event)
    question = _question_of(journal, then, seq, event, step)
    explanation = Explanation(
        _entry(seq, event),
        event.agent,
        thought=step.thought if step else getattr(event, "thought", ""),
        failure=event.reason if isinstance(event, e.ActionFailed) else "",
        step=(step.doing or step.action.replace("_", " ")) if step else "",
        reasons=_reasons(context, then, seq, question, step) if question else None,
        around=_around(journal, state, seq, event),
    )
    if isinstance(event, e.Said):
        explanation = _with_talk(context, then, explanation, event)
    agent = then.agents.get(event.agent)
    if agent:
        explanation = _with_mood(journal, then, agent, explanation)
    if agent and then.definitions:
        explanation = _with_attributes(journal, then, explanation)
    return _with_circumstances(explanation, then, agent, step) if agent else explanation


def _latest(journal: Journal, state: State, name: str, last: int) -> int:
    """What an agent is doing: its last line while it talks, else its action or its walk there."""
    talking = state.agents[name].conversation
    kinds = (e.SetOut, e.ActionStarted, e.Said if talking else e.Planned)
    for seq, event in _back(journal, state, last + 1, kinds, name):
        if not isinstance(event, e.Said) or event.conversation == talking:
            return seq
    return 0


def _back(
    journal: Journal, state: State, seq: int, kinds: Iterable[type[e.Event]], agent: str | None
) -> Iterator[Numbered]:
    oldest = state.tick - state.clock.ticks(_DAYS_TO_LOOK_BACK * MINUTES_A_DAY)
    return takewhile(lambda pair: pair[1].tick >= oldest, journal.events_before(seq, kinds, agent))


def _step_of(journal: Journal, then: State, seq: int, event: e.Event) -> Step | None:
    """The step that an event is part of."""
    if not isinstance(event, (e.SetOut, e.ActionStarted, *_OF_AN_ACTION)):
        return None
    # Setting out on a planned step does not name it, so replay the list that it was taken from.
    changes: list[e.Event] = []
    for _, earlier in _back(journal, then, seq + 1, (e.SetOut, e.StepsSet), event.agent):
        if changes or isinstance(earlier, e.SetOut):
            changes.append(earlier)
        if len(changes) == 1 and isinstance(earlier, e.SetOut) and earlier.step:
            return earlier.step
        if changes and isinstance(earlier, e.StepsSet) and not earlier.keep:
            break
    ahead: list[Step] = []
    step = None
    for change in reversed(changes):
        if isinstance(change, e.StepsSet):
            ahead = [*change.steps, *ahead[len(ahead) - change.keep :]]
        elif isinstance(change, e.SetOut) and not change.step:
            step = ahead.pop(0) if ahead else None
    return step


def _question_of(journal: Journal, then: State, seq: int, event: e.Event, step: Step | None) -> str:
    if question := getattr(event, "question", ""):
        return str(question)
    if step and not isinstance(event, e.ToolUsed | e.Posted | e.Waited):
        return step.question
    asker = "" if isinstance(event, e.ProcedureMoved) else event.agent
    if asker or isinstance(event, e.ProcedureMoved):
        # What an answer brings about follows it at once, before anyone else's answer.
        for _, earlier in journal.events_before(seq, (e.Answered, e.GodCommanded, e.ActionStarted)):
            if earlier.tick < event.tick or not isinstance(earlier, e.Answered):
                break
            if earlier.agent == asker and earlier.mind != "tool":
                return earlier.question
            break
    if isinstance(event, e.ToolUsed | e.Posted):
        for _, earlier in _back(journal, then, seq, (e.Asked, e.ActionStarted), event.agent):
            if not isinstance(earlier, e.Asked):
                break
            if earlier.ask.kind == "consult":
                return earlier.ask.id
    return step.question if step else ""


def _reasons(
    context: Context, then: State, seq: int, question: str, step: Step | None
) -> Reasons | None:
    journal, answer = context.run.journal, None
    planned: list[Step] = []
    outlined: dict[int, tuple[Step, ...]] = {}
    kinds = (e.Asked, e.Answered, e.StepsSet, e.BlockSplit)
    for _, event in _back(journal, then, seq, kinds, None):
        if isinstance(event, e.BlockSplit):
            if event.outline and any(each.question == question for each in event.outline.steps):
                outlined[event.start] = event.outline.steps
        elif isinstance(event, e.StepsSet):
            planned = [each for each in event.steps if each.question == question] or planned
        elif isinstance(event, e.Answered) and event.question == question:
            answer = event
        elif isinstance(event, e.Asked) and event.ask.id == question and answer:
            ask = event.ask
            break
    else:
        return None
    planned = [each for start in sorted(outlined) for each in outlined[start]] or planned
    # A step that was broken off and taken up again differs in its minutes.
    same = (
        n for n, each in enumerate(planned) if step and replace(step, minutes=each.minutes) == each
    )
    position = planned.index(step) if step in planned else next(same, 0)
    own = tuple(option for option in answer.weighed if option.step == position)
    scores = {scores.id: scores for scores in answer.recalled}
    recalled = _memories(context, answer.agent, ask.asked, scores)
    exchanges = filter(None, map(journal.exchanges.find, answer.exchanges))
    return Reasons(
        ask.kind,
        ask.asked,
        step.mind if step and step.question == question else answer.mind,
        answer.thought,
        ask.trigger,
        own or tuple(option for option in answer.weighed if not option.step),
        bool(own),
        tuple(RecalledMemory(memory, scores[memory.id]) for memory in recalled),
        answer.fallback_reason,
        tuple(
            ModelCallView(
                x.model,
                x.request,
                x.reply,
                x.prompt_tokens,
                x.reply_tokens,
                x.microdollars,
                x.reused,
            )
            for x in exchanges
            if x.model
        ),
    )


def _memories(context: Context, name: str, tick: int, ids: Iterable[str]) -> tuple[Memory, ...]:
    view = context.run.streams.view(name, tick)
    return tuple(filter(None, (view.get(i) or remembered(context.run.journal, i) for i in ids)))


def _with_talk(
    context: Context, then: State, explanation: Explanation, said: e.Said
) -> Explanation:
    count = min(_LINES_BEFORE, int(said.id.rpartition("/")[2]) - 1)
    earlier = _back(context.run.journal, then, explanation.entry.seq, (e.Said,), None)
    lines = (
        x.line for _, x in earlier if isinstance(x, e.Said) and x.conversation == said.conversation
    )
    return replace(
        explanation,
        line=said.line,
        after=tuple(islice(lines, count))[::-1],
        told=_memories(context, said.agent, said.tick, said.about),
    )


def _with_mood(
    journal: Journal, then: State, agent: Agent, explanation: Explanation
) -> Explanation:
    feelings = []
    for each in agent.felt(then.tick):
        cause = cause_of(journal, agent.name, each)
        entry = _entry(*cause) if cause else None
        feelings.append(FeelingView(each.text, each.at(then.tick), each.until, entry))
    speed = pace(EngineContext(then), agent)
    return replace(explanation, mood=agent.mood(then.tick), feelings=tuple(feelings), pace=speed)


def _with_attributes(journal: Journal, then: State, explanation: Explanation) -> Explanation:
    name = explanation.agent
    earlier = _back(journal, then, journal.seq_at(then.tick) + 1, (e.AttributesSet,), name)
    changes = (
        AttributeChange(event.tick, attribute, change, event.values[attribute], event.cause)
        for _, event in earlier
        if isinstance(event, e.AttributesSet)
        for attribute, change in event.changes.items()
    )
    return replace(
        explanation,
        attributes=attributes.shown(then, attributes.of_character(name)),
        changes=tuple(islice(changes, _CHANGES_SHOWN)),
        labels=attributes.labels(then.definitions),
    )


def _with_circumstances(
    explanation: Explanation, then: State, agent: Agent, step: Step | None
) -> Explanation:
    tick, clock = then.tick, then.clock
    block = next((block for block in agent.blocks if block.start <= tick < block.end), None)
    hours = block.hours[clock.minutes(tick - block.start) // 60 :] if block else ()
    goal = agent.goals.get(step.goal) if step else None
    run = then.running.get(agent.duty)
    return replace(
        explanation,
        place=agent.place,
        needs=agent.needs.levels(tick, clock),
        block=block,
        hour=hours[0] if hours else "",
        goal=goal.text if goal else "",
        duty=f"{run.procedure} · {run.state} · {run.cast[agent.name]}" if run else "",
    )


def _around(journal: Journal, state: State, seq: int, event: e.Event) -> tuple[DecisionEntry, ...]:
    if not event.agent:
        return (_entry(seq, event),)
    before = journal.events_before(seq, _DECISIONS, event.agent)
    after = journal.events(seq, state.tick, _DECISIONS, event.agent)
    sides = [list(islice((p for p in side if p[1].text), _NEIGHBOURS)) for side in (before, after)]
    return tuple(_entry(*pair) for pair in (*sides[0][::-1], (seq, event), *sides[1]))


def _entry(seq: int, event: e.Event) -> DecisionEntry:
    return DecisionEntry(seq, event.tick, event.kind, event.text or getattr(event, "doing", ""))

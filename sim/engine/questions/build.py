"""Builds each kind of question around the brief of the agent that is asked."""

from collections.abc import Callable, Sequence
from typing import get_type_hints

from msgspec.structs import replace

from agentlife.sim.engine.actions.options import survey
from agentlife.sim.engine.attempts import scenes
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.procedures import transitions
from agentlife.sim.engine.procedures.queries import (
    allowed_options,
    judged,
    state_of,
    states_of,
)
from agentlife.sim.engine.questions import types as q
from agentlife.sim.engine.questions.apply_reading import named_by
from agentlife.sim.engine.questions.briefs import (
    brief,
    seen,
)
from agentlife.sim.engine.rules.plugins import readable
from agentlife.sim.engine.social import conversations, occasions
from agentlife.sim.engine.storyteller import casting, dilemmas, invention
from agentlife.sim.engine.systems import timetable
from agentlife.sim.engine.whispers import reading as whispers
from agentlife.sim.world.answer_form import AnswerForm
from agentlife.sim.world.records import Ask, Block, Spoken, Trigger
from agentlife.sim.world.state import Agent, State

_RECENT_LINES, _REFLECTIONS_A_REVISION = 12, 3
_HOUR, _LONGEST_STRETCH, _SHORTEST_STRETCH = 60, 80, 20


_Builder = Callable[[EngineContext, Ask], q.AnyQuestion]
BUILDERS: dict[str, _Builder] = {}


def question(ctx: EngineContext, ask: Ask) -> q.AnyQuestion:
    """The question as of now, which must be the moment when it was asked."""
    return BUILDERS[ask.kind](ctx, ask)


def _builds(builder: _Builder) -> _Builder:
    BUILDERS[get_type_hints(builder)["return"].kind.name] = builder
    return builder


def interview(
    state: State,
    name: str,
    text: str,
    earlier: Sequence[tuple[str, str]] = (),
    form: AnswerForm | None = None,
) -> q.Interview:
    known = brief(EngineContext(state), state.agents[name])
    return q.Interview(f"{name}?interview", known, text, tuple(earlier), form)


def stretch(ctx: EngineContext, agent: Agent, start: int) -> tuple[Block | None, int]:
    """The block that the steps from `start` belong to, and the tick at which they should end."""
    ticks = ctx.clock.ticks
    soon = start + ticks(_SHORTEST_STRETCH // 2)
    block = next((b for b in agent.blocks if b.start <= soon < b.end), None)
    edge = block.end if block else min((b.start for b in agent.blocks if b.start > soon), default=0)
    if not edge or edge - start > ticks(_LONGEST_STRETCH):
        edge = start + ticks(_HOUR)
    return block, max(edge, start + ticks(_SHORTEST_STRETCH))


@_builds
def _read_persona(ctx: EngineContext, ask: Ask) -> q.ReadPersona:
    agent = ctx.state.agents[ask.agent]
    return q.ReadPersona(
        ask.id, brief(ctx, agent), named_by(ctx, agent), timetable.workdays(ctx, agent)
    )


@_builds
def _plan_day(ctx: EngineContext, ask: Ask) -> q.PlanDay:
    agent = ctx.state.agents[ask.agent]
    end = max(ask.due + 1, timetable.night(ctx, agent, ctx.tick)[0])
    offered, blocked = survey(ctx, agent, ctx.tick, whole_day=True)
    return q.PlanDay(ask.id, brief(ctx, agent), ask.due, end, offered, agent.blocks, blocked)


@_builds
def _choose(ctx: EngineContext, ask: Ask) -> q.Choose:
    agent = ctx.state.agents[ask.agent]
    offered, blocked = (
        (allowed_options(ctx, agent), ()) if ask.about else survey(ctx, agent, ask.due)
    )
    return q.Choose(ask.id, brief(ctx, agent), ask.trigger or Trigger("idle"), offered, blocked)


@_builds
def _decide(ctx: EngineContext, ask: Ask) -> q.Decide:
    agent, entry = ctx.state.agents[ask.agent], ctx.state.upcoming[ask.about]
    others, offered = casting.people_in(ctx, entry.cast)[1:], dilemmas.options(ctx, agent, entry)
    return q.Decide(ask.id, brief(ctx, agent), Trigger("heard", entry.posed), offered, (), others)


@_builds
def _invent(ctx: EngineContext, ask: Ask) -> q.Invent:
    agent = ctx.state.agents[ask.agent]
    things, values = invention.breakable(ctx, agent), invention.changeable(ctx, agent)
    return q.Invent(ask.id, brief(ctx, agent), things, values, invention.LARGEST_CHANGE)


@_builds
def _react(ctx: EngineContext, ask: Ask) -> q.React:
    agent, trigger = ctx.state.agents[ask.agent], ask.trigger or Trigger("idle")
    heard = whispers.read(ctx, agent, trigger.words) if trigger.kind == "whisper" else None
    return q.React(ask.id, brief(ctx, agent), trigger, *survey(ctx, agent, ask.due), heard)


@_builds
def _reflect(ctx: EngineContext, ask: Ask) -> q.Reflect:
    agent = ctx.state.agents[ask.agent]
    revise = agent.reflections % _REFLECTIONS_A_REVISION == _REFLECTIONS_A_REVISION - 1
    return q.Reflect(ask.id, brief(ctx, agent), revise)


@_builds
def _tool_call(ctx: EngineContext, ask: Ask) -> q.ToolCall:
    state, agent = ctx.state, ctx.state.agents[ask.agent]
    assert agent.activity
    step = agent.activity.step
    return q.ToolCall(
        ask.id, step.action, ask.about, agent.name, agent.persona, state.language, state.seed,
        ctx.tick, ctx.clock, ask.round, step.args, ask.carry, ask.consulted,
        dict(agent.notes), tuple(state.board), readable(state, agent.name, step.target),
        step.thought,
    )  # fmt: skip


@_builds
def _tool_prompt(ctx: EngineContext, ask: Ask) -> q.ToolPrompt:
    agent = ctx.state.agents[ask.agent]
    known, intent = brief(ctx, agent), agent.activity.step.thought if agent.activity else ""
    assert ask.consult
    return q.ToolPrompt(ask.id, known, known.action, ask.consult, intent)


@_builds
def _resolve(ctx: EngineContext, ask: Ask) -> q.Resolve:
    agent = ctx.state.agents[ask.agent]
    scene = scenes.scene_of(ctx, agent)
    return q.Resolve(ask.id, brief(ctx, agent), scene.what, scene, scenes.roll(ctx, ask))


@_builds
def _plan_steps(ctx: EngineContext, ask: Ask) -> q.PlanSteps:
    agent = ctx.state.agents[ask.agent]
    block, end = stretch(ctx, agent, ask.start)
    hour, split = "", 0
    if block and block.hours:
        passed = max(0, ctx.clock.minutes(ask.start - block.start) + _SHORTEST_STRETCH) // _HOUR
        hour = block.hours[min(passed, len(block.hours) - 1)]
    elif block and ctx.clock.minutes(block.end - block.start) > _LONGEST_STRETCH:
        split = (ctx.clock.minutes(block.end - block.start) + _HOUR - _SHORTEST_STRETCH) // _HOUR
    known = brief(ctx, agent, ask.start)
    offered, blocked = survey(ctx, agent, ask.start)
    return q.PlanSteps(ask.id, known, ask.start, end, offered, block, hour, split, blocked)


@_builds
def _speak(ctx: EngineContext, ask: Ask) -> q.Speak:
    state, agent = ctx.state, ctx.state.agents[ask.agent]
    conversation = state.conversations[ask.about]
    run = state.running.get(ask.about)
    near = ctx.around(agent, state.settings.earshot)
    spoke = any(said.speaker == agent.name for said in conversation.lines)
    opens = conversation.deliberate and not conversation.lines
    purpose = (agent.thought or agent.activity.step.thought) if opens and agent.activity else ""
    return q.Speak(
        ask.id,
        brief(ctx, agent),
        conversation.id,
        tuple(seen(ctx, state.agents[name]) for name in conversation.members if name != agent.name),
        # Only a speaker knows how candid their own words were.
        tuple(
            said
            if said.speaker == agent.name or said.candour != "lie"
            else replace(said, candour="open")
            for said in conversation.lines[-_RECENT_LINES:]
        ),
        state_of(ctx, run).max_turns - run.turns
        if run
        else conversations.lines_left(ctx, conversation),
        tuple(
            other.name
            for other in near
            if other.name not in conversation.members and not other.asleep
        ),
        conversation.deliberate,
        agent.thought if spoke else purpose,
        occasions.booked(ctx, agent),
    )


@_builds
def _direct(ctx: EngineContext, ask: Ask) -> q.Direct:
    state, run = ctx.state, ctx.state.running[ask.about]
    current = state_of(ctx, run)
    said = state.conversations[run.id].lines if run.id in state.conversations else []
    return q.Direct(
        ask.id,
        state.language,
        state.seed,
        ctx.tick,
        run.procedure,
        state.procedures[run.procedure].description,
        current,
        tuple(known.name for known in states_of(ctx, run)),
        dict(run.cast),
        tuple(Spoken(line.speaker, line.words, line.tone) for line in said[-_RECENT_LINES:]),
        tuple(transitions.speakers(ctx, run)) if current.next_actor == "controller" else (),
        judged(ctx, run),
        transitions.may_add_state(ctx, run),
    )

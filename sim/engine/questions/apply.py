"""Takes each answer at its due tick, checks every part of it, and turns it into events."""

from agentlife.sim.engine.actions import tool_calls
from agentlife.sim.engine.attempts import outcomes
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.goals import judging, lifecycle
from agentlife.sim.engine.procedures import transitions
from agentlife.sim.engine.questions import answers as a
from agentlife.sim.engine.questions import apply_decision, apply_reading
from agentlife.sim.engine.social import conversations, gists, occasions
from agentlife.sim.engine.social.ties import adjust
from agentlife.sim.engine.storyteller import invention, telling
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Ask
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.model import GoalTerms
from agentlife.worldmaps.text import clean

_LONGEST_TEXT, _LONGEST_SUMMARY = 300, 600
_MOST_NOTES, _MOST_INSIGHTS, _MOST_LEANINGS, _LIKING_A_TIME = 3, 5, 24, 30


def take(ctx: EngineContext, ask: Ask, answer: a.AnyAnswer) -> None:
    agent = ctx.state.agents.get(ask.agent)
    if isinstance(answer, a.ToolResult):
        ctx.emit(e.Answered(ask.id, "tool", agent=ask.agent))
        if agent:
            tool_calls.take_result(ctx, agent, ask, answer)
        return
    ctx.emit(
        e.Answered(
            ask.id,
            answer.mind,
            clean(answer.thought, _LONGEST_TEXT),
            tuple(r for r in answer.recalled if agent and _is_own(agent, r.id)),
            answer.weighed,
            answer.exchanges,
            clean(answer.fallback_reason, _LONGEST_TEXT),
            agent=ask.agent,
        )
    )
    if isinstance(answer, a.Direction):
        transitions.take_direction(ctx, ask, answer)
        return
    if agent is None or _is_overtaken(ctx, agent, ask, answer):
        return
    _take_side_tasks(ctx, agent, ask, answer)
    match answer:
        case a.Reading():
            apply_reading.take(ctx, agent, answer)
        case a.Invention():
            invention.take(ctx, agent, ask, answer)
        case a.Decision() if ask.kind == "decide":
            telling.take_choice(ctx, agent, ask, answer)
        case a.Decision():
            apply_decision.take(ctx, agent, ask, answer)
        case a.Line() if ask.about in ctx.state.running:
            transitions.take_turn(ctx, agent, ask, answer)
        case a.Line():
            conversations.take_turn(ctx, agent, ask, answer)
        case a.Reflection():
            _take_reflection(ctx, agent, ask, answer)
        case a.ToolPromptAnswer():
            tool_calls.take_advice(ctx, agent, ask, answer)
        case a.Resolution():
            outcomes.resolve(ctx, agent, ask, answer)
        case _:
            raise TypeError(f"nothing applies a {type(answer).__name__}")


def _is_overtaken(ctx: EngineContext, agent: Agent, ask: Ask, answer: a.Answer) -> bool:
    """A reflection in free words may guess at what has come out in the meantime."""
    if not (isinstance(answer, a.Reflection) and answer.fluent):
        return False
    talk = ctx.state.conversations.get(agent.conversation)
    if talk and gists.is_weighty(talk.lines):
        return True
    fresh = (ctx.state.claims.get(name) for name, b in agent.beliefs.items() if b.tick > ask.asked)
    return any(claim and claim.secret and claim.blames not in ("", agent.name) for claim in fresh)


def _is_own(agent: Agent, memory: str) -> bool:
    name, _, number = memory.rpartition("#")
    return name == agent.name and number.isdecimal() and 0 < int(number) <= agent.memory_count


def _take_side_tasks(ctx: EngineContext, agent: Agent, ask: Ask, answer: a.Answer) -> None:
    summary = clean(answer.working_memory, _LONGEST_SUMMARY)
    if summary and ask.asked >= agent.noted and agent.persona.working_memory:
        ctx.emit(e.WorkingMemorySet(summary, ask.asked, agent=agent.name))
    if ratings := {m: max(1, min(10, r)) for m, r in answer.ratings.items() if _is_own(agent, m)}:
        ctx.emit(e.MemoriesRated(ratings, agent=agent.name))
    for note in answer.remember[:_MOST_NOTES]:
        if text := clean(note.text, _LONGEST_TEXT):
            sources = [source for source in note.sources if _is_own(agent, source)] or ["thought"]
            ctx.remember(
                agent, "note", text, note.importance, *sources, fact=clean(note.fact, _LONGEST_TEXT)
            )
    for change in answer.goals:
        _change_goal(ctx, agent, change)
    for name, tie in answer.ties.items():
        if name != agent.name and (name in agent.ties or name in ctx.state.agents):
            most = 100 if name in agent.ties and agent.ties[name].unjudged else _LIKING_A_TIME
            liking = max(-most, min(most, tie.liking))
            adjust(
                ctx, agent, name, liking=liking, view=clean(tie.view, _LONGEST_TEXT), judged=True
            )
    for name, going in answer.rsvps.items():
        occasions.answer(ctx, agent, name, going)


def _change_goal(ctx: EngineContext, agent: Agent, change: a.GoalChange) -> None:
    goal = agent.goals.get(change.id)
    if goal and goal.status == "open" and change.status != "open":
        judging.take_report(ctx, agent, goal, change.status)
    elif not change.id:
        terms = GoalTerms(effort=max(15, min(6000, change.effort)))
        lifecycle.give(ctx, agent, clean(change.text, _LONGEST_TEXT), "thought", terms)


def _take_reflection(ctx: EngineContext, agent: Agent, ask: Ask, reflection: a.Reflection) -> None:
    insights = [
        (insight, text, evidence)
        for insight in reflection.insights
        if (text := clean(insight.text, _LONGEST_TEXT))
        and (evidence := [m for m in dict.fromkeys(insight.evidence) if _is_own(agent, m)])
    ][:_MOST_INSIGHTS]
    # Old preferences fade, so that a life can change course.
    preferences = {key: int(value * 0.75) for key, value in agent.preferences.items()}
    for insight, _, _ in insights:
        for key, value in insight.preferences.items():
            preferences[key] = max(-100, min(100, preferences.get(key, 0) + value))
    strongest = sorted(
        filter(preferences.get, preferences), key=lambda key: (-abs(preferences[key]), key)
    )
    ctx.emit(
        e.Reflected(
            tuple(clean(question, _LONGEST_TEXT) for question in reflection.questions[:3]),
            {key: preferences[key] for key in strongest[:_MOST_LEANINGS]},
            ask.id,
            agent=agent.name,
            text=ctx.say("reflects", name=agent.name, insight=insights[0][1]) if insights else "",
        )
    )
    for insight, text, evidence in insights:
        ctx.remember(agent, "reflection", text, insight.importance, *evidence, topic=insight.topic)
    view = clean(reflection.self_view, _LONGEST_SUMMARY)
    if view and view != agent.self_view:
        ctx.emit(
            e.SelfRevised(
                view, agent=agent.name, text=ctx.say("revises", name=agent.name, view=view)
            )
        )

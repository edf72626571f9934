"""Tool actions: a tool and a mind take turns until the tool has no more to ask."""

from msgspec.structs import replace

from agentlife.sim.engine.actions.finish import fail
from agentlife.sim.engine.actions.steps import spec_of
from agentlife.sim.engine.actions.terms import true_scope
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.questions.answers import ToolPromptAnswer, ToolResult
from agentlife.sim.engine.rules import effects
from agentlife.sim.engine.rules.plugins import understood
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Ask, Display, Post, Step
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.rules.evaluation import unmet
from agentlife.worldmaps.text import clean

_MOST_ROUNDS, _LONGEST_LINE, _LONGEST_MEMORY, _LONGEST_PAGE = 12, 300, 500, 2000


def take_result(ctx: EngineContext, agent: Agent, ask: Ask, result: ToolResult) -> None:
    if agent.activity is None:
        return
    step, shown = agent.activity.step, result.display
    if shown:
        page = clean(shown.text, _LONGEST_PAGE, lines=True)
        shown = Display(
            clean(shown.heading, 60),
            clean(shown.title, _LONGEST_LINE),
            page,
            clean(shown.address, _LONGEST_LINE),
        )
    text = clean(result.log, 2 * _LONGEST_LINE)
    if text or shown or result.notes or result.marks or result.facts:
        ctx.emit(
            e.ToolUsed(
                step.action,
                shown,
                result.notes,
                result.marks,
                result.facts,
                agent=agent.name,
                text=text,
            )
        )
    for note in result.remember:
        if text := clean(note.text, _LONGEST_MEMORY):
            sources = note.sources or (f"read:{step.action}",)
            fact = clean(note.fact, _LONGEST_LINE)
            ctx.remember(
                agent,
                "reading",
                text,
                note.importance,
                *sources,
                topic=f"action:{step.action}",
                fact=fact,
            )
    for new in result.posts:
        post(ctx, agent.name, new.text, new.reply_to)
    if result.effects:
        _take_effects(ctx, agent, step, result.effects)
    if result.failure:
        ctx.start_cooldown(agent, step.action, max(5, result.retry_minutes))
        fail(ctx, agent, step, clean(result.failure, _LONGEST_LINE).rstrip(".。"))
    elif result.consult and ask.round < _MOST_ROUNDS:
        ctx.ask(
            agent,
            "consult",
            about=ask.about,
            consult=result.consult,
            carry=result.carry,
            round=ask.round,
        )


def _take_effects(ctx: EngineContext, agent: Agent, step: Step, returned: tuple[str, ...]) -> None:
    """The world has moved on while the tool worked, so `requires` is checked again."""
    if spec := spec_of(ctx, step):
        scope = true_scope(ctx, agent, step, spec, spec.minutes, f"tool {spec.name}")
        if unmet(spec.requires, scope) is None:
            known = (each for each in returned if understood(spec, each, ctx.catalog.attributes))
            effects.apply(scope, known, spec.name)


def take_advice(ctx: EngineContext, agent: Agent, ask: Ask, advice: ToolPromptAnswer) -> None:
    if ask.consult is None:
        return
    if thought := clean(advice.thought, _LONGEST_LINE):
        ctx.emit(e.Thought(thought, advice.mind, ask.id, agent=agent.name))
    reply = advice.reply
    offered = reply.index is not None and 0 <= reply.index < len(ask.consult.offers)
    text = clean(reply.text, max(1, ask.consult.limit), lines=True)
    reply = replace(reply, index=reply.index if offered else None, text=text, mind=advice.mind)
    ctx.ask(agent, "tool", about=ask.about, consulted=reply, carry=ask.carry, round=ask.round + 1)


def post(ctx: EngineContext, author: str, text: str, reply_to: int) -> None:
    number = ctx.state.board[-1].id + 1 if ctx.state.board else 1
    ctx.emit(
        e.Posted(Post(number, author, clean(text, _LONGEST_PAGE), ctx.tick, reply_to), agent=author)
    )

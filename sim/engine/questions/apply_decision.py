"""Decisions become plans and steps. Whatever names nothing real is left out."""

from collections.abc import Sequence
from statistics import mode

from msgspec.structs import replace

from agentlife.sim.engine.actions.finish import drop_steps, interrupt
from agentlife.sim.engine.actions.start import set_out
from agentlife.sim.engine.actions.steps import spec_of
from agentlife.sim.engine.agent_loop import take_next_step, think_ahead
from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.procedures import ballots
from agentlife.sim.engine.questions.answers import Decision
from agentlife.sim.engine.questions.build import stretch
from agentlife.sim.engine.systems import timetable
from agentlife.sim.engine.whispers import outcomes as whispers
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Ask, Block, Outline, Step
from agentlife.sim.world.state import Agent
from agentlife.worldmaps.text import clean

_MOST_STEPS, _MOST_BLOCKS, _LONGEST_DOING, _LONGEST_THOUGHT, _BLOCKS_IN_A_LINE = 12, 24, 100, 300, 8
_QUEUE_MINUTES = 120  # a change of plan that starts later leaves the next steps alone


def take(ctx: EngineContext, agent: Agent, ask: Ask, decision: Decision) -> None:
    if ballots.cast(ctx, agent, ask, decision):
        return
    steps = tuple(
        filter(None, (_checked(ctx, s, ask, decision) for s in decision.steps[:_MOST_STEPS]))
    )
    before = agent.blocks
    if decision.blocks or ask.kind == "plan":
        _plan(ctx, agent, ask, decision.blocks)
    if decision.outlines:
        _keep_outlines(ctx, agent, ask, decision)
    if ask.kind == "react":
        _react(ctx, agent, ask, decision, steps, replanned=agent.blocks != before)
    elif ask.kind == "choose":
        _choose(ctx, agent, ask, steps[:1] if agent.duty else steps)
    elif not agent.duty and not agent.played:
        block, end = stretch(ctx, agent, ask.start or ctx.tick)
        if block and decision.hours:
            hours = tuple(clean(hour, _LONGEST_DOING) for hour in decision.hours[:_MOST_BLOCKS])
            ctx.emit(e.BlockSplit(block.start, hours, agent=agent.name))
        if steps:
            ctx.emit(e.StepsSet((*agent.steps, *steps), 0, end, agent=agent.name))
        elif ask.kind == "plan":
            think_ahead(ctx, agent)


def _keep_outlines(ctx: EngineContext, agent: Agent, ask: Ask, decision: Decision) -> None:
    for block in agent.blocks:
        outline = decision.outlines.get(block.start)
        if outline is None or outline == block.outline:
            continue
        checked = (_checked(ctx, step, ask, decision) for step in outline.steps[:_MOST_STEPS])
        hours = tuple(clean(hour, _LONGEST_DOING) for hour in _by_the_hour(ctx, block, outline))
        kept = replace(outline, steps=tuple(filter(None, checked)))
        ctx.emit(e.BlockSplit(block.start, hours, kept, agent=agent.name))


def _by_the_hour(ctx: EngineContext, block: Block, outline: Outline) -> list[str]:
    """What most of each hour goes on. The hours before the outline stay as they were."""
    past = max(0, ctx.clock.minutes(outline.made - block.start))
    by_minute = [block.what] * past
    by_minute += (step.doing for step in outline.steps for _ in range(min(step.minutes, 60)))
    by_minute = by_minute[: ctx.clock.minutes(block.end - block.start)]
    hours = [mode(by_minute[at : at + 60]) for at in range(0, len(by_minute), 60)]
    kept = block.hours[: past // 60]
    return [*kept, *hours[len(kept) :]]


def _checked(ctx: EngineContext, step: Step, ask: Ask, decision: Decision) -> Step | None:
    args = {key: clean(value, _LONGEST_THOUGHT) for key, value in step.args.items()}
    spec = spec_of(ctx, step)
    try:
        if spec:
            spec.arguments(args)
        elif all(
            step.action != own.name for kind in ctx.state.kinds.values() for own in kind.actions
        ):
            return None
    except ValueError:
        return None
    doing = clean(step.doing, _LONGEST_DOING).rstrip(".。")
    if step.action == "attempt" and not doing:
        doing = ctx.words.say("trying", what=args["what"].rstrip(".。"))
    # With outlines, the decision's thought is its first step's, and may not suit one hours later.
    shared = "" if decision.outlines else decision.thought
    thought = clean(step.thought or shared, _LONGEST_THOUGHT)
    # A step from an outline keeps the question that it was thought of for.
    question = step.question if step.question.startswith(f"{ask.agent}?") else ask.id
    return replace(
        step,
        args=args,
        doing=doing,
        thought=thought,
        mind=step.mind if decision.mind == "picked" else decision.mind,
        question=question,
        written=(step.written or ask.asked) if decision.mind == "llm" else 0,
        occasion="",
    )


def _plan(ctx: EngineContext, agent: Agent, ask: Ask, proposed: Sequence[Block]) -> None:
    new_day = ask.kind == "plan"
    blocks: list[Block] = []
    for block in sorted(proposed[:_MOST_BLOCKS], key=lambda block: block.start):
        start = max(block.start, blocks[-1].end if blocks else block.start)
        place = block.place if block.place in ctx.state.places else ""
        if _is_needless(ctx, agent, block):
            continue
        if block.end > max(start, ctx.tick) and (what := clean(block.what, _LONGEST_DOING)):
            blocks.append(replace(block, start=start, what=what, place=place))
    if not new_day and not blocks:
        return
    ahead = ctx.words.say("list.comma").join(
        f"{ctx.clock.hhmm(b.start)} {b.what}" for b in blocks[:_BLOCKS_IN_A_LINE]
    )
    ahead += "…" * (len(blocks) > _BLOCKS_IN_A_LINE)
    kept = (
        []
        if new_day
        else [
            replace(b, end=min(b.end, blocks[0].start))
            for b in agent.blocks
            if b.start < blocks[0].start
        ]
    )
    if not new_day and (*kept, *blocks) == agent.blocks:
        return
    key = "plans" if new_day and ctx.tick >= agent.planned_until else "replans"
    until = timetable.morning(ctx, agent, ctx.after(1)) if new_day else 0
    before = {(b.start, b.what) for b in agent.blocks}
    news = blocks and (new_day or any((b.start, b.what) not in before for b in blocks))
    text = ctx.say(key, name=agent.name, plan=ahead) if news else ""
    ctx.emit(e.Planned((*kept, *blocks), until, ask.id, agent=agent.name, text=text))
    if news:
        ctx.remember(agent, "plan", ctx.say(f"i_{key}", plan=ahead), 3, "thought", topic="plan")


def _is_needless(ctx: EngineContext, agent: Agent, block: Block) -> bool:
    """Whether it serves a goal that has ended, also when copied by its words from the last plan."""
    same = (old.goal for old in agent.blocks if old.what == block.what)
    goal = agent.goals.get(block.goal or next(same, 0))
    duty = {"work", "school", "meal"}.intersection(ctx.catalog.tags.get(block.action, ()))
    return goal is not None and goal.status != "open" and not duty


def _choose(ctx: EngineContext, agent: Agent, ask: Ask, steps: tuple[Step, ...]) -> None:
    if steps:
        ctx.emit(e.StepsSet(steps, len(agent.steps), 0, agent=agent.name))
    if agent.activity or agent.conversation:
        return
    take_next_step(ctx, agent)
    if not (agent.activity or agent.pending):
        # Time passes even for a mind that chose nothing possible, so it is not asked in a loop.
        idle = ctx.catalog.tagged("idle")
        step = Step(idle.name if idle else "go", minutes=5, question=ask.id)
        set_out(ctx, agent, step, "", agent.place, planned=False)
    think_ahead(ctx, agent)


def _react(
    ctx: EngineContext,
    agent: Agent,
    ask: Ask,
    decision: Decision,
    steps: tuple[Step, ...],
    *,
    replanned: bool,
) -> None:
    if thought := clean(decision.thought, _LONGEST_THOUGHT):
        text = (
            ""
            if steps and steps[0].thought == thought
            else ctx.say("thinks", name=agent.name, thought=thought)
        )
        ctx.emit(e.Thought(thought, decision.mind, ask.id, agent=agent.name, text=text))
    changed = bool(steps) or replanned
    stale = False
    if ask.trigger and ask.trigger.kind == "whisper":
        stale = whispers.settle(ctx, agent, ask, decision, steps, changed)
    elif ask.trigger:
        ctx.emit(e.Reacted(ask.trigger, changed, ask.id, agent=agent.name))
    lined_up = max(agent.steps_until, ctx.after(_QUEUE_MINUTES))
    if steps or (replanned and any(block.start < lined_up for block in decision.blocks)):
        drop_steps(ctx, agent)
    if steps:
        if not agent.conversation:
            interrupt(ctx, agent)
        ctx.emit(e.StepsSet(steps, agent=agent.name))
    if stale:
        whispers.plan_again(ctx, agent, steps)
    think_ahead(ctx, agent)

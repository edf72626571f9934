"""Steps that were thought of for a whole block, handed out hour by hour until something is new."""

from collections.abc import Sequence

from msgspec.structs import replace

from agentlife.sim.engine.questions.types import Brief, Option
from agentlife.sim.memory.protocol import Memories
from agentlife.sim.world.records import Block, Memory, Outline, Step
from agentlife.worldmaps.text import normalize

# By depth, the minutes that one call plans: whole blocks up to the first figure, or the second.
_AHEAD = {1: (180, 300), 2: (60, 90), 3: (20, 30)}
_NEARLY_OVER, _SHORTEST_STEP, _LATE_START = 10, 5, 30
_NEWS, _LOW_NEED, _NEED_PATIENCE = 7, 25, 90
_LOOKS_BACK = 80
_UNCERTAIN = ("talk", "attempt")
_TURNING_POINTS = ("action:attempt", "action:give", "gift", "promise")
_OUTCOMES = (
    "action:attempt", "action:give", "failed:", "goal:done", "goal:failed", "promise", "quarrel",
    "reconciled", "gift", "item",
)  # fmt: skip


def block_at(brief: Brief, start: int) -> Block | None:
    soon = start + brief.clock.ticks(_NEARLY_OVER)
    return next((block for block in brief.blocks if block.start <= soon < block.end), None)


def window(brief: Brief, block: Block | None, start: int, depth: int) -> tuple[list[Block], int]:
    """The blocks that one call plans, and the tick at which its steps end."""
    least, most = (start + brief.clock.ticks(minutes) for minutes in _AHEAD[depth])
    if block is None:
        edge = min((each.start for each in brief.blocks if each.start > start), default=least)
        return [], min(edge, least, start + brief.clock.ticks(60))
    blocks = [block]
    for later in (each for each in brief.blocks if each.start >= block.end):
        apart = later.start > blocks[-1].end
        if later.start >= least or later.end > most or apart or _as_yesterday(brief, later):
            break
        blocks.append(later)
    return blocks, min(blocks[-1].end, most)


def last_thought(brief: Brief) -> int:
    """When the model last looked ahead."""
    made = (block.outline.made for block in brief.blocks if block.outline)
    return max(made, default=brief.blocks[0].start if brief.blocks else brief.tick)


def is_outcome(memory: Memory) -> bool:
    return memory.topic.startswith(_OUTCOMES)


def has_news(brief: Brief, memories: Memories) -> bool:
    """Whether anything has happened since the last thought that could change what comes next."""
    return news_since(brief, memories, last_thought(brief))


def news_since(brief: Brief, memories: Memories, since: int) -> bool:
    return any(promise.made > since for promise in brief.promises) or any(
        memory.tick > since
        and memory.type not in ("reflection", "note", "plan", "reading")
        and (memory.importance >= _NEWS or memory.topic.startswith(_TURNING_POINTS))
        and not _is_chatter(brief, memory)
        for memory in memories.recent(_LOOKS_BACK)
    )


def _is_chatter(brief: Brief, memory: Memory) -> bool:
    """Word of somebody else's day, or of something that the agent had heard already."""
    claim = brief.claims.get(memory.origin)
    concerns_them = memory.topic.startswith(("occasion:", "object:"))
    return claim is not None and (
        claim.belief.memory != memory.id or (claim.news and not concerns_them)
    )


def standing(
    brief: Brief, block: Block, memories: Memories, options: Sequence[Option]
) -> Outline | None:
    """The block's own outline, or yesterday's for the same block, unless it needs thinking over."""
    outline = block.outline or _as_yesterday(brief, block)
    if outline is None or has_news(brief, memories):
        return None
    ahead = {step.action for step in outline.steps[outline.taken :][:2]}
    met = {n for o in options if o.action in ahead for n, gain in o.gains.items() if gain > 0}
    low = any(level < _LOW_NEED and need not in met for need, level in brief.needs.items())
    stale = brief.clock.minutes(brief.tick - last_thought(brief)) >= _NEED_PATIENCE
    return None if low and stale else outline


def hand_out(
    brief: Brief, block: Block, outline: Outline, start: int, end: int
) -> tuple[tuple[Step, ...], Outline]:
    """The steps from `start` to `end`. They stop at a talk or an attempt, for its outcome."""
    steps: list[Step] = []
    minutes, tick = brief.clock.minutes, start
    for step in outline.steps[outline.taken :]:
        if steps and (minutes(end - tick) < _SHORTEST_STEP or steps[-1].action in _UNCERTAIN):
            break
        left = max(_SHORTEST_STEP, minutes(block.end - tick))
        steps.append(replace(step, minutes=min(step.minutes, left)))
        tick += brief.clock.ticks(step.minutes)
    return tuple(steps), replace(outline, taken=outline.taken + len(steps))


def held_back(
    brief: Brief, block: Block | None, steps: tuple[Step, ...]
) -> tuple[tuple[Step, ...], dict[int, Outline]]:
    """The steps up to a talk or an attempt. Any others wait in the outline for its outcome."""
    taken = next((n for n, step in enumerate(steps, 1) if step.action in _UNCERTAIN), len(steps))
    if block is None or taken == len(steps):
        return steps, {}
    return steps[:taken], {block.start: Outline(steps, brief.tick, taken)}


def linger(
    brief: Brief, block: Block, outline: Outline, start: int, options: Sequence[Option], depth: int
) -> tuple[Step, ...]:
    """When the steps have run out a little early, go on with one of them or stay put."""
    left = brief.clock.minutes(block.end - start)
    if not outline.steps or left > _AHEAD[depth][0] // 4:
        return ()
    elastic = {option.action for option in options if option.elastic}
    if lasting := [step for step in outline.steps if step.action in elastic]:
        return (replace(lasting[-1], minutes=left, thought=""),)
    stay = Step("go", "", brief.place, left, question=outline.steps[-1].question)
    return (stay,) if "go" in elastic else ()


def _as_yesterday(brief: Brief, block: Block) -> Outline | None:
    """A block that the day plan has repeated word for word is routine, and keeps its steps."""
    same = (normalize(block.what), block.place, block.action)
    for past in brief.yesterday:
        outline = past.outline
        if (
            outline
            and (normalize(past.what), past.place, past.action) == same
            and brief.clock.minutes(outline.made - past.start) < _LATE_START
            and not any(_is_one_off(brief, step) for step in outline.steps)
            and not _shirks(brief, block, outline)
        ):
            # Yesterday's thoughts may no longer be true.
            steps = (
                replace(step, thought="", goal=step.goal and block.goal, question="", written=0)
                for step in outline.steps
            )
            return Outline(tuple(steps), last_thought(brief))
    return None


def _shirks(brief: Brief, block: Block, outline: Outline) -> bool:
    """Time that was taken off from work on one day is no routine."""
    worked = sum(step.minutes for step in outline.steps if brief.is_tagged(step.action, "work"))
    whole = sum(step.minutes for step in outline.steps)
    return brief.is_tagged(block.action, "work") and 2 * worked < whole


def _is_one_off(brief: Brief, step: Step) -> bool:
    particular = step.action in (*_UNCERTAIN, "attend", "repair", "follow")
    return particular or bool(step.args) or brief.is_tagged(step.action, "item")

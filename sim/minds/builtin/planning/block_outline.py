"""Putting a block of the plan into more particular words."""

from agentlife.sim.engine.systems.timetable import DONE_AT_HOME
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import themes
from agentlife.sim.minds.builtin.planning import goal_kinds
from agentlife.sim.world.records import Block


def outline(ctx: MindContext, block: Block, count: int) -> tuple[str, ...]:
    """A block, hour by hour."""
    aim = next((aim for aim in goal_kinds.aims(ctx) if aim.goal.id == block.goal), None)
    if aim:
        return tuple(goal_kinds.doing(ctx, aim) for _ in range(count))
    if block.action == "work":
        return tuple(work_doing(ctx, block) for _ in range(count))
    stages = ["first", *["middle"] * (count - 2), "last"][:count]
    return tuple(ctx.phrase(f"plan.hour.{stage}", what=block.what) for stage in stages)


def work_doing(ctx: MindContext, block: Block | None) -> str:
    key = f"work.{field_of(ctx, block.what if block else '')}"
    # Somebody who takes such a job home has no customers or patients there.
    taken_home = block and ctx.at_home(block.place) and not ctx.brief.persona.works_at
    fitting = not taken_home or key.removeprefix("work.") in DONE_AT_HOME
    return ctx.phrase(key if fitting and ctx.can_say(key) else "work.any")


def field_of(ctx: MindContext, what: str) -> str:
    """The subject that colours some work: the job's, unless the work is plainly of another."""
    subjects = {name: n for name, n in themes(what).items() if ctx.can_say(f"work.{name}")}
    if ctx.profile.field in subjects or not subjects:
        return ctx.profile.field
    return max(subjects, key=lambda name: subjects[name])

"""Putting a block of the plan into more particular words."""

from __future__ import annotations

from agentlife.sim.minds.builtin.context import Outlook
from agentlife.sim.minds.builtin.cues import themes
from agentlife.sim.minds.builtin.planning import goal_kinds
from agentlife.sim.world.records import Block


def outline(outlook: Outlook, block: Block, count: int) -> tuple[str, ...]:
    """A block, hour by hour."""
    aim = next((aim for aim in goal_kinds.aims(outlook) if aim.goal.id == block.goal), None)
    if aim:
        return tuple(goal_kinds.doing(outlook, aim) for _ in range(count))
    if block.action == "work":
        return tuple(work_doing(outlook, block) for _ in range(count))
    stages = ["first", *["middle"] * (count - 2), "last"][:count]
    return tuple(outlook.phrase(f"plan.hour.{stage}", what=block.what) for stage in stages)


def work_doing(outlook: Outlook, block: Block | None) -> str:
    key = f"work.{field_of(outlook, block.what if block else '')}"
    return outlook.phrase(key if outlook.can_say(key) else "work.any")


def field_of(outlook: Outlook, what: str) -> str:
    """The subject that colours some work: the job's, unless the work is plainly of another."""
    subjects = {name: n for name, n in themes(what).items() if outlook.can_say(f"work.{name}")}
    if outlook.profile.field in subjects or not subjects:
        return outlook.profile.field
    return max(subjects, key=lambda name: subjects[name])

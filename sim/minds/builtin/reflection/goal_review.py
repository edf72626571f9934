"""Which goals are over, which are given up, and what new ones life suggests."""

from agentlife.sim.engine.questions.answers import GoalChange
from agentlife.sim.engine.questions.types import PlanDay
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import themes
from agentlife.sim.minds.builtin.dialogue import gossip
from agentlife.sim.minds.builtin.planning import goal_kinds
from agentlife.sim.minds.builtin.similarity import overlap
from agentlife.sim.text import grammar
from agentlife.sim.text.words import mentions
from agentlife.sim.world.records import Goal

_MOST_OPEN = 3


def review(ctx: MindContext, question: PlanDay) -> tuple[GoalChange, ...]:
    """The morning's second thoughts about goals."""
    changes = [change for aim in goal_kinds.aims(ctx) if (change := _overtaken(ctx, aim))]
    ended = {change.id for change in changes}
    left = [goal for goal in ctx.goals if goal.id not in ended]
    if not question.yesterday:
        return tuple(changes)
    tended = {block.goal for block in question.yesterday}
    stalled = [goal for goal in left if goal.id not in tended and goal.minutes * 4 < goal.effort]
    # One that was taken up yesterday has not had its chance yet.
    stalled = [
        g for g in stalled if g.minutes or g is not left[-1] or g.text in ctx.brief.persona.goals
    ]
    gives_up = 0.12 - 0.1 * ctx.profile.diligent + 0.3 * (len(left) > _MOST_OPEN)
    if stalled and ctx.chance(gives_up):
        dullest = min(stalled, key=lambda goal: ctx.interest(goal.text)[0])
        changes.append(GoalChange(dullest.id, status="dropped"))
        left.remove(dullest)
    if len(left) < _MOST_OPEN and ctx.chance((1.0, 0.5, 0.1)[len(left)]):
        had = {goal.text for goal in ctx.brief.goals}
        if fresh := [(text, effort) for text, effort in _wishes(ctx) if text not in had]:
            text, effort = ctx.dice.choice(fresh[:3])
            changes.append(GoalChange(text=text, effort=effort))
    return tuple(changes)


def days_left(ctx: MindContext, goal: Goal) -> int | None:
    """Until the weekday that one of the persona's own goals names, if it names one."""
    if goal.text in ctx.brief.persona.goals:
        for weekday, name in enumerate(ctx.wording.variants("time.weekday")):
            if mentions(goal.text, name):
                return (weekday - ctx.brief.clock.start.weekday()) % 7 - ctx.days_ago(0)
    return None


def _overtaken(ctx: MindContext, aim: goal_kinds.Aim) -> GoalChange | None:
    """The end of a goal whose day has passed, or that events have settled."""
    goal = aim.goal
    if (days := days_left(ctx, goal)) is not None and days < 0:
        return GoalChange(goal.id, status="done" if goal.minutes * 3 >= goal.effort else "dropped")
    if aim.kind == "seek" and any(mentions(aim.thing, item) for item in ctx.brief.carrying):
        return GoalChange(goal.id, status="done")
    ahead = {f"occasion:{occasion.name}" for occasion in ctx.brief.occasions}
    for memory in ctx.memories.of_type("plan")[:20]:
        kind, _, name = memory.topic.partition(":")
        if kind == "occasion" and memory.topic not in ahead and overlap(name, goal.text) > 0.9:
            return GoalChange(goal.id, status="done")
    return None


def _wishes(ctx: MindContext) -> list[tuple[str, int]]:
    """New goals that recent life suggests, the most pressing first, each with its effort."""
    brief, wishes = ctx.brief, list[tuple[str, int]]()
    taken = " ".join(goal.text for goal in brief.goals)
    for goal in [goal for goal in brief.goals if goal.status == "done"][-1:]:
        kind, _, thing = goal_kinds.parse(goal.text, ctx.name)
        if ctx.can_say(f"wish.after.{kind}") and taken.count(thing) == 1:
            wishes.append((ctx.say(f"wish.after.{kind}", thing=thing), 120))
    met = {n: tie for n, tie in brief.ties.items() if tie.talks and not mentions(taken, n)}
    if ctx.profile.kind >= 0 and (foes := [n for n, tie in met.items() if tie.liking < -25]):
        wishes.append((ctx.say("wish.peace", name=foes[0]), 60))
    if new := [name for name, tie in met.items() if tie.liking > 15 and tie.familiarity < 40]:
        wishes.append((ctx.say("wish.friend", name=ctx.dice.choice(new)), 90))
    read = [memory for memory in ctx.lately if memory.type == "reading" and memory.importance > 4]
    if subjects := themes(" ".join(map(gossip.passage, read[-3:]))):
        subject = ctx.phrase(f"subject.{max(subjects, key=lambda name: subjects[name])}")
        wishes.append((ctx.say("wish.learn", topic=subject), 180))
    hobbies = [hobby for hobby in brief.persona.hobbies if not mentions(taken, hobby)]
    for hobby in ctx.dice.sample(hobbies, len(hobbies)):
        key = "wish.skill" if grammar.is_activity(hobby) else "wish.hobby"
        wishes.append((ctx.say(key, hobby=hobby), 240))
    return wishes

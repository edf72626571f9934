"""Which goals are over, which are given up, and what new ones life suggests."""

from agentlife.sim.engine.goals.kinds import kind_of
from agentlife.sim.engine.questions.answers import GoalChange
from agentlife.sim.engine.questions.types import PlanDay
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import themes
from agentlife.sim.minds.builtin.dialogue import gossip
from agentlife.sim.text.words import mentions
from agentlife.sim.world.records import Goal

_MOST_OPEN, _AGES, _IDLE_FANCY = 3, 3 * 24 * 60, 0.12


def review(ctx: MindContext, question: PlanDay) -> tuple[GoalChange, ...]:
    """The morning's second thoughts about goals. Whether one is reached is the engine's to say."""
    changes, left = list[GoalChange](), list(ctx.goals)
    if not question.yesterday:
        return ()
    if hopeless := _given_up(ctx, question):
        changes.append(GoalChange(hopeless.id, status="dropped"))
        left.remove(hopeless)
    if len(left) < _MOST_OPEN and ctx.chance((0.9, 0.5, 0.2)[len(left)]):
        had = {goal.text for goal in ctx.brief.goals}
        if fresh := [(text, effort) for text, effort in _wishes(ctx) if text not in had]:
            text, effort = ctx.dice.choice(fresh[:2])
            changes.append(GoalChange(text=text, effort=effort))
    return tuple(changes)


def days_left(ctx: MindContext, goal: Goal) -> int | None:
    return -ctx.days_ago(goal.due) if goal.due else None


def _given_up(ctx: MindContext, question: PlanDay) -> Goal | None:
    """One that much trying has brought no nearer, or that has long been left alone."""
    undated = [goal for goal in ctx.goals if not goal.due and ctx.days_ago(goal.since) > 2]
    tried = [goal for goal in undated if goal.tested and goal.minutes >= goal.effort]
    if tried and ctx.chance(0.25 - 0.15 * ctx.profile.diligent):
        return tried[0]
    tended = {block.goal for block in question.yesterday}
    stalled = [g for g in undated if g.id not in tended and g.minutes * 4 < g.effort]
    stalled = [goal for goal in stalled if goal.source == "thought" or not goal.tested]
    gives_up = 0.12 - 0.1 * ctx.profile.diligent + 0.3 * (len(ctx.goals) > _MOST_OPEN)
    if stalled and ctx.chance(gives_up):
        return min(stalled, key=lambda goal: ctx.interest(goal.text)[0])
    return None


def _wishes(ctx: MindContext) -> list[tuple[str, int]]:
    """New goals that recent life suggests, the most pressing first, each with its effort."""
    brief, wishes = ctx.brief, list[tuple[str, int]]()
    taken = " ".join(goal.text for goal in brief.goals)
    here = {n: tie for n, tie in brief.ties.items() if n not in brief.missing}
    met = {n: tie for n, tie in here.items() if tie.talks and not mentions(taken, n)}
    rows = [m for m in ctx.lately if m.topic == "quarrel" and ctx.days_ago(m.tick) < 3]
    foes = [name for row in rows for name in row.people if name in met]
    if ctx.profile.kind >= 0 and (foes := [name for name in foes if ctx.fondness(name) < 15]):
        wishes.append((ctx.say("wish.peace", name=foes[0]), 120))
    for name, level in brief.attributes.items():
        floor = brief.definitions[name].keep_above
        if name == kind_of("save").attribute and floor and level < 2 * floor:
            wishes.append((ctx.say("wish.save", amount=5 * floor), 480))
    if new := [name for name, tie in met.items() if tie.liking > 15 and tie.familiarity < 40]:
        wishes.append((ctx.say("wish.friend", name=ctx.dice.choice(new)), 180))
    missed = (n for n, t in met.items() if t.liking > 30 and ctx.minutes_ago(t.last_talk) > _AGES)
    if friend := next(missed, ""):
        wishes.append((ctx.say("wish.see", name=friend), 120))
    if ctx.profile.occupation and ctx.can_say(f"wish.work.{ctx.profile.field}") and not ctx.goals:
        in_four_days = (brief.clock.time(brief.tick).weekday() + 4) % 7
        day = ctx.wording.say("time.weekday", in_four_days)
        wishes.append((ctx.say(f"wish.work.{ctx.profile.field}", day=day), 480))
    read = [memory for memory in ctx.lately if memory.type == "reading" and memory.importance > 4]
    if (subjects := themes(" ".join(map(gossip.passage, read[-3:])))) and ctx.chance(0.3):
        subject = ctx.phrase(f"subject.{max(subjects, key=lambda name: subjects[name])}")
        wishes.append((ctx.say("wish.learn", topic=subject), 180))
    hobbies = [hobby for hobby in brief.persona.hobbies if not mentions(taken, hobby)]
    if hobbies and not wishes and not ctx.goals and ctx.chance(_IDLE_FANCY):
        wishes.append((ctx.say("wish.hobby", hobby=ctx.dice.choice(hobbies)), 240))
    return wishes

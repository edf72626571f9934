"""What rides along on other answers: replies to invitations, working memory."""

from agentlife.sim.engine.questions.answers import TieChange
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.planning import concerns, invitations

_LASTING_LIKING = 55
_ON_MY_MIND = 2


def overnight(ctx: MindContext) -> dict[str, TieChange]:
    """Strong feelings settle a little each night, so that only company keeps them up."""
    changes = {}
    for name, tie in ctx.brief.ties.items():
        excess = max(0, tie.liking - _LASTING_LIKING) + min(0, tie.liking + _LASTING_LIKING)
        if tie.talks and abs(excess) >= 3:
            changes[name] = TieChange(-int(excess / 2.5))
    return changes


def rsvps(ctx: MindContext) -> dict[str, bool]:
    heard = [occasion for occasion in ctx.brief.occasions if occasion.stance == "heard"]
    return {occasion.name: invitations.accepts(ctx, occasion) for occasion in heard}


def working_memory(ctx: MindContext) -> str:
    """A few sentences: what matters from the last hours, what is wrong and what is ahead."""
    brief, say = ctx.brief, ctx.wording.say
    if not brief.persona.working_memory:
        return ""
    notable = {
        memory.origin or memory.topic or memory.id: memory
        for memory in ctx.lately[-60:]
        if memory.importance >= 5
        and memory.type in ("talk", "reading", "observation", "inner_voice")
        and not memory.topic.startswith(("object:", "occasion:"))
    }
    top = sorted(notable.values(), key=lambda memory: (-memory.importance, -memory.tick))
    matters = [concerns.recollection(ctx, memory) for memory in top[:_ON_MY_MIND]]
    parts = [say("working.news", memory=say("list.also").join(matters))] if matters else []
    parts += [say("working.trouble", thing=ctx.the(t.label)) for t in ctx.losses[:2]]
    if ctx.goals:
        goal = max(ctx.goals, key=lambda goal: goal.minutes / max(1, goal.effort))
        parts.append(say("working.goal", goal=goal.text))
    for occasion in brief.occasions[:2]:
        if occasion.stance == "going":
            parts.append(
                say(
                    "working.occasion",
                    occasion=ctx.the(occasion.name),
                    when=ctx.when(occasion.start),
                )
            )
    summary = ctx.join(*parts) or say("working.quiet")
    return "" if summary == brief.working_memory else summary

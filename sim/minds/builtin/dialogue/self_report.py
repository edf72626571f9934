"""What someone says when asked about themselves, in a conversation or an interview."""

from collections.abc import Callable

from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.dialogue import gossip
from agentlife.sim.minds.builtin.dialogue.question_matching import asks_only
from agentlife.sim.minds.builtin.planning import goal_kinds
from agentlife.sim.text import grammar
from agentlife.sim.text.grammar import closed
from agentlife.sim.text.lexicon import familiar
from agentlife.sim.text.sentences import sentences
from agentlife.sim.text.words import terms
from agentlife.sim.world.records import Block

_DOWN, _DISTRUST = -20, -25


def answer(ctx: MindContext, kind: str) -> str:
    """A short answer to one of the stock questions."""
    reports: dict[str, Callable[[MindContext], str]] = {"who": introduction, "how": mood}
    reports |= {"goal": ambition, "plans": plans, "day": day}
    return reports.get(kind, progress)(ctx) or ctx.say("self.no_goal")


def introduction(ctx: MindContext) -> str:
    persona = ctx.brief.persona
    key = "self.name_and_job" if persona.job else "self.name"
    return ctx.say(key, me=ctx.name, job=grammar.indefinite(persona.job))


def particulars(ctx: MindContext, question: str) -> str:
    """One's hobbies, job, age or home, if that is all that the question asks."""
    persona = ctx.brief.persona
    if asks_only("question.hobby", question):
        hobbies = ctx.wording.join(persona.hobbies)
        return ctx.say("self.hobbies" if hobbies else "self.no_hobbies", hobbies=hobbies)
    if asks_only("question.job", question):
        if persona.job:
            return introduction(ctx)
        story = "".join(sentences(persona.background)[:1])
        own = (m.text for m in ctx.memories.of_type("background") if not m.secret)
        alike = (text for text in own if terms(text) and terms(text) <= terms(story))
        return next(alike, "") or ctx.say("self.no_job")
    if persona.age and asks_only("survey.age", question):
        return ctx.say("interview.age", age=persona.age)
    if persona.home and asks_only("question.home", question):
        return ctx.say("self.home", place=ctx.the(persona.home))
    return ""


def portrait(ctx: MindContext) -> str:
    brief = ctx.brief
    hobbies = ctx.wording.join(brief.persona.hobbies[:3])
    likes = ctx.say("self.hobbies", hobbies=hobbies) if hobbies else ""
    return ctx.join(introduction(ctx), likes, brief.self_view, ambition(ctx))


def mood(ctx: MindContext) -> str:
    brief = ctx.brief
    need = min(brief.needs, key=lambda need: brief.needs[need])
    if brief.needs[need] < 35:
        return ctx.about_need("self.low.{}", need)
    if brief.mood <= _DOWN:
        return ctx.say("self.down")
    if ctx.losses:
        return ctx.say("self.troubled", thing=ctx.the(ctx.losses[0].label))
    return ctx.say("self.well")


def ambition(ctx: MindContext, listener: str = "") -> str:
    public = [aim for aim in goal_kinds.aims(ctx) if not aim.private and listener not in aim.people]
    if not public:
        return ""
    aim = ctx.dice.choice(public)
    return ctx.say(f"self.goal.{aim.stage}", aim=aim.phrase)


def intention(ctx: MindContext, about: str) -> str:
    """What the speaker means to do about something, if a goal of theirs bears on it."""
    for aim in goal_kinds.aims(ctx):
        if not aim.private and gossip.bears_on(ctx, aim.phrase, about):
            return ctx.say("self.intent", aim=aim.phrase)
    return ""


def progress(ctx: MindContext) -> str:
    """How the present activity is going."""
    brief = ctx.brief
    block = ctx.block_at(brief.tick)
    if block and block.goal:
        aim = next((aim for aim in goal_kinds.aims(ctx) if aim.goal.id == block.goal), None)
        if aim and not aim.private:
            return ctx.say(f"self.goal.{aim.stage}", aim=aim.phrase)
    return ctx.say("self.working" if brief.action == "work" else "self.idling")


def activity(ctx: MindContext) -> str:
    brief = ctx.brief
    key = "self.doing" if brief.doing else "self.at"
    return ctx.say(key, doing=grammar.own(brief.doing), place=ctx.the(brief.place))


def plans(ctx: MindContext, most: int = 1) -> str:
    brief = ctx.brief
    ahead = [b for b in brief.blocks if b.start > brief.tick and not ctx.days_ago(b.start)]
    now = ctx.block_at(brief.tick)
    parts = _highlights(ctx, [b for b in ahead if not now or b.what != now.what], most)
    coming = [o for o in brief.occasions if o.stance == "going" and ctx.days_ago(o.start) < 0]
    if most > 1 and coming:
        hosts = coming[0].host == ctx.name and not coming[0].private
        key = "self.hosting" if hosts else "self.going"
        later = ctx.say(key, occasion=ctx.the(coming[0].name), when=ctx.when(coming[0].start))
        return ctx.join(_today(ctx, parts), later)
    return _today(ctx, parts)


def _today(ctx: MindContext, parts: list[tuple[int, str]]) -> str:
    brief = ctx.brief
    if not parts:
        return ctx.say("self.no_plans")
    if len(parts) == 1 and grammar.is_activity(parts[0][1]):
        part = ctx.phrase(f"time.{ctx.part_of_day(parts[0][0])}")
        return ctx.say("self.plan", what=parts[0][1], when=part)
    timed = [ctx.phrase("self.timed", what=w, time=brief.clock.hhmm(at)) for at, w in parts]
    return ctx.say("self.plans", plans=ctx.wording.join(timed))


def day(ctx: MindContext, most: int = 2) -> str:
    brief = ctx.brief
    parts = _highlights(ctx, [block for block in brief.blocks if _was_kept(ctx, block)], most)
    if not parts:
        return ctx.say("self.no_day")
    return ctx.say("self.day", things=ctx.wording.join(what for _, what in parts))


def _was_kept(ctx: MindContext, block: Block) -> bool:
    """Whether what was planned has really been done, or is being done now."""
    brief, habit = ctx.brief, ctx.brief.habits.get(block.action)
    done = brief.action == block.action or (habit is not None and habit.last >= block.start)
    return block.start < brief.tick and done


def _highlights(ctx: MindContext, blocks: list[Block], most: int) -> list[tuple[int, str]]:
    private = {aim.goal.id for aim in goal_kinds.aims(ctx) if aim.private or aim.people}
    dull = {b.action for b in blocks if ctx.brief.is_tagged(b.action, "meal", "care")} | {""}
    telling = {
        b.what: b for b in reversed(blocks) if b.action not in dull and b.goal not in private
    }
    longest = sorted(
        telling.values(),
        key=lambda b: (
            b.action != "attend",
            most <= 2 and bool(b.goal),
            most == 1 and b.action == "work",
            b.start - b.end,
        ),
    )[:most]
    return sorted(
        (b.start, ctx.the(b.what) if b.action == "attend" else grammar.own(b.what)) for b in longest
    )


def opinion(ctx: MindContext, person: str, frank: bool) -> str:
    tie = ctx.tie(person)
    if not tie.familiarity and not tie.view:
        return ctx.say("self.opinion.unknown", person=person)
    ctx.recall(person, 2)
    fondness = ctx.fondness(person)
    level = "fond" if fondness >= 25 else "sour" if fondness < -10 else "neutral"
    if tie.trust <= _DISTRUST:
        return ctx.say("self.opinion.distrust", person=familiar(person))
    view = ctx.say("self.opinion.frank", person=familiar(person), view=closed(tie.view))
    if frank and len(terms(tie.view)) > 1:  # `My neighbour.` is no opinion yet
        return view
    feeling = ctx.say(f"self.opinion.{level}", person=familiar(person))
    return ctx.join(view, feeling) if frank and tie.view else feeling

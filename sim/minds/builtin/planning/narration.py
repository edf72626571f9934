"""The words of a step: what onlookers see, and a thought that gives the real reason."""

from agentlife.sim.engine.questions.types import Option, Trouble
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.planning import activity_matching, concerns, goal_kinds, motives
from agentlife.sim.minds.builtin.planning.block_outline import work_doing
from agentlife.sim.minds.builtin.planning.scoring import Scored
from agentlife.sim.minds.builtin.similarity import RELATED, overlap
from agentlife.sim.text import grammar
from agentlife.sim.text.languages import language
from agentlife.sim.world.records import Block

_PRESSING, _BADLY = 40, 25


def doing(
    ctx: MindContext, option: Option, block: Block | None, aim: goal_kinds.Aim | None, again: bool
) -> str:
    if option.action in motives.ACTIONS or "outside" in option.tags:
        return option.doing
    if aim:
        plain = aim.kind in ("other", "people", "practise") and activity_matching.is_pastime(option)
        return option.doing if plain else goal_kinds.doing(ctx, aim)
    if "school" in option.tags:
        return option.doing
    if "work" in option.tags:
        has_work = block or ctx.profile.occupation
        return work_doing(ctx, block) if has_work else ctx.phrase("doing.odd_jobs")
    if option.action == "attend":
        role = "host" if _hosts(ctx, option) else "guest"
        occasion = grammar.observed(ctx.the(option.target), ctx.profile.pronouns)
        if any(each.private and each.name == option.target for each in ctx.brief.occasions):
            role = "appointment"
        return ctx.phrase(f"doing.{role}", occasion=occasion)
    if block and block.action == option.action and not {"meal", "care"} & set(option.tags):
        # The plan may be a model's, in words that cannot follow a name.
        what = (
            language(ctx.brief.language).as_activity(block.what, ctx.name, ctx.profile.pronouns)
            or option.doing
        )
        if option.action == "rest" and again:
            return _carrying_on(ctx, what)
        return option.doing if activity_matching.is_meal(option) else what
    return ctx.phrase("doing.rest") if option.action == "rest" else option.doing


def _carrying_on(ctx: MindContext, what: str) -> str:
    """A later step of something that no object is made for."""
    if what in ctx.wording.variants("plan.company"):
        return ctx.phrase("doing.company")
    for hobby in ctx.brief.persona.hobbies:
        if hobby in what and not grammar.is_activity(hobby):
            return ctx.phrase("doing.subject", hobby=hobby)
    return ctx.phrase("doing.still", what=what)


def thought(
    ctx: MindContext,
    scored: Scored,
    block: Block | None,
    aim: goal_kinds.Aim | None,
    level: float,
    again: bool,
    opening: str = "",
) -> str:
    """`level` is that of the chief need, and `again` says that the last step was of this kind.

    `opening` is what has just been thought, and need not be explained again. A step with no
    reason but habit, idleness or the usual hour has no thought.
    """
    option, reason = scored.option, scored.reason
    fields = {
        "do": option.does.partition(", ")[0],
        "doing": option.doing,
        "thing": ctx.the(option.label),
        "name": option.label,
        "place": ctx.the(option.place),
        "detail": scored.detail,
    }
    if trouble := _forcing(ctx, option):
        key = f"think.instead.{'then' if trouble.label in opening else option.action}"
        key = key if ctx.can_say(key) else "think.instead.any"
        return ctx.say(key, lost=ctx.the(trouble.label), **fields)
    if option.action == "give":
        fields["thing"] = ctx.the(option.args.get("item", ""))
    if reason == "appeal":
        return option.thought
    if reason == "means" and scored.then:
        return ctx.say("think.why.means", then=scored.then.does, **fields)
    if reason in ctx.brief.needs:
        if again or (level >= _PRESSING and ctx.brief.definitions[reason].tag != "meal"):
            return ""
        feeling = ctx.about_need("feel.{}.badly" if level < _BADLY else "feel.{}.mildly", reason)
        key = f"think.remedy.{option.action}"
        return ctx.join(feeling, ctx.say(key if ctx.can_say(key) else "think.remedy.any", **fields))
    if option.action == "attend":
        private = any(o.private and o.name == option.target for o in ctx.brief.occasions)
        return "" if again or private else ctx.say("think.attend.start", **fields)
    if reason == "plan" and block:
        return "" if again else _planned(ctx, option, block, aim, fields)
    if reason == "persona":
        return "" if again else _pastime(ctx, option, option.does)
    keys = (f"think.{option.action}.{reason}", f"think.why.{reason}")
    key = next(filter(ctx.can_say, keys), "")
    return ctx.say(key, **fields) if key else ""


def _planned(
    ctx: MindContext,
    option: Option,
    block: Block,
    aim: goal_kinds.Aim | None,
    fields: dict[str, str],
) -> str:
    """On starting a block of the plan, if there is anything to say that yesterday had not."""
    earlier = [each for each in ctx.brief.blocks if each.start < block.start]
    if aim:
        return "" if any(each.goal == block.goal for each in earlier) else _goal(ctx, aim)
    if not {"work", "school"}.isdisjoint(option.tags):
        if any(each.action == block.action for each in (*earlier, *ctx.brief.yesterday)):
            return ""
        until = ctx.brief.clock.hhmm(_end_of(ctx, block))
        key = f"think.{'work' if 'work' in option.tags else 'school'}.start"
        return ctx.say(key, until=until, **fields)
    if any(each.what == block.what for each in earlier) or activity_matching.is_meal(option):
        return ""
    return _pastime(ctx, option, block.what)


def _goal(ctx: MindContext, aim: goal_kinds.Aim) -> str:
    """How the goal stands: against its deadline, or after a day or more of neglect."""
    goal = aim.goal
    if goal.due > ctx.brief.tick and ctx.days_ago(goal.due) > -7:
        return ctx.say(f"think.goal.due.{aim.stage}", aim=aim.undated, day=ctx.day(goal.due))
    if not goal.minutes and ctx.days_ago(goal.since) < 2:
        return ctx.say("think.goal.start", aim=aim.phrase)
    if all(block.goal != goal.id for block in ctx.brief.yesterday):
        return ctx.say("think.goal.resume", aim=aim.phrase)
    return concerns.prompted_by(ctx, aim.phrase)


def _pastime(ctx: MindContext, option: Option, what: str) -> str:
    """A hobby that is taken up for the first time, after days, or to get over something."""
    hobby = activity_matching.hobby_like(ctx, what, RELATED)
    if not hobby or overlap(activity_matching.gist(hobby), what) < 0.5:
        return ""
    habit = ctx.brief.habits.get(option.action)
    if "idle" in option.tags:  # every such hobby is the same action, so the plans must tell
        if not ctx.brief.yesterday:
            return ctx.say("think.pastime.start", hobby=hobby)
    elif habit is None:
        return ctx.say("think.pastime.start", hobby=hobby)
    elif 2 <= ctx.days_ago(habit.last) < 7:
        return ctx.say("think.pastime.since", hobby=hobby, day=ctx.day(habit.last))
    elif not ctx.days_ago(habit.last):
        return ""
    worst = min(ctx.brief.feelings, key=lambda feeling: feeling.amount, default=None)
    hobbies = ctx.brief.persona.hobbies
    solace = hobbies[int(len(hobbies) * ctx.settled("solace"))] == hobby
    if solace and worst and worst.amount <= -10 and ctx.minutes_ago(worst.since) < 24 * 60:
        feeling = grammar.closed(grammar.owned_up(worst.text))
        return ctx.say("think.pastime.comfort", hobby=hobby, Feeling=feeling)
    return concerns.prompted_by(ctx, activity_matching.gist(what))


def _hosts(ctx: MindContext, option: Option) -> bool:
    return any((o.name, o.host) == (option.target, ctx.name) for o in ctx.brief.occasions)


def _end_of(ctx: MindContext, block: Block) -> int:
    """When a block ends, together with any like it that follow after no more than a break."""
    alike = (each for each in ctx.brief.blocks if each.start >= block.start)
    end = block.end
    for later in alike:
        same = (later.action, later.place) == (block.action, block.place)
        end = later.end if same and ctx.brief.clock.minutes(later.start - end) <= 45 else end
    return end


def _forcing(ctx: MindContext, option: Option) -> Trouble | None:
    """The loss that this option makes up for, if it does."""
    if "makeshift" not in option.tags:
        return None
    purpose = {"meal", "sleep", "morning"}.intersection(option.tags)
    mine = (t for t in ctx.losses if ctx.at_home(t.place) or t.place == option.place)
    return next((trouble for trouble in mine if purpose.intersection(trouble.serves)), None)

"""The words of a step: what onlookers see, and a thought that gives the real reason."""

from agentlife.sim.engine.questions.types import Option, Trouble
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.dialogue import gossip
from agentlife.sim.minds.builtin.planning import activity_matching, goal_kinds, motives
from agentlife.sim.minds.builtin.planning.block_outline import field_of, work_doing
from agentlife.sim.minds.builtin.planning.scoring import Scored
from agentlife.sim.minds.builtin.similarity import RELATED, overlap
from agentlife.sim.text import grammar
from agentlife.sim.text.grammar import shorten
from agentlife.sim.text.languages import language
from agentlife.sim.world.records import Block, Memory

_OWN = ("background", "secret", "reflection")


def doing(
    ctx: MindContext, option: Option, block: Block | None, aim: goal_kinds.Aim | None, again: bool
) -> str:
    if option.action in motives.ACTIONS or "outside" in option.tags:
        return option.doing
    if aim:
        plain = aim.kind in ("other", "people", "practise") and activity_matching.is_pastime(option)
        return option.doing if plain else goal_kinds.doing(ctx, aim)
    if "work" in option.tags:
        return work_doing(ctx, block)
    if option.action == "attend":
        role = "host" if _hosts(ctx, option) else "guest"
        return ctx.phrase(f"doing.{role}", occasion=ctx.the(option.target))
    if block and block.action == option.action and not {"meal", "care"} & set(option.tags):
        # The plan may be a model's, in words that cannot follow a name.
        what = language(ctx.brief.language).as_activity(block.what, ctx.brief.name) or option.doing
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

    `opening` is what has just been thought, and need not be explained again.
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
        return option.thought or ctx.say("think.why.taste", **fields)
    if reason == "means" and scored.then:
        return ctx.say("think.why.means", then=scored.then.does, **fields)
    if reason in ctx.brief.needs:
        feeling = ctx.about_need("feel.{}.badly" if level < 25 else "feel.{}.mildly", reason)
        key = f"think.remedy.{option.action}"
        return ctx.join(feeling, ctx.say(key if ctx.can_say(key) else "think.remedy.any", **fields))
    if option.action == "attend":
        phase = "start" if not again else "host" if _hosts(ctx, option) else "more"
        return ctx.say(f"think.attend.{phase}", **fields)
    if reason == "plan" and block:
        return _planned(ctx, option, block, aim, again, fields)
    if reason == "bedtime" and ctx.part_of_day(ctx.brief.tick) == "morning":
        reason = "early"
    if reason == "idle" and ctx.chance(0.4) and (aside := _aside(ctx)):
        return aside
    if reason == "idle" and ctx.chance(0.3):
        reason = ctx.part_of_day(ctx.brief.tick)
    if reason == "persona":
        hobby = scored.detail in ctx.brief.persona.hobbies
        reason = "hobby" if hobby and scored.parts["persona"] >= 0.8 * RELATED else "taste"
    key = f"think.{option.action}.{reason}"
    return ctx.say(key if ctx.can_say(key) else f"think.why.{reason}", **fields)


def _planned(
    ctx: MindContext,
    option: Option,
    block: Block,
    aim: goal_kinds.Aim | None,
    again: bool,
    fields: dict[str, str],
) -> str:
    fields = fields | {
        "place": ctx.the(block.place or option.place),
        "what": block.what,
        "until": ctx.brief.clock.hhmm(_end_of(ctx, block)),
    }
    if again and ctx.chance(0.22) and (aside := _aside(ctx)):
        return aside
    if aim:
        return ctx.say(f"think.goal.{aim.stage if again else 'start'}", aim=aim.phrase)
    if activity_matching.is_meal(option):
        own = f"think.meal.{option.action}"
        return ctx.say(own if ctx.can_say(own) else "think.meal.any", **fields)
    phase = "more" if again else "start"
    if "work" in option.tags and option.action != block.action:
        return ctx.say(f"think.work.{phase}", **fields)
    if option.action == "work" and again:
        musing = f"think.field.{field_of(ctx, block.what)}"
        if ctx.can_say(musing) and ctx.chance(0.2):
            return ctx.say(musing)
    if ctx.can_say(key := f"think.{option.action}.{phase}"):
        return ctx.say(key, **fields)
    if block.what in ctx.wording.variants("plan.company"):
        return ctx.say(f"think.company.{phase}", **fields)
    hobby = activity_matching.hobby_like(ctx, block.what, RELATED)
    if overlap(activity_matching.gist(hobby), block.what) >= 0.5:
        return ctx.say(f"think.pastime.{phase}", hobby=hobby, **fields)
    if option.action != "rest" and not again:
        return ctx.say("think.plan.action", **fields)
    return ctx.say(f"think.plan.{phase}", **fields)


def _hosts(ctx: MindContext, option: Option) -> bool:
    return any((o.name, o.host) == (option.target, ctx.name) for o in ctx.brief.occasions)


def _end_of(ctx: MindContext, block: Block) -> int:
    """When a block ends, together with any of the same action that follow at once."""
    end = block.end
    for later in ctx.brief.blocks:
        end = later.end if later.start == end and later.action == block.action == "work" else end
    return end


def _aside(ctx: MindContext) -> str:
    """The mind wanders while the hands carry on, to something that is really on it."""
    brief = ctx.brief
    asides: list[tuple[str, dict[str, str]]] = []
    known = [*ctx.memories.of_type("secret", "background")[-12:], *ctx.lately[-40:]]
    notable = [memory for memory in known if memory.importance >= 6]
    for memory in ctx.dice.sample(notable, min(4, len(notable))):
        if memory.topic != "tie" and (memory.fact or memory.type in _OWN):
            kind = memory.type if memory.type in ("secret", "reflection") else "memory"
            if len(memory.text) < 130 and not memory.topic.startswith(("object:", "occasion:")):
                asides.append((kind, {"memory": recollection(ctx, memory)}))
    for occasion in brief.occasions:
        if occasion.stance == "going" and occasion.start > brief.tick + brief.clock.ticks(90):
            when = ctx.when(occasion.start)
            asides.append(("occasion", {"occasion": ctx.the(occasion.name), "when": when}))
    for name, tie in brief.ties.items():
        if ctx.minutes_ago(tie.last_talk) < 180 and abs(tie.liking) >= 25:
            asides.append(("friend" if tie.liking > 0 else "foe", {"name": name}))
    asides += [
        (
            need if ctx.can_say(f"think.aside.{need}") else "need",
            {"need": brief.definitions[need].label},
        )
        for need, level in brief.needs.items()
        if level < 40
    ]
    asides += [("trouble", {"thing": ctx.the(t.label)}) for t in ctx.losses[:1]]
    asides += [("goal", {"aim": aim.phrase}) for aim in goal_kinds.aims(ctx)[:1]]
    if not asides:
        return ""
    kind, fields = asides[(ctx.beat or 0) % len(asides)]
    if kind in ("occasion", "trouble", "goal") and ctx.chance(0.6):
        return ""  # these are always to hand, and would crowd out the rest
    return ctx.say(f"think.aside.{kind}", **fields)


def recollection(ctx: MindContext, memory: Memory) -> str:
    """A memory as a sentence in the first person, ready to stand inside another."""
    own = memory.type in _OWN or not memory.fact
    if gossip.is_read(memory):
        return ctx.phrase("think.read", passage=shorten(gossip.passage(memory), 150))
    text = grammar.spoken_by(memory.text if own else memory.fact, ctx.name)
    return grammar.mid_sentence(shorten(text, 150))


def _forcing(ctx: MindContext, option: Option) -> Trouble | None:
    """The loss that this option makes up for, if it does."""
    if "makeshift" not in option.tags:
        return None
    purpose = {"meal", "sleep", "morning"}.intersection(option.tags)
    mine = (t for t in ctx.losses if ctx.at_home(t.place) or t.place == option.place)
    return next((trouble for trouble in mine if purpose.intersection(trouble.serves)), None)

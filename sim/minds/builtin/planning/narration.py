"""The words of a step: what onlookers see, and a thought that gives the real reason."""

from agentlife.sim.engine.questions.types import Option, Trouble
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.dialogue import gossip
from agentlife.sim.minds.builtin.planning import activity_matching, goal_kinds, motives
from agentlife.sim.minds.builtin.planning.block_outline import work_doing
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
    if "school" in option.tags:
        return option.doing
    if "work" in option.tags:
        return work_doing(ctx, block)
    if option.action == "attend":
        role = "host" if _hosts(ctx, option) else "guest"
        return ctx.phrase(f"doing.{role}", occasion=ctx.the(option.target))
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
    reason but habit or idleness has no thought, unless something else is on the mind.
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
        feeling = ctx.about_need("feel.{}.badly" if level < 25 else "feel.{}.mildly", reason)
        key = f"think.remedy.{option.action}"
        return ctx.join(feeling, ctx.say(key if ctx.can_say(key) else "think.remedy.any", **fields))
    if option.action == "attend":
        return _now_and_then(ctx) if again else ctx.say("think.attend.start", **fields)
    if reason == "plan" and block:
        return _now_and_then(ctx) if again else _planned(ctx, option, block, aim, fields)
    if reason == "persona" and not again and scored.detail in ctx.brief.persona.hobbies:
        reason = "hobby" if scored.parts["persona"] >= 0.8 * RELATED else reason
    keys = (f"think.{option.action}.{reason}", f"think.why.{reason}")
    if key := next(filter(ctx.can_say, keys), ""):
        return ctx.say(key, **fields)
    return _now_and_then(ctx) if reason in ("idle", "bedtime") else ""


def _now_and_then(ctx: MindContext) -> str:
    return _aside(ctx) if ctx.chance(0.2) else ""


def _planned(
    ctx: MindContext,
    option: Option,
    block: Block,
    aim: goal_kinds.Aim | None,
    fields: dict[str, str],
) -> str:
    """On starting a block of the plan."""
    fields = fields | {
        "place": ctx.the(block.place or option.place),
        "what": block.what,
        "until": ctx.brief.clock.hhmm(_end_of(ctx, block)),
    }
    if aim:
        return ctx.say("think.goal.start", aim=aim.phrase)
    if activity_matching.is_meal(option):
        return ctx.say("think.meal.any", **fields) if ctx.at_home(option.place) else ""
    if not {"work", "school"}.isdisjoint(option.tags):
        return ctx.say(f"think.{'work' if 'work' in option.tags else 'school'}.start", **fields)
    if block.what in ctx.wording.variants("plan.company"):
        return ctx.say("think.company.start", **fields)
    hobby = activity_matching.hobby_like(ctx, block.what, RELATED)
    if overlap(activity_matching.gist(hobby), block.what) >= 0.5:
        return ctx.say("think.pastime.start", hobby=hobby, **fields)
    return ""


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
        if (
            ctx.minutes_ago(tie.last_talk) < (30 if tie.liking > 0 else 180)
            and abs(tie.liking) >= 25
        ):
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
    text = ctx.spoken(memory.text if own else memory.fact)
    return grammar.mid_sentence(shorten(text, 150))


def _forcing(ctx: MindContext, option: Option) -> Trouble | None:
    """The loss that this option makes up for, if it does."""
    if "makeshift" not in option.tags:
        return None
    purpose = {"meal", "sleep", "morning"}.intersection(option.tags)
    mine = (t for t in ctx.losses if ctx.at_home(t.place) or t.place == option.place)
    return next((trouble for trouble in mine if purpose.intersection(trouble.serves)), None)

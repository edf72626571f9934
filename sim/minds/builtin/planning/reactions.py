"""Answering a setback, a sight, an urgent need, an inner voice or word of an occasion."""

from collections.abc import Sequence

from msgspec.structs import replace

from agentlife.sim.engine.questions.answers import Decision, Note
from agentlife.sim.engine.questions.types import Choose, Option, React
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import cued, first_cued
from agentlife.sim.minds.builtin.planning import activity_matching, instinct, invitations, steps
from agentlife.sim.minds.builtin.planning.scoring import Scored
from agentlife.sim.minds.builtin.similarity import RELATED
from agentlife.sim.text.grammar import closed, shorten
from agentlife.sim.text.sentences import bare
from agentlife.sim.world.records import Block, Trigger, Weighed

_SETTING_OFF = 10  # minutes
_URGES = (
    "sleep",
    "nap",
    "wash",
    "cook",
    "snack",
    "repair",
    "work",
    "toilet",
    "rest",
    "follow",
    "search_place",
    "hide",
    "give",
    "take",
)


def choose(ctx: MindContext, question: Choose) -> Decision:
    trigger = question.trigger
    if ctx.brief.doer in ("animal", "baby"):
        return instinct.choose(ctx, question.options)
    if trigger.kind == "idle":
        return steps.choose(ctx, question.options)
    if trigger.kind != "failed":
        reaction = _react(ctx, trigger, question.options)
        if reaction.steps:
            return reaction
        onward = steps.choose(ctx, question.options, reaction.thought)
        return replace(onward, blocks=reaction.blocks, rsvps=reaction.rsvps)
    if trigger.text:
        ctx.recall(trigger.text)
    return steps.choose(ctx, question.options, _dismay(ctx, trigger))


def react(ctx: MindContext, question: React) -> Decision:
    if ctx.brief.doer in ("animal", "baby"):
        return Decision()
    return _react(ctx, question.trigger, question.options)


def _react(ctx: MindContext, trigger: Trigger, options: Sequence[Option]) -> Decision:
    if trigger.text:
        ctx.recall(trigger.text)
    if trigger.kind == "whisper":
        return _whisper(ctx, trigger.words or trigger.text, options)
    if trigger.kind == "occasion":
        return _occasion(ctx, trigger.subject, options)
    stepper = steps.Stepper(ctx, options, ctx.brief.tick)
    called_for = [option for option in options if option.action == trigger.subject]
    if trigger.kind == "heard" and (option := activity_matching.handiest(ctx, called_for)):
        option = next((o for o in called_for if o.thought == trigger.text), option)
        thought = ctx.say("react.called", news=bare(trigger.text), do=option.does)
        thought = option.thought if "caring" in option.tags else thought
        return steps.decided(stepper, stepper.take(Scored(option, {}, 0), None, thought))
    if trigger.kind == "heard" and ctx.brief.is_tagged(trigger.subject, "caring"):
        return Decision()  # it has been seen to meanwhile
    ranked = stepper.scales.rank(stepper.prospect, None, ctx.brief.bedtime)
    stepper.weighed = stepper.scales.weighed(ranked)
    if trigger.kind == "need":
        return _need(stepper, trigger.subject, ranked)
    if any(trouble.object == trigger.subject for trouble in ctx.brief.troubles):
        repair = next((s for s in ranked if s.option.action == "repair"), None)
        busy = (block := ctx.block_at(ctx.brief.tick)) and block.action in ("work", "attend")
        if repair and repair.total > (1.9 if busy else 1.3):
            return steps.decided(stepper, stepper.take(repair, None), _dismay(ctx, trigger))
        thought = ctx.join(_dismay(ctx, trigger), ctx.say("react.later"))
        return Decision(thought=thought, weighed=stepper.weighed)
    news = shorten(trigger.words or ctx.spoken(trigger.text), 140)
    mood = ("plain", "good", "bad")[ctx.similarity.sentiment(news)]
    key = f"react.{'heard' if trigger.words else 'saw'}.{mood}"
    return Decision(thought=ctx.say(key, news=bare(news)), weighed=stepper.weighed)


def _dismay(ctx: MindContext, trigger: Trigger) -> str:
    troubles = ctx.brief.troubles
    trouble = next((t for t in troubles if t.object == trigger.subject), None)
    trouble = trouble or next((t for t in troubles if t.label in trigger.text), None)
    if trigger.subject == "repair":
        return ctx.say("react.unmended" if trouble else "react.mended")
    if trouble:
        key = f"react.{trouble.belief}"
        return ctx.say(key if ctx.can_say(key) else "react.broken", thing=ctx.the(trouble.label))
    key = f"react.failed.{trigger.subject}"
    return ctx.say(key if ctx.can_say(key) else "react.failed.any")


def _need(stepper: steps.Stepper, need: str, ranked: Sequence[Scored]) -> Decision:
    ctx = stepper.ctx
    remedy = next(
        (scored for scored in ranked if scored.reason in (need, "means") and scored.total > 1), None
    )
    if remedy and remedy.option.action != ctx.brief.action and not ctx.brief.bedtime:
        return steps.decided(stepper, stepper.take(remedy, None))
    if need not in ctx.brief.needs:
        return Decision(weighed=stepper.weighed)
    key = "feel.{}.badly" if stepper.scales.serves(need, stepper.prospect) else "feel.{}.helpless"
    return Decision(thought=ctx.about_need(key, need), weighed=stepper.weighed)


def _occasion(ctx: MindContext, name: str, options: Sequence[Option]) -> Decision:
    brief = ctx.brief
    occasion = next((known for known in brief.occasions if known.name == name), None)
    if occasion is None:
        return Decision()
    fields = {"occasion": ctx.the(name), "host": occasion.host, "when": ctx.when(occasion.start)}
    if not invitations.means_to_go(ctx, occasion):
        key = "lukewarm" if invitations.accepts(ctx, occasion) else "no"
        return Decision(thought=ctx.say(f"react.occasion.{key}", **fields))
    thought = ctx.say("react.occasion.yes", **fields)
    due = ctx.minutes_ago(occasion.start) >= -_SETTING_OFF
    if not due and any(block.what == name and block.end > brief.tick for block in brief.blocks):
        return Decision(thought=thought)
    start = max(brief.tick, occasion.start)
    blocks = _with_block(ctx, Block(start, occasion.end, name, occasion.place, "attend"))
    attend = next((o for o in options if o.action == "attend" and o.target == name), None)
    if attend is None or (occasion.private and not due):
        return Decision(thought=thought, blocks=blocks)
    stepper = steps.Stepper(ctx, options, brief.tick)
    step = stepper.take(Scored(attend, {"occasion": 1.0}, 1.0), None, thought)
    return replace(steps.decided(stepper, step), blocks=blocks)


def _whisper(ctx: MindContext, words: str, options: Sequence[Option]) -> Decision:
    """An inner voice is obeyed where it names a person, a place or something on offer."""
    usable = activity_matching.usable(options)
    people, place = ctx.people_in(words), activity_matching.place_named(ctx, words)
    urge = first_cued("urge", _URGES, words)
    fits = ctx.similarity.each(words, [option.does for option in usable])
    ranked = []
    for option, fit in zip(usable, fits, strict=True):
        aimed = option.target in people or any(name in people for name in option.args.values())
        if option.action in ("talk", "follow", "give") and not aimed:
            continue
        there = bool(place) and ctx.within(option.place, place)
        parts = {"whisper": fit + 0.6 * (option.action == urge) + 0.4 * aimed + 0.1 * there}
        parts["whisper"] += 0.2 * (aimed and option.action == "talk") + 0.02 * option.own
        parts["whisper"] += 0.3 * (there and option.action == "go")
        ranked.append(Scored(option, parts, parts["whisper"] - option.travel / 1000))
    ranked.sort(key=lambda scored: -scored.total)
    weighed = tuple(
        Weighed(s.option.does, round(s.total * 100), ctx.wording.say("reason.whisper"))
        for s in ranked[:5]
    )
    quoted = bare(closed(shorten(words, 100)))
    forbids = cued("urge.not", words)
    if forbids or not ranked or ranked[0].total < RELATED + 0.08:
        key = "react.whisper.not_now" if urge and not forbids else "react.whisper.idle"
        return Decision(thought=ctx.say(key, words=quoted), weighed=weighed)
    stepper = steps.Stepper(ctx, options, ctx.brief.tick)
    stepper.weighed = weighed
    option = ranked[0].option
    thought = ctx.say("react.whisper.obeyed", words=quoted, do=option.does)
    decision = steps.decided(stepper, stepper.take(ranked[0], None, thought))
    now = ctx.brief.tick
    stays = option.action == "go"
    minutes = 45 if stays or option.elastic else option.minutes
    end = now + ctx.brief.clock.ticks(minutes + option.travel)
    what = ctx.phrase("plan.visit", place=ctx.the(option.place)) if stays else option.doing
    block = Block(now, end, what, option.place, "rest" if stays else option.action)
    note = Note(ctx.say("react.whisper.note", do=option.does), 5)
    blocks = _with_block(ctx, block) if ctx.brief.blocks else ()
    return replace(decision, blocks=blocks, remember=(note,))


def _with_block(ctx: MindContext, new: Block) -> tuple[Block, ...]:
    """The rest of today's plan, with room made for one more block."""
    later = [block for block in ctx.brief.blocks if block.end > new.end]
    trimmed = [
        Block(
            max(block.start, new.end), block.end, block.what, block.place, block.action, block.goal
        )
        for block in later
    ]
    return (new, *trimmed)

"""Answering a setback, a sight, an urgent need, an inner voice or word of an occasion."""

from collections.abc import Sequence

from msgspec.structs import replace

from agentlife.sim.engine.questions.answers import Decision
from agentlife.sim.engine.questions.types import Choose, Option, React
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.planning import (
    activity_matching,
    instinct,
    invitations,
    steps,
    whispers,
)
from agentlife.sim.minds.builtin.planning.day_slots import with_block
from agentlife.sim.minds.builtin.planning.scoring import Scored
from agentlife.sim.text.grammar import shorten
from agentlife.sim.text.sentences import bare
from agentlife.sim.world.records import Block, Trigger

_SETTING_OFF = 10  # minutes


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
    if question.whispered:
        ctx.recall(question.trigger.text)
        return whispers.answer(ctx, question.whispered, question.options)
    return _react(ctx, question.trigger, question.options)


def _react(ctx: MindContext, trigger: Trigger, options: Sequence[Option]) -> Decision:
    if trigger.text:
        ctx.recall(trigger.text)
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
    blocks = with_block(brief.blocks, Block(start, occasion.end, name, occasion.place, "attend"))
    attend = next((o for o in options if o.action == "attend" and o.target == name), None)
    if attend is None or (occasion.private and not due):
        return Decision(thought=thought, blocks=blocks)
    stepper = steps.Stepper(ctx, options, brief.tick)
    step = stepper.take(Scored(attend, {"occasion": 1.0}, 1.0), None, thought)
    return replace(steps.decided(stepper, step), blocks=blocks)

"""What follows when a promise ends, and when whoever was promised finds out."""

from typing import Literal

from msgspec.structs import replace

from agentlife.sim.engine.context import EngineContext
from agentlife.sim.engine.goals import judging
from agentlife.sim.engine.social import occasions
from agentlife.sim.engine.social.promise_words import (
    is_a_handover,
    recipient_of,
)
from agentlife.sim.engine.social.ties import adjust
from agentlife.sim.engine.systems.feelings import feel
from agentlife.sim.text.intentions import found, replaced
from agentlife.sim.text.words import mentions
from agentlife.sim.world import events as e
from agentlife.sim.world.records import Promise, PromiseKind, Spoken

_TRUST_KEPT = 6
_TRUST_BROKEN: dict[PromiseKind, int] = {
    "give": -15, "do": -15, "word": -10, "attend": -8, "keep": -35,
}  # fmt: skip


def end(ctx: EngineContext, promise: Promise, status: Literal["kept", "broken", "lapsed"]) -> None:
    ended = replace(promise, status=status)
    if promise.kind != "keep" and status != "lapsed":
        ended = replace(ended, known=is_evident(ctx, ended))
    if ended.known or promise.kind == "keep":
        ended = replace(ended, due=ctx.tick)
    fields = {"name": promise.by, "other": promise.to, "what": promise.text}
    absent = promise.kind == "do" and promise.by not in ctx.state.agents
    undone = promise.recipient or absent or promise in bare_words(ctx, promise.by)
    quiet = (
        promise.undated or not undone
        if status == "lapsed"
        else status == "kept" and goes_without_saying(ctx, promise)
    )
    how = "settled" if status == "kept" and _was_meant_for_elsewhere(ctx, promise) else status
    line = "" if quiet else ctx.say(f"promise.{how}", **fields)
    ctx.emit(e.PromiseChanged(promise.id, ended, agent=promise.by, text=line))
    by, to = ctx.state.agents.get(promise.by), ctx.state.agents.get(promise.to)
    if by and not quiet:
        text = ctx.say(f"promise.i_{how}", **fields)
        ctx.remember(by, "action", text, 5, "did", people=(promise.to,), topic="promise")
    if status == "broken" and by:
        feel(
            ctx, by, "promise", ctx.words.say("promise.feels.guilty", **fields), -8, 24, promise.to
        )
    if status == "lapsed" and to and not quiet:
        text = ctx.say("promise.was_lapsed", **fields)
        ctx.remember(to, "observation", text, 5, "seen", people=(promise.by,), topic="promise")
    if status == "lapsed" or not to:
        ctx.emit(e.PromiseChanged(promise.id))
    elif ended.known:
        _take_in(ctx, ended)


def _was_meant_for_elsewhere(ctx: EngineContext, promise: Promise) -> bool:
    """Whether a thing has just changed hands in another place than its promise names."""
    by = ctx.state.agents.get(promise.by)
    if by is None or not (promise.kind == "give" or is_a_handover(promise.text)):
        return False
    words = replaced("promise.source", promise.text, " ")
    named = [place for place in ctx.state.places if mentions(words, place)]
    return bool(named) and not any(ctx.space.within(by.place, place) for place in named)


def is_evident(ctx: EngineContext, promise: Promise) -> bool:
    """Whether whoever was promised can tell at first hand how it has ended."""
    state = ctx.state
    by, to = state.agents.get(promise.by), state.agents.get(promise.to)
    if to is None or to.asleep:
        return False
    if promise.kind == "attend":
        occasion = state.occasions.get(promise.subject)
        return occasion is not None and to.name in occasion.attended
    if promise.recipient == to.name or (
        promise.kind == "word"
        and is_a_handover(promise.text)
        and by is not None
        and recipient_of(ctx, by, to.name, promise.text) == to.name
    ):
        return True
    if (thing := state.objects.get(promise.target)) and thing.place == to.place:
        return True
    # Only the deed itself can be witnessed, and not its doer some time later.
    just_now = promise.status == "kept" and state.promises[promise.id].status == "open"
    return just_now and by is not None and to in ctx.around(by, state.settings.sight)


def come_to_light(ctx: EngineContext, promise: Promise) -> None:
    learned = replace(promise, known=True, due=ctx.tick)
    fields = {"name": promise.by, "other": promise.to, "what": promise.text}
    quiet = promise.kind == "attend" and promise.status == "kept"
    line = "" if quiet else ctx.say(f"promise.learns_{promise.status}", **fields)
    rankles = learned if promise.status == "broken" else None
    ctx.emit(e.PromiseChanged(promise.id, rankles, agent=promise.to, text=line))
    _take_in(ctx, learned)


def _take_in(ctx: EngineContext, promise: Promise) -> None:
    """Whoever was promised now knows that it was kept or broken."""
    if promise.status == "broken":
        let_down(ctx, promise)
        return
    to = ctx.state.agents[promise.to]
    adjust(ctx, to, promise.by, trust=_TRUST_KEPT)
    by = ctx.state.agents.get(promise.by)
    if by and (promise.kind == "give" or is_a_handover(promise.text)):
        judging.note_agreement(ctx, by, Spoken(to.name, promise.text))
    if promise.kind in ("give", "do", "word"):
        how = "settled" if _was_meant_for_elsewhere(ctx, promise) else "kept"
        text = ctx.say(f"promise.was_{how}", name=promise.by, what=promise.text)
        ctx.remember(to, "observation", text, 5, "seen", people=(promise.by,), topic="promise")
    if promise.id in ctx.state.promises:
        ctx.emit(e.PromiseChanged(promise.id))


def let_down(ctx: EngineContext, promise: Promise) -> None:
    agent, harm = ctx.state.agents[promise.to], _TRUST_BROKEN[promise.kind]
    text = ctx.say("promise.was_broken", name=promise.by, what=promise.text)
    ctx.remember(agent, "observation", text, 6, "seen", people=(promise.by,), topic="promise")
    adjust(ctx, agent, promise.by, trust=harm, liking=harm // 2)
    words = ctx.words.say("promise.feels.let_down", name=promise.by)
    feel(ctx, agent, f"let down:{promise.subject}", words, harm * 2 // 3, 36, promise.by)


def bare_words(ctx: EngineContext, name: str) -> list[Promise]:
    """Someone's open promises to do something that the state has no test for."""
    own = (p for p in ctx.state.promises.values() if (p.by, p.status) == (name, "open"))
    return [p for p in own if p.kind == "word" and not found("promise.refrains", p.text)]


def goes_without_saying(ctx: EngineContext, promise: Promise) -> bool:
    occasion = ctx.state.occasions.get(promise.subject) if promise.kind == "attend" else None
    return occasion is not None and occasions.is_joint(occasion)

"""Having out a wrong or a broken promise: the charge, the apology, and forgiving or not."""

from collections.abc import Callable
from functools import partial

from agentlife.sim.engine.questions.types import KnownClaim
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.dialogue import secrets, views
from agentlife.sim.minds.builtin.dialogue.turn import TalkContext, Turn
from agentlife.sim.text.lexicon import familiar
from agentlife.sim.world.clock import MINUTES_A_DAY
from agentlife.sim.world.records import Promise, Spoken

_SURE_ENOUGH, _COOLING_MINUTES, _GRAVE, _TALKS_RECALLED = 40, 14 * 60, 35, 120
_PEACE_MINUTES = 3 * MINUTES_A_DAY

Business = tuple[str, Callable[[TalkContext], Turn]]


def unfinished(ctx: MindContext, name: str, held: list[KnownClaim]) -> Business | None:
    """What someone has to have out with `name`: the kind of reason, and how they would begin."""
    for claim in filter(views.believes, held):
        belief = claim.belief
        if claim.blames == name and ctx.name in claim.wrongs:
            if not belief.faced and belief.strength >= _SURE_ENOUGH:
                return "grievance", partial(_accuse, claim=claim)
        elif claim.blames == ctx.name and name in claim.wrongs and not belief.forgiven:
            if name in belief.told and _repents(ctx, claim, name):
                return "guilt", partial(_make_amends, claim=claim)
            if name not in belief.told and secrets.must_confess(ctx, claim, name):
                return "guilt", partial(secrets.confession, claim=claim, key="secret.come_clean")
    for promise in ctx.brief.promises:
        if promise.status == "broken" and promise.known:
            minds = promise.kind != "attend" or ctx.settled("mind", promise.id) < 0.4
            if promise.by == name and minds:
                return "grievance", partial(_reproach, promise=promise)
            if promise.to == name and ctx.settled("own up", promise.id) < 0.4 + ctx.profile.kind:
                return "guilt", partial(_excuse, promise=promise)
    return None


def told_of(scene: TalkContext, last: Spoken, claim: KnownClaim) -> Turn | None:
    """The reply to word of a wrong that was done to the listener, or that is laid to them."""
    ctx = scene.ctx
    if claim.blames == ctx.name and not last.denies:
        return accused(scene, claim)
    if ctx.name not in claim.wrongs or not views.believes(claim) or last.denies:
        return None
    if claim.blames != scene.other:
        key = "wrong.known" if claim.belief.faced else "wrong.reported"
        culprit = familiar(claim.blames)
        return Turn(scene.say(key if culprit else "reply.bad", other=culprit), "answer")
    if _forgives(scene, claim):
        return Turn(scene.say("wrong.bearable"), "answer", act="forgive", claim=claim.id)
    lied = any(m.topic == "lie" and scene.other in m.people for m in ctx.lately[-6:])
    words = ctx.join(scene.say("wrong.hurt"), scene.say("wrong.lied") if lied else "")
    thought = scene.say("wrong.why_hurt")
    return Turn(words, "accuse", "angry", thought=thought, act="accuse", claim=claim.id)


def accused(scene: TalkContext, claim: KnownClaim) -> Turn:
    ctx = scene.ctx
    if not views.believes(claim):
        thought = scene.say("why.stung")
        words = scene.say("wrong.innocent")
        return Turn(words, "answer", "cold", thought=thought, liking=-5, act="deny", claim=claim.id)
    if any(line.act == "deny" and line.speaker == ctx.name for line in scene.lines):
        return Turn(scene.say("quarrel.storm_off"), "snub", "cold", leave=True)
    if claim.secret and scene.other not in claim.belief.told:
        return secrets.pressed(scene, claim, accused=True)
    if ctx.chooses(0.85 + 0.3 * ctx.profile.kind):
        words = scene.say("wrong.sorry")
        return Turn(words, "apology", "warm", act="apologise", claim=claim.id)
    return Turn(scene.say("wrong.defiant"), "snub", "angry", liking=-4, leave=True)


def denied(scene: TalkContext, claim: KnownClaim) -> Turn:
    """The reply when the one who is blamed says that it is not so."""
    if views.believes(claim):
        return Turn(scene.say("wrong.disbelieved"), "snub", "angry", liking=-4, leave=True)
    return Turn(scene.say("wrong.withdrawn"), "apology", act="apologise")


def reproached(scene: TalkContext) -> Turn | None:
    broken = (p for p in scene.ctx.brief.promises if p.status == "broken" and p.to == scene.other)
    promise = next(broken, None)
    return _excuse(scene, promise) if promise else None


def apologised_to(scene: TalkContext) -> Turn:
    ctx = scene.ctx
    grudges = (c for c in scene.held if c.blames == scene.other and ctx.name in c.wrongs)
    claim = next((c for c in grudges if views.believes(c) and not c.belief.forgiven), None)
    if claim and _forgives(scene, claim):
        words = scene.say("wrong.forgiven")
        return Turn(words, "answer", "warm", act="forgive", claim=claim.id)
    if claim:
        return Turn(scene.say("wrong.too_soon"), "snub", "cold", leave=True, act="refuse")
    cool = scene.fondness < 10 and not has_made_up(ctx, scene.other)
    at_odds = cool or any(line.tone == "angry" for line in scene.lines)
    if not at_odds:
        return Turn(scene.say("wrong.no_matter"), "answer", "warm", act="forgive")
    if ctx.chooses(0.65 + 0.3 * ctx.profile.kind + scene.fondness / 200):
        return Turn(scene.say("quarrel.forgive"), "answer", "warm", liking=10, act="forgive")
    return Turn(scene.say("quarrel.unforgiven"), "snub", "cold", leave=True, act="refuse")


def has_made_up(ctx: MindContext, name: str) -> bool:
    """Lately, and with no quarrel since."""
    talks = (
        m for m in reversed(ctx.memories.of_type("talk")[-_TALKS_RECALLED:]) if name in m.people
    )
    last = next((m for m in talks if m.topic in ("quarrel", "reconciled")), None)
    return bool(last and last.topic == "reconciled" and ctx.minutes_ago(last.tick) < _PEACE_MINUTES)


def _forgives(scene: TalkContext, claim: KnownClaim) -> bool:
    """A small wrong is forgiven at once by the kind. A grave one takes days, or for ever."""
    ctx = scene.ctx
    days = ctx.minutes_ago(claim.belief.tick) / MINUTES_A_DAY
    mercy = 15 * days + 20 * ctx.profile.kind + scene.tie.liking / 3
    mercy += 30 * ctx.settled("mercy", claim.id)
    return (claim.hurt < _GRAVE or days > 0.5) and ctx.is_moved(mercy - claim.hurt)


def _repents(ctx: MindContext, claim: KnownClaim, name: str) -> bool:
    """Not before tempers have cooled, and less readily after each rebuff."""
    talks = ctx.memories.of_type("talk")[-_TALKS_RECALLED:]
    rows = [memory.tick for memory in talks if memory.topic == "quarrel" and name in memory.people]
    willing = 0.9 + 0.25 * ctx.profile.kind - 0.12 * len(rows)
    cooled = not rows or ctx.minutes_ago(rows[-1]) > _COOLING_MINUTES
    return cooled and ctx.settled("amends", claim.id, ctx.days_ago(0)) < willing


def _accuse(scene: TalkContext, claim: KnownClaim) -> Turn:
    ctx, teller = scene.ctx, claim.belief.teller
    key = "wrong.accuse_heard" if teller and not claim.belief.firm else "wrong.accuse"
    words = scene.say(key, source=familiar(teller), **views.fields(ctx, claim, scene.other))
    return Turn(
        words,
        "accuse",
        "angry" if claim.hurt >= _GRAVE else "cold",
        tells=views.citing(ctx, claim),
        thought=scene.say("wrong.why_accuse"),
        act="accuse",
        claim=claim.id,
    )


def _make_amends(scene: TalkContext, claim: KnownClaim) -> Turn:
    words, thought = scene.say("wrong.amends"), scene.say("why.peace")
    return Turn(words, "apology", "warm", thought=thought, act="apologise", claim=claim.id)


def _reproach(scene: TalkContext, promise: Promise) -> Turn:
    words = scene.say("wrong.reproach", what=promise.text)
    return Turn(words, "accuse", "angry" if promise.kind == "keep" else "cold", act="accuse")


def _excuse(scene: TalkContext, promise: Promise) -> Turn:
    what = scene.ctx.spoken(promise.text, scene.other)
    again = promise.kind in ("give", "do")
    words = scene.ctx.join(
        scene.say("wrong.excuse", what=what), scene.say("wrong.will_yet") if again else ""
    )
    return Turn(words, "apology", "warm", act="apologise", subject=promise.text * again)

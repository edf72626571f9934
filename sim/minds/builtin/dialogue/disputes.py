"""Spreading, questioning, correcting and conceding claims that people may disagree on."""

from functools import partial

from agentlife.sim.engine.questions.types import KnownClaim
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.dialogue import views
from agentlife.sim.minds.builtin.dialogue.turn import TalkContext, Topic, Turn
from agentlife.sim.text.lexicon import familiar
from agentlife.sim.world.records import Spoken

_AGAIN_MINUTES, _SURE = 10 * 60, 60


def topics(scene: TalkContext, may_ask: bool) -> list[Topic]:
    ctx, found = scene.ctx, list[Topic]()
    spoken_of = {name for line in scene.lines for name in (line.claim, *line.origins)}
    for claim in scene.held:
        belief = claim.belief
        if claim.id in spoken_of or claim.secret or views.is_own(ctx, claim):
            continue
        stale = min(0.3, ctx.minutes_ago(belief.tick) / 20_000)
        keen = 0.3 * ctx.dice.random() - stale - 0.25 * claim.opinion
        if belief.stance == "doubts":
            if may_ask and scene.other not in belief.heard and claim.blames not in scene.listeners:
                found.append((0.45 + keen - stale, partial(_wonder, scene, claim)))
        elif worth := eagerness(ctx, claim, scene.other):
            found.append((worth + keen, partial(state, scene, claim)))
    return found


def eagerness(ctx: MindContext, claim: KnownClaim, name: str) -> float:
    """How much someone wants `name` to have their view of a claim that is no secret."""
    belief, side = claim.belief, 1 if views.believes(claim) else -1
    theirs, sure = belief.heard.get(name, 0), abs(belief.strength) >= _SURE
    if belief.stance == "doubts" or theirs == side or (side > 0 and name == claim.blames):
        return 0
    if name in belief.told:
        rested = ctx.minutes_ago(ctx.tie(name).last_talk) > _AGAIN_MINUTES
        return 0.5 if theirs and sure and rested and not claim.opinion else 0
    if theirs:
        return 1.2 if sure else 0.6
    if side < 0:
        return 0.9 if sure and not claim.opinion else 0.3 * bool(belief.heard)
    talker = 0.2 * (ctx.profile.sociable - ctx.profile.discreet)
    return 0.45 + belief.strength / 250 + talker + 0.5 * (name in claim.wrongs)


def state(scene: TalkContext, claim: KnownClaim, asked: bool = False) -> Turn:
    """One's view of a claim, with where it came from."""
    ctx, belief = scene.ctx, claim.belief
    fields = views.fields(ctx, claim, scene.you)
    if belief.stance == "doubts":
        return Turn(scene.say("claim.unsure", **fields))
    if belief.stance == "rejects":
        key = "opinion_against" if claim.opinion else "correct" if belief.firm else "sceptical"
        tells = views.citing(ctx, claim, denies=True)
        thought = scene.say("claim.why_correct")
        words = scene.say(f"claim.{key}", **fields)
        return Turn(words, "view", tells=tells, thought=thought, act="deny", claim=claim.id)
    text = views.retold(ctx, claim.text, claim, scene.listeners)
    fields = views.fields(ctx, claim, scene.you, text if text != claim.text else "")
    hearsay = belief.teller not in ("", claim.blames, *scene.listeners) and not belief.firm
    key = "opinion" if claim.opinion else "hearsay" if hearsay else "yes" if asked else "assert"
    words = scene.say(f"claim.{key}", source=familiar(belief.teller), **fields)
    return Turn(words, "view", tells=views.citing(ctx, claim), act="tell", claim=claim.id)


def _wonder(scene: TalkContext, claim: KnownClaim) -> Turn:
    words = scene.say("claim.wonder", **views.fields(scene.ctx, claim, scene.you))
    return Turn(words, "wonder", act="ask", claim=claim.id)


def answer(scene: TalkContext, last: Spoken, claim: KnownClaim) -> Turn:
    """The reply to a line for or against a claim, which the listener has just weighed."""
    ctx, belief = scene.ctx, claim.belief
    side = -1 if last.denies else 1
    agrees = belief.stance == ("believes" if side > 0 else "rejects")
    moved = belief.source.startswith(f"said:{scene.question.conversation}/")
    argued = any(line.speaker == ctx.name and line.claim == claim.id for line in scene.lines)
    kind = "opinion" if claim.opinion else "for" if side > 0 else "against"
    if belief.stance == "doubts":
        return Turn(scene.say(f"claim.{kind}_doubted" if not argued else "claim.shaken"))
    if agrees:
        conceded = moved and (argued or -side in belief.heard.values())
        mood = ("", "_good", "_bad")[ctx.similarity.sentiment(claim.text)] * (kind == "for")
        key = "conceded" if conceded else f"{kind}_taken{mood}" if moved else f"{kind}_shared"
        return Turn(scene.say(f"claim.{key}"), liking=2 * claim.opinion)
    if argued:
        return Turn(scene.say("claim.differ"), liking=-2)
    key = "first_hand" if belief.firm and not claim.opinion else "disputed"
    words = scene.say(f"claim.{kind}_{key}", **views.fields(ctx, claim, scene.you))
    tells = views.citing(ctx, claim, denies=side > 0)
    return Turn(words, "view", tells=tells, act="deny" if side > 0 else "tell", claim=claim.id)

"""Keeping, confiding, leaking, denying and confessing secrets, by trust, guilt and character."""

from math import inf

from agentlife.sim.engine.questions.types import KnownClaim
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.dialogue import views
from agentlife.sim.minds.builtin.dialogue.turn import TalkContext, Turn
from agentlife.sim.text.lexicon import familiar
from agentlife.sim.world.clock import MINUTES_A_DAY

_CONFIDES_FROM = 62
_CONFESSES_FROM = 55
_LIES_UNDER = 10
_UNASKED = 25  # how much harder it is to begin than to answer
_LOW_MOOD = -25


def volunteered(scene: TalkContext) -> Turn | None:
    """A secret told unasked: one's own to a close friend or to its victim, another's as gossip."""
    ctx = scene.ctx
    untold = [
        claim
        for claim in scene.held
        if claim.secret and views.believes(claim) and not views.knows_of(claim, scene.other)
    ]
    if len(scene.listeners) > 1 or "confide" in scene.intents or len(scene.lines) > 3:
        return None
    nerve = ctx.settled("confide", scene.question.conversation)
    for claim in untold:
        if not views.is_own(ctx, claim):
            if scene.other != claim.blames and _would_pass_on(scene, claim, nerve):
                return _passed_on(scene, claim)
        elif scene.other in claim.wrongs:
            if must_confess(ctx, claim, scene.other):
                return confession(scene, claim, "secret.come_clean")
        elif scene.alone and scene.lines:
            about_them = scene.other in ctx.people_in(claim.text)
            ready = min(0.3, (scene.trust - _CONFIDES_FROM) / 300 + 0.025 * scene.tie.talks)
            if scene.trust >= _CONFIDES_FROM + 25 * about_them and nerve < ready:
                return _confided(scene, claim, "secret.confide")
    return None


def must_confess(ctx: MindContext, claim: KnownClaim, name: str) -> bool:
    """Whether guilt has grown enough to drive someone to the person whom they wronged."""
    return _readiness(ctx, claim, name) - _UNASKED >= _CONFESSES_FROM


def should_know(ctx: MindContext, claim: KnownClaim, name: str) -> bool:
    """Whether loyalty to the one who was wronged outweighs loyalty to the one who did it."""
    return _pull_to_report(ctx, claim, name) > 0


def _pull_to_report(ctx: MindContext, claim: KnownClaim, name: str) -> float:
    if name not in claim.wrongs or claim.belief.strength < 40:
        return -inf
    sworn = any(p.subject == claim.id and p.status == "open" for p in ctx.brief.promises)
    pull = claim.hurt / 2 + ctx.fondness(name) - ctx.fondness(claim.blames)
    pull += 25 * (ctx.profile.honest - ctx.profile.discreet) - 30 * sworn
    return pull - 60 * ctx.settled("report", claim.id, ctx.days_ago(0))


def pressed(scene: TalkContext, claim: KnownClaim, accused: bool = False) -> Turn:
    """The answer to a question or a charge that touches a secret."""
    ctx, truth = scene.ctx, views.fields(scene.ctx, claim, "")["fact"]
    views.citing(ctx, claim)
    if scene.other in claim.belief.told:
        return Turn(scene.say("secret.known"), "answer")
    if not views.is_own(ctx, claim):
        nerve = ctx.settled("confide", scene.question.conversation)
        if scene.other != claim.blames and _would_pass_on(scene, claim, nerve + 0.3):
            return _passed_on(scene, claim)
    else:
        private = scene.alone or accused or scene.other in claim.wrongs
        ready = _readiness(ctx, claim, scene.other) + 40 * accused
        if private and ctx.is_moved(ready - _CONFESSES_FROM):
            return confession(scene, claim, "secret.admit" if accused else "secret.confess")
        scruples = scene.trust + 40 * ctx.profile.honest - claim.hurt / 2
        if accused or not ctx.is_moved(scruples - _LIES_UNDER):
            return _lie(scene, claim, scene.say("secret.lying", truth=truth), accused)
    thought = scene.say("secret.keeping", truth=truth)
    words = scene.say("secret.withhold")
    return Turn(words, "evade", candour="withhold", thought=thought, act="refuse")


def confession(scene: TalkContext, claim: KnownClaim, key: str) -> Turn:
    return Turn(
        scene.say(key, **views.fields(scene.ctx, claim, scene.you)),
        "confide",
        "plain",
        "confess",
        views.citing(scene.ctx, claim),
        thought=scene.say("secret.guilty" if scene.other in claim.wrongs else "secret.trusting"),
        act="confess",
        claim=claim.id,
    )


def _readiness(ctx: MindContext, claim: KnownClaim, name: str) -> float:
    """Trust in the listener. With the one wronged, fear holds it back and guilt grows daily."""
    tie = ctx.tie(name)
    ready = ctx.fondness(name) + tie.familiarity / 5 + tie.trust / 5
    ready += 15 * (ctx.profile.honest - ctx.profile.discreet)
    if name in claim.wrongs:
        days = min(10, ctx.minutes_ago(claim.belief.tick) / MINUTES_A_DAY)
        conscience = max(0, 5 + 10 * ctx.profile.honest + 4 * ctx.profile.kind)
        conscience += 8 * (tie.kind == "partner")
        ready += days * conscience - 0.7 * claim.hurt + 25 * (ctx.brief.mood < _LOW_MOOD)
        ready += 50 * (ctx.settled("nerve", claim.id) - 0.5)
    return ready


def _would_pass_on(scene: TalkContext, claim: KnownClaim, nerve: float) -> bool:
    ctx = scene.ctx
    if scene.other in claim.wrongs:
        return ctx.is_moved(_pull_to_report(ctx, claim, scene.other))
    owner = claim.blames or claim.belief.teller
    loose = ctx.profile.discreet < 0 and scene.trust >= 35 and nerve > 0.75
    return loose and scene.alone and ctx.fondness(owner) < scene.fondness + 15


def _passed_on(scene: TalkContext, claim: KnownClaim) -> Turn:
    return _confided(scene, claim, f"secret.{'report' if scene.other in claim.wrongs else 'leak'}")


def _confided(scene: TalkContext, claim: KnownClaim, key: str) -> Turn:
    ctx = scene.ctx
    text = views.retold(ctx, claim.text, claim, scene.listeners)
    words = scene.say(key, **views.fields(ctx, claim, scene.you, text * (text != claim.text)))
    thought = scene.say("secret.right_to_know" if key == "secret.report" else "secret.trusting")
    tells = views.citing(ctx, claim)
    return Turn(words, "confide", "warm", "confide", tells, thought=thought, liking=4, act="tell")


def _lie(scene: TalkContext, claim: KnownClaim, thought: str, accused: bool) -> Turn:
    """The shameless put it on someone else, once the story is out anyway."""
    ctx = scene.ctx
    shameless = accused and claim.blames and ctx.chance(-ctx.profile.honest)
    if shameless and (other := views.scapegoat(ctx, claim, scene.listeners)):
        fields = views.fields(ctx, claim, scene.you, claim.text.replace(ctx.name, other))
        words = scene.say("secret.blame", other=familiar(other), **fields)
        tells = views.citing(ctx, claim)
        return Turn(
            words, "answer", None, "lie", tells, thought=thought, act="deny", claim=claim.id
        )
    words = scene.say("secret.deny" if accused else "secret.lie")
    return Turn(words, "answer", candour="lie", thought=thought, act="deny", claim=claim.id)

"""Keeping, confiding, denying and confessing secrets, by trust."""

from agentlife.sim.engine.questions.answers import Note
from agentlife.sim.minds.builtin.dialogue import gossip
from agentlife.sim.minds.builtin.dialogue.turn import TalkContext, Turn
from agentlife.sim.text import grammar
from agentlife.sim.world.records import Candour, Memory

_CONFIDES_FROM = 62
_CONFESSES_FROM = 55
_LIES_UNDER = 10


def volunteered(scene: TalkContext) -> Turn | None:
    """A secret told unasked: one's own to a close friend, another's if one is a gossip."""
    ctx = scene.ctx
    if not scene.alone or "confide" in scene.intents or not 0 < len(scene.lines) < 4:
        return None
    if scene.question.lines_left < 2:
        return None
    nerve = ctx.settled("confide", scene.question.conversation)
    if nerve < min(0.3, (scene.trust - _CONFIDES_FROM) / 300 + 0.025 * scene.tie.talks):
        for secret in ctx.secrets:
            about_them = scene.other in ctx.people_in(secret.text)
            if scene.trust >= _CONFIDES_FROM + 25 * about_them and scene.stock.is_new(secret):
                return _revealed(scene, secret, "confide", "secret.confide")
    if ctx.profile.discreet < 0 and scene.trust >= 35 and nerve > 0.75:
        for secret in scene.stock.secondhand_secrets():
            owner = gossip.origin(secret).rpartition("#")[0]
            if ctx.fondness(owner) < scene.fondness + 15:
                return _revealed(scene, secret, "confide", "secret.leak")
    return None


def pressed(scene: TalkContext, secret: Memory) -> Turn:
    """The answer to a question that touches a secret."""
    ctx = scene.ctx
    ctx.cite(secret)
    if not scene.stock.is_new(secret):
        return Turn(scene.say("secret.known"), "answer")
    mine = secret.type == "secret"
    if mine and scene.alone and scene.trust + 15 * ctx.profile.honest >= _CONFESSES_FROM:
        return _revealed(scene, secret, "confess", "secret.confess")
    truth = grammar.mid_sentence(gossip.worded(ctx, secret, ""))
    if mine and scene.trust + 40 * ctx.profile.honest < _LIES_UNDER:
        note = Note(scene.say("secret.lied_note"), 6)
        return Turn(
            scene.say("secret.lie"),
            "answer",
            candour="lie",
            thought=scene.say("secret.lying", truth=truth),
            note=note,
        )
    thought = scene.say("secret.keeping", truth=truth)
    return Turn(scene.say("secret.withhold"), "evade", candour="withhold", thought=thought)


def _revealed(scene: TalkContext, secret: Memory, candour: Candour, key: str) -> Turn:
    ctx = scene.ctx
    ctx.cite(secret)
    words = scene.say(key, Fact=gossip.worded(ctx, secret, scene.you))
    tells = (gossip.telling(ctx, secret),)
    return Turn(
        words, "confide", "warm", candour, tells, thought=scene.say("secret.trusting"), liking=4
    )

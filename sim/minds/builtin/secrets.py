"""Keeping, confiding, denying and confessing secrets, by trust."""

from __future__ import annotations

from agentlife.sim.engine.answers import Note
from agentlife.sim.minds.builtin import grammar, news
from agentlife.sim.minds.builtin.turn import Scene, Turn
from agentlife.sim.world.records import Candour, Memory

_CONFIDES_FROM = 70
_CONFESSES_FROM = 55
_LIES_UNDER = 10


def volunteered(scene: Scene) -> Turn | None:
    """A secret told unasked: one's own to a close friend, another's if one is a gossip."""
    outlook = scene.outlook
    if not scene.alone or "confide" in scene.intents or not scene.lines:
        return None
    own = [secret for secret in outlook.secrets if scene.stock.is_new(secret)]
    if own and scene.trust >= _CONFIDES_FROM and outlook.chance(0.3):
        return _revealed(scene, own[0], "confide", "secret.confide")
    if outlook.profile.discreet < 0 and scene.trust >= 35 and outlook.chance(0.3):
        for secret in scene.stock.secondhand_secrets():
            if outlook.fondness(news.origin(secret).rpartition("#")[0]) < scene.fondness + 15:
                return _revealed(scene, secret, "confide", "secret.leak")
    return None


def pressed(scene: Scene, secret: Memory) -> Turn:
    """The answer to a question that touches a secret."""
    outlook = scene.outlook
    outlook.cite(secret)
    if not scene.stock.is_new(secret):
        return Turn(scene.say("secret.known"), "answer")
    mine = secret.type == "secret"
    if mine and scene.alone and scene.trust + 15 * outlook.profile.honest >= _CONFESSES_FROM:
        return _revealed(scene, secret, "confess", "secret.confess")
    truth = grammar.mid_sentence(news.worded(outlook, secret, ""))
    if mine and scene.trust + 40 * outlook.profile.honest < _LIES_UNDER:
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


def _revealed(scene: Scene, secret: Memory, candour: Candour, key: str) -> Turn:
    outlook = scene.outlook
    outlook.cite(secret)
    words = scene.say(key, Fact=news.worded(outlook, secret, scene.you))
    tells = (news.telling(outlook, secret),)
    return Turn(
        words, "confide", "warm", candour, tells, thought=scene.say("secret.trusting"), liking=4
    )

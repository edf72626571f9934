"""Keeping, confiding, denying and confessing secrets, by trust."""

from __future__ import annotations

from agentlife.sim.engine.questions.answers import Note
from agentlife.sim.minds.builtin import grammar
from agentlife.sim.minds.builtin.dialogue import gossip
from agentlife.sim.minds.builtin.dialogue.turn import Scene, Turn
from agentlife.sim.world.records import Candour, Memory

_CONFIDES_FROM = 62
_CONFESSES_FROM = 55
_LIES_UNDER = 10


def volunteered(scene: Scene) -> Turn | None:
    """A secret told unasked: one's own to a close friend, another's if one is a gossip."""
    outlook = scene.outlook
    if not scene.alone or "confide" in scene.intents or not 0 < len(scene.lines) < 4:
        return None
    if scene.question.lines_left < 2:
        return None
    nerve = outlook.settled("confide", scene.question.conversation)
    if nerve < min(0.3, (scene.trust - _CONFIDES_FROM) / 300 + 0.025 * scene.tie.talks):
        for secret in outlook.secrets:
            about_them = scene.other in outlook.people_in(secret.text)
            if scene.trust >= _CONFIDES_FROM + 25 * about_them and scene.stock.is_new(secret):
                return _revealed(scene, secret, "confide", "secret.confide")
    if outlook.profile.discreet < 0 and scene.trust >= 35 and nerve > 0.75:
        for secret in scene.stock.secondhand_secrets():
            owner = gossip.origin(secret).rpartition("#")[0]
            if outlook.fondness(owner) < scene.fondness + 15:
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
    truth = grammar.mid_sentence(gossip.worded(outlook, secret, ""))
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
    words = scene.say(key, Fact=gossip.worded(outlook, secret, scene.you))
    tells = (gossip.telling(outlook, secret),)
    return Turn(
        words, "confide", "warm", candour, tells, thought=scene.say("secret.trusting"), liking=4
    )

"""Reading a secret: whether it is a wrong that its owner did, to whom, and how bad."""

from collections.abc import Mapping

from agentlife.sim.engine.questions.answers import SecretReading
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import cued
from agentlife.sim.text.lexicon import familiar
from agentlife.sim.text.sentences import clauses
from agentlife.sim.world.records import Memory

_GRAVE, _SERIOUS, _SMALL = 85, 60, 25
_BEFORE_A_NAME = 6  # letters, enough for `with `


def read(ctx: MindContext, kinds: Mapping[str, str]) -> tuple[SecretReading, ...]:
    """`kinds` says what each other person is to the owner."""
    return tuple(_read(ctx, secret, kinds) for secret in ctx.secrets if not secret.origin)


def _read(ctx: MindContext, secret: Memory, kinds: Mapping[str, str]) -> SecretReading:
    text = secret.text
    deeds = " ".join(part for part in clauses(text) if not cued("secret.witnessed", part))
    if not (cued("secret.mine", deeds) and cued("secret.misdeed", deeds)):
        return SecretReading(secret.id, text)
    wrongs = [name for name in ctx.people_in(text) if not _is_accomplice(text, name)]
    if cued("secret.shared", text) or cued("secret.unfaithful", text):
        partners = [name for name, kind in kinds.items() if kind == "partner"]
        wrongs = partners if cued("secret.unfaithful", text) else partners + wrongs
    serious = cued("secret.serious", text) or cued("secret.unfaithful", text)
    hurt = _GRAVE if cued("secret.grave", text) else _SERIOUS if serious else _SMALL
    return SecretReading(secret.id, text, True, tuple(dict.fromkeys(wrongs)), hurt)


def _is_accomplice(text: str, name: str) -> bool:
    before = text.partition(familiar(name))[0]
    return cued("secret.accomplice", before[-_BEFORE_A_NAME:])

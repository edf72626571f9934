"""What a heeded whisper has somebody say: a confession, a quarrel or a cold shoulder."""

from agentlife.sim.engine.questions.types import KnownClaim
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.dialogue import secrets, views
from agentlife.sim.minds.builtin.dialogue.turn import TalkContext, Turn


def untold(ctx: MindContext, name: str) -> KnownClaim | None:
    """A secret of one's own that `name` has not been told, and if possible one that wrongs them."""
    own = (claim for claim in views.held(ctx) if claim.secret and views.is_own(ctx, claim))
    left = (claim for claim in own if name and name not in claim.belief.told)
    return max(left, key=lambda claim: (name in claim.wrongs, claim.hurt), default=None)


def confessor(ctx: MindContext) -> str:
    """Whom a confession is owed to, or else the best liked."""
    names = [name for name in ctx.brief.ties if ctx.brief.housemates.get(name, "adult") == "adult"]

    def claim_on(name: str) -> tuple[bool, int]:
        claim = untold(ctx, name)
        return claim is not None and name in claim.wrongs, ctx.fondness(name)

    return max(names, key=claim_on, default="")


def pending(ctx: MindContext, name: str) -> str:
    """`confess` or `quarrel`, if that is still to be had with `name`."""
    for wish in ctx.brief.wishes:
        if wish.kind == "confess" and wish.subject == name and untold(ctx, name):
            told = (m for m in ctx.lately if m.tick > wish.since and m.secret and name in m.people)
            if not any(told):
                return wish.kind
        elif wish.kind == "quarrel" and wish.subject == name:
            rows = (m for m in ctx.lately if m.tick > wish.since and name in m.people)
            if not any(memory.topic in ("quarrel", "reconciled") for memory in rows):
                return wish.kind
    return ""


def turn(scene: TalkContext) -> Turn | None:
    ctx, name = scene.ctx, scene.other
    if not ctx.brief.wishes:
        return None
    if any((wish.kind, wish.subject) == ("avoid_person", name) for wish in ctx.brief.wishes):
        return Turn(scene.say("mood.keeping_away"), "snub", "cold", leave=True)
    if any(line.speaker == ctx.name for line in scene.lines):
        return None
    if (kind := pending(ctx, name)) == "quarrel":
        return Turn(scene.say("quarrel.grudge"), "accuse", "angry", liking=-3)
    claim = untold(ctx, name) if kind and len(scene.listeners) == 1 else None
    return secrets.confession(scene, claim, "secret.come_clean") if claim else None

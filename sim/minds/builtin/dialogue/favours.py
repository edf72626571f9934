"""Requests, and the promises and gifts that answer them."""

from agentlife.sim.minds.builtin.cues import cued
from agentlife.sim.minds.builtin.dialogue import views
from agentlife.sim.minds.builtin.dialogue.turn import TalkContext, Topic, Turn
from agentlife.sim.minds.builtin.similarity import CLOSE, overlap
from agentlife.sim.text.words import mentions
from agentlife.sim.world.records import Spoken


def requested(scene: TalkContext, last: Spoken) -> Turn:
    """A yes hands the thing over, or else becomes a promise."""
    ctx, wanted = scene.ctx, last.subject or last.words
    item = next((item for item in ctx.brief.carrying if mentions(wanted, item)), "")
    goodwill = scene.fondness + scene.tie.trust / 2 + 25 * ctx.profile.kind
    goodwill += 40 * ctx.settled("favour", scene.other, wanted)
    goodwill += 40 * bool(ctx.brief.duty)
    if item and not _can_spare(scene, item):
        return Turn(scene.say("favour.mine", thing=ctx.the(item)), "declined", act="refuse")
    if not ctx.is_moved(goodwill - (25 if item else 15)):
        return Turn(scene.say("favour.no"), "declined", act="refuse")
    if item:
        return Turn(scene.say("favour.here", thing=ctx.the(item)), "gift", "warm", act="agree")
    if cued("act.lend", wanted):
        return Turn(scene.say("favour.have_none"), "declined", act="refuse")
    return Turn(scene.say("favour.yes"), "accepted", "warm", act="agree")


def handed_over(scene: TalkContext, item: str) -> Turn | None:
    """What someone is looking for, from a person who has it and does not need it."""
    if scene.fondness < 0 or not _can_spare(scene, item):
        return None
    words = scene.say("reply.have", thing=scene.ctx.the(item))
    return Turn(words, "gift", "warm", act="give", subject=item)


def offer_to_mend(scene: TalkContext) -> Turn | None:
    """The handy take on a breakage at home as they hear of it."""
    ctx = scene.ctx
    broken = (t for t in ctx.brief.troubles if t.belief == "broken" and ctx.at_home(t.place))
    trouble = next((t for t in broken if mentions(scene.just_heard, t.label)), None)
    if trouble is None or not any(cued("handy", text) for text in ctx.profile.interests):
        return None
    what = ctx.phrase("favour.mend", thing=ctx.the(trouble.label))
    return Turn(scene.say("favour.offer", what=what), "promised", act="promise", subject=what)


def due(scene: TalkContext) -> list[Topic]:
    """Something that was promised to the listener, and is at hand."""
    promises = (p for p in scene.ctx.brief.promises if p.status == "open")
    owed = (p for p in promises if (p.recipient or p.to) == scene.other)
    item = next((p.subject for p in owed if p.subject in scene.ctx.brief.carrying), "")

    def deliver() -> Turn:
        words = scene.say("favour.as_promised", thing=scene.ctx.the(item))
        return Turn(words, "gift", "warm", act="give", subject=item)

    return [(1.5, deliver)] if item else []


def _can_spare(scene: TalkContext, item: str) -> bool:
    ctx = scene.ctx
    needed = any(
        overlap(goal.text, item) >= CLOSE and scene.other not in ctx.people_in(goal.text)
        for goal in ctx.goals
    )
    telltale = any(views.is_own(ctx, c) and overlap(c.text, item) >= CLOSE for c in scene.held)
    return not (needed or telltale)

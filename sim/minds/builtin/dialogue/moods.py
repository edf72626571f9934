"""Talk that comes of a mood or a tie: an outburst, a trouble shared, comfort, praise and love."""

from agentlife.sim.minds.builtin.dialogue import recollection, secrets, views
from agentlife.sim.minds.builtin.dialogue.turn import TalkContext, Topic, Turn
from agentlife.sim.text import people
from agentlife.sim.text.lexicon import familiar
from agentlife.sim.world.records import Feeling, Spoken

_DOWN = -15
_UNSPOKEN = ("smitten", "devoted", "jealous", "unhappy", "claim")


def outburst(scene: TalkContext) -> Turn | None:
    """What a low that has come to a head makes someone say, to the one it is meant for."""
    ctx, low = scene.ctx, scene.ctx.brief.low
    if not low or low.other != scene.other or any(s.speaker == ctx.name for s in scene.lines):
        return None
    if low.outburst == "row":
        return Turn(scene.say("mood.row"), "accuse", "angry", liking=-2)
    own = (c for c in scene.held if c.secret and views.believes(c) and views.is_own(ctx, c))
    untold = [claim for claim in own if scene.other not in claim.belief.told]
    if low.outburst == "confession" and untold:
        claim = max(untold, key=lambda claim: scene.other in claim.wrongs)
        return secrets.confession(scene, claim, "secret.come_clean")
    return Turn(ctx.join(scene.say("mood.breaks"), trouble(scene)), "vent", "plain")


def snap(scene: TalkContext) -> Turn | None:
    """In a bad mood the unkind take it out on whoever they know well enough."""
    ctx = scene.ctx
    temper = (_DOWN - ctx.brief.mood) / 120 * (0.6 - ctx.profile.kind)
    if ctx.brief.mood < _DOWN and scene.tie.familiarity > 30 and ctx.chance(temper):
        return Turn(scene.say("mood.snap"), "accuse", "angry", thought=scene.say("mood.why_snap"))
    return None


def topics(scene: TalkContext) -> list[Topic]:
    ctx, found = scene.ctx, list[Topic]()
    if len(scene.listeners) > 1 or scene.intents & {"vent", "praise", "tender"}:
        return []
    roll = ctx.dice.random() if ctx.minutes_ago(scene.tie.last_talk) > 3 * 60 else 0.5
    if would_vent(scene):
        worth = 0.5 + 0.6 * roll + 0.3 * (ctx.profile.sociable - ctx.profile.discreet)
        found.append((worth, lambda: Turn(trouble(scene), "vent", "plain")))
    elif scene.tie.kind in ("sweetheart", "partner") and scene.fondness >= 40 and roll < 0.25:
        found.append((0.75, lambda: Turn(scene.say("mood.tender"), "tender", "warm")))
    elif scene.fondness >= 25 and roll > 0.93 - 0.08 * ctx.profile.kind - ctx.brief.mood / 500:
        works = scene.seen.job and not (scene.seen.child or people.is_out_of_work(scene.seen.job))
        words = "mood.praise_work" if works and ctx.chance(0.4) else "mood.praise"
        found.append((0.7, lambda: Turn(scene.say(words), "praise", "warm", act="praise")))
    return found


def reply(scene: TalkContext, last: Spoken) -> Turn | None:
    ctx = scene.ctx
    if last.act == "praise":
        return Turn(scene.say("mood.praised"), tone="warm", liking=3)
    if last.intent == "tender":
        if scene.fondness < 25:
            return Turn(scene.say("mood.tender_not"), tone="cold")
        return Turn(scene.say("mood.tender_back"), tone="warm")
    gone = (name for name in ctx.people_in(scene.just_heard) if misses(scene, name))
    if last.intent.startswith("news") and (name := next(gone, "")):
        return Turn(scene.say("mood.vent_missing", person=familiar(name)))
    if last.intent != "vent":
        return None
    if ctx.chance(0.7 + 0.4 * ctx.profile.kind + scene.fondness / 200):
        return Turn(scene.say("mood.comfort"), "heard_out", "warm", liking=3)
    return Turn(scene.say("mood.brush_off"), "answer", "cold")


def would_vent(scene: TalkContext) -> bool:
    """Somebody who is low tells a friend, and then not again while the answer stays with them."""
    brief = scene.ctx.brief
    answered = any(each.key in ("comforted", "snubbed") for each in brief.feelings)
    willing = scene.fondness >= 15 and not (answered or scene.to_a_child)
    return brief.mood <= _DOWN and willing and bool(_burdens(scene))


def misses(scene: TalkContext, name: str) -> bool:
    return any(feeling.key == f"missing:{name}" for feeling in scene.ctx.brief.feelings)


def _burdens(scene: TalkContext) -> list[Feeling]:
    felt = recollection.feelings(scene.ctx, -1)
    return [f for f in felt if f.about != scene.other and not f.key.startswith(_UNSPOKEN)]


def trouble(scene: TalkContext) -> str:
    """The heaviest feeling, in a sentence of its own if there is one for its sort."""
    ctx, burdens = scene.ctx, _burdens(scene)
    if not burdens:
        return scene.say("mood.vent_vague")
    worst = burdens[0]
    if ctx.can_say(key := f"mood.vent_{worst.key.partition(':')[0]}") and worst.about:
        return scene.say(key, person=familiar(worst.about))
    return ctx.join(scene.say("mood.vent"), recollection.because(ctx, burdens))

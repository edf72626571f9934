"""Replying to what was just said, whoever or whatever said it."""

from agentlife.sim.engine.questions.answers import Note
from agentlife.sim.minds.builtin.cues import cued, key_phrase, sentiment
from agentlife.sim.minds.builtin.dialogue import gossip, question_matching, secrets, self_report
from agentlife.sim.minds.builtin.dialogue.turn import TalkContext, Turn
from agentlife.sim.minds.builtin.planning import goal_kinds, invitations
from agentlife.sim.minds.builtin.similarity import RELATED, overlap
from agentlife.sim.text.grammar import mid_sentence
from agentlife.sim.text.lexicon import familiar
from agentlife.sim.text.sentences import quotation, sentences
from agentlife.sim.text.words import mentions, terms
from agentlife.sim.world.records import Spoken

_ACKNOWLEDGED = {
    "musing",
    "aim",
    "low",
    "accepted",
    "declined",
    "shared",
    "introduced",
    "clue",
    "heard_out",
}


def reply(scene: TalkContext, last: Spoken) -> Turn:
    ctx = scene.ctx
    kind, _, detail = last.intent.partition(":")
    if last.tone == "angry" or (not kind and cued("insult", last.words)):
        return _provoked(scene)
    if last.occasion and kind in ("invite", "") and (turn := _invited(scene, last.occasion)):
        return turn
    if kind == "news":
        return _heard(scene, last, detail)
    if kind == "ask":
        return _asked(scene, *detail.partition(":")[::2])
    if kind == "confront" and ctx.secrets:
        return secrets.pressed(scene, ctx.secrets[0])
    if kind in ("probe", "confront"):
        return _questioned(scene, max(sentences(last.words)[-2:], key=len, default=""))
    if kind == "confide" or last.candour in ("confide", "confess"):
        return _confided_in(scene)
    if kind == "granted":
        wishes = [a for a in goal_kinds.aims(ctx) if scene.other in a.people and a.kind == "people"]
        settles = next((aim.goal.id for aim in wishes if aim.goal.minutes >= 60), 0)
        return Turn(scene.say("reply.accepted"), liking=4, settles=settles)
    if kind == "apology":
        return _apologised_to(scene)
    if kind == "errand":
        willing = scene.fondness + 40 * scene.ctx.dice.random() >= 35
        words = scene.say(f"reply.errand.{'yes' if willing else 'no'}")
        return Turn(words, "granted", "warm") if willing else Turn(words, "declined")
    if kind == "evade":
        return Turn(
            scene.say("reply.evade"), liking=-2, note=Note(scene.say("reply.evade_note"), 5)
        )
    if kind in _ACKNOWLEDGED:
        return Turn(scene.say(f"reply.{kind}"), liking=3 * (kind in ("accepted", "shared", "clue")))
    if kind in ("answer", "chat", "farewell", "snub"):
        return Turn()
    return _free_words(scene, last.words)


def _confided_in(scene: TalkContext) -> Turn:
    """A secret may be the very thing that the listener was trying to find out."""
    ctx = scene.ctx
    for aim in goal_kinds.aims(ctx):
        confronted = scene.other in aim.people and scene.said_by_me("confront")
        if aim.kind == "probe" and (confronted or overlap(aim.thing, scene.just_heard) >= 0.6):
            return Turn(scene.say("reply.enlightened"), "heard_out", settles=aim.goal.id)
    return Turn(scene.say("reply.confided"), "heard_out", "warm", liking=8)


def _heard(scene: TalkContext, last: Spoken, kind: str) -> Turn:
    ctx, fact = scene.ctx, scene.just_heard or last.words
    own, kind = kind.startswith("own_"), kind.removeprefix("own_")
    earlier = [m for m in ctx.memories.recent(250) if m.origin and m.origin in last.origins]
    if secret := gossip.threatens(ctx, fact):
        truth = mid_sentence(gossip.worded(ctx, secret, ""))
        thought = scene.say("secret.keeping", truth=truth)
        return Turn(
            scene.say("secret.uneasy"), candour="withhold", intent="answer", thought=thought
        )
    witnessed = any(m.fact == fact and m.type != "talk" for m in ctx.lately)
    if witnessed or any(scene.other not in m.people for m in earlier):
        return Turn(scene.say("reply.known_own" if own else "reply.known"))
    if kind == "trouble":
        handy = any(cued("handy", text) for text in ctx.profile.interests)
        return Turn(scene.say("reply.trouble_handy" if handy else "reply.trouble"))
    open_ended = own and (kind == "bad" or cued("ahead", fact)) and scene.question.lines_left > 2
    if open_ended and "ask" not in scene.intents and ctx.chance(0.45):
        return Turn(scene.say("ask.next_bad" if kind == "bad" else "ask.next"), "ask:next")
    subject = next((name for name in ctx.people_in(fact) if name != scene.other), "")
    if subject and not own and kind in ("plain", "good", "bad"):
        feeling = "foe" if ctx.fondness(subject) < -10 else kind
        return Turn(scene.say(f"reply.about.{feeling}", person=familiar(subject)))
    likeness, words = ctx.similarity.nearest(ctx.brief.persona.hobbies, quotation(fact))
    if likeness >= RELATED + 0.15 and kind != "bad":
        return Turn(scene.say("reply.interested", hobby=words), liking=2)
    key = f"reply.own_{kind}" if own and kind in ("good", "bad") else f"reply.{kind}"
    return Turn(scene.say(key if ctx.can_say(key) else "reply.plain"))


def _invited(scene: TalkContext, name: str) -> Turn | None:
    ctx = scene.ctx
    occasion = next((known for known in ctx.brief.occasions if known.name == name), None)
    if occasion is None or occasion.host == ctx.name:
        return None
    ctx.recall(name, 2)
    accepts, reason = invitations.accepts(ctx, occasion), invitations.reason(ctx, occasion)
    if reason == "host" and (occasion.host == scene.other or not ctx.fondness(occasion.host)):
        reason = "you" if occasion.host == scene.other and accepts else "company"
    words = scene.say(f"rsvp.{'yes' if accepts else 'no'}.{reason}", host=occasion.host)
    half_hearted = accepts and not invitations.means_to_go(ctx, occasion)
    thought = scene.say("why.half_hearted", occasion=ctx.the(name)) if half_hearted else ""
    intent = "accepted" if accepts else "declined"
    return Turn(words, intent, "warm" if accepts else None, thought=thought)


def _asked(scene: TalkContext, kind: str, detail: str) -> Turn:
    ctx = scene.ctx
    if kind == "hobby":
        likeness, hobby = ctx.similarity.nearest(ctx.brief.persona.hobbies, detail)
        if likeness >= RELATED + 0.1:
            return Turn(scene.say("reply.hobby.shared", hobby=hobby), "shared", "warm", liking=5)
        return Turn(scene.say("reply.hobby.other" if hobby else "reply.hobby.none", hobby=hobby))
    if kind == "person":
        return Turn(self_report.opinion(ctx, detail, frank=scene.trust > 25))
    if kind == "who":
        return Turn(self_report.introduction(ctx), "introduced")
    if kind == "next":
        told = " ".join(line.words for line in scene.lines[-2:-1])
        words = self_report.intention(ctx, told)
        return Turn(words, "aim") if words else Turn(scene.say("self.undecided"))
    if kind == "goal":
        words = self_report.ambition(ctx, scene.other)
        return Turn(words, "aim") if words else Turn(scene.say("self.no_goal"))
    if kind == "how":
        low = min(ctx.brief.needs.values()) < 35
        return Turn(self_report.mood(ctx), "low" if low else "")
    return Turn(self_report.answer(ctx, kind))


def _questioned(scene: TalkContext, subject: str) -> Turn:
    ctx = scene.ctx
    found = question_matching.bearing_on(ctx, subject, ignore=scene.other)
    item = next((item for item in ctx.brief.carrying if mentions(subject, item)), "")
    if item and scene.fondness >= 0 and not any(memory.secret for memory in found):
        note = Note(ctx.say("reply.have_note", name=scene.other, thing=ctx.the(item)), 6)
        return Turn(scene.say("reply.have", thing=ctx.the(item)), "clue", note=note)
    if found and found[0].secret:
        return secrets.pressed(scene, found[0])
    fresh = [m for m in found if not m.secret and (m.fact or m.type == "background")]
    memory = next((m for m in fresh if scene.stock.is_new(m)), None)
    if memory is None:
        return Turn(scene.say("reply.nothing_more" if fresh else "reply.no_idea"))
    if scene.fondness < -20:
        return Turn(scene.say("reply.refuse"), "evade", "cold", "withhold")
    words = scene.say("tell.clue", Fact=gossip.worded(ctx, memory, scene.you))
    return Turn(words, "clue", tells=(gossip.telling(ctx, memory),))


def _provoked(scene: TalkContext) -> Turn:
    ctx = scene.ctx
    note = Note(
        scene.say("quarrel.note"),
        7,
        fact=ctx.say(
            "quarrel.fact", one=min(ctx.name, scene.other), other=max(ctx.name, scene.other)
        ),
    )
    if scene.said_by_me("accuse"):
        return Turn(
            scene.say("quarrel.storm_off"), "snub", "cold", liking=-6, note=note, leave=True
        )
    if ctx.chance(0.3 + 0.35 * ctx.profile.kind + scene.fondness / 150):
        return Turn(
            scene.say("quarrel.apologise"), "apology", "warm", thought=scene.say("why.peace")
        )
    return Turn(
        scene.say("quarrel.retort"),
        "accuse",
        "angry",
        thought=scene.say("why.stung"),
        liking=-4,
        note=note,
    )


def _apologised_to(scene: TalkContext) -> Turn:
    if scene.ctx.chance(0.65 + 0.3 * scene.ctx.profile.kind + scene.fondness / 200):
        note = Note(scene.say("quarrel.mended_note"), 7)
        return Turn(scene.say("quarrel.forgive"), tone="warm", liking=18, note=note)
    return Turn(scene.say("quarrel.unforgiven"), "snub", "cold", leave=True)


def _free_words(scene: TalkContext, words: str) -> Turn:
    """Words from a person or a language model, which carry no label of this mind's."""
    questions = [part for part in sentences(words) if part.endswith(("?", "？"))]
    if cued("apology", words) and scene.fondness < 0:
        return _apologised_to(scene)
    if questions or cued("question.request", words):
        asked = questions[-1] if questions else words
        kind, person = question_matching.classify(scene.ctx, asked)
        if kind:
            return _asked(scene, kind, person)
        return _questioned(scene, asked)
    if cued("farewell", words):
        return Turn(scene.say("bye.reply"), "farewell", leave=True)
    if cued("praise", words):
        return Turn(scene.say("reply.thanks"), tone="warm", liking=4)
    if len(terms(words)) < 2 or not key_phrase(words):
        return Turn()
    mood = ("topic", "good", "bad")[max(-1, min(1, sentiment(words)))]
    return Turn(scene.say(f"reply.{mood}", topic=key_phrase(words)))

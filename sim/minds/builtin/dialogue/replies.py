"""Replying to what was just said, whoever or whatever said it."""

from msgspec.structs import replace

from agentlife.sim.engine.questions.answers import Note
from agentlife.sim.engine.questions.types import KnownClaim
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import cued, key_phrase
from agentlife.sim.minds.builtin.dialogue import (
    disputes,
    favours,
    gossip,
    moods,
    question_matching,
    recollection,
    secrets,
    self_report,
    surveys,
    understanding,
    views,
    wrongs,
)
from agentlife.sim.minds.builtin.dialogue.turn import TalkContext, Turn
from agentlife.sim.minds.builtin.planning import invitations
from agentlife.sim.minds.builtin.similarity import RELATED
from agentlife.sim.text.grammar import mid_sentence
from agentlife.sim.text.lexicon import familiar
from agentlife.sim.text.sentences import quotation, sentences
from agentlife.sim.text.statements import bearing
from agentlife.sim.text.words import mentions, terms
from agentlife.sim.world.records import Spoken

_SHOCKING = 50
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
    """By the line's act, whichever mind spoke it, and then by this mind's own finer label."""
    if last.act == "chat" and not last.intent:
        before = scene.lines[-2] if len(scene.lines) > 1 else None
        act, subject = understanding.act_of(scene.ctx, last.words, before)
        last = replace(last, act=act, subject=subject)
    turn = _to_claim(scene, last) or moods.reply(scene, last) or _to_act(scene, last)
    return turn or _to_intent(scene, last)


def _to_claim(scene: TalkContext, last: Spoken) -> Turn | None:
    ctx, claim = scene.ctx, scene.at_issue
    if claim is None and last.act in ("ask", "accuse") and not last.intent.startswith("ask:"):
        claim = None if last.intent == "accuse" else views.asked_about(ctx, last.words)
    if claim is None or last.occasion:
        return None
    if last.act == "ask":
        keeps = claim.secret and views.believes(claim)
        return secrets.pressed(scene, claim) if keeps else disputes.state(scene, claim, asked=True)
    if last.act == "accuse" and (claim.blames == ctx.name or views.is_own(ctx, claim)):
        return wrongs.accused(scene, claim)
    if last.act == "deny" and scene.other == claim.blames:
        return wrongs.denied(scene, claim)
    if last.act == "deny" and any(
        c.blames == scene.other for c in scene.held if c.id == last.claim
    ):
        return wrongs.denied(scene, ctx.brief.claims[last.claim])
    if not (last.origins or last.denies):
        return None
    if turn := wrongs.told_of(scene, last, claim):
        return turn
    if claim.secret and views.believes(claim) and not last.denies:
        return _confided_in(scene, claim)
    plain_news = claim.news and views.believes(claim) and not last.denies
    return None if plain_news else disputes.answer(scene, last, claim)


def _to_act(scene: TalkContext, last: Spoken) -> Turn | None:
    if last.act == "apologise":
        return wrongs.apologised_to(scene)
    if last.act == "accuse" or last.tone == "angry":
        return wrongs.reproached(scene) or _provoked(scene)
    if (
        last.occasion
        and last.act not in ("agree", "refuse")
        and not last.intent.startswith(("ask:", "news", "aim", "farewell"))  # it was only mentioned
        and (turn := _invited(scene, last.occasion))
    ):
        return turn
    if last.act == "request":
        return favours.requested(scene, last)
    if last.act == "give" or last.intent == "gift":
        return Turn(scene.say("favour.thanks" if last.subject else "favour.what"), act="thank")
    if last.act == "promise" and last.intent != "heard_out":
        return Turn(scene.say("favour.promised"), liking=2)
    if last.act == "forgive":
        spoke = any(line.speaker == scene.ctx.name for line in scene.lines)
        onlooker = len(scene.listeners) > 1 and not spoke
        return Turn() if onlooker else Turn(scene.say("wrong.grateful"), tone="warm")
    if last.act == "deny" and scene.said_by_me("probe", "confront", "accuse"):
        return Turn(scene.say("reply.denied"))
    if last.intent:
        return None
    if last.act == "confess" or last.candour in ("confide", "confess"):
        return Turn(scene.say("reply.confided"), "heard_out", "warm", liking=8)
    key = {"agree": "accepted", "refuse": "declined", "deny": "denied", "invite": "vague"}
    return Turn(scene.say(f"reply.{key[last.act]}")) if last.act in key else None


def _to_intent(scene: TalkContext, last: Spoken) -> Turn:
    ctx = scene.ctx
    kind, _, detail = last.intent.partition(":")
    if kind == "news":
        return _heard(scene, last, detail)
    if kind == "ask":
        return _asked(scene, *detail.partition(":")[::2])
    if kind == "confront" and (own := [c for c in scene.held if views.is_own(ctx, c) and c.secret]):
        return secrets.pressed(scene, own[0])
    if kind in ("probe", "confront", "wonder"):
        return questioned(scene, max(sentences(last.words)[-2:], key=len, default=""))
    if kind == "granted":
        return Turn(scene.say("reply.accepted"), liking=4)
    if kind == "errand":
        willing = _is_willing(scene, last.words)
        words = scene.say(f"reply.errand.{'yes' if willing else 'no'}")
        return Turn(words, "granted", "warm") if willing else Turn(words, "declined")
    if kind == "evade":
        return Turn(
            scene.say("reply.evade"), liking=-2, note=Note(scene.say("reply.evade_note"), 5)
        )
    if kind in _ACKNOWLEDGED:
        return Turn(scene.say(f"reply.{kind}"), liking=3 * (kind in ("accepted", "shared", "clue")))
    return Turn() if kind else _free_words(scene, last)


def _is_willing(scene: TalkContext, asked: str) -> bool:
    """Nobody is talked into the opposite of a goal of their own."""
    ctx = scene.ctx
    if any(g.kind in ("persuade", "keep") and bearing(g.text, asked) for g in ctx.goals):
        return False
    goodwill = scene.fondness + scene.tie.trust / 2 + 15 * ctx.profile.kind
    return ctx.is_moved(goodwill + 70 * ctx.dice.random() - 75)


def _confided_in(scene: TalkContext, claim: KnownClaim) -> Turn:
    """A secret may be the very thing that the listener was trying to find out."""
    ctx = scene.ctx
    if views.is_own(ctx, claim):
        return Turn(scene.say("secret.exposed"), "answer", "cold")
    if not claim.belief.source.startswith(f"said:{scene.question.conversation}/"):
        return Turn(scene.say("reply.known"))
    sought = any(goal.knows == claim.id for goal in ctx.brief.goals)
    if sought or scene.said_by_me("confront", "probe"):
        return Turn(scene.say("reply.enlightened"), "answer")
    if claim.hurt >= _SHOCKING and claim.blames == scene.other and ctx.profile.honest >= 0:
        return Turn(scene.say("secret.shocked"), "answer")
    return Turn(scene.say("reply.confided"), "heard_out", "warm", liking=8, act="promise")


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
        return favours.offer_to_mend(scene) or Turn(scene.say("reply.trouble"))
    open_ended = own and (kind == "bad" or cued("ahead", fact)) and scene.question.lines_left > 2
    open_ended &= any(memory.importance > gossip.SMALL_NEWS for memory in earlier)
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
    ctx.think_back(name, 2)
    accepts, reason = invitations.answer_aloud(ctx, occasion), invitations.reason(ctx, occasion)
    if reason == "host" and (occasion.host == scene.other or not ctx.fondness(occasion.host)):
        reason = "you" if occasion.host == scene.other and accepts else "company"
    words = scene.say(f"rsvp.{'yes' if accepts else 'no'}.{reason}", host=occasion.host)
    if occasion.private:
        words = scene.say(f"together.{'yes' if accepts else 'busy' if reason == 'busy' else 'no'}")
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
    if kind in ("how", "day") and moods.would_vent(scene):
        return Turn(moods.trouble(scene), "vent", "plain")
    if kind == "how":
        low = min(ctx.brief.needs.values()) < 35
        return Turn(self_report.mood(ctx), "low" if low else "")
    words = self_report.answer(ctx, kind)
    return Turn(ctx.spoken(words, scene.you) if kind in ("plans", "day") else words)


def questioned(scene: TalkContext, subject: str) -> Turn:
    ctx = scene.ctx
    item = next((item for item in ctx.brief.carrying if mentions(subject, item)), "")
    seeking = scene.last is not None and scene.last.intent == "probe"
    if item and seeking and (gift := favours.handed_over(scene, item)):
        return gift
    found = question_matching.bearing_on(ctx, subject, ignore=scene.other)
    if question_matching.unheard_of(subject, found) and not seeking:
        found = []
    for claim in scene.held if found and found[0].secret else ():
        if found[0].id == claim.belief.memory or found[0].origin == claim.id:
            return secrets.pressed(scene, claim)
    known = [m for m in found if not m.secret and (m.fact or m.type == "background")]
    memory = next((m for m in known if not seeking or scene.stock.is_new(m)), None)
    if memory is None and item and not seeking:
        return Turn(scene.say("favour.carrying", thing=ctx.the(item)), "answer")
    if memory is None:
        return Turn(scene.say("reply.nothing_more" if known else "reply.no_idea"))
    if scene.fondness < -20:
        return Turn(scene.say("reply.refuse"), "evade", "cold", "withhold")
    if (view := ctx.brief.claims.get(memory.origin)) and not views.believes(view):
        return disputes.state(scene, view)
    words = gossip.worded(ctx, memory, scene.you)
    words = scene.say("tell.clue", Fact=words) if seeking else words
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
    if ctx.chooses(0.3 + 0.35 * ctx.profile.kind + scene.fondness / 150):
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


def _about_oneself(ctx: MindContext, question: str) -> Turn | None:
    words = self_report.particulars(ctx, question) or surveys.view_in_words(ctx, question)
    own = [m for m in ctx.memories.of_type("background") if m.text == words][:1]
    return (
        Turn(words, "answer", tells=tuple(gossip.telling(ctx, m) for m in own)) if words else None
    )


def _free_words(scene: TalkContext, last: Spoken) -> Turn:
    """Words from a person or a language model, which carry no label of this mind's."""
    ctx, words = scene.ctx, last.words
    if last.act == "ask":
        asked = next((s for s in reversed(sentences(words)) if s.endswith(("?", "？"))), words)
        if felt := recollection.emotion(ctx, asked):
            return Turn(felt, "answer")
        kind, person = question_matching.classify(ctx, asked)
        if kind:
            return _asked(scene, kind, person)
        return _about_oneself(ctx, asked) or questioned(scene, asked)
    if last.act == "farewell":
        return Turn(scene.say("bye.reply"), "farewell", leave=True)
    if last.act == "thank":
        return Turn(scene.say("reply.thanks"), tone="warm", liking=4)
    if last.origins:
        news = next((m for m in reversed(ctx.lately) if m.origin in last.origins), None)
        lean = ctx.sentiment(news) if news else ctx.similarity.sentiment(words)
        return _heard(scene, last, ("plain", "good", "bad")[lean])
    if len(terms(words)) < 2 or not key_phrase(words):
        return Turn()
    mood = ("topic", "good", "bad")[ctx.similarity.sentiment(words)]
    return Turn(scene.say(f"reply.{mood}", topic=key_phrase(words)))

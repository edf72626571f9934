"""Picking, digesting and writing for tools. Outside text is only ever compared and quoted."""

from __future__ import annotations

from agentlife.sim.engine.questions.answers import Advice
from agentlife.sim.engine.questions.types import Advise
from agentlife.sim.minds.builtin.context import Outlook
from agentlife.sim.minds.builtin.cues import (
    bare,
    clauses,
    closed,
    cued,
    cues,
    first_cued,
    key_phrase,
    sentences,
    sentiment,
    shorten,
    terms,
)
from agentlife.sim.minds.builtin.dialogue import gossip, question_matching, self_report
from agentlife.sim.minds.builtin.planning import activity_matching, goal_kinds, narration
from agentlife.sim.minds.builtin.similarity import RELATED
from agentlife.sim.world.records import Consult, Consulted, Offer, Weighed
from agentlife.worldmaps.text import clean, fold

_MOST_OFFERS = 40
_MOST_SENTENCES = 10
_REPLIES = ("rude", "answer", "ponder", "unsure", "suggestion", "plain", "good", "bad")
_DIFFICULTIES = ("easy", "medium", "hard")


def advise(outlook: Outlook, question: Advise) -> Advice:
    consult = question.consult
    if consult.kind == "pick":
        return _pick(outlook, consult)
    if consult.kind == "digest":
        return _digest(outlook, consult)
    write = {"query": _query, "post": _post, "reply": _reply}.get(consult.purpose)
    if write is None:
        return Advice(thought=outlook.say("advice.cannot"))
    text, thought = write(outlook, consult)
    return Advice(thought=thought, reply=Consulted(text=clean(text, consult.limit)))


def gist(offer: Offer) -> str:
    return f"{offer.title} {shorten(offer.summary, 160)}".strip()


def passages(consult: Consult) -> list[str]:
    whole = [part for line in consult.text[:6000].splitlines() for part in sentences(line)]
    return [shorten(part, 240) for part in whole if len(terms(part)) >= 3][:_MOST_SENTENCES]


def _appeal(outlook: Outlook, text: str) -> tuple[float, str]:
    goals = tuple(goal.text for goal in outlook.goals)
    likeness, goal = outlook.likeness.nearest(goals, text)
    return max(outlook.interest(text), (0.8 * likeness, goal))


def _pick(outlook: Outlook, consult: Consult) -> Advice:
    scored = []
    for index, offer in enumerate(consult.offers[:_MOST_OFFERS]):
        appeal, words = _appeal(outlook, gist(offer))
        score = appeal + 0.08 * outlook.dice.random()
        if consult.purpose == "puzzle":
            score = 0.3 * appeal + 0.45 * outlook.dice.random() - 0.5 * _misfit(outlook, offer)
        elif consult.purpose == "result":
            score += 0.3 / (1 + index)
        scored.append((score, index, appeal, words))
    scored.sort(key=lambda row: -row[0])
    weighed = tuple(
        Weighed(consult.offers[i].title, round(100 * score), words if appeal >= RELATED else "")
        for score, i, appeal, words in scored[:5]
    )
    bar = {"link": RELATED, "headline": 0.15 * outlook.chance(0.6)}.get(consult.purpose, 0)
    if not scored or scored[0][2] < bar:
        return Advice(thought=outlook.say("advice.nothing"), weighed=weighed)
    _, index, appeal, words = scored[0]
    key = "advice.drawn" if appeal >= RELATED and len(words) < 45 else "advice.curious"
    if consult.purpose == "puzzle" and (level := _difficulty(consult.offers[index])):
        key = f"advice.puzzle.{level}"
    thought = outlook.say(
        key, title=bare(shorten(consult.offers[index].title, 90)), interest=bare(words)
    )
    return Advice(thought=thought, weighed=weighed, reply=Consulted(index=index))


def _difficulty(offer: Offer) -> str:
    return first_cued("difficulty", _DIFFICULTIES, offer.summary[:7])


def _misfit(outlook: Outlook, offer: Offer) -> float:
    """How far a puzzle's difficulty is from this person's appetite for one."""
    level, persona = _difficulty(offer), outlook.brief.persona
    relish = cues("challenge", " ".join((persona.personality, *persona.hobbies)))
    appetite = (
        0.8 + 0.7 * outlook.profile.diligent + 0.2 * outlook.profile.curious + 0.35 * min(3, relish)
    )
    return abs(_DIFFICULTIES.index(level) - appetite) if level else 0


def _digest(outlook: Outlook, consult: Consult) -> Advice:
    parts = passages(consult)
    if not parts:
        return Advice(thought=outlook.say("advice.empty"))
    scores = [_appeal(outlook, part)[0] + 0.25 / (1 + index) for index, part in enumerate(parts)]
    kept = parts[scores.index(max(scores))]
    appeal, words = max(_appeal(outlook, kept), _appeal(outlook, consult.title or kept))
    importance = max(2, min(7, round(3 + 5 * appeal)))
    key = "advice.kept" if appeal >= RELATED and len(words) < 45 else "advice.noted"
    reply = Consulted(text=clean(closed(kept), consult.limit), importance=importance)
    return Advice(thought=outlook.say(key, interest=bare(words)), reply=reply)


def _query(outlook: Outlook, consult: Consult) -> tuple[str, str]:
    """Something to look up: from a problem, recent reading or talk, a goal or an interest."""
    persona, roll = outlook.brief.persona, outlook.dice.random
    ideas = [
        (1.2, outlook.phrase("query.trouble", thing=t.label), "trouble")
        for t in outlook.losses
        if t.belief == "broken"
    ]
    for memory in [
        m for m in outlook.lately if m.type in ("reading", "talk") and m.fact and not m.secret
    ][-6:]:
        if not memory.topic.startswith(("occasion:", "object:")) and not outlook.people_in(
            memory.fact
        ):
            headline = "".join(clauses(gossip.passage(memory))[:1])
            if (appeal := _appeal(outlook, memory.fact)[0]) >= RELATED:
                ideas.append((0.2 + appeal + 0.4 * roll(), key_phrase(headline), memory.type))
    for aim in goal_kinds.aims(outlook):
        if aim.kind in ("write", "make", "mend", "learn") and not aim.private:
            ideas.append((0.3 + 0.6 * roll(), key_phrase(aim.thing), "goal"))
    for interest in (*persona.hobbies, persona.job):
        if interest:
            topic = activity_matching.gist(interest)
            ideas.append((0.4 + 0.6 * roll(), topic, "interest"))
            ideas += [
                (0.5 * roll(), form.format(topic=topic), "interest")
                for form in outlook.wording.variants("query.angle")
            ]
    asked = {fold(offer.title) for offer in consult.offers}
    fresh = [idea for idea in ideas if idea[1] and fold(idea[1]) not in asked]
    if not fresh:
        return "", outlook.say("advice.nothing")
    _, query, source = max(fresh)
    outlook.recall(query, 2)
    return query, outlook.say(f"query.why.{source}", query=query)


def _post(outlook: Outlook, consult: Consult) -> tuple[str, str]:
    brief, roll = outlook.brief, outlook.dice.random
    earlier = " ".join(offer.title + offer.summary for offer in consult.offers)
    outlook.avoid([earlier])
    ideas: list[tuple[float, str, str]] = []
    for memory in outlook.lately:
        if memory.type == "reading" and memory.fact:
            ideas.append(
                (
                    memory.importance / 10 + 0.3 * roll(),
                    "reading",
                    shorten(gossip.passage(memory), 170),
                )
            )
        elif memory.type == "reflection" and not outlook.people_in(memory.text):
            ideas.append((0.3 + 0.4 * roll(), "insight", memory.text))
    ideas += [(0.9, "trouble", outlook.the(trouble.label)) for trouble in outlook.losses]
    ideas += [
        (0.3 + 0.5 * roll(), f"goal.{aim.stage}", aim.phrase)
        for aim in goal_kinds.aims(outlook)
        if not aim.private and not aim.people
    ]
    ideas += [(0.2 + 0.4 * roll(), "hobby", hobby) for hobby in brief.persona.hobbies]
    fresh = [idea for idea in ideas if bare(idea[2])[1:] not in earlier]
    if not fresh:
        return "", outlook.say("advice.unsaid")
    _, kind, subject = max(fresh)
    outlook.recall(subject, 2)
    return outlook.say(f"post.{kind}", subject=subject), outlook.say("advice.posting")


def _reply(outlook: Outlook, consult: Consult) -> tuple[str, str]:
    comment = shorten(consult.text, 600)
    quoted = comment.partition("“")[2].rpartition("”")[0]
    topic = key_phrase(quoted or comment) or "".join(
        key_phrase(o.title) for o in consult.offers[:1]
    )
    # A reply needs no reply, and a stranger's post needs one only if it is of interest.
    settled = outlook.recognises(comment, *(f"comment.{kind}" for kind in _REPLIES))
    if settled or (not consult.offers and _appeal(outlook, comment)[0] < RELATED):
        return "", outlook.say("advice.unsaid")
    topic = topic or outlook.phrase("comment.that")
    return _answer(outlook, quoted or comment, topic), outlook.say("advice.replying", topic=topic)


def _answer(outlook: Outlook, comment: str, topic: str) -> str:
    if cued("insult", comment):
        return outlook.say("comment.rude")
    asks = "?" in comment or "？" in comment or cued("question.request", comment)
    kind, _ = question_matching.classify(outlook, comment) if asks else ("", "")
    if kind and kind != "person":
        return self_report.answer(outlook, kind)
    if cued("suggestion", comment) and not asks:
        return outlook.say("comment.suggestion", topic=topic)
    found = [
        *question_matching.bearing_on(outlook, comment),
        *question_matching.bearing_on(outlook, topic),
    ]
    public = [
        m
        for m in found
        if m.type in ("background", "reading") and not m.secret and m.topic != "tie"
    ]
    known = next(
        (m for m in public if bare(comment)[:40] not in m.text and not outlook.people_in(m.text)),
        None,
    )
    fact = narration.recollection(outlook, known) if known else ""
    likeness, interest = outlook.interest(comment)
    own_ground = likeness >= RELATED and interest in outlook.brief.persona.hobbies
    if asks:
        key = "answer" if fact else "ponder" if likeness >= RELATED else "unsure"
        return outlook.say(f"comment.{key}", fact=fact, topic=topic)
    mood = ("plain", "good", "bad")[max(-1, min(1, sentiment(comment) + cues("praise", comment)))]
    extra = "comment.adds" if fact else "comment.hobby" if own_ground else ""
    more = outlook.say(extra, fact=fact, hobby=interest) if extra else ""
    return outlook.join(outlook.say(f"comment.{mood}", topic=topic), more)

"""Answering an interviewer from memory alone."""

from __future__ import annotations

from agentlife.sim.engine.answers import Testimony
from agentlife.sim.engine.questions import Interview
from agentlife.sim.minds.builtin import grammar, knowledge, news, occasions, selfreport
from agentlife.sim.minds.builtin.outlook import Outlook
from agentlife.sim.minds.builtin.words import cued, terms
from agentlife.sim.world.records import Memory


def testify(outlook: Outlook, interview: Interview) -> Testimony:
    question = interview.question
    said = " ".join(answer for _, answer in interview.earlier)
    outlook.avoid([said])
    kind, person = knowledge.classify(outlook, question)
    if kind:
        return Testimony(words=_about_oneself(outlook, kind, person))
    follows_up = bool(interview.earlier) and not terms(knowledge.subject_of(question))
    if follows_up:
        asked = (earlier for earlier, _ in reversed(interview.earlier))
        question = next((q for q in asked if terms(knowledge.subject_of(q))), question)
    found = knowledge.bearing_on(outlook, question)
    open_ones = [memory for memory in found if not memory.secret]
    if found and found[0].secret:
        return Testimony(words=outlook.say("interview.private"))
    if follows_up and open_ones and cued("question.source", interview.question):
        return Testimony(words=_source(outlook, open_ones[0]))
    if follows_up:
        open_ones = [
            m
            for m in open_ones
            if grammar.mid_sentence(news.worded(outlook, m, ""))[1:] not in said
        ]
    if open_ones:
        distinct = {news.worded(outlook, memory, ""): memory for memory in reversed(open_ones[:3])}
        chosen = list(reversed(distinct.values()))[:2]
        return Testimony(words=outlook.join(*(_account(outlook, memory) for memory in chosen)))
    if follows_up and found:
        return Testimony(words=outlook.say("interview.no_more"))
    if words := _general(outlook, question):
        return Testimony(words=words)
    return Testimony(words=outlook.say("interview.unknown"), knows=False)


def _about_oneself(outlook: Outlook, kind: str, person: str) -> str:
    if kind == "person":
        found = [
            m
            for m in knowledge.bearing_on(outlook, person)
            if not m.secret and (m.fact or m.type != "talk")
        ]
        facts = [_account(outlook, memory) for memory in found[:1]]
        return outlook.join(selfreport.opinion(outlook, person, frank=True), *facts)
    if kind == "goal":
        return selfreport.ambition(outlook) or outlook.say("self.no_goal")
    if kind == "plans":
        return selfreport.plans(outlook, 4)
    if kind == "day":
        done = {
            m.text: m
            for m in outlook.lately
            if m.type == "action" and outlook.days_ago(m.tick) == 0
        }
        chief = sorted(done.values(), key=lambda memory: (-memory.importance, -memory.tick))[:3]
        for memory in chief:
            outlook.cite(memory)
        texts = [memory.text for memory in sorted(chief, key=lambda memory: memory.tick)]
        return outlook.join(*texts) or outlook.say("self.no_day")
    return {"who": selfreport.portrait, "how": selfreport.mood}.get(kind, selfreport.activity)(
        outlook
    )


def _general(outlook: Outlook, question: str) -> str:
    """Questions that name no subject, but a kind of memory."""
    kinds = {"read": "reading", "news": "talk", "insight": "reflection"}
    for cue, kind in kinds.items():
        if cued(f"question.{cue}", question) and len(terms(knowledge.subject_of(question))) <= 1:
            fitting = [
                m
                for m in outlook.memories.of_type(kind)[-30:]
                if not m.secret and (m.fact or kind != "talk")
            ]
            chief = sorted(fitting, key=lambda memory: (-memory.importance, -memory.tick))[:1]
            for memory in chief:
                outlook.cite(memory)
                return _account(outlook, memory)
    if cued("question.hobby", question) and (hobbies := outlook.brief.persona.hobbies):
        return outlook.say("self.hobbies", hobbies=outlook.wording.join(hobbies))
    if cued("question.job", question) and outlook.brief.persona.job:
        return selfreport.introduction(outlook)
    friends = sorted(outlook.brief.ties, key=lambda name: -outlook.fondness(name))
    if cued("question.friends", question) and friends and outlook.fondness(friends[0]) > 10:
        return selfreport.opinion(outlook, friends[0], frank=True)
    return ""


def _account(outlook: Outlook, memory: Memory) -> str:
    words = news.worded(outlook, memory, "")
    source = memory.people[0] if memory.type == "talk" and memory.fact and memory.people else ""
    if source and source != outlook.name and not news.origin(memory).startswith(f"{outlook.name}#"):
        words = outlook.say("interview.hearsay", source=source, fact=grammar.mid_sentence(words))
    for occasion in outlook.brief.occasions:
        if memory.topic == f"occasion:{occasion.name}" and occasion.host != outlook.name:
            going = occasions.means_to_go(outlook, occasion)
            return outlook.join(
                words, outlook.say(f"interview.{'going' if going else 'not_going'}")
            )
    return words


def _source(outlook: Outlook, memory: Memory) -> str:
    if memory.type == "talk" and memory.people and memory.people[0] != outlook.name:
        time = outlook.brief.clock.hhmm(memory.tick)
        return outlook.say("interview.told_by", source=memory.people[0], time=time)
    return outlook.say("interview.read_it" if memory.type == "reading" else "interview.first_hand")

"""Answering an interviewer from memory alone."""

from __future__ import annotations

from agentlife.sim.engine.questions.answers import Testimony
from agentlife.sim.engine.questions.types import Interview
from agentlife.sim.minds.builtin import grammar
from agentlife.sim.minds.builtin.context import Outlook
from agentlife.sim.minds.builtin.cues import bare, cued, names_person, terms, without
from agentlife.sim.minds.builtin.dialogue import gossip, question_matching, self_report
from agentlife.sim.minds.builtin.planning import invitations
from agentlife.sim.world.records import Memory


def testify(outlook: Outlook, interview: Interview) -> Testimony:
    question = interview.question
    said = " ".join(answer for _, answer in interview.earlier)
    outlook.avoid([said])
    kind, person = question_matching.classify(outlook, question)
    if words := _about_oneself(outlook, kind, person) if kind else _general(outlook, question):
        stranger = kind == "person" and not outlook.tie(person).familiarity
        return Testimony(words=words, knows=not stranger)
    follows_up = bool(interview.earlier) and not terms(question_matching.subject_of(question))
    if follows_up:
        asked = (earlier for earlier, _ in reversed(interview.earlier))
        question = next((q for q in asked if terms(question_matching.subject_of(q))), question)
    found = question_matching.bearing_on(outlook, question)
    if not found:
        return Testimony(words=outlook.say("interview.unknown"), knows=False)
    if found[0].secret:
        return Testimony(words=outlook.say("interview.private"))
    found = [memory for memory in found if not memory.secret]
    if follows_up and cued("question.source", interview.question):
        return Testimony(words=_source(outlook, found[0]))
    if any(m.topic == "attended" for m in found) and not cued("question.when", question):
        found = [memory for memory in found if not _is_over(outlook, memory)]
    if len(found) > 1:
        found = [memory for memory in found if not gossip.is_stale(outlook, memory)] or found
    distinct = {bare(gossip.worded(outlook, memory, ""))[1:]: memory for memory in found[:6]}
    fresh = [memory for words, memory in distinct.items() if not (follows_up and words in said)]
    chosen = sorted(fresh[:2], key=lambda memory: memory.tick)
    words = outlook.join(*(_account(outlook, memory) for memory in chosen))
    return Testimony(words=words or outlook.say("interview.no_more"))


def _is_over(outlook: Outlook, memory: Memory) -> bool:
    kind, _, name = memory.topic.partition(":")
    return kind == "occasion" and all(known.name != name for known in outlook.brief.occasions)


def _about_oneself(outlook: Outlook, kind: str, person: str) -> str:
    if kind == "person":
        found = question_matching.bearing_on(outlook, person)
        facts = [m for m in found if m.fact and not m.secret and not _is_over(outlook, m)]
        view = self_report.opinion(outlook, person, frank=True)
        return outlook.join(view, *(_account(outlook, memory) for memory in facts[:1]))
    if kind == "goal":
        return self_report.ambition(outlook) or outlook.say("self.no_goal")
    if kind == "plans":
        return self_report.plans(outlook, 4)
    if kind == "day":
        today = [memory for memory in outlook.lately if outlook.days_ago(memory.tick) == 0]
        done = {m.topic: m for m in today if m.topic.startswith(("action:", "attended"))}
        chief = sorted(done.values(), key=lambda memory: (-memory.importance, -memory.tick))[:4]
        for memory in chief:
            outlook.cite(memory)
        texts = [memory.text for memory in sorted(chief, key=lambda memory: memory.tick)]
        return outlook.join(*texts) or outlook.say("self.no_day")
    report = {"who": self_report.portrait, "how": self_report.mood}
    return report.get(kind, self_report.activity)(outlook)


def _general(outlook: Outlook, question: str) -> str:
    """The answer to a question that names no subject, only a kind of thing."""

    def asks_for(cue: str) -> bool:
        key = f"question.{cue}"
        return cued(key, question) and question_matching.is_bare(without(key, question))

    for cue, key in {"greeting": "hello", "praise": "welcome", "farewell": "goodbye"}.items():
        if cued(cue, question) and not terms(without(cue, question)):
            return outlook.say(f"interview.{key}")
    for cue, kind in {"read": "reading", "news": "talk", "insight": "reflection"}.items():
        if asks_for(cue):
            kept = [m for m in outlook.memories.of_type(kind)[-30:] if not m.secret]
            kept = [m for m in kept if (m.fact or kind != "talk") and not _is_over(outlook, m)]
            if chief := max(reversed(kept), key=lambda memory: memory.importance, default=None):
                outlook.cite(chief)
                return _account(outlook, chief)
    persona = outlook.brief.persona
    if asks_for("hobby") and persona.hobbies:
        return outlook.say("self.hobbies", hobbies=outlook.wording.join(persona.hobbies))
    if asks_for("job") and persona.job:
        return self_report.introduction(outlook)
    talks = [memory for memory in outlook.lately if memory.topic in ("conversation", "quarrel")]
    if asks_for("talked") and talks:
        outlook.cite(talks[-1])
        names = list(dict.fromkeys(name for memory in reversed(talks) for name in memory.people))
        return outlook.say("interview.talked", names=outlook.wording.join(names[:5]))
    friend = max(outlook.brief.ties, key=outlook.fondness, default="")
    if asks_for("friends") and outlook.fondness(friend) > 10:
        return self_report.opinion(outlook, friend, frank=True)
    return ""


def _account(outlook: Outlook, memory: Memory) -> str:
    """A memory as testimony, with whom it came from."""
    if memory.type == "reading" and memory.fact:
        return outlook.say("interview.read", passage=gossip.passage(memory))
    words = gossip.worded(outlook, memory, "")
    source = memory.people[0] if memory.type == "talk" and memory.people else ""
    if source and not gossip.origin(memory).startswith(f"{outlook.name}#"):
        key = "interview.from_them" if names_person(words, source) else "interview.hearsay"
        words = outlook.say(key, source=source, Fact=words, fact=grammar.mid_sentence(words))
    if _is_over(outlook, memory):
        name = memory.topic.partition(":")[2]
        went = any(
            m.topic == "attended" and name in m.text for m in outlook.memories.of_type("action")
        )
        return words if went else outlook.join(words, outlook.say("interview.missed"))
    for occasion in outlook.brief.occasions:
        if memory.topic == f"occasion:{occasion.name}" and occasion.host != outlook.name:
            going = "going" if invitations.means_to_go(outlook, occasion) else "not_going"
            return outlook.join(words, outlook.say(f"interview.{going}"))
    return words


def _source(outlook: Outlook, memory: Memory) -> str:
    if memory.type == "talk" and memory.people and memory.people[0] != outlook.name:
        time = outlook.brief.clock.hhmm(memory.tick)
        return outlook.say("interview.told_by", source=memory.people[0], time=time)
    return outlook.say("interview.read_it" if memory.type == "reading" else "interview.first_hand")

"""Answering an interviewer from beliefs, feelings and memories alone."""

from collections.abc import Sequence

from msgspec.structs import replace

from agentlife.sim.engine.questions.answers import InterviewAnswer
from agentlife.sim.engine.questions.types import Interview, KnownClaim
from agentlife.sim.memory import periods
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import cued, opens_with, without
from agentlife.sim.minds.builtin.dialogue import (
    gossip,
    question_matching,
    recollection,
    self_report,
    views,
)
from agentlife.sim.minds.builtin.planning import invitations
from agentlife.sim.text import grammar
from agentlife.sim.text.sentences import bare
from agentlife.sim.text.statements import agreement, is_negative
from agentlife.sim.text.words import names_person, terms
from agentlife.sim.world.records import Memory


def testify(ctx: MindContext, interview: Interview) -> InterviewAnswer:
    if ctx.profile.manner == "animal":
        return InterviewAnswer(words=ctx.phrase("interview.mute", me=ctx.name), knows=False)
    question = interview.question
    said = " ".join(answer for _, answer in interview.earlier)
    ctx.avoid([said])
    if words := recollection.emotion(ctx, question):
        return InterviewAnswer(words=words)
    period = periods.asked_about(question, ctx.brief.clock, ctx.brief.tick)
    days, undated = period or (None, question)
    if days and recollection.asks_for_events(undated):
        words = recollection.events(ctx, days)
        return InterviewAnswer(words=words or ctx.say("interview.no_events"), knows=bool(words))
    if days and cued("question.talked", question) and not ctx.people_in(question):
        return InterviewAnswer(words=_talked(ctx, recollection.within(ctx, days)))
    kind, person = question_matching.classify(ctx, question)
    if words := _about_oneself(ctx, kind, person) if kind else _general(ctx, question):
        stranger = kind == "person" and not ctx.tie(person).familiarity
        return InterviewAnswer(words=words, knows=not stranger)
    follows_up = bool(interview.earlier) and not terms(question_matching.subject_of(question))
    if follows_up:
        asked = (earlier for earlier, _ in reversed(interview.earlier))
        question = next((q for q in asked if terms(question_matching.subject_of(q))), question)
    found = question_matching.bearing_on(ctx, question)
    if days and not found and (found := question_matching.bearing_on(ctx, undated)):
        found = [memory for memory in found if ctx.days_ago(memory.tick) in days]
    claim = views.asked_about(ctx, question_matching.subject_of(question))
    claim = claim or next(filter(None, (_contested(ctx, memory) for memory in found[:1])), None)
    if claim and (memory := ctx.memories.get(claim.belief.memory)):
        found = [replace(memory, fact=claim.text), *found]
    if not found:
        return InterviewAnswer(words=ctx.say("interview.unknown"), knows=False)
    if not found[0].secret and (thing := question_matching.unheard_of(undated, found)):
        return InterviewAnswer(words=ctx.say("interview.unheard", thing=thing), knows=False)
    if claim and not (follows_up and cued("question.source", interview.question)):
        return _view(ctx, claim, question)
    if found[0].secret:
        return InterviewAnswer(words=ctx.say("interview.private"))
    found = [memory for memory in found if not memory.secret]
    if follows_up and cued("question.source", interview.question):
        return InterviewAnswer(words=_source(ctx, found[0]))
    if any(m.topic == "attended" for m in found) and not cued("question.when", question):
        found = [memory for memory in found if not _is_over(ctx, memory)]
    if len(found) > 1:
        found = [memory for memory in found if not gossip.is_stale(ctx, memory)] or found
    distinct = {bare(gossip.worded(ctx, memory, ""))[1:]: memory for memory in found[:6]}
    fresh = [memory for words, memory in distinct.items() if not (follows_up and words in said)]
    chosen = sorted(fresh[:2], key=lambda memory: memory.tick)
    words = ctx.join(*(_account(ctx, memory) for memory in chosen))
    if chosen and _is_polar(question) and agreement(question, fresh[0].fact or fresh[0].text) < 0:
        words = ctx.join(ctx.say("interview.no") * is_negative(words), words)
    return InterviewAnswer(words=words or ctx.say("interview.no_more"))


def _contested(ctx: MindContext, memory: Memory) -> KnownClaim | None:
    """The claim in a memory, if the memory alone would misreport what is now believed."""
    claim = ctx.brief.claims.get(memory.origin)
    return claim if claim and not (claim.news and views.believes(claim)) else None


def _is_polar(question: str) -> bool:
    return opens_with("question.polar", question) or cued("question.particle", question)


def _view(ctx: MindContext, claim: KnownClaim, question: str) -> InterviewAnswer:
    """One's own secret is kept, and so is another's, except by the one whom it wronged."""
    belief = claim.belief
    views.citing(ctx, claim)
    if claim.secret and views.believes(claim) and ctx.name not in claim.wrongs:
        return InterviewAnswer(words=ctx.say("interview.private"))
    kind = "opinion" if claim.opinion else "firm" if belief.firm else "view"
    words = ctx.say(f"interview.{belief.stance}.{kind}", **views.fields(ctx, claim, ""))
    plain = _is_polar(question) and not cued("question.heard", question)
    side = agreement(question_matching.subject_of(question), claim.text) if plain else 0
    if side and belief.stance != "doubts" and not is_negative(question):
        words = ctx.join(
            ctx.say(f"interview.{'yes' if side * belief.strength > 0 else 'no'}"), words
        )
    if belief.teller and not belief.firm and not claim.opinion:
        words = ctx.join(words, ctx.say("interview.on_word", source=belief.teller))
    return InterviewAnswer(words=words)


def _talked(ctx: MindContext, memories: Sequence[Memory]) -> str:
    talks = [m for m in memories if m.topic in ("conversation", "quarrel", "reconciled")]
    if not talks:
        return ctx.say("interview.nobody")
    ctx.cite(talks[-1])
    names = list(dict.fromkeys(name for memory in reversed(talks) for name in memory.people))
    return ctx.say("interview.talked", names=ctx.wording.join(names[:5]))


def _is_over(ctx: MindContext, memory: Memory) -> bool:
    kind, _, name = memory.topic.partition(":")
    return kind == "occasion" and all(known.name != name for known in ctx.brief.occasions)


def _about_oneself(ctx: MindContext, kind: str, person: str) -> str:
    if kind == "person":
        found = question_matching.bearing_on(ctx, person)
        facts = [m for m in found if m.fact and not m.secret and not _is_over(ctx, m)]
        view = self_report.opinion(ctx, person, frank=True)
        return ctx.join(view, *(_account(ctx, memory) for memory in facts[:1]))
    if kind == "goal":
        return self_report.ambition(ctx) or ctx.say("self.no_goal")
    if kind == "plans":
        return self_report.plans(ctx, 4)
    if kind == "day":
        return recollection.events(ctx, range(1)) or ctx.say("self.no_day")
    if kind == "how":
        reasons = recollection.feelings(ctx, 1 if ctx.brief.mood > 0 else -1)
        return ctx.join(self_report.mood(ctx), recollection.because(ctx, reasons))
    return (self_report.portrait if kind == "who" else self_report.activity)(ctx)


def _general(ctx: MindContext, question: str) -> str:
    """The answer to a question that names no subject, only a kind of thing."""

    def asks_for(cue: str) -> bool:
        return question_matching.asks_only(f"question.{cue}", question)

    for cue, key in {"greeting": "hello", "praise": "welcome", "farewell": "goodbye"}.items():
        if cued(cue, question) and not terms(without(cue, question)):
            return ctx.say(f"interview.{key}")
    for cue, kind in {"read": "reading", "news": "talk", "insight": "reflection"}.items():
        if asks_for(cue):
            kept = [m for m in ctx.memories.of_type(kind)[-30:] if not m.secret]
            kept = [m for m in kept if not (c := _contested(ctx, m)) or views.believes(c)]
            kept = [m for m in kept if (m.fact or kind != "talk") and not _is_over(ctx, m)]
            if chief := max(reversed(kept), key=lambda memory: memory.importance, default=None):
                ctx.cite(chief)
                return _account(ctx, chief)
    if words := self_report.particulars(ctx, question):
        return words
    if asks_for("talked"):
        return _talked(ctx, ctx.lately)
    friend = max(ctx.brief.ties, key=ctx.fondness, default="")
    if asks_for("friends") and ctx.fondness(friend) > 10:
        return self_report.opinion(ctx, friend, frank=True)
    return ""


def _account(ctx: MindContext, memory: Memory) -> str:
    """A memory as testimony, with whom it came from."""
    if memory.type == "reading" and memory.fact:
        return ctx.say("interview.read", passage=gossip.passage(memory))
    words = gossip.worded(ctx, memory, "")
    source = memory.people[0] if memory.type == "talk" and memory.people else ""
    if source and not gossip.origin(memory).startswith(f"{ctx.name}#"):
        key = "interview.from_them" if names_person(words, source) else "interview.hearsay"
        words = ctx.say(key, source=source, Fact=words, fact=grammar.mid_sentence(words))
    if _is_over(ctx, memory):
        name = memory.topic.partition(":")[2]
        went = any(m.topic == "attended" and name in m.text for m in ctx.memories.of_type("action"))
        return words if went else ctx.join(words, ctx.say("interview.missed"))
    for occasion in ctx.brief.occasions:
        if memory.topic == f"occasion:{occasion.name}" and occasion.host != ctx.name:
            going = "going" if invitations.means_to_go(ctx, occasion) else "not_going"
            return ctx.join(words, ctx.say(f"interview.{going}"))
    return words


def _source(ctx: MindContext, memory: Memory) -> str:
    if memory.type == "talk" and memory.people and memory.people[0] != ctx.name:
        time = ctx.brief.clock.hhmm(memory.tick)
        return ctx.say("interview.told_by", source=memory.people[0], time=time)
    return ctx.say("interview.read_it" if memory.type == "reading" else "interview.first_hand")

"""Answering an interviewer from memory alone."""

from agentlife.sim.engine.questions.answers import InterviewAnswer
from agentlife.sim.engine.questions.types import Interview
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.cues import cued, without
from agentlife.sim.minds.builtin.dialogue import gossip, question_matching, self_report
from agentlife.sim.minds.builtin.planning import invitations
from agentlife.sim.text import grammar
from agentlife.sim.text.sentences import bare
from agentlife.sim.text.words import names_person, terms
from agentlife.sim.world.records import Memory


def testify(ctx: MindContext, interview: Interview) -> InterviewAnswer:
    question = interview.question
    said = " ".join(answer for _, answer in interview.earlier)
    ctx.avoid([said])
    kind, person = question_matching.classify(ctx, question)
    if words := _about_oneself(ctx, kind, person) if kind else _general(ctx, question):
        stranger = kind == "person" and not ctx.tie(person).familiarity
        return InterviewAnswer(words=words, knows=not stranger)
    follows_up = bool(interview.earlier) and not terms(question_matching.subject_of(question))
    if follows_up:
        asked = (earlier for earlier, _ in reversed(interview.earlier))
        question = next((q for q in asked if terms(question_matching.subject_of(q))), question)
    found = question_matching.bearing_on(ctx, question)
    if not found:
        return InterviewAnswer(words=ctx.say("interview.unknown"), knows=False)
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
    return InterviewAnswer(words=words or ctx.say("interview.no_more"))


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
        today = [memory for memory in ctx.lately if ctx.days_ago(memory.tick) == 0]
        done = {m.topic: m for m in today if m.topic.startswith(("action:", "attended"))}
        chief = sorted(done.values(), key=lambda memory: (-memory.importance, -memory.tick))[:4]
        for memory in chief:
            ctx.cite(memory)
        texts = [memory.text for memory in sorted(chief, key=lambda memory: memory.tick)]
        return ctx.join(*texts) or ctx.say("self.no_day")
    report = {"who": self_report.portrait, "how": self_report.mood}
    return report.get(kind, self_report.activity)(ctx)


def _general(ctx: MindContext, question: str) -> str:
    """The answer to a question that names no subject, only a kind of thing."""

    def asks_for(cue: str) -> bool:
        key = f"question.{cue}"
        return cued(key, question) and question_matching.is_bare(without(key, question))

    for cue, key in {"greeting": "hello", "praise": "welcome", "farewell": "goodbye"}.items():
        if cued(cue, question) and not terms(without(cue, question)):
            return ctx.say(f"interview.{key}")
    for cue, kind in {"read": "reading", "news": "talk", "insight": "reflection"}.items():
        if asks_for(cue):
            kept = [m for m in ctx.memories.of_type(kind)[-30:] if not m.secret]
            kept = [m for m in kept if (m.fact or kind != "talk") and not _is_over(ctx, m)]
            if chief := max(reversed(kept), key=lambda memory: memory.importance, default=None):
                ctx.cite(chief)
                return _account(ctx, chief)
    persona = ctx.brief.persona
    if asks_for("hobby") and persona.hobbies:
        return ctx.say("self.hobbies", hobbies=ctx.wording.join(persona.hobbies))
    if asks_for("job") and persona.job:
        return self_report.introduction(ctx)
    talks = [memory for memory in ctx.lately if memory.topic in ("conversation", "quarrel")]
    if asks_for("talked") and talks:
        ctx.cite(talks[-1])
        names = list(dict.fromkeys(name for memory in reversed(talks) for name in memory.people))
        return ctx.say("interview.talked", names=ctx.wording.join(names[:5]))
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

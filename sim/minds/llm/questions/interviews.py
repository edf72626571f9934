"""Answering the user, from beliefs and memories alone."""

from agentlife.sim.engine.questions.answers import InterviewAnswer
from agentlife.sim.engine.questions.types import Interview
from agentlife.sim.memory import periods
from agentlife.sim.minds.llm.call_session import CallSession
from agentlife.sim.minds.llm.json_extraction import Unusable
from agentlife.sim.minds.llm.reply_schema import Filled, closest, flag, one_of, text, whole
from agentlife.sim.world.answer_form import AnswerForm, Value
from agentlife.worldmaps.text import normalize

_TURNS_SHOWN = 6


def testify(question: Interview, inquiry: CallSession) -> InterviewAnswer:
    brief, page = question.brief, inquiry.briefing(question.brief)
    earlier = question.earlier[-_TURNS_SHOWN * page.depth :]
    asked = normalize(question.question)
    named = [name for name in brief.ties if normalize(name).split()[0] in asked]
    page.task("interview")
    page.show_life()
    page.show_goals()
    page.show_plan(ahead=8)
    page.show_occasions()
    closest_ties = sorted(brief.ties, key=lambda name: -brief.ties[name].familiarity)[:4]
    page.show_people(dict.fromkeys([*named, *closest_ties]))
    recalled = page.recall(question.question, 10)
    if earlier:  # "Why?" brings nothing back by itself
        recalled += page.recall(" ".join(earlier[-1]), 4)
    if period := periods.asked_about(question.question, brief.clock, brief.tick):
        recalled += periods.chief(page.memories, brief.clock, brief.tick, period.days, 8)
    form = question.form
    about = brief.claims.get(form.about) if form else None
    topic = f"{question.question} {about.text}" if about else question.question
    page.show_memories([*page.beliefs(4, topic), *recalled, *page.memories.recent(3)])
    page.show_now(page.line("doing", brief.doing))
    turns = (
        line
        for before, answer in earlier
        for line in (page.line("asked", page.clip(before, 500)), f"{brief.name}: {answer}")
    )
    lines = [*turns, page.line("asked", page.clip(question.question, 2000))]
    fields = {"answer": text(page.hint("answer")), "knows": flag(page.hint("knows"))}
    if form and form.scale:
        lines.append(page.say("line.scale", low=form.scale[0], high=form.scale[1]))
        fields["value"] = whole(page.hint("value"))
    elif form:
        lines.append(page.line("choices", " | ".join(form.choices)))
        fields["value"] = one_of(form.choices, page.hint("value"))
    page.section("interview", lines)

    def read(reply: Filled) -> InterviewAnswer:
        knows = reply.flag("knows", default=True)
        return InterviewAnswer(
            words=reply.text("answer", 1500, required=True),
            knows=knows,
            value=_value(reply, form) if form and knows else None,
            recalled=tuple(page.recalled.values()),
        )

    return inquiry.ask(page, fields, read, 700)


def _value(reply: Filled, form: AnswerForm) -> Value:
    """A model that gives none on its last chance has no value, and no other mind lends it one."""
    given = str(reply.values.get("value"))[:200] if reply.values.get("value") is not None else ""
    value = closest(given, form.choices) or form.value_in(given)
    if value is None and not reply.last_chance:
        raise Unusable("no_value")
    return value

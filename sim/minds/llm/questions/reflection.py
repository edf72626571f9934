"""Reflection in two calls: three questions, then insights that cite what they bring back."""

from agentlife.sim.engine.questions.answers import Insight, Reflection
from agentlife.sim.engine.questions.types import Brief, Reflect
from agentlife.sim.minds.llm.call_session import CallSession
from agentlife.sim.minds.llm.json_extraction import Unusable
from agentlife.sim.minds.llm.prompt_sections import PromptSections
from agentlife.sim.minds.llm.reply_schema import Filled, closest, many, shape, text, whole
from agentlife.sim.minds.llm.side_tasks import SideTasks
from agentlife.sim.world.records import Memory

_LOOKS_BACK = 100
_LEANING = 20


def reflect(question: Reflect, inquiry: CallSession) -> Reflection:
    brief = question.brief
    questions = _questions(inquiry.briefing(brief), inquiry)
    page = inquiry.briefing(brief)
    riders, subjects = SideTasks(page), _subjects(brief)
    page.task("insights")
    goals = page.show_goals()
    page.section("questions", questions)
    evidence: list[Memory] = []
    for asked in questions:
        evidence += page.recall(asked, 3, skip={"plan"}, besides=evidence)
    page.show_memories(evidence, "evidence")
    page.show_memories(page.memories.of_type("reflection")[-2 * page.depth :], "insights")
    page.show_now(page.line("usual_actions", sorted(brief.habits)), full=False)
    insight = {
        "text": text(page.hint("insight")),
        "from": many(whole(page.hint("evidence")), 4, 1),
        "weight": whole(page.hint("weight")),
        "seek": text(page.hint("seek")),
        "avoid": text(page.hint("avoid")),
    }
    fields = {"insights": many(shape(insight), 5, 1)}
    if question.may_revise_self:
        fields["self"] = text(page.hint("self"))
    riders.ask_goals(goals)
    riders.ask_working_memory()

    def read(reply: Filled) -> Reflection:
        drawn = (_insight(entry, page, subjects) for entry in reply.entries("insights")[:5])
        insights = tuple({each.text: each for each in drawn if each.evidence}.values())
        if not insights:
            raise Unusable("no_evidence")
        return Reflection(
            questions=tuple(questions),
            insights=insights,
            self_view=reply.text("self", 400) if question.may_revise_self else "",
            thought=insights[0].text,
            **riders.read(reply),
        )

    return inquiry.ask(page, fields | riders.fields, read, 1100)


def _questions(page: PromptSections, inquiry: CallSession) -> list[str]:
    recent = [memory for memory in page.memories.recent(_LOOKS_BACK) if memory.type != "plan"]
    distinct = {memory.text: memory for memory in recent}.values()
    weightiest = sorted(distinct, key=lambda each: (-each.importance, -each.tick))[
        : 12 * page.depth
    ]
    page.task("questions")
    page.show_memories(memory for memory in recent if memory in weightiest)
    page.show_now(full=False)

    def read(reply: Filled) -> list[str]:
        if not (questions := reply.texts("questions", 160)[:3]):
            raise Unusable("missing", field="questions")
        return questions

    fields = {"questions": many(text(page.hint("question")), 3, 1)}
    return inquiry.ask(page, fields, read, 400)


def _subjects(brief: Brief) -> dict[str, str]:
    """What an insight can draw the agent to or away from, with its key in the leanings."""
    return (
        {place.name: f"place:{place.name}" for place in brief.places}
        | {action: f"action:{action}" for action in brief.habits}
        | {name: f"person:{name}" for name in brief.ties}
    )


def _insight(entry: Filled, page: PromptSections, subjects: dict[str, str]) -> Insight:
    pulls = (("avoid", -_LEANING), ("seek", _LEANING))
    return Insight(
        text=entry.text("text", 300, required=True),
        evidence=tuple(memory.id for memory in page.cited(entry.wholes("from"))),
        importance=entry.whole("weight", 1, 10, 6),
        preferences={
            subjects[name]: pull
            for key, pull in pulls
            if (name := closest(entry.text(key), subjects))
        },
    )

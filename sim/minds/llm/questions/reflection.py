"""Reflection in one call: questions about what has happened, and insights that cite memories."""

from agentlife.sim.engine.questions.answers import Insight, Reflection
from agentlife.sim.engine.questions.types import Brief, Reflect
from agentlife.sim.minds.llm.call_session import CallSession
from agentlife.sim.minds.llm.json_extraction import Unusable
from agentlife.sim.minds.llm.prompt_sections import PromptSections
from agentlife.sim.minds.llm.reply_schema import Filled, closest, many, shape, text, whole
from agentlife.sim.minds.llm.side_tasks import SideTasks
from agentlife.sim.world.records import Memory

_LOOKS_BACK, _MOST_INSIGHTS = 100, 5
_LEANING = 20


def reflect(question: Reflect, inquiry: CallSession) -> Reflection:
    brief, page = question.brief, inquiry.briefing(question.brief)
    riders, subjects = SideTasks(page), _subjects(brief)
    page.task("insights", most=_MOST_INSIGHTS)
    goals = page.show_goals()
    evidence = _weightiest(page)
    # What the chief events and the goals bring back puts them in the light of earlier days.
    for cue in (*(each.text for each in evidence[:2]), page.concerns(goals)):
        evidence += page.recall(cue, 1, skip={"plan", "reflection"}, besides=evidence)
    evidence.sort(key=lambda memory: memory.tick)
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
    fields = {
        "questions": many(text(page.hint("question")), 3, 1),
        "insights": many(shape(insight), _MOST_INSIGHTS, 1),
    }
    if question.may_revise_self:
        fields["self"] = text(page.hint("self"))
    riders.ask_goals(goals)

    def read(reply: Filled) -> Reflection:
        drawn = (
            _insight(entry, page, subjects) for entry in reply.entries("insights")[:_MOST_INSIGHTS]
        )
        insights = tuple({each.text: each for each in drawn if each.evidence}.values())
        if not insights:
            raise Unusable("no_evidence")
        return Reflection(
            questions=tuple(reply.texts("questions", 160)[:3]),
            insights=insights,
            self_view=reply.text("self", 400) if question.may_revise_self else "",
            thought=insights[0].text,
            **riders.read(reply),
        )

    return inquiry.ask(page, fields | riders.fields, read, 1100)


def _weightiest(page: PromptSections) -> list[Memory]:
    recent = page.memories.recent(_LOOKS_BACK)
    lived = (m for m in recent if m.type not in ("plan", "reflection") and m not in page.outdated)
    distinct = {memory.origin or memory.text: memory for memory in lived}.values()
    return sorted(distinct, key=lambda each: (-each.importance, -each.tick))[: 8 * page.depth]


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

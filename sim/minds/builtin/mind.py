"""The built-in mind: it needs no key, and gives the same answer to the same question."""

from typing import Any

from msgspec.structs import replace

from agentlife.sim.engine.questions import types as asked
from agentlife.sim.engine.questions.answers import Answer, Invention, Line
from agentlife.sim.memory.ageing import AgedMemories
from agentlife.sim.memory.protocol import Memories
from agentlife.sim.minds.builtin import (
    attempt_referee,
    compared_texts,
    dilemmas,
    procedure_roles,
    side_tasks,
    tool_replies,
    voting,
)
from agentlife.sim.minds.builtin.close_calls import CloseCall
from agentlife.sim.minds.builtin.context import MindContext
from agentlife.sim.minds.builtin.dialogue import next_line, surveys, understanding
from agentlife.sim.minds.builtin.persona import reader
from agentlife.sim.minds.builtin.planning import day_plan, reactions, steps
from agentlife.sim.minds.builtin.reflection import insights
from agentlife.sim.minds.builtin.similarity import Similarity
from agentlife.sim.minds.registry import BUILTIN


class BuiltinMind:
    """Scores options, and speaks from templates that real memories fill."""

    info = BUILTIN

    def __init__(self) -> None:
        self._likeness: Similarity | None = None

    def prepare(self, question: asked.Question | asked.Direct, memories: Memories) -> None:
        """Announce the texts that the answer will compare, so that they are embedded in a batch."""
        if isinstance(question, asked.Question) and memories.embeddings.name != "lexical":
            memories.embeddings.expect(compared_texts.of(question))

    def understand(self, question: asked.Speak, memories: Memories, line: Line) -> Line:
        """Somebody else's line, with the act that this mind takes it for."""
        ctx = MindContext(question.brief, memories, Similarity(memories.embeddings), "Speak")
        return understanding.take(ctx, question, line)

    def answer(self, question: asked.Question | asked.Direct, memories: Memories) -> Answer:
        if isinstance(question, asked.Direct):
            return procedure_roles.direct(question)
        return self._answer(question, memories, CloseCall())

    def alternatives(self, question: asked.Question, memories: Memories) -> list[Answer]:
        """Its own answer, and then one for each other way that its first close call could go."""
        call = CloseCall()
        own = self._answer(question, memories, call)
        return [own, *(self._answer(question, memories, CloseCall(n)) for n in range(1, call.ways))]

    def _answer(self, question: asked.Question, memories: Memories, call: CloseCall) -> Answer:
        likeness = self._likeness
        if likeness is None or likeness.embeddings is not memories.embeddings:
            likeness = self._likeness = Similarity(memories.embeddings)
        purpose = type(question).__name__.replace("ToolPrompt", "Advise")
        memories = AgedMemories(memories, question.brief.clock, question.brief.tick)
        ctx = MindContext(question.brief, memories, likeness, purpose)
        ctx.close_call = call
        if isinstance(question, asked.Interview):
            return replace(surveys.respond(ctx, question), recalled=tuple(ctx.recalled.values()))
        if isinstance(question, asked.ReadPersona):
            return reader.read(ctx, question)
        if isinstance(question, asked.Decide):
            return dilemmas.decide(ctx, question)
        if isinstance(question, asked.Invent):
            return Invention()
        ctx.offered = getattr(question, "options", ())
        ctx.blocked = getattr(question, "blocked", ())
        answer = _by_kind(ctx, question)
        extras: dict[str, Any] = {"recalled": tuple(ctx.recalled.values())}
        if replies := side_tasks.rsvps(ctx):
            extras["rsvps"] = replies
        if isinstance(question, asked.PlanDay | asked.PlanSteps | asked.React):
            extras["working_memory"] = side_tasks.working_memory(ctx)
        return replace(answer, **extras)


def _by_kind(ctx: MindContext, question: asked.Question) -> Answer:
    match question:
        case asked.PlanDay():
            return replace(day_plan.plan_day(ctx, question), ties=side_tasks.overnight(ctx))
        case asked.PlanSteps():
            return steps.plan_steps(ctx, question)
        case asked.Choose() if voting.is_ballot(question):
            return voting.vote(ctx, question)
        case asked.Choose():
            return reactions.choose(ctx, question)
        case asked.React():
            return reactions.react(ctx, question)
        case asked.Speak():
            duty = question.brief.duty
            return (
                procedure_roles.speak(ctx, question, duty)
                if duty
                else next_line.speak(ctx, question)
            )
        case asked.Reflect():
            return insights.reflect(ctx, question)
        case asked.ToolPrompt():
            return tool_replies.advise(ctx, question)
        case asked.Resolve():
            return attempt_referee.resolve(ctx, question)
    raise TypeError(f"the built-in mind has no answer to {type(question).__name__}")

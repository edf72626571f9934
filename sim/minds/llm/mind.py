"""The mind that puts every question to a language model."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from agentlife.sim.engine.questions import types as asked
from agentlife.sim.engine.questions.answers import Answer, ToolPromptAnswer
from agentlife.sim.memory.protocol import Memories
from agentlife.sim.minds.llm.call_session import CallSession, GaveUp
from agentlife.sim.minds.llm.gateway import Gateway
from agentlife.sim.minds.llm.questions import (
    attempts,
    interviews,
    planning,
    procedures,
    reflection,
    talk,
    tool_replies,
)
from agentlife.sim.minds.llm.settings import CallKind
from agentlife.sim.minds.protocol import Mind

_ANSWERERS: dict[type, tuple[CallKind, Callable[[Any, CallSession], Answer]]] = {
    asked.PlanDay: ("plan", planning.plan_day),
    asked.PlanSteps: ("steps", planning.plan_steps),
    asked.Choose: ("choose", planning.reconsider),
    asked.React: ("react", planning.reconsider),
    asked.Speak: ("speak", talk.speak),
    asked.Reflect: ("reflect", reflection.reflect),
    asked.ToolPrompt: ("consult", tool_replies.advise),
    asked.Resolve: ("resolve", attempts.resolve),
    asked.Direct: ("direct", procedures.direct),
    asked.Interview: ("interview", interviews.testify),
}


class LlmMind:
    """Where the model twice gives nothing usable, `fallback` answers, and is marked as such."""

    def __init__(self, gateway: Gateway, fallback: Mind) -> None:
        self._gateway = gateway
        self._fallback = fallback

    def answer(self, question: asked.Question | asked.Direct, memories: Memories) -> Answer:
        kind, answerer = _ANSWERERS[type(question)]
        if isinstance(question, asked.Direct):
            agent, tick = "", question.tick
        else:
            agent, tick = question.brief.name, question.brief.tick
        inquiry = CallSession(
            self._gateway, memories, kind, agent, tick, self._gateway.settings.depth
        )
        try:
            answer = replace(answerer(question, inquiry), mind="llm")
        except GaveUp as reason:
            stand_in = self._fallback.answer(question, memories)
            answer = replace(stand_in, mind="fallback", fallback_reason=str(reason))
        self._gateway.tally(fell_back=answer.mind == "fallback")
        if isinstance(answer, ToolPromptAnswer):
            answer = replace(answer, reply=replace(answer.reply, mind=answer.mind))
        return replace(answer, exchanges=tuple(inquiry.exchanges))

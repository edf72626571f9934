"""The mind that puts every question to a language model."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace

from agentlife.sim.engine.questions import types as asked
from agentlife.sim.engine.questions.answers import Answer, Reading, ToolPromptAnswer
from agentlife.sim.memory.ageing import AgedMemories
from agentlife.sim.memory.protocol import Memories
from agentlife.sim.minds.builtin.mind import BuiltinMind
from agentlife.sim.minds.llm import without_a_call
from agentlife.sim.minds.llm.call_session import CallSession, GaveUp
from agentlife.sim.minds.llm.gateway import Gateway
from agentlife.sim.minds.llm.questions import (
    attempts,
    incidents,
    interviews,
    personas,
    picks,
    planning,
    procedures,
    reflection,
    steps,
    talk,
    tool_replies,
)
from agentlife.sim.minds.registry import FALLBACK, LLM, PICKED, MindInfo

_ANSWERERS: dict[type, Callable[[Any, CallSession], Answer]] = {
    asked.ReadPersona: personas.read_persona,
    asked.PlanDay: planning.plan_day,
    asked.PlanSteps: steps.plan_steps,
    asked.Choose: planning.reconsider,
    asked.Decide: incidents.decide,
    asked.Invent: incidents.invent,
    asked.React: planning.reconsider,
    asked.Speak: talk.speak,
    asked.Reflect: reflection.reflect,
    asked.ToolPrompt: tool_replies.advise,
    asked.Resolve: attempts.resolve,
    asked.Direct: procedures.direct,
    asked.Interview: interviews.testify,
}


class LlmMind:
    """Where the model twice gives nothing usable, `fallback` answers, and is marked as such."""

    info = LLM

    def __init__(self, gateway: Gateway, fallback: BuiltinMind) -> None:
        self._gateway = gateway
        self._fallback = fallback

    def answer(self, question: asked.Question | asked.Direct, memories: Memories) -> Answer:
        settings = self._gateway.settings
        agent = "" if isinstance(question, asked.Direct) else question.brief.name
        picks_only = settings.endpoint(question.kind.name, agent).role == "pick"
        if isinstance(question, asked.Direct):
            question = replace(question, may_add_state=False) if picks_only else question
        elif picks_only:
            return self._picked(question, memories)
        elif unasked := without_a_call.answer(question, memories, self._fallback, settings.wording):
            return unasked
        answer = self._ask(question, memories, partial(_ANSWERERS[type(question)], question), LLM)
        if isinstance(answer, Reading) and answer.mind == LLM.id:
            plain = self._fallback.answer(question, memories)
            answer = personas.completed(answer, plain, question)
        if isinstance(answer, ToolPromptAnswer):
            answer = replace(answer, reply=replace(answer.reply, mind=answer.mind))
        return answer

    def _picked(self, question: asked.Question, memories: Memories) -> Answer:
        menu = picks.menu_of(question, memories, self._fallback, self._gateway.settings.wording)
        if not menu.is_a_choice:
            return menu.usual
        return self._ask(question, memories, partial(picks.pick, question, menu), PICKED)

    def _ask(
        self,
        question: asked.Question | asked.Direct,
        memories: Memories,
        answerer: Callable[[CallSession], Answer],
        credit: MindInfo,
    ) -> Answer:
        remembered = memories
        if isinstance(question, asked.Direct):
            agent, tick = "", question.tick
        else:
            agent, tick = question.brief.name, question.brief.tick
            remembered = AgedMemories(memories, question.brief.clock, tick)
        session = CallSession(
            self._gateway, remembered, question.kind.name, agent, tick, self._gateway.settings.depth
        )
        try:
            answer = replace(answerer(session), mind=credit.id)
        except GaveUp as reason:
            stand_in = self._fallback.answer(question, memories)
            answer = replace(stand_in, mind=FALLBACK.id, fallback_reason=str(reason))
        if session.exchanges or answer.mind == FALLBACK.id:
            self._gateway.tally(fell_back=answer.mind == FALLBACK.id)
        return replace(answer, exchanges=tuple(session.exchanges))

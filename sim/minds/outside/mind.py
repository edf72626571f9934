"""A user's object as a mind. Whatever it leaves open, or fails at, goes to the built-in mind."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial

from msgspec.structs import replace

from agentlife.sim import threads
from agentlife.sim.engine.questions import types as asked
from agentlife.sim.engine.questions.answers import Answer, Decision, Line
from agentlife.sim.memory.protocol import Memories
from agentlife.sim.minds.builtin.mind import BuiltinMind
from agentlife.sim.minds.outside import replies
from agentlife.sim.minds.outside.loading import Policy
from agentlife.sim.minds.outside.observation import Observation, observation
from agentlife.sim.minds.registry import FALLBACK, mind_info
from agentlife.worldmaps.errors import InputError
from agentlife.worldmaps.text import clean

log = logging.getLogger("agentlife.minds")

_METHODS: dict[type, str] = {
    asked.Choose: "act",
    asked.Decide: "act",
    asked.React: "act",
    asked.Speak: "say",
    asked.Interview: "answer",
}


class _Raised(Exception):
    """The user's code raised the exception that is this one's cause."""


class OutsideMind:
    """It is `quick`, so it is asked in a fixed order and a policy that keeps state repeats too."""

    def __init__(self, policy: Policy, builtin: BuiltinMind, report: Callable[[str], None]) -> None:
        self.info = mind_info(policy.name)._replace(quick=True)
        self._policy, self._builtin, self._report = policy, builtin, report
        self._calling = threading.Lock()
        self._call: Future[object] | None = None
        self._reported: set[tuple[str, type]] = set()

    def prepare(self, question: asked.Question | asked.Direct, memories: Memories) -> None:
        self._builtin.prepare(question, memories)

    def answer(self, question: asked.Question | asked.Direct, memories: Memories) -> Answer:
        method = _METHODS.get(type(question), "")
        if isinstance(question, asked.Direct) or method not in self._policy.methods:
            return self._left_open(question, memories)
        try:
            reply = self._ask(method, observation(method, memories, question))
            answer = None if reply is None else self._read(reply, question)
        except (_Raised, threads.Hung, InputError) as error:
            reason = self._failed(method, question.brief.name, error)
            answer = self._left_open(question, memories)
            return replace(answer, mind=FALLBACK.id, fallback_reason=reason)
        if isinstance(question, asked.Speak) and isinstance(answer, Line) and answer.words:
            answer = self._builtin.understand(question, memories, answer)
        return replace(answer, fluent=True) if answer else self._left_open(question, memories)

    def _read(self, reply: object, question: asked.Question) -> Answer:
        name = self._policy.name
        if isinstance(question, asked.Speak):
            return replies.line(reply, name)
        if isinstance(question, asked.Interview):
            return replies.interview_answer(reply, question.form, name)
        assert isinstance(question, asked.Choose | asked.React)
        decision = replies.action(reply, question, name)
        if isinstance(question, asked.React) and decision.steps[0].action == question.brief.action:
            return replace(decision, steps=())  # starting again would lose what has been done
        return decision

    def _left_open(self, question: asked.Question | asked.Direct, memories: Memories) -> Answer:
        """No steps are planned ahead for a mind that acts, so that it is asked before each one."""
        answer = self._builtin.answer(question, memories)
        if not (isinstance(answer, Decision) and "act" in self._policy.methods):
            return answer
        count = 1 if isinstance(question, asked.Choose | asked.React) else 0
        weighed = tuple(each for each in answer.weighed if each.step < count)
        return replace(answer, steps=answer.steps[:count], weighed=weighed)

    def _ask(self, method: str, seen: Observation) -> object:
        with self._calling:
            if self._call and not self._call.done():
                raise threads.Hung("is still busy with an earlier question")
            call = self._call = threads.start(partial(self._policy.methods[method], seen), "mind")
            if not wait([call], self._policy.timeout).done:
                raise threads.Hung(f"gave no reply in {self._policy.timeout:g} s")
        if error := call.exception():
            raise _Raised(f"raised {type(error).__name__}: {error}") from error
        return call.result()

    def _failed(self, method: str, character: str, error: Exception) -> str:
        """Each kind of failure is reported once. Every fallback keeps its own reason."""
        what = f"gave an unusable reply: {error}" if isinstance(error, InputError) else str(error)
        reason = clean(f"{self.info.label}'s `{method}` {what}".rstrip("."), 300)
        if (kind := (method, type(error.__cause__ or error))) not in self._reported:
            self._reported.add(kind)
            notice = f"For {character}, {reason}. The built-in mind stands in when that happens."
            log.warning("%s", notice, exc_info=error.__cause__)
            self._report(notice)
        return reason

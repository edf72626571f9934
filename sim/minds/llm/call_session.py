"""The calls that go into answering one question."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from agentlife.sim.engine.questions.types import Brief
from agentlife.sim.memory.protocol import Memories
from agentlife.sim.minds.llm.gateway import Failure, Gateway, ModelRequest
from agentlife.sim.minds.llm.json_extraction import Unusable, recover
from agentlife.sim.minds.llm.prompt import Prompt
from agentlife.sim.minds.llm.prompt_sections import PromptSections
from agentlife.sim.minds.llm.reply_schema import Field, Filled, shape

Read = TypeVar("Read")


class GaveUp(Exception):
    """The model has had its second chance. The message says what was wrong."""


@dataclass
class CallSession:
    gateway: Gateway
    memories: Memories
    kind: str
    agent: str
    tick: int
    depth: int
    exchanges: list[str] = field(default_factory=list)

    def briefing(self, brief: Brief) -> PromptSections:
        return PromptSections(brief, self.memories, self.depth)

    def ask(
        self,
        prompt: Prompt,
        fields: Mapping[str, Field],
        read: Callable[[Filled], Read],
        max_tokens: int = 500,
    ) -> Read:
        """Ask, and if `read` finds the reply Unusable, ask once more with the reason."""
        reply = shape(fields)
        body = f"{prompt.body()}\n{prompt.say('reply.form')}\n{reply.sketch}"
        request = ModelRequest(
            self.kind,
            (("system", prompt.system), ("user", body)),
            reply.schema,
            max_tokens,
            self.agent,
            self.tick,
        )
        try:
            return read(Filled(self._fetch(request, prompt)))
        except Unusable as flaw:
            again = prompt.say("reply.again", reason=_reason(flaw, prompt))
            request = replace(
                request,
                messages=(request.messages[0], ("user", f"{body}\n{again}")),
                max_tokens=max_tokens * (4 if flaw.problem == "cut_off" else 1),
            )
        try:
            return read(Filled(self._fetch(request, prompt), last_chance=True))
        except Unusable as flaw:
            raise GaveUp(_reason(flaw, prompt)) from None

    def _fetch(self, request: ModelRequest, prompt: Prompt) -> dict[str, object]:
        try:
            reply = self.gateway.send(request)
        except Failure as refusal:
            raise GaveUp(prompt.say("problem.refused", detail=refusal.detail)) from None
        self.exchanges.append(reply.key)
        keys = (request.schema or {})["properties"].keys()
        return recover(reply.text, keys, cut_off=reply.cut_off)


def _reason(flaw: Unusable, prompt: Prompt) -> str:
    return prompt.say(f"problem.{flaw.problem}", **flaw.fields)

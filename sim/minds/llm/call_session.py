"""The calls that go into answering one question."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from agentlife.sim.engine.questions.types import Brief
from agentlife.sim.memory.protocol import Memories
from agentlife.sim.minds.llm.fact_check import FactCheck
from agentlife.sim.minds.llm.field_cleaning import FieldCleaner
from agentlife.sim.minds.llm.gateway import Failure, Gateway, ModelRequest
from agentlife.sim.minds.llm.gateway.types import Message, Unsketched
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
        return PromptSections(brief, self.memories, self.depth, self.gateway.settings.wording)

    def ask(
        self,
        prompt: Prompt,
        fields: Mapping[str, Field],
        read: Callable[[Filled], Read],
        max_tokens: int = 500,
    ) -> Read:
        """Ask, and if `read` finds the reply Unusable, ask once more with the reason."""
        reply = shape(fields)
        try:
            return read(self._fetch(self._request(prompt, reply, max_tokens), prompt))
        except Unusable as flaw:
            again = prompt.say("reply.again", reason=_reason(flaw, prompt))
            room = max_tokens * (4 if flaw.problem == "cut_off" else 1)
            request = self._request(prompt, reply, room, again)
        try:
            return read(self._fetch(request, prompt, last_chance=True))
        except Unusable as flaw:
            raise GaveUp(_reason(flaw, prompt)) from None

    def _request(self, prompt: Prompt, reply: Field, room: int, *more: str) -> ModelRequest:
        def messages(*form: str) -> tuple[Message, ...]:
            return ("system", prompt.system), ("user", "\n".join([prompt.body(), *form, *more]))

        notes = (f"{name}: {note}" for name, note in reply.notes)
        return ModelRequest(
            self.kind,
            messages(prompt.say("reply.form"), reply.sketch),
            reply.schema,
            room,
            self.agent,
            self.tick,
            Unsketched(messages(prompt.say("reply.schema"), *notes), reply.stable),
        )

    def _fetch(self, request: ModelRequest, prompt: Prompt, *, last_chance: bool = False) -> Filled:
        try:
            reply = self.gateway.send(request)
        except Failure as refusal:
            raise GaveUp(prompt.say("problem.refused", detail=refusal.detail)) from None
        self.exchanges.append(reply.key)
        keys = (request.schema or {})["properties"].keys()
        brief = prompt.brief if isinstance(prompt, PromptSections) else None
        others = [*brief.ties, *(seen.name for seen in brief.company)] if brief else []
        preamble = prompt.sign("preamble")
        cleaner = FieldCleaner(self.agent, others, preamble, prompt.hints)
        values = dict(cleaner.cleaned(recover(reply.text, keys, cut_off=reply.cut_off)))
        if brief:
            facts = FactCheck(brief, self.memories, prompt)
            values = facts.checked(values, last_chance=last_chance)
        return Filled(values, last_chance)


def _reason(flaw: Unusable, prompt: Prompt) -> str:
    return prompt.say(f"problem.{flaw.problem}", **flaw.fields)
